"""Flow runs whose process was killed. Prefect would show them as running for ever."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout
from prefect import get_client
from prefect.client.schemas import filters
from prefect.client.schemas.objects import StateType
from prefect.states import Crashed

from corefloop_pipelines.integrations.prefect.client import ANNOTATING_FLOW, FLOW
from corefloop_pipelines.workspace.folder import Workspace

_TIME_TO_BE_MARKED = timedelta(seconds=60)
_MESSAGE = "Its process died. The next run goes on from there."


@contextmanager
def marked_alive(workspace: Workspace, flow_run: str) -> Iterator[None]:
    """Hold a lock that shows that this flow run is alive. Only a kill leaves its note behind."""
    note = _note(workspace, flow_run)
    with FileLock(note.with_suffix(".lock")):
        note.touch()
        try:
            mark_orphans(workspace)
            yield
        finally:
            note.unlink(missing_ok=True)
    note.with_suffix(".lock").unlink(missing_ok=True)


def mark_orphans(workspace: Workspace) -> None:
    dead = {
        note.stem
        for note in workspace.scratch("").glob("*.flow-run")
        if _is_free(note.with_suffix(".lock"))
    }
    running = {"type": {"any_": [StateType.RUNNING]}}
    with get_client(sync_client=True) as client:
        runs = client.read_flow_runs(
            flow_filter=filters.FlowFilter.model_validate(
                {"name": {"any_": [FLOW, ANNOTATING_FLOW]}}
            ),
            flow_run_filter=filters.FlowRunFilter.model_validate({"state": running}),
        )
        for run in runs:
            note = _note(workspace, str(run.id))
            never_marked = (
                run.parameters.get("workspace") == str(workspace.root)
                and not note.exists()
                and datetime.now(UTC) - (run.start_time or datetime.now(UTC)) > _TIME_TO_BE_MARKED
                and _is_free(workspace.scratch(f"{run.parameters.get('experiment')}.run.lock"))
            )
            if note.stem in dead or never_marked:
                tasks = {"flow_run_id": {"any_": [run.id]}, "state": running}
                for step in client.read_task_runs(
                    task_run_filter=filters.TaskRunFilter.model_validate(tasks)
                ):
                    client.set_task_run_state(step.id, Crashed(message=_MESSAGE), force=True)
                client.set_flow_run_state(run.id, Crashed(message=_MESSAGE), force=True)
    for name in dead:
        _note(workspace, name).unlink(missing_ok=True)
        _note(workspace, name).with_suffix(".lock").unlink(missing_ok=True)


def _note(workspace: Workspace, flow_run: str) -> Path:
    return workspace.scratch(f"{flow_run}.flow-run")


def _is_free(lock: Path) -> bool:
    try:
        with FileLock(lock, timeout=0):
            return True
    except Timeout:
        return False
