"""Locks that keep a workspace's processes out of each other's way."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.workspace.experiments import experiment_names
from corefloop_pipelines.workspace.folder import Workspace


@contextmanager
def idle(workspace: Workspace) -> Iterator[None]:
    locks = {f"{name}.run.lock": f"A session of {name}" for name in experiment_names(workspace)}
    with ExitStack() as stack:
        for name, holder in {"up.lock": "`corefloop up`", **locks}.items():
            try:
                stack.enter_context(FileLock(workspace.scratch(name), timeout=1))
            except Timeout:
                raise CorefloopError(f"{holder} is running. Let it end, or stop it.") from None
        yield


def repository_lock(workspace: Workspace) -> FileLock:
    """Held while the repository or the registry changes, and while either is copied."""
    return FileLock(workspace.scratch("repository.lock"), is_singleton=True)
