"""What is decided about a document, and which answers stand behind each decision."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import chain, takewhile
from typing import NamedTuple

from corefloop.annotation.answers import ModelSave
from corefloop.annotation.answers.save import Merge, Naming, Placement, Source
from corefloop.annotation.entities import START
from corefloop.corpus.document import Span

_MOST_DELIBERATE_FIRST = list(Source)
_GIVEN_ID = re.compile(r"e([0-9]+)-([0-9]+)a*")


class Role(Enum):
    """How an answer speaks of a mention."""

    SAVED = auto()  # A save gives its entity's id.
    LISTED = auto()  # A review lists it inside the passage,
    TIED = auto()  # or outside.
    LINKED = auto()  # A pair answer links it to another span,
    AFFIRMED = auto()  # or follows it up, and so takes it for a mention even if it is alone.


PAIR_ROLES = (Role.LINKED, Role.AFFIRMED)


class Support(NamedTuple):
    """An answer's part in a decision.

    Attributes:
        closes: The answer says that the entity has no further mention before this span.
        left: The entity that the answer took the mention out of, which is therefore another.
    """

    answer: int
    annotator: str
    role: Role
    source: Source = Source.MARKED
    closes: Span = START
    left: str | None = None


class Mark(NamedTuple):
    """The decision about a span. `entity` is None for no mention. Pass it through `find`."""

    entity: str | None
    supports: tuple[Support, ...]

    @property
    def source(self) -> Source:
        if len(self.supports) == 1:
            return self.supports[0].source
        return min((s.source for s in self.supports), key=_MOST_DELIBERATE_FIRST.index)


class Reading(NamedTuple):
    """Someone read `passage`. A span in it that has no mark and is not `exempt` is no mention."""

    passage: Span
    exempt: frozenset[Span]
    support: Support

    def covers(self, span: Span) -> bool:
        return span.within(self.passage) and span not in self.exempt


class Dispute(NamedTuple):
    """A `claim` about a mention that is not in force, because the answers `against` came first."""

    span: Span
    answer: int
    annotator: str
    claim: Placement | Merge | Naming
    against: tuple[Support, ...]


def first_mention_in(entity: str) -> Span | None:
    """If the id is one of `unused_id`'s, and so no client's invention."""
    found = _GIVEN_ID.fullmatch(entity)
    return Span(int(found[1]), int(found[2])) if found else None


def opposed(disputes: Iterable[Dispute]) -> list[int]:
    """The answers that hold instead."""
    return sorted({support.answer for dispute in disputes for support in dispute.against})


@dataclass
class EntityRecord:
    """`since` is the answer that made it. `supports` counts those of its marks.

    `closures` and `moves` count the few of them with `closes` and with `left`.
    """

    since: int
    members: set[Span] = field(default_factory=set)
    supports: Counter[Support] = field(default_factory=Counter)
    closures: Counter[Support] = field(default_factory=Counter)
    moves: Counter[Support] = field(default_factory=Counter)
    name: str = ""
    type: str = ""
    named_by: tuple[Support, ...] = ()

    @property
    def saves(self) -> list[Support]:
        return [support for support in self.supports if support.role is Role.SAVED]


class Decisions:
    """Only `merged` changes one, and only before it hands it out.

    Attributes:
        entities: By id. One that has lost all its mentions stays, so that no id is used twice.
        guesses: For a span that nobody has decided, the entity whose id it gives a meaning.
        rivals: For each span, the spans that a pair answer says it does not corefer with.
        asked: Every (proform, candidate) put to an annotator, skipped ones too.
        savers: For each save, its author and the version that they saw.
        dropped: The answers that decide nothing, under the paper's rule.
        claims: The disputes raised and not ended. Some of them may have come to hold since.
        model_saves: Those with labels. They count only where nobody has decided otherwise.
        model_labelled: Their mentions.
    """

    def __init__(self) -> None:
        self.marks: dict[Span, Mark] = {}
        self.entities: dict[str, EntityRecord] = {}
        self.guesses: dict[Span, str] = {}
        self.readings: list[Reading] = []
        self.rivals: dict[Span, tuple[tuple[Span, Support], ...]] = {}
        self.asked: set[tuple[Span, Span]] = set()
        self.savers: dict[int, tuple[str, int]] = {}
        self.dropped: list[int] = []
        self.claims: dict[Span, tuple[Dispute, ...]] = {}
        self.merged_into: dict[str, str] = {}
        self.model_saves: list[ModelSave] = []
        self.model_labelled: set[Span] = set()
        self._by_start: dict[int, tuple[Span, ...]] = {}
        self._unshared: set[str] = set()

    def copy(self) -> "Decisions":
        """The two share each entity's record, until the copy changes it."""
        twin = Decisions()
        vars(twin).update({name: copy(getattr(self, name)) for name in vars(twin)})
        twin._unshared = set()
        return twin

    def find(self, entity: str) -> str:
        """The id that an entity has after all merges."""
        while entity in self.merged_into:
            entity = self.merged_into[entity]
        return entity

    def entity_of(self, span: Span) -> str | None:
        mark = self.marks.get(span)
        return self.find(mark.entity) if mark and mark.entity is not None else None

    def marked_within(self, passage: Span) -> Iterator[Span]:
        tokens: Iterable[int] = range(*passage)
        if len(self._by_start) < passage.end - passage.start:
            tokens = sorted(token for token in self._by_start if token >= passage.start)
        starting = (self._by_start.get(token, ()) for token in tokens)
        return (
            s for s in chain.from_iterable(starting) if s.end <= passage.end and s in self.marks
        )

    def denials(self, span: Span) -> tuple[Support, ...]:
        """Who says that `span` is no mention, by a mark or by reading past it."""
        if mark := self.marks.get(span):
            return mark.supports if mark.entity is None else ()
        return tuple(reading.support for reading in self.readings if reading.covers(span))

    def is_decided(self, span: Span) -> bool:
        """Whether a person has marked `span`, removed it or read past it."""
        return span in self.marks or bool(self.denials(span))

    def exempt(self) -> set[Span]:
        """The spans inside a passage that was read, of which no reading says anything."""
        exempt = set(chain.from_iterable(reading.exempt for reading in self.readings))
        by_start = defaultdict(list)
        for span in exempt:
            by_start[span.start].append(span)
        for reading in self.readings if exempt else ():
            starting = chain.from_iterable(by_start.get(at, ()) for at in range(*reading.passage))
            exempt -= {span for span in starting if reading.covers(span)}
        return exempt

    def unchecked(self) -> set[Span]:
        """Those of them that were left to the model, and that no other answer is about."""
        return self.exempt() - self.marks.keys() - self.claims.keys()

    def is_confirmed(self, entity: str) -> bool:
        """Whether someone linked or marked its mentions, and did not just answer about one."""
        members = self.entities[entity].members
        return len(members) > 1 or any(
            any(support.role not in PAIR_ROLES for support in self.marks[span].supports)
            or any(reading.covers(span) for reading in self.readings)
            for span in members
        )

    def unused_id(self, first: Span) -> str:
        """Made of an entity's first mention, so that people who see one guess see one id."""
        entity = f"e{first.start}-{first.end}"
        while entity in self.entities or entity in self.merged_into:
            entity += "a"
        return entity

    def disputes(self) -> list[Dispute]:
        """Those still open, oldest first."""
        claims = chain.from_iterable(self.claims.values())
        return sorted(
            (d for d in claims if not self.holds(d.claim)), key=lambda d: (d.answer, d.span)
        )

    def alike(self, dispute: Dispute) -> list[Dispute]:
        """The open disputes in which its author has the same view, against the same other one."""
        return self._by_sides[self._sides(dispute)]

    def is_disputed(self, answer: int) -> bool:
        return any(dispute.answer == answer for dispute in self.disputes())

    def holds(self, claim: Placement | Merge | Naming) -> bool:
        if isinstance(claim, Merge):
            return self.find(claim.entity) == self.find(claim.into)
        if isinstance(claim, Naming):
            record = self.entities[self.find(claim.entity)]
            return (record.name, record.type) == (claim.name, claim.type)
        return self.entity_of(claim.span) == (claim.entity and self.find(claim.entity))

    def entity(self, entity: str, answer: int) -> str:
        """Its current id. If it is new, `answer` makes it."""
        if (entity := self.find(entity)) not in self.entities:
            self.entities[entity] = EntityRecord(answer)
            self._unshared.add(entity)
        return entity

    def add_model_save(self, _answer: int, save: ModelSave) -> None:
        if not save.is_skip:
            self.model_saves.append(save)
            self.model_labelled.update(save.mentions)

    def put(self, span: Span, entity: str | None, supports: Iterable[Support]) -> None:
        self.unmark(span)
        self.marks[span] = mark = Mark(entity, tuple(dict.fromkeys(supports)))
        if span not in (starting := self._by_start.get(span.start, ())):
            self._by_start[span.start] = (*starting, span)
        if entity is not None:
            self._own(self.find(entity)).members.add(span)
        self._count(entity, mark.supports)

    def second(self, span: Span, support: Support) -> None:
        """Add a support to a span's mark. Unlike `put`, it takes no longer for the thousandth."""
        mark = self.marks[span]
        if support not in takewhile(lambda s: s.answer == support.answer, reversed(mark.supports)):
            self.marks[span] = Mark(mark.entity, (*mark.supports, support))
            self._count(mark.entity, [support])

    def unmark(self, span: Span) -> None:
        entity, mark = self.entity_of(span), self.marks.pop(span, None)
        if mark and entity is not None:
            record = self._own(entity)
            record.members.remove(span)
            for counts in (record.supports, record.closures, record.moves):
                for support in mark.supports:
                    if (left := counts.pop(support, 0) - 1) > 0:
                        counts[support] = left

    def merge(self, entity: str, into: str) -> None:
        """`into` keeps its id, and its name and type if it has them."""
        if (entity := self.find(entity)) == (into := self.find(into)):
            return
        kept, gone = self._own(into), self.entities.pop(entity)
        self.merged_into[entity] = into
        kept.members |= gone.members
        kept.supports.update(gone.supports)
        kept.closures.update(gone.closures)
        kept.moves.update(gone.moves)
        if (taken := (kept.name or gone.name, kept.type or gone.type)) != (kept.name, kept.type):
            (kept.name, kept.type), kept.named_by = taken, (*kept.named_by, *gone.named_by)

    def rename(self, naming: Naming, supports: tuple[Support, ...]) -> None:
        record = self._own(self.find(naming.entity))
        record.name, record.type, record.named_by = naming.name, naming.type, supports

    @cached_property
    def _by_sides(self) -> dict[Hashable, list[Dispute]]:
        groups = defaultdict(list)
        for dispute in self.disputes():
            groups[self._sides(dispute)].append(dispute)
        return groups

    def _sides(self, dispute: Dispute) -> Hashable:
        claim = dispute.claim
        if isinstance(claim, Placement):
            entities = self.entity_of(claim.span), claim.entity and self.find(claim.entity)
            return dispute.annotator, bool(self.denials(claim.span)), entities
        if isinstance(claim, Merge):
            return dispute.annotator, frozenset(map(self.find, claim))
        return dispute.annotator, claim

    def _count(self, entity: str | None, supports: Iterable[Support]) -> None:
        if entity is not None:
            record = self._own(self.find(entity))
            for support in supports:
                record.supports[support] += 1
                if support.closes != START:
                    record.closures[support] += 1
                if support.left:
                    record.moves[support] += 1

    def _own(self, entity: str) -> EntityRecord:
        if entity not in self._unshared:
            shared = self.entities[entity]
            self.entities[entity] = replace(
                shared,
                members=set(shared.members),
                supports=shared.supports.copy(),
                closures=shared.closures.copy(),
                moves=shared.moves.copy(),
            )
            self._unshared.add(entity)
        return self.entities[entity]
