"""Comparing a new version with earlier ones. None is scored on a text that it has trained on."""

from functools import partial

import numpy as np

from corefloop.evaluation.metrics import summarise
from corefloop.model.judging import ByF1, ByMistakes
from corefloop.model.training import Outcome, TrainingPlan
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.learnt import learnt_in, seen_among, set_aside_since
from corefloop_pipelines.runs.records import Tallies, Trial
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.session.measuring import tallies
from corefloop_pipelines.session.planning import FEWEST_MENTIONS, learnt_by, mentions_in

_MOST_SCORED_AGAIN = 4
_IN_LIVE = ("was put in use", "was not put in use")
_ELSEWHERE = ("is the experiment's champion", "is not the experiment's champion")


def verdict(draft: Draft, registry: Registry) -> tuple[bool, str]:
    """Whether the session's version becomes the champion, and a sentence that says why."""
    workspace, plan, session = draft.workspace, draft.run.plan, draft.session
    won, lost = _IN_LIVE if draft.run.is_open_ended else _ELSEWHERE
    serves = f"Version {session.model_version} {won}."
    if (champion := registry.champion()) in (None, session.model_version):
        return (
            True,
            f"{serves} There was no other to compare it with." if champion is None else serves,
        )
    assert champion is not None
    learnt = learnt_by(draft, champion)
    if tainted := set_aside_since(workspace, learnt):
        return True, f"{serves} Version {champion} had learnt from {tainted}."
    if (judged := session.trial) and judged.by != "dev_f1":
        is_better, why = _by_mistakes(judged, plan.has_large_dev(workspace))
        return is_better, f"Version {session.model_version} {won if is_better else lost}. {why}"
    seen = seen_among(workspace, learnt, plan.dev)
    if seen and len(seen) == len(plan.dev):
        return True, f"{serves} Version {champion} had trained on the dev set, so has no score."
    tags, new = registry.version(champion).tags, session.measures["dev_f1"]
    if tags.get("dev_set") == plan.dev_hash:
        old = float(tags["dev_f1"])
    elif champion in session.earlier_tallies:
        old = _f1(session.earlier_tallies[champion])
    else:
        unseen = [d for d in plan.dev_documents(workspace) if d.id not in seen]
        old = _f1(tallies(registry.load(champion), unseen))
        new = _f1({d.id: session.dev_tallies[d.id] for d in unseen}) if seen else new
    where = (
        f"{len(plan.dev) - len(seen)} dev documents that neither has seen"
        if seen
        else plan.measured_on
    )
    scores = f"its F1 is {new:.1f}, against {old:.1f} for version {champion}, on {where}"
    if new >= old:
        return True, f"{serves[:-1]}: {scores}."
    return False, f"Version {session.model_version} {lost}: {scores}."


def trial(draft: Draft, plan: TrainingPlan, outcome: Outcome, champion: int | None) -> Trial:
    """How a model that has learnt from people was judged, and how it did beside the champion."""
    judge, names = plan.judge, sorted({example.document.id for example in plan.kept_back})
    by_f1 = isinstance(judge, ByF1) and draft.run.plan.has_own_dev
    by_mistakes = isinstance(judge, ByMistakes)
    result = Trial(
        by="dev_f1" if by_f1 else "mistakes" if by_mistakes else "nothing",
        kept_back=names,
        share=outcome.share,
        champion=champion,
    )
    if isinstance(judge, ByMistakes) and champion and outcome.marking:
        judged = [example.document.id for example in judge.examples]
        unseen = set(judged) - set(seen_among(draft.workspace, learnt_by(draft, champion), judged))
        count = mentions_in([e for e in judge.examples if e.document.id in unseen])
        if count >= FEWEST_MENTIONS:
            result.mentions = count
            result.new, result.old, result.is_clearly_worse = judge.compare(outcome.marking, unseen)
    return result


def _by_mistakes(judged: Trial, has_large_dev: bool) -> tuple[bool, str]:
    """A few passages hold back only a model that is clearly worse, since it has learnt the more."""
    if judged.by == "nothing":
        caution = ", so it keeps close to the model that it began from" * (judged.share is not None)
        return True, f"There are too few answers to test it on{caution}."
    if not judged.mentions:
        return True, (
            f"Version {judged.champion} has learnt the passages that it was tested on, so the two "
            "cannot be compared."
        )
    where = "your dev set" if has_large_dev else "passages of yours that were kept out of training"
    said = (
        f"On {where}, it made {judged.new:.1f} mistakes in 100 mentions, against {judged.old:.1f} "
        f"for version {judged.champion}."
    )
    if judged.new <= judged.old:
        return True, said
    if has_large_dev or judged.is_clearly_worse:
        return False, f"{said} You can still choose it under Versions, or with `model use`."
    return True, f"{said} That may be chance, and it has learnt all of your answers."


def earlier_tallies(draft: Draft) -> dict[int, Tallies]:
    """When the dev set has changed, a few earlier versions are scored on it, for the curve."""
    workspace, run = draft.workspace, draft.run
    if not run.plan.has_own_dev or any(s.dev_set == run.plan.dev_hash for s in run.sessions):
        return {}
    has_seen = partial(seen_among, workspace, names=run.plan.dev)
    fit = [s.model_version for s in run.sessions if not has_seen(learnt_in(workspace, run, s))]
    spread = np.linspace(0, len(fit) - 1, min(len(fit), _MOST_SCORED_AGAIN)).round().astype(int)
    registry, dev = Registry(workspace, run.experiment), run.plan.dev_documents(workspace)
    return {v: tallies(registry.load(v), dev) for v in (fit[n] for n in spread) if v is not None}


def _f1(counts: Tallies) -> float:
    return summarise(np.sum(list(counts.values()), axis=0)).conll_f1
