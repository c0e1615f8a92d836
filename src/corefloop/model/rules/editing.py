"""Changing a document's scores, with each span's links still adding up to one at most."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from corefloop.annotation.scores import NO_CANDIDATE, Scores

_ON_THE_ANCHOR = 0.7  # The rest goes to the latest mention, for when a person rejects the anchor.


def without_spans(scores: Scores, heirs: Mapping[int, int]) -> Scores:
    """These rows are no mentions. Links to each go to its heir, unless that is `NO_CANDIDATE`."""
    rows, count = list(heirs), len(scores.spans)
    heir = np.append(np.arange(count), NO_CANDIDATE)  # So that NO_CANDIDATE maps to itself.
    heir[rows] = list(heirs.values())
    antecedents = heir[scores.antecedents]
    antecedents[antecedents >= np.arange(count)[:, None]] = NO_CANDIDATE
    antecedents[rows] = NO_CANDIDATE
    mentions = scores.mentions.copy()
    mentions[rows] = 0
    return _tidied(replace(scores, antecedents=antecedents, mentions=mentions))


def with_links(scores: Scores, links: Mapping[int, tuple[int, int, float]]) -> Scores:
    """For each row: an anchor, the latest mention, and the probability that the two get together.

    Where the two are `NO_CANDIDATE`, "no antecedent" gets it. The row's own links share the rest.
    """
    count = len(scores.spans)
    targets, sure = np.full((count, 2), NO_CANDIDATE), np.zeros((count, 1), np.float32)
    for row, (anchor, latest, probability) in links.items():
        targets[row], sure[row] = (anchor, latest), probability
    shares = np.array([_ON_THE_ANCHOR, 1 - _ON_THE_ANCHOR], np.float32)
    changed = replace(
        scores,
        antecedents=np.hstack([targets, scores.antecedents]),
        links=np.hstack([sure * shares, (1 - sure) * scores.links]),
        mentions=np.maximum(scores.mentions, sure[:, 0]),
    )
    return _tidied(changed)


def chain_of(rows: Sequence[int], anchor: int, sure: float) -> dict[int, tuple[int, int, float]]:
    """For `with_links`: each of these rows but the first points back among them."""
    return {
        row: (anchor if anchor < row else rows[0], latest, sure) for latest, row in pairwise(rows)
    }


def without_links(scores: Scores, forbidden: NDArray[np.bool_]) -> Scores:
    """`forbidden` is [spans, candidates]. The other outcomes share what those links had."""
    kept = scores.links * ~forbidden
    total = np.maximum(kept.sum(axis=1) + scores.no_antecedent, 1e-6)
    return replace(scores, links=kept / total[:, None])


def _tidied(scores: Scores) -> Scores:
    """With each candidate once in its row, and no probability on padding."""
    order = scores.antecedents.argsort(axis=1, kind="stable")
    antecedents = np.take_along_axis(scores.antecedents, order, axis=1)
    links = np.take_along_axis(scores.links, order, axis=1)
    for column in range(1, antecedents.shape[1]):
        same = antecedents[:, column] == antecedents[:, column - 1]
        links[same, column] += links[same, column - 1]
        antecedents[same, column - 1] = NO_CANDIDATE
    return replace(scores, antecedents=antecedents, links=links * (antecedents != NO_CANDIDATE))
