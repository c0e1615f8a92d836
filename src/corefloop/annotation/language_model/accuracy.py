"""How much of the model-labelled text is right, as estimated from the sample that people read.

Labels that the network doubted are wrong far more often than the rest, and people check them first.
So each of the two kinds has an error rate of its own, which applies to what is still unchecked.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, stdtrit

from corefloop.annotation.answers import ModelSave
from corefloop.annotation.answers.save import Source
from corefloop.annotation.decisions.state import Decisions, Role
from corefloop.corpus.document import Span
from corefloop.evaluation.corrections import matched


@dataclass(frozen=True)
class Accuracy:
    """Of the model-labelled passages as they stand. What a person has checked is taken as right.

    Attributes:
        mentions: What either model marked in them. `doubted` is the part on which they differ.
        sample: The passages that were drawn. People have read `sample_read` of them in full.
        estimate, low, high: The share that is right, with a 95% interval. A mention that both
            models missed counts against it. None until a passage of the sample has been read.
    """

    passages: int
    mentions: int
    unchecked: int
    doubted: int
    doubted_unchecked: int
    sample: int
    sample_read: int
    estimate: float | None = None
    low: float | None = None
    high: float | None = None


def accuracy(documents: Iterable[Decisions]) -> Accuracy:
    counts: Counter[str] = Counter()
    unchecked, seen = [0, 0], list[list[tuple[int, int]]]()  # The agreed, and the doubted.
    for known in documents:
        for save in known.model_saves:
            kinds = (set(save.labels) - set(save.doubted), set(save.doubted))
            left = [sum(not known.is_decided(s) for s in kind) for kind in kinds]
            unchecked = [before + more for before, more in zip(unchecked, left, strict=True)]
            counts.update(passages=1, mentions=sum(map(len, kinds)), doubted=len(kinds[1]))
            counts["sample"] += save.is_sample
            is_read = any(save.passage.within(reading.passage) for reading in known.readings)
            if save.is_sample and is_read and not any(left):
                wrong = mistakes(known, save)
                seen.append(
                    [(len(wrong - kinds[1]), len(kinds[0])), (len(wrong & kinds[1]), len(kinds[1]))]
                )
    estimate = low = high = None
    if seen and counts["mentions"]:
        rates = [_rate(np.array(seen)[:, kind]) for kind in range(len(unchecked))]
        estimate, low, high = (1 - np.dot(unchecked, rates) / counts["mentions"]).tolist()
    return Accuracy(
        passages=counts["passages"],
        mentions=counts["mentions"],
        unchecked=sum(unchecked),
        doubted=counts["doubted"],
        doubted_unchecked=unchecked[1],
        sample=counts["sample"],
        sample_read=len(seen),
        estimate=estimate,
        low=low,
        high=high,
    )


def mistakes(known: Decisions, save: ModelSave) -> set[Span]:
    """The mentions that people added, removed or put in another entity."""
    right = {s: entity for s in known.marked_within(save.passage) if (entity := known.entity_of(s))}
    guessed = {span: known.find(entity) for span, entity in known.guesses.items()}
    ids = {
        number: entity
        for number, anchors in enumerate(save.anchors)
        for anchor in reversed(anchors)
        if (entity := known.entity_of(anchor) or guessed.get(anchor))
    }
    ids, kept = matched(save.groups, right, ids), set()
    for number, group in enumerate(save.groups):
        if (entity := ids.get(number)) is None:
            continue
        members = (*known.entities[entity].members, *(s for s in guessed if guessed[s] == entity))
        if save.anchors[number] or all(span.start >= save.passage.start for span in members):
            kept |= {
                span for span in group if right.get(span) == entity and not _moved(known, span)
            }
    return {*right, *save.labels} - kept


def _moved(known: Decisions, span: Span) -> bool:
    return any(
        s.role is Role.SAVED and s.source is Source.MARKED for s in known.marks[span].supports
    )


def _rate(passages: np.ndarray) -> np.ndarray:
    """From each passage's mistakes and labels: the rate, and its upper and lower bound.

    Mistakes come in clusters, so the interval is Korn and Graubard's: Clopper and Pearson's, for as
    many independent labels as would give the variance between the passages.
    """
    errors, labels = passages.T
    if not (total := labels.sum()):
        return np.array([0.5, 1, 0])
    rate, freedom = min(1, errors.sum() / total), max(1, len(labels) - 1)
    variance = ((errors - rate * labels) ** 2).sum() * len(labels) / freedom / total**2
    size = min(total, rate * (1 - rate) / variance) if variance and rate < 1 else total
    size *= min(1, (stdtrit(max(1, total - 1), 0.975) / stdtrit(freedom, 0.975)) ** 2)
    wrong = rate * size
    high = betaincinv(wrong + 1, size - wrong, 0.975) if rate < 1 else 1
    return np.array([rate, high, betaincinv(wrong, size - wrong + 1, 0.025) if rate else 0])
