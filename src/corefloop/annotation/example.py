"""A training document, and how far each of its labels is to be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np

from corefloop.corpus.document import Document, Span
from corefloop.corpus.parts import excerpt
from corefloop.corpus.passages import Passages, joined

EXEMPT_WEIGHT = 0.5  # The most that `weighted` gives a guess. What a person marked weighs more.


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
        return [self._part(list(sentences)) for _, sentences in runs]

    def around_answers(self, context: int) -> "Example":
        """Only the reviewed passages, each with `context` tokens before it, set end to end.

        A sentence elsewhere stays if someone marked a mention in it, so that no link is lost.
        A document with no reviewed passage stays whole.
        """
        document = self.document
        if not self.reviewed:
            return self
        wanted = np.zeros(len(document), bool)
        for start, end in self.reviewed:
            wanted[max(0, start - context) : end] = True
        for (start, end), weight in self.weights.items():
            wanted[start:end] |= weight > EXEMPT_WEIGHT
        kept = [s for s in document.sentence_spans if wanted[s.start : s.end].any()]
        tokens = [token for sentence in kept for token in range(*sentence)]
        if len(tokens) == len(document):
            return self
        place, runs = {token: n for n, token in enumerate(tokens)}, Passages(joined(kept))

        def moved(span: Span) -> Span:
            return Span(place[span.start], place[span.end - 1] + 1)

        shortened = Document(
            document.id,
            tuple(document.tokens[start:end] for start, end in kept),
            document.speakers and tuple(document.speakers[token] for token in tokens),
            tuple(tuple(moved(s) for s in c if s in runs) for c in document.clusters or ()),
            language=document.language,
        )
        weights = {moved(span): weight for span, weight in self.weights.items() if span in runs}
        return Example(shortened, weights, self.default_weight, tuple(map(moved, self.reviewed)))

    def _part(self, sentences: list[Span]) -> "Example":
        part = first, end = Span(sentences[0].start, sentences[-1].end)

        def moved(span: Span) -> Span:
            return Span(max(span.start, first) - first, min(span.end, end) - first)

        weights = {moved(s): weight for s, weight in self.weights.items() if s.within(part)}
        reviewed = tuple(moved(passage) for passage in self.reviewed if passage.overlaps(part))
        return Example(excerpt(self.document, sentences), weights, self.default_weight, reviewed)

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self.reviewed)
