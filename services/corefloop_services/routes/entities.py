"""Annotating by entity: seeing a document's entities, saving decisions, and holding a passage."""

from functools import cache
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from corefloop.annotation.answers import PassageQuery
from corefloop.annotation.language_model.checking import dropped
from corefloop.annotation.partners import Partner, partners
from corefloop.corpus.document import Document
from corefloop.selection.passages import fixed_passages, unread_parts
from corefloop_pipelines.leading.namesakes import namesakes
from corefloop_pipelines.queries.leasing import Guesses, move_lease
from corefloop_pipelines.store import leases
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_services.app.state import ServiceState
from corefloop_services.routes.common import (
    CurrentState,
    Detail,
    TokenOwner,
    annotator,
    answerable,
)
from corefloop_services.schemas import disputes, limits, rendering, replies, saves, translation
from corefloop_services.schemas.query_ids import query_id

router = APIRouter()


@router.get("/entities/{document_id:path}")
def entities(
    document_id: str,
    service: CurrentState,
    since: Annotated[str | None, Query(description="The `view` of an earlier reply.")] = None,
    guesses: Annotated[
        Literal["current", "recent", "unaided"],
        Query(
            description="`recent` does not wait for a long document to be decoded again. "
            "`unaided` shows no answers at all, for a second opinion."
        ),
    ] = "current",
) -> saves.View:
    """Every mention with its entity and source; the passages; and the disputes."""
    document, state = answerable(service, document_id), service.answers.state(document_id)
    if guesses == "unaided":
        state, found = DocumentState(), service.model.unaided(document_id)
    else:
        found = service.model.entities(document_id, state, may_lag=guesses == "recent")
    changes = service.views.changes(document, state.decisions, found, since)
    typed = {entity for entity, record in state.decisions.entities.items() if record.name}
    return saves.View(
        version=state.version,
        view=changes.view,
        whole=changes.is_whole,
        mentions=list(changes.mentions),
        removed=changes.removed,
        dropped=dropped(state.decisions),
        partners=[*_partners(service, document, found)] if changes.is_whole else [],
        entities=[
            saves.EntityName(
                id=entity, name=name, type=kind, is_typed=entity in typed, named_after=span
            )
            for entity, (name, kind, span) in changes.entities.items()
        ],
        passages=_passages(service, document, state),
        opening=service.documents.opening(document),
        disputes=[disputes.described(document, state.decisions, one) for one in state.disputes],
        held_out=state.held_out,
    )


@router.get("/namesakes")
def shared_names(
    service: CurrentState,
    offset: Annotated[int, Query(ge=0, lt=2**53)] = 0,
    limit: Annotated[int, Query(ge=1, le=limits.DOCUMENTS)] = 100,
) -> saves.SharedNames:
    """Decided entities of one document that have one name. A save's `merges` makes them one."""
    found, read = namesakes(service.documents), cache(service.workspace.documents.unlabelled)
    shown = [
        saves.SharedName(
            document_id=name,
            version=version,
            name=group[0].name,
            entities=[
                saves.Namesake(
                    id=one.entity,
                    mentions=one.mentions,
                    mention=rendering.mention(read(name), one.named_after),
                    context=disputes.context(read(name), one.named_after),
                )
                for one in group
            ],
        )
        for name, version, group in found[offset : offset + limit]
    ]
    return saves.SharedNames(total=len(found), namesakes=shown)


@router.post("/save")
def save(
    request: saves.SaveIn, service: CurrentState, owner: TokenOwner, clusters: Detail = "none"
) -> replies.Receipt:
    """Record decisions about mentions and entities. One that clashes is disputed alone."""
    name = annotator(owner, request.annotator)
    given = saves.save(answerable(service, request.document_id), request, name)
    return rendering.receipt(service.recorder(owner, clusters).record(given, request.request_id))


@router.post("/lease")
def lease(request: saves.LeaseIn, service: CurrentState, owner: TokenOwner) -> saves.Lease:
    """Take or renew the lease on a passage, and give up the annotator's other passages."""
    name = annotator(owner, request.annotator)
    document = answerable(service, request.document_id)
    query = PassageQuery(document.id, translation.span(document, request.passage))
    holder = move_lease(service.documents, name, query, request.second_opinion)
    return saves.Lease(held_by=holder, version=service.answers.state(document.id).version)


def _partners(service: ServiceState, document: Document, found: Guesses) -> list[Partner]:
    """Nobody will have to add a mention that the model is sure of."""
    threshold = service.live.passage.exempt_above
    sure = {span for span, chance in found.sureness.items() if chance > threshold}
    return partners(service.model.read(document.id)[1], but_for=sure)


def _passages(
    service: ServiceState, document: Document, state: DocumentState
) -> list[saves.PassageState]:
    passages = fixed_passages(document, service.live.passage.tokens)
    unread, readings = unread_parts(passages, state.reviewed), state.decisions.readings
    held = leases.in_force(service.workspace.database, document.id)
    return [
        saves.PassageState(
            **dict(rendering.passage(document, passage)),
            id=query_id(PassageQuery(document.id, passage)),
            is_read=not any(map(passage.overlaps, unread)),
            read_by=sorted({r.support.annotator for r in readings if r.passage.overlaps(passage)}),
            held_by=sorted(
                {
                    one.annotator
                    for one in held
                    if one.query.replaced and one.query.replaced.overlaps(passage)
                }
            ),
        )
        for passage in passages
    ]
