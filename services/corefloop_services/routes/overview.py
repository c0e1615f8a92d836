"""Documents, status and retraining."""

from fastapi import APIRouter

from corefloop.annotation.decoding import decode
from corefloop.annotation.disputes import agreement
from corefloop.errors import CorefloopError
from corefloop_services import replies, translation
from corefloop_services.refusal import Refusal
from corefloop_services.routes.common import TheOffice, identify, read

router = APIRouter()


@router.get("/documents/{document_id:path}")
def document(document_id: str, office: TheOffice) -> replies.Document:
    """A stored document, with the model's clusters as the answers correct them. Never its gold."""
    found, scores = read(office.model, document_id)
    constraints = office.ledger.page(document_id).constraints()
    text, offsets = found.surface
    return replies.Document(
        id=found.id,
        text=text,
        tokens=list(found.tokens),
        offsets=list(offsets),
        sentence_starts=[sentence.start for sentence in found.sentence_spans],
        speakers=list(found.speakers) if found.speakers else None,
        clusters=translation.clusters(found, decode(scores, constraints)),
        confirmed=translation.clusters(found, constraints.clusters(singletons=scores.singletons)),
    )


@router.get("/status")
def status(office: TheOffice) -> replies.Status:
    """The model in use, and how far the annotation has come. `answers` counts those in force."""
    model, pages = office.champion.model, office.ledger.pages().values()
    answers = [answer for page in pages for answer in page.answers.values()]
    return replies.Status(
        model=identify(model) if model else None,
        dev_f1=model.dev_f1 if model else None,
        measured_on=model.measured_on if model else None,
        answers=len(answers),
        pool_documents=len(office.desk.pool()),
        documents_begun=sum(bool(page.answers) for page in pages),
        contradictions=sum(len(page.conflicts) for page in pages),
        agreement=agreement(answers),
        problems=dict(office.problems),
    )


@router.post("/retrain", status_code=202)
def retrain(office: TheOffice) -> replies.Retraining:
    """Queue a session of `live`. A version that is no worse on dev is then served."""
    try:
        return replies.Retraining(flow_run=office.retrainer.request(office.ledger.count()))
    except CorefloopError as error:
        raise Refusal(409, str(error)) from None
