"""The command that resolves documents."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from corefloop.common.errors import CorefloopError
from corefloop.common.words import counted
from corefloop.corpus.formats import check_output, marked, read_documents
from corefloop.corpus.language_check import language_warnings
from corefloop.corpus.resolving.edits import MIN_CONFIDENCE
from corefloop.model.starter import STARTER
from corefloop_cli.commands.files import require_other_file
from corefloop_cli.commands.options import (
    Encoding,
    ExperimentOption,
    ModelOption,
    Output,
    Paths,
    TextColumn,
    WorkspaceOption,
    choices,
    is_outside_a_workspace,
    open_workspace,
    tell,
)


class Device(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


def predict(
    context: typer.Context,
    paths: Paths,
    output: Output,
    experiment: ExperimentOption = None,
    text_column: TextColumn = None,
    workspace: WorkspaceOption = None,
    model: ModelOption = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Replace a word only if this sure. 0 replaces all.")
    ] = MIN_CONFIDENCE,
    terms: Annotated[
        bool, typer.Option("--terms", help="Follow each defined term by the name it stands for.")
    ] = False,
    every_mention: Annotated[
        bool, typer.Option("--every-mention", help="Replace descriptions as well as pronouns.")
    ] = False,
    device: Annotated[Device | None, typer.Option(help="Default: the model's setting.")] = None,
    encoding: Encoding = None,
) -> None:
    """Resolve documents. An output that ends in .txt has names in place of the pronouns."""
    from corefloop.api import load, writing
    from corefloop.model.locating import language_of

    name = output.name.lower()
    is_resolved = name.endswith(writing.RESOLVED_ENDINGS) and not name.endswith(marked.ENDING)
    if (terms or every_mention or min_confidence != MIN_CONFIDENCE) and not is_resolved:
        raise CorefloopError(
            "--min-confidence, --terms and --every-mention are for resolved text. End the output "
            "in .txt or .jsonl."
        )
    is_outside = not experiment and is_outside_a_workspace(context, workspace)
    source = model or (STARTER if is_outside else open_workspace(context, workspace))
    check_output(output, writing.renderers([]))
    language = language_of(source, experiment) if isinstance(source, Path) else source.language
    chosen = choices(encoding, None, None, language)
    reading = read_documents(paths, text_column=text_column, choices=chosen)
    tell("Warning", language_warnings(reading.documents, language))
    require_other_file(output, reading)
    where = device.value if device else None
    if isinstance(source, Path):
        results = load(source, experiment=experiment, device=where).predict(reading.documents)
    else:
        from corefloop_cli.processes.tools import cluster_in_use
        from corefloop_pipelines.admin import outputs, predicting

        with cluster_in_use(source):
            results = predicting.predict(source, reading.documents, experiment, where)
        tell("Note", outputs.newer_version_notes(source, experiment))
    notes = writing.write_results(
        results, output, min_confidence=min_confidence, terms=terms, every_mention=every_mention
    )
    tell("Note", reading.notes + notes)
    print(f"Wrote {counted(len(results), 'resolved document')} to {output}.")
    if source == STARTER:
        tell("Note", ["This used the starter. Name a model of your own with -w or --model."])
