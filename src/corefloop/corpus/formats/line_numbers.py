"""The numbers in the margin of a pleading, a transcript or a draft."""

import re
from collections.abc import Iterator
from itertools import pairwise

from corefloop.corpus.formats.page_layout import Line, Word, lines_of, text_of

_FEWEST = 3
_FULL_PAGE = 20  # Pleading paper has 24 to 28 numbers, whatever stands beside them.
_LONG_LINE = 4  # Words.
_LARGEST_STEP = 10
_REST_OF_A_SENTENCE = re.compile(r"^[a-z]|[a-z]{3}[.?]( [A-Z]|$)")


def without_line_numbers(pages: list[list[Word]]) -> tuple[list[list[Word]], int]:
    """The other words, and how many went.

    A list or a table may also number each of its lines. So a page must show that sentences run on
    past the numbers, and other pages then lose theirs in the same place.
    """
    found = [list(_counting_columns(words)) for words in pages]
    sure = [
        column[-1]
        for words, columns in zip(pages, found, strict=True)
        for column in columns
        if _interrupts(column, words)
    ]
    kept = []
    for words, columns in zip(pages, found, strict=True):
        gone = {
            n for column in columns if any(_overlap(column[-1], s) for s in sure) for n in column
        }
        kept.append(_without(gone, words))
    return kept, sum(map(len, pages)) - sum(map(len, kept))


def _without(gone: set[Word], words: list[Word]) -> list[Word]:
    """A word that now begins its line takes over the line break."""
    kept: list[Word] = []
    has_break = False
    for word in words:
        if word in gone:
            has_break = has_break or "\n" in word.space or not kept
        else:
            kept.append(word._replace(space="\n") if has_break else word)
            has_break = False
    return kept


def _counting_columns(words: list[Word]) -> Iterator[list[Word]]:
    """Numbers that count up the lines in even steps, in a strip where there is no text."""
    columns: list[list[Word]] = []
    numbers = (word for word in words if word.text.isdecimal() and len(word.text) < 6)
    for word in sorted(numbers, key=lambda word: -word.top):
        if column := next(
            (c for c in columns if _overlap(word, c[-1]) and _goes_on(c, word)), None
        ):
            column.append(word)
        else:
            columns.append([word])
    for column in (column for column in columns if len(column) >= _FEWEST):
        others = [word for word in words if not word.text.isdecimal()]
        in_strip = {round(word.top) for word in others if _overlap(word, column[-1])}
        heights = sorted({round(word.top) for word in others})
        headers = {at for at in heights[:2] + heights[-2:] if not _is_beside(at, column)}
        lines = lines_of(word for word in others if _is_beside(word.top, column))
        rows = len({round(line[0].bottom / line[0].height) for line in lines if line[0].height})
        counted = int(column[-1].text) - int(column[0].text) + 1
        if in_strip <= headers and (rows <= counted + 1 or _is_ruled(column)):
            yield column


def _goes_on(column: list[Word], word: Word) -> bool:
    step = int(word.text) - int(column[-1].text)
    first_step = int(column[1].text) - int(column[0].text) if column[1:] else step
    return step == first_step and (
        step == 1 or (1 < step <= _LARGEST_STEP and not int(word.text) % step)
    )


def _overlap(one: Word, other: Word) -> bool:
    return one.left < other.right and other.left < one.right


def _is_beside(top: float, column: list[Word]) -> bool:
    return column[-1].bottom < top < column[0].top + column[0].height / 2


def _is_ruled(column: list[Word]) -> bool:
    gaps = [one.top - other.top for one, other in pairwise(column)]
    return len(column) >= _FULL_PAGE and max(gaps) < 1.1 * min(gaps)


def _interrupts(column: list[Word], words: list[Word]) -> bool:
    """Whether sentences run on past the numbers, or these stand beside no text at all."""
    lines = lines_of(_without(set(column), words))
    beside = [line for line in lines if _is_beside(line[0].top, column)]
    has_bare = not all(any(line[0].is_level_with(number) for line in beside) for number in column)
    return (has_bare and _is_ruled(column)) or any(map(_runs_on, beside, beside[1:]))


def _runs_on(line: Line, following: Line) -> bool:
    is_open = len(line) >= _LONG_LINE and line[-1].text[-1] not in ".;:"
    return is_open and bool(_REST_OF_A_SENTENCE.search(text_of(following)))
