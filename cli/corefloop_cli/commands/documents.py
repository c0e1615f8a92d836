"""`corefloop documents`: how far each has come, and the lead's say over them."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefloop.common.errors import CorefloopError
from corefloop.common.words import counted
from corefloop_cli.commands.options import (
    AsJson,
    Encoding,
    Layer,
    Links,
    TextColumn,
    WorkspaceOption,
    choices,
    open_pool,
    open_workspace,
    user_name,
)
from corefloop_cli.commands.tables import print_table

if TYPE_CHECKING:
    from corefloop_pipelines.queries.pool_documents import PoolDocuments
    from corefloop_pipelines.store.directives import Topic

app = typer.Typer(no_args_is_help=True, help="List and manage the team's documents.")
Ids = Annotated[list[str], typer.Argument(help="As `corefloop documents list` shows them.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take that back.")]


@app.command("list")
def list_documents(
    context: typer.Context, as_json: AsJson = False, workspace: WorkspaceOption = None
) -> None:
    """Show the pool and all that you have added: how much is done, and by whom."""
    from corefloop_pipelines.leading.documents import progress, team_documents

    pool = open_pool(context, workspace)
    found = progress(pool, team_documents(pool))
    if as_json or not found:
        print(json.dumps(list(map(asdict, found))) if as_json else "There are no documents yet.")
        return
    states = ("finished", "held_out", "prioritised", "removed")
    print_table(
        ("Id", "Role", "Tokens", "Done", "By", "Assigned to", "State"),
        (
            (
                *(one.id, one.role, one.tokens, f"{int(100 * one.done)}%"),
                *(", ".join(one.annotators), ", ".join(one.assigned_to)),
                ", ".join(state.replace("_", " ") for state in states if getattr(one, state)),
            )
            for one in found
        ),
    )


@app.command()
def remove(context: typer.Context, ids: Ids, workspace: WorkspaceOption = None) -> None:
    """Take documents out of annotation, training and exports. `erase` destroys one."""
    count = _direct(open_pool(context, workspace), ids, "removed", True)
    print(f"Removed {count}. `documents restore` undoes this, and `documents erase` destroys one.")


@app.command()
def restore(context: typer.Context, ids: Ids, workspace: WorkspaceOption = None) -> None:
    """Put removed documents back, with their answers."""
    print(f"Restored {_direct(open_pool(context, workspace), ids, 'removed', False)}.")


@app.command()
def erase(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="ID")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Destroy a document and its answers, in every file of the workspace. It cannot be undone."""
    opened = open_workspace(context, workspace)
    from corefloop_pipelines.admin import erasing

    if not yes:
        print(*erasing.consequences(opened, name), sep="\n")
        with suppress(typer.Abort):  # There is no input to ask.
            yes = typer.confirm("Erase it?")
    if not yes:
        raise CorefloopError("Nothing was erased. To erase it, answer y, or give --yes.")
    print(*erasing.erase(opened, name, user_name()), sep="\n")


@app.command()
def replace(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="ID")],
    path: Annotated[Path, typer.Argument(help="A file with one document.")],
    text_column: TextColumn = None,
    workspace: WorkspaceOption = None,
    encoding: Encoding = None,
    layer: Layer = None,
    links: Links = None,
) -> None:
    """Add a corrected file in a document's place, and remove the old one."""
    from corefloop.corpus.formats import read_documents
    from corefloop_pipelines.leading.replacing import replace_document

    pool = open_pool(context, workspace)
    chosen = choices(encoding, layer, links, pool.workspace.language)
    reading = read_documents([path], text_column=text_column, choices=chosen)
    print(*replace_document(pool, name, reading, user_name()), sep="\n")


@app.command()
def assign(
    context: typer.Context,
    ids: Ids,
    to: Annotated[list[str] | None, typer.Option(help="An annotator. Repeat it for more.")] = None,
    undo: Undo = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Offer documents to these people alone, and before other work: ID... NAME.

    With --undo, they are taken from those people, or with no name from all who have them.
    """
    from corefloop_pipelines.leading.documents import unassign

    pool = open_pool(context, workspace)
    if not to and len(ids) > 1 and not (undo and ids[-1] in {e.id for e in pool.listings()}):
        to = [ids.pop()]
    if to and undo:
        unassign(pool, ids, to, user_name())
        print(f"Took {counted(len(set(ids)), 'document')} from {', '.join(to)}.")
        return
    if not (to or undo):
        raise CorefloopError("Give a name, or --undo to open the documents to everyone.")
    count = _direct(pool, ids, "assigned", sorted(set(to or ())))
    print(f"Assigned {count} to {', '.join(to)}." if to else f"Opened {count} to everyone.")


@app.command()
def prioritise(
    context: typer.Context, ids: Ids, undo: Undo = False, workspace: WorkspaceOption = None
) -> None:
    """Have these documents finished, in this order, before the model chooses again."""
    count = _direct(open_pool(context, workspace), ids, "prioritised", not undo)
    print(f"{'Stopped prioritising' if undo else 'Prioritised'} {count}.")


@app.command("hold-out")
def hold_out(
    context: typer.Context, ids: Ids, undo: Undo = False, workspace: WorkspaceOption = None
) -> None:
    """Make documents your dev set: they score models, and do not train them."""
    from corefloop_pipelines.leading.dev_set import dev_set

    count = _direct(pool := open_pool(context, workspace), ids, "held_out", not undo)
    print(f"{'Stopped holding out' if undo else 'Held out'} {count}. {dev_set(pool).advice}")


def _direct(pool: "PoolDocuments", ids: list[str], topic: "Topic", value: Any) -> str:
    from corefloop_pipelines.leading.documents import direct

    direct(pool, ids, {topic: value}, user_name())
    return counted(len(set(ids)), "document")
