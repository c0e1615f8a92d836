"""A training document, and how far each of its labels is to be trusted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np

from corefloop.corpus.document import Clusters, Document, Span
from corefloop.corpus.excerpts import Excerpt, in_whole
from corefloop.corpus.passages import Passages

EXEMPT_WEIGHT = 0.5  # The most that `weighted` gives a guess. What a person marked weighs more.
BULK_WEIGHT = 0.7
RULE_WEIGHT = 0.48  # Too little to make a habit of a wording, which would outlast its house rule.
MODEL_WEIGHT = 0.45  # Of a language model's label. Below `EXEMPT_WEIGHT`, so it judges no model.
_LESSER_AN_ENTITY = 2


@dataclass(frozen=True)
class Example:
    """`weights` scale each span's share of the loss.

    Other spans weigh 1 inside a `reviewed` passage, `MODEL_WEIGHT` inside a `model_labelled` one,
    and `default_weight` elsewhere. In an example that `is_sparse`, a span in no cluster may be a
    mention of any entity.
    """

    document: Document
    weights: Mapping[Span, float] = field(default_factory=dict)
    default_weight: float = 1.0
    reviewed: tuple[Span, ...] = ()
    is_sparse: bool = False
    model_labelled: tuple[Span, ...] = ()

    @classmethod
    def of_answers(cls, document: Document) -> "Example":
        """People have read all of it."""
        return cls(document, {}, 0.0, (Span(0, len(document)),))

    @property
    def is_from_answers(self) -> bool:
        """If so, its labels began as a model's guesses, and some still are no more than that."""
        return self.default_weight < 1

    def is_known(self, span: Span) -> bool:
        """Whether somebody has decided or seen what the span is."""
        return self.weight(span) >= EXEMPT_WEIGHT

    def known(self, clusters: Clusters | None) -> Clusters:
        """As much of them as `is_known`."""
        kept = (tuple(filter(self.is_known, cluster)) for cluster in clusters or ())
        return tuple(filter(None, kept))

    def weight(self, span: Span) -> float:
        unread = MODEL_WEIGHT if span in self._model_passages else self.default_weight
        return self.weights.get(span, 1.0 if span in self._passages else unread)

    def parts(self, size: int) -> list["Example"]:
        """Runs of whole sentences of about `size` tokens, so that a long text gives many steps."""
        length = len(self.document)
        if (count := round(length / size)) < 2:
            return [self]
        runs = groupby(self.document.sentence_spans, key=lambda one: one.start * count // length)
        return [self._cut(list(sentences)) for _, sentences in runs]

    def around_answers(self, context: int) -> "Example":
        """The labelled passages, each with `context` tokens before it, set end to end.

        A sentence elsewhere stays if someone marked a mention in it, so that no link is lost. Of
        an entity's mentions that weigh less, the first few stand for the rest. Where no passage
        was read, all those get the context. A document with given labels stays whole.
        """
        if not self.is_from_answers:
            return self
        spans = [span for span, weight in self.weights.items() if weight > BULK_WEIGHT]
        for cluster in self.document.clusters or ():
            lesser = [s for s in cluster if EXEMPT_WEIGHT <= self.weight(s) <= BULK_WEIGHT]
            spans += lesser[:_LESSER_AN_ENTITY]
        wanted = np.zeros(len(self.document), bool)
        for start, end in (*(self.reviewed or spans), *self.model_labelled):
            wanted[max(0, start - context) : end] = True
        for start, end in spans:
            wanted[start:end] = True
        return self._cut([s for s in self.document.sentence_spans if wanted[s.start : s.end].any()])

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
        reviewed, by_model = (
            part.overlaps(in_whole(document, passage) for passage in passages)
            for passages in (self.reviewed, self.model_labelled)
        )
        return Example(
            part.labelled(clusters),
            weights,
            self.default_weight,
            reviewed,
            self.is_sparse,
            by_model,
        )

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self.reviewed)

    @cached_property
    def _model_passages(self) -> Passages:
        return Passages(self.model_labelled)
