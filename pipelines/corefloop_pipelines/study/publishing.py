"""From the records of finished runs to the tables, metrics and figures under `results/`."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from statistics import mean

from corefloop.annotation.page_work import PAGE_WORK
from corefloop.common.files import write_atomically
from corefloop_pipelines.report import comparison, curves
from corefloop_pipelines.runs.records import Run
from corefloop_pipelines.study import grid
from corefloop_pipelines.study.records import Record, read_record
from corefloop_pipelines.study.running import StudyFolders

_FIGURES = (
    *("labels_per_query", "success_rate", "annotator_hours", "dev_f1", "test_f1"),
    *("queries", "documents", "labelled_f1", "corpus_f1", "spans_edited", *PAGE_WORK),
)
_METRICS = ("test_f1", "dev_f1", "annotator_hours")


def publish(folders: StudyFolders) -> tuple[int, list[grid.Cell]]:
    """Gives the number of runs published, and the runs that have no record yet."""
    records: list[Record] = []
    missing, metrics = [], {}
    for name, study in grid.read_studies(folders.params).items():
        found = [
            (c, read_record(folders.results, c)) for c in grid.cells(name, study, folders.params)
        ]
        missing += [cell for cell, record in found if record is None]
        own = [
            record for arm in study.arms for c, record in found if record and c.experiment == arm
        ]
        records += own
        if runs := [record.run for record in own]:
            metrics[name] = _metrics(runs)
            _write_summary(folders, name, study, runs)
    write_atomically(folders.results / "runs.csv", _csv(map(_row, records), ("study",)))
    write_atomically(folders.results / "curves.csv", _csv(_points(records), ("run",)))
    write_atomically(folders.results / "metrics.json", json.dumps(metrics, indent=1) + "\n")
    return len(records), missing


def _write_summary(
    folders: StudyFolders, name: str, study: grid.Study, runs: Sequence[Run]
) -> None:
    folder = folders.results / "summaries"
    scores = comparison.scores_table(runs, study.baselines, paper=study.beside_the_paper)
    tables = [table for table in (scores, comparison.page_table(runs)) if table[1:]]
    write_atomically(folder / f"{name}.md", "\n".join(map(_markdown, tables)))
    drawn = [run for run in runs if study.arms[run.experiment].drawn]
    for figure, drawing in curves.figures(drawn or runs).items():
        write_atomically(folder / f"{name}-{figure}.svg", drawing)
    if all(run.total("hours_page") for run in drawn or runs):
        write_atomically(folder / f"{name}-page.svg", curves.page_figure(drawn or runs))


def _row(record: Record) -> dict[str, object]:
    run, figures = record.run, comparison.figures(record.run)
    return {
        "study": record.study,
        "corpus": record.corpus,
        "experiment": run.experiment,
        "seed": run.seed,
        **{name: f"{round(figures[name], 3):g}" if name in figures else "" for name in _FIGURES},
        "commit": record.commit,
        "hardware": record.hardware,
    }


def _points(records: Iterable[Record]) -> Iterable[dict[str, object]]:
    return (
        {
            "run": f"{record.study}/{record.run.experiment}-{record.run.seed}",
            "session": session.name,
            "annotator_hours": round(session.measures["total_annotator_hours"], 3),
            "dev_f1": round(session.measures["dev_f1"], 3),
        }
        for record in records
        for session in record.run.sessions
    )


def _metrics(runs: Sequence[Run]) -> dict[str, dict[str, float]]:
    return {
        name: {
            metric: round(mean(comparison.figures(run)[metric] for run in own), 2)
            for metric in _METRICS
        }
        for name, own in comparison.by_experiment(runs).items()
    }


def _csv(rows: Iterable[Mapping[str, object]], if_empty: Sequence[str]) -> str:
    rows, output = list(rows), io.StringIO()
    writer = csv.DictWriter(output, list(rows[0]) if rows else if_empty, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue()


def _markdown(table: comparison.Table) -> str:
    headings, *rows = table
    rule = ["---", *["---:"] * (len(headings) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (headings, rule, *rows))
