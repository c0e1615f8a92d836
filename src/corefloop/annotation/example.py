"""A training document, and how far each of its labels is to be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from corefloop.corpus.document import Document, Span
from corefloop.corpus.passages import Passages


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

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self.reviewed)
