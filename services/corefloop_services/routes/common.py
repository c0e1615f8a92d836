"""What several routes need."""

from typing import Annotated, Literal

from fastapi import Depends, Query, Request

from corefloop.annotation.disputes import opposing
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document
from corefloop_pipelines.live.serving import ServedModel
from corefloop_services.app.state import ServiceState, service_state
from corefloop_services.schemas import rendering, replies
from corefloop_services.schemas.refusal import Refusal


async def _service() -> ServiceState:
    return service_state()


async def _token_owner(request: Request) -> str | None:
    return request.state.annotator


CurrentState = Annotated[ServiceState, Depends(_service)]
TokenOwner = Annotated[str | None, Depends(_token_owner)]
Detail = Annotated[
    Literal["all", "confirmed"],
    Query(description="`confirmed` leaves out the model's guesses: quicker on a long document."),
]


def annotator(token_owner: str | None, named: str | None) -> str:
    if not (name := token_owner or named):
        raise Refusal(422, "Say who is annotating: send `annotator`, or a token.")
    return name


def identify(model: ServedModel) -> replies.Model:
    return replies.Model(name=model.name, version=model.version)


def read(model: ServedModel, document_id: str) -> tuple[Document, Scores]:
    try:
        return model.read(document_id)
    except KeyError:
        raise Refusal(404, f"There is no document {document_id!r}. See GET /documents.") from None


def receipt(
    service: ServiceState, model: ServedModel, document_id: str, answer_id: int, detail: str
) -> replies.Receipt:
    state = service.answers.state(document_id)
    document, scores = read(model, document_id)
    if detail == "confirmed":
        shown = state.constraints().clusters(singletons=scores.singletons)
    else:
        shown = model.clusters(document_id, state)
    return replies.Receipt(
        answer_id=answer_id,
        clusters=rendering.clusters(document, shown),
        contradicts=opposing(state.answers, answer_id) if answer_id in state.conflicts else [],
    )
