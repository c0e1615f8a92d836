"""All that one document's decisions imply. Closure is implicit in the entities."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from corefloop.annotation.answers import ModelSave
from corefloop.annotation.answers.save import Source
from corefloop.annotation.entities import END, START, Entities, Entity
from corefloop.corpus.document import Clusters, Span, sorted_clusters
from corefloop.corpus.passages import Passages


class Constraints:
    """`constraints_of` fills one in. Nothing changes it after that, so threads may share it.

    Attributes:
        asked: Every (proform, candidate) put to an annotator, skipped ones too.
        reviewed: The passages in which every mention is known.
        marked: The mentions that their reviews list.
        exempt: The spans inside them that their reviews left to the model.
        rejected: Spans said not to be mentions, or replaced by a correction.
        affirmed: Proforms that were followed up, and so taken for mentions.
        placed: Mentions whose entity a person chose over the model's links, each with its source.
        assumed: The model's guesses among the entities' members. They are not confirmed.
        model_saves: A language model's labels. They bind only the network's guesses.
    """

    def __init__(self, *, reviewed: Iterable[Span] = ()) -> None:
        self.entities = Entities()
        self.asked: set[tuple[Span, Span]] = set()
        self.reviewed = list(reviewed)
        self.marked: set[Span] = set()
        self.exempt: set[Span] = set()
        self.rejected: set[Span] = set()
        self.affirmed: set[Span] = set()
        self.placed: dict[Span, Source] = {}
        self.assumed: set[Span] = set()
        self.model_saves: tuple[ModelSave, ...] = ()
        self._passages = Passages(self.reviewed)

    def must_link(self, one: Span, other: Span) -> bool:
        entity = self.entities.get(one)
        return one == other or (entity is not None and entity is self.entities.get(other))

    def cannot_link(self, one: Span, other: Span) -> bool:
        return one != other and (
            self.rejects(one) or self.rejects(other) or not self.entities.can_join((one, other))
        )

    def rejects(self, span: Span) -> bool:
        """Whether `span` is known not to be a mention."""
        return span in self.rejected or (
            span in self._passages and span not in self.marked and span not in self.exempt
        )

    def is_personal(self, span: Span) -> bool:
        """Whether a person has decided anything about `span`. If so, no house rule changes it."""
        is_known = self.entities.get(span) is not None and span not in self.assumed
        return is_known or self.rejects(span)

    def is_settled(self, span: Span) -> bool:
        """Whether it is known what `span` points back to, be that an entity or nothing."""
        entity = self.entities.get(span)
        return self.rejects(span) or (
            entity is not None
            and (entity.first < span or span <= entity.closed_before or span in self.placed)
        )

    def confirmed(self, *, singletons: bool = False) -> Iterator[Entity]:
        """The entities that people have vouched for, without the guesses among their members."""
        lone = self.affirmed | self.marked if singletons else set()
        for entity in self.entities:
            if len(entity.members) > 1 or (entity.first in lone and not self.rejects(entity.first)):
                sure = [span for span in entity.members if span not in self.assumed]
                yield Entity(sure, entity.first, identity=entity.identity)

    def clusters(self, *, singletons: bool = False) -> Clusters:
        return sorted_clusters(entity.members for entity in self.confirmed(singletons=singletons))

    def to_record(self) -> dict[str, Any]:
        """A readable, canonical form. An entity is named by its first mention."""
        entities = sorted(self.entities, key=lambda entity: entity.first)
        rivals = sorted((e.first, r.first) for e in entities for r in e.rivals if e.first < r.first)
        bounds = [e.closed_before for e in entities if START < e.closed_before < END]
        marked, exempt, distinct = sorted(self.marked), sorted(self.exempt), defaultdict(list)
        for entity in entities:
            for number in entity.reviews:
                distinct[number].append(entity.first.inclusive)
        reviews = [
            {
                "passage": passage.inclusive,
                "mentions": _inside(marked, passage),
                "distinct": distinct[number],
                "exempt": _inside(exempt, passage),
            }
            for number, passage in enumerate(self.reviewed)
        ]
        return {
            "must_link": [[span.inclusive for span in cluster] for cluster in self.clusters()],
            "cannot_link": [[one.inclusive, other.inclusive] for one, other in rivals],
            "complete_before": [span.inclusive for span in bounds],
            "complete": [e.first.inclusive for e in entities if e.closed_before == END],
            "not_a_mention": [span.inclusive for span in sorted(self.rejected)],
            "reviewed": reviews,
        }


def _inside(ordered: list[Span], passage: Span) -> list[list[int]]:
    first, end = (bisect_left(ordered, (token, 0)) for token in passage)
    return [span.inclusive for span in ordered[first:end] if span.end <= passage.end]
