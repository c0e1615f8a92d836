"""A passage's entities without ids, as front-ends and the simulator give them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from corefloop.annotation.answers.save import Placement, Save, Source
from corefloop.corpus.document import Clusters, Span, sorted_clusters


@dataclass(frozen=True)
class Review:
    """Every mention in a passage, by entity. It becomes a save as it enters the log.

    `clusters` may hold mentions outside the passage too, and so link it to the rest. The other
    fields are those of a save.
    """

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
    is_blind: bool = False

    def as_save(self) -> Save:
        """It owes nothing to other answers, so it means the same when one of them is undone."""
        placements = tuple(
            Placement(span, str(number), Source.ACCEPTED)
            for number, cluster in enumerate(sorted_clusters(self.clusters), start=1)
            for span in cluster
        )
        shared = {name: value for name, value in vars(self).items() if name != "clusters"}
        return Save(placements=placements, is_review=True, **shared)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Review":
        """Earlier releases logged a review as it came."""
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

    def to_record(self) -> dict[str, Any]:
        """The same form. The log's keys for reviews that were handed over are made of it."""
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
        } | ({} if self.based_on is None else {"based_on": self.based_on})
