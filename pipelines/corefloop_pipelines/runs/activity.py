"""What a running session is doing, in a file for the service to show."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from corefloop.common.files import write_atomically
from corefloop.common.progress import reporting_to
from corefloop_pipelines.workspace.folder import Workspace

_SECONDS_BETWEEN_WRITES = 0.5


class Activity(BaseModel):
    """The step's `number` counts from 1. `done` of `total` is within what it is `doing`."""

    step: str
    number: int
    doing: str = ""
    done: int = 0
    total: int = 0


@contextmanager
def showing(workspace: Workspace, experiment: str, step: str, number: int) -> Iterator[None]:
    path, written, outer = workspace.scratch(f"{experiment}.activity.json"), 0.0, ""

    def write(doing: str, done: int, total: int) -> None:
        """A counter inside another, such as an epoch's documents, is passed over."""
        nonlocal written, outer
        if outer not in ("", doing):
            return
        outer = doing if done < total else ""
        if not done or time.monotonic() - written > _SECONDS_BETWEEN_WRITES:
            now = Activity(step=step, number=number, doing=doing, done=done, total=total)
            write_atomically(path, now.model_dump_json())
            written = time.monotonic()

    write("", 0, 0)
    with reporting_to(write):
        yield


def forget_activity(workspace: Workspace, experiment: str) -> None:
    workspace.scratch(f"{experiment}.activity.json").unlink(missing_ok=True)


def activity(workspace: Workspace, experiment: str) -> Activity | None:
    """None unless a session holds the experiment's lock: a killed one leaves its file behind."""
    with suppress(OSError, ValidationError):
        path = workspace.scratch(f"{experiment}.activity.json")
        found = Activity.model_validate_json(path.read_bytes())
        try:
            with FileLock(workspace.scratch(f"{experiment}.run.lock"), timeout=0):
                path.unlink()
        except Timeout:
            return found
    return None
