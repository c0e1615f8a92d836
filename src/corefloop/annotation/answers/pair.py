"""The paper's question about two mentions, and its answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar

from corefloop.corpus.document import Clusters, Span


@dataclass(frozen=True)
class Query:
    """Does `proform` refer to the same entity as `candidate`? `score` is the selector's."""

    kind: ClassVar[str] = "pair"
    replaced: ClassVar[None] = None

    document_id: str
    proform: Span
    candidate: Span
    score: float = 0.0

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.proform, self.candidate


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

    held_out: ClassVar[bool] = False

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
    def query(self) -> Query:
        return Query(self.document_id, self.proform, self.candidate)

    @property
    def is_skip(self) -> bool:
        return self.verdict is Verdict.SKIP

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

    @property
    def groups(self) -> Clusters:
        return ((self.subject, *self.labels),)

    def price(self, question: float, follow_up: float, mention: float) -> float:
        if len(self.mentions) > 1:
            return question + mention * len(self.mentions)
        followed_up = self.mentions or self.edited or self.scope is not Scope.NONE
        return question + (follow_up if followed_up else 0)

    def timed(self) -> dict[str, float]:
        if self.timing is None or self.is_skip:
            return {}
        question, *steps = self.timing
        if len(self.mentions) > 1 and steps:
            return {"question": question, "mention": sum(steps) / len(self.mentions)}
        return {"question": question} | ({"follow_up": sum(steps)} if steps else {})

    def to_record(self) -> dict[str, Any]:
        return {
            "kind": "pair",
            "document_id": self.document_id,
            "proform": self.proform.inclusive,
            "candidate": self.candidate.inclusive,
            "verdict": self.verdict,
            "mentions": [span.inclusive for span in self.mentions],
            "scope": self.scope,
            "edited": self.edited.inclusive if self.edited else None,
            "annotator": self.annotator,
            "seconds": self.seconds,
            "timing": self.timing,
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
