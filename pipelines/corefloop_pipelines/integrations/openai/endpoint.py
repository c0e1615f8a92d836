"""Requests to one address. No proxy, redirect or setting of the client's sends them elsewhere."""

import logging
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import openai

from corefloop.annotation.language_model.prompt import Message
from corefloop.common.errors import CorefloopError
from corefloop_pipelines.integrations.openai.address import KEY, KEY_URLS

logger = logging.getLogger(__name__)
_HEADERS = ("accept", "accept-encoding", "content-length", "content-type", "host", "user-agent")
_TRIES, _LONGEST_PAUSE, _LONGEST_REPLY = 8, 600, 900  # Seconds, but for the first.
_CHARACTERS_A_TOKEN = 4


class Declined(CorefloopError):
    """This request was turned down, perhaps for its length or its words. Another may pass."""


class Stopped(Exception):
    pass


class Endpoint:
    """Threads may share one, and then all wait when it is asked to. `stop` ends the waiting."""

    def __init__(
        self, url: str, model: str, key: str, reply_tokens: int, stop: threading.Event
    ) -> None:
        self._url, self._model, self._key, self._stop = url, model, key, stop
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": reply_tokens}
        self._not_before = 0.0
        self._client = openai.OpenAI(
            base_url=url,
            api_key="set on each request",
            max_retries=0,
            timeout=openai.Timeout(_LONGEST_REPLY, connect=10),
            http_client=openai.DefaultHttpxClient(
                trust_env=False,
                verify=ssl.create_default_context(),
                follow_redirects=False,
                event_hooks={"request": [self._set_headers]},
            ),
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, messages: list[Message]) -> tuple[str, int]:
        """The reply, and the tokens that it cost: as the endpoint counts them, if it does."""
        for attempt in range(1, _TRIES + 1):
            while (pause := self._not_before - time.monotonic()) > 0 and not self._stop.is_set():
                self._stop.wait(pause)
            if self._stop.is_set():
                raise Stopped
            options = self._options
            try:
                return self._complete(messages, options)
            except openai.APIStatusError as error:
                self._recover(error, options, attempt)
            except openai.APIConnectionError as error:
                if attempt > 1 or isinstance(error, openai.APITimeoutError):
                    raise CorefloopError(
                        f"{self._url} did not answer ({type(error.__cause__).__name__}). Check the "
                        "address, and that its server is running. No proxy is used."
                    ) from None
        raise CorefloopError(f"{self._url} went on failing. Try again later.")

    def _complete(self, messages: Any, options: Mapping[str, Any]) -> tuple[str, int]:
        try:
            reply = self._client.chat.completions.create(
                model=self._model, messages=messages, **options
            )
            content: Any = reply.choices[0].message.content or ""
            if isinstance(content, list):  # Of parts, some of which may be thinking.
                content = "".join(part.get("text", "") for part in content)
            size = len(content) + sum(len(message["content"]) for message in messages)
            counted = max(0, int(reply.usage.total_tokens or 0)) if reply.usage else 0
            return content.encode(errors="replace").decode(), counted or size // _CHARACTERS_A_TOKEN
        except (AttributeError, LookupError, TypeError, ValueError):
            raise CorefloopError(
                f"{self._url} did not give a chat completion. Check that it is an "
                "OpenAI-compatible address; those end in /v1."
            ) from None

    def _recover(
        self, error: openai.APIStatusError, options: Mapping[str, Any], attempt: int
    ) -> None:
        """Prepare to try again, or raise an error that has nothing of the key in it."""
        status, body = error.status_code, error.body
        said = str(body.get("message") or "") if isinstance(body, dict) else ""
        said = " ".join((said.replace(self._key, "[key]") if self._key else said).split())[:300]
        if status in (400, 422) and (unwanted := {name for name in options if name in said}):
            self._options = {n: value for n, value in self._options.items() if n not in unwanted}
            return
        pause = _retry_after(error.response.headers) or min(2.0 ** (attempt - 1), 60)
        is_busy = status in (408, 429, 502, 503, 504, 529) and error.code != "insufficient_quota"
        if attempt < (_TRIES if is_busy else 3 * (status == 500)) and pause <= _LONGEST_PAUSE:
            logger.info("%s answered %d. Waiting for %.0f s.", self._url, status, pause)
            self._not_before = max(self._not_before, time.monotonic() + pause)
            return
        problem = f"{self._url} answered {status}{f' ({said})' * bool(said)}."
        if status in (400, 413, 422, 500):
            raise Declined(problem) from None
        if status in (401, 403):  # Its message may quote a part of the key.
            lacking = f"No key was sent: set {KEY}, and on a server list the address in {KEY_URLS}."
            problem = f"{self._url} answered {status}. {f'Check {KEY}.' if self._key else lacking}"
        elif status < 400:
            problem += " Redirects are not followed: give the address that it has moved to."
        elif status == 404:
            problem += " Check the model's name, and that the address ends in /v1."
        raise CorefloopError(problem) from None

    def _set_headers(self, request: Any) -> None:
        """The client adds others from the environment, which may be secrets of another service."""
        for name in set(request.headers) - set(_HEADERS):
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"


def _retry_after(headers: Mapping[str, str]) -> float:
    """Seconds, or 0 if they do not say."""
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0
