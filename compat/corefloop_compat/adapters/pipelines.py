"""Of the pipelines."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass

from corefloop.annotation.answers import AnyAnswer
from corefloop_pipelines.cluster.fan_out import Cluster, using_cluster
from corefloop_pipelines.integrations.prefect.client import FLOW
from corefloop_pipelines.queries.kinds import QUERY_KINDS
from corefloop_pipelines.queries.simulation import AnsweredDocument, Read, SimulatedSession
from corefloop_pipelines.runs.records import Run
from corefloop_pipelines.workspace.folder import Workspace


def lending(lent: Cluster) -> AbstractContextManager[None]:
    return using_cluster(lent)


def deployment_url(api: str, experiment: str) -> str:
    return f"{api}/deployments/name/{FLOW}/{experiment}"


@dataclass(frozen=True)
class Asking:
    workspace: Workspace
    run: Run
    session: int
    earlier: Mapping[str, list[AnyAnswer]]
    read: Read

    def sittings(self) -> Iterator[AnsweredDocument]:
        session = SimulatedSession(self.workspace, self.run, self.session, self.earlier, self.read)
        return QUERY_KINDS[self.run.settings.query].simulate(session)
