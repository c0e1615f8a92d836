"""Queries and answers. Both name token spans, never a model's candidates, and so outlive models."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from corefloop.corpus.document import Span


@dataclass(frozen=True)
class Query:
    """Does `proform` refer to the same entity as `candidate`? `score` is the selector's."""

    document_id: str
    proform: Span
    candidate: Span
    score: float = 0.0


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
    """

    document_id: str
    proform: Span
    candidate: Span
    verdict: Verdict
    mentions: tuple[Span, ...] = ()
    scope: Scope = Scope.NONE
    edited: Span | None = None
    annotator: str = ""
    seconds: float | None = None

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
        """`kind` leaves room in the log for answers to other kinds of query."""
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
        )
