"""The report's figures, as SVG."""

import io
from collections.abc import Callable, Sequence

from matplotlib import rc_context
from matplotlib.figure import Figure

from corefloop_pipelines.experiments import LIVE
from corefloop_pipelines.runs import Run

Points = list[tuple[float, float]]


def f1_by_epoch(run: Run) -> Points:
    epochs = (epoch for session in run.sessions for epoch in session.epochs)
    return [(number, epoch.dev_f1) for number, epoch in enumerate(epochs, start=1)]


def labels_by_session(run: Run) -> Points:
    """The total so far. A session of `live` counts all answers in force, not just its own."""
    points, total = [], 0.0
    for session in run.sessions:
        labels = session.measures.get("labels", 0)
        total = labels if run.experiment == LIVE else total + labels
        points += [] if session.afresh else [(float(session.number), total)]
    return points


def f1_by_hours(run: Run) -> Points:
    return [(s.measures["total_annotator_hours"], s.measures["dev_f1"]) for s in run.sessions]


def figure(runs: Sequence[Run], points: Callable[[Run], Points], across: str, up: str) -> str:
    """A line a run, and a colour an experiment."""
    names = sorted({run.experiment for run in runs})
    drawing = Figure(figsize=(8, 3.8), layout="constrained")
    axes = drawing.subplots()
    lines = {}
    for run in runs:
        colour = f"C{names.index(run.experiment)}"
        [lines[run.experiment]] = axes.plot(*zip(*points(run), strict=True), ".-", color=colour)
    axes.set(xlabel=across, ylabel=up)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    drawing.legend([lines[name] for name in names], names, loc="outside right upper", frameon=False)
    output = io.StringIO()
    with rc_context({"svg.fonttype": "none"}):
        drawing.savefig(
            output, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return output.getvalue()[output.getvalue().index("<svg") :]
