"""Union-find over spans that refuses unions which would break a constraint."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from corefloop.corpus.document import Span

START = Span(-1, -1)  # Before every span,
END = Span(2**31 - 1, 0)  # and after.


class Identity(NamedTuple):
    """An entity's id in the log. Of two that the model joins, the lesser gives the id."""

    is_unsaved: bool
    since: int
    id: str


@dataclass(eq=False)
class Entity:
    """Spans known to corefer. No further span before `closed_before` may join them."""

    members: list[Span]
    first: Span
    closed_before: Span = START
    rivals: set["Entity"] = field(default_factory=set)  # Cannot-links, kept symmetric.
    reviews: frozenset[int] = frozenset()  # Two entities of one review cannot link either.
    identity: Identity | None = None


class Entities:
    def __init__(self) -> None:
        self._owner: dict[Span, Entity] = {}

    def __iter__(self) -> Iterator[Entity]:
        return iter(dict.fromkeys(self._owner.values()))

    def get(self, span: Span) -> Entity | None:
        return self._owner.get(span)

    def of(self, span: Span) -> Entity:
        """The span's entity. A span not met before is one of its own."""
        if span not in self._owner:
            self._owner[span] = Entity([span], span)
        return self._owner[span]

    def add(self, members: list[Span]) -> Entity:
        """An entity of spans not met before."""
        entity = Entity(members, min(members))
        self._owner.update(dict.fromkeys(members, entity))
        return entity

    def can_join(self, spans: Collection[Span]) -> bool:
        entities = {self.get(span) or Entity([span], span) for span in spans}
        return not any(
            one in other.rivals or one.first < other.closed_before or one.reviews & other.reviews
            for one in entities
            for other in entities
            if one is not other
        )

    def join(self, spans: Collection[Span]) -> Entity:
        entities = dict.fromkeys(self.of(span) for span in spans)
        largest, *rest = sorted(entities, key=lambda entity: -len(entity.members))
        for entity in rest:
            self._owner.update(dict.fromkeys(entity.members, largest))
            largest.members += entity.members
            largest.first = min(largest.first, entity.first)
            largest.closed_before = max(largest.closed_before, entity.closed_before)
            largest.identity = min(filter(None, (largest.identity, entity.identity)), default=None)
            largest.reviews |= entity.reviews
            largest.rivals |= entity.rivals
            for rival in entity.rivals:
                rival.rivals.discard(entity)
                rival.rivals.add(largest)
        return largest

    def separate(self, one: Span, other: Span) -> None:
        self.of(one).rivals.add(self.of(other))
        self.of(other).rivals.add(self.of(one))

    def copy(self) -> "Entities":
        twins = {old: replace(old, members=list(old.members)) for old in self}
        result = Entities()
        for twin in twins.values():
            twin.rivals = {twins[rival] for rival in twin.rivals}
            result._owner.update(dict.fromkeys(twin.members, twin))
        return result
