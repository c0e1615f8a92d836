"""The report's tables, and the page around them."""

from collections.abc import Iterable, Sequence
from html import escape

from corefloop.annotation.cost import Measured, Times, measured_times
from corefloop_pipelines.experiments import LIVE
from corefloop_pipelines.report import curves
from corefloop_pipelines.runs import Run, read_runs
from corefloop_pipelines.workspace import Workspace

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>corefloop report</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; }
td, th { padding: .3rem .6rem; border-bottom: 1px solid #d9dee5; text-align: right; }
td:first-child, th:first-child { text-align: left; }
svg { max-width: 100%; height: auto; }
pre { padding: .7rem; background: #f3f5f8; }
</style>
<h1>corefloop report</h1>"""
_FIGURES = (
    ("F1 against annotator time", curves.f1_by_hours, "Estimated annotator hours", "Dev F1"),
    ("F1 by epoch", curves.f1_by_epoch, "Epoch, over all sessions", "Dev F1"),
    ("Labels by session", curves.labels_by_session, "Session", "Labels so far"),
)
_STEPS = {
    "question": "First question",
    "follow_up": "Follow-up",
    "mention": "Each mention, of several",
}


def report(workspace: Workspace) -> str:
    runs = sorted(read_runs(workspace), key=lambda run: (run.experiment, run.seed))
    parts = [_HEAD, "<h2>Runs</h2>", _runs(runs) if runs else "<p>Nothing has run yet.</p>"]
    if "sample" in " ".join(run.plan.measured_on for run in runs):
        parts.append("<p>The sample is model-labelled: its scores are a demonstration only.</p>")
    for heading, points, across, up in _FIGURES if runs else ():
        parts += [f"<h2>{heading}</h2>", curves.figure(runs, points, across, up)]
    measured = measured_times(workspace.answers.in_force(LIVE).values())
    return "\n".join([*parts, "<h2>Your annotators' times</h2>", _times(measured), "</html>\n"])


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
    counted, last = (
        run.sessions[-1:] if run.experiment == LIVE else run.sessions,
        run.sessions[-1].measures,
    )
    queries, labels = (
        sum(s.measures.get(name, 0) for s in counted) for name in ("queries", "labels")
    )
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
        (_STEPS[name], f"{m.mean:.2f}", f"{m.median:.2f}", m.answers, paper[name])
        for name, m in measured.items()
    ]
    setting = "".join(f"\n  {name}: {m.mean:.2f}" for name, m in measured.items())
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
