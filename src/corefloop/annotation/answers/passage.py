"""A passage to correct."""

from dataclasses import dataclass
from typing import ClassVar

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
