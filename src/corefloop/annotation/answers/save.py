"""A batch of one person's decisions about a document's mentions and entities."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from corefloop.annotation.answers.passage import IN_A_PASSAGE, PassageQuery
from corefloop.corpus.document import Clusters, Span, sorted_clusters

NO_TEXT = Span(0, 0)  # The passage of a save that comes with no reading.


class Source(StrEnum):
    """How a mention came to be in its entity, from the most to the least deliberate."""

    MARKED = "marked"  # A person put it there.
    ACCEPTED = "accepted"  # A person read it there, and left it.
    BULK = "bulk"  # A person put it there with many others, in one action.
    RULE = "rule"  # A house rule put it there.
    MODEL = "model-labelled"  # A language model put it there, and nobody has looked at it.
    GUESSED = "guessed"  # Nobody has looked at it.


class Placement(NamedTuple):
    """`span` is a mention of `entity`, or no mention if that is None.

    A `guessed` placement only says which of the model's entities the id stands for. It confirms
    nothing, and gives way to any decision.
    """

    span: Span
    entity: str | None
    source: Source = Source.MARKED


class Tie(NamedTuple):
    """In its save, the id `entity` stands for whichever entity has `span`."""

    span: Span
    entity: str


class Merge(NamedTuple):
    entity: str
    into: str


class Naming(NamedTuple):
    """An empty name lets the entity be named after its mentions."""

    entity: str
    name: str
    type: str = ""


class Settlement(NamedTuple):
    """Ends the dispute that `answer` began about `span`."""

    answer: int
    span: Span
    keeps_later: bool


@dataclass(frozen=True)
class Save:
    """An entity is known by an id, and is made by the first decision that uses the id.

    Attributes:
        based_on: The version of the document that the annotator saw. None is every earlier
            answer, as for the simulator, and for reviews that earlier releases took without it.
        passage: Text that they read. Nothing in it is a mention but `placements` and `exempt`.
        held_out: The document is to score models, and not to train them.
        may_settle: Whether the author may overrule colleagues on a mention that is in dispute.
        is_review: Its ids only tell its own entities apart. Which of the document's each one is
            follows from its mentions, and one outside the passage brings its whole entity along.
        anchored: In a review, an entity with an earlier mention, outside the passage or exempt,
            lists one. Any other starts here.
        is_blind: It is a second opinion, given without sight of anyone's answers.
        actions: The key presses, clicks and drags that it took, if the front-end counted them.
    """

    is_skip: ClassVar[bool] = False

    document_id: str
    based_on: int | None
    placements: tuple[Placement, ...] = ()
    merges: tuple[Merge, ...] = ()
    namings: tuple[Naming, ...] = ()
    settlements: tuple[Settlement, ...] = ()
    passage: Span | None = None
    exempt: tuple[Span, ...] = ()
    held_out: bool = False
    annotator: str = ""
    seconds: float | None = field(default=None, compare=False)
    may_settle: bool = field(default=True, compare=False)
    ties: tuple[Tie, ...] = ()
    is_review: bool = False
    anchored: bool = False
    is_blind: bool = False
    actions: int | None = field(default=None, compare=False)

    @property
    def query(self) -> PassageQuery:
        return PassageQuery(self.document_id, self.passage or NO_TEXT, self.exempt)

    @cached_property
    def groups(self) -> Clusters:
        entities = defaultdict(list)
        for span, entity, source in self.placements:
            if entity is not None and source is not Source.GUESSED:
                entities[entity].append(span)
        return sorted_clusters(entities.values())

    @property
    def labels(self) -> tuple[Span, ...]:
        """Of a review's mentions outside its passage, only anchors are paid for."""
        spans = (span for group in self.groups for span in group)
        if self.is_review and not self.anchored:
            return tuple(span for span in spans if span.within(self.query.passage))
        return tuple(spans)

    @property
    def mentions(self) -> tuple[Span, ...]:
        return self.labels

    def price(self, question: float, follow_up: float, mention: float) -> float:
        """A mention marked in bulk is paid for when its passage is read."""
        bulk = sum(p.source is Source.BULK and p.entity is not None for p in self.placements)
        return max(question, mention * (len(self.labels) - bulk))

    def timed(self) -> dict[str, float]:
        labels = len(self.labels) if self.passage else 0
        return {IN_A_PASSAGE: self.seconds / labels} if self.seconds and labels else {}

    def to_record(self) -> dict[str, Any]:
        rare: dict[str, Any] = {} if self.may_settle else {"may_settle": False}
        rare |= {
            name: value
            for name, value in (
                ("ties", [[tie.span.inclusive, tie.entity] for tie in self.ties]),
                ("is_review", self.is_review),
                ("anchored", self.anchored),
                ("is_blind", self.is_blind),
                ("actions", self.actions),
            )
            if value
        }
        return {
            "kind": "save",
            "document_id": self.document_id,
            "based_on": self.based_on,
            "placements": [[p.span.inclusive, p.entity, p.source] for p in self.placements],
            "merges": [[merge.entity, merge.into] for merge in self.merges],
            "namings": [[naming.entity, naming.name, naming.type] for naming in self.namings],
            "settlements": [[s.answer, s.span.inclusive, s.keeps_later] for s in self.settlements],
            "passage": self.passage.inclusive if self.passage else None,
            "exempt": [span.inclusive for span in self.exempt],
            "held_out": self.held_out,
            "annotator": self.annotator,
            "seconds": self.seconds,
        } | rare

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Save":
        span = Span.from_inclusive
        return cls(
            document_id=record["document_id"],
            based_on=record["based_on"],
            placements=tuple(
                Placement(span(s), e, Source(by)) for s, e, by in record["placements"]
            ),
            merges=tuple(Merge(*merge) for merge in record["merges"]),
            namings=tuple(Naming(*naming) for naming in record["namings"]),
            settlements=tuple(Settlement(n, span(s), keep) for n, s, keep in record["settlements"]),
            passage=span(record["passage"]) if record["passage"] else None,
            exempt=tuple(map(span, record["exempt"])),
            held_out=record["held_out"],
            annotator=record["annotator"],
            seconds=record["seconds"],
            may_settle=record.get("may_settle", True),
            ties=tuple(Tie(span(s), entity) for s, entity in record.get("ties", ())),
            is_review=record.get("is_review", False),
            anchored=record.get("anchored", False),
            is_blind=record.get("is_blind", False),
            actions=record.get("actions"),
        )
