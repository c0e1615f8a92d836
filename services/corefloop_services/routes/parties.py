"""Finding a company or a person across documents, and joining or parting two."""

from functools import cache
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from corefloop_pipelines.leading import parties
from corefloop_pipelines.live.entity_index import EntityIndex
from corefloop_pipelines.live.parties import Found, Move, find, in_context, moves
from corefloop_services.routes.common import CurrentState, Lead, TokenOwner
from corefloop_services.schemas import limits, replies
from corefloop_services.schemas.requests import Name, Text, strict

router = APIRouter()
Asker = Annotated[Name | None, Query(description="Who asks, if there is no token.")]


def entity_index(service: CurrentState, owner: TokenOwner, by: Asker = None) -> EntityIndex:
    return EntityIndex.of(service.documents, service.champion.model, owner or by)


Index = Annotated[EntityIndex, Depends(entity_index)]


class FoundEntity(BaseModel):
    document_id: str
    name: str
    terms: list[str] = Field(description="The terms that this document defines for it.")
    party: str = Field(description="The same for the same party in any document.")
    mentions: list[replies.Mention]
    contexts: list[tuple[str, str]] = Field(description="Before and after each first mention.")
    in_pool: bool


class FoundEntities(BaseModel):
    total: int
    entities: list[FoundEntity]


class Decision(BaseModel):
    id: str
    party: str
    into: str
    documents: list[str]
    by: str
    time: float
    says: str


class Decisions(BaseModel):
    decisions: list[Decision]


class JoinIn(BaseModel):
    model_config = strict({"parties": ["Norrel, Inc.", "Orvex Ltd"]})
    parties: tuple[Text, Text] = Field(
        description="Each by its id, or by a name that fits only it."
    )


class PartIn(BaseModel):
    model_config = strict({"party": "John Smith", "documents": ["lease"]})
    party: Text
    documents: list[Text] = Field(description="Those in which it is another party.")


@router.get("/find")
def search(
    service: CurrentState,
    index: Index,
    words: Annotated[str, Query(description="A name, a defined term, or a party's id.")],
    contexts: Annotated[int, Query(ge=0, description="How many mentions get their context.")] = 3,
    document: Annotated[str | None, Query(description="Only in this document.")] = None,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=limits.DOCUMENTS)] = 100,
) -> FoundEntities:
    """The entities of that name or term, in every document. It never waits for the model."""
    found = [one for one in find(index, words) if document in (None, one.document_id)]
    text_of, pool = cache(service.workspace.documents.text), service.documents.lengths()

    def shown(one: Found) -> FoundEntity:
        around = [in_context(text_of(one.document_id), m) for m in one.entity.mentions[:contexts]]
        return FoundEntity(**one.to_record(), contexts=around, in_pool=one.document_id in pool)

    return FoundEntities(total=len(found), entities=list(map(shown, found[offset:][:limit])))


@router.get("/parties/decisions")
def decisions(index: Index) -> Decisions:
    """Which parties people have joined or parted, oldest first."""
    return Decisions(decisions=[_decision(index, move) for move in moves(index.workspace)])


@router.post("/parties/join")
def join(request: JoinIn, index: Index, lead: Lead) -> Decision:
    """Make two parties one, in every document."""
    return _decision(index, parties.join(index, *request.parties, lead))


@router.post("/parties/part")
def part(request: PartIn, index: Index, lead: Lead) -> Decision:
    """Give a party another id in some of its documents."""
    return _decision(index, parties.part(index, request.party, request.documents, lead))


@router.delete("/parties/decisions/{decision_id}")
def take_back(decision_id: str, index: Index, lead: Lead) -> Decisions:
    """Undo a joining or a parting. It gives those that still stand."""
    parties.take_back(index, decision_id, lead)
    return decisions(index)


def _decision(index: EntityIndex, move: Move) -> Decision:
    return Decision(**move._asdict(), says=parties.described(index, move))
