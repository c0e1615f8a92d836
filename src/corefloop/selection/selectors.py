"""Selectors. Each gives every span a priority, and nothing more."""

from collections.abc import Callable
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.special import entr

from corefloop.selection.beliefs import Beliefs

Selector = Callable[[Beliefs, Random], NDArray[np.floating]]


def clustered_entropy(beliefs: Beliefs, _rng: Random) -> NDArray[np.floating]:
    """Li et al. (2020): doubt between two mentions of one cluster is no doubt."""
    scores = beliefs.scores
    count, candidates = scores.links.shape
    rows = np.repeat(np.arange(count), candidates)
    columns = beliefs.outcome[scores.antecedents].ravel()
    outcomes = coo_array((scores.links.ravel(), (rows, columns)), shape=(count, count)).tocsr()
    outcomes.data = entr(outcomes.data)  # Building the array summed the links into each cluster.
    return outcomes.sum(axis=1) + entr(scores.no_antecedent)


def unclustered_entropy(beliefs: Beliefs, _rng: Random) -> NDArray[np.floating]:
    return entr(beliefs.scores.links).sum(axis=1) + entr(beliefs.scores.no_antecedent)


def at_random(beliefs: Beliefs, rng: Random) -> NDArray[np.floating]:
    return np.random.default_rng(rng.getrandbits(64)).random(len(beliefs.scores.spans))


SELECTORS: dict[str, Selector] = {
    "entropy": clustered_entropy,
    "unclustered-entropy": unclustered_entropy,
    "random": at_random,
}
