"""`/predict` and `/select`."""

from random import Random

from fastapi import APIRouter

from corefloop.annotation.answers import Query
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.selection import queries
from corefloop.selection.passages import passage_queries
from corefloop.selection.selectors import find_selector
from corefloop.selection.suggestions import Suggester
from corefloop_pipelines.experiments import Experiment
from corefloop_pipelines.live.serving import ServedModel
from corefloop_services import limits, rendering, replies, requests, translation
from corefloop_services.query_ids import parse_passage_id, passage_id
from corefloop_services.refusal import Refusal
from corefloop_services.routes.common import TheOffice, TokenOwner, annotator, identify

router = APIRouter()
_UNSTORED = "unstored-"  # So that /answer cannot take a query for one on a stored document.


@router.post("/predict")
def predict(request: requests.PredictIn, office: TheOffice) -> replies.Predictions:
    """Resolve documents, in the order sent. One without an id gets its position."""
    if (request.documents is None) == (request.text is None):
        raise Refusal(422, "Send either `text` or `documents`.")
    sent = (
        [requests.DocumentIn(text=request.text)] if request.documents is None else request.documents
    )
    documents, model = translation.documents(sent), office.model
    resolved = [
        replies.Resolved(
            id=document.id if one.id is None else one.id,
            clusters=rendering.clusters(document, decode(model.score(document))),
        )
        for one, document in zip(sent, documents, strict=True)
    ]
    return replies.Predictions(model=identify(model), documents=resolved)


@router.post("/select")
def select(request: requests.SelectIn, office: TheOffice, owner: TokenOwner) -> replies.Queries:
    """The questions most worth asking: leased from the pool, or about the document sent."""
    count, model = min(request.count, limits.QUERIES), office.model
    skipped = {place for sent in request.skip if (place := parse_passage_id(sent))}
    found: list[replies.Query] | list[replies.PassageQuery]
    if request.document is not None:
        found = _about(request, request.document, model, office.live, count)
    elif request.answers is not None:
        raise Refusal(422, "`answers` goes with `document`. Send the pool's answers to /answer.")
    elif request.kind == "passage":
        name = annotator(owner, request.annotator)
        passages = office.passage_desk.offers(model, name, count, skipped)
        found = [rendering.passage_query(o.document, o.query, o.suggestions) for o in passages]
    else:
        offers = office.desk.offers(model, annotator(owner, request.annotator), count)
        found = [
            rendering.query(o.document, o.query, o.suggestions, o.is_second_opinion) for o in offers
        ]
    return replies.Queries(model=identify(model), queries=found)


def _about(
    request: requests.SelectIn,
    sent: requests.DocumentIn,
    model: ServedModel,
    live: Experiment,
    count: int,
) -> list[replies.Query] | list[replies.PassageQuery]:
    [document] = translation.documents([sent])
    constraints = Constraints()
    for past in request.answers or []:
        asked = Query(
            document.id,
            translation.span(document, past.proform),
            translation.span(document, past.candidate),
        )
        constraints.add(translation.answer(document, asked, past, past.edited))
    scores = model.score(document)
    clusters = decode(scores, constraints)
    found: list[replies.Query] | list[replies.PassageQuery]
    if request.kind == "passage":
        passages = passage_queries(document, scores, constraints, live.passage, Random(), clusters)
        wanted = [
            p
            for p in passages
            if _UNSTORED + passage_id(document.id, p.passage) not in request.skip
        ]
        found = [rendering.passage_query(document, p, p.part_of(clusters)) for p in wanted[:count]]
    else:
        selector = find_selector(live.selector)
        chosen = queries.select(
            document.id, scores, constraints, selector, Random(), count, (), clusters
        )
        suggest = Suggester(document, scores, constraints, clusters)
        found = [rendering.query(document, query, suggest(query)) for query in chosen]
    for query in found:
        query.id = _UNSTORED + query.id
        query.document_id = document.id if sent.id is None else sent.id
    return found
