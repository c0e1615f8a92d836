"""The command that packages a model to serve elsewhere."""

import typer

from corefloop_cli.commands.options import (
    ExperimentOption,
    VersionOption,
    WorkspaceOption,
    open_workspace,
    tell,
)


def bento(
    context: typer.Context,
    experiment: ExperimentOption = None,
    version: VersionOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Build a bento of one model version, which serves with no workspace and no network."""
    opened = open_workspace(context, workspace)
    from corefloop_pipelines.admin import outputs
    from corefloop_services.standalone.building import build_bento

    typer.echo("Copying the model and its encoder.", err=True)
    tag = build_bento(opened, experiment, version)
    print(f"Built the bento {tag}")
    print(f"  bentoml serve {tag} --host 127.0.0.1\n  bentoml containerize {tag}")
    if version is None:
        tell("Note", outputs.newer_version_notes(opened, experiment))
