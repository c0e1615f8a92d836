"""Reading a project through Label Studio's API."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.settings.service import is_loopback
from corefloop_services.label_studio.messages import AnnotatedTask, Project, TaskPage

Reply = TypeVar("Reply", bound=BaseModel)
KEY_VARIABLE = "LABEL_STUDIO_API_KEY"
_PROJECT_PAGE = re.compile(r"(https?://[^/@\s]+(?:/\S*?)?)/projects/([0-9]+)(?:[/?#].*)?")
_TASKS_AT_ONCE = 100


class RemoteProject:
    """`address` is that of any of its pages, and `key` a personal access token or a legacy one."""

    def __init__(self, address: str, key: str) -> None:
        if not (match := _PROJECT_PAGE.fullmatch(address.strip())):
            raise CorefloopError(
                "That is not a project's address. Copy it from the browser, such as "
                "http://127.0.0.1:8080/projects/1."
            )
        if not re.fullmatch(r"[\w.=-]+", key := key.strip(), re.ASCII):
            raise CorefloopError(
                f"Set {KEY_VARIABLE} to an access token from Label Studio's Account & Settings."
            )
        self._site, self._id, self._key = match[1], int(match[2]), key
        self._authorization = f"Token {key}"

    def project(self) -> Project:
        return self._read(Project, f"projects/{self._id}/")

    def tasks(self) -> Iterator[AnnotatedTask]:
        query = {"project": self._id, "fields": "all", "page_size": _TASKS_AT_ONCE}
        for number in count(1):
            page = self._read(TaskPage, "tasks/", **query, page=number, resolve_uri=False)
            yield from page.tasks
            if number * _TASKS_AT_ONCE >= page.total:
                return

    def lacks(self, annotation: int) -> bool:
        return self._get(f"annotations/{annotation}/").status_code == 404

    def _read(self, shape: type[Reply], path: str, **query: Any) -> Reply:
        reply = self._get(path, **query)
        try:
            return shape.model_validate_json(reply.raise_for_status().content)
        except (httpx.HTTPStatusError, ValidationError):
            raise CorefloopError(
                f"{self._site} did not give /api/{path} (status {reply.status_code}). Check the "
                "project's address, and that the token's owner can open it."
            ) from None

    def _get(self, path: str, **query: Any) -> httpx.Response:
        """A personal access token is first exchanged for one that lasts a few minutes."""
        reply = self._send("GET", path, params=query)
        if reply.status_code == 401:
            self._authorization = ""
            renewal = self._send("POST", "token/refresh/", json={"refresh": self._key})
            if not renewal.is_success:
                raise CorefloopError(
                    f"{self._site} refuses the token in {KEY_VARIABLE}. Make a personal access "
                    "token in its Account & Settings."
                )
            self._authorization = f"Bearer {renewal.json()['access']}"
            reply = self._send("GET", path, params=query)
        return reply

    def _send(self, method: str, path: str, **content: Any) -> httpx.Response:
        headers = {"Authorization": self._authorization} if self._authorization else {}
        try:
            url = httpx.URL(f"{self._site}/api/{path}")
            return httpx.request(
                method,
                url,
                headers=headers,
                timeout=httpx.Timeout(300, connect=10),
                trust_env=not is_loopback(url.host),
                **content,
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise CorefloopError(
                f"Cannot reach Label Studio at {self._site}: {error}. Check that it is running."
            ) from None
