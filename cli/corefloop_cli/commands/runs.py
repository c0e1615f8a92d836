"""Commands that run the flow in this process."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from corefloop.common.errors import CorefloopError
from corefloop_cli.commands.options import WorkspaceOption, open_workspace
from corefloop_cli.commands.tables import print_run

if TYPE_CHECKING:
    from corefloop_pipelines.workspace.folder import Workspace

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
    advance(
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
    """Train on all gold training documents and people's answers, as the experiment `full`."""
    from corefloop_pipelines.settings.experiment import FULL

    advance(open_workspace(context, workspace), FULL, seed, "all", model)


def advance(
    workspace: "Workspace",
    experiment: str,
    seed: int | None,
    sessions: int | Literal["all"],
    model: str | None = None,
) -> None:
    from corefloop_cli.processes.tools import prefect_in_use
    from corefloop_pipelines.runs.records import read_runs
    from corefloop_pipelines.session.schedule import choose_run, settings_of

    # Bad settings need no server; nor does a finished run, unless a killed one left work behind.
    settings = settings_of(workspace, experiment, model)
    chosen = choose_run(workspace, experiment, settings, seed, same_model=model is not None)
    done: object = []
    if not chosen.finished or any(workspace.scratch("").glob("*.flow-run")):
        checks = "corefloop_pipelines.integrations.great_expectations.project"
        with prefect_in_use(workspace, "corefloop_flows.al_session", checks):
            from corefloop_flows.al_session import al_session

            done = al_session(str(workspace.root), experiment, seed, sessions, model)
    if not done:
        typer.echo(
            "Nothing to do: the run is finished, or has nothing new to learn from.", err=True
        )
    runs = read_runs(workspace, experiment)
    print_run(workspace, next((run for run in runs if run.seed == chosen.seed), runs[-1]))
