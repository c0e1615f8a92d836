"""Who may use a workspace's service: the checks on a request's Host, Origin and token."""

from collections.abc import Callable
from ipaddress import ip_address
from socket import gethostname

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from corefloop_pipelines.settings.service import is_loopback
from corefloop_services.app.admission import Admission, host_name, is_local
from corefloop_services.app.state import ServiceState
from corefloop_services.schemas.refusal import Refusal


class Guard(Admission):
    def __init__(self, app: ASGIApp, service: Callable[[], ServiceState]) -> None:
        super().__init__(app)
        self._service = service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await super().__call__(scope, receive, send)
        try:
            self._check_host_and_origin(Headers(scope=scope))
        except Refusal as refusal:
            return await refusal.response()(scope, receive, send)
        origins = self._service().settings.allowed_origins
        cors = CORSMiddleware(super().__call__, origins, ["*"], ["authorization", "content-type"])
        return await cors(scope, receive, send)

    async def identify(self, scope: Scope, token: str | None) -> str | None:
        """The token's owner. Only one person alone, on this machine, can do without a token."""
        service = self._service()
        tokens = service.workspace.tokens
        if token is not None:
            if owner := await run_in_threadpool(tokens.owner, token):
                return owner
            raise Refusal(
                401, "The token is unknown or revoked. Get one from `corefloop token create`."
            )
        if (
            service.settings.needs_tokens(service.host)
            or not is_local(scope)
            or await run_in_threadpool(tokens.are_in_use)
        ):
            raise Refusal(
                401,
                "This service needs a token. Send `Authorization: Bearer TOKEN`, with one from "
                "`corefloop token create`.",
            )
        return None

    def _check_host_and_origin(self, headers: Headers) -> None:
        service, host, name = self._service(), headers.get("host", "").lower(), host_name(headers)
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


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
