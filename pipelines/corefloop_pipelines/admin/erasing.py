"""Destroying a document, and all in the workspace that holds its words.

Each step can be repeated, so an erasure that was cut short is finished by asking for it again.
"""

import os
import shlex
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from corefloop.common.errors import CorefloopError
from corefloop.common.progress import track
from corefloop.common.words import counted
from corefloop.corpus.document import Document
from corefloop_pipelines.admin.examples import erase_examples
from corefloop_pipelines.integrations.dvc import history, versioning
from corefloop_pipelines.integrations.dvc.erasing import erase_from_snapshots, snapshots_with
from corefloop_pipelines.integrations.faults import explained
from corefloop_pipelines.integrations.mlflow.erasing import forget_words, note_erasure
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.live.checks import NotPossible, require_known
from corefloop_pipelines.runs.erasures import Erasure, Erasures
from corefloop_pipelines.runs.learnt import learnt_in, seen_among
from corefloop_pipelines.runs.records import read_runs
from corefloop_pipelines.session.draft import being_registered, discard
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.documents import Role, blank
from corefloop_pipelines.store.purging import purging
from corefloop_pipelines.workspace.folder import DATABASE, Workspace
from corefloop_pipelines.workspace.locks import no_sessions, repository_lock

_OURS = {
    *(
        ".dvc",
        ".dvcignore",
        ".git",
        ".gitignore",
        ".prefect",
        ".scratch",
        "cache",
        "corefloop.yaml",
    ),
    *("experiments", "guidelines.md", "gx", "initial-model", "mlflow", "prefect.toml"),
    *("report.html", "runs", "snapshots", "team.yaml", "workspace.json"),
}
_NAMED = 5


@dataclass
class _Others:
    """What the documents that stay have in common with it."""

    alike: list[str] = field(default_factory=list)
    fingerprints: set[str] = field(default_factory=set)
    its_own_words: set[str] = field(default_factory=set)


def consequences(workspace: Workspace, name: str) -> list[str]:
    """In words, for the lead to confirm."""
    document = _find(workspace, name)
    answers = counted(len(workspace.answers.in_force(LIVE, name)), "answer")
    said = f"This destroys {name!r} and its {answers}, and cannot be undone."
    with repository_lock(workspace):
        versions = _learners(workspace, name)
    return [
        said if document else f"This finishes erasing {name!r}.",
        *_what_remains(workspace, versions, _others(workspace, document)),
    ]


def erase(workspace: Workspace, name: str, by: str) -> list[str]:
    """Annotators can go on working. Gives sentences that say what remains, and where."""
    _find(workspace, name)
    with _undisturbed(workspace):
        document, record = _find(workspace, name), Erasures.of(workspace)
        others, versions = _others(workspace, document), _learners(workspace, name)
        record.documents.setdefault(name, Erasure(time=time.time(), by=by, versions=versions))
        record.documents[name].versions = versions
        record.save(workspace)
        try:
            with explained():
                _destroy(workspace, name, by, others, versions)
        except (CorefloopError, OSError) as error:
            raise CorefloopError(f"{error}\nThe erasure is not finished. {_again(name)}") from error
    return [f"Erased {name!r}.", *_what_remains(workspace, versions, others)]


def unfinished_erasures(workspace: Workspace) -> Iterator[str]:
    for name, erasure in Erasures.of(workspace).documents.items():
        if not erasure.finished:
            yield f"The erasure of {name!r} is not finished. {_again(name)}"


def _again(name: str) -> str:
    return f"Run `corefloop documents erase {shlex.quote(name)}` again."


def _destroy(
    workspace: Workspace, name: str, by: str, others: _Others, versions: dict[str, list[int]]
) -> None:
    if others.its_own_words:  # Only the text can tell which those are, so they go before it does.
        forget_words(workspace, others.its_own_words)
    workspace.documents.erase(name, by)
    for folder in list(workspace.scratch("").glob("*.session")):
        discard(workspace, folder.stem)
    erase_from_snapshots(workspace, name)
    erase_examples(workspace, versions)
    note_erasure(workspace, name)
    versioning.commit(workspace, "Erase a document", workspace.runs)
    history.prune(workspace.root)
    # A move leaves the old database in the folder. A save may also have come in meanwhile.
    for address in {workspace.database.address, *workspace.root.glob(DATABASE)}:
        with purging(address) as connection:
            blank(connection, name)
    # Vectors can be turned back into words, and those of an excerpt do not say whose they are.
    for path in list(workspace.cache.glob("*/*")):
        is_vectors = path.suffix in (".safetensors", ".draft") and path.is_file()
        if is_vectors and path.stem not in others.fingerprints:
            path.unlink(missing_ok=True)
    for log in workspace.scratch("").glob("*.log"):  # An error's message may quote it.
        os.truncate(log, 0)
    record = Erasures.of(workspace)
    record.documents[name].finished = True
    record.save(workspace)
    versioning.commit(workspace, "Record that the erasure is finished", workspace.runs)


@contextmanager
def _undisturbed(workspace: Workspace) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(no_sessions(workspace))
            stack.enter_context(repository_lock(workspace))
            history.require_no_stash(workspace.root)
        except CorefloopError as error:
            raise NotPossible(f"{error} Nothing was changed.") from None
        for folder in workspace.scratch("").glob("*.session"):
            if being_registered(workspace, folder.stem):
                raise NotPossible(
                    f"A session was cut short in its last step. Finish it with `corefloop run "
                    f"{folder.stem}`, and then erase the document. Nothing was changed."
                )
        yield


def _find(workspace: Workspace, name: str) -> Document | None:
    """None if its text has gone already."""
    listings = {entry.id: entry for entry in workspace.documents.listings(with_removed=True)}
    require_known([name], listings, "document", "Check the list of documents.")
    return None if listings[name].role is Role.ERASED else workspace.documents.unlabelled(name)


def _learners(workspace: Workspace, name: str) -> dict[str, list[int]]:
    """The versions that have learnt from it, by experiment."""
    record, held_in = Erasures.of(workspace), snapshots_with(workspace, name)
    if name in record.documents and _find(workspace, name) is None:
        return record.documents[name].versions
    found = defaultdict(list)
    for run in read_runs(workspace):
        for session in run.sessions:
            has_seen = seen_among(workspace, learnt_in(workspace, run, session), [name])
            is_held = record.standing_for(session.data_hash) in held_in
            if session.model_version and (has_seen or is_held):
                found[run.experiment].append(session.model_version)
    return {experiment: sorted(numbers) for experiment, numbers in found.items()}


def _others(workspace: Workspace, document: Document | None) -> _Others:
    found = _Others(its_own_words=set(document.tokens) if document else set())
    listings = workspace.documents.listings(with_removed=True)
    names = [entry.id for entry in listings if entry.role is not Role.ERASED]
    sentences = set(document.sentences) if document else set()
    for other in map(workspace.documents.unlabelled, track(names, "Reading documents")):
        if not document or other.id != document.id:
            found.fingerprints.add(other.fingerprint)
            found.its_own_words.difference_update(other.tokens)
            shared = sum(map(len, sentences.intersection(other.sentences)))
            if document and (
                other.text_hash == document.text_hash or 2 * shared > min(len(other), len(document))
            ):
                found.alike.append(other.id)
    return found


def _what_remains(
    workspace: Workspace, versions: dict[str, list[int]], others: _Others
) -> Iterator[str]:
    names = [f"{name} version {number}" for name in versions for number in versions[name]]
    if names:
        yield f"These versions learnt from it, and keep their weights: {', '.join(names)}."
    else:
        yield "No model version learnt from it."
    if LIVE in versions and Registry(workspace, LIVE).champion() in versions[LIVE]:
        yield "One of them is in use. Retrain to replace it with one that has not learnt it."
    yield (
        "Backups still hold it, and so do exports, Label Studio and any DVC or git remote that you "
        "have pushed to. Its id stays in the history."
    )
    if workspace.team.database:
        yield (
            "PostgreSQL's write-ahead log holds it until the server reuses those files, and a "
            "bucket that keeps old versions holds it until you delete those."
        )
    if others.alike:
        yield f"These documents have much of the same text, and stay: {_some(others.alike)}."
    entries = sorted(path.name for path in workspace.root.iterdir())
    if own := [name for name in entries if name not in _OURS and not name.startswith(DATABASE)]:
        yield f"Your own files in the workspace stay, and may hold it: {_some(own)}."


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else ""
    return ", ".join(map(repr, names[:_NAMED])) + more
