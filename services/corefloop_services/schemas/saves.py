"""Annotating by entity: what a client saves, and what it is shown."""

from collections import Counter
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StrictBool

from corefloop.annotation.answers.save import Merge, Naming, Placement, Save, Source
from corefloop.corpus.document import Document, Span
from corefloop_services.schemas import limits, replies, translation
from corefloop_services.schemas.refusal import Refusal
from corefloop_services.schemas.requests import (
    Name,
    Range,
    Ranges,
    RequestId,
    Seconds,
    Text,
    Version,
    strict,
)

EntityId = Annotated[Text, Field(min_length=1, max_length=100)]
Label = Annotated[Text, Field(max_length=200)]


class PlacementIn(Range):
    entity: EntityId | None = Field(description="An id, old or new; null for no mention.")
    source: Source = Source.MARKED


class MergeIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    entity: EntityId
    into: EntityId


class NamingIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    entity: EntityId
    name: Label = Field(default="", description="If empty, it is named after its mentions.")
    type: Label = ""


class SaveIn(BaseModel):
    model_config = strict(
        {
            "document_id": "lease",
            "annotator": "ana",
            "based_on": 0,
            "mentions": [{"start": 38, "end": 40, "entity": "e3-5"}],
        }
    )

    document_id: Text
    annotator: Name | None = Field(default=None, description="With a token, its owner is taken.")
    based_on: Version = Field(description="The document's `version` that the annotator saw.")
    request_id: RequestId | None = Field(
        default=None, description="A request sent again with it changes nothing."
    )
    mentions: list[PlacementIn] = Field(default=[], max_length=limits.SPANS, fail_fast=True)
    merges: list[MergeIn] = Field(default=[], max_length=limits.MENTIONS, fail_fast=True)
    names: list[NamingIn] = Field(default=[], max_length=limits.MENTIONS, fail_fast=True)
    passage: Range | None = Field(
        default=None, description="Text that was read. Only `mentions` and `exempt` are mentions."
    )
    exempt: Ranges = Field(default=[], max_length=limits.SPANS)
    held_out: StrictBool = Field(default=False, description="Make it a dev document.")
    seconds: Seconds | None = None
    actions: int | None = Field(
        default=None, ge=1, le=10**6, strict=True, description="Key presses, clicks and drags."
    )
    second_opinion: StrictBool = Field(default=False, description="As /select said of it.")


class LeaseIn(BaseModel):
    model_config = strict(
        {"document_id": "lease", "annotator": "ana", "passage": {"start": 0, "end": 47}}
    )

    document_id: Text
    annotator: Name | None = Field(default=None, description="With a token, its owner is taken.")
    passage: Range
    second_opinion: StrictBool = Field(default=False, description="As /select said of it.")


class Lease(BaseModel):
    held_by: str | None = Field(description="Somebody else who holds the passage.")
    version: int


class EntityName(BaseModel):
    id: str
    name: str
    type: str
    is_typed: bool = Field(description="Whether a person typed `name`.")
    named_after: Span


class PassageState(replies.Passage):
    id: str = Field(description="For `skip` in /select.")
    is_read: bool
    read_by: list[str]
    held_by: list[str]


class View(BaseModel):
    """Its spans are half-open ranges of tokens."""

    version: int
    view: str = Field(description="Send it as `since`, once, to get only what has changed.")
    whole: bool = Field(description="Whether this is everything, and not only changes.")
    mentions: list[tuple[Span, str, Source, bool, str]] = Field(
        description="A span, its entity, its source, whether the model is sure of it, and the "
        "entity that answers put it in, if only a guess joins that to the one shown."
    )
    removed: list[Span]
    dropped: list[Span] = Field(description="Guesses that a language model took for no mention.")
    partners: list[tuple[Span, Span, float]] = Field(
        description="Only if `whole`: a span, another that the model would link it to if it were a "
        "mention, and the probability. Each span's best comes first."
    )
    entities: list[EntityName]
    passages: list[PassageState]
    opening: Span = Field(description="The passage that says who is who. Show it before others.")
    disputes: list[replies.Dispute]
    held_out: bool


class LoggedAnswer(BaseModel):
    id: int
    document_id: str
    annotator: str
    time: float = Field(description="Seconds since 1970.")
    kind: str = Field(description="The kind of query that it answers.")
    place: Span | None = Field(description="Its passage, or else its first mention, in tokens.")
    passage_number: int | None = Field(
        description="Of the passage in which `place` begins, from 1."
    )
    is_reading: bool
    model_labelled: bool
    mentions: int
    withdrawn: bool
    withdrawn_by: str | None
    excluded: bool
    settles: int = Field(description="How many disputes it ends.")
    second_opinion: bool = Field(description="Whether it is a passage that was read blind.")
    seconds: float | None


class Namesake(BaseModel):
    id: str
    mentions: int = Field(description="How many are decided.")
    mention: replies.Mention = Field(description="The one that names it best.")
    context: tuple[str, str]


class SharedName(BaseModel):
    document_id: str
    version: int = Field(description="To send as `based_on`, in a save that merges them.")
    name: str
    entities: list[Namesake] = Field(description="The largest first.")


class SharedNames(BaseModel):
    total: int
    namesakes: list[SharedName]


class History(BaseModel):
    answers: list[LoggedAnswer]


def save(document: Document, sent: SaveIn, annotator: str) -> Save:
    undecided = dict.fromkeys((Source.RULE, Source.MODEL), Source.GUESSED)  # If they are echoed.
    placements = [
        Placement(translation.span(document, m), m.entity, undecided.get(m.source, m.source))
        for m in sent.mentions
    ]
    for span, count in Counter(placement.span for placement in placements).most_common(1):
        if count > 1:
            start, end = document.characters(span)
            raise Refusal(422, f"The mention at {start} to {end} is listed twice. Keep one.")
    if any(entity is None and source is Source.GUESSED for _, entity, source in placements):
        raise Refusal(422, "A `guessed` mention needs an `entity`. Give one, or leave it out.")
    if not (placements or sent.merges or sent.names or sent.passage or sent.held_out):
        raise Refusal(422, "The save decides nothing. Send `mentions`, `merges` or `names`.")
    return Save(
        document.id,
        sent.based_on,
        tuple(sorted(placements, key=lambda placement: placement.span)),
        tuple(Merge(merge.entity, merge.into) for merge in sent.merges),
        tuple(Naming(one.entity, one.name.strip(), one.type.strip()) for one in sent.names),
        passage=translation.span(document, sent.passage) if sent.passage else None,
        exempt=tuple(sorted({translation.span(document, span) for span in sent.exempt})),
        held_out=sent.held_out,
        annotator=annotator,
        seconds=sent.seconds,
        actions=sent.actions,
        is_blind=sent.second_opinion,
    )
