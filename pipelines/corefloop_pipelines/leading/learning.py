"""F1 on the team's own dev set against hours spent, and whether more labelling still helps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefloop.common.words import counted
from corefloop.evaluation.intervals import Difference, jackknife
from corefloop.evaluation.metrics import summarise
from corefloop_pipelines.runs.plan import FEWEST_DOCUMENTS
from corefloop_pipelines.runs.records import Run, Tallies

_WORTH_HAVING = 1.0  # Points of F1.
_FEWEST_HOURS = 2.0  # Less work than this could not be expected to gain so much.
_EARLIER = 0.6  # The latest version is compared with one that had about half its hours.


@dataclass(frozen=True)
class Point:
    """`low` and `high` bound a 95% interval, which one document cannot give."""

    version: int
    hours: float
    f1: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Learning:
    """All points are on one dev set: the one that `measured_on` describes."""

    points: list[Point]
    measured_on: str | None
    verdict: str


def learning(run: Run | None) -> Learning:
    if run is None or not run.plan.has_own_dev or not (scored := _on_the_last_dev_set(run)):
        return Learning([], None, _too_early("no model has been scored on your dev set"))
    hours = {
        s.model_version: s.measures.get("hours_spent", s.measures["total_annotator_hours"])
        for s in run.sessions
    }
    points = [_point(version, hours[version], counts) for version, counts in scored.items()]
    return Learning(points, run.plan.measured_on, _verdict(points, scored))


def advice(gain: Difference, hours: float) -> str:
    """From the gain in F1 over the last so many hours."""
    spent = f"{hours:.1f} hours" if hours >= 1 else counted(round(60 * hours), "minute")
    change = (
        f"the last {spent} changed F1 by {gain.mean:+.1f} "
        f"(between {gain.low:+.1f} and {gain.high:+.1f})"
    )
    if gain.low > 0:
        return f"More labelling still helps: {change}."
    if gain.high < 0:
        return f"The model has got worse: {change}. Check the agreement, and the dev set's labels."
    if gain.high < _WORTH_HAVING and hours >= _FEWEST_HOURS:
        return f"More labelling of this kind no longer helps the model: {change}."
    return _too_early(change)


def _on_the_last_dev_set(run: Run) -> dict[int, NDArray[np.float64]]:
    found: dict[int, Tallies] = {}
    for session in run.sessions:
        if session.dev_set == run.plan.dev_hash and session.model_version:
            found |= {**session.earlier_tallies, session.model_version: session.dev_tallies}
    return {v: np.array([found[v][name] for name in run.plan.dev]) for v in sorted(found)}


def _point(version: int, hours: float, counts: NDArray[np.float64]) -> Point:
    if len(counts) < 2:
        return Point(version, hours, summarise(counts[0]).conll_f1, None, None)
    score = jackknife(counts)
    return Point(version, hours, score.mean, max(0, score.low), min(100, score.high))


def _verdict(points: list[Point], scored: dict[int, NDArray[np.float64]]) -> str:
    *before, last = points
    if len(scored[last.version]) < FEWEST_DOCUMENTS:
        return _too_early(f"it takes a dev set of {FEWEST_DOCUMENTS} documents or more")
    if not (earlier := [point for point in before if point.hours < _EARLIER * last.hours]):
        return _too_early("label more, and retrain")
    gain = jackknife(scored[last.version], scored[earlier[-1].version])
    return advice(gain, last.hours - earlier[-1].hours)


def _too_early(why: str) -> str:
    return f"It is too early to tell whether more labelling helps: {why}."
