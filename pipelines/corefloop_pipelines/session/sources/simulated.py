"""Answers that the simulated annotator gives from the gold labels."""

import tempfile
from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path

from corefloop.annotation.assumptions import assumed_hours
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.annotation.page_work import page_work
from corefloop.annotation.recipes import RECIPES
from corefloop.corpus.document import Document
from corefloop_pipelines.integrations.dvc import versioning
from corefloop_pipelines.queries.kinds import QUERY_KINDS
from corefloop_pipelines.queries.simulation import SimulatedSession
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.initial_models import require_unseen, starter_for
from corefloop_pipelines.runs.plan import simulated_plan
from corefloop_pipelines.runs.records import Run, Session, chosen_run, read_runs
from corefloop_pipelines.session.annotating import (
    Labelled,
    gold_examples,
    guessed_again,
    scored_by_parent,
)
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.settings.experiment import Experiment
from corefloop_pipelines.store.answers import by_document
from corefloop_pipelines.workspace.experiments import load_experiment
from corefloop_pipelines.workspace.folder import Workspace


def settings_of(workspace: Workspace, experiment: str, model: str | None) -> Experiment:
    return load_experiment(workspace, experiment, model)


def choose_run(
    workspace: Workspace, experiment: str, settings: Experiment, seed: int | None, same_model: bool
) -> Run:
    """The run with this seed. Without one: the unfinished run, or else one with the next seed."""
    runs = read_runs(workspace, experiment)
    for run in reversed(runs):
        fits = not run.finished and (not same_model or run.settings.model == settings.model)
        if run.seed == seed or (seed is None and fits):
            return run
    if seed is None:
        seed = max((run.seed + 1 for run in runs), default=0)
    starter = starter_for(settings)
    plan = simulated_plan(workspace, settings.schedule, seed, needs_seed=not starter)
    if starter:
        require_unseen(workspace, experiment, {*chain(*plan.batches), *plan.dev, *plan.test})
    return Run(experiment=experiment, seed=seed, settings=settings, plan=plan)


def next_session(workspace: Workspace, run: Run) -> Session | None:
    parent = run.sessions[-1].model_version if run.sessions else None
    afresh = len(run.sessions) > len(run.plan.batches)
    return None if run.finished else run.next_session(parent, afresh=afresh)


def initial_model(workspace: Workspace, settings: Experiment) -> Path | None:
    """Never another project's, which may have trained on the documents that a simulation scores."""
    return starter_for(settings)


def label(draft: Draft) -> Labelled:
    """A document's guesses are those of the model that last asked about it.

    They are made again for a final model that self-trains, or that begins with the starter.
    """
    workspace, run, session = draft.workspace, draft.run, draft.session
    if session.parent_version is None:
        return Labelled(gold_examples(workspace, run.plan.seed), [])
    _restore_last(workspace, run, draft.data)
    examples = {e.document.id: e for e in labelled_set.read_examples(draft.data)}
    answers = labelled_set.read_answers(draft.data)
    starter = starter_for(run.settings)
    if session.afresh and (run.settings.self_training.epochs or starter):
        pool = chain(*run.plan.batches)
        return guessed_again(draft, by_document(answers), pool, starter)._replace(answers=answers)
    if session.afresh:
        return Labelled(list(examples.values()), answers)
    simulation = SimulatedSession(
        workspace, run, session.number, by_document(answers), partial(scored_by_parent, draft)
    )
    known = by_document(answers)
    prices: Counter[str] = Counter()
    for document, scores, given in QUERY_KINDS[run.settings.query].simulate(simulation):
        answers += given
        shown = decode(scores, Constraints(known.setdefault(document.id, [])))
        known[document.id] += given
        constraints = Constraints(known[document.id])
        examples[document.id] = RECIPES[run.settings.recipe](document, scores, constraints)
        prices.update(assumed_hours(document, given, decode(scores), run.settings.times))
        prices.update(page_work(document, given, shown))
    session.measures = dict(prices)
    return Labelled(list(examples.values()), answers)


def record(draft: Draft) -> None:
    draft.workspace.answers.extend_to(draft.run.stream, labelled_set.read_answers(draft.data))


def labelled_corpus(workspace: Workspace, experiment: str) -> list[Document]:
    """The labelled set of the latest run's last session."""
    with tempfile.TemporaryDirectory() as scratch:
        _restore_last(workspace, chosen_run(workspace, experiment), folder := Path(scratch, "data"))
        return [example.document for example in labelled_set.read_examples(folder)]


def _restore_last(workspace: Workspace, run: Run, folder: Path) -> None:
    last = run.sessions[-1]
    versioning.restore(workspace, run.folder / "data", last.data_commit, last.data_hash, folder)
