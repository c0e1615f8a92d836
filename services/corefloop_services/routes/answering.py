"""Giving answers, undoing them, and settling contradictions."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Path

from corefloop.annotation import disputes
from corefloop.annotation.answers import AnyAnswer
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_services.app.state import ServiceState
from corefloop_services.routes.common import CurrentState, Detail, TokenOwner, annotator, receipt
from corefloop_services.schemas import rendering, replies, requests, translation
from corefloop_services.schemas.query_ids import parse_query_id
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()
AnswerId = Annotated[int, Path(ge=1, lt=2**53)]


@router.post("/answer")
def answer(
    request: requests.AnswerIn, service: CurrentState, owner: TokenOwner, clusters: Detail = "all"
) -> replies.Receipt:
    """Record an answer. The reply comes once it is on disk, and a repeat gives the same id."""
    name = annotator(owner, request.annotator)
    unknown = Refusal(
        404, "No query of the pool has that `query_id`. Use an id from /select with `annotator`."
    )
    query = parse_query_id(request.query_id)
    if query is None or not service.documents.takes_answers_on(query.document_id):
        raise unknown
    model = service.model
    document, _ = model.read(query.document_id)
    if not all(span.start < span.end <= len(document) for span in (query.proform, query.candidate)):
        raise unknown
    given = translation.answer(document, query, request, request.proform)
    timing = request.timing.parts() if request.timing else None
    seconds = sum(timing) if timing and request.seconds is None else request.seconds
    given = replace(given, annotator=name, seconds=seconds, timing=timing)
    [answer_id] = service.workspace.answers.append(LIVE, [given])
    return receipt(service, model, document.id, answer_id, clusters)


@router.delete("/answers/{answer_id}")
def retract(
    answer_id: AnswerId, service: CurrentState, owner: TokenOwner, clusters: Detail = "all"
) -> replies.Receipt:
    """Undo an answer. The log keeps it, followed by its retraction."""
    given = _find(service, answer_id)
    if owner not in (None, given.annotator):
        raise Refusal(403, f"Answer {answer_id} is another annotator's. Only they can undo it.")
    service.workspace.answers.retract(LIVE, [answer_id])
    return receipt(service, service.model, given.document_id, answer_id, clusters)


@router.get("/contradictions")
def contradictions(service: CurrentState) -> replies.Contradictions:
    """The answers set aside, each with the earlier ones that hold instead."""
    found = []
    for name, state in service.answers.states().items():
        if state.conflicts:
            document = service.workspace.documents.unlabelled(name)
            shown = {n: rendering.past_answer(document, n, a) for n, a in state.answers.items()}
            found += [
                replies.Contradiction(
                    document_id=name,
                    later=shown[later],
                    earlier=[shown[n] for n in disputes.opposing(state.answers, later)],
                )
                for later in state.conflicts
            ]
    return replies.Contradictions(contradictions=found)


@router.post("/contradictions/{answer_id}")
def resolve(
    answer_id: AnswerId, request: requests.ResolutionIn, service: CurrentState
) -> replies.Receipt:
    """Settle a contradiction, named by its later answer. The losing side is retracted."""
    name = _find(service, answer_id).document_id
    state = service.answers.state(name)
    if answer_id not in state.conflicts:
        raise Refusal(409, f"Answer {answer_id} contradicts nothing now. See GET /contradictions.")
    losers = (
        [answer_id]
        if request.keep == "earlier"
        else disputes.overruled_by(state.answers, answer_id)
    )
    service.workspace.answers.retract(LIVE, losers)
    return receipt(service, service.model, name, answer_id, "all")


def _find(service: ServiceState, answer_id: int) -> AnyAnswer:
    try:
        return service.workspace.answers.answer(LIVE, answer_id)
    except KeyError:
        raise Refusal(
            404, f"There is no answer {answer_id}. Use an `answer_id` from /answer."
        ) from None
