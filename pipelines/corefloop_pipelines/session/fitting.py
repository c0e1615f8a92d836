"""Training a session's model, and its committee if the selector needs one."""

from dataclasses import replace
from pathlib import Path

from corefloop.annotation.differences import differences
from corefloop.model import committee
from corefloop.model.calibrating import write_calibration
from corefloop.model.interface import Resolver
from corefloop.model.judging import ByMistakes, guess
from corefloop.model.resolver import load_resolver
from corefloop.model.training import Epoch, Outcome, TrainingPlan, train
from corefloop_pipelines.cluster import fan_out
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.session.devices import training_device
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.session.planning import for_member, of_the_corpus, training_plan
from corefloop_pipelines.session.promotion import trial
from corefloop_pipelines.workspace.packing import PackedFolder, pack, unpack, unpacked

_MOST_COMPARED = 40  # Documents.


def fit(draft: Draft, folder: Path) -> tuple[list[Epoch], str]:
    """Save the members in `folder`. Gives the first one's epochs, and its device.

    Of a model that learns from people, it notes in the session how that compares with the champion.
    """
    session, plan = draft.session, training_plan(draft)
    registry = Registry(draft.workspace, draft.run.experiment) if session.learnt else None
    champion = registry.champion() if registry else None
    in_use = registry.load(champion) if registry and champion else None
    if in_use and isinstance(plan.judge, ByMistakes):
        plan = replace(plan, judge=plan.judge.beside(in_use))
    outcome = _train_members(draft, plan, folder)
    if session.learnt:
        session.trial = trial(draft, plan, outcome, champion)
    if in_use:
        new = load_resolver(folder, draft.workspace.cache, quantised=False)
        session.differences = _differences(draft, plan, in_use, new)
    return outcome.epochs, outcome.device


def train_member(
    plan: TrainingPlan, seed: int, start: PackedFolder | None
) -> tuple[PackedFolder, Outcome]:
    """A worker's job."""
    with unpacked(start or {}) as parent, unpacked({}) as target, unpacked({}) as cache:
        outcome = _train(replace(plan, start=parent if start else None), seed, target, cache)
        return pack(target), outcome


def _train_members(draft: Draft, plan: TrainingPlan, folder: Path) -> Outcome:
    run, session = draft.run, draft.session
    asks_again = run.length is None or session.number < len(run.plan.batches)
    members = range(committee.SIZE if run.settings.has_committee and asks_again else 1)
    plans = [for_member(draft, plan, member) for member in members]
    seeds = [1000 * run.seed + session.number + 10**6 * member for member in members]
    targets = [committee.member_folder(folder, member) for member in members]
    # With a GPU here, the members are not sent to workers that may have none.
    cluster = fan_out.cluster() if len(members) > 1 else None
    if not cluster or training_device(run.settings.model) != "cpu":
        jobs = zip(plans, seeds, targets, strict=True)
        return [_train(*job, draft.workspace.cache) for job in jobs][0]  # noqa: RUF015
    sent = ((p, seed, p.start and pack(p.start)) for p, seed in zip(plans, seeds, strict=True))
    outcomes = []
    for target, (packed, outcome) in zip(targets, cluster(train_member, sent), strict=True):
        unpack(packed, target)
        outcomes.append(outcome)
    return outcomes[0]


def _train(plan: TrainingPlan, seed: int, target: Path, cache: Path) -> Outcome:
    resolver, outcome = train(plan, seed, cache)
    target.mkdir(parents=True, exist_ok=True)
    resolver.save(target)
    if outcome.calibration:
        write_calibration(outcome.calibration, target)
    return outcome


def _differences(draft: Draft, plan: TrainingPlan, old: Resolver, new: Resolver) -> list[str]:
    corpus = of_the_corpus(draft)
    own = [e for e in (*plan.kept_back, *plan.examples) if e.document.id not in corpus]
    own = own[:_MOST_COMPARED]
    documents = [example.document for example in own]
    before, after = (guess(model, documents) for model in (old, new))
    return differences(own, before, after, plan.singletons) if own else []
