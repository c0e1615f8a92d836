"""Giving answers, undoing them, and settling contradictions."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Path

from corefloop.annotation import disputes
from corefloop.annotation.answers import AnyAnswer
from corefloop_pipelines.experiments import LIVE
from corefloop_services import rendering, replies, requests, translation
from corefloop_services.office import Office
from corefloop_services.query_ids import parse_query_id
from corefloop_services.refusal import Refusal
from corefloop_services.routes.common import Detail, TheOffice, TokenOwner, annotator, receipt

router = APIRouter()
AnswerId = Annotated[int, Path(ge=1, lt=2**53)]


@router.post("/answer")
def answer(
    request: requests.AnswerIn, office: TheOffice, owner: TokenOwner, clusters: Detail = "all"
) -> replies.Receipt:
    """Record an answer. The reply comes once it is on disk, and a repeat gives the same id."""
    name = annotator(owner, request.annotator)
    unknown = Refusal(
        404, "No query of the pool has that `query_id`. Use an id from /select with `annotator`."
    )
    query = parse_query_id(request.query_id)
    if query is None or not office.desk.takes_answers_on(query.document_id):
        raise unknown
    model = office.model
    document, _ = model.read(query.document_id)
    if not all(span.start < span.end <= len(document) for span in (query.proform, query.candidate)):
        raise unknown
    given = translation.answer(document, query, request, request.proform)
    timing = request.timing.parts() if request.timing else None
    seconds = sum(timing) if timing and request.seconds is None else request.seconds
    given = replace(given, annotator=name, seconds=seconds, timing=timing)
    [answer_id] = office.workspace.answers.append(LIVE, [given])
    return receipt(office, model, document.id, answer_id, clusters)


@router.delete("/answers/{answer_id}")
def retract(
    answer_id: AnswerId, office: TheOffice, owner: TokenOwner, clusters: Detail = "all"
) -> replies.Receipt:
    """Undo an answer. The log keeps it, followed by its retraction."""
    given = _find(office, answer_id)
    if owner not in (None, given.annotator):
        raise Refusal(403, f"Answer {answer_id} is another annotator's. Only they can undo it.")
    office.workspace.answers.retract(LIVE, [answer_id])
    return receipt(office, office.model, given.document_id, answer_id, clusters)


@router.get("/contradictions")
def contradictions(office: TheOffice) -> replies.Contradictions:
    """The answers set aside, each with the earlier ones that hold instead."""
    found = []
    for name, page in office.ledger.pages().items():
        if page.conflicts:
            document = office.workspace.documents.unlabelled(name)
            shown = {n: rendering.past_answer(document, n, a) for n, a in page.answers.items()}
            found += [
                replies.Contradiction(
                    document_id=name,
                    later=shown[later],
                    earlier=[shown[n] for n in disputes.opposing(page.answers, later)],
                )
                for later in page.conflicts
            ]
    return replies.Contradictions(contradictions=found)


@router.post("/contradictions/{answer_id}")
def resolve(
    answer_id: AnswerId, request: requests.ResolutionIn, office: TheOffice
) -> replies.Receipt:
    """Settle a contradiction, named by its later answer. The losing side is retracted."""
    name = _find(office, answer_id).document_id
    page = office.ledger.page(name)
    if answer_id not in page.conflicts:
        raise Refusal(409, f"Answer {answer_id} contradicts nothing now. See GET /contradictions.")
    losers = (
        [answer_id] if request.keep == "earlier" else disputes.overruled_by(page.answers, answer_id)
    )
    office.workspace.answers.retract(LIVE, losers)
    return receipt(office, office.model, name, answer_id, "all")


def _find(office: Office, answer_id: int) -> AnyAnswer:
    try:
        return office.workspace.answers.answer(LIVE, answer_id)
    except KeyError:
        raise Refusal(
            404, f"There is no answer {answer_id}. Use an `answer_id` from /answer."
        ) from None
