"""The bracket notation that CoNLL-2012 and CorefUD share: `(1`, `1)` and `(1)`.

A closing bracket ends the latest open mention of its entity. So mentions of different entities
may cross, but two of one entity would be read back as nested: writers put those elsewhere.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from corefloop.corpus.document import Clusters, Span
from corefloop.corpus.formats.source import Malformed, quoted

_BRACKET = re.compile(r"\|?(?:\(([^()|]+)(\)?)|([^()|]+)\))")


class Bracket(NamedTuple):
    label: str
    opens: bool
    closes: bool

    def __str__(self) -> str:
        return "(" * self.opens + self.label + ")" * self.closes


class Mention(NamedTuple):
    entity: str
    span: Span
    label: str  # all that the opening bracket says
    line: int


def split_brackets(cell: str, line: int) -> Iterator[Bracket]:
    at = 0
    while at < len(cell):
        if not (match := _BRACKET.match(cell, at)):
            raise Malformed(
                line, f"{quoted(cell)} is not coreference notation. Write it like (1, 1) or (1)."
            )
        yield Bracket(match[1] or match[3], bool(match[1]), bool(match[2] or match[3]))
        at = match.end()


class BracketMatcher:
    """Takes one document's brackets in reading order, and gives its mentions."""

    def __init__(self) -> None:
        self._mentions: list[Mention] = []
        self._open: defaultdict[str, list[int]] = defaultdict(list)
        self._faults: list[tuple[int, str]] = []

    def add(self, entity: str, bracket: Bracket, at: Span, line: int) -> None:
        """`at` is the bracket's token, or an empty span for a node between tokens."""
        if bracket.opens:
            self._open[entity].append(len(self._mentions))
            self._mentions.append(Mention(entity, at, bracket.label, line))
        if bracket.closes and self._open[entity]:
            index = self._open[entity].pop()
            mention = self._mentions[index]
            self._mentions[index] = mention._replace(span=Span(mention.span.start, at.end))
        elif bracket.closes:
            fault = "closes here but was never opened. Add its opening bracket"
            self._faults.append((line, f"Entity {quoted(entity)} {fault}, or remove this one."))

    def close_latest(self, at: Span, line: int) -> None:
        """For a closing bracket that names no entity."""
        latest = max(self._open, key=lambda entity: self._open[entity][-1:], default="*")
        self.add(latest, Bracket(latest, False, True), at, line)

    def is_open(self, entity: str) -> bool:
        return bool(self._open.get(entity))

    def mentions(self) -> list[Mention]:
        fault = "opens here but never closes. Add its closing bracket"
        unclosed = [
            (self._mentions[index].line, f"Entity {quoted(entity)} {fault}, or remove this one.")
            for entity, indices in self._open.items()
            for index in indices
        ]
        if faults := sorted(self._faults + unclosed):
            raise Malformed(*faults[0], *faults[1:])
        return self._mentions


class Mark(NamedTuple):
    """A bracket to be written."""

    entity: int
    span: Span
    opens: bool
    closes: bool


def lay_out(clusters: Clusters) -> tuple[dict[int, list[Mark]], dict[int, list[Mark]]]:
    """By token: the brackets in CorefUD's order, and the mentions that brackets cannot hold."""
    marks: defaultdict[int, list[Mark]] = defaultdict(list)
    crossing: defaultdict[int, list[Mark]] = defaultdict(list)
    for entity, cluster in enumerate(clusters):
        open_ends: list[int] = []
        for span in sorted(cluster, key=lambda span: (span.start, -span.end)):
            while open_ends and open_ends[-1] <= span.start:
                open_ends.pop()
            if open_ends and open_ends[-1] < span.end:
                crossing[span.start].append(Mark(entity, span, True, True))
                continue
            open_ends.append(span.end)
            one_token = span.end - span.start == 1
            marks[span.start].append(Mark(entity, span, True, one_token))
            if not one_token:
                marks[span.end - 1].append(Mark(entity, span, False, True))
    return {token: _in_order(here) for token, here in marks.items()}, dict(crossing)


def _in_order(marks: list[Mark]) -> list[Mark]:
    """Brackets nest where they can: inner ones close first, and outer ones open first."""
    closing = sorted((m for m in marks if not m.opens), key=lambda m: -m.span.start)
    opening = sorted((m for m in marks if not m.closes), key=lambda m: -m.span.end)
    whole = [mark for mark in marks if mark.opens and mark.closes]
    return closing + opening + whole if opening else whole + closing
