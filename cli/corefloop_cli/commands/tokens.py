"""`corefloop token`: who may use the service."""

from enum import StrEnum
from typing import Annotated

import typer

from corefloop_cli.commands.options import WorkspaceOption, open_workspace, tell

app = typer.Typer(no_args_is_help=True, help="Manage annotators' tokens.")
_LEADING = "settle disputes, exclude work, manage documents and retrain"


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
    were_in_use, all_could_lead = tokens.are_in_use(), tokens.may_lead(None)
    print(tokens.create(annotator, TokenRole(role) if role else None))
    notes = []
    if not were_in_use:
        notes.append("From now on everyone needs a token to use the service, on this machine too.")
    if tokens.may_lead(None):
        notes.append(f"Nobody has `--role lead`, so everyone with a token can {_LEADING}.")
    elif all_could_lead:
        notes.append(f"Only leads can now {_LEADING}.")
    elif role is None and annotator in tokens.leads():
        notes.append(f"{annotator} is a lead, as before. `--role annotator` changes that.")
    tell("Note", notes)


@app.command()
def revoke(context: typer.Context, annotator: str, workspace: WorkspaceOption = None) -> None:
    """End an annotator's access at once. Their answers stay."""
    tokens = open_workspace(context, workspace).tokens
    was_lead = annotator in tokens.leads()
    tokens.revoke(annotator)
    print(f"Revoked the token of {annotator}.")
    if not tokens.annotators():
        tell("Note", ["No token is left, so nobody can use the service until you create one."])
    elif was_lead and not tokens.leads():
        tell("Note", [f"No lead is left, so nobody can {_LEADING} through the service."])


@app.command()
def clear(
    context: typer.Context,
    workspace: WorkspaceOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Forget every token, to work alone again: the service then trusts anyone on this machine."""
    tokens = open_workspace(context, workspace).tokens
    if not yes:
        question = "Anyone on this machine could then read and change everything, under any name."
        typer.confirm(f"{question} Forget every token?", abort=True, err=True)
    tokens.clear()
    print("Forgot every token.")


@app.command("list")
def list_annotators(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    """Name the annotators who have a token."""
    for annotator in open_workspace(context, workspace).tokens.annotators():
        print(annotator)
