"""What the service sends."""

from pydantic import BaseModel, Field

from corefloop.annotation.answers import Verdict
from corefloop.annotation.disputes import Agreement


class Error(BaseModel):
    error: str = Field(description="The cause and the remedy.")


class Mention(BaseModel):
    """Half-open. `start` and `end` count code points of the text as sent."""

    start: int
    end: int
    text: str
    token_start: int
    token_end: int


Clusters = list[list[Mention]]


class Model(BaseModel):
    name: str
    version: int


class Resolved(BaseModel):
    id: str | int
    clusters: Clusters


class Predictions(BaseModel):
    model: Model
    documents: list[Resolved]


class Query(BaseModel):
    id: str
    document_id: str | int
    proform: Mention
    candidate: Mention
    suggestions: list[Mention] = Field(
        description="Likely further mentions of the proform's entity."
    )
    score: float = Field(description="The selector's; 0 for a second opinion.")


class Queries(BaseModel):
    model: Model
    queries: list[Query] = Field(description="Empty when there is nothing to ask.")


class Receipt(BaseModel):
    answer_id: int
    clusters: Clusters
    contradicts: list[int] = Field([], description="Earlier answers that hold instead of this one.")


class Document(BaseModel):
    id: str
    text: str
    tokens: list[str]
    offsets: list[tuple[int, int]]
    sentence_starts: list[int]
    speakers: list[str] | None
    clusters: Clusters
    confirmed: Clusters = Field(description="The parts of `clusters` that answers link.")


class Answer(BaseModel):
    id: int
    annotator: str
    verdict: Verdict
    proform: Mention
    candidate: Mention
    edited: Mention | None
    mentions: list[Mention]
    exhaustive: bool


class Contradiction(BaseModel):
    document_id: str
    later: Answer = Field(description="Kept, but set aside.")
    earlier: list[Answer]


class Contradictions(BaseModel):
    contradictions: list[Contradiction]


class Status(BaseModel):
    model: Model | None
    dev_f1: float | None
    measured_on: str | None
    answers: int
    pool_documents: int
    documents_begun: int
    contradictions: int
    agreement: Agreement
    problems: dict[str, str] = Field(description="Failures of the service's background work.")


class Retraining(BaseModel):
    flow_run: str
