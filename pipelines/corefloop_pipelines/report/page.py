"""The report's tables, and the page around them."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from corefloop.annotation.answers.passage import IN_A_PASSAGE
from corefloop.annotation.cost import Times
from corefloop.annotation.timing import Measured, as_setting, team_times
from corefloop_pipelines.report import comparison, curves
from corefloop_pipelines.runs.records import Run, read_runs
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.workspace.folder import Workspace

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>corefloop report</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; }
td, th { padding: .3rem .6rem; border-bottom: 1px solid #d9dee5; text-align: right; }
td:first-child, th:first-child { text-align: left; }
svg { max-width: 100%; height: auto; }
pre { padding: .7rem; background: #f3f5f8; }
</style>
<h1>corefloop report</h1>"""
_FIGURES = {
    "hours": "F1 against annotator time",
    "epochs": "F1 by epoch (the paper's Figure 2)",
    "labels": "Labels by session (the paper's Figure 3)",
}
_BASELINES = ("exp0", "whole-documents")
_READING = """<p>Finished runs: the mean and standard deviation over seeds. A difference has the 95%
interval of a paired bootstrap over test documents and shared seeds; with one seed, that leaves out
the variation between trainings. The paper's figures are on OntoNotes, with another model.</p>"""
_ASSUMING = """<p>At 3 s for an action and 250 words a minute. Nobody was timed.</p>"""
_STEPS = {
    "question": "First question",
    "follow_up": "Follow-up",
    "mention": "Each mention, of several",
    IN_A_PASSAGE: "Each mention, in a passage",
}


def report(workspace: Workspace) -> str:
    runs = sorted(read_runs(workspace), key=lambda run: (run.experiment, run.seed))
    parts = [_HEAD, *sections(runs, _BASELINES)]
    measured = team_times(AnswerIndex(workspace.answers).in_force().values())
    return "\n".join([*parts, "<h2>Your annotators' times</h2>", _times(measured), "</html>\n"])


def sections(runs: Sequence[Run], baselines: Sequence[str]) -> Iterator[str]:
    if not runs:
        yield "<p>Nothing has run yet.</p>"
        return
    if "sample" in " ".join(run.plan.measured_on for run in runs):
        yield "<p>The sample is model-labelled: its scores are a demonstration only.</p>"
    headings, *rows = comparison.scores_table(runs, baselines, paper=True)
    if rows:
        yield from ("<h2>Experiments (the paper's Table 2)</h2>", _table(headings, rows), _READING)
    for name, drawing in curves.figures(runs).items():
        yield from (f"<h2>{_FIGURES[name]}</h2>", drawing)
    headings, *rows = comparison.page_table(runs)
    if rows:
        yield from ("<h2>Time on the page</h2>", _table(headings, rows), _ASSUMING)
    yield from ("<h2>Runs</h2>", _runs(runs))


def _runs(runs: Sequence[Run]) -> str:
    headings = (
        "Experiment",
        "Seed",
        "Models",
        "Queries",
        "Labels a query",
        "Hours (estimate)",
        "Dev F1",
        "Test F1",
        "Dev set",
    )
    return _table(headings, map(_row, runs))


def _row(run: Run) -> Sequence[object]:
    last, queries, labels = run.sessions[-1].measures, run.total("queries"), run.total("labels")
    return (
        run.experiment,
        run.seed,
        len(run.sessions),
        f"{queries:,.0f}",
        f"{labels / queries:.2f}" if queries else "",
        f"{last['total_annotator_hours']:.1f}",
        f"{last['dev_f1']:.1f}",
        f"{last['test_f1']:.1f}" if "test_f1" in last else "",
        run.plan.measured_on,
    )


def _times(measured: dict[str, Measured]) -> str:
    if not measured:
        return "<p>No answer has been timed yet. The annotation page times each one.</p>"
    paper = Times().model_dump()
    rows = [
        (_STEPS[name], f"{m.mean:.2f}", f"{m.median:.2f}", m.answers, paper.get(name, ""))
        for name, m in measured.items()
    ]
    setting = "".join(
        f"\n  {name}: {seconds:.2f}" for name, seconds in as_setting(measured).items()
    )
    return (
        _table(
            ("Seconds, without idle time", "Mean", "Median", "Answers", "The paper's mean"), rows
        )
        + "<p>To estimate annotator time from these, add to <code>corefloop.yaml</code>:</p>"
        + f"<pre>times:{setting}</pre>"
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return "\n".join(
        ["<table>", line("th", headings), *(line("td", row) for row in rows), "</table>"]
    )
