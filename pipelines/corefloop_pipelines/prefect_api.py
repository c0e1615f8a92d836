"""Finding a workspace's Prefect server, and asking it for a session."""

import os
import time
import tomllib
import uuid
from functools import cache
from pathlib import Path
from typing import Any

import httpx
from filelock import FileLock, Timeout

from corefloop.errors import CorefloopError
from corefloop.files import write_atomically
from corefloop_pipelines.workspace import Workspace

DEFAULT_PORT = 4200
FLOW = "al-session"
_BUSY = (429, 502, 503)  # Prefect sends 503 whenever two writers meet in its database.
_PAUSES = (0.1, 0.2, 0.5, 1, 2, 4, 8, 16)


def api_url(port: int) -> str:
    return f"http://127.0.0.1:{port}/api"


def write_prefect_toml(folder: Path, port: int = DEFAULT_PORT) -> None:
    write_atomically(
        folder / "prefect.toml",
        "# Points `prefect` at the server of `corefloop up`. With none running, a command fails\n"
        "# rather than queue a run on a temporary server that nothing will execute.\n"
        f'[api]\nurl = "{api_url(port)}"\n\n'
        "[server]\nanalytics_enabled = false\n\n"
        "[server.ephemeral]\nenabled = false\n\n"
        "[cloud]\nenable_orchestration_telemetry = false\n",
    )


def running_server(workspace: Workspace) -> str | None:
    """The API of the team's server, or that of `corefloop up`, if it is running."""
    if url := workspace.team.prefect:
        return url if responds(f"{url}/health") else None
    try:
        with FileLock(workspace.scratch("up.lock"), timeout=0.05):  # Another look may hold it.
            return None
    except Timeout:
        url = tomllib.loads((workspace.root / "prefect.toml").read_text())["api"]["url"]
    return url if responds(f"{url}/health") else None


def deployment_url(api: str, experiment: str) -> str:
    return f"{api}/deployments/name/{FLOW}/{experiment}"


def request_session(api: str, experiment: str) -> str:
    """As `prefect deployment run` does, without Prefect's slow import. Gives the flow run's id."""
    deployment = _call("GET", deployment_url(api, experiment))
    once = {"idempotency_key": str(uuid.uuid4())}  # However often the request is sent.
    return _call("POST", f"{api}/deployments/{deployment['id']}/create_flow_run", json=once)["id"]


def deployed(api: str) -> list[str]:
    """The experiments that have a deployment."""
    wanted = {"flows": {"name": {"any_": [FLOW]}}}
    return [found["name"] for found in _call("POST", f"{api}/deployments/filter", json=wanted)]


def has_succeeded(api: str, flow_run: str) -> bool:
    """False while the flow run is under way; an error if it has failed."""
    state = _call("GET", f"{api}/flow_runs/{flow_run}")["state"]
    if state["type"] in ("FAILED", "CRASHED", "CANCELLED"):
        raise CorefloopError(f"The session ended as {state['name']}: {state['message']}")
    return state["type"] == "COMPLETED"


def is_waiting(api: str, flow_run: str) -> bool:
    return _call("GET", f"{api}/flow_runs/{flow_run}")["state"]["type"] in ("SCHEDULED", "PENDING")


def responds(url: str) -> bool:
    try:
        return _client().get(url, timeout=5).is_success
    except httpx.HTTPError:
        return False


def _call(method: str, url: str, **arguments: Any) -> Any:
    """Asks again for half a minute while the server says that it is busy."""
    if login := os.environ.get("PREFECT_API_AUTH_STRING"):
        arguments["auth"] = tuple(login.partition(":")[::2])
    try:
        for pause in (0, *_PAUSES):
            time.sleep(pause)
            response = _client().request(method, url, timeout=60, **arguments)
            if response.status_code not in _BUSY:
                break
        return response.raise_for_status().json()
    except httpx.HTTPError as error:
        raise CorefloopError(
            f"Prefect did not answer {url}: {error}. Check its server, or restart `corefloop up`."
        ) from None


@cache
def _client() -> httpx.Client:
    """Making one loads every certificate, which is slow. Local servers need no proxy."""
    return httpx.Client(trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))
