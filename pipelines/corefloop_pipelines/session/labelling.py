"""A session's labelled set, from people's answers or from those that the simulator adds."""

import logging
from functools import partial
from itertools import chain
from pathlib import Path

from corefloop.annotation.answers import ModelSave
from corefloop.annotation.language_model.trust import distrusted
from corefloop.annotation.recipes import RECIPES
from corefloop_pipelines.integrations.dvc import versioning
from corefloop_pipelines.queries.kinds import QUERY_KINDS
from corefloop_pipelines.queries.simulation import SimulatedSession
from corefloop_pipelines.runs.labelled_set import LabelledSet
from corefloop_pipelines.runs.learnt import learnt_from, left_out
from corefloop_pipelines.runs.plan import live_pool
from corefloop_pipelines.runs.records import Run
from corefloop_pipelines.session.annotating import gold_examples, guessed_again, scored_by_parent
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.settings.experiment import FULL
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.workspace.folder import Workspace

logger = logging.getLogger(__name__)


def label(draft: Draft) -> LabelledSet:
    """All that the session trains on, and all the answers behind it."""
    workspace, run, session = draft.workspace, draft.run, draft.session
    index = AnswerIndex(workspace.answers)
    if session.parent_version is None and not session.answers_seen:
        labelled = LabelledSet(gold_examples(workspace, run.plan.seed))
    else:
        labelled = _simulated(draft) if draft.is_simulated else _by_people(draft, index)
    if not draft.is_simulated:
        session.learnt = learnt_from(workspace, labelled, index)
    elif run.experiment == FULL and index.count():
        logger.info("People's answers are not used: their documents have gold, or are held out.")
    return labelled


def last_labelled_set(workspace: Workspace, run: Run, folder: Path) -> LabelledSet:
    """It is restored into `folder`."""
    last = run.sessions[-1]
    versioning.restore(workspace, run.folder / "data", last.data_commit, last.data_hash, folder)
    return LabelledSet.read(folder)


def _by_people(draft: Draft, index: AnswerIndex) -> LabelledSet:
    run, states = draft.run, index.states()
    taken = {*run.plan.seed, *run.plan.dev, *(n for n, state in states.items() if state.held_out)}
    taught = [states[name] for name in sorted(states.keys() - taken) if states[name].teaches]
    unsound = distrusted(state.decisions for state in taught)
    answers = {
        number: answer
        for state in taught
        for number, answer in state.answers.items()
        if not (isinstance(answer, ModelSave) and answer.annotator in unsound)
    }
    pool = live_pool(draft.workspace.documents.listings(with_removed=True), run.settings.schedule)
    draft.session.left_out = left_out(index) + [
        f"Left out the labels of {name}. {reason}" for name, reason in unsound.items()
    ]
    for sentence in draft.session.left_out:
        logger.info("%s", sentence)
    return guessed_again(draft, answers, (name for name in pool if name not in taken))


def _simulated(draft: Draft) -> LabelledSet:
    """A document's guesses are those of the model that last asked about it.

    They are made again for a final model that self-trains, or that begins with the starter.
    """
    workspace, run, settings = draft.workspace, draft.run, draft.run.settings
    labelled = last_labelled_set(workspace, run, draft.data)
    if not draft.session.afresh:
        _ask(draft, labelled)
    elif settings.self_training.epochs or draft.initial_model:
        return guessed_again(draft, labelled.answers, chain(*run.plan.batches))
    return labelled


def _ask(draft: Draft, labelled: LabelledSet) -> None:
    """Add the session's answers, and label their documents again."""
    run, read = draft.run, partial(scored_by_parent, draft)
    simulation = SimulatedSession(
        draft.workspace, run, draft.session.number, labelled.answers, read
    )
    examples = {example.document.id: example for example in labelled.examples}
    for document, scores, given in QUERY_KINDS[run.settings.query].simulate(simulation):
        constraints = simulation.add(document, scores, given)
        examples[document.id] = RECIPES[run.settings.recipe](document, scores, constraints)
        labelled.constraints[document.id] = constraints.to_record()
    labelled.examples, draft.session.measures = list(examples.values()), dict(simulation.page_work)
