"""`corefloop label-studio`: for a team that annotates there."""

import os
from typing import Annotated

import typer

from corefloop_cli.commands.options import WorkspaceOption, open_workspace, tell

app = typer.Typer(no_args_is_help=True, help="Work with a project in Label Studio.")


@app.command("catch-up")
def catch_up(
    context: typer.Context,
    project: Annotated[str, typer.Argument(help="Such as http://127.0.0.1:8080/projects/1.")],
    sender: Annotated[
        str | None,
        typer.Option("--as", help="Whose token Label Studio sends. Default: as in its webhooks."),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Record the annotations, updates and deletions that never arrived.

    LABEL_STUDIO_API_KEY holds an access token of Label Studio's. Nothing there is changed.
    """
    opened = open_workspace(context, workspace)
    from corefloop_services.label_studio import catching_up, fetching

    remote = fetching.RemoteProject(project, os.environ.get(fetching.KEY_VARIABLE, ""))
    done = catching_up.catch_up(opened, remote, sender)
    tell("Note", done.notes)
    tell("Not recorded", done.refused)
    print(
        f"Annotations recorded: {done.outcomes['recorded']}. "
        f"Withdrawn: {done.outcomes['retracted']}. Refused: {len(done.refused)}."
    )
    if done.refused:
        raise typer.Exit(1)
