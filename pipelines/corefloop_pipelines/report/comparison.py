"""Experiments side by side: means and spread over seeds, and intervals for their differences."""

from collections.abc import Iterable, Sequence
from statistics import mean, stdev

import numpy as np

from corefloop.annotation.page_work import PAGE_WORK
from corefloop.evaluation.intervals import Difference, paired_difference
from corefloop_pipelines.runs.records import Run

# Table 2 of Espeland, Alex and Bach (2020): labels a query, and test F1 on OntoNotes. The
# baseline's F1 is that of query by committee.
PAPER = {
    "exp0": (0.51, 57.08),
    "exp1": (0.54, 58.01),
    "exp2": (0.93, 57.18),
    "exp3": (0.51, 56.09),
    "exp4": (1.41, 57.37),
    "exp5": (0.52, 55.48),
}

Table = list[list[str]]  # Its first row has the headings.


def figures(run: Run) -> dict[str, float]:
    """A run's totals and its last scores. One that it lacks is left out."""
    last, queries = run.sessions[-1].measures, run.total("queries")
    found = {"queries": queries, "annotator_hours": last["total_annotator_hours"]}
    if queries:
        asked = [session.measures for session in run.sessions if "queries" in session.measures]
        asked = asked if run.length else asked[-1:]
        successes = sum(measures["success_rate"] * measures["queries"] for measures in asked)
        found["labels_per_query"] = run.total("labels") / queries
        found["success_rate"] = successes / queries
        found["spans_edited"] = run.total("spans_edited")
    found |= {name: run.total(name) for name in PAGE_WORK if run.total(name)}
    return found | {
        n: last[n]
        for n in ("documents", "labelled_f1", "corpus_f1", "dev_f1", "test_f1")
        if n in last
    }


def by_experiment(runs: Iterable[Run]) -> dict[str, list[Run]]:
    grouped: dict[str, list[Run]] = {}
    for run in runs:
        grouped.setdefault(run.experiment, []).append(run)
    return grouped


def difference(runs: Sequence[Run], baseline: Sequence[Run]) -> Difference | None:
    """In test F1, over the seeds at which both were scored on the same documents."""
    theirs = {run.seed: run.sessions[-1].test_tallies for run in baseline}
    pairs = [
        (own, theirs[run.seed])
        for run in runs
        if (own := run.sessions[-1].test_tallies) and own.keys() == theirs.get(run.seed, {}).keys()
    ]
    pairs = [pair for pair in pairs if pair[0].keys() == pairs[0][0].keys()]
    if not pairs:
        return None
    one, other = (
        np.array([[side[name] for name in sorted(side)] for side in sides])
        for sides in zip(*pairs, strict=True)
    )
    return paired_difference(one, other)


def scores_table(runs: Iterable[Run], baselines: Sequence[str], *, paper: bool = False) -> Table:
    """Mean ± standard deviation over seeds; then each difference, with its 95% interval."""
    grouped = by_experiment(run for run in runs if run.finished)
    baselines = [name for name in baselines if name in grouped]
    columns = {
        "labels_per_query": ("Labels a query", 2),
        **({"success_rate": ("Success rate", 2)} if paper else {}),
        "annotator_hours": ("Hours (estimate)", 1),
        "dev_f1": ("Dev F1", 1),
        "test_f1": ("Test F1", 1),
    }
    if any(run.settings.schedule.page_hours for own in grouped.values() for run in own):
        del columns["labels_per_query"]
        columns = {"hours_page": ("Hours on the page", 1), **columns, "corpus_f1": ("Pool F1", 1)}
    table = [
        ["Experiment", "Seeds", *(heading for heading, _ in columns.values())]
        + [f"Test F1 less {name}'s" for name in baselines]
        + ["Paper: labels a query", "Paper: F1"] * paper
    ]
    for name, own in grouped.items():
        row = [name, str(len(own)), *(_spread(own, c, d) for c, (_, d) in columns.items())]
        gaps = (None if name == other else difference(own, grouped[other]) for other in baselines)
        row += [f"{g.mean:+.1f} ({g.low:+.1f} to {g.high:+.1f})" if g else "" for g in gaps]
        published = [f"{value:.2f}" for value in PAPER.get(name, ())] or ["", ""]
        table.append(row + published * paper)
    return table


def page_table(runs: Iterable[Run]) -> Table:
    """The means of what the runs would take on the annotation page, beside what they reach."""
    columns = (*zip(PAGE_WORK, (0, 0, 2), strict=True), ("test_f1", 1))
    return [["Experiment", "Actions", "Words read", "Hours on the page", "Test F1"]] + [
        [name, *(_spread(own, column, decimals, spread=False) for column, decimals in columns)]
        for name, own in by_experiment(runs).items()
        if PAGE_WORK[0] in figures(own[0])
    ]


def _spread(runs: Sequence[Run], name: str, decimals: int, *, spread: bool = True) -> str:
    values = [found[name] for found in map(figures, runs) if name in found]
    if not values:
        return ""
    more = f" ± {stdev(values):.{decimals}f}" if spread and len(values) > 1 else ""
    return f"{mean(values):.{decimals}f}{more}"
