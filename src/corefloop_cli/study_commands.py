"""The stages of `dvc.yaml`. They work in the current folder, on its `params.yaml`."""

from pathlib import Path
from typing import Annotated

import typer

from corefloop.errors import CorefloopError

app = typer.Typer(no_args_is_help=True, help="Run the grids of experiments in params.yaml.")


@app.command()
def fetch(
    copies: Annotated[
        Path | None,
        typer.Option("--from", help="A folder with clones named ontogum and litbank."),
    ] = None,
) -> None:
    """Put the public corpora in data/, checked against their pinned hashes."""
    from corefloop_pipelines.study import corpora

    corpora.fetch(Path("data"), copies)
    print("The corpora in data/ have their pinned hashes.")


@app.command()
def run(
    study: Annotated[str, typer.Argument(help="A name at the top of params.yaml.")],
    arm: Annotated[list[str] | None, typer.Option(help="Only this one. Can be repeated.")] = None,
    seed: Annotated[list[int] | None, typer.Option(help="Only this one. Can be repeated.")] = None,
) -> None:
    """Run what is missing or out of date in results/. Several processes share the work."""
    from corefloop_pipelines.study import grid
    from corefloop_pipelines.study.running import Bench, run_cells

    bench = Bench(Path.cwd())
    studies = grid.read_studies(bench.params)
    if study not in studies:
        raise CorefloopError(f"{bench.params} has no {study!r}. Choose from {', '.join(studies)}.")
    cells = [
        cell
        for cell in grid.cells(study, studies[study], bench.params)
        if (not arm or cell.experiment in arm) and (not seed or cell.seed in seed)
    ]
    if not cells or set(arm or ()) - studies[study].arms.keys():
        raise CorefloopError(f"{study} has no such run. {bench.params} lists its arms and seeds.")
    print(f"Ran {run_cells(bench, cells)} of {len(cells)} runs. The rest were up to date.")
