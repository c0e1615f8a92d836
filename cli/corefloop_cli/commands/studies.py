"""The stages of `dvc.yaml`. They work in the current folder, on its `params.yaml`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from corefloop.common.errors import CorefloopError
from corefloop_cli.commands.options import tell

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
    from corefloop_cli.processes.tools import cluster_in_use
    from corefloop_pipelines.study import grid
    from corefloop_pipelines.study.running import StudyFolders, run_cells
    from corefloop_pipelines.workspace.folder import Workspace

    folders = StudyFolders(Path.cwd())
    studies = grid.read_studies(folders.params)
    if study not in studies:
        raise CorefloopError(
            f"{folders.params} has no {study!r}. Choose from {', '.join(studies)}."
        )
    cells = [
        cell
        for cell in grid.cells(study, studies[study], folders.params)
        if (not arm or cell.experiment in arm) and (not seed or cell.seed in seed)
    ]
    if not cells or set(arm or ()) - studies[study].arms.keys():
        raise CorefloopError(f"{study} has no such run. {folders.params} lists its arms and seeds.")
    folders.work.mkdir(exist_ok=True)
    host = Workspace(
        folders.work, "none", singletons=False, id="study"
    )  # For team.yaml and Prefect.
    with cluster_in_use(host):
        print(f"Ran {run_cells(folders, cells)} of {len(cells)} runs. The rest were up to date.")


@app.command()
def validate() -> None:
    """Check params.yaml, and the corpora that it names: their hashes, then Great Expectations."""
    from corefloop.common.files import write_atomically
    from corefloop.corpus.formats.jsonl import to_record
    from corefloop_pipelines.integrations.great_expectations import validation
    from corefloop_pipelines.study import corpora, grid
    from corefloop_pipelines.study.running import StudyFolders

    folders, checked = StudyFolders(Path.cwd()), {}
    studies = grid.read_studies(folders.params)
    runs = [c for name, study in studies.items() for c in grid.cells(name, study, folders.params)]
    absent = {
        cell.corpus for cell in runs if corpora.is_yet_to_be_supplied(folders.data, cell.corpus)
    }
    tell("Not checked, as data/ lacks it", sorted(absent))
    for name in sorted({cell.corpus for cell in runs} - absent):
        corpus = corpora.read(folders.data, name)
        records = {split: list(map(to_record, docs)) for split, docs in corpus.splits.items()}
        checked[name] = {
            "sha256": corpora.digest(corpus),
            "checks": len(validation.validate(records)),
        }
    write_atomically(folders.results / "corpora.json", json.dumps(checked, indent=1) + "\n")
    print(f"Valid: {len(runs)} runs, on {', '.join(checked)}.")


@app.command()
def publish() -> None:
    """Write runs.csv, the metrics, and each study's tables and figures, from the finished runs."""
    from corefloop_pipelines.study import publishing
    from corefloop_pipelines.study.running import StudyFolders

    count, missing = publishing.publish(StudyFolders(Path.cwd()))
    tell("Not run yet", [", ".join(map(str, missing))] if missing else [])
    print(f"Published {count} runs in results/.")
