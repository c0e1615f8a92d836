"""People's answers, as the service has logged them."""

import logging
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path

from corefloop.annotation.scores import Scores
from corefloop.common.words import counted
from corefloop.corpus.document import Document
from corefloop.model.resolver import load_resolver
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.live.corpus import live_corpus
from corefloop_pipelines.live.serving import served_folder
from corefloop_pipelines.runs.initial_models import live_initial_model
from corefloop_pipelines.runs.plan import live_plan, live_pool
from corefloop_pipelines.runs.records import HASH_DIGITS, Learnt, Run, Session, read_runs
from corefloop_pipelines.session.annotating import Labelled, gold_examples, guessed_again
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.settings.experiment import LIVE, Experiment
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.workspace.experiments import load_experiment
from corefloop_pipelines.workspace.folder import Workspace

logger = logging.getLogger(__name__)


def settings_of(workspace: Workspace, experiment: str, model: str | None) -> Experiment:
    return load_experiment(workspace, experiment, model)


def choose_run(
    workspace: Workspace, experiment: str, settings: Experiment, seed: int | None, same_model: bool
) -> Run:
    """There is one run, which follows the workspace as it changes."""
    runs = read_runs(workspace, experiment)
    return Run(
        experiment=experiment,
        seed=runs[-1].seed if runs else seed or 0,
        settings=settings,
        plan=live_plan(workspace, settings.schedule, initial_model(workspace, settings)),
        sessions=runs[-1].sessions if runs else [],
    )


def next_session(workspace: Workspace, run: Run) -> Session | None:
    if not run.sessions:
        return run.next_session(None, "[]")
    index = AnswerIndex(workspace.answers)
    answers, last = list(index.in_force()), run.sessions[-1]
    given = [str(answers), *(name for name, state in index.directives().held_out.items() if state)]
    if last.inputs == run.inputs_hash(last.number, *given):
        return None
    champion = Registry(workspace, LIVE).require_champion()
    return run.next_session(champion, *given, answers_seen=len(answers))


def initial_model(workspace: Workspace, settings: Experiment) -> Path | None:
    return live_initial_model(workspace, settings)


def label(draft: Draft) -> Labelled:
    workspace, run = draft.workspace, draft.run
    if draft.session.parent_version is not None:
        return from_answers(draft, initial_model(workspace, run.settings))
    draft.session.learnt = Learnt(texts=_hashes(workspace, run.plan.seed))
    return Labelled(gold_examples(workspace, run.plan.seed), [])


def from_answers(draft: Draft, initial: Path | None, guesser: Path | None = None) -> Labelled:
    """Notes in the session what it learns, and what it leaves out."""
    workspace, plan, session = draft.workspace, draft.run.plan, draft.session
    index, taken = AnswerIndex(workspace.answers), {*plan.seed, *plan.dev}
    states = index.states()
    used = {n: states[n].answers for n in sorted(states) if n not in taken and teaches(states[n])}
    answered = {name: list(answers.values()) for name, answers in used.items()}
    ids = list(chain(*used.values()))
    pool = live_pool(workspace.documents.listings(with_removed=True), draft.run.settings.schedule)
    others = (n for n in pool if n not in taken and not (n in states and states[n].held_out))
    labelled = guessed_again(draft, answered, others, initial, ids, guesser)
    times = {entry.id: entry.time for entry in index.history()}
    session.learnt = Learnt(
        texts=_hashes(workspace, [e.document.id for e in (*labelled.examples, *labelled.guessed)]),
        latest=dict(
            sorted((a.annotator, times[n]) for n, a in zip(ids, labelled.answers, strict=True))
        ),
    )
    session.left_out = _left_out(index)
    for sentence in session.left_out:
        logger.info("%s", sentence)
    return labelled


def teaches(state: DocumentState) -> bool:
    return not all(answer.is_skip for answer in state.answers.values()) and not state.held_out


def record(draft: Draft) -> None:
    """Each answer was logged when it was given."""


def labelled_corpus(workspace: Workspace, experiment: str) -> list[Document]:
    """The team's own seed, and all that people have answered, whether or not `live` has trained."""
    resolver = cache(
        lambda: load_resolver(served_folder(workspace, None), workspace.cache, quantised=False)
    )

    def read(name: str) -> tuple[Document, Scores]:
        document = workspace.documents.unlabelled(name)
        return document, resolver().score(document)

    return live_corpus(workspace, read)


def _left_out(index: AnswerIndex) -> list[str]:
    states, lead = index.states(with_removed=True), index.directives()
    excluded = index.excluded()
    said = [f"Left out {counted(n, 'excluded answer')} of {name}." for name, n in excluded.items()]
    if removed := sum(len(states[name].answers) for name in lead.removed if name in states):
        said.append(f"Left out {counted(removed, 'answer')} on removed documents.")
    if held_out := sum(
        state.held_out for name, state in states.items() if name not in lead.removed
    ):
        said.append(f"Left out {counted(held_out, 'held-out document')}.")
    return said


def _hashes(workspace: Workspace, names: Iterable[str]) -> list[str]:
    hashes = {e.id: e.text_hash for e in workspace.documents.listings(with_removed=True)}
    return sorted({hashes[name][:HASH_DIGITS] for name in names})
