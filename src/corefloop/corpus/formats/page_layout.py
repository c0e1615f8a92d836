"""A printed page's words, put in reading order.

Most programs draw a page in that order, with its tables and its columns, so theirs is kept. Only
two things are mended: columns that were drawn line by line across the page, and words that were
filled in afterwards.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

_GUTTER = 0.7  # At least, in heights of a line, as all lengths here are.
_MARGIN = 2.5  # Between the columns and a header or a footer.
_RIVER = 12  # Spaces times lines. A smaller gap may run down a paragraph by chance.
_FEWEST_WORDS = 3  # In a usual line of a column.
# A sentence ends within a line, or takes two lines.
_RUNS_ON = re.compile(r"[a-z][.?!] [A-Z]|\w\n[^:\n]*[a-z]{4}\.$", re.MULTILINE)


class Word(NamedTuple):
    """`space` is the white space before it. Places are in points from the bottom left."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    space: str

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_level_with(self, other: "Word") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > 0.4 * min(self.height, other.height)


Line = list[Word]


def page_text(printed: list[Word], filled: list[Word]) -> str:
    lines = _with_overlays(_by_columns(lines_of(printed)))
    for value in filled:  # Some tools print a value on the page, and keep its field as well.
        under = (
            w for w in printed if w.is_level_with(value) and value.left < w.right < value.right
        )
        if [word.text for word in under] != value.text.split():
            _insert([value], lines)
    margin = min((line[0].left for line in lines), default=0)
    return "\n".join(_indent(line[0], margin) + text_of(line) for line in lines).strip()


def lines_of(words: Iterable[Word]) -> list[Line]:
    """PDFium's line breaks, less those around a raised mark."""
    lines: list[Line] = []
    for word in words:
        last = lines[-1][-1] if lines else None
        if last and "\n" in word.space and word.is_level_with(last) and word.left > last.left:
            word = word._replace(space=" " * (word.left - last.right > 0.15 * word.height))
        if last and "\n" not in word.space and not _goes_back(last, word):
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def _goes_back(last: Word, word: Word) -> bool:
    """Further than a script that is written from the right would."""
    return word.right < last.left - 3 * word.height and (last.text + word.text).isascii()


def text_of(line: Line) -> str:
    return "".join(word.space + word.text for word in line).lstrip()


def _indent(first: Word, margin: float) -> str:
    """Where spaces make the indent, as in a typed text, PDFium gives only one of them."""
    width = max((first.right - first.left) / len(first.text), 1)
    return " " * min(round((first.left - margin) / width), 200) * first.space.endswith(" ")


def _by_columns(lines: list[Line]) -> list[Line]:
    starts = Counter(
        round(word.left / 2) * 2
        for line in lines
        for at, word in enumerate(line)
        if not at or word.left - line[at - 1].right > _GUTTER * word.height
    )
    for edge in sorted(edge for edge, count in starts.items() if count > 1):
        runs = groupby(lines, key=partial(_leaves_gutter, edge=edge))
        lines = [
            line for is_free, run in runs for line in (_parted(list(run), edge) if is_free else run)
        ]
    return lines


def _leaves_gutter(line: Line, edge: float) -> bool:
    return not any(w.left < edge - 2 and w.right > edge - _GUTTER * w.height for w in line)


def _parted(lines: list[Line], edge: float) -> list[Line]:
    """The left halves and then the right ones, if those alternate and each side is running text."""
    breaks = [at for at, (one, other) in enumerate(pairwise(lines), 1) if _is_far(one, other)]
    start = max((at for at in breaks if at <= 2), default=0)
    end = min((at for at in breaks if at > start and at >= len(lines) - 2), default=len(lines))
    halves = [
        (is_right, list(words))
        for line in lines[start:end]
        for is_right, words in groupby(line, key=lambda word: word.left >= edge - 2)
    ]
    left, right = ([half for is_right, half in halves if is_right == side] for side in (0, 1))
    turns = sum(one[0] != other[0] for one, other in pairwise(halves))
    if not (turns >= min(len(left), len(right)) >= 2 and _are_prose(left, right)):
        return lines
    gutter = min(half[0].left for half in right) - max(half[-1].right for half in left)
    space = median(b.left - a.right for _, half in halves for a, b in pairwise(half))
    if gutter < space * max(2, _RIVER / min(len(left), len(right))):
        return lines
    right = [[half[0]._replace(space=""), *half[1:]] for half in right]
    return [*lines[:start], *left, *right, *lines[end:]]


def _is_far(upper: Line, lower: Line) -> bool:
    return abs(upper[0].bottom - lower[0].bottom) > _MARGIN * upper[0].height


def _are_prose(*sides: list[Line]) -> bool:
    """The cells of a table and the blocks for signatures are short, or do not run on."""
    texts = ["\n".join(map(text_of, side)) for side in sides]
    run_on = [
        any(text_of(line)[0].islower() for line in side[1:]) or _RUNS_ON.search(text)
        for side, text in zip(sides, texts, strict=True)
    ]
    are_sentences = all(run_on) or (any(run_on) and all(text.endswith(".") for text in texts))
    return are_sentences and all(median(map(len, side)) >= _FEWEST_WORDS for side in sides)


def _with_overlays(lines: list[Line]) -> list[Line]:
    """A flattened form has its values last. They begin further up, and make no paragraphs."""
    start = len(lines)
    for at in reversed(range(1, len(lines))):
        line, before = lines[at], lines[at - 1]
        if _follows(line, before) and not any(_has_room(other, line) for other in lines[:at]):
            break
        if line[0].bottom > before[0].bottom or line[0].is_level_with(before[0]):
            start = at
    lines, last = lines[:start], lines[start:]
    for line in last:
        if any(other[0].is_level_with(line[0]) for other in lines):
            for piece in _pieces(line):
                _insert(piece, lines)
        else:
            _insert(line, lines)
    return lines


def _has_room(printed: Line, value: Line) -> bool:
    """Whether the value falls in a gap of the line, or after its label."""
    is_within = printed[0].left < value[0].left < printed[-1].right
    return printed[0].is_level_with(value[0]) and (is_within or printed[-1].text.endswith(":"))


def _follows(line: Line, before: Line) -> bool:
    """As the next line of a paragraph or of a table's cell does."""
    shifts = [abs(line[0].left - word.left) for word in before]
    is_aligned = shifts[0] < 4 * line[0].height or min(shifts) < 1
    return is_aligned and line[0].bottom < before[0].bottom and not _is_far(before, line)


def _pieces(line: Line) -> list[Line]:
    """The values of several fields may stand on one line."""
    pieces = [line[:1]]
    for before, word in pairwise(line):
        if abs(word.left - before.right) > word.height:
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _insert(piece: Line, lines: list[Line]) -> None:
    """Into the nearest line that is level with it, in place of any blank; or else by its height."""
    first, last = piece[0]._replace(space=" "), piece[-1]

    def distance(line: Line) -> float:
        apart = min(max(word.left - last.right, first.left - word.right, 0) for word in line)
        return apart + 10 * abs(line[0].bottom - first.bottom)

    if not (level := [line for line in lines if line[0].is_level_with(first)]):
        above = [at for at, line in enumerate(lines) if line[0].bottom > first.bottom]
        at = min(above[::-1], key=lambda at: distance(lines[at]), default=-1)
        lines.insert(at + 1, [first._replace(space=""), *piece[1:]])
        return
    line = min(level, key=distance)
    kept = [
        w for w in line if not (w.text[0] == "_" and w.left < last.right and first.left < w.right)
    ]
    at = sum(word.left + word.right < first.left + last.right for word in kept)
    after = [word._replace(space=" " * (word.text[0] not in ",.;:)")) for word in kept[at : at + 1]]
    is_joined = not at or kept[at - 1].text[-1] in "($£€“"
    line[:] = [
        *kept[:at],
        first._replace(space=" " * (not is_joined)),
        *piece[1:],
        *after,
        *kept[at + 1 :],
    ]
