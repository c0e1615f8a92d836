"""A session's training plan: where its model starts, what it trains on, and how it is judged."""

import hashlib
import logging
from collections.abc import Collection, Sequence
from dataclasses import replace

from corefloop.annotation.example import Example
from corefloop.annotation.scheme import marks_singletons
from corefloop.model import committee
from corefloop.model.judging import ByF1, ByMistakes
from corefloop.model.resolver import read_description
from corefloop.model.training import TrainingPlan
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.learnt import learnt_in, seen_among
from corefloop_pipelines.runs.records import Learnt, read_runs
from corefloop_pipelines.session.draft import Draft

logger = logging.getLogger(__name__)
FEWEST_MENTIONS = 60  # To judge by, and to be left to train on.
_KEPT_BACK, _MOST_MENTIONS = 0.25, 2000
_PART = 400  # Tokens, where whole documents cannot be kept back.


def training_plan(draft: Draft) -> TrainingPlan:
    """For the first member of a committee."""
    workspace, run, session = draft.workspace, draft.run, draft.session
    settings, start = run.settings, draft.initial_model
    examples, guessed = (
        labelled_set.read_examples(draft.data),
        labelled_set.read_guessed(draft.data),
    )
    corpus = of_the_corpus(draft)
    own = [example for example in examples if example.document.id not in corpus]
    singletons = workspace.singletons or marks_singletons(
        own if session.learnt else [e for e in own if e.document.id in run.plan.seed]
    )
    if not session.number and not start and settings.starter:
        logger.info("This model starts untrained: its settings are not the starter's.")
    if start and run.is_open_ended and not session.number and not own:
        is_same_scheme = read_description(start)[1]["singletons"] == singletons
        examples = [] if is_same_scheme else examples  # The corpus is not worth the wait.
    gold = examples[: len(run.plan.seed)] if guessed else []
    if (context := settings.passage.context) is not None:
        examples = [example.around_answers(context) for example in examples]
    plan = TrainingPlan(
        settings.model,
        examples,
        settings.stopping,
        singletons,
        start,
        adapts=bool(start and session.learnt),
        warm_up=gold + guessed,
        warm_up_epochs=settings.self_training.epochs,
        judge=ByF1(run.plan.dev_documents(workspace)),
    )
    if session.learnt and (own or run.plan.has_own_dev):
        plan = _judged_by_the_team(draft, plan, corpus)
    if not (tokens := settings.stopping.tokens):
        return plan
    if 0 < session.number <= len(run.plan.batches):  # These continue one model, and so share them.
        tokens = max(1, tokens // len(run.plan.batches))
    plan = replace(plan, stopping=settings.stopping.model_copy(update={"tokens": tokens}))
    return plan if plan.adapts else replace(plan, judge=None, examples=examples, kept_back=())


def for_member(draft: Draft, plan: TrainingPlan, member: int) -> TrainingPlan:
    """A simulation's session continues the last one's model, unless it is to self-train.

    People's work is always learnt from the start, so that nothing stays of an answer taken back.
    """
    session = draft.session
    if session.learnt or session.parent_version is None or session.afresh or plan.warm_up:
        return plan
    parent = Registry(draft.workspace, draft.run.experiment).folder(session.parent_version)
    folder = committee.member_folder(parent, member)
    return replace(plan, start=folder if folder.is_dir() else None)


def mentions_in(examples: Sequence[Example]) -> int:
    """Those that somebody has decided or seen."""
    return sum(len(cluster) for e in examples for cluster in e.known(e.document.clusters))


def of_the_corpus(draft: Draft) -> set[str]:
    """The documents of the seed that came with the workspace, and are not the team's."""
    seed = set(draft.run.plan.seed)
    return {e.id for e in draft.workspace.documents.listings() if e.id in seed and not e.added}


def learnt_by(draft: Draft, version: int | None) -> Learnt:
    """`live` has only one run, which the draft holds."""
    run = draft.run
    for one in [run] if run.is_open_ended else read_runs(draft.workspace, run.experiment):
        for session in one.sessions:
            if session.model_version == version:
                return learnt_in(draft.workspace, one, session)
    return Learnt()


def _judged_by_the_team(draft: Draft, plan: TrainingPlan, corpus: set[str]) -> TrainingPlan:
    """On its dev set. Unless that is large, some of its other labels are kept back to add to it."""
    documents = draft.run.plan
    dev = documents.dev_documents(draft.workspace) if documents.has_own_dev else []
    judged = [Example.of_answers(d) if d.id in documents.reviewed else Example(d) for d in dev]
    if documents.has_large_dev(draft.workspace):
        return (
            replace(plan, judge=ByMistakes(judged, plan.singletons)) if documents.reviewed else plan
        )
    own = [example for example in plan.examples if example.document.id not in corpus]
    in_use = learnt_by(draft, Registry(draft.workspace, draft.run.experiment).champion())
    learnt = seen_among(draft.workspace, in_use, [example.document.id for example in own])
    kept, rest = _keep_back(own, mentions_in(judged), draft.run.seed, set(learnt))
    if mentions_in(judged + kept) < FEWEST_MENTIONS:
        return replace(plan, judge=None)
    names = {example.document.id for example in kept}
    return replace(
        plan,
        examples=[example for example in plan.examples if example.document.id in corpus] + rest,
        kept_back=kept,
        warm_up=[example for example in plan.warm_up if example.document.id not in names],
        judge=ByMistakes(judged + kept, plan.singletons),
    )


def _keep_back(
    own: list[Example], judged: int, seed: int, learnt: Collection[str] = ()
) -> tuple[list[Example], list[Example]]:
    """Whole documents if those will do, or else parts; and what is left to train on.

    Those that the model in use has `learnt` come last, since it cannot be compared on them.
    """
    total = mentions_in(own)
    wanted = min(max(FEWEST_MENTIONS, _KEPT_BACK * total), _MOST_MENTIONS) - judged
    most = min(total / 2, total - FEWEST_MENTIONS)
    for units in (own, [part for example in own for part in example.parts(_PART)]):
        kept, rest, count = list[Example](), list[Example](), 0
        for unit in sorted(units, key=lambda unit: (unit.document.id in learnt, _lot(unit, seed))):
            if count < wanted and 0 < (size := mentions_in([unit])) <= most - count:
                kept.append(unit)
                count += size
            else:
                rest.append(unit)
        if count and count + judged >= FEWEST_MENTIONS and count >= wanted / 2:
            return kept, rest
    return [], own


def _lot(example: Example, seed: int) -> bytes:
    return hashlib.sha256(f"{seed} {example.document.fingerprint}".encode()).digest()
