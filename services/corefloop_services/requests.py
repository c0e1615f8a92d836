"""What clients send."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, StrictInt

from corefloop.annotation.answers import Verdict
from corefloop_services import limits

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
Token = Annotated[str, Field(min_length=1)]


def _strict(*examples: dict) -> ConfigDict:
    return ConfigDict(extra="forbid", json_schema_extra={"examples": list(examples)})


class Range(BaseModel):
    """Half-open, in code points. Other keys are ignored, so a reply's mention can be sent back."""

    start: StrictInt = Field(ge=0)
    end: StrictInt = Field(ge=1)


class DocumentIn(BaseModel):
    """Either `text`, or `sentences` of tokens with optional `speakers` of the same shape."""

    id: Name | StrictInt | None = None
    text: Text | None = None
    sentences: list[list[Token]] | None = None
    speakers: list[list[Text]] | None = None


class PredictIn(BaseModel):
    """Either `documents`, or the `text` of one."""

    model_config = _strict({"text": _TEXT}, {"documents": [{"id": "lease", "text": _TEXT}]})

    documents: list[DocumentIn] | None = Field(None, max_length=limits.DOCUMENTS)
    text: Text | None = None


class Judgement(BaseModel):
    verdict: Verdict
    mentions: list[Range] = Field(
        [], max_length=limits.MENTIONS, description="Other mentions of the proform's entity."
    )
    exhaustive: StrictBool = Field(
        False, description="The entity has no mention but these and the known ones."
    )


class PastAnswer(Judgement):
    proform: Range
    candidate: Range
    edited: Range | None = Field(None, description="The proform with corrected boundaries.")


class SelectIn(BaseModel):
    """With `document`, nothing is stored. Without it, queries are leased from the pool."""

    model_config = _strict(
        {"annotator": "ana"},
        {
            "document": {"text": _TEXT},
            "answers": [{"proform": _IT, "candidate": _LEASE, "verdict": "yes"}],
        },
    )

    annotator: Name | None = None
    document: DocumentIn | None = None
    answers: list[PastAnswer] | None = Field(None, max_length=limits.ANSWERS)
    count: StrictInt = Field(1, ge=1, description=f"At most {limits.QUERIES} are given.")


class AnswerIn(Judgement):
    model_config = _strict(
        {"query_id": "8-9-3-5-bGVhc2U", "annotator": "ana", "verdict": "yes", "seconds": 4.2}
    )

    query_id: Text
    annotator: Name | None = Field(None, description="With a token, its owner is taken instead.")
    proform: Range | None = Field(None, description="The proform with corrected boundaries.")
    seconds: float | None = Field(None, ge=0, allow_inf_nan=False)


class ResolutionIn(BaseModel):
    model_config = _strict({"keep": "later"})

    keep: Literal["earlier", "later"]
