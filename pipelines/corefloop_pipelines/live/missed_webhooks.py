"""A note that a webhook was refused. It outlasts the service, until someone has caught up."""

import time
from contextlib import suppress
from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop_pipelines.workspace.folder import Workspace


def note_missed(workspace: Workspace, cause: str) -> str:
    note = (
        f"Work from Label Studio was not recorded at {time.strftime('%Y-%m-%d %H:%M')}. {cause} "
        "Once that is mended, run `corefloop label-studio catch-up`."
    )
    with suppress(OSError):  # A full disk may be the cause.
        write_atomically(_file(workspace), note)
    return note


def missed(workspace: Workspace) -> str | None:
    with suppress(OSError):
        return _file(workspace).read_text(encoding="utf-8")
    return None


def require_none_missed(workspace: Workspace) -> None:
    if note := missed(workspace):
        raise CorefloopError(note)


def forget_missed(workspace: Workspace) -> None:
    _file(workspace).unlink(missing_ok=True)


def _file(workspace: Workspace) -> Path:
    return workspace.scratch("label-studio-missed.txt")
