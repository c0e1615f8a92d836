"""Commands that run the flow in this process."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from corefloop.errors import CorefloopError
from corefloop_cli.options import WorkspaceOption, open_workspace
from corefloop_cli.tables import print_run

if TYPE_CHECKING:
    from corefloop_pipelines.workspace import Workspace

Seed = Annotated[
    int | None,
    typer.Option(min=0, help="Default: continue the unfinished run, or start a new one."),
]


def run(
    context: typer.Context,
    experiment: Annotated[
        str, typer.Argument(help="A file in the workspace's experiments folder.")
    ],
    sessions: Annotated[
        str, typer.Option(help="A number, or all. Session 0 comes with the first.")
    ] = "1",
    seed: Seed = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Advance an experiment."""
    if sessions != "all" and not sessions.isdecimal():
        raise CorefloopError(f"--sessions cannot be {sessions!r}. Give a number, or all.")
    _advance(
        open_workspace(context, workspace),
        experiment,
        seed,
        "all" if sessions == "all" else int(sessions),
    )


def train(
    context: typer.Context,
    model: Annotated[
        str | None, typer.Option(help="fast, accurate or allennlp. Default: the settings'.")
    ] = None,
    seed: Seed = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Train on all gold training documents, as the experiment `full`."""
    from corefloop_pipelines.experiments import FULL

    _advance(open_workspace(context, workspace), FULL, seed, "all", model)


def _advance(
    workspace: "Workspace",
    experiment: str,
    seed: int | None,
    sessions: int | Literal["all"],
    model: str | None = None,
) -> None:
    from corefloop_cli.processes import tools
    from corefloop_cli.processes.server import free_port
    from corefloop_pipelines.experiments import load_experiment
    from corefloop_pipelines.prefect_api import api_url, running_server
    from corefloop_pipelines.runs import choose_run

    # Bad settings and finished runs need no server.
    settings = load_experiment(workspace, experiment, model)
    chosen = choose_run(workspace, experiment, settings, seed, same_model=model is not None)
    done = []
    if not chosen.finished:
        with ExitStack() as stack, ThreadPoolExecutor(1) as background:
            url = os.environ.get("PREFECT_API_URL") or running_server(workspace)
            port = free_port()
            os.environ.update(tools.prefect_environment(workspace, url or api_url(port)))
            os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
            flows = background.submit(import_module, "corefloop_flows.al_session")
            if not url:
                typer.echo("Starting Prefect.", err=True)
                stack.enter_context(tools.prefect_server(workspace, port, ui=False))
            stack.callback(_flush_logs)
            done = flows.result().al_session(str(workspace.root), experiment, seed, sessions, model)
    if not done:
        typer.echo(
            "Nothing to do: the run is finished, or has nothing new to learn from.", err=True
        )
    print_run(choose_run(workspace, experiment, settings, chosen.seed))


def _flush_logs() -> None:
    """Prefect sends a run's log and events in the background: wait, while its server is there."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=10)
    EventsWorker.drain_all(timeout=10)
