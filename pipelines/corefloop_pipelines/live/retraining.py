"""Asking the `live` deployment for a session: on demand, or after so many answers."""

import threading
import time
from typing import Literal

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.integrations.prefect.client import (
    has_succeeded,
    is_waiting,
    request_session,
)
from corefloop_pipelines.integrations.prefect.server import is_starting, running_server
from corefloop_pipelines.runs.records import read_runs
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.workspace.folder import Workspace

State = Literal["unavailable", "starting", "idle", "running"]


class Retrainer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._flow_run: str | None = None
        self._has_ended = True
        self._state: State = "starting" if is_starting(workspace) else "unavailable"
        self._answers_when_asked = 0
        self.asked_at = 0.0
        self.has_kept_request = False  # One that was made while `corefloop up` was starting.

    def state(self) -> State:
        """As of the last `follow` or `request`."""
        return self._state

    def request(self, answers: int) -> str | None:
        """The id of the flow run that will do it. One that is still waiting to start serves.

        None while `corefloop up` is starting. `follow` then passes the request on when it can.
        """
        with self._lock:
            if is_starting(self._workspace):
                self.has_kept_request, self._state = True, "starting"
            elif api := running_server(self._workspace):
                self._pass_on(api)
            else:
                raise CorefloopError(
                    "Retraining from the service needs `corefloop up`. Or run `corefloop run live`."
                )
            self._answers_when_asked, self.asked_at = answers, time.time()
            return None if self.has_kept_request else self._flow_run

    def follow(self) -> None:
        """Note how the last session asked for is doing. Raises for as long as that has failed."""
        if is_starting(self._workspace):
            self._state = "starting"
            return
        api = running_server(self._workspace)
        with self._lock:
            try:
                if api and self.has_kept_request:
                    self._pass_on(api)
                if api and self._flow_run and not self._has_ended:
                    self._has_ended = has_succeeded(api, self._flow_run)
            except CorefloopError:
                self._state = "idle"
                raise
            self._state = "unavailable" if not api else "idle" if self._has_ended else "running"

    def request_if_due(self, answers: int, every: int) -> None:
        if not every or answers < self._answers_when_asked + every:
            return
        runs = read_runs(self._workspace, LIVE)
        trained_on = runs[-1].sessions[-1].answers_seen if runs else 0
        if answers >= trained_on + every:
            self.request(answers)

    def _pass_on(self, api: str) -> None:
        if not (self._flow_run and is_waiting(api, self._flow_run)):
            self._flow_run = request_session(api, LIVE)
        self.has_kept_request, self._has_ended, self._state = False, False, "running"
