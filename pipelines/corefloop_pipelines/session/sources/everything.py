"""All gold and all of people's answers together, for `corefloop train`.

Where people have answered only on documents that have gold, or not at all, it is a simulation.
"""

import logging
from pathlib import Path

from corefloop.corpus.document import Document
from corefloop_pipelines.live.serving import served_folder
from corefloop_pipelines.runs.plan import live_plan
from corefloop_pipelines.runs.records import Run, Session, read_runs
from corefloop_pipelines.session.annotating import Labelled
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.session.sources import people, simulated
from corefloop_pipelines.settings.experiment import LIVE, Experiment
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.experiments import load_experiment
from corefloop_pipelines.workspace.folder import Workspace

logger = logging.getLogger(__name__)


def has_answers(workspace: Workspace) -> bool:
    states = AnswerIndex(workspace.answers).states()
    unlabelled = (entry.id for entry in workspace.documents.listings() if not entry.has_gold)
    return any(name in states and people.teaches(states[name]) for name in unlabelled)


def settings_of(workspace: Workspace, experiment: str, model: str | None) -> Experiment:
    """Answers are learnt from as `live` does it."""
    return load_experiment(workspace, experiment, model, LIVE if has_answers(workspace) else None)


def choose_run(
    workspace: Workspace, experiment: str, settings: Experiment, seed: int | None, same_model: bool
) -> Run:
    if not has_answers(workspace):
        return simulated.choose_run(workspace, experiment, settings, seed, same_model)
    runs = {run.seed: run for run in read_runs(workspace, experiment)}
    seed = max(runs, default=-1) + 1 if seed is None else seed
    if seed in runs:
        return runs[seed]
    plan = live_plan(workspace, settings.schedule, initial_model(workspace, settings))
    plan.test = [entry.id for entry in workspace.documents.listings(Role.TEST) if entry.added]
    states = AnswerIndex(workspace.answers).states()
    gold = (entry.id for entry in workspace.documents.listings(Role.POOL) if entry.has_gold)
    plan.seed += (name for name in gold if not (name in states and states[name].held_out))
    return Run(experiment=experiment, seed=seed, settings=settings, plan=plan)


def next_session(workspace: Workspace, run: Run) -> Session | None:
    if run.finished or run.plan.batches or not has_answers(workspace):
        return simulated.next_session(workspace, run)
    answers = list(AnswerIndex(workspace.answers).in_force())
    return run.next_session(None, str(answers), answers_seen=len(answers))


def initial_model(workspace: Workspace, settings: Experiment) -> Path | None:
    return (people if has_answers(workspace) else simulated).initial_model(workspace, settings)


def label(draft: Draft) -> Labelled:
    workspace = draft.workspace
    if not draft.session.answers_seen:
        if AnswerIndex(workspace.answers).count():
            logger.info(
                "People's answers are not used: their documents have gold, or are held out."
            )
        return simulated.label(draft)
    initial = people.initial_model(workspace, draft.run.settings)
    return people.from_answers(draft, initial, served_folder(workspace, None))


def record(draft: Draft) -> None:
    if not draft.session.answers_seen:
        simulated.record(draft)


def labelled_corpus(workspace: Workspace, experiment: str) -> list[Document]:
    return simulated.labelled_corpus(workspace, experiment)
