"""`corefloop token`: who may use the service."""

from enum import StrEnum
from typing import Annotated

import typer

from corefloop_cli.commands.options import WorkspaceOption, open_workspace, tell

app = typer.Typer(no_args_is_help=True, help="Manage annotators' tokens.")


class Role(StrEnum):
    ANNOTATOR = "annotator"
    LEAD = "lead"


@app.command()
def create(
    context: typer.Context,
    annotator: str,
    workspace: WorkspaceOption = None,
    role: Annotated[
        Role | None,
        typer.Option(
            case_sensitive=False, help="Default: that of their old token, else annotator."
        ),
    ] = None,
) -> None:
    """Print a new token, in place of the annotator's old one. Only its hash is stored."""
    from corefloop_pipelines.store.tokens import TokenRole

    tokens = open_workspace(context, workspace).tokens
    leads = tokens.leads()
    print(tokens.create(annotator, TokenRole(role) if role else None))
    _tell_of_roles(leads, tokens.leads())


@app.command()
def revoke(context: typer.Context, annotator: str, workspace: WorkspaceOption = None) -> None:
    """End an annotator's access at once. Their answers stay."""
    tokens = open_workspace(context, workspace).tokens
    leads = tokens.leads()
    tokens.revoke(annotator)
    print(f"Revoked the token of {annotator}.")
    _tell_of_roles(leads, tokens.leads())


@app.command("list")
def list_annotators(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    """Name the annotators who have a token."""
    for annotator in open_workspace(context, workspace).tokens.annotators():
        print(annotator)


def _tell_of_roles(leads_before: list[str], leads: list[str]) -> None:
    if bool(leads) != bool(leads_before):
        who = "Only leads can now" if leads else "There is no lead left, so everyone can"
        tell("Note", [f"{who} settle disputes, exclude work, manage documents and retrain."])
