"""A training document, and how far each of its labels is to be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from corefloop.corpus.document import Document, Span


@dataclass(frozen=True)
class Example:
    """`weights` scale each span's share of the loss; all other spans take `default_weight`."""

    document: Document
    weights: Mapping[Span, float] = field(default_factory=dict)
    default_weight: float = 1.0

    def weight(self, span: Span) -> float:
        return self.weights.get(span, self.default_weight)
