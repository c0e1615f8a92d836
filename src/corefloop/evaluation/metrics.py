"""MUC, B³, CEAFe and LEA, as the CoNLL-2012 reference scorer computes them.

Numerators and denominators are summed over the corpus before dividing (Pradhan et al., 2014).
Every metric needs only the sizes of the entities and of their overlaps.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from corefloop.corpus.document import Clusters, without_singletons

Overlaps = Counter[tuple[int, int]]  # (entity on one side, entity on the other) -> shared mentions
Fraction = tuple[float, float]


@dataclass(frozen=True)
class Score:
    """In percent."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True)
class Evaluation:
    muc: Score
    bcubed: Score
    ceafe: Score
    lea: Score
    conll_f1: float


def evaluate(pairs: Iterable[tuple[Clusters, Clusters]], *, singletons: bool = True) -> Evaluation:
    """Score (key, response) pairs, one a document. Without `singletons`, both sides lose theirs."""
    totals = np.zeros((len(_RECALLS), 4))
    for key, response in pairs:
        totals += tally(key, response, singletons=singletons)
    return summarise(totals)


def tally(key: Clusters, response: Clusters, *, singletons: bool = True) -> NDArray[np.float64]:
    """One document's counts, [metrics, 4]: recall's fraction, then precision's. They add up."""
    if not singletons:
        key, response = without_singletons(key), without_singletons(response)
    owner = {span: index for index, cluster in enumerate(response) for span in cluster}
    overlaps = Counter(
        (index, owner[span]) for index, spans in enumerate(key) for span in spans if span in owner
    )
    swapped = Counter({(r, k): shared for (k, r), shared in overlaps.items()})
    sizes, other = list(map(len, key)), list(map(len, response))
    rows = [[*count(sizes, other, overlaps), *count(other, sizes, swapped)] for count in _RECALLS]
    return np.array(rows, np.float64)


def summarise(totals: NDArray[np.float64]) -> Evaluation:
    """Of the sum of documents' tallies."""
    muc, bcubed, ceafe, lea = (_score(*row.tolist()) for row in totals)
    return Evaluation(muc, bcubed, ceafe, lea, (muc.f1 + bcubed.f1 + ceafe.f1) / 3)


def _muc(sizes: list[int], _other: list[int], overlaps: Overlaps) -> Fraction:
    return sum(shared - 1 for shared in overlaps.values()), sum(size - 1 for size in sizes)


def _bcubed(sizes: list[int], _other: list[int], overlaps: Overlaps) -> Fraction:
    return sum(shared**2 / sizes[entity] for (entity, _), shared in overlaps.items()), sum(sizes)


def _ceafe(sizes: list[int], other: list[int], overlaps: Overlaps) -> Fraction:
    """The best one-to-one alignment. It is sparse, so that long documents stay cheap."""
    if not overlaps:
        return 0, len(sizes)
    similarity = [2 * shared / (sizes[a] + other[b]) for (a, b), shared in overlaps.items()]
    # Each entity may also stay unaligned, in a column of its own. All weights are raised by 1,
    # since the solver reads 0 as "no edge".
    aligned = coo_array(
        (np.add(similarity, 1), tuple(np.array(list(overlaps)).T)), shape=(len(sizes), len(other))
    )
    weights = hstack([aligned, eye_array(len(sizes))], format="csr")
    rows, columns = min_weight_full_bipartite_matching(weights, maximize=True)
    return float((weights[rows, columns] - 1).sum()), len(sizes)


def _lea(sizes: list[int], other: list[int], overlaps: Overlaps) -> Fraction:
    """Moosavi and Strube (2016). A singleton has one link, to itself."""
    resolved = sum(
        other[b] == 1 if sizes[a] == 1 else sizes[a] * comb(shared, 2) / comb(sizes[a], 2)
        for (a, b), shared in overlaps.items()
    )
    return resolved, sum(sizes)


# Precision is recall with the two sides swapped.
_RECALLS: tuple[Callable[[list[int], list[int], Overlaps], Fraction], ...] = (
    _muc,
    _bcubed,
    _ceafe,
    _lea,
)


def _score(found: float, wanted: float, right: float, given: float) -> Score:
    recall = 100 * found / wanted if wanted else 0.0
    precision = 100 * right / given if given else 0.0
    f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0.0
    return Score(recall, precision, f1)
