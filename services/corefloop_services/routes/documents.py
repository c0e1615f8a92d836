"""Listing, reading, reviewing and exporting the pool's documents."""

import tempfile
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from starlette.responses import Response

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions.entity_list import owners_in
from corefloop.corpus.document import Span
from corefloop.corpus.formats import write_documents
from corefloop_pipelines.live.corpus import live_corpus
from corefloop_pipelines.store.answer_index import DocumentState
from corefloop_services.routes.common import (
    CurrentState,
    Detail,
    TokenOwner,
    annotator,
    answerable,
    read,
    receipt,
)
from corefloop_services.routes.recording import record
from corefloop_services.schemas import limits, rendering, replies, requests, translation
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()


@router.get("/documents")
def listing(
    service: CurrentState,
    search: Annotated[str, Query(description="A part of the id.")] = "",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=limits.DOCUMENTS)] = 100,
) -> replies.Listing:
    """The pool, in the order it was added."""
    pool, states = service.documents.lengths(), service.answers.states()
    names = [name for name in pool if search.casefold() in name.casefold()]
    shown = {name: states.get(name, DocumentState()) for name in names[offset : offset + limit]}
    entries = [
        replies.Entry(
            id=name,
            tokens=pool[name],
            answers=len(state.answers),
            reviewed_tokens=state.reviewed_tokens,
            held_out=state.held_out,
        )
        for name, state in shown.items()
    ]
    return replies.Listing(total=len(names), documents=entries)


@router.get("/documents/{document_id:path}")
def document(document_id: str, service: CurrentState, clusters: Detail = "all") -> replies.Document:
    """A stored document, with the model's clusters as the answers correct them. Never its gold."""
    model, state = service.model, service.answers.state(document_id)
    found, scores = read(model, document_id)
    constraints = Constraints() if clusters == "none" else state.constraints()
    confirmed = constraints.clusters(singletons=scores.singletons)
    shown = model.clusters(document_id, state) if clusters == "all" else confirmed
    owners = {} if clusters == "none" else owners_in(state.decisions, shown)
    text, offsets = found.surface
    return replies.Document(
        id=found.id,
        text=text,
        tokens=list(found.tokens),
        offsets=list(offsets),
        sentence_starts=[sentence.start for sentence in found.sentence_spans],
        speakers=list(found.speakers) if found.speakers else None,
        clusters=rendering.clusters(found, shown),
        confirmed=rendering.clusters(found, confirmed),
        reviewed=[rendering.passage(found, passage) for passage in state.reviewed],
        lone=rendering.mentions(found, sorted(constraints.marked.difference(*shown))),
        held_out=state.held_out,
        version=state.version,
        entities=rendering.entities(found, state.decisions, owners),
    )


@router.post("/review")
def review(
    request: requests.ReviewIn, service: CurrentState, owner: TokenOwner, clusters: Detail = "all"
) -> replies.Receipt:
    """Give every mention of a passage. With `based_on`, it is merged with colleagues' work."""
    name = annotator(owner, request.annotator)
    found = answerable(service, request.document_id)
    given = translation.review(found, request, name)
    if given.held_out and (given.passage != Span(0, len(found)) or given.exempt):
        raise Refusal(
            422, "Only a whole document can be held out. Leave out `passage` and `exempt`."
        )
    answer_id = record(service, given, request.request_id)
    return receipt(service, service.model, found.id, answer_id, clusters)


@router.get("/export", response_class=Response)
def export(
    service: CurrentState,
    format: Literal["jsonl", "conll", "conllu", "tsv", "csv", "html"] = "jsonl",
) -> Response:
    """The file that `corefloop export --experiment live` writes."""
    documents = live_corpus(service.workspace, service.model.read)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"labelled.{format}")
        write_documents(documents, path)
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(path.read_bytes(), headers=headers, media_type="application/octet-stream")
