"""What happens to a request before BentoML's own layers see it: its body is read, its route named.

The server drops the body of a client that has hung up, and Label Studio hangs up after a second.
So nothing may wait before the body is read. And BentoML keeps metrics for each path that it sees,
so it is shown only the route.
"""

from dataclasses import dataclass, field
from typing import Any

import bentoml
from fastapi.routing import iter_route_contexts
from starlette.routing import BaseRoute, compile_path
from starlette.types import ASGIApp, Receive, Scope, Send

from corefloop_services.schemas import limits

_KEY = "corefloop.received"
_NO_ROUTE = "unknown"


@dataclass
class Received:
    """A request's own path, and as much of its body as has been read."""

    path: str
    _receive: Receive
    body: bytearray = field(default_factory=bytearray)
    _has_more: bool = True

    async def read(self, limit: int) -> None:
        """To the end, or until it is over the limit. A chunked body declares no length."""
        while self._has_more and len(self.body) <= limit:
            message = await self._receive()
            self.body += message.get("body", b"")
            self._has_more = message.get("more_body", False)


def received(scope: Scope) -> Received:
    return scope[_KEY]


class ReceivingService(bentoml.Service):
    """`add_asgi_middleware` can only add layers inside BentoML's."""

    def to_asgi(self, is_main: bool = True) -> Any:
        app: Any = super().to_asgi(is_main)
        mounted = (route for api, *_ in self.mount_apps for route in api.routes)
        app.add_middleware(Reception, routes=[*app.routes, *mounted])
        return app


class Reception:
    def __init__(self, app: ASGIApp, routes: list[BaseRoute]) -> None:
        self._app = app
        paths = [route.path for route in iter_route_contexts(routes) if route.path]
        # Of `/documents/{id}` and `/documents/{id}/text`, the longer is tried first.
        paths.sort(key=lambda path: ("{" in path, -len(path)))
        self._routes = [compile_path(path)[:2] for path in paths]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = Received(scope["path"], receive)
        if scope["type"] == "http":
            await request.read(limits.BODY_BYTES)
        matches = (name for pattern, name in self._routes if pattern.match(request.path))
        shown = {**scope, "path": next(matches, _NO_ROUTE), _KEY: request}
        return await self._app(shown, receive, send)
