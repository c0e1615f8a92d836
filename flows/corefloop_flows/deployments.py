"""One deployment an experiment, and the runner that executes them.

`corefloop up` runs this as `python -m corefloop_flows.deployments WORKSPACE`.
"""

import os
import sys

from prefect import serve
from prefect.deployments.runner import EntrypointType, RunnerDeployment

from corefloop_flows.al_session import al_session
from corefloop_pipelines.experiments import experiment_names
from corefloop_pipelines.workspace import Workspace


def deployments(workspace: Workspace) -> list[RunnerDeployment]:
    return [
        RunnerDeployment.from_flow(
            al_session,
            name=name,
            parameters={"workspace": str(workspace.root), "experiment": name},
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        for name in experiment_names(workspace)
    ]


if __name__ == "__main__":
    os.nice(10)  # Annotators' requests come before training.
    serve(
        *deployments(Workspace.open(sys.argv[1])),
        print_starting_message=False,
        limit=2,
        query_seconds=1,
    )
