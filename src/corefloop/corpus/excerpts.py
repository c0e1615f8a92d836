"""Some of a document's sentences, set end to end, which remember where they came from."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from cachetools import LRUCache, cached

from corefloop.corpus.document import Document, Span

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Excerpt(Document):
    """`places` has each token's place in `whole`, which is no excerpt itself."""

    whole: Document = field(compare=False, repr=False)
    places: tuple[int, ...] = field(repr=False)

    @classmethod
    def of(cls, document: Document, sentences: Sequence[Span]) -> "Excerpt":
        """Unlabelled."""
        kept = [token for sentence in sentences for token in range(*sentence)]
        whole, places = document, tuple(kept)
        if isinstance(document, Excerpt):
            whole, places = document.whole, tuple(document.places[token] for token in kept)
        return cls(
            document.id,
            tuple(document.tokens[start:end] for start, end in sentences),
            document.speakers and tuple(document.speakers[token] for token in kept),
            language=document.language,
            whole=whole,
            places=places,
        )

    def outward(self, span: Span) -> Span:
        return Span(self.places[span.start], self.places[span.end - 1] + 1)

    def inward(self, span: Span) -> Span | None:
        """None unless all of it is here."""
        start, last = self._numbers.get(span.start), self._numbers.get(span.end - 1)
        if start is None or last is None or last + 1 - start != span.end - span.start:
            return None
        return Span(start, last + 1)

    def inward_keys(self, values: Mapping[Span, T]) -> dict[Span, T]:
        return {own: value for span, value in values.items() if (own := self.inward(span))}

    def overlaps(self, passages: Iterable[Span]) -> tuple[Span, ...]:
        """As much of each passage of the whole as is here."""
        cut = (Span(*(bisect_left(self.places, at) for at in passage)) for passage in passages)
        return tuple(span for span in cut if span.start < span.end)

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {place: number for number, place in enumerate(self.places)}


def in_whole(document: Document, span: Span) -> Span:
    return document.outward(span) if isinstance(document, Excerpt) else span


def from_whole(document: Document, values: dict[Span, T]) -> dict[Span, T]:
    return document.inward_keys(values) if isinstance(document, Excerpt) else values


def on_the_whole(find: Callable[[Document], T]) -> Callable[[Document], T]:
    """Given an excerpt, it reads the whole document instead, once for all of its excerpts."""
    once = cached(LRUCache(1024), key=lambda whole: (whole.fingerprint, whole.speakers))(find)
    return lambda given: once(given.whole) if isinstance(given, Excerpt) else find(given)
