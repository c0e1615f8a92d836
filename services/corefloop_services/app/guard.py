"""Checks on every request before it reaches a route: Host, Origin, token, content type and size."""

from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from socket import gethostname

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corefloop_pipelines.settings.service import is_loopback
from corefloop_services.app.state import ServiceState
from corefloop_services.schemas import limits
from corefloop_services.schemas.refusal import Refusal

_OPEN_PATHS = ("/", "/readyz", "/livez", "/healthz", "/docs.json")  # None shows a user's data.


class Guard:
    """Puts the token's owner, or None, in `request.state.annotator`."""

    def __init__(self, app: ASGIApp, service: Callable[[], ServiceState]) -> None:
        self._app, self._service = app, service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            self._check_host_and_origin(Headers(scope=scope))
        except Refusal as refusal:
            return await refusal.response()(scope, receive, send)
        origins = self._service().settings.allowed_origins
        cors = CORSMiddleware(self._admit, origins, ["*"], ["authorization", "content-type"])
        return await cors(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        try:
            annotator = await self._authenticate(headers, scope["path"])
            body = await _read_body(headers, receive)
        except Refusal as refusal:
            return await refusal.response()(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        scope = {**scope, "state": {"annotator": annotator}}
        return await self._app(scope, replay, _with_our_errors(send, scope["path"]))

    def _check_host_and_origin(self, headers: Headers) -> None:
        service, host = self._service(), headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        known = is_loopback(name) or name in map(str.lower, service.settings.allowed_hosts)
        if not is_loopback(service.host):  # A bare address cannot be rebound by a web page's DNS.
            known = (
                known or name in (service.host.lower(), gethostname().lower()) or _is_address(name)
            )
        if not known:
            raise Refusal(
                403, f"The host {name!r} is not allowed. Add it to service.allowed_hosts."
            )
        origin = headers.get("origin")
        if origin not in (
            None,
            f"http://{host}",
            f"https://{host}",
            *service.settings.allowed_origins,
        ):
            raise Refusal(
                403, f"The origin {origin!r} is not allowed. Add it to service.allowed_origins."
            )

    async def _authenticate(self, headers: Headers, path: str) -> str | None:
        service = self._service()
        if (token := _token(headers)) is not None:
            if owner := await run_in_threadpool(service.workspace.tokens.owner, token):
                return owner
            raise Refusal(
                401, "The token is unknown or revoked. Get one from `corefloop token create`."
            )
        if service.settings.needs_tokens(service.host) and not _is_open(path):
            raise Refusal(401, "This service needs a token. Send `Authorization: Bearer TOKEN`.")
        return None


def _is_open(path: str) -> bool:
    return path in _OPEN_PATHS or path.startswith("/page/")


def _token(headers: Headers) -> str | None:
    """A bearer token; or the password of basic authentication, which is all some tools can send."""
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(credentials).decode().partition(":")[2]
    return credentials.strip() if scheme.lower() in ("basic", "bearer") else None


def _with_our_errors(send: Send, path: str) -> Send:
    """BentoML answers an unknown path in plain text."""
    unknown = Refusal(404, f"There is no route {path}. /docs.json describes the routes.").response()
    replaced = False

    async def sending(message: Message) -> None:
        nonlocal replaced
        if message.get("status") == 404:
            replaced = "json" not in Headers(raw=message["headers"]).get("content-type", "")
        if replaced:
            message = {**message, "headers": unknown.raw_headers, "body": unknown.body}
        await send(message)

    return sending


async def _read_body(headers: Headers, receive: Receive) -> bytes:
    """Counted as it comes, since a chunked body declares no length."""
    too_large = Refusal(413, f"The body is over {limits.BODY_BYTES:,} bytes. Send less at a time.")
    if int(headers.get("content-length", 0)) > limits.BODY_BYTES:
        raise too_large
    body, more = bytearray(), True
    while more:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
        if len(body) > limits.BODY_BYTES:
            raise too_large
    if (
        body
        and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json"
    ):
        raise Refusal(415, "The body must be JSON. Send `Content-Type: application/json`.")
    return bytes(body)


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
