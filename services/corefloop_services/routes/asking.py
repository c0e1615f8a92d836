"""`/predict` and `/select`."""

from fastapi import APIRouter

from corefloop_services.routes import stateless
from corefloop_services.routes.common import CurrentState, TokenOwner, annotator
from corefloop_services.schemas import limits, rendering, replies, requests
from corefloop_services.schemas.query_ids import parse_passage_id
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()


@router.post("/predict", response_model_exclude_none=True)
def predict(request: requests.PredictIn, service: CurrentState) -> replies.Predictions:
    """Resolve documents, in the order sent. One without an id gets its position."""
    return stateless.predictions(request, service.model)


@router.post("/select")
def select(request: requests.SelectIn, service: CurrentState, owner: TokenOwner) -> replies.Queries:
    """The questions most worth asking: leased from the pool, or about the document sent."""
    count, model = min(request.count, limits.QUERIES), service.model
    skipped = {place for sent in request.skip if (place := parse_passage_id(sent))}
    if request.document is not None:
        return stateless.queries(request, request.document, model, service.live)
    if request.answers is not None or request.reviews:
        raise Refusal(
            422,
            "`answers` goes with `document`, as does `reviews`. The pool's go to /answer.",
        )
    name = annotator(owner, request.annotator)
    offers = service.pool.lease(model, request.kind, name, count, skipped, request.document_id)
    found = [rendering.offer(offer) | {"version": offer.version} for offer in offers]
    return stateless.reply_with(found, model, service.live)
