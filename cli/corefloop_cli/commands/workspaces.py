"""Commands that put documents into a workspace and take results out."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from corefloop_cli.commands.options import (
    AsJson,
    Encoding,
    Layer,
    Links,
    ModelOption,
    NewFolder,
    Paths,
    SkipBad,
    TextColumn,
    WorkspaceOption,
    choices,
    open_workspace,
    tell,
    user_name,
)
from corefloop_cli.commands.runs import advance
from corefloop_cli.commands.tables import print_run


class As(StrEnum):
    POOL = "pool"
    SEED = "seed"
    DEV = "dev"
    TEST = "test"


def init(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    corpus: Annotated[
        str,
        typer.Option(
            help="sample, ontogum, litbank, openboek (Dutch), cuad (model-labelled), "
            "ontonotes or none."
        ),
    ] = "sample",
    copy: Annotated[Path | None, typer.Option("--from", help="A local copy of the corpus.")] = None,
    singletons: Annotated[
        bool,
        typer.Option(
            "--singletons", help="With --corpus none: your labels mark entities of one mention."
        ),
    ] = False,
    model: ModelOption = None,
    language: Annotated[
        str | None,
        typer.Option(
            help="Your documents' language, such as nl. Default: the model's or corpus's."
        ),
    ] = None,
) -> None:
    """Make a workspace. With --model, `live` starts from that one."""
    from corefloop.corpus.languages import language_code
    from corefloop.model.locating import starter_named
    from corefloop_pipelines.admin.creation import create_workspace, load_corpus, require_vacant
    from corefloop_pipelines.settings.experiment import LIVE

    require_vacant(folder)
    is_own_model = model and not starter_named(model)
    language = language_code(language) if language is not None else None
    loaded = load_corpus(corpus, copy, singletons=singletons)
    workspace = create_workspace(folder, loaded, model, language)
    tell("Note", loaded.notes)
    counts = ", ".join(f"{len(documents)} {split}" for split, documents in loaded.splits.items())
    print(f"Made the workspace {folder}. Corpus: {loaded.name} ({counts}).")
    if workspace.language != loaded.language and corpus != "none" and not model:
        print(
            f"Its language is {workspace.language}. The first model is a multilingual one that "
            f"learns from this corpus, in {loaded.language}, and then from your answers."
        )
        if corpus == "sample":
            print("`--corpus litbank` gives a better start, and takes longer to train.")
    if is_own_model and corpus == "none":
        print("To score the model and use it, `corefloop add --as seed` two labelled documents.")
    elif is_own_model:
        advance(workspace, LIVE, None, 0)


def add(
    context: typer.Context,
    paths: Paths,
    role: Annotated[As, typer.Option("--as", help="All but pool need labels.")] = As.POOL,
    skip_bad: SkipBad = False,
    text_column: TextColumn = None,
    workspace: WorkspaceOption = None,
    encoding: Encoding = None,
    layer: Layer = None,
    links: Links = None,
) -> None:
    """Add documents: all of them, or none."""
    from corefloop.corpus.formats import read_documents
    from corefloop_pipelines.store.documents import Role
    from corefloop_pipelines.workspace.adding import add_documents

    opened = open_workspace(context, workspace)
    chosen = choices(encoding, layer, links, opened.language)
    reading = read_documents(paths, skip_bad=True, text_column=text_column, choices=chosen)
    added = add_documents(opened, reading, Role(role), skip_bad=skip_bad, by=user_name())
    tell("Note", added.notes)
    tell("Warning", added.warnings)
    tell("Skipped", added.problems)
    print(f"Added {added.count} document{'s' * (added.count != 1)} to {role}.")


def status(
    context: typer.Context,
    as_json: AsJson = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Show each experiment's latest run."""
    from corefloop_pipelines.runs.records import latest_runs

    opened = open_workspace(context, workspace)
    runs = latest_runs(opened)
    if as_json:
        print(json.dumps({"experiments": {name: run.summary() for name, run in runs.items()}}))
        return
    for run in runs.values():
        print_run(opened, run)
    if not runs:
        print("Nothing has run yet. Try `corefloop run exp4`, or `corefloop up` to annotate.")


def restore(
    context: typer.Context,
    experiment: Annotated[str, typer.Argument(help="The registered model's name.")],
    version: int,
    output: NewFolder,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the exact labelled set and constraints that a model version was trained on."""
    opened = open_workspace(context, workspace)
    from corefloop_pipelines.admin import outputs

    data_hash = outputs.restore_training_data(opened, experiment, version, output)
    print(f"Restored the data of {experiment} version {version} ({data_hash}) to {output}.")


def report(
    context: typer.Context,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: report.html in the workspace.")
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write one self-contained HTML page of tables and curves, and log it to MLflow."""
    from corefloop.common.files import write_atomically
    from corefloop_pipelines.integrations.mlflow import tracking
    from corefloop_pipelines.report import page

    opened = open_workspace(context, workspace)
    output = output or opened.root / "report.html"
    write_atomically(output, content := page.report(opened))
    tracking.log_report(opened, content)
    print(f"Wrote {output}, and logged it to MLflow under {tracking.REPORTS}.")
