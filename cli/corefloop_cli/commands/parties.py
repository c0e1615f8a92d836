"""`corefloop find` and `corefloop parties`: a company or a person across documents."""

import json
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefloop.common.words import counted
from corefloop_cli.commands.options import AsJson, WorkspaceOption, open_pool, user_name
from corefloop_cli.commands.tables import print_table

if TYPE_CHECKING:
    from corefloop_pipelines.live.entity_index import EntityIndex
    from corefloop_pipelines.live.parties import Move

app = typer.Typer(no_args_is_help=True, help="Say which parties of different documents are one.")
Party = Annotated[str, typer.Argument(help="Its name, or the id that `corefloop find` shows.")]


def find(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(help="A name, a defined term, or a party's id.")],
    mentions: Annotated[int, typer.Option(min=0, help="How many of each to show in context.")] = 3,
    as_json: AsJson = False,
    workspace: WorkspaceOption = None,
) -> None:
    """List each document in which a company or a person appears, with its term and mentions."""
    from corefloop_pipelines.live import parties

    index = _index(context, workspace)
    found = parties.find(index, " ".join(words))
    if as_json or not found:
        nothing = f"No document has an entity called {' '.join(words)!r}."
        print(json.dumps([one.to_record() for one in found]) if as_json else nothing)
        return
    for party, group in groupby(found, lambda one: one.party):
        every = list(group)
        count = counted(len({one.document_id for one in every}), "document")
        _say(f"{every[0].entity.name} ({party}), in {count}")
        for name, _, entity, _ in every:
            called = " = ".join(
                [entity.name, *(f"“{t}”" for t in entity.terms if t != entity.name)]
            )
            _say(f"  {name}: {called}, {counted(len(entity.mentions), 'mention')}")
            text = index.workspace.documents.text(name)
            for mention in entity.mentions[:mentions]:
                before, after = parties.in_context(text, mention)
                _say(f"    …{before}[{' '.join(mention[-1].split())}]{after}…")


@app.command()
def join(
    context: typer.Context, one: Party, other: Party, workspace: WorkspaceOption = None
) -> None:
    """Make two parties one, such as a company under its old and its new name."""
    from corefloop_pipelines.leading import parties

    _tell(index := _index(context, workspace), parties.join(index, one, other, user_name()))


@app.command()
def part(
    context: typer.Context,
    party: Party,
    documents: Annotated[list[str], typer.Argument(help="Those in which it is another party.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Part two of one name, such as two people who are both called John Smith."""
    from corefloop_pipelines.leading import parties

    _tell(index := _index(context, workspace), parties.part(index, party, documents, user_name()))


@app.command("list")
def list_decisions(
    context: typer.Context, as_json: AsJson = False, workspace: WorkspaceOption = None
) -> None:
    """Show which parties people have joined or parted."""
    from corefloop_pipelines.leading.parties import described
    from corefloop_pipelines.live.parties import moves

    index = _index(context, workspace)
    said = [(move, described(index, move)) for move in moves(index.workspace)]
    if as_json or not said:
        records = [{**move._asdict(), "says": says} for move, says in said]
        print(json.dumps(records) if as_json else "Nobody has joined or parted any parties.")
        return
    print_table(
        ("Id", "When", "By", "Decision"),
        (
            (m.id, f"{datetime.fromtimestamp(m.time):%Y-%m-%d %H:%M}", m.by, says)
            for m, says in said
        ),
    )


@app.command()
def undo(
    context: typer.Context,
    decision: Annotated[str, typer.Argument(metavar="ID", help="From `corefloop parties list`.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Take back a joining or a parting."""
    from corefloop_pipelines.leading.parties import take_back

    take_back(_index(context, workspace), decision, user_name())
    print(f"Took back {decision}.")


def _index(context: typer.Context, workspace: Path | None) -> "EntityIndex":
    from corefloop_pipelines.live.entity_index import EntityIndex

    return EntityIndex.of(open_pool(context, workspace))


def _tell(index: "EntityIndex", move: "Move") -> None:
    from corefloop_pipelines.leading.parties import described

    _say(f"{described(index, move)} `corefloop parties undo {move.id}` takes that back.")


def _say(line: str) -> None:
    """A document's control characters do not reach the terminal."""
    print("".join(letter if letter.isprintable() else " " for letter in line))
