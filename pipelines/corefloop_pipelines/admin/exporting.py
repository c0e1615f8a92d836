"""An experiment's labelled corpus. MLflow, DVC and the model are loaded only if it takes them."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document, Span
from corefloop.corpus.passages import joined
from corefloop.model.resolver import load_resolver
from corefloop_pipelines.live.corpus import live_corpus
from corefloop_pipelines.live.serving import served_folder
from corefloop_pipelines.runs.records import Run, chosen_run, read_runs
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.workspace.folder import Workspace


def labelled_corpus(
    workspace: Workspace, experiment: str | None, with_guesses: bool | None = None
) -> tuple[list[Document], bool]:
    """The documents, and whether guesses are wanted: by default, only of a simulation.

    If no experiment is named, people's answers come first, and then the run that is served.
    """
    if experiment is None:
        is_teams = workspace.answers.in_force(LIVE) or not read_runs(workspace)
        experiment = LIVE if is_teams else chosen_run(workspace, None).experiment
    if experiment == LIVE:
        guess = _guesser(workspace) if with_guesses else None
        return live_corpus(workspace, AnswerIndex(workspace.answers), guess), bool(with_guesses)
    run = chosen_run(workspace, experiment)
    is_simulated = run.sessions[-1].learnt is None
    return _trained_on(workspace, run), is_simulated if with_guesses is None else with_guesses


def _guesser(workspace: Workspace) -> Callable[[str], tuple[Document, Scores]]:
    resolver = cache(
        lambda: load_resolver(served_folder(workspace, None), workspace.cache, quantised=False)
    )

    def guess(name: str) -> tuple[Document, Scores]:
        document = workspace.documents.unlabelled(name)
        return document, resolver().score(document).under(workspace.rules.in_force(), document)

    return guess


def _trained_on(workspace: Workspace, run: Run) -> list[Document]:
    """By its last session, less the documents that have been removed since."""
    from corefloop_pipelines.session.labelling import last_labelled_set

    with tempfile.TemporaryDirectory() as scratch:
        labelled = last_labelled_set(workspace, run, Path(scratch, "data"))
    removed = workspace.directives.standing("removed").removed
    documents = [e.document for e in labelled.examples if e.document.id not in removed]
    read = {
        name: joined(Span.from_inclusive(review["passage"]) for review in known["reviewed"])
        for name, known in labelled.constraints.items()
        if run.sessions[-1].learnt
    }
    return [replace(d, read=read[d.id]) if d.id in read else d for d in documents]
