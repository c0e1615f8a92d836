"""What several routes need."""

from typing import Annotated

from fastapi import Depends, Request

from corefloop.corpus.document import Document
from corefloop.scores import Scores
from corefloop_pipelines.live.serving import ServedModel
from corefloop_services import replies
from corefloop_services.office import Office, office
from corefloop_services.refusal import Refusal


async def _office() -> Office:
    return office()


async def _token_owner(request: Request) -> str | None:
    return request.state.annotator


TheOffice = Annotated[Office, Depends(_office)]
TokenOwner = Annotated[str | None, Depends(_token_owner)]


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
        raise Refusal(
            404, f"There is no document {document_id!r}. Use a query's `document_id`."
        ) from None
