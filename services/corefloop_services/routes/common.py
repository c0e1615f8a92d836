"""What several routes need."""

from typing import Annotated

from fastapi import Depends, Query, Request

from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document
from corefloop_pipelines.live.checks import require_lead
from corefloop_pipelines.live.recording import ClustersShown
from corefloop_pipelines.live.serving import ServedModel
from corefloop_services.app.state import ServiceState, service_state
from corefloop_services.schemas import replies
from corefloop_services.schemas.refusal import Refusal
from corefloop_services.schemas.requests import Name


async def _service() -> ServiceState:
    return service_state()


async def _token_owner(request: Request) -> str | None:
    return request.state.annotator


CurrentState = Annotated[ServiceState, Depends(_service)]
TokenOwner = Annotated[str | None, Depends(_token_owner)]
Detail = Annotated[
    ClustersShown,
    Query(description="`confirmed` leaves out the model's guesses, and `none` every cluster."),
]


def _lead(
    service: CurrentState,
    owner: TokenOwner,
    by: Annotated[Name | None, Query(description="Who asks, if there is no token.")] = None,
) -> str:
    require_lead(service.workspace, owner, "do this")
    return owner or by or "someone"


Lead = Annotated[str, Depends(_lead)]  # The name for the log.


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


def answerable(service: ServiceState, document_id: str) -> Document:
    if not service.documents.takes_answers_on(document_id):
        raise Refusal(404, f"The pool has no document {document_id!r}. See GET /documents.")
    return service.model.read(document_id)[0]
