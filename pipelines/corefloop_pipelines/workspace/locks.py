"""Locks that keep a workspace's processes out of each other's way."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from filelock import FileLock, Timeout

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.workspace.experiments import experiment_names
from corefloop_pipelines.workspace.folder import Workspace


@contextmanager
def idle(workspace: Workspace) -> Iterator[None]:
    with _taken(workspace, "up.lock", "`corefloop up`"), no_sessions(workspace):
        yield


@contextmanager
def no_sessions(workspace: Workspace) -> Iterator[None]:
    """One that is asked for meanwhile waits."""
    with ExitStack() as stack:
        for name in experiment_names(workspace):
            stack.enter_context(_taken(workspace, f"{name}.run.lock", f"A session of {name}"))
        yield


def one_language_model(workspace: Workspace) -> AbstractContextManager[None]:
    """Two runs would be offered the same passages, and pay for them twice."""
    return _taken(workspace, "annotate.lock", "Another `corefloop annotate`")


@contextmanager
def _taken(workspace: Workspace, name: str, holder: str) -> Iterator[None]:
    lock = FileLock(workspace.scratch(name))
    try:
        lock.acquire(timeout=1)
    except Timeout:
        raise CorefloopError(f"{holder} is running. Let it end, or stop it.") from None
    try:
        yield
    finally:
        lock.release()


def repository_lock(workspace: Workspace) -> FileLock:
    """Held while the repository or the registry changes, and while either is copied."""
    return FileLock(workspace.scratch("repository.lock"), is_singleton=True)
