"""How knowledge of wording enters the network: as candidates, and as terms in its logits."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple, Protocol

from torch import Tensor

from corefloop.corpus.document import Span
from corefloop.model.span_ranker.mentions import Mentions


class LinkAdvice(NamedTuple):
    """
    Attributes:
        bias: From the indices of a block of spans and of its pool, logits [block, pool].
        known_as, seeks: For each span. Its pool gets the latest span known as one that it seeks.
    """

    bias: Callable[[Tensor, Tensor], Tensor]
    known_as: Sequence[Collection[Hashable]]
    seeks: Sequence[Collection[Hashable]]


class Advice(Protocol):
    """About one document."""

    @property
    def candidates(self) -> Collection[Span]: ...

    def on_mentions(self, mentions: Mentions) -> Tensor:
        """Logits [spans]."""

    def on_links(self, mentions: Mentions) -> LinkAdvice: ...
