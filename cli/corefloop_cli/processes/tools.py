"""How each tool's server is started for a workspace."""

import os
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib import import_module

from filelock import FileLock

from corefloop.common.cores import usable_cores
from corefloop_cli.processes.server import LOOPBACK, Server, free_port, started
from corefloop_pipelines.integrations.prefect.client import deployed, flush_logs
from corefloop_pipelines.integrations.prefect.server import api_url, running_server
from corefloop_pipelines.settings.team import with_driver
from corefloop_pipelines.workspace.folder import Workspace

_SHARED_MEMORY = "/dev/shm"


def prefect_environment(workspace: Workspace, url: str) -> dict[str, str]:
    home = workspace.root / ".prefect"
    return {
        "PREFECT_HOME": str(home),
        "PREFECT_API_URL": url,
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(workspace.scratch("prefect-ui")),
        "PREFECT_LOGGING_EXTRA_LOGGERS": "corefloop,corefloop_pipelines",
        "NO_PROXY": ",".join(filter(None, [os.environ.get("NO_PROXY"), LOOPBACK])),
    }


@contextmanager
def prefect_in_use(workspace: Workspace, *preloaded: str) -> Iterator[None]:
    """Point this process at the workspace's Prefect server, starting one if there is none.

    The modules `preloaded` are imported while that starts.
    """
    url = workspace.team.prefect or os.environ.get("PREFECT_API_URL") or running_server(workspace)
    port = free_port()
    if own := not workspace.team.prefect and os.environ.get("PREFECT_API_URL"):
        os.environ.setdefault("PREFECT_UI_URL", own.rstrip("/").removesuffix("/api"))
    os.environ.update(prefect_environment(workspace, url or api_url(port)))
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    if workspace.team.prefect:
        deployed(workspace.team.prefect)  # Fails clearly if it is down, or refuses the login.
    with ExitStack() as stack, ThreadPoolExecutor(1) as background:
        loaded = background.map(import_module, ("prefect", *preloaded))
        if not url:
            print("Starting Prefect.", file=sys.stderr)
            stack.enter_context(prefect_server(workspace, port, ui=False))
        list(loaded)
        stack.callback(flush_logs)
        yield


@contextmanager
def cluster_in_use(workspace: Workspace) -> Iterator[None]:
    """Use the team's Dask cluster, if it has one, for work that is not a session."""
    if not workspace.team.dask:
        yield
        return
    with prefect_in_use(workspace):
        from corefloop_flows.cluster import using_dask

        with using_dask(workspace.team.dask):
            yield


@contextmanager
def prefect_server(workspace: Workspace, port: int, *, ui: bool) -> Iterator[Server]:
    """Ready when it is yielded. Starts take turns, as each may migrate the one database."""
    arguments = [
        "prefect",
        "server",
        "start",
        "--host",
        LOOPBACK,
        "--port",
        port,
        "--ui" if ui else "--no-ui",
    ]
    environment = prefect_environment(workspace, api_url(port))
    if database := workspace.team.prefect_database:
        environment["PREFECT_SERVER_DATABASE_CONNECTION_URL"] = with_driver(database, "asyncpg")
    environment["PREFECT_SERVER_DATABASE_MIGRATE_ON_START"] = "true"
    environment["PREFECT_SERVER_REGISTER_BLOCKS_ON_START"] = str(ui)  # Only its page uses them.
    environment["PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT"] = "false"
    # By default any web page could call it, and it runs code.
    environment["PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS"] = (
        f"http://{LOOPBACK}:{port},http://localhost:{port}"
    )
    with ExitStack() as stack:
        with FileLock(workspace.scratch("prefect-start.lock")):
            server = stack.enter_context(started(workspace, "Prefect", arguments, environment))
            server.wait_for(f"{api_url(port)}/health")
        yield server


def prefect_runner(workspace: Workspace, port: int) -> AbstractContextManager[Server]:
    environment = {**prefect_environment(workspace, api_url(port)), **_half_the_cores()}
    return started(
        workspace, "Prefect runner", ["corefloop_flows.deployments", workspace.root], environment
    )


def mlflow_ui(workspace: Workspace, port: int) -> AbstractContextManager[Server]:
    from corefloop_pipelines.integrations.mlflow.tracking_store import (
        artifact_root,
        connect,
        tracking_uri,
    )

    connect(workspace)
    arguments = [
        *("mlflow", "server", "--host", LOOPBACK, "--port", port, "--workers", 1),
        *("--app-name", "corefloop", "--backend-store-uri", tracking_uri(workspace)),
        *("--default-artifact-root", artifact_root(workspace), "--no-serve-artifacts"),
    ]
    return started(workspace, "MLflow", arguments, {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"})


@contextmanager
def service(
    workspace: Workspace, host: str, port: int, experiment: str | None, mlflow: str = ""
) -> Iterator[Server]:
    arguments = [
        "bentoml",
        "serve",
        "corefloop_services.service:Corefloop",
        "--host",
        host,
        "--port",
        port,
    ]
    environment = {
        "BENTOML_DO_NOT_TRACK": "true",
        "PREFECT_HOME": str(workspace.root / ".prefect"),
        "COREFLOOP_WORKSPACE": str(workspace.root),
        "COREFLOOP_EXPERIMENT": experiment or "",
        "COREFLOOP_HOST": host,
        "COREFLOOP_MLFLOW": mlflow,
        **_half_the_cores(),
    }
    # BentoML maps its metrics' files into memory. On a full disk, counting a request would kill it.
    in_memory = _SHARED_MEMORY if os.access(_SHARED_MEMORY, os.W_OK) else None
    with (
        tempfile.TemporaryDirectory(prefix="corefloop-", dir=in_memory) as home,
        started(workspace, "Service", arguments, {**environment, "BENTOML_HOME": home}) as server,
    ):
        yield server


def _half_the_cores() -> dict[str, str]:
    """Serving and training share the machine, and torch's threads stall badly when they compete."""
    return {"OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", str(max(1, usable_cores() // 2)))}
