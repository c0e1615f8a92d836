"""Queries and answers. Both name token spans, never a model's candidates, and so outlive models."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain
from typing import Any

from corefloop.corpus.document import Clusters, Span, sorted_clusters


@dataclass(frozen=True)
class Query:
    """Does `proform` refer to the same entity as `candidate`? `score` is the selector's."""

    document_id: str
    proform: Span
    candidate: Span
    score: float = 0.0


@dataclass(frozen=True)
class PassageQuery:
    """Which mentions does `passage` hold, and of which entities? `exempt` spans are left out."""

    document_id: str
    passage: Span
    exempt: tuple[Span, ...] = ()
    score: float = 0.0

    def part_of(self, clusters: Clusters) -> Clusters:
        """Each entity's mentions that are asked about, and the nearest before them: its anchor."""
        exempt, parts = set(self.exempt), []
        for entity in clusters:
            if asked := [s for s in entity if s.within(self.passage) and s not in exempt]:
                parts.append([span for span in entity if span < asked[0]][-1:] + asked)
        return sorted_clusters(parts)


class Verdict(StrEnum):
    YES = "yes"
    NO = "no"
    NOT_A_MENTION = "not_a_mention"
    SKIP = "skip"


class Scope(StrEnum):
    """What the annotator looked for after the verdict, and so what a missing mention means."""

    NONE = "none"  # No promise: the entity may have other mentions anywhere.
    FIRST = "first"  # The earliest mention given, or else the proform, is the entity's first.
    PRECEDING = "preceding"  # The entity has no further mention before the proform.
    ALL = "all"  # The entity has no further mention.


@dataclass(frozen=True)
class Answer:
    """A person's or the simulated annotator's answer to a query.

    Attributes:
        mentions: Other mentions of the proform's entity.
        edited: The proform with corrected boundaries. `mentions` and "yes" then apply to it.
        seconds: The time that the answer took, where it was measured.
        timing: Its parts: the verdict, the follow-up's first mention, and each further one.
    """

    document_id: str
    proform: Span
    candidate: Span
    verdict: Verdict
    mentions: tuple[Span, ...] = ()
    scope: Scope = Scope.NONE
    edited: Span | None = None
    annotator: str = ""
    seconds: float | None = field(default=None, compare=False)
    timing: tuple[float, ...] | None = field(default=None, compare=False)

    @property
    def subject(self) -> Span:
        return self.edited or self.proform

    @property
    def labels(self) -> tuple[Span, ...]:
        """The mentions that this answer ties to the proform."""
        if self.verdict not in (Verdict.YES, Verdict.NO):
            return ()
        confirmed = (self.candidate,) if self.verdict is Verdict.YES else ()
        return tuple(sorted({*confirmed, *self.mentions} - {self.subject}))

    def to_record(self) -> dict[str, Any]:
        return {
            "kind": "pair",
            **vars(self),
            "proform": self.proform.inclusive,
            "candidate": self.candidate.inclusive,
            "mentions": [span.inclusive for span in self.mentions],
            "edited": self.edited.inclusive if self.edited else None,
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Answer":
        return cls(
            document_id=record["document_id"],
            proform=Span.from_inclusive(record["proform"]),
            candidate=Span.from_inclusive(record["candidate"]),
            verdict=Verdict(record["verdict"]),
            mentions=tuple(Span.from_inclusive(span) for span in record["mentions"]),
            scope=Scope(record["scope"]),
            edited=Span.from_inclusive(record["edited"]) if record["edited"] else None,
            annotator=record["annotator"],
            seconds=record["seconds"],
            timing=tuple(record["timing"]) if record["timing"] else None,
        )


@dataclass(frozen=True)
class Review:
    """Every mention in a passage, by entity. Entities listed apart are distinct.

    Attributes:
        clusters: They may hold mentions outside the passage too, and so link it to the rest.
        held_out: The document is to score models, and not to train them.
        exempt: Spans in the passage that were left out of the question, as the model was sure of
            them. Nothing is said of one, unless `clusters` lists it.
        anchored: An entity with an earlier mention, outside the passage or exempt, lists one.
    """

    document_id: str
    passage: Span
    clusters: Clusters
    held_out: bool = False
    annotator: str = ""
    seconds: float | None = field(default=None, compare=False)
    exempt: tuple[Span, ...] = ()
    anchored: bool = False

    @property
    def labels(self) -> tuple[Span, ...]:
        """The mentions inside the passage, and those that anchor it."""
        mentions = chain.from_iterable(self.clusters)
        return tuple(span for span in mentions if self.anchored or span.within(self.passage))

    def to_record(self) -> dict[str, Any]:
        return {
            "kind": "review",
            **vars(self),
            "passage": self.passage.inclusive,
            "clusters": [[span.inclusive for span in cluster] for cluster in self.clusters],
            "exempt": [span.inclusive for span in self.exempt],
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Review":
        return cls(
            document_id=record["document_id"],
            passage=Span.from_inclusive(record["passage"]),
            clusters=sorted_clusters(map(Span.from_inclusive, c) for c in record["clusters"]),
            held_out=record["held_out"],
            annotator=record["annotator"],
            seconds=record["seconds"],
            exempt=tuple(map(Span.from_inclusive, record.get("exempt", ()))),
            anchored=record.get("anchored", False),
        )


AnyAnswer = Answer | Review


def answer_from_record(record: Mapping[str, Any]) -> AnyAnswer:
    return Review.from_record(record) if record["kind"] == "review" else Answer.from_record(record)


def pair_answers(answers: Iterable[AnyAnswer]) -> Iterator[Answer]:
    return (answer for answer in answers if isinstance(answer, Answer))


def holds_out(answers: Iterable[AnyAnswer]) -> bool:
    """Whether one document's answers make it a dev document."""
    return any(isinstance(answer, Review) and answer.held_out for answer in answers)
