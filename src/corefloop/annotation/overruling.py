"""Changing decoded entities so that they keep to house rules. A person's decision stays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.entities import Entities, Entity
from corefloop.annotation.house_rules.ruling import Cuts, Ruling
from corefloop.corpus.document import Span


class Overruling:
    """It changes the `entities` and the `mentions` that it is given."""

    def __init__(self, entities: Entities, mentions: set[Span], constraints: Constraints) -> None:
        self._entities, self._mentions, self._known = entities, mentions, constraints
        confirmed = chain.from_iterable(constraints.clusters(singletons=True))
        self._vouched = set(filter(constraints.is_personal, confirmed))
        self._edges: dict[int, list[Span]] = defaultdict(list)
        for span in mentions | self._vouched:
            self._edges[span.start].append(span)
            self._edges[span.end].append(span)

    def apply(self, ruling: Ruling) -> None:
        """The other mentions of an entity stay together, even if a banned one had tied them."""
        for entity in self._entities:  # Below 0 are those in which a language model parted them.
            entity.reviews = frozenset(number for number in entity.reviews if number >= 0)
        self._drop(ruling.banned - self._vouched)
        for family in ruling.families:
            wordings = [list(filter(None, map(self._marked, uses))) for uses in family]
            homes = [(self._gather(uses), uses) for uses in wordings if uses]
            homes.sort(key=lambda home: self._vouched.isdisjoint(home[1]))
            for home, uses in homes[1:]:
                if not self._join(homes[0][0], home) and self._vouched.isdisjoint(uses):
                    self._move(uses, homes[0][0])

    def _marked(self, cuts: Cuts) -> Span | None:
        """Make a mention of one use, cut as a person or the model has it. None if people say no."""
        span = next(
            (s for known in (self._vouched, self._mentions) for s in cuts if s in known), None
        )
        if span not in self._vouched:
            span = span or cuts[0]
            inside = chain.from_iterable(
                self._edges.get(at, ()) for at in range(span.start + 1, span.end)
            )
            crossing = {other for other in inside if not other.within(span)} - {*cuts}
            denied = (
                s for s in {span, cuts[0]} if self._known.rejects(s) and self._known.is_personal(s)
            )
            if crossing & self._vouched or any(denied):
                return None
            self._drop(crossing)
        assert span
        self._drop({*cuts} - {span} - self._vouched)
        self._mentions.add(span)
        return span

    def _gather(self, uses: Sequence[Span]) -> Span:
        """Bring one wording's uses into one entity, and give a mention of that.

        An entity comes along whole if it is the wording's own. From any other only the uses are
        taken, since one wrong guess would otherwise join two parties.
        """
        held: dict[Entity, list[Span]] = defaultdict(list)
        for span in uses:
            held[self._entities.of(span)].append(span)
        votes = {entity: self._votes(entity, own) for entity, own in held.items()}
        whole = [
            entity
            for entity, own in held.items()
            if votes[entity]
            or 2 * len(own) > len(uses)
            or (
                2 * len(own) >= min(len(uses), len(entity.members))
                and self._vouched.isdisjoint(own)
            )
        ]
        whole.sort(key=lambda entity: (votes[entity], len(held[entity])), reverse=True)
        firsts = [next((s for s in held[e] if s in self._vouched), held[e][0]) for e in whole]
        free = [span for span in uses if not self._known.is_personal(span)]
        home = next(chain(firsts, map(self._detached, free), uses))
        for first in firsts[1:]:
            self._join(home, first)
        self._move(free, home)
        return home

    def _votes(self, entity: Entity, uses: Sequence[Span]) -> int:
        """A use that a person has set apart alone is an exception, which the rest do not follow."""
        own = self._vouched.intersection(uses)
        is_alone = len(own) == 1 and len(self._vouched.intersection(entity.members)) == 1
        return 0 if is_alone and own <= self._known.placed.keys() else len(own)

    def _move(self, spans: Iterable[Span], home: Span) -> None:
        for span in spans:
            is_apart = self._entities.of(span) is not self._entities.of(home)
            if is_apart and not self._known.is_personal(span):
                self._join(home, self._detached(span))

    def _join(self, *spans: Span) -> bool:
        return self._entities.can_join(spans) and bool(self._entities.join(spans))

    def _drop(self, spans: Iterable[Span]) -> None:
        for span in self._mentions.intersection(spans):
            self._mentions.remove(self._detached(span))

    def _detached(self, span: Span) -> Span:
        entity = self._entities.of(span)
        entity.members.remove(span)
        if span == entity.first:
            entity.first = min(entity.members, default=span)
        self._entities.add([span])
        return span
