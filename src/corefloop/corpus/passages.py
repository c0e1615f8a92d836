"""Stretches of a document, and which spans lie within one."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from corefloop.corpus.document import Span


class Passages:
    """They may overlap. A span that reaches from one into the next is in neither."""

    def __init__(self, passages: Iterable[Span] = ()) -> None:
        ordered = sorted(passages)
        self._starts = [passage.start for passage in ordered]
        self._reach = [0, *accumulate((passage.end for passage in ordered), max)]

    def __contains__(self, span: Span) -> bool:
        return span.end <= self._reach[bisect_right(self._starts, span.start)]


def tokens_in(passages: Iterable[Span]) -> int:
    """Each token counts once, however many of the passages it is in."""
    count = reached = 0
    for start, end in sorted(passages):
        count += max(0, end - max(start, reached))
        reached = max(reached, end)
    return count


def joined(passages: Iterable[Span]) -> tuple[Span, ...]:
    """In order, with those that touch or overlap made one."""
    runs: list[Span] = []
    for passage in sorted(passages):
        if runs and passage.start <= runs[-1].end:
            runs[-1] = Span(runs[-1].start, max(runs[-1].end, passage.end))
        else:
            runs.append(passage)
    return tuple(runs)
