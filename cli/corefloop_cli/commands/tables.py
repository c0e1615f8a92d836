"""Tables for the terminal: a run's sessions, and any rows."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from corefloop.common.words import counted

if TYPE_CHECKING:
    from corefloop_pipelines.leading.progress import LastSession
    from corefloop_pipelines.runs.records import Run, Session
    from corefloop_pipelines.workspace.folder import Workspace

_COLUMNS = {
    "documents": ("Docs", ".0f"),
    "queries": ("Queries", ".0f"),
    "success_rate": ("Success", ".0%"),
    "labels_per_query": ("Labels/\nquery", ".2f"),
    "total_annotator_hours": ("Hours\n(est.)", ".1f"),
    "labelled_f1": ("Label\nF1", ".1f"),
    "dev_f1": ("Dev\nF1", ".1f"),
}


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are never cut short or read as markup, so that an id can be copied."""
    table = Table(*headings, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
    Console(width=10_000).print(table)


def print_run(workspace: "Workspace", run: "Run") -> None:
    table = Table(box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0), pad_edge=False)
    for heading in ("Session", *(heading for heading, _ in _COLUMNS.values()), "Version"):
        table.add_column(heading, justify="right", no_wrap=True)
    for session in run.sessions:
        cells = (
            format(session.measures[name], style) if name in session.measures else ""
            for name, (_, style) in _COLUMNS.items()
        )
        table.add_row(session.name.removeprefix("session "), *cells, str(session.model_version))
    print(f"{run.experiment}, seed {run.seed}{': finished' if run.finished else ''}")
    Console(width=10_000).print(table)
    trial = run.sessions[-1].trial
    unused = " It has no say in which version is used." if trial and trial.by != "dev_f1" else ""
    print(f"Dev F1 is measured on {run.plan.measured_on}.{unused}")
    if (test_f1 := run.sessions[-1].measures.get("test_f1")) is not None:
        tested = counted(len(run.plan.test), "test document")
        print(
            f"\nTest F1: {test_f1:.1f}, for version {run.sessions[-1].model_version} on {tested}.\n"
        )
    if "sample" in run.plan.measured_on:
        print("The sample is small and model-labelled: its scores are a demonstration only.")
    if (last := run.sessions[-1]).learnt:
        from corefloop_pipelines.leading.versions import version_in_use

        print_outcome(last, version_in_use(workspace, run.experiment))
    print()


def print_outcome(last: "Session | LastSession", in_use: int | None) -> None:
    """What a retraining came to, and then what is so now."""
    unknown = "MLflow does not say which version is in use. `corefloop doctor` checks it."
    now = f"Version {in_use} is in use now." if in_use else unknown
    print(*filter(None, [*last.left_out, last.outcome, *last.differences, now]), sep="\n")
