"""How far the project has come, and how its last retraining went."""

from dataclasses import dataclass

from corefloop_pipelines.leading.corrections import Corrections, recent_corrections
from corefloop_pipelines.leading.dev_set import DevSet, dev_set
from corefloop_pipelines.leading.learning import Learning, learning
from corefloop_pipelines.leading.versions import version_in_use
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.runs.records import Session, read_runs
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.workspace.folder import Workspace


@dataclass(frozen=True)
class LastSession:
    """The latest retraining, which made `version`.

    Attributes:
        mlflow_run: What follows `#/` in the address of its page in MLflow.
        version_in_use: Of `live`, now. The lead may have chosen another since the `outcome`.
    """

    ended: float
    outcome: str
    left_out: list[str]
    mlflow_run: str
    differences: list[str]
    version: int | None
    version_in_use: int | None


@dataclass(frozen=True)
class ProjectProgress:
    """`prioritised` counts the unfinished documents that come before the model's choice."""

    documents: int
    finished: int
    prioritised: int
    dev_set: DevSet
    learning: Learning
    corrections: list[Corrections]
    last_session: LastSession | None


def project_progress(pool: PoolDocuments) -> ProjectProgress:
    lengths, states = pool.lengths(), pool.answers.states()
    begun = lengths.keys() & states.keys()
    finished = {name for name in begun if pool.is_finished(lengths[name], states[name])}
    run = next(reversed(read_runs(pool.workspace, LIVE)), None)
    return ProjectProgress(
        documents=len(lengths),
        finished=len(finished),
        prioritised=len((pool.answers.directives().prioritised.keys() & lengths.keys()) - finished),
        dev_set=dev_set(pool),
        learning=learning(run),
        corrections=recent_corrections(pool.workspace.database, pool.answers),
        last_session=_last_session(pool.workspace, run.sessions[-1]) if run else None,
    )


def _last_session(workspace: Workspace, session: Session) -> LastSession:
    return LastSession(
        ended=session.ended,
        outcome=session.outcome,
        left_out=session.left_out,
        mlflow_run=session.mlflow_run,
        differences=session.differences,
        version=session.model_version,
        version_in_use=version_in_use(workspace, LIVE),
    )
