"""Whether sessions are under way, and keeping them from starting."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from corefloop.errors import CorefloopError
from corefloop_pipelines.experiments import experiment_names
from corefloop_pipelines.workspace import Workspace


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
