"""Adding a team's documents: all or nothing, with every problem listed."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from corefloop.annotation.answers.save import Save
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import Reading
from corefloop.corpus.formats.source import Notes
from corefloop.corpus.language_check import language_warnings
from corefloop.corpus.parts import has_unread_text, read_parts
from corefloop_pipelines.store.directives import Directive
from corefloop_pipelines.store.documents import Listing, Role
from corefloop_pipelines.workspace.carrying_over import AUTHOR, carried_over
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_pipelines.workspace.indexing import index_new

_NAMED = 3
_CARRIED = f"Exported documents, whose decisions count here as the work of {AUTHOR!r}"
_SCORED = (Role.DEV, Role.TEST)
_NOT_IN_AN_ID = re.compile("[\x00-\x08\x0a-\x1f\ud800-\udfff]")


class NothingAdded(CorefloopError):
    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join([*problems, "Nothing was added. --skip-bad adds the rest."]))
        self.problems = problems


@dataclass(frozen=True)
class Added:
    count: int
    notes: list[str]
    problems: list[str]  # What was skipped.
    warnings: list[str] = field(default_factory=list)


def add_documents(
    workspace: Workspace, reading: Reading, role: Role, *, skip_bad: bool = False, by: str = ""
) -> Added:
    """`reading.problems` count among the problems, so that one message has them all."""
    new: list[Document] = []
    saves: list[Save] = []
    problems, notes = list(reading.problems), Notes()
    passed_over: Counter[str] = Counter()
    with FileLock(workspace.scratch("adding.lock")):
        listings = workspace.documents.listings(with_removed=True)
        by_id = {e.id: e for e in listings}
        by_text = {e.text_hash: e for e in listings if not e.removed}
        for document, source, carried in _as_gold(reading, role, notes):
            twin = by_text.get(document.text_hash)
            if not len(document):
                passed_over["with no text"] += 1
            elif twin and twin.role is role and _same_labels(workspace, new, twin, document):
                passed_over["already there"] += 1
            elif problem := adding_problem(document, role, twin, by_id.get(document.id)):
                problems.append(f"{source}: document {document.id!r} {problem}")
            else:
                new.append(document.in_language(workspace.language))
                saves += carried
                notes.add(_CARRIED, str(source), bool(carried))
                entry = Listing.of(document, role, added=True)
                by_id[entry.id] = by_text[entry.text_hash] = entry
        if problems and not skip_bad:
            raise NothingAdded(problems)
        along = [addition(new, role)]
        workspace.documents.add(new, role, added=True, along=along, answers=saves, author=by)
    index_new(workspace, new)
    passed = [f"Passed over {count} {reason}." for reason, count in passed_over.items()]
    warnings = language_warnings(new, workspace.language)
    return Added(len(new), [*reading.notes, *notes.lines(), *passed], problems, warnings)


def addition(new: list[Document], role: Role) -> Directive:
    """For the history."""
    return Directive("added", role, {"count": len(new), "ids": [d.id for d in new[:_NAMED]]})


def _as_gold(
    reading: Reading, role: Role, notes: Notes
) -> Iterator[tuple[Document, Path, list[Save]]]:
    """Of an export's unfinished document, only what people have read can stand for gold.

    In the pool, the work on it goes on from their decisions.
    """
    for document, source in zip(reading.documents, reading.sources, strict=True):
        parts, saves = [document], carried_over(document) if role is Role.POOL else []
        has_guesses = bool(saves) and document.confirmed not in (None, document.clusters)
        if role is Role.POOL and (has_unread_text(document) or has_guesses):
            notes.add("Unfinished documents, added without their labels", str(source), not saves)
            parts = [document.unlabelled()]
        elif has_unread_text(document) and (read := read_parts(document)):
            notes.add("Unfinished documents, of which the parts read were taken", str(source))
            parts = read
        is_dev = document.split == "dev" and role is Role.SEED
        notes.add("Dev documents, which will train models here", str(source), is_dev)
        yield from ((part, source, saves) for part in parts)


def _same_labels(
    workspace: Workspace, new: list[Document], twin: Listing, document: Document
) -> bool:
    if document.clusters is None:
        return True
    known = next((d for d in new if d.id == twin.id), None) or workspace.documents.labelled(twin.id)
    return (known.tokens, known.clusters) == (document.tokens, document.clusters)


def adding_problem(
    document: Document, role: Role, twin: Listing | None, namesake: Listing | None
) -> str | None:
    if document.id.strip() in ("", ".", "..") or _NOT_IN_AN_ID.search(document.id):
        return (
            "has an id that no web address can hold: one that is blank, '.' or '..', or has a line "
            "break or another control character. Rename it."
        )
    if twin and twin.role is role:
        return f"has the text of {twin.id!r} with other labels. Replace that document with it."
    if twin:
        harm = "would leak between splits" if {twin.role, role} & {*_SCORED} else "is there already"
        return f"has the same text as {twin.id!r} in {twin.role}, and {harm}. Leave it out."
    if namesake and namesake.role is Role.ERASED:
        return "has the id of an erased document, which is never used again. Rename it."
    if namesake and namesake.removed:
        return "has the id of a removed document. Restore that one, or rename this one."
    if namesake:
        return f"has an id that another text in {namesake.role} has taken. Rename it."
    if role is not Role.POOL and document.clusters is None:
        return f"has no coreference labels, which {role} needs. Add it to the pool."
    if role is not Role.POOL and document.confirmed not in (None, document.clusters):
        remedy = "Correct them first" if document.read is None else "Export without guesses"
        return f"has predicted links among its labels, and {role} needs gold. {remedy}."
    if role is not Role.POOL and has_unread_text(document):
        return f"has no passage that was read in full, and {role} needs gold. Add it to the pool."
    return None
