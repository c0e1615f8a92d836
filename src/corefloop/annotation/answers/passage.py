"""A passage to correct, and the review that answers it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, ClassVar

from corefloop.corpus.document import Clusters, Span, sorted_clusters

IN_A_PASSAGE = "passage_mention"


@dataclass(frozen=True)
class PassageQuery:
    """Which mentions does `passage` hold, and of which entities? `exempt` spans are left out."""

    kind: ClassVar[str] = "passage"

    document_id: str
    passage: Span
    exempt: tuple[Span, ...] = ()
    score: float = 0.0

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.passage,)

    @property
    def replaced(self) -> Span:
        return self.passage

    def part_of(self, clusters: Clusters) -> Clusters:
        """Each entity's mentions that are asked about, and the nearest before them: its anchor."""
        exempt, parts = set(self.exempt), []
        for entity in clusters:
            if asked := [s for s in entity if s.within(self.passage) and s not in exempt]:
                parts.append([span for span in entity if span < asked[0]][-1:] + asked)
        return sorted_clusters(parts)


@dataclass(frozen=True)
class Review:
    """Every mention in a passage, by entity. Entities listed apart are distinct.

    Attributes:
        clusters: They may hold mentions outside the passage too, and so link it to the rest.
        held_out: The document is to score models, and not to train them.
        exempt: Spans in the passage that were left out of the question, as the model was sure of
            them. Nothing is said of one, unless `clusters` lists it.
        anchored: An entity with an earlier mention, outside the passage or exempt, lists one.
        based_on: The version of the document that the annotator saw. Without it, the review
            replaces whatever anyone has said of the passage.
        may_settle: Whether the author may overrule colleagues on a mention that is in dispute.
    """

    is_skip: ClassVar[bool] = False

    document_id: str
    passage: Span
    clusters: Clusters
    held_out: bool = False
    annotator: str = ""
    seconds: float | None = field(default=None, compare=False)
    exempt: tuple[Span, ...] = ()
    anchored: bool = False
    based_on: int | None = None
    may_settle: bool = field(default=True, compare=False)

    @property
    def query(self) -> PassageQuery:
        return PassageQuery(self.document_id, self.passage, self.exempt)

    @property
    def labels(self) -> tuple[Span, ...]:
        """The mentions inside the passage, and those that anchor it."""
        mentions = chain.from_iterable(self.clusters)
        return tuple(span for span in mentions if self.anchored or span.within(self.passage))

    @property
    def mentions(self) -> tuple[Span, ...]:
        return self.labels

    @property
    def groups(self) -> Clusters:
        return self.clusters

    def price(self, question: float, follow_up: float, mention: float) -> float:
        return max(question, mention * len(self.labels))

    def timed(self) -> dict[str, float]:
        labels = len(self.labels)
        return {IN_A_PASSAGE: self.seconds / labels} if self.seconds and labels else {}

    def to_record(self) -> dict[str, Any]:
        later: dict[str, Any] = {} if self.based_on is None else {"based_on": self.based_on}
        later |= {} if self.may_settle else {"may_settle": False}
        return {
            "kind": "review",
            "document_id": self.document_id,
            "passage": self.passage.inclusive,
            "clusters": [[span.inclusive for span in cluster] for cluster in self.clusters],
            "held_out": self.held_out,
            "annotator": self.annotator,
            "seconds": self.seconds,
            "exempt": [span.inclusive for span in self.exempt],
            "anchored": self.anchored,
        } | later

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Review":
        return cls(
            document_id=record["document_id"],
            passage=Span.from_inclusive(record["passage"]),
            clusters=sorted_clusters(map(Span.from_inclusive, c) for c in record["clusters"]),
            held_out=record["held_out"],
            annotator=record["annotator"],
            seconds=record["seconds"],
            may_settle=record.get("may_settle", True),
            exempt=tuple(map(Span.from_inclusive, record.get("exempt", ()))),
            anchored=record.get("anchored", False),
            based_on=record.get("based_on"),
        )
