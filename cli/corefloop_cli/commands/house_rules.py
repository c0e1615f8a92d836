"""`corefloop rules`: deciding once about a wording, for every document."""

import json
from typing import Annotated

import typer

from corefloop.common.errors import CorefloopError
from corefloop.common.words import counted
from corefloop_cli.commands.options import (
    AsJson,
    WorkspaceOption,
    open_pool,
    open_workspace,
    user_name,
)
from corefloop_cli.commands.tables import print_table

app = typer.Typer(no_args_is_help=True, help="Decide once about a wording, for every document.")
RuleId = Annotated[int, typer.Argument(metavar="ID", help="From `corefloop rules list`.")]


@app.command()
def add(
    context: typer.Context,
    never: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="These are never a mention.")
    ] = None,
    always: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="These are one entity in a document.")
    ] = None,
    same: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="Give it twice: both are one entity.")
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Only show what the rule would touch.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Make a house rule. It holds at once, except where a person has decided otherwise."""
    from corefloop.annotation.house_rules.rule import Kind, Rule
    from corefloop_pipelines.leading import house_rules

    given: dict[Kind, list[str] | None] = {"never": never, "always": always, "same": same}
    rules = [Rule.of(kind, *wordings) for kind, wordings in given.items() if wordings]
    if len(rules) != 1:
        raise CorefloopError(
            "Give one rule: --never WORDS, --always WORDS, or --same WORDS --same WORDS."
        )
    pool = open_pool(context, workspace)
    if not preview:
        logged, is_new = house_rules.add(pool.workspace, rules[0], "in force", user_name())
        print(
            f"Rule {logged.id} is {'now' if is_new else 'already'} in force: {logged.rule.sentence}"
        )
    found = house_rules.preview(pool, rules[0])
    print(
        f"It {'would touch' if preview else 'touches'} {counted(found.uses, 'use')} in "
        f"{counted(found.documents, 'document')} of the pool."
    )
    for use in found.sample if preview else ():
        print(f"  {use.document_id}:", *f"…{use.before}[{use.text}]{use.after}…".split())


@app.command("list")
def show(
    context: typer.Context, as_json: AsJson = False, workspace: WorkspaceOption = None
) -> None:
    """Show the rules in force, and those that annotators have proposed."""
    from corefloop_pipelines.store.house_rules import OPEN

    logged = open_workspace(context, workspace).rules.logged().values()
    rules = [one for one in logged if one.state in OPEN]
    if as_json or not rules:
        print(json.dumps([one.to_record() for one in rules]) if as_json else "There are no rules.")
    else:
        rows = ((one.id, one.rule.sentence, one.state, one.author) for one in rules)
        print_table(("Id", "Rule", "State", "Author"), rows)


@app.command()
def accept(context: typer.Context, number: RuleId, workspace: WorkspaceOption = None) -> None:
    """Put a proposed rule in force."""
    from corefloop_pipelines.leading import house_rules

    logged = house_rules.accept(open_workspace(context, workspace), number, user_name())
    print(f"Rule {logged.id} is in force: {logged.rule.sentence}")


@app.command()
def remove(
    context: typer.Context,
    number: RuleId,
    keep_accepted: Annotated[
        bool,
        typer.Option("--keep-accepted", help="Its labels stay in passages that people have read."),
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Take a rule back, or decline a proposal."""
    from corefloop_pipelines.leading import house_rules

    pool = open_pool(context, workspace)
    logged, passages = house_rules.remove(pool, number, user_name(), keep=keep_accepted)
    print(f"Rule {number} is {logged.state}: {logged.rule.sentence}")
    if passages:
        print(f"{counted(passages, 'passage')} that people read under it will be offered again.")


@app.command()
def suggest(
    context: typer.Context, as_json: AsJson = False, workspace: WorkspaceOption = None
) -> None:
    """Show rules for the corrections that people keep making."""
    from corefloop_pipelines.leading import house_rules
    from corefloop_pipelines.live.serving import Champion

    pool = open_pool(context, workspace)
    champion = Champion(pool.workspace, None)
    champion.refresh()
    assert champion.model
    found = house_rules.suggestions(pool, champion.model)
    if as_json or not found:
        records = [one.to_record() for one in found]
        print(json.dumps(records) if as_json else "No correction has been made often enough.")
    else:
        rows = ((one.rule.sentence, one.corrections, one.opposite) for one in found)
        print_table(("Rule", "Corrections", "Opposite"), rows)
