"""Selectors. Each gives every span a priority, or every candidate pair, and nothing more."""

from collections.abc import Callable
from importlib.metadata import entry_points
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.special import entr

from corefloop.annotation.scores import Scores
from corefloop.common.errors import CorefloopError
from corefloop.selection.beliefs import Beliefs

Selector = Callable[[Beliefs, Random], NDArray[np.floating]]
ENTRY_POINTS = "corefloop.selectors"
COMMITTEE = "qbc"
_TIE_BREAK = 1e-3


def clustered_entropy(beliefs: Beliefs, _rng: Random) -> NDArray[np.floating]:
    """Li et al. (2020): doubt between two mentions of one cluster is no doubt."""
    outcomes = _by_outcome(beliefs.scores, beliefs.outcome)
    outcomes.data = entr(outcomes.data)
    return outcomes.sum(axis=1) + entr(beliefs.scores.no_antecedent)


def unclustered_entropy(beliefs: Beliefs, _rng: Random) -> NDArray[np.floating]:
    return entr(beliefs.scores.links).sum(axis=1) + entr(beliefs.scores.no_antecedent)


def pair_entropy(beliefs: Beliefs, _rng: Random) -> NDArray[np.floating]:
    """For pairwise labelling: the doubt in each yes or no, [spans, candidates]."""
    links = beliefs.scores.links.clip(0, 1)
    return entr(links) + entr(1 - links)


def vote_entropy(beliefs: Beliefs, rng: Random) -> NDArray[np.floating]:
    """Query by committee. A few votes often tie; the first model's entropy then decides."""
    members = (beliefs.scores, *beliefs.scores.committee)
    votes = np.stack([_vote(member, beliefs.outcome) for member in members])  # [members, spans]
    shares = (votes[:, None] == votes).mean(axis=0)
    return -np.log(shares).mean(axis=0) + _TIE_BREAK * clustered_entropy(beliefs, rng)


def by_score(beliefs: Beliefs, _rng: Random) -> NDArray[np.floating]:
    """In turn, the least probable predicted link and the unlinked span with the likeliest one."""
    scores = beliefs.scores
    best = _by_outcome(scores, beliefs.outcome).max(axis=1).toarray()
    linked, is_open = best > scores.no_antecedent, beliefs.askable.any(axis=1)
    turn = np.full(len(best), 2.0 * len(best))
    for kind, (chosen, key) in enumerate(((linked, best), (~linked, -best))):
        rows = np.flatnonzero(chosen & is_open)
        ranked = rows[np.argsort(key[rows], kind="stable")]
        turn[ranked] = 2 * np.arange(len(rows)) + (kind + beliefs.answered) % 2
    return 1 / (1 + turn)


def at_random(beliefs: Beliefs, rng: Random) -> NDArray[np.floating]:
    return np.random.default_rng(rng.getrandbits(64)).random(len(beliefs.scores.spans))


SELECTORS: dict[str, Selector] = {
    "entropy": clustered_entropy,
    "unclustered-entropy": unclustered_entropy,
    "pair-entropy": pair_entropy,
    COMMITTEE: vote_entropy,
    "score": by_score,
    "random": at_random,
}


def selector_names() -> list[str]:
    """Ours, and those that installed packages offer."""
    return [*SELECTORS, *sorted(entry_points(group=ENTRY_POINTS).names - SELECTORS.keys())]


def find_selector(name: str) -> Selector:
    if name in SELECTORS:
        return SELECTORS[name]
    try:
        return entry_points(group=ENTRY_POINTS)[name].load()
    except (KeyError, ImportError, AttributeError) as error:
        raise CorefloopError(
            f"The selector {name!r} cannot be loaded ({error!r}). Install the package that offers "
            f"it under the entry points {ENTRY_POINTS}."
        ) from None


def _by_outcome(scores: Scores, outcome: NDArray[np.int64]) -> csr_array:
    """[spans, outcomes]. Building the array sums the links into each cluster."""
    count, candidates = scores.links.shape
    rows = np.repeat(np.arange(count), candidates)
    columns = outcome[scores.antecedents].ravel()
    return coo_array((scores.links.ravel(), (rows, columns)), shape=(count, count)).tocsr()


def _vote(scores: Scores, outcome: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each span's likeliest outcome; -1 for "no antecedent"."""
    outcomes = _by_outcome(scores, outcome)
    linked = outcomes.max(axis=1).toarray() > scores.no_antecedent
    return np.where(linked, outcomes.argmax(axis=1), -1)
