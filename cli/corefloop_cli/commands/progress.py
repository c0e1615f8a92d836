"""Commands that show how a team's project is going."""

import json
from dataclasses import asdict
from datetime import datetime

import typer

from corefloop.common.words import counted
from corefloop_cli.commands.options import AsJson, WorkspaceOption, open_pool, open_workspace
from corefloop_cli.commands.tables import print_outcome, print_table


def progress(
    context: typer.Context, as_json: AsJson = False, workspace: WorkspaceOption = None
) -> None:
    """Show how much is labelled, the score on your dev set, and whether more labelling helps."""
    from corefloop_pipelines.leading.progress import project_progress

    found = project_progress(open_pool(context, workspace))
    if as_json:
        print(json.dumps(asdict(found)))
        return
    print(f"{found.finished:,} of {counted(found.documents, 'document')} finished.")
    for which, part in zip(("latest", "previous"), found.corrections, strict=False):
        print(
            f"The {which} {counted(part.passages, 'passage')} took {part.per_100_mentions:.0f} "
            "corrections for each 100 mentions."
        )
    print(found.dev_set.advice)
    if points := found.learning.points:
        print_table(
            ("Version", "Hours", "F1", "95% interval"),
            (
                (
                    p.version,
                    f"{p.hours:.1f}",
                    f"{p.f1:.1f}",
                    p.high and f"{p.low:.1f} to {p.high:.1f}",
                )
                for p in points
            ),
        )
    print(found.learning.verdict)
    if last := found.last_session:
        print_outcome(last, last.version_in_use)


def history(
    context: typer.Context, as_json: AsJson = False, workspace: WorkspaceOption = None
) -> None:
    """Show who has excluded work, managed documents and chosen versions, the latest first."""
    from corefloop_pipelines.leading import history

    changes = history.history(open_workspace(context, workspace))
    if as_json or not changes:
        print(json.dumps(list(map(asdict, changes))) if as_json else "Nothing has been changed.")
        return
    for change in changes:
        print(f"{datetime.fromtimestamp(change.time):%Y-%m-%d %H:%M}  {change.by} {change.what}.")
