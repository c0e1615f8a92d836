"""One deployment an experiment, one for a language model, and the runner that executes them.

`corefloop up` runs this as `python -m corefloop_flows.deployments WORKSPACE`.
"""

import os
import sys
from collections.abc import Collection
from contextlib import suppress

from prefect import get_client, serve
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

from corefloop_flows.al_session import al_session
from corefloop_flows.annotate import annotate
from corefloop_flows.orphans import mark_orphans
from corefloop_pipelines.integrations.prefect.client import FLOW
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.workspace.experiments import experiment_names, workspace_settings
from corefloop_pipelines.workspace.folder import Workspace


def deployments(workspace: Workspace) -> list[RunnerDeployment]:
    cron = workspace_settings(workspace).service.retrain_cron
    return [
        RunnerDeployment.from_flow(
            al_session,
            name=name,
            parameters={"workspace": str(workspace.root), "experiment": name},
            description=f"Advance {name} by one session, under experiments/{name}.yaml.",
            cron=cron if name == LIVE else None,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        for name in experiment_names(workspace)
    ]


def annotating_deployment(workspace: Workspace) -> RunnerDeployment:
    """It has no address: each run must name one."""
    return RunnerDeployment.from_flow(
        annotate,
        name=LIVE,
        parameters={"workspace": str(workspace.root)},
        description="Have a language model label passages. Give `url` and `model`.",
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def deploy_to_pool(
    workspace: Workspace, experiments: Collection[str], pool: str, *, keep_pools: bool = False
) -> dict[str, str]:
    """Gives each experiment's pool. With `keep_pools`, one that has a pool already stays in it.

    The pool's template is the installed one: Prefect's own command would download it.
    """
    template = ProcessWorker.get_default_base_job_template()
    with get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        client.create_work_pool(
            WorkPoolCreate(name=pool, type="process", base_job_template=template)
        )
    pools = dict.fromkeys(experiments, pool)
    for deployment in deployments(workspace):
        if (name := deployment.name) in pools:
            pools[name] = (_pool_of(name) if keep_pools else None) or pool
            deployment.apply(work_pool_name=pools[name])
    if LIVE in pools:
        annotating_deployment(workspace).apply(work_pool_name=pools[LIVE])
    return pools


def _pool_of(experiment: str) -> str | None:
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        return client.read_deployment_by_name(f"{FLOW}/{experiment}").work_pool_name
    return None


if __name__ == "__main__":
    mark_orphans(Workspace.open(sys.argv[1]))
    os.nice(10)  # Annotators' requests come before training.
    serve(
        annotating_deployment(Workspace.open(sys.argv[1])),
        *deployments(Workspace.open(sys.argv[1])),
        print_starting_message=False,
        limit=2,
        query_seconds=1,
    )
