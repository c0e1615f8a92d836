"""Changes to a text, each with the chance that it is right."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from corefloop.corpus.document import Span
from corefloop.corpus.entity_names import Name

MIN_CONFIDENCE = 0.8  # By default. `benchmarks/confidence.py` shows what it gives.
Certainty = Callable[[Span, Name], float]  # The chance that the mention corefers with the name.


class Edit(NamedTuple):
    """`text` takes the place of the characters from `start` to `end`, which hold `mention`."""

    start: int
    end: int
    text: str
    confidence: float
    mention: Span
    name: Span


def apart(edits: Iterable[Edit]) -> Iterator[Edit]:
    """In reading order. Of two that overlap, the earlier or longer one stays."""
    reached = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.start >= reached:
            reached = edit.end
            yield edit


def edited(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """That range of the text, with edits that lie within it, and `apart`."""
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*pieces, text[start:end]])
