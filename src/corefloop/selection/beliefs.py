"""The model's scores, brought up to date with the answers. The network is not run again."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.corpus.document import Clusters
from corefloop.scores import NO_CANDIDATE, Scores


@dataclass(frozen=True, eq=False)
class Beliefs:
    """
    Attributes:
        scores: Without the links that answers rule out, and renormalised.
        askable: [spans, candidates] the pairs neither implied nor asked before.
        outcome: [spans] the same number for spans now in one cluster.
    """

    scores: Scores
    askable: NDArray[np.bool_]
    outcome: NDArray[np.int64]


def beliefs(scores: Scores, constraints: Constraints, clusters: Clusters | None = None) -> Beliefs:
    """`clusters` saves decoding the scores under the constraints, where that has been done."""
    allowed = (scores.antecedents != NO_CANDIDATE) & ~_ruled_out(scores, constraints)
    links = scores.links * allowed
    total = np.maximum(links.sum(axis=1) + scores.no_antecedent, 1e-30)
    askable = allowed & np.array(
        [[not constraints.is_settled(s)] for s in scores.spans], bool
    ).reshape(-1, 1)
    for proform, candidate in constraints.asked:
        if proform in scores.index and candidate in scores.index:
            row = scores.index[proform]
            askable[row] &= scores.antecedents[row] != scores.index[candidate]

    outcome = np.arange(len(scores.spans))
    for cluster in decode(scores, constraints) if clusters is None else clusters:
        members = [scores.index[span] for span in cluster if span in scores.index]
        outcome[members] = min(members, default=0)
    return Beliefs(replace(scores, links=links / total[:, None]), askable, outcome)


def _ruled_out(scores: Scores, constraints: Constraints) -> NDArray[np.bool_]:
    """`Constraints.cannot_link` for every candidate pair at once: [spans, candidates]."""
    count = len(scores.spans)
    bounds = np.array(scores.spans, np.int64).reshape(count, 2)
    first = bounds[:, 0] << 32 | bounds[:, 1]  # Spans as numbers, in the same order.
    closed_before = np.full(count, -1)
    entity = np.arange(count)
    reviews = np.zeros((count, len(constraints.reviewed)), bool)
    numbers = {known: count + number for number, known in enumerate(constraints.entities)}
    for known, number in numbers.items():
        members = [scores.index[span] for span in known.members if span in scores.index]
        entity[members] = number
        for review in known.reviews:
            reviews[members, review] = True
        first[members] = known.first.start << 32 | known.first.end
        closed_before[members] = known.closed_before.start << 32 | known.closed_before.end
    rivals = [numbers[one] << 32 | numbers[other] for one in numbers for other in one.rivals]
    rejected = np.array([constraints.rejects(span) for span in scores.spans], bool)

    bits = np.packbits(reviews, axis=1)

    own, other = np.arange(count)[:, None], scores.antecedents
    return (entity[own] != entity[other]) & (
        (first[own] < closed_before[other])
        | (first[other] < closed_before[own])
        | np.isin(entity[own] << 32 | entity[other], rivals)
        | (bits[own] & bits[other]).any(axis=2)
        | rejected[own]
        | rejected[other]
    )
