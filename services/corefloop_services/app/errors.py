"""One shape for every error that a route gives."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.live.checks import Invalid, NotAllowed, NotPossible, Unknown
from corefloop_pipelines.store.disk_faults import disk_fault, disk_message
from corefloop_services.schemas.refusal import Refusal

_PROBLEMS_SHOWN = 5
FAULT = Refusal(500, "The service has a fault. Its log has the details.")
_STATUSES = {NotAllowed: 403, Unknown: 404, Invalid: 422}


def shape_errors(api: FastAPI) -> None:
    api.exception_handler(Refusal)(_refused)
    api.exception_handler(NotPossible)(_not_possible)
    api.exception_handler(CorefloopError)(_unavailable)
    api.exception_handler(OSError)(_disk_failed)
    api.exception_handler(HTTPException)(_not_understood)
    api.exception_handler(RequestValidationError)(_malformed)
    api.exception_handler(Exception)(_failed)


async def _refused(_request: Request, refusal: Refusal) -> Response:
    return refusal.response()


async def _not_possible(_request: Request, error: NotPossible) -> Response:
    return Refusal(_STATUSES.get(type(error), 409), str(error)).response()


async def _unavailable(_request: Request, error: CorefloopError) -> Response:
    """The workspace's trouble, not the request's."""
    return Refusal(503, str(error)).response()


async def _disk_failed(_request: Request, error: OSError) -> Response:
    if fault := disk_fault(error):
        return Refusal(503, disk_message(fault, "the service")).response()
    raise error


async def _not_understood(_request: Request, error: HTTPException) -> Response:
    response = Refusal(
        error.status_code, f"{error.detail}. /docs.json describes the routes."
    ).response()
    response.headers.update(error.headers or {})
    return response


async def _malformed(_request: Request, error: RequestValidationError) -> Response:
    problems = error.errors()[:_PROBLEMS_SHOWN]
    message = "; ".join(f"{'.'.join(map(str, p['loc']))}: {p['msg']}" for p in problems)
    status = 413 if any(problem["type"] == "too_long" for problem in problems) else 422
    return Refusal(status, f"{message}. /docs.json describes the request.").response()


async def _failed(_request: Request, _error: Exception) -> Response:
    """Starlette raises it again afterwards, for the log."""
    return FAULT.response()
