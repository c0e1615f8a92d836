"""A training document, and how far each of its labels is to be trusted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np

from corefloop.corpus.document import Document, Span
from corefloop.corpus.excerpts import Excerpt, in_whole
from corefloop.corpus.passages import Passages

EXEMPT_WEIGHT = 0.5  # The most that `weighted` gives a guess. What a person marked weighs more.
BULK_WEIGHT = 0.7
_BULK_AN_ENTITY = 3


@dataclass(frozen=True)
class Example:
    """`weights` scale each span's share of the loss.

    Other spans weigh 1 inside a `reviewed` passage, and `default_weight` elsewhere.
    """

    document: Document
    weights: Mapping[Span, float] = field(default_factory=dict)
    default_weight: float = 1.0
    reviewed: tuple[Span, ...] = ()

    def weight(self, span: Span) -> float:
        return self.weights.get(span, 1.0 if span in self._passages else self.default_weight)

    def parts(self, size: int) -> list["Example"]:
        """Runs of whole sentences of about `size` tokens, so that a long text gives many steps."""
        length = len(self.document)
        if (count := round(length / size)) < 2:
            return [self]
        runs = groupby(self.document.sentence_spans, key=lambda one: one.start * count // length)
        return [self._cut(list(sentences)) for _, sentences in runs]

    def around_answers(self, context: int) -> "Example":
        """Only the sentences that `sentences_around` gives. Given labels stay whole."""
        if self.default_weight == 1:
            return self
        marked = [span for span, weight in self.weights.items() if weight > BULK_WEIGHT]
        bulk = (
            [span for span in cluster if self.weights.get(span) == BULK_WEIGHT]
            for cluster in self.document.clusters or ()
        )
        return self._cut(sentences_around(self.document, self.reviewed, marked, bulk, context))

    def _cut(self, sentences: Sequence[Span]) -> "Example":
        document = self.document
        if len(sentences) == len(document.sentences):
            return self
        part = Excerpt.of(document, sentences)
        clusters = tuple(
            tuple(filter(None, (part.inward(in_whole(document, span)) for span in cluster)))
            for cluster in document.clusters or ()
        )
        weights = part.inward_keys({in_whole(document, s): w for s, w in self.weights.items()})
        reviewed = part.overlaps(in_whole(document, passage) for passage in self.reviewed)
        return Example(part.labelled(clusters), weights, self.default_weight, reviewed)

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self.reviewed)


def sentences_around(
    document: Document,
    passages: Sequence[Span],
    marked: Iterable[Span],
    bulk: Iterable[Sequence[Span]],
    context: int,
) -> list[Span]:
    """The passages, each with `context` tokens before it, and the sentences of `marked` spans.

    Where no passage was read, those spans get the context. `bulk` has each entity's mentions that
    were marked in bulk, of which the first few stand for the rest.
    """
    spans = [*marked, *(span for entity in bulk for span in entity[:_BULK_AN_ENTITY])]
    wanted = np.zeros(len(document), bool)
    for start, end in passages or spans:
        wanted[max(0, start - context) : end] = True
    for start, end in spans:
        wanted[start:end] = True
    return [span for span in document.sentence_spans if wanted[span.start : span.end].any()]
