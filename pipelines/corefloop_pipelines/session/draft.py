"""A session in progress. It lives in a scratch folder, and joins its run's record when done."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path

from pydantic import BaseModel, ValidationError

from corefloop.common.files import write_atomically
from corefloop_pipelines.integrations.faults import explained
from corefloop_pipelines.integrations.mlflow.registry import RESOLVER
from corefloop_pipelines.runs.activity import forget_activity, showing
from corefloop_pipelines.runs.initial_models import initial_model_of
from corefloop_pipelines.runs.records import Run, Session
from corefloop_pipelines.workspace.folder import Workspace


class Progress(BaseModel):
    run: Run
    session: Session
    steps_done: list[str] = []


@dataclass(frozen=True)
class Draft:
    workspace: Workspace
    folder: Path
    run: Run
    session: Session

    @property
    def is_simulated(self) -> bool:
        return not (self.run.is_open_ended or self.session.answers_seen)

    @cached_property
    def initial_model(self) -> Path | None:
        return initial_model_of(self.workspace, self.run.experiment, self.run.settings)

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def model(self) -> Path:
        return self.folder / RESOLVER

    @property
    def report(self) -> Path:
        return self.folder / "validation.json"

    @property
    def data_docs(self) -> Path:
        return self.folder / "data_docs"


def draft_folder(workspace: Workspace, experiment: str) -> Path:
    return workspace.scratch(f"{experiment}.session")


def begin(workspace: Workspace, run: Run, session: Session) -> None:
    """Start the session, or keep what an interrupted attempt at the same one has done."""
    folder = draft_folder(workspace, run.experiment)
    with suppress(OSError, ValidationError):
        if (progress := _read(folder)).session.inputs == session.inputs:
            progress.session.flow_run = session.flow_run
            _write(folder, progress)
            return
    discard(workspace, run.experiment)
    _write(folder, Progress(run=run, session=session))


def under_way(workspace: Workspace, experiment: str) -> Progress:
    """The session that has been begun."""
    return _read(draft_folder(workspace, experiment))


def being_registered(workspace: Workspace, experiment: str) -> Progress | None:
    """An interrupted session that had come to its last step. Its version may exist already."""
    with suppress(OSError, ValidationError):
        if "evaluate" in (progress := _read(draft_folder(workspace, experiment))).steps_done:
            return progress
    return None


def discard(workspace: Workspace, experiment: str) -> None:
    """Its record goes first, so that what a kill leaves of it is never taken for a draft."""
    folder = draft_folder(workspace, experiment)
    (folder / "progress.json").unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    forget_activity(workspace, experiment)


def step(work: Callable[[Draft], None]) -> Callable[[str, str], None]:
    """Make `work` a step that takes a workspace's path and an experiment, and is done once.

    What it sets on `draft.session` is saved when it ends. If it is cut short, it is run again.
    """

    @wraps(work, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    def resumable(root: str, experiment: str) -> None:
        workspace = Workspace.open(root)
        folder = draft_folder(workspace, experiment)
        progress = _read(folder)
        if work.__name__ not in progress.steps_done:
            number = len(progress.steps_done) + 1
            with explained(root), showing(workspace, experiment, work.__name__, number):
                work(Draft(workspace, folder, progress.run, progress.session))
                progress.steps_done.append(work.__name__)
                _write(folder, progress)

    del resumable.__wrapped__  # Its signature is its own.
    return resumable


def _read(folder: Path) -> Progress:
    return Progress.model_validate_json((folder / "progress.json").read_bytes())


def _write(folder: Path, progress: Progress) -> None:
    write_atomically(folder / "progress.json", progress.model_dump_json())
