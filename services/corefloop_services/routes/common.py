"""What several routes need."""

from collections.abc import Iterable
from typing import Annotated, Literal

from fastapi import Depends, Query, Request

from corefloop.annotation.decisions.state import Dispute
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document
from corefloop_pipelines.live.serving import ServedModel
from corefloop_services.app.state import ServiceState, service_state
from corefloop_services.schemas import rendering, replies
from corefloop_services.schemas.refusal import Refusal
from corefloop_services.schemas.requests import Name


async def _service() -> ServiceState:
    return service_state()


async def _token_owner(request: Request) -> str | None:
    return request.state.annotator


CurrentState = Annotated[ServiceState, Depends(_service)]
TokenOwner = Annotated[str | None, Depends(_token_owner)]
Detail = Annotated[
    Literal["all", "confirmed", "none"],
    Query(description="`confirmed` leaves out the model's guesses, and `none` every cluster."),
]


def require_lead(service: ServiceState, owner: str | None, to: str) -> None:
    if not service.workspace.tokens.may_lead(owner):
        raise Refusal(403, f"Only a lead can {to}. Ask one, or send a lead's token.")


def _lead(
    service: CurrentState,
    owner: TokenOwner,
    by: Annotated[Name | None, Query(description="Who asks, if there is no token.")] = None,
) -> str:
    require_lead(service, owner, "do this")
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


def receipt(
    service: ServiceState, model: ServedModel, document_id: str, answer_id: int, detail: str
) -> replies.Receipt:
    state = service.answers.state(document_id)
    document, scores = read(model, document_id)
    shown: Clusters = ()
    if detail == "confirmed":
        shown = state.constraints().clusters(singletons=scores.singletons)
    elif detail == "all":
        shown = model.clusters(document_id, state)
    disputes = [dispute for dispute in state.disputes if dispute.answer == answer_id]
    return replies.Receipt(
        answer_id=answer_id,
        clusters=rendering.clusters(document, shown),
        contradicts=opposed(disputes),
        disputed=rendering.mentions(document, sorted({dispute.span for dispute in disputes})),
        version=state.version,
    )


def opposed(disputes: Iterable[Dispute]) -> list[int]:
    return sorted({support.answer for dispute in disputes for support in dispute.against})


def answerable(service: ServiceState, document_id: str) -> Document:
    if not service.documents.takes_answers_on(document_id):
        raise Refusal(404, f"The pool has no document {document_id!r}. See GET /documents.")
    return service.model.read(document_id)[0]
