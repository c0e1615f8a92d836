"""Commands that predict with a model, or package one to serve elsewhere."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import check_output, read_documents, resolved, write_documents
from corefloop.corpus.formats.writing import RENDERERS, Renderers
from corefloop.corpus.language_check import language_warnings
from corefloop.model.locating import language_of
from corefloop.model.starter import STARTER
from corefloop_cli.commands.files import require_other_file
from corefloop_cli.commands.options import (
    Encoding,
    ExperimentOption,
    ModelOption,
    Output,
    Paths,
    TextColumn,
    VersionOption,
    WorkspaceOption,
    choices,
    is_outside_a_workspace,
    open_workspace,
    tell,
)


def predict(
    context: typer.Context,
    paths: Paths,
    output: Output,
    experiment: ExperimentOption = None,
    text_column: TextColumn = None,
    workspace: WorkspaceOption = None,
    model: ModelOption = None,
    every_mention: Annotated[
        bool, typer.Option("--every-mention", help="In a .txt, replace more than the pronouns.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Resolve documents. An output that ends in .txt has names in place of the pronouns."""
    if every_mention and output.suffix.lower() != ".txt":
        raise CorefloopError("--every-mention is for resolved text. End the output in .txt.")
    is_outside = not experiment and is_outside_a_workspace(context, workspace)
    source = model or (STARTER if is_outside else open_workspace(context, workspace))
    renderers: Renderers = {
        **RENDERERS,
        ".txt": partial(resolved.render, every_mention=every_mention),
    }
    check_output(output, renderers)
    language = language_of(source, experiment) if isinstance(source, Path) else source.language
    chosen = choices(encoding, None, None, language)
    reading = read_documents(paths, text_column=text_column, choices=chosen)
    tell("Warning", language_warnings(reading.documents, language))
    require_other_file(output, reading)
    if isinstance(source, Path):
        from corefloop.api import load

        results = load(source, experiment=experiment).predict(reading.documents)
        documents = [result.document for result in results]
    else:
        from corefloop_cli.processes.tools import cluster_in_use
        from corefloop_pipelines.admin import outputs

        with cluster_in_use(source):
            documents = outputs.predict(source, reading.documents, experiment)
        tell("Note", outputs.newer_version_notes(source, experiment))
    tell("Note", reading.notes + write_documents(documents, output, renderers))
    print(f"Wrote {len(documents)} resolved document{'s' * (len(documents) != 1)} to {output}.")
    if source == STARTER:
        tell("Note", ["This used the starter. Name a model of your own with -w or --model."])


def bento(
    context: typer.Context,
    experiment: ExperimentOption = None,
    version: VersionOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Build a bento of one model version, which serves with no workspace and no network."""
    opened = open_workspace(context, workspace)
    from corefloop_pipelines.admin import outputs
    from corefloop_services.standalone.building import build_bento

    typer.echo("Copying the model and its encoder.", err=True)
    tag = build_bento(opened, experiment, version)
    print(f"Built the bento {tag}")
    print(f"  bentoml serve {tag} --host 127.0.0.1\n  bentoml containerize {tag}")
    if version is None:
        tell("Note", outputs.newer_version_notes(opened, experiment))
