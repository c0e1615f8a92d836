"""A language model's labels for one passage."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, ClassVar

from corefloop.annotation.answers.passage import PassageQuery
from corefloop.corpus.document import Cluster, Clusters, Span


@dataclass(frozen=True)
class ModelSave:
    """It decides nothing and reads nothing: it only takes the place of the network's guesses.

    Attributes:
        groups: Every mention in the passage, by entity.
        anchors: For each group, mentions elsewhere of the entity that it continues, best first.
        doubted: The spans on which the network differed at the time. Retraining makes it agree,
            though nobody has looked, so they are not worked out again.
        unlinked: Mentions that stood alone, where such are not labels. They are kept, and not
            shown, in case another passage continues them.
        is_sample: The passage was drawn for people to check in full.
        is_skip: No reply could be used, so there are no labels. It is logged as it was paid for.
        tokens: What the endpoint counted for its requests and replies.
    """

    held_out: ClassVar[bool] = False
    seconds: ClassVar[None] = None

    document_id: str
    passage: Span
    annotator: str
    groups: Clusters = ()
    anchors: tuple[Cluster, ...] = ()
    doubted: tuple[Span, ...] = ()
    unlinked: tuple[Span, ...] = ()
    is_sample: bool = False
    is_skip: bool = False
    tokens: int = field(default=0, compare=False)

    @property
    def query(self) -> PassageQuery:
        return PassageQuery(self.document_id, self.passage, self.unlinked)

    @property
    def mentions(self) -> tuple[Span, ...]:
        return tuple(chain.from_iterable(self.groups))

    @property
    def labels(self) -> tuple[Span, ...]:
        return tuple(span for span in self.mentions if span not in self.unlinked)

    def price(self, question: float, follow_up: float, mention: float) -> float:
        """It takes none of anyone's time."""
        return 0.0

    def timed(self) -> dict[str, float]:
        return {}

    def to_record(self) -> dict[str, Any]:
        return {
            "kind": "model-labelled",
            "document_id": self.document_id,
            "passage": self.passage.inclusive,
            "annotator": self.annotator,
            "groups": [[span.inclusive for span in group] for group in self.groups],
            "anchors": [[span.inclusive for span in group] for group in self.anchors],
            "doubted": [span.inclusive for span in self.doubted],
            "unlinked": [span.inclusive for span in self.unlinked],
            "is_sample": self.is_sample,
            "is_skip": self.is_skip,
            "tokens": self.tokens,
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "ModelSave":
        span = Span.from_inclusive
        return cls(
            document_id=record["document_id"],
            passage=span(record["passage"]),
            annotator=record["annotator"],
            groups=tuple(tuple(map(span, group)) for group in record["groups"]),
            anchors=tuple(tuple(map(span, group)) for group in record["anchors"]),
            doubted=tuple(map(span, record["doubted"])),
            unlinked=tuple(map(span, record.get("unlinked", ()))),
            is_sample=record["is_sample"],
            is_skip=record["is_skip"],
            tokens=record["tokens"],
        )
