"""What clients send."""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    model_validator,
)
from pydantic_core import PydanticCustomError

from corefloop.annotation.answers import QueryKindName, Scope, Verdict
from corefloop_services.schemas import limits

_TEXT = "Mara Quill signed the lease. She read it twice."
_IT, _LEASE = {"start": 38, "end": 40}, {"start": 18, "end": 27}


def _is_unicode(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"half of a surrogate pair stands alone at {error.start}") from None
    return text


Text = Annotated[str, AfterValidator(_is_unicode)]
Name = Annotated[str, Field(min_length=1, max_length=1000)]
Seconds = Annotated[float, Field(ge=0, le=10**7, allow_inf_nan=False)]
Version = Annotated[StrictInt, Field(ge=0, lt=2**53)]
RequestId = Annotated[Text, Field(min_length=1, max_length=200)]
Token = Annotated[str, Field(min_length=1)]


def strict(*examples: dict) -> ConfigDict:
    return ConfigDict(extra="forbid", json_schema_extra={"examples": list(examples)})


class Range(BaseModel):
    """Half-open, in code points. Other keys are ignored, so a reply's mention can be sent back."""

    start: StrictInt = Field(ge=0)
    end: StrictInt = Field(ge=1)


# Only the first fault in a long list is reported: describing a million takes gigabytes.
Ranges = Annotated[list[Range], Field(fail_fast=True)]


class Judgement(BaseModel):
    verdict: Verdict
    mentions: Ranges = Field(
        [], max_length=limits.MENTIONS, description="Other mentions of the proform's entity."
    )
    exhaustive: StrictBool = Field(
        False, description="The entity has no mention but these and the known ones."
    )
    scope: Scope = Field(
        default=Scope.NONE,
        description="What the annotator looked for: the entity's `first` mention, all `preceding` "
        "ones, or `all`, which is the same as `exhaustive`.",
    )


class PastAnswer(Judgement):
    proform: Range
    candidate: Range
    edited: Range | None = Field(default=None, description="The proform with corrected boundaries.")


class PastReview(BaseModel):
    model_config = ConfigDict(extra="forbid")

    passage: Range | None = Field(default=None, description="By default, the whole document.")
    clusters: list[Ranges] = Field(
        fail_fast=True,
        description="Every mention in the passage. One from outside links its entity to the rest.",
    )
    exempt: Ranges = Field(
        default=[], description="A passage query's. Nothing is said of those not in `clusters`."
    )
    anchored: StrictBool = Field(
        default=False,
        description="Each entity that has an earlier mention, outside or exempt, lists one.",
    )
    held_out: StrictBool = Field(default=False, description="Make it a dev document.")
    seconds: Seconds | None = None
    based_on: Version | None = Field(
        default=None,
        description="The document's `version` that the annotator saw. Without it, the review "
        "can replace their own work, and never a colleague's.",
    )
    request_id: RequestId | None = Field(
        default=None, description="A request sent again with it changes nothing."
    )

    @model_validator(mode="before")
    @classmethod
    def _has_few_enough_spans(cls, sent: Any) -> Any:
        match sent:
            case {"clusters": list(clusters)}:
                lists = (one for one in (sent.get("exempt"), *clusters) if isinstance(one, list))
                if max(len(clusters), sum(map(len, lists))) > limits.SPANS:
                    raise PydanticCustomError(
                        "too_long",
                        f"A review may hold {limits.SPANS:,} spans. Send a passage at a time",
                    )
        return sent


class DocumentIn(BaseModel):
    """Either `text`, or `sentences` of tokens with optional `speakers` of the same shape."""

    id: Name | StrictInt | None = None
    text: Text | None = None
    sentences: list[list[Token]] | None = None
    speakers: list[list[Text]] | None = None


class AnsweredDocumentIn(DocumentIn):
    """It is resolved under its `answers`, and then its `reviews`."""

    answers: list[PastAnswer] = Field(default=[], max_length=limits.ANSWERS, fail_fast=True)
    reviews: list[PastReview] = Field(default=[], max_length=limits.REVIEWS, fail_fast=True)


class PredictIn(BaseModel):
    """Either `documents`, or the `text` of one."""

    model_config = strict({"text": _TEXT}, {"documents": [{"id": "lease", "text": _TEXT}]})

    documents: list[AnsweredDocumentIn] | None = Field(default=None, max_length=limits.DOCUMENTS)
    text: Text | None = None
    resolved_text: StrictBool = Field(
        default=False, description="Also give each text with names in place of its pronouns."
    )
    every_mention: StrictBool = Field(
        default=False, description="The same, with names in place of descriptions too."
    )
    terms: StrictBool = Field(
        default=False, description="The same, with each defined term followed by its name."
    )
    min_confidence: float | None = Field(
        default=None,
        ge=0,
        le=1,
        strict=True,
        description="The same, with only the replacements that are this sure. 0 makes them all.",
    )


class HandoverIn(BaseModel):
    """Documents as for /predict, with one person's answers and reviews."""

    model_config = strict(
        {
            "annotator": "ana",
            "documents": [
                {"id": "lease", "text": _TEXT, "reviews": [{"clusters": [[_LEASE, _IT]]}]}
            ],
        }
    )

    annotator: Name | None = Field(default=None, description="With a token, its owner is taken.")
    documents: list[AnsweredDocumentIn] = Field(min_length=1, max_length=limits.DOCUMENTS)


class SelectIn(BaseModel):
    """With `document`, nothing is stored. Without it, queries are leased from the pool."""

    model_config = strict(
        {"annotator": "ana"},
        {"annotator": "ana", "kind": "passage"},
        {
            "document": {"text": _TEXT},
            "answers": [{"proform": _IT, "candidate": _LEASE, "verdict": "yes"}],
        },
    )

    annotator: Name | None = None
    document: DocumentIn | None = None
    answers: list[PastAnswer] | None = Field(default=None, max_length=limits.ANSWERS)
    reviews: list[PastReview] = Field(default=[], max_length=limits.REVIEWS, fail_fast=True)
    document_id: Text | None = Field(
        default=None, description="Lease from this document alone; passages come in reading order."
    )
    count: StrictInt = Field(default=1, ge=1, description=f"At most {limits.QUERIES} are given.")
    kind: QueryKindName = Field(
        default="pair", description="`query` in /status names the one that the team has chosen."
    )
    skip: list[Text] = Field(
        default=[],
        max_length=limits.ANSWERS,
        description="Ids of passage queries to pass over. Their leases end.",
    )


class Timing(BaseModel):
    """Seconds, without idle time."""

    model_config = ConfigDict(extra="forbid")

    question: Seconds
    follow_up: Seconds | None = Field(default=None, description="Up to the first mention given.")
    mentions: list[Seconds] = Field(
        default=[], max_length=limits.MENTIONS, description="Each further one."
    )

    def parts(self) -> tuple[float, ...]:
        if self.follow_up is None and not self.mentions:
            return (self.question,)
        return (self.question, self.follow_up or 0, *self.mentions)


class AnswerIn(Judgement):
    model_config = strict(
        {"query_id": "8-9-3-5-bGVhc2U", "annotator": "ana", "verdict": "yes", "seconds": 4.2}
    )

    query_id: Text
    annotator: Name | None = Field(default=None, description="With a token, its owner is taken.")
    proform: Range | None = Field(
        default=None, description="The proform with corrected boundaries."
    )
    seconds: Seconds | None = None
    timing: Timing | None = None


class ReviewIn(PastReview):
    model_config = strict({"document_id": "lease", "annotator": "ana", "clusters": [[_LEASE, _IT]]})

    document_id: Text
    annotator: Name | None = Field(default=None, description="With a token, its owner is taken.")
    second_opinion: StrictBool = Field(default=False, description="As /select said of it.")


class ResolutionIn(BaseModel):
    model_config = strict({"keep": "later"})

    keep: Literal["earlier", "later"]
    mention: Range | None = Field(
        default=None, description="By default, every mention of the answer that is in dispute."
    )
    alike: StrictBool = Field(
        default=False, description="Also settle the document's disputes that are like these."
    )
    annotator: Name | None = Field(default=None, description="Who settles it.")
