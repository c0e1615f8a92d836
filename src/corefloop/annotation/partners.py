"""What the model would link a span to, if a person said that it is a mention.

Most mentions that it misses were among its candidates, with the right link but too weak a one.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Span

_NEGLIGIBLE = 1e-3
_MOST = 3  # For each span.


class Partner(NamedTuple):
    """`other` is before or after `span`. `chance` is the probability of the link between them."""

    span: Span
    other: Span
    chance: float


def partners(scores: Scores, but_for: Collection[Span] = ()) -> list[Partner]:
    """For each candidate, its strongest links, the best first. None breaks a house rule."""
    rows, columns = np.nonzero(scores.links > _NEGLIGIBLE)
    earlier, chances = scores.antecedents[rows, columns], np.tile(scores.links[rows, columns], 2)
    own, other = np.concatenate([rows, earlier]), np.concatenate([earlier, rows])
    is_left_out, is_banned = (
        np.array([span in spans for span in scores.spans], bool)
        for spans in (but_for, scores.ruling.banned)
    )
    order = np.flatnonzero(~is_left_out[own] & ~is_banned[other])
    order = order[np.lexsort((-chances[order], own[order]))]
    ranks = np.arange(len(order)) - np.searchsorted(own[order], own[order])
    kept = (array[order[ranks < _MOST]].tolist() for array in (own, other, chances))
    return [
        Partner(scores.spans[one], scores.spans[two], round(chance, 3))
        for one, two, chance in zip(*kept, strict=True)
    ]
