"""The report's figures, as SVG."""

import io
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from corefloop_pipelines.report.comparison import by_experiment
from corefloop_pipelines.runs.records import Run

Points = list[tuple[float, float]]


def f1_by_epoch(run: Run) -> Points:
    epochs = (epoch for session in run.sessions for epoch in session.epochs)
    return [(n, e.dev_f1) for n, e in enumerate(epochs, start=1) if e.dev_f1 is not None]


def labels_a_document(run: Run) -> Points:
    """The paper's Figure 3: a session's labels, for each document of its share."""
    sessions = zip(run.sessions[1:], run.plan.batches, strict=False)
    return [
        (session.number, session.measures["labels"] / len(batch)) for session, batch in sessions
    ]


def f1_by_hours(run: Run) -> Points:
    return [(s.measures["total_annotator_hours"], s.measures["dev_f1"]) for s in run.sessions]


def f1_by_hours_before_the_last(run: Run) -> Points:
    return f1_by_hours(run)[: len(run.plan.batches) + 1 if run.length else None]


def f1_by_hours_on_the_page(run: Run) -> Points:
    hours = accumulate(session.measures.get("hours_page", 0) for session in run.sessions)
    return [(spent, s.measures["dev_f1"]) for spent, s in zip(hours, run.sessions, strict=True)]


def figure(
    runs: Sequence[Run],
    points: Callable[[Run], Points],
    across: str,
    up: str,
    floor: float = 0,
    finals: Callable[[Run], Points] | None = None,
) -> str:
    """A colour an experiment: faint lines for its seeds, under their mean where they line up.

    The axis starts no lower than `floor`. A star marks the last of a finished run's `finals`.
    """
    drawing = Figure(figsize=(8, 3.8), layout="constrained")
    axes = drawing.subplots()
    for number, (name, own) in enumerate(by_experiment(runs).items()):
        style: dict[str, Any] = {"color": f"C{number}", "linestyle": "-" if number < 10 else "--"}
        lines = [np.array(found) for run in own if (found := points(run))]
        if len(lines) > 1 and len(set(map(len, lines))) == 1 and points is not f1_by_epoch:
            for line in lines:
                axes.plot(*line.T, alpha=0.25, linewidth=1, **style)
            lines = [np.mean(lines, axis=0)]
        for index, line in enumerate(lines):
            axes.plot(*line.T, marker=".", label=None if index else name, **style)
        if stars := [finals(run)[-1] for run in own if finals and run.sessions[-1].afresh]:
            axes.plot(*np.array(stars).T, "*", alpha=0.3, color=style["color"])
            axes.plot(*np.mean(stars, axis=0), "*", markersize=13, color=style["color"])
    axes.set(xlabel=across, ylabel=up)
    axes.set_ylim(bottom=max(floor, axes.get_ylim()[0]))
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    if axes.get_legend_handles_labels()[0]:
        drawing.legend(loc="outside right upper", frameon=False)
    output = io.StringIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "corefloop"}):
        drawing.savefig(
            output, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return output.getvalue()[output.getvalue().index("<svg") :]


def figures(runs: Sequence[Run]) -> dict[str, str]:
    """By name. A new model's first epochs lie far below the rest, and are cut off."""
    floor = min(session.measures["dev_f1"] for run in runs for session in run.sessions) - 5
    hours = "Estimated annotator hours (★ the final model, trained afresh)"
    return {
        "hours": figure(runs, f1_by_hours_before_the_last, hours, "Dev F1", finals=f1_by_hours),
        "epochs": figure(runs, f1_by_epoch, "Epoch, over all sessions", "Dev F1", floor),
        "labels": figure(runs, labels_a_document, "Session", "Labels a document"),
    }


def page_figure(runs: Sequence[Run]) -> str:
    def sessions(run: Run) -> Points:
        return f1_by_hours_on_the_page(run)[: len(run.plan.batches) + 1]

    hours = "Hours of actions and reading on the page (★ the final model, trained afresh)"
    return figure(runs, sessions, hours, "Dev F1", finals=f1_by_hours_on_the_page)
