"""How far two people agree where both have answered, and neither had seen the other's answer.

A language model is compared with everyone who has read its passages, though they saw its labels.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np
from numpy.typing import NDArray

from corefloop.annotation.answers import Answer, AnyAnswer, ModelSave, Save, Verdict, pair_answers
from corefloop.corpus.document import Clusters, Span, sorted_clusters
from corefloop.evaluation.metrics import summarise, tally

People = tuple[str, str]  # In alphabetical order.


@dataclass(frozen=True)
class PassageComparison:
    """`marked` adds up both people's mentions, and `links` is a tally for the metrics."""

    people: People
    marked: int
    shared: int
    links: NDArray[np.float64]
    is_with_model: bool = False


@dataclass(frozen=True)
class VerdictComparison:
    people: People
    verdicts: tuple[Verdict, Verdict]
    is_with_model: bool = False


Comparison = PassageComparison | VerdictComparison


@dataclass(frozen=True)
class Agreement:
    """On verdicts. `pi` is Scott's: agreement beyond chance, None where chance explains it all."""

    questions: int
    observed: float | None
    pi: float | None


@dataclass(frozen=True)
class PairAgreement:
    """F1 in percent, or None where there is nothing to compare."""

    passages: int
    mention_f1: float | None
    link_f1: float | None
    verdicts: Agreement


def comparisons(answers: Mapping[int, AnyAnswer]) -> list[Comparison]:
    """Of one document's answers, by id and oldest first. Only a person's first answer counts."""
    return [*_passages(answers), *_verdicts(answers.values())]


def pooled(found: Iterable[Comparison]) -> PairAgreement:
    found = list(found)
    passages = [one for one in found if isinstance(one, PassageComparison)]
    marked, shared = sum(p.marked for p in passages), sum(p.shared for p in passages)
    links = np.sum([p.links for p in passages], axis=0)
    return PairAgreement(
        len(passages),
        200 * shared / marked if marked else None,
        summarise(links).conll_f1 if links.any() else None,
        _verdict_agreement([one.verdicts for one in found if isinstance(one, VerdictComparison)]),
    )


def part_in(passage: Span, clusters: Clusters, exempt: Iterable[Span] = ()) -> Clusters:
    left_out = set(exempt)
    return sorted_clusters(
        [span for span in cluster if span.within(passage) and span not in left_out]
        for cluster in clusters
    )


def _passages(answers: Mapping[int, AnyAnswer]) -> Iterator[PassageComparison]:
    firsts: list[tuple[int, Span, Save | ModelSave]] = []
    for number, later in answers.items():
        if isinstance(later, Answer) or later.is_skip or not (passage := later.passage):
            continue
        met = [first for first in firsts if first[1].overlaps(passage)]
        if any(earlier.annotator == later.annotator for _, _, earlier in met):
            continue
        firsts.append((number, passage, later))
        for earlier_id, other, earlier in met:
            if (
                isinstance(later, ModelSave)
                or isinstance(earlier, ModelSave)
                or (later.based_on is not None and later.based_on < earlier_id)
            ):
                both = Span(max(passage.start, other.start), min(passage.end, other.end))
                yield _compare(both, earlier, later)


def _compare(passage: Span, one: Save | ModelSave, other: Save | ModelSave) -> PassageComparison:
    exempt = one.query.exempt + other.query.exempt
    sides = [part_in(passage, given.groups, exempt) for given in (one, other)]
    counts = Counter(chain.from_iterable(chain(*sides)))
    return PassageComparison(
        _people(one, other),
        counts.total(),
        counts.total() - len(counts),
        tally(*(sides if one.annotator < other.annotator else sides[::-1]), singletons=False),
        isinstance(one, ModelSave) or isinstance(other, ModelSave),
    )


def _verdicts(answers: Iterable[AnyAnswer]) -> Iterator[VerdictComparison]:
    firsts: dict[tuple[Span, Span], dict] = {}
    for given in pair_answers(answers):
        if not given.is_skip:
            asked = firsts.setdefault((given.proform, given.candidate), {})
            asked.setdefault(given.annotator, given)
    for asked in firsts.values():
        for one, other in combinations(asked.values(), 2):
            yield VerdictComparison(_people(one, other), (one.verdict, other.verdict))


def _verdict_agreement(pairs: Sequence[Sequence[Verdict]]) -> Agreement:
    if not pairs:
        return Agreement(0, None, None)
    observed = sum(one == other for one, other in pairs) / len(pairs)
    counts = Counter(verdict for pair in pairs for verdict in pair)
    chance = sum((count / counts.total()) ** 2 for count in counts.values())
    return Agreement(
        len(pairs), observed, (observed - chance) / (1 - chance) if chance < 1 else None
    )


def _people(one: AnyAnswer, other: AnyAnswer) -> People:
    return min(one.annotator, other.annotator), max(one.annotator, other.annotator)
