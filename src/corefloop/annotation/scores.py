"""What a model thinks of a document: all that selection and decoding know of any model."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corefloop.annotation.house_rules.rule import Rules
from corefloop.annotation.house_rules.ruling import Ruling, ruling_on
from corefloop.corpus.document import Document, Span

NO_CANDIDATE = -1


@dataclass(frozen=True, eq=False)
class Scores:
    """Candidate spans in reading order, each with a distribution over its antecedents.

    Attributes:
        antecedents: [spans, candidates] indices of earlier spans, padded with `NO_CANDIDATE`.
        links: [spans, candidates] the probability of each; what is left is "no antecedent".
        mentions: [spans] the probability that the span is a mention.
        singletons: Whether the model's labelling scheme marks entities of one mention.
        committee: Other models' scores of the same spans.
        ruling: What house rules say of the document. Decoding puts it above the rest.
    """

    spans: tuple[Span, ...]
    antecedents: NDArray[np.int64]
    links: NDArray[np.float32]
    mentions: NDArray[np.float32]
    singletons: bool
    committee: tuple["Scores", ...] = ()
    ruling: Ruling = field(default_factory=Ruling)

    @classmethod
    def empty(cls) -> "Scores":
        return cls(
            (),
            np.zeros((0, 1), np.int64),
            np.zeros((0, 1), np.float32),
            np.zeros(0, np.float32),
            False,
        )

    def under(self, rules: Rules, document: Document) -> "Scores":
        """With these house rules in force, and no others."""
        ruling = ruling_on(document, rules)
        return self if ruling == self.ruling else replace(self, ruling=ruling)

    @cached_property
    def no_antecedent(self) -> NDArray[np.float32]:
        return np.clip(1 - self.links.sum(axis=1), 0, 1)

    @cached_property
    def keys(self) -> NDArray[np.int64]:
        """The spans as numbers, in the same order."""
        return np.array([start << 32 | end for start, end in self.spans], np.int64)

    @cached_property
    def index(self) -> dict[Span, int]:
        return {span: index for index, span in enumerate(self.spans)}
