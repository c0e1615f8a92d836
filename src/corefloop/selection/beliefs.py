"""The model's scores, brought up to date with the answers. The network is not run again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Clusters, Span


@dataclass(frozen=True, eq=False)
class Beliefs:
    """
    Attributes:
        scores: Without the links that answers rule out, and renormalised.
        askable: [spans, candidates] the pairs neither implied nor asked before.
        outcome: [spans] the same number for spans now in one cluster.
        answered: How many questions the document has had.
    """

    scores: Scores
    askable: NDArray[np.bool_]
    outcome: NDArray[np.int64]
    answered: int = 0


def beliefs(scores: Scores, constraints: Constraints, clusters: Clusters | None = None) -> Beliefs:
    """`clusters` saves decoding the scores. They may be from a few answers ago."""
    rejected = np.zeros(len(scores.spans), bool)
    settled = rejected.copy()
    judged = chain(constraints.rejected, *(entity.members for entity in constraints.entities))
    for row in _rows(scores, scores.spans if constraints.reviewed else judged):
        span = scores.spans[row]
        rejected[row], settled[row] = constraints.rejects(span), constraints.is_settled(span)

    updated, allowed = _updated(scores, constraints, rejected)
    committee = tuple(_updated(member, constraints, rejected)[0] for member in scores.committee)
    askable = allowed & ~settled[:, None]
    askable[_rows(scores, scores.ruling.spans)] = False  # House rules have the answer.
    askable &= ~np.isin(scores.antecedents, _rows(scores, scores.ruling.banned))
    for proform, candidate in constraints.asked:
        if proform in scores.index and candidate in scores.index:
            row = scores.index[proform]
            askable[row] &= scores.antecedents[row] != scores.index[candidate]

    outcome = np.arange(len(scores.spans))
    for cluster in decode(scores, constraints) if clusters is None else clusters:
        if len(members := _rows(scores, cluster)) > 1:
            outcome[members] = members[0]
    for cluster in constraints.clusters():
        members = _rows(scores, cluster)
        outcome[members] = outcome[members[:1]]
    return Beliefs(replace(updated, committee=committee), askable, outcome, len(constraints.asked))


def _updated(
    scores: Scores, constraints: Constraints, rejected: NDArray[np.bool_]
) -> tuple[Scores, NDArray[np.bool_]]:
    """The scores over the links that are still allowed, and which those are."""
    allowed = (scores.antecedents != NO_CANDIDATE) & ~_ruled_out(scores, constraints, rejected)
    links = scores.links * allowed
    total = np.maximum(links.sum(axis=1) + scores.no_antecedent, 1e-30)
    return replace(scores, links=links / total[:, None]), allowed


def _rows(scores: Scores, spans: Iterable[Span]) -> list[int]:
    """Of those that survived pruning."""
    return [row for row in map(scores.index.get, spans) if row is not None]


def _ruled_out(
    scores: Scores, constraints: Constraints, rejected: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """`Constraints.cannot_link` for every candidate pair at once: [spans, candidates]."""
    count = len(scores.spans)
    first = scores.keys.copy()
    closed_before = np.full(count, -1)
    entity = np.arange(count)
    reviews = np.zeros((count, len(constraints.reviewed) + 1), bool)  # One more for saves.
    numbers = {known: count + number for number, known in enumerate(constraints.entities)}
    for known, number in numbers.items():
        members = _rows(scores, known.members)
        entity[members] = number
        for review in known.reviews:
            reviews[members, review] = True
        first[members] = known.first.start << 32 | known.first.end
        closed_before[members] = known.closed_before.start << 32 | known.closed_before.end
    rivals = [numbers[one] << 32 | numbers[other] for one in numbers for other in one.rivals]
    bits = np.packbits(reviews, axis=1)

    judged = (entity >= count) | rejected  # In a long document, few pairs have such a span.
    ruled_out = judged[:, None] | judged[scores.antecedents]
    own, other = ruled_out.nonzero()[0], scores.antecedents[ruled_out]
    ruled_out[ruled_out.copy()] = (entity[own] != entity[other]) & (
        (first[own] < closed_before[other])
        | (first[other] < closed_before[own])
        | np.isin(entity[own] << 32 | entity[other], rivals)
        | (bits[own] & bits[other]).any(axis=1)
        | rejected[own]
        | rejected[other]
    )
    return ruled_out
