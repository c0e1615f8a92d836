"""`corefloop annotators`: each person's work, how far they agree, and excluding someone."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from corefloop.common.errors import CorefloopError
from corefloop.common.words import counted
from corefloop_cli.commands.options import AsJson, WorkspaceOption, open_pool, user_name
from corefloop_cli.commands.tables import print_table

app = typer.Typer(no_args_is_help=True, help="See people's work, and take it out of the labels.")


@app.command("list")
def list_annotators(
    context: typer.Context, as_json: AsJson = False, workspace: WorkspaceOption = None
) -> None:
    """Show the work and time of everyone who has answered or has a token."""
    from corefloop_pipelines.leading.annotators import annotators
    from corefloop_pipelines.leading.figures import TeamFigures

    pool = open_pool(context, workspace)
    people = annotators(pool.workspace, pool.answers, TeamFigures(pool.answers, pool.live.times))
    if as_json or not people:
        print(json.dumps(list(map(asdict, people))) if as_json else "Nobody has answered yet.")
        return
    print_table(
        ("Name", "Role", "Passages", "Questions", "Mentions", "Hours", "Changes/100", "Excluded"),
        (
            (
                *(one.name, one.role, one.passages, one.questions, one.mentions),
                *(f"{one.hours:.2f}", _figure(one.changes)),
                counted(one.excluded_answers, "answer") if one.excluded else "",
            )
            for one in people
        ),
    )


@app.command()
def agreement(
    context: typer.Context, as_json: AsJson = False, workspace: WorkspaceOption = None
) -> None:
    """Show how far each two people agree, in their first and independent answers."""
    from corefloop_pipelines.leading.figures import TeamFigures

    pool = open_pool(context, workspace)
    pairs = TeamFigures(pool.answers, pool.live.times).agreement().items()
    if as_json:
        print(json.dumps([{"annotators": people, **asdict(one)} for people, one in pairs]))
    elif not pairs:
        print("Nothing has gone to two people yet. Set service.overlap in corefloop.yaml.")
    else:
        print_table(
            ("Annotators", "Passages", "Mention F1", "Link F1", "Questions", "Same verdict, %"),
            (
                (
                    *(" and ".join(people), one.passages),
                    *(_figure(one.mention_f1), _figure(one.link_f1), one.verdicts.questions),
                    _figure(one.verdicts.observed and 100 * one.verdicts.observed),
                )
                for people, one in pairs
            ),
        )


@app.command()
def exclude(
    context: typer.Context,
    name: str,
    since: Annotated[
        str | None, typer.Option(help="A local date or time: 2026-03-31, or '2026-03-31 14:00'.")
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Take a person's work out of the labels. The log keeps it."""
    from corefloop_pipelines.leading import annotators

    try:
        start = None if since is None else datetime.fromisoformat(since.strip())
    except ValueError:
        raise CorefloopError(
            f"--since cannot be {since!r}. Give the year first, as in 2026-03-31."
        ) from None
    pool = open_pool(context, workspace)
    count = annotators.exclude(pool.workspace, pool.answers, name, start, user_name())
    print(f"Excluded {counted(count, 'answer')} of {name}, and any that follow.")
    print("The next session trains without them. `corefloop annotators include` undoes this.")


@app.command()
def include(context: typer.Context, name: str, workspace: WorkspaceOption = None) -> None:
    """Put an excluded person's work back."""
    from corefloop_pipelines.leading import annotators

    pool = open_pool(context, workspace)
    count = annotators.include(pool.workspace, pool.answers, name, user_name())
    print(f"Put back {counted(count, 'answer')} of {name}. All of their work counts.")


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"
