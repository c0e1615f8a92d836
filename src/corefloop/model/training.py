"""A training plan, and carrying it out. It is the same for every back end."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path

import numpy as np

from corefloop.annotation.calibration import USUAL, Calibration
from corefloop.annotation.example import Example
from corefloop.common.progress import counter, track
from corefloop.model.calibrating import fitted, read_calibration
from corefloop.model.interface import Adaptable, Resolver
from corefloop.model.judging import ByF1, ByMistakes, Judge, Marking
from corefloop.model.resolver import continued_resolver, new_resolver
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.model.wordings import find_habits

SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
_MOSTLY_RIGHT = 80  # Of 100 mentions. Such labels hold little but the model's own guesses.
_GENTLE = 0.27  # Of the learning rate. The full rate makes a model forget what it knew.
_CLEAR_GAIN = 2.0  # In a judge's score. On a few passages, less is mostly chance.
_ADAPTING_TOKENS, _ADAPTING_EPOCHS = 100_000, range(3, 9)
_CALIBRATING_TOKENS = 40_000


@dataclass(frozen=True)
class TrainingPlan:
    """Where a model starts, what it trains on in what order, and how it is judged.

    Attributes:
        start: A saved model, or None for an untrained one.
        warm_up: Another model's labels, which come first, for `warm_up_epochs`.
        kept_back: Examples that join the others only once the judge has chosen.
        judge: It chooses the epoch; or, if the plan `adapts`, how far to move from `start`.
            Without one, `stopping.tokens` gives the length, or else half of `max_epochs`.
    """

    model: ModelSettings
    examples: Sequence[Example]
    stopping: Stopping
    singletons: bool = False
    start: Path | None = None
    adapts: bool = False
    warm_up: Sequence[Example] = ()
    warm_up_epochs: int = 0
    kept_back: Sequence[Example] = ()
    judge: Judge | None = None


@dataclass(frozen=True)
class Epoch:
    loss: float
    dev_f1: float | None = None


@dataclass(frozen=True)
class Outcome:
    """
    Attributes:
        share: How much of what training changed in an adapted model was kept.
        marking: On a judge's answers, from before the model had learnt them.
        calibration: Fitted on the same, or on its dev set. Without a judge, that of the start.
    """

    epochs: list[Epoch]
    device: str = "none"
    share: float | None = None
    marking: Marking | None = None
    calibration: Calibration | None = None


def train(plan: TrainingPlan, seed: int, cache: Path | None = None) -> tuple[Resolver, Outcome]:
    resolver = _begin(plan, cache)
    if not plan.examples:
        return resolver, Outcome(
            [], calibration=read_calibration(plan.start) if plan.start else None
        )
    if plan.adapts and isinstance(resolver, Adaptable):
        return _adapted(resolver, plan, seed, cache)
    if plan.warm_up:
        _for_epochs(resolver, plan.warm_up, plan.warm_up_epochs, seed, "Self-training")
    if plan.judge:
        epochs = _to_the_best_epoch(resolver, plan.examples, plan.judge, plan.stopping, seed)
    else:
        count = _epochs_for(plan.examples, plan.stopping) or max(1, plan.stopping.max_epochs // 2)
        epochs = _for_epochs(resolver, plan.examples, count, seed)
    marking, calibration = _marking(resolver, plan.judge), _calibration(resolver, plan)
    if plan.kept_back:  # Beginning again would take too long, so it goes on for a while.
        everything = [*plan.examples, *plan.kept_back]
        epochs += _for_epochs(resolver, everything, max(1, len(epochs) // 2), seed)
    return resolver, Outcome(epochs, resolver.device, marking=marking, calibration=calibration)


def _begin(plan: TrainingPlan, cache: Path | None) -> Resolver:
    if plan.start:
        return continued_resolver(plan.start, plan.model, plan.singletons, cache)
    return new_resolver(plan.model, plan.singletons, cache)


def _adapted(
    first: Adaptable, plan: TrainingPlan, seed: int, cache: Path | None
) -> tuple[Resolver, Outcome]:
    """Gently, unless the labels are far from what it knew and it needs all that it learns so."""
    epochs = _adapt(first, plan.examples, plan.stopping, seed, _GENTLE)
    first.mix(0)
    is_close = ByMistakes(plan.examples, plan.singletons).score(first) > _MOSTLY_RIGHT
    cautious = 0.25 if is_close else 0.5
    share = _best_share(first, plan.judge, cautious) if plan.judge else cautious
    first.mix(share)
    final: Resolver = first
    pace = 1 if share == 1 and not is_close else _GENTLE
    if plan.kept_back or pace != _GENTLE:
        final, everything = _begin(plan, cache), [*plan.examples, *plan.kept_back]
        assert isinstance(final, Adaptable)
        epochs = _adapt(final, everything, plan.stopping, seed, pace)
        final.mix(share)
    judged = first if plan.kept_back else final
    marking, calibration = _marking(judged, plan.judge), _calibration(judged, plan)
    return final, Outcome(epochs, final.device, share, marking, calibration)


def _adapt(
    resolver: Adaptable, examples: Sequence[Example], stopping: Stopping, seed: int, pace: float
) -> list[Epoch]:
    """The habits come first, so that one wording's corrections need not bend the whole network."""
    scores = [resolver.score(e.document.unlabelled()) for e in track(examples, "Scoring")]
    resolver.add_habits(find_habits(examples, scores))
    resolver.pace = pace
    usual = round(_ADAPTING_TOKENS / _tokens(examples))
    usual = min(max(usual, _ADAPTING_EPOCHS[0]), _ADAPTING_EPOCHS[-1], stopping.max_epochs)
    return _for_epochs(resolver, examples, _epochs_for(examples, stopping) or usual, seed)


def _best_share(resolver: Adaptable, judge: Judge, cautious: float) -> float:
    """A few passages give noisy scores, so a parabola is laid through them."""
    scores = []
    for share in SHARES:
        resolver.mix(share)
        scores.append(judge.score(resolver))
    smoothed = np.polyval(np.polyfit(SHARES, scores, 2), SHARES)
    smoothed[SHARES.index(cautious)] += _CLEAR_GAIN
    return SHARES[int(smoothed.argmax())]


def _to_the_best_epoch(
    resolver: Resolver, examples: Sequence[Example], judge: Judge, stopping: Stopping, seed: int
) -> list[Epoch]:
    history: list[Epoch] = []
    best, stale = -1.0, 0
    with counter("Training", stopping.max_epochs, "epoch") as advance:
        for loss in resolver.epochs(examples, seed):
            score, is_f1 = judge.score(resolver), isinstance(judge, ByF1)
            history.append(Epoch(loss, score if is_f1 else None))
            advance(f"dev F1 {score:.1f}" if is_f1 else "")
            if score >= best:
                resolver.remember()
            stale = 0 if score > best or resolver.steps <= stopping.min_steps else stale + 1
            best = max(best, score)
            if stale == stopping.patience or len(history) == stopping.max_epochs:
                break
    resolver.recall()
    return history


def _for_epochs(
    resolver: Resolver, examples: Sequence[Example], count: int, seed: int, doing: str = "Training"
) -> list[Epoch]:
    history = []
    with counter(doing, count, "epoch") as advance:
        for loss in islice(resolver.epochs(examples, seed), count):
            history.append(Epoch(loss))
            advance("")
    return history


def _epochs_for(examples: Sequence[Example], stopping: Stopping) -> int | None:
    """Those that come nearest to `stopping.tokens`, if that is set."""
    if not stopping.tokens:
        return None
    return min(max(1, round(stopping.tokens / _tokens(examples))), stopping.max_epochs)


def _tokens(examples: Sequence[Example]) -> int:
    return max(1, sum(len(example.document) for example in examples))


def _calibration(resolver: Resolver, plan: TrainingPlan) -> Calibration:
    earlier = read_calibration(plan.start) if plan.start else USUAL
    if plan.judge is None:
        return Calibration(weights=earlier.weights)
    examples = plan.judge.examples
    before = accumulate((len(example.document) for example in examples), initial=0)
    enough = [e for e, n in zip(examples, before, strict=False) if n < _CALIBRATING_TOKENS]
    return fitted(resolver, enough, earlier)


def _marking(resolver: Resolver, judge: Judge | None) -> Marking | None:
    return judge.marking(resolver) if isinstance(judge, ByMistakes) else None
