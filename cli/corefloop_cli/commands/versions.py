"""`corefloop model`: seeing a model's versions, choosing the one in use, and taking one away."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from corefloop.common.words import counted
from corefloop_cli.commands.options import (
    AsJson,
    ExperimentOption,
    NewFolder,
    VersionOption,
    WorkspaceOption,
    open_workspace,
    tell,
    user_name,
)

app = typer.Typer(no_args_is_help=True, help="List a model's versions, use one, or export one.")


@app.command("list")
def show(
    context: typer.Context,
    as_json: AsJson = False,
    experiment: ExperimentOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Show each version, what it does differently, and which one is in use now."""
    from corefloop_pipelines.leading.versions import list_versions

    found = list_versions(open_workspace(context, workspace), experiment)
    if as_json or not found:
        print(json.dumps(list(map(asdict, found))) if as_json else "No version has been made yet.")
        return
    for one in found:
        print(
            f"{one.experiment} version {one.version}{' (in use)' * one.serves}, made "
            f"{datetime.fromtimestamp(one.made):%Y-%m-%d %H:%M} "
            f"from {counted(one.answers, 'answer')}"
        )
        outcome = [f"At the time: {one.outcome}"] if one.outcome else []
        for line in (*outcome, *one.differences, *(f"Warning: {w}" for w in one.warnings)):
            print(f"  {line}")


@app.command()
def use(
    context: typer.Context,
    version: Annotated[int, typer.Argument(help="A number from `corefloop model list`.")],
    experiment: ExperimentOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Put a version in use. A running service follows, and `corefloop history` records it."""
    from corefloop_pipelines.leading.versions import use_version
    from corefloop_pipelines.runs.records import chosen_run

    opened = open_workspace(context, workspace)
    choice = use_version(opened, experiment, version, user_name())
    name, former = choice.experiment, choice.former
    if former == version:
        print(f"{name} version {version} is in use already.")
    else:
        option = f" --experiment {experiment}" if experiment else ""
        undo = f" To go back: `corefloop model use {former}{option}`." if former else ""
        print(f"{name} version {version} is now in use.{undo}")
    tell("Warning", choice.warnings)
    if (served := chosen_run(opened, None).experiment) != name:
        tell("Note", [f"The service serves {served}, unless it is given `--experiment {name}`."])


@app.command()
def export(
    context: typer.Context,
    output: NewFolder,
    version: VersionOption = None,
    experiment: ExperimentOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a version as a folder for `corefloop.load`, `predict --model` and `init --model`."""
    opened = open_workspace(context, workspace)
    from corefloop_pipelines.admin import outputs
    from corefloop_pipelines.leading.versions import find_version

    chosen = find_version(opened, experiment, version)
    outputs.export_model(opened, chosen.experiment, output, chosen.version)
    print(f"Wrote {chosen.experiment} version {chosen.version} to {output}.")
    tell("Warning", chosen.warnings)
    if version is None:
        tell("Note", outputs.newer_version_notes(opened, experiment))
