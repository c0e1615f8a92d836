"""Passage queries: how a document is cut, and in what order its parts are asked about."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from random import Random
from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from corefloop.annotation.answers import PassageQuery
from corefloop.annotation.confidence import confidence
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.annotation.scores import Scores
from corefloop.common.settings import Settings
from corefloop.corpus.document import Clusters, Document, Span

_LONG_SENTENCE = 250
# Tokens. Reading on from the opening teaches most, but would never reach a long document's body.
_READ_FROM_ITS_START = 3_000


class PassageSettings(Settings):
    """
    Attributes:
        tokens: A document is cut, between sentences, into equal parts of about this many.
            None keeps it whole.
        exempt_above: A mention whose link the model rates higher is not asked about.
        order: By expected corrections for each mention to be paid for; or documents at random,
            a long one from a random place.
        visit: How many passages of a document are read in a row, with its opening.
        context: If given, training leaves out a document's unanswered text, except for so many
            tokens before each passage.
    """

    tokens: int | None = Field(default=250, ge=10)
    exempt_above: float = Field(default=0.97, gt=0.5, le=1)
    order: Literal["corrections", "random"] = "random"
    visit: PositiveInt = Field(default=4, exclude_if=lambda passages: passages == 1)
    context: NonNegativeInt | None = Field(default=100, exclude_if=lambda tokens: tokens is None)


def passage_queries(
    document: Document,
    scores: Scores,
    constraints: Constraints,
    settings: PassageSettings,
    rng: Random,
    clusters: Clusters | None = None,
    passages: Sequence[Span] | None = None,
) -> list[PassageQuery]:
    """One for each part of the text that no review covers, best first.

    `clusters` saves decoding the scores under the constraints. `passages` are the parts to rank,
    if the text that is left is not to be cut afresh.
    """
    if passages is None:
        passages = list(open_passages(document, constraints.reviewed, settings.tokens))
    if not passages:
        return []
    belief = confidence(scores, decode(scores, constraints) if clusters is None else clusters)
    starts, ends = scores.keys >> 32, scores.keys & 0xFFFFFFFF
    sure = belief.link.clip(0, 1) > settings.exempt_above
    for span in chain(*constraints.clusters(singletons=True)):
        if span in scores.index:  # A review replaces what was known, so it must list these.
            sure[scores.index[span]] = False
    is_mention = np.maximum(scores.mentions, 1 - scores.no_antecedent)
    queries, lots = [], _lots(passages, len(document), len(constraints.reviewed), rng)
    for passage in passages:
        rows = np.arange(*np.searchsorted(starts, passage))
        rows = rows[ends[rows] <= passage.end]
        asked = rows[~sure[rows]]
        links, outside = scores.links[asked], starts[scores.antecedents[asked]] < passage.start
        anchors = (links * outside).sum(axis=1) * (1 - (links * ~outside).sum(axis=1))
        paid = 1 + is_mention[asked].sum() + anchors.sum()
        corrections = (1 - belief.label[asked]).sum()
        score = lots[passage] if settings.order == "random" else float(corrections / paid)
        exempt = tuple(scores.spans[row] for row in rows[sure[rows]].tolist())
        queries.append(PassageQuery(document.id, passage, exempt, score))
    return sorted(queries, key=lambda query: -query.score)


def _lots(passages: Sequence[Span], length: int, read: int, rng: Random) -> dict[Span, float]:
    """They fall as a document is read, so that other documents get their turn."""
    lot, start = rng.random(), rng.random() * length * (length > _READ_FROM_ITS_START)
    in_order = sorted(passages, key=lambda passage: (passage.start < start, passage))
    return {passage: lot / (read + turn) for turn, passage in enumerate(in_order, start=1)}


def open_passages(
    document: Document, reviewed: Sequence[Span], tokens: int | None
) -> Iterator[Span]:
    ends = [sentence.end for sentence in document.sentence_spans]
    for start, end in _gaps(reviewed, len(document)):
        parts = max(1, round((end - start) / tokens)) if tokens else 1
        targets = (start + (end - start) * part / parts for part in range(1, parts))
        cuts = {min(_cut_near(target, ends, tokens or 0), end) for target in targets}
        yield from (Span(*pair) for pair in pairwise(sorted({start, *cuts, end})))


def fixed_passages(document: Document, tokens: int | None) -> list[Span]:
    """How people see a document cut. The cuts stay where they are as the work goes on."""
    return list(open_passages(document, (), tokens))


def unread_parts(passages: Sequence[Span], reviewed: Sequence[Span]) -> list[Span]:
    gaps = list(_gaps(reviewed, passages[-1].end if passages else 0))
    return [
        Span(max(passage.start, gap.start), min(passage.end, gap.end))
        for passage in passages
        for gap in gaps
        if passage.overlaps(gap)
    ]


def _cut_near(target: float, sentence_ends: Sequence[int], tokens: int) -> int:
    """At the end of its sentence, unless that is far off, as in a text with no punctuation."""
    end = sentence_ends[bisect_left(sentence_ends, target)]
    return end if end - target <= max(tokens / 4, _LONG_SENTENCE) else round(target)


def _gaps(passages: Sequence[Span], length: int) -> Iterator[Span]:
    reached = 0
    for start, end in [*sorted(passages), (length, length)]:
        if start > reached:
            yield Span(reached, start)
        reached = max(reached, end)
