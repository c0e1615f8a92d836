"""The active-learning session."""

from contextlib import closing
from typing import Annotated, Literal

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run
from pydantic import Field

from corefloop_flows.cluster import using_dask
from corefloop_flows.orphans import marked_alive
from corefloop_pipelines.integrations.prefect.client import FLOW
from corefloop_pipelines.session.schedule import sessions_due
from corefloop_pipelines.session.steps import STEPS
from corefloop_pipelines.workspace.folder import Workspace

TASKS = [task(name=step.__name__, cache_policy=NO_CACHE)(step) for step in STEPS]


@flow(name=FLOW)
def al_session(
    workspace: str,
    experiment: str,
    seed: int | None = None,
    sessions: Annotated[int, Field(ge=0)] | Literal["all"] = 1,
    model: str | None = None,
) -> list[str]:
    """Advance an experiment, and give the names of the sessions that were run.

    Args:
        workspace: The workspace's absolute path.
        experiment: The name of a file in its `experiments` folder.
        seed: The run to continue. By default the unfinished one, or else a new one.
        sessions: How many to run. Session 0 comes with the first; 0 runs it alone.
        model: A preset to use in place of the one in the settings.
    """
    count = None if sessions == "all" else sessions
    done = []
    opened = Workspace.open(workspace)
    due = sessions_due(opened, experiment, seed, count, model, str(flow_run.id))
    with marked_alive(opened, str(flow_run.id)), using_dask(opened.team.dask), closing(due):
        for session in due:
            for step in TASKS:
                step.with_options(task_run_name=f"{session}: {step.name}")(workspace, experiment)
            done.append(session)
    return done
