"""Label Studio shows nobody a reply of ours, so the log, /status and the overview have to."""

import json
import logging
import re
import threading
from collections.abc import Callable
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corefloop_pipelines.live.missed_webhooks import note_missed
from corefloop_services.app.reception import received
from corefloop_services.app.state import ServiceState
from corefloop_services.schemas import limits

logger = logging.getLogger(__name__)
PREFIX = "/label-studio"
_NAME = "Label Studio"
_PROBLEMS_KEPT = 20
_REPORTING = threading.Lock()
_ABOUT_ANNOTATIONS = re.compile(rb'"action":\s*"ANNOTATION(_CREATED|_UPDATED|S_DELETED)"')


def report(service: ServiceState, subject: str, problem: str) -> None:
    """It replaces the last one on that subject. An empty one only ends that."""
    subject = f"{_NAME} {subject}"
    with _REPORTING:
        service.problems.pop(subject, None)
        if problem:
            service.problems[subject] = f"{subject}: {problem}"
            logger.warning("%s", service.problems[subject])
        ours = [key for key in list(service.problems) if key.startswith(f"{_NAME} ")]
        for key in ours[:-_PROBLEMS_KEPT]:
            del service.problems[key]


class RefusalReporter:
    """Around the guard, since most of what Label Studio loses never reaches a route."""

    def __init__(self, app: ASGIApp, service: Callable[[], ServiceState]) -> None:
        self._app, self._service = app, service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(f"{PREFIX}/"):
            return await self._app(scope, receive, send)
        status = 0

        async def watching(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            if message["type"] == "http.response.body":
                self._note(scope, status, _error(message["body"]) if status >= 400 else "")
            await send(message)

        return await self._app(scope, receive, watching)

    def _note(self, scope: Scope, status: int, error: str) -> None:
        service, route = self._service(), scope["path"].removeprefix(PREFIX)
        if route in ("/health", "/setup", "/predict"):
            report(service, f"at {route}", error and f"A request was refused. {error}")
        elif route == "/webhook" and error and not _is_reported(status, scope):
            if _ABOUT_ANNOTATIONS.search(received(scope).body):
                logger.warning("%s", note_missed(service.workspace, error))
            else:
                logger.warning("%s: A webhook was refused. %s", _NAME, error)


def _is_reported(status: int, scope: Scope) -> bool:
    """The route itself reports what is wrong with an annotation that has reached it."""
    return status in (409, 413, 422) and len(received(scope).body) <= limits.BODY_BYTES


def _error(body: bytes) -> str:
    with suppress(ValueError, KeyError):
        return json.loads(body)["error"]
    return body.decode(errors="replace")
