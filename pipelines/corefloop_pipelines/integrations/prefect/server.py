"""Where a workspace's Prefect server is."""

import os
import tomllib
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from corefloop.common.files import write_atomically
from corefloop_pipelines.integrations.prefect.client import is_healthy
from corefloop_pipelines.integrations.probing import responds
from corefloop_pipelines.workspace.folder import Workspace

DEFAULT_PORT = 4200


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
        return url if is_healthy(url) else None
    if not _is_held(FileLock(workspace.scratch("up.lock"))):
        return None
    url = _noted_api(workspace)
    return url if responds(f"{url}/health") else None


def starting_lock(workspace: Workspace) -> FileLock:
    """Held by `corefloop up` until it can take a request for a session."""
    return FileLock(workspace.scratch("up-starting.lock"))


def is_starting(workspace: Workspace) -> bool:
    return not workspace.team.prefect and _is_held(starting_lock(workspace))


def flow_run_address(workspace: Workspace, flow_run: str) -> str:
    """Its page. `corefloop up` shows the runs of `corefloop run` too, as they share a database."""
    api = workspace.team.prefect or _noted_api(workspace)
    page = os.environ.get("PREFECT_UI_URL") or api.rstrip("/").removesuffix("/api")
    return f"{page.rstrip('/')}/runs/flow-run/{flow_run}"


def _is_held(lock: FileLock) -> bool:
    try:
        with lock.acquire(timeout=0.05):  # Another look may hold it.
            return False
    except Timeout:
        return True


def _noted_api(workspace: Workspace) -> str:
    with suppress(OSError, ValueError, KeyError):
        return tomllib.loads((workspace.root / "prefect.toml").read_text())["api"]["url"]
    return api_url(DEFAULT_PORT)
