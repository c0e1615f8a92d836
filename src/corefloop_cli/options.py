"""Options that several commands take."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from corefloop_pipelines.workspace import Workspace

WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        "-w",
        help="The workspace. Default: COREFLOOP_WORKSPACE, else the current folder.",
    ),
]
ExperimentOption = Annotated[
    str | None,
    typer.Option(help="Default: live if it has a model, else the experiment that ran last."),
]


def open_workspace(context: typer.Context, folder: Path | None) -> "Workspace":
    """`-w` may stand before the command's name, or after it."""
    from corefloop_pipelines.workspace import Workspace

    return Workspace.open(folder or context.obj or os.environ.get("COREFLOOP_WORKSPACE") or ".")
