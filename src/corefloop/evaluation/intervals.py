"""How sure an F1 is, or a difference in F1: a bootstrap for studies, a jackknife for dev sets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from corefloop.evaluation.metrics import summarise

_RESAMPLES = 2000


@dataclass(frozen=True)
class Difference:
    """In points of CoNLL F1, with the bounds of a 95% interval."""

    mean: float
    low: float
    high: float


def paired_difference(one: NDArray[np.float64], other: NDArray[np.float64]) -> Difference:
    """`one` less `other`, averaged over seeds. Both are tallies, [seeds, documents, metrics, 4].

    Each resample draws documents and seeds with replacement, the same for both sides. With one
    seed, the interval says nothing of the variation between trainings.
    """
    seeds, documents = one.shape[:2]
    every_seed, every_document = np.arange(seeds), np.arange(documents)
    rng = np.random.default_rng(0)

    def gap(runs: NDArray[np.int64], chosen: NDArray[np.int64]) -> float:
        f1 = [
            [summarise(side[run, chosen].sum(axis=0)).conll_f1 for run in runs]
            for side in (one, other)
        ]
        return float(np.mean(f1[0]) - np.mean(f1[1]))

    gaps = [
        gap(rng.choice(every_seed, seeds), rng.choice(every_document, documents))
        for _ in range(_RESAMPLES)
    ]
    low, high = np.percentile(gaps, [2.5, 97.5]).tolist()
    return Difference(gap(every_seed, every_document), low, high)


def jackknife(one: NDArray[np.float64], other: NDArray[np.float64] | None = None) -> Difference:
    """The F1 of `one`, less that of `other`. Both are tallies, [documents, metrics, 4].

    It takes two documents or more. With a handful, a bootstrap's interval is far too narrow, so
    this one has the jackknife's standard error and Student's t.
    """

    def each_left_out(side: NDArray[np.float64]) -> NDArray[np.float64]:
        total = side.sum(axis=0)
        return np.array([summarise(counts).conll_f1 for counts in (total, *(total - side))])

    whole, *parts = (each_left_out(one) - (0 if other is None else each_left_out(other))).tolist()
    freedom = len(parts) - 1
    margin = float(stdtrit(freedom, 0.975) * np.sqrt(freedom * np.var(parts)))
    return Difference(whole, whole - margin, whole + margin)
