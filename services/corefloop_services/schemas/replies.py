"""What the service sends."""

from pydantic import BaseModel, Field

from corefloop.annotation.agreement import Agreement, PairAgreement
from corefloop.annotation.answers import Verdict
from corefloop.annotation.answers.save import Source
from corefloop.annotation.protocol import Protocol
from corefloop.annotation.timing import Measured
from corefloop_pipelines.live.retraining import State


class Error(BaseModel):
    error: str = Field(description="The cause and the remedy.")


class Passage(BaseModel):
    """Half-open. `start` and `end` count code points of the text as sent."""

    start: int
    end: int
    token_start: int
    token_end: int


class Mention(Passage):
    text: str


Clusters = list[list[Mention]]


class Model(BaseModel):
    name: str
    version: int


class Guess(Mention):
    confidence: float = Field(description="The chance that it is a mention of its entity.")


class NamedEntity(BaseModel):
    name: str | None = Field(default=None, description="Absent if it has only pronouns.")
    terms: list[str] = Field(description="Those that the text defines for it.")
    mentions: list[Guess]


class Replacement(BaseModel):
    """`text` takes the place of `start` to `end`, and stands at the other range in the result."""

    start: int
    end: int
    text: str
    confidence: float = Field(description="The chance that the name put in is right.")
    name: Guess = Field(description="The mention that gave the words.")
    resolved_start: int
    resolved_end: int


class Resolved(BaseModel):
    id: str | int
    clusters: list[list[Guess]]
    entities: list[NamedEntity] = Field(description="In the order of `clusters`.")
    replacements: list[Replacement] | None = Field(default=None, description="With resolved text.")
    resolved_text: str | None = Field(default=None, description="Only if it was asked for.")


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
    suggestions_if_yes: list[Mention]
    suggestions_if_no: list[Mention]
    score: float = Field(description="The selector's; 0 for a second opinion.")
    second_opinion: bool = Field(
        description="If so, showing the known entities gives away the first."
    )


class PassageQuery(BaseModel):
    """Its answer goes to /review, with `passage`, `exempt` and `anchored`."""

    id: str
    document_id: str | int
    passage: Passage
    exempt: list[Mention] = Field(description="Left to the model: the annotator passes over them.")
    suggestions: Clusters = Field(description="The model's answer, to be corrected.")
    score: float = Field(description="Expected corrections for each mention to be marked.")
    version: int = Field(default=0, description="The document's, to send as `based_on`.")
    second_opinion: bool = Field(
        default=False,
        description="Someone has read it already. Show only `suggestions`, and not their work.",
    )


class Queries(BaseModel):
    model: Model
    queries: list[Query] | list[PassageQuery] = Field(
        description="Empty when there is nothing to ask."
    )
    notes: list[str] = Field(
        default=[],
        exclude_if=lambda notes: not notes,
        description="Only if the queries were not chosen as the settings ask.",
    )


class HandedOver(BaseModel):
    id: str = Field(description="The document's in the workspace, which may have had it already.")
    is_new: bool
    answer_ids: list[int] = Field(description="Of its `answers`, and then of its `reviews`.")


class Handover(BaseModel):
    documents: list[HandedOver]
    notes: list[str]


class Receipt(BaseModel):
    answer_id: int
    clusters: Clusters
    contradicts: list[int] = Field(
        default=[], description="Earlier answers that hold instead of a part of this one."
    )
    disputed: list[Mention] = Field(
        default=[], description="The mentions that were not applied. The rest of the answer was."
    )
    version: int = Field(default=0, description="The document's, with this answer.")
    settlement_id: int | None = Field(
        default=None, description="After settling: the answer to delete, to undo that."
    )


class Entity(BaseModel):
    id: str
    name: str
    type: str
    mentions: list[Mention]
    sources: list[Source] = Field(description="One for each mention.")


class Document(BaseModel):
    id: str
    text: str
    tokens: list[str]
    offsets: list[tuple[int, int]]
    sentence_starts: list[int]
    speakers: list[str] | None
    clusters: Clusters
    confirmed: Clusters = Field(description="The parts of `clusters` that answers link.")
    reviewed: list[Passage]
    lone: list[Mention] = Field(description="Mentions that reviews list, and no cluster has.")
    held_out: bool
    version: int = Field(default=0, description="It rises with every answer and retraction.")
    entities: list[Entity] = Field(default=[], description="`clusters` and `lone`, with names.")
    language: str = "en"
    function_words: list[str] = Field(
        default=[], description="Outside English: the pronouns and the like, in lower case."
    )


class Entry(BaseModel):
    id: str
    tokens: int
    answers: int
    reviewed_tokens: int
    held_out: bool
    role: str = "pool"
    questions: int = 0
    done: float = Field(default=0, description="The share of its text, or of its questions.")
    finished: bool = False
    annotators: list[str] = []
    removed: bool = False
    assigned_to: list[str] = []
    prioritised: bool = False


class Listing(BaseModel):
    total: int
    documents: list[Entry]


class Review(BaseModel):
    id: int
    annotator: str
    passage: Passage


class Answer(BaseModel):
    id: int
    annotator: str
    verdict: Verdict
    proform: Mention
    candidate: Mention
    edited: Mention | None
    mentions: list[Mention]
    exhaustive: bool


class Side(BaseModel):
    annotators: list[str]
    says: str = Field(description="Of the mention, as in: is no mention.")


class Dispute(BaseModel):
    answer_id: int = Field(description="The later answer.")
    mention: Mention
    context: tuple[str, str] = Field(description="The text before the mention, and after it.")
    earlier: Side = Field(description="In force until the dispute is settled.")
    later: Side
    alike: int = Field(
        description="How many of the document's disputes, with this one, have the same two sides."
    )


class Contradiction(BaseModel):
    document_id: str
    later: Answer | Review = Field(description="In force, but for the mentions in `disputes`.")
    earlier: list[Answer | Review]
    disputes: list[Dispute] = []


class Contradictions(BaseModel):
    contradictions: list[Contradiction]


class Session(BaseModel):
    name: str
    dev_f1: float
    measured_on: str
    answers: int
    model_version: int | None


class Status(BaseModel):
    workspace: str = Field(description="An id, under which a client can keep its state.")
    annotator: str | None = Field(description="The owner of the token sent.")
    query: str = Field(description="The `kind` of query that the team has chosen.")
    protocol: Protocol
    model: Model | None
    dev_f1: float | None
    measured_on: str | None
    sessions: list[Session]
    retraining: State = Field(description="`starting` until `corefloop up` is ready to retrain.")
    answers: int
    pool_documents: int
    documents_begun: int
    questions_left: int
    pool_tokens: int
    reviewed_tokens: int
    contradictions: int
    agreement: Agreement
    times: dict[str, Measured] = Field(description="Seconds, from answers and reviews.")
    mlflow: str | None = Field(description="Its address on the service's machine.")
    problems: dict[str, str] = Field(description="Failures of the service's background work.")
    may_lead: bool = Field(default=True, description="Whether the lead's routes are open to you.")
    excluded: list[str] = Field(default=[], description="Whose new answers do not count.")
    entity_types: list[str] = []
    is_own_dev: bool = Field(default=False, description="Whether `dev_f1` is on the team's texts.")
    passage_agreement: PairAgreement | None = None
    disputes: int = Field(default=0, description="Mentions; `contradictions` counts answers.")
    flags: int = 0


class Retraining(BaseModel):
    flow_run: str | None = Field(description="Null while `corefloop up` is starting.")
    note: str | None = None
