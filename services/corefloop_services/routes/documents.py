"""Listing, reading, reviewing and exporting the pool's documents."""

import json
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from starlette.responses import Response

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions.entity_list import owners_in
from corefloop.corpus.document import Span
from corefloop.corpus.formats import write_documents
from corefloop.corpus.languages import ENGLISH, function_words
from corefloop_pipelines.leading.answer_table import answer_table
from corefloop_pipelines.leading.documents import DocumentProgress, progress, team_documents
from corefloop_pipelines.live.corpus import ExportFilter, Split, live_corpus
from corefloop_pipelines.live.parties import documents_naming
from corefloop_services.routes.common import (
    CurrentState,
    Detail,
    TokenOwner,
    annotator,
    answerable,
    read,
)
from corefloop_services.routes.parties import Asker, entity_index
from corefloop_services.schemas import limits, rendering, replies, requests, translation
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()
Shown = Literal["pool", "all", "unfinished", "finished", "prioritised", "dev", "removed"]
_FILTERS: dict[str, Callable[[DocumentProgress], bool]] = {
    "unfinished": lambda one: not (one.finished or one.removed),
    "finished": lambda one: one.finished and not one.removed,
    "prioritised": lambda one: one.prioritised and not one.removed,
    "dev": lambda one: (one.held_out or one.role == "dev") and not one.removed,
    "removed": lambda one: one.removed,
}
_LONGEST_NOTE = 300


@router.get("/documents")
def listing(
    service: CurrentState,
    owner: TokenOwner,
    search: Annotated[str, Query(description="A part of the id, or a party's name.")] = "",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=limits.DOCUMENTS)] = 100,
    show: Annotated[Shown, Query(description="`all` adds labelled and removed ones.")] = "pool",
    by: Asker = None,
) -> replies.Listing:
    """The pool, in the order it was added: how much of each document is done, and by whom."""
    pool, lengths = service.documents, service.documents.lengths()
    named = team_documents(pool)
    if search:
        having = documents_naming(entity_index(service, owner, by), search)
        named = [e for e in named if search.casefold() in e.id.casefold() or e.id in having]
    if show == "pool":
        named = [entry for entry in named if entry.id in lengths]
    elif show != "all":
        named = [
            e for e, one in zip(named, progress(pool, named), strict=True) if _FILTERS[show](one)
        ]
    entries = [replies.Entry(**vars(one)) for one in progress(pool, named[offset : offset + limit])]
    return replies.Listing(total=len(named), documents=entries)


@router.get("/documents/{document_id:path}")
def document(document_id: str, service: CurrentState, clusters: Detail = "all") -> replies.Document:
    """A stored document, with the model's clusters as the answers correct them. Never its gold."""
    if document_id in service.answers.directives().erased:  # The model may still have it in memory.
        raise Refusal(404, f"The document {document_id!r} has been erased.")
    model, state = service.model, service.answers.state(document_id)
    found, scores = read(model, document_id)
    constraints = Constraints() if clusters == "none" else state.constraints()
    confirmed = constraints.clusters(singletons=scores.singletons)
    if clusters == "all":
        shown = model.clusters(document_id, state)
        owners = model.entities(document_id, state).owners
    else:
        sure = constraints.confirmed(singletons=scores.singletons)
        shown, owners = confirmed, {} if clusters == "none" else owners_in(state.decisions, sure)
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
        entities=rendering.entities(found, state.decisions, owners, scores.ruling.grouped),
        language=found.language,
        function_words=[] if found.language == ENGLISH else sorted(function_words(found.language)),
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
    return rendering.receipt(service.recorder(owner, clusters).record(given, request.request_id))


@router.get("/export", response_class=Response)
def export(
    service: CurrentState,
    format: Literal["jsonl", "conll", "conllu", "tsv", "csv", "html", "answers"] = "jsonl",
    with_guesses: Annotated[
        bool, Query(description="Let the model fill in what nobody has decided.")
    ] = False,
    finished: Annotated[bool, Query(description="Only documents read to the end.")] = False,
    split: Split | None = None,
) -> Response:
    """What people decided or accepted, as `corefloop export` writes it; `answers` is `--answers`.

    Without guesses, only `jsonl` takes unfinished documents. The header `Export-Count` counts the
    documents or decisions, and `Export-Notes` has a JSON list of what was left out.
    """
    if format == "answers":
        if with_guesses or finished or split:
            raise Refusal(422, "`answers` gives every decision. Leave out the other options.")
        table, count = answer_table(service.workspace, service.answers)
        return _download("answers.csv", table.encode(), count, ())
    guess = service.model.read if with_guesses else None
    corpus = live_corpus(service.workspace, service.answers, guess)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"labelled.{format}")
        documents, notes = ExportFilter(with_guesses, finished, split).apply(corpus, path)
        notes += write_documents(documents, path)
        return _download(path.name, path.read_bytes(), len(documents), notes)


def _download(name: str, content: bytes, count: int, notes: Sequence[str]) -> Response:
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Export-Count": str(count),
        "Export-Notes": json.dumps([note[:_LONGEST_NOTE] for note in notes]),
    }
    return Response(content, headers=headers, media_type="application/octet-stream")
