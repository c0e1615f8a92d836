"""Giving answers, undoing them, and settling contradictions."""

from typing import Annotated

from fastapi import APIRouter, Path

from corefloop.annotation import disputes
from corefloop.annotation.answers import Answer
from corefloop.annotation.decoding import decode
from corefloop_pipelines.experiments import LIVE
from corefloop_services import replies, requests, translation
from corefloop_services.office import Office
from corefloop_services.refusal import Refusal
from corefloop_services.routes.common import TheOffice, TokenOwner, annotator, read

router = APIRouter()
AnswerId = Annotated[int, Path(ge=1, lt=2**53)]


@router.post("/answer")
def answer(request: requests.AnswerIn, office: TheOffice, owner: TokenOwner) -> replies.Receipt:
    """Record an answer. The reply comes once it is on disk, and a repeat gives the same id."""
    name = annotator(owner, request.annotator)
    unknown = Refusal(
        404, "No query of the pool has that `query_id`. Use an id from /select with `annotator`."
    )
    query = translation.parse_query_id(request.query_id)
    if query is None or not office.desk.takes_answers_on(query.document_id):
        raise unknown
    document, _ = read(office.model, query.document_id)
    if not all(span.start < span.end <= len(document) for span in (query.proform, query.candidate)):
        raise unknown
    given = translation.answer(document, query, request, request.proform, name, request.seconds)
    [answer_id] = office.workspace.answers.append(LIVE, [given])
    return _receipt(office, document.id, answer_id)


@router.delete("/answers/{answer_id}")
def retract(answer_id: AnswerId, office: TheOffice, owner: TokenOwner) -> replies.Receipt:
    """Undo an answer. The log keeps it, followed by its retraction."""
    given = _find(office, answer_id)
    if owner not in (None, given.annotator):
        raise Refusal(403, f"Answer {answer_id} is another annotator's. Only they can undo it.")
    office.workspace.answers.retract(LIVE, [answer_id])
    return _receipt(office, given.document_id, answer_id)


@router.get("/contradictions")
def contradictions(office: TheOffice) -> replies.Contradictions:
    """The answers set aside, each with the earlier ones that hold instead."""
    found = []
    for name, page in office.ledger.pages().items():
        if page.conflicts:
            document = office.workspace.documents.unlabelled(name)
            shown = {n: translation.past_answer(document, n, a) for n, a in page.answers.items()}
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
    return _receipt(office, name, answer_id)


def _find(office: Office, answer_id: int) -> Answer:
    try:
        return office.workspace.answers.answer(LIVE, answer_id)
    except KeyError:
        raise Refusal(
            404, f"There is no answer {answer_id}. Use an `answer_id` from /answer."
        ) from None


def _receipt(office: Office, document_id: str, answer_id: int) -> replies.Receipt:
    document, scores = read(office.model, document_id)
    page = office.ledger.page(document_id)
    return replies.Receipt(
        answer_id=answer_id,
        clusters=translation.clusters(document, decode(scores, page.constraints())),
        contradicts=disputes.opposing(page.answers, answer_id)
        if answer_id in page.conflicts
        else [],
    )
