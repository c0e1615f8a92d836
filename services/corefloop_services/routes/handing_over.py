"""Taking in the documents and answers of a front-end that keeps its own, for training."""

from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from fastapi import APIRouter

from corefloop.annotation.answers import Given
from corefloop.corpus.document import Document
from corefloop.corpus.formats import Reading
from corefloop_pipelines.live.checks import require_lead
from corefloop_pipelines.live.matching import ANSWERABLE, find, laid_over
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.adding import NothingAdded, add_documents
from corefloop_services.app.state import ServiceState
from corefloop_services.routes.common import CurrentState, TokenOwner, annotator
from corefloop_services.schemas import limits, replies, requests, translation
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()


@router.post("/answers")
def hand_over(
    request: requests.HandoverIn, service: CurrentState, owner: TokenOwner
) -> replies.Handover:
    """Store documents with their answers: all of them, or none. A repeat changes nothing."""
    name, sent = annotator(owner, request.annotator), request.documents
    if sum(len(one.answers) + len(one.reviews) for one in sent) > limits.ANSWERS:
        raise Refusal(413, f"A request may hold {limits.ANSWERS:,} answers. Send fewer documents.")
    read = translation.documents(sent, service.workspace.language)
    if len({document.text_hash for document in read}) < len(read):
        raise Refusal(422, "Two of the documents have the same text. Send it once.")
    placed = [_placed(service, one, document) for one, document in zip(sent, read, strict=True)]
    answers = [_answers(one, d, name) for one, (d, _) in zip(sent, placed, strict=True)]
    recorder = service.recorder(owner, "none")
    notes = _add(service, [document for document, is_new in placed if is_new], owner)
    ids = iter(recorder.hand_over(list(chain(*answers))))
    documents = [
        replies.HandedOver(id=document.id, is_new=is_new, answer_ids=list(islice(ids, len(given))))
        for (document, is_new), given in zip(placed, answers, strict=True)
    ]
    return replies.Handover(documents=documents, notes=notes)


def _placed(
    service: ServiceState, sent: requests.DocumentIn, document: Document
) -> tuple[Document, bool]:
    """The workspace's document with this text, or else a new one; and whether it is new."""
    if not len(document):
        raise Refusal(422, f"Document {document.id!r} has no words. Leave it out.")
    if (entry := find(service.workspace, document)) is None:
        name = f"text-{document.text_hash[:12]}" if sent.id is None else document.id
        return replace(document, id=name), True
    if entry.role not in ANSWERABLE or entry.removed:
        place = "has been removed" if entry.removed else f"is in {entry.role}"
        raise Refusal(
            409,
            f"Document {document.id!r} has the text of {entry.id!r}, which {place}. Leave it out.",
        )
    return laid_over(service.workspace.documents.unlabelled(entry.id), document), False


def _answers(sent: requests.AnsweredDocumentIn, document: Document, name: str) -> list[Given]:
    """One for each that was sent, so that the ids in the reply line up with them."""
    if any(review.held_out for review in sent.reviews):
        raise Refusal(422, "Leave out `held_out`. A lead holds documents out by PATCH /documents.")
    pairs = (translation.own_answers(document, [answer], [])[0] for answer in sent.answers)
    reviews = (translation.review(document, review, name) for review in sent.reviews)
    # Its sender has seen no colleague's work, and so must not replace any.
    return [
        *(replace(answer, annotator=name) for answer in pairs),
        *(replace(review, based_on=0) for review in reviews),
    ]


def _add(service: ServiceState, new: list[Document], owner: str | None) -> list[str]:
    if not new:
        return []
    require_lead(service.workspace, owner, "add documents")
    reading = Reading(tuple(new), (Path("The request"),) * len(new))
    try:
        added = add_documents(service.workspace, reading, Role.POOL, by=owner or "")
    except NothingAdded as error:
        raise Refusal(409, "\n".join([*error.problems, "Nothing was stored."])) from None
    return added.warnings + added.notes
