"""What any of our services does with a request before a route has it: its token, body and size."""

import logging
from base64 import b64decode
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.settings.service import is_loopback
from corefloop_services.app.application import DOCUMENTATION
from corefloop_services.app.errors import FAULT
from corefloop_services.app.reception import Received, received
from corefloop_services.schemas import limits
from corefloop_services.schemas.refusal import Refusal

logger = logging.getLogger(__name__)
_OPEN_PATHS = ("/", "/readyz", "/livez", "/healthz", *DOCUMENTATION)  # They show no user's data.
_OPEN_FOLDERS = ("/page/", "/static_content/")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
# BentoML would refuse a malformed request to its own route in its own shape.
_ANSWERED_BY = {"/api/predict": "/predict"}
# Label Studio sends all the selected tasks at once, each with its annotations.
_LARGER_BODIES = {"/label-studio/predict": 16 * limits.BODY_BYTES}


class Admission:
    """Puts what `identify` gives in `request.state.annotator`."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def identify(self, scope: Scope, token: str | None) -> str | None:
        """Who sends this request for data, if that is known. Raises Refusal if they may not."""
        raise NotImplementedError

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, headers = received(scope), Headers(scope=scope)
        is_open = request.path in _OPEN_PATHS or request.path.startswith(_OPEN_FOLDERS)
        try:
            annotator = None if is_open else await self.identify(scope, _token_in(headers))
            unread = [{"type": "http.request", "body": await _json_body(request, headers)}]
        except Exception as error:  # One that escaped would leave BentoML's client waiting.
            return await _refusal(error).response()(scope, receive, send)

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        path = _ANSWERED_BY.get(request.path, request.path)
        admitted = {**scope, "path": path, "state": {"annotator": annotator}}
        return await self._app(admitted, replay, _with_our_errors(send, request.path))


def is_local(scope: Scope) -> bool:
    """Whether it comes from this machine: not by way of a proxy, nor under another name."""
    headers, (address, _) = Headers(scope=scope), scope.get("client") or ("", 0)
    name = host_name(headers)
    return (
        is_loopback(address)
        and (is_loopback(name) or name in ("0.0.0.0", "::"))
        and not any(header in headers for header in _PROXY_HEADERS)
    )


def host_name(headers: Headers) -> str:
    host = headers.get("host", "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _token_in(headers: Headers) -> str | None:
    """A bearer token; or the password of basic authentication, which is all some tools can send."""
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(credentials).decode().partition(":")[2]
    return credentials.strip() if scheme.lower() in ("basic", "bearer") else None


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, CorefloopError):  # It names servers, and the sender may be anyone.
        logger.warning("%s", error)
        return Refusal(503, "The service cannot read its tokens just now. Its log says why.")
    logger.error("A request could not be checked.", exc_info=error)
    return FAULT


def _with_our_errors(send: Send, path: str) -> Send:
    """BentoML answers in plain text if a path is unknown, or the service is not ready."""
    messages = {
        404: f"There is no route {path}. /docs.json describes the routes.",
        405: "Method Not Allowed. /docs.json describes the routes.",
        503: "No model is loaded. Try again shortly; if it goes on, the service's log says why.",
    }
    ours = None

    async def sending(message: Message) -> None:
        nonlocal ours
        if (status := message.get("status")) in messages and "json" not in Headers(
            raw=message["headers"]
        ).get("content-type", ""):
            ours = Refusal(status, messages[status]).response()
        if ours:
            message = {**message, "headers": ours.raw_headers, "body": ours.body}
        await send(message)

    return sending


async def _json_body(request: Received, headers: Headers) -> bytes:
    limit = _LARGER_BODIES.get(request.path, limits.BODY_BYTES)
    await request.read(limit)
    if len(request.body) > limit:
        raise Refusal(413, f"The body is over {limit:,} bytes. Send less at a time.")
    kind = headers.get("content-type", "").partition(";")[0].strip().lower()
    if request.body and kind != "application/json":
        raise Refusal(415, "The body must be JSON. Send `Content-Type: application/json`.")
    return bytes(request.body)
