"""Commands that run servers until Ctrl-C."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from corefloop.common.errors import CorefloopError
from corefloop_cli.commands.options import ExperimentOption, WorkspaceOption, open_workspace, tell

if TYPE_CHECKING:
    from corefloop_cli.processes.server import Server
    from corefloop_pipelines.workspace.folder import Workspace

Port = Annotated[int, typer.Option(min=1, max=65535)]
Host = Annotated[str, typer.Option(help="The service's address. Any but loopback needs tokens.")]


def serve(
    context: typer.Context,
    port: Port = 3000,
    experiment: ExperimentOption = None,
    host: Host = "127.0.0.1",
    workspace: WorkspaceOption = None,
) -> None:
    """Run the service alone."""
    from corefloop_cli.processes import tools
    from corefloop_pipelines.runs.records import chosen_run

    opened = open_workspace(context, workspace)
    _check_service(opened, host, port)
    if not _has_stand_in(opened, experiment):
        chosen_run(opened, experiment)
    with _until_stopped() as stack:
        service = stack.enter_context(tools.service(opened, host, port, experiment))
        service.wait_for(f"{_address(host, port)}/readyz")
        print(f"Serving at {_address(host, port)}. Ctrl-C stops it.", flush=True)
        _watch(service)


def up(
    context: typer.Context,
    port: Port = 3000,
    mlflow_port: Port = 5000,
    prefect_port: Port = 4200,
    host: Host = "127.0.0.1",
    workspace: WorkspaceOption = None,
) -> None:
    """Run the service, the MLflow UI, and Prefect's server and runner."""
    from filelock import FileLock, Timeout

    from corefloop_cli.processes import tools
    from corefloop_cli.processes.server import LOOPBACK, require_free
    from corefloop_pipelines.integrations.mlflow.address import note_address
    from corefloop_pipelines.integrations.prefect.client import deployed
    from corefloop_pipelines.integrations.prefect.server import (
        api_url,
        starting_lock,
        write_prefect_toml,
    )
    from corefloop_pipelines.runs.records import read_runs
    from corefloop_pipelines.settings.experiment import LIVE
    from corefloop_pipelines.workspace.experiments import experiment_names, load_experiment

    opened = open_workspace(context, workspace)
    if opened.team.prefect:
        raise CorefloopError(
            "team.yaml names a Prefect server, whose workers run the sessions. Use `corefloop "
            "deploy` and `corefloop serve`."
        )
    settings = {name: load_experiment(opened, name) for name in experiment_names(opened)}
    cold, serves_at_once = not read_runs(opened), _has_stand_in(opened, None)
    if cold and not serves_at_once:
        from corefloop_pipelines.session.schedule import choose_run

        choose_run(opened, LIVE, settings[LIVE], None)  # Fails now if there is nothing to train on.
    with _until_stopped() as stack:
        try:
            stack.enter_context(FileLock(opened.scratch("up.lock"), timeout=1))
        except Timeout:
            raise CorefloopError(
                f"`corefloop up` is running for {opened.root}. Stop that first."
            ) from None
        starting = stack.enter_context(starting_lock(opened))
        _check_service(opened, host, port)
        require_free(LOOPBACK, mlflow_port, "--mlflow-port")
        require_free(LOOPBACK, prefect_port, "--prefect-port")
        write_prefect_toml(opened.root, prefect_port)
        typer.echo(f"Starting. The logs are in {opened.scratch('')}.", err=True)
        mlflow_address = _address(LOOPBACK, mlflow_port)
        note_address(opened, mlflow_address)
        service = stack.enter_context(tools.service(opened, host, port, None, mlflow_address))
        if serves_at_once:  # Before the other tools, which would take the processor from it.
            service.wait_for(f"{_address(host, port)}/readyz")
            typer.echo(f"Annotators can begin at {_address(host, port)}.", err=True)
        prefect = stack.enter_context(tools.prefect_server(opened, prefect_port, ui=True))
        runner = stack.enter_context(tools.prefect_runner(opened, prefect_port))
        mlflow = stack.enter_context(tools.mlflow_ui(opened, mlflow_port))
        api = api_url(prefect_port)
        os.environ.update(tools.prefect_environment(opened, api))
        runner.wait_until(lambda: settings.keys() <= set(deployed(api)))
        mlflow.wait_for(f"{mlflow_address}/health")
        if cold:
            doing = "Registering" if serves_at_once else "Training"
            typer.echo(f"{doing} the first model, as the experiment live.", err=True)
            _run_first_session(api, runner)
        starting.release()
        service.wait_for(f"{_address(host, port)}/readyz")
        print(f"Service  {_address(host, port)}\nMLflow   {mlflow_address}")
        print(
            f"Prefect  {_address(LOOPBACK, prefect_port)}\nReady. Ctrl-C stops everything.",
            flush=True,
        )
        _watch(service, prefect, runner, mlflow)


def _has_stand_in(workspace: "Workspace", experiment: str | None) -> bool:
    """Fails if its encoder is out of reach, since the service would go on trying in silence."""
    from corefloop.model.hub import require_encoder
    from corefloop.model.resolver import read_description
    from corefloop_pipelines.runs.initial_models import stand_in

    if folder := stand_in(workspace, experiment):
        settings, description = read_description(folder)
        if description.get("frozen_encoder"):
            require_encoder(settings.encoder)
    return folder is not None


def _run_first_session(api: str, runner: "Server") -> None:
    from corefloop_pipelines.integrations.prefect.client import has_succeeded, request_session
    from corefloop_pipelines.settings.experiment import LIVE

    flow_run = request_session(api, LIVE)
    while not has_succeeded(api, flow_run):
        runner.check()
        time.sleep(1)


def _check_service(workspace: "Workspace", host: str, port: int) -> None:
    from corefloop_cli.processes.server import require_free
    from corefloop_pipelines.workspace.experiments import workspace_settings

    if (
        workspace_settings(workspace).service.needs_tokens(host)
        and not workspace.tokens.are_in_use()
    ):
        raise CorefloopError(
            f"Serving on {host} needs a token for each annotator, and there is none. Make one with "
            "`corefloop token create NAME`."
        )
    if workspace.tokens.are_in_use() and not workspace.tokens.annotators():
        tell("Note", ["Every token is revoked. Nobody gets in before `corefloop token create`."])
    require_free(host, port, "--port")


@contextmanager
def _until_stopped() -> Iterator[ExitStack]:
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:  # As under nohup.
            signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        yield stack


def _watch(*servers: "Server") -> None:
    """Until one of them stops, or the user does."""
    try:
        while True:
            for server in servers:
                server.check()
            time.sleep(0.5)
    finally:
        for server in servers:
            server.release()


def _address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
