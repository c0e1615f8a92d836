"""`corefloop token`: who may use the service."""

import typer

from corefloop_cli.commands.options import WorkspaceOption, open_workspace

app = typer.Typer(no_args_is_help=True, help="Manage annotators' tokens.")


@app.command()
def create(context: typer.Context, annotator: str, workspace: WorkspaceOption = None) -> None:
    """Print a new token, in place of the annotator's old one. Only its hash is stored."""
    print(open_workspace(context, workspace).tokens.create(annotator))


@app.command()
def revoke(context: typer.Context, annotator: str, workspace: WorkspaceOption = None) -> None:
    """End an annotator's access at once. Their answers stay."""
    open_workspace(context, workspace).tokens.revoke(annotator)
    print(f"Revoked the token of {annotator}.")


@app.command("list")
def list_annotators(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    """Name the annotators who have a token."""
    for annotator in open_workspace(context, workspace).tokens.annotators():
        print(annotator)
