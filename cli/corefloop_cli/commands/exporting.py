"""`corefloop export`: the labels, or every decision."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from corefloop.common.errors import CorefloopError
from corefloop.common.words import counted
from corefloop_cli.commands.options import (
    ExperimentOption,
    Output,
    WorkspaceOption,
    open_workspace,
    tell,
)

if TYPE_CHECKING:
    from corefloop_pipelines.workspace.folder import Workspace


def export(
    context: typer.Context,
    output: Output,
    experiment: ExperimentOption = None,
    workspace: WorkspaceOption = None,
    with_guesses: Annotated[
        bool | None,
        typer.Option(
            "--with-guesses/--confirmed",
            help="Whether the model fills in what nobody has decided. Default: only if simulated.",
            show_default=False,
        ),
    ] = None,
    finished: Annotated[
        bool, typer.Option("--finished", help="Only the documents that are read to the end.")
    ] = False,
    split: Annotated[
        Literal["train", "dev"] | None, typer.Option(help="dev is the held-out documents.")
    ] = None,
    answers: Annotated[
        bool, typer.Option("--answers", help="Instead: every decision, with who and when, as .csv.")
    ] = False,
) -> None:
    """Write what people have decided or accepted, or the corpus that a simulation has labelled."""
    from corefloop.corpus.formats import check_output, write_documents

    opened = open_workspace(context, workspace)
    if answers and (experiment not in (None, "live") or with_guesses or finished or split):
        raise CorefloopError(
            "--answers gives all of people's decisions. Leave out the other options."
        )
    if answers:
        _export_answers(opened, output)
        return
    check_output(output)
    from corefloop_pipelines.admin.exporting import labelled_corpus
    from corefloop_pipelines.live.corpus import ExportFilter

    corpus, with_guesses = labelled_corpus(opened, experiment, with_guesses)
    documents, notes = ExportFilter(with_guesses, finished, split).apply(corpus, output)
    tell("Note", notes)
    if not documents:
        _report_empty(output, "no labelled document fits" if corpus else "no answer is in force")
    tell("Note", write_documents(documents, output))
    print(f"Wrote {counted(len(documents), 'labelled document')} to {output}.")


def _export_answers(workspace: "Workspace", output: Path) -> None:
    from corefloop.common.files import write_atomically
    from corefloop_pipelines.leading.answer_table import answer_table
    from corefloop_pipelines.store.answer_index import AnswerIndex

    if output.suffix.lower() != ".csv":
        raise CorefloopError(f"--answers writes a table. End {output} in .csv.")
    table, count = answer_table(workspace, AnswerIndex(workspace.answers))
    if not count:
        _report_empty(output, "nobody has answered yet")
    write_atomically(output, table)
    print(f"Wrote {counted(count, 'decision')} to {output}.")


def _report_empty(output: Path, why: str) -> None:
    """Raises if there is a file to lose."""
    if output.exists() and output.stat().st_size:
        raise CorefloopError(f"The export is empty: {why}. {output} was left as it is.")
    tell("Warning", [f"The export is empty: {why}."])
