"""The FastAPI application that the service mounts: BentoML's own routes cannot shape errors."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.leading.errors import NotPossible, Unknown
from corefloop_services.label_studio import routes as label_studio
from corefloop_services.routes import (
    annotators,
    answering,
    asking,
    documents,
    entities,
    flags,
    managing,
    overview,
    page,
)
from corefloop_services.schemas import replies
from corefloop_services.schemas.refusal import Refusal

_PROBLEMS_SHOWN = 5

# FastAPI's own documentation pages load scripts from the network.
api = FastAPI(title="corefloop", docs_url=None, redoc_url=None, redirect_slashes=False)
for routes in (
    asking,
    answering,
    documents,
    entities,
    overview,
    annotators,
    managing,
    flags,
    label_studio,
    page,
):
    api.include_router(routes.router, responses={"4XX": {"model": replies.Error}})


@api.exception_handler(Refusal)
async def _refused(_request: Request, refusal: Refusal) -> Response:
    return refusal.response()


@api.exception_handler(NotPossible)
async def _not_possible(_request: Request, error: NotPossible) -> Response:
    return Refusal(404 if isinstance(error, Unknown) else 409, str(error)).response()


@api.exception_handler(CorefloopError)
async def _unavailable(_request: Request, error: CorefloopError) -> Response:
    """The workspace's trouble, not the request's."""
    return Refusal(503, str(error)).response()


@api.exception_handler(HTTPException)
async def _not_understood(_request: Request, error: HTTPException) -> Response:
    response = Refusal(
        error.status_code, f"{error.detail}. /docs.json describes the routes."
    ).response()
    response.headers.update(error.headers or {})
    return response


@api.exception_handler(RequestValidationError)
async def _malformed(_request: Request, error: RequestValidationError) -> Response:
    problems = error.errors()[:_PROBLEMS_SHOWN]
    message = "; ".join(f"{'.'.join(map(str, p['loc']))}: {p['msg']}" for p in problems)
    status = 413 if any(problem["type"] == "too_long" for problem in problems) else 422
    return Refusal(status, f"{message}. /docs.json describes the request.").response()
