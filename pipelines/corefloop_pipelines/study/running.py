"""Running a study: each run in a workspace of its own, where it resumes if it is cut short."""

import logging
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop.corpus.splits import Corpus
from corefloop_pipelines.admin.creation import create_workspace
from corefloop_pipelines.cluster import fan_out
from corefloop_pipelines.runs.records import read_runs
from corefloop_pipelines.session.schedule import sessions_due
from corefloop_pipelines.session.steps import STEPS
from corefloop_pipelines.study import corpora, records
from corefloop_pipelines.study.grid import Cell
from corefloop_pipelines.workspace.folder import MARKER, Workspace

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class StudyFolders:
    """A study's folders: `data/` to read, `results/` to write, and `.study/` to work in."""

    root: Path

    @property
    def params(self) -> Path:
        return self.root / "params.yaml"

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def results(self) -> Path:
        return self.root / "results"

    @property
    def work(self) -> Path:
        return self.root / ".study"


def run_cells(folders: StudyFolders, cells: Sequence[Cell]) -> int:
    """Run those whose record is missing or out of date, and say how many that was."""
    corpus, done = corpora.read(folders.data, cells[0].corpus), 0
    if cluster := fan_out.cluster():
        waiting = list(cells)
        while waiting:  # In waves: an arm's hours may be those that another spent.
            names = {cell.experiment for cell in waiting}
            wave = [cell for cell in waiting if cell.arm.hours_of not in names]
            waiting = [cell for cell in waiting if cell not in wave]
            due = [job for cell in wave if (job := due_job(folders, cell, corpus))]
            for (cell, *_), record in zip(due, cluster(run_remotely, due), strict=True):
                records.write_record(folders.results, cell, record)
            done += len(due)
        return done
    for timeout in (0, -1):  # First what no other process has begun; then wait for the rest.
        for cell in cells:
            try:
                done += _run_here(folders, cell, corpus, timeout)
            except Timeout:
                logger.info("%s depends on a run under way in another process.", cell)
    return done


def run_remotely(cell: Cell, corpus: Corpus, key: str) -> records.Record:
    """A worker's job."""
    with tempfile.TemporaryDirectory(prefix="corefloop-") as scratch:
        return _run(cell, corpus, key, Path(scratch))


def _run_here(folders: StudyFolders, cell: Cell, corpus: Corpus, timeout: int) -> bool:
    def lock(experiment: str) -> FileLock:
        return FileLock(folders.work / f"{replace(cell, experiment=experiment)}.lock", timeout)

    if cell.arm.hours_of:
        with lock(cell.arm.hours_of):
            pass
    with lock(cell.experiment):
        if job := due_job(folders, cell, corpus):
            logger.info("Running %s.", cell)
            records.write_record(folders.results, cell, _run(*job, folders.work))
        return job is not None


def due_job(folders: StudyFolders, cell: Cell, corpus: Corpus) -> tuple[Cell, Corpus, str] | None:
    """None if its record is up to date."""
    if cell.arm.hours_of:
        other = replace(cell, experiment=cell.arm.hours_of)
        if (earlier := records.read_record(folders.results, other)) is None:
            raise CorefloopError(f"{cell} takes its hours from {other}. Run that first.")
        hours = cell.arm.share * earlier.run.total("annotator_hours")
        schedule = cell.settings.schedule.model_copy(update={"hours": hours, "page_hours": None})
        cell = replace(cell, settings=cell.settings.model_copy(update={"schedule": schedule}))
    corpus = corpora.subset_of(corpus, cell.arm.subset)
    digest, record = corpora.digest(corpus), records.read_record(folders.results, cell)
    if record and record.is_current(cell, digest):
        return None
    return cell, corpus, records.result_key(cell.settings.model_dump(mode="json"), cell, digest)


def _run(cell: Cell, corpus: Corpus, key: str, work: Path) -> records.Record:
    commit, folder = records.code_commit(), work / f"{cell}-{key}"
    if not (folder / MARKER).exists():
        create_workspace(folder, corpus)
    workspace = Workspace.open(folder)
    (work / "cache").mkdir(exist_ok=True)
    workspace.cache.unlink(missing_ok=True)
    workspace.cache.symlink_to(Path("..", "..", "cache"))  # One for all runs.
    settings = yaml.safe_dump({"defaults": "paper", **cell.settings.model_dump(mode="json")})
    write_atomically(workspace.experiments / f"{cell.experiment}.yaml", settings)
    for _ in sessions_due(workspace, cell.experiment, cell.seed, None):
        for step in STEPS:
            step(str(workspace.root), cell.experiment)
    [run] = read_runs(workspace, cell.experiment)
    return records.Record(
        study=cell.study,
        corpus=cell.corpus,
        key=key,
        commit=commit,
        hardware=records.hardware(),
        run=run,
    )
