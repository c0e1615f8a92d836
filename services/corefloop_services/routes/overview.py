"""Status and retraining."""

from fastapi import APIRouter

from corefloop.annotation.disputes import agreement
from corefloop.annotation.timing import team_times
from corefloop.common.errors import CorefloopError
from corefloop_pipelines.live.serving import ServedModel
from corefloop_pipelines.runs.records import Session, read_runs
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_services.routes.common import CurrentState, TokenOwner, identify
from corefloop_services.schemas import replies
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()


@router.get("/status")
def status(service: CurrentState, owner: TokenOwner) -> replies.Status:
    """The model in use, and how far the annotation has come. `answers` counts those in force."""
    model, states = service.champion.model, service.answers.states().values()
    answers = [answer for state in states for answer in state.answers.values()]
    return replies.Status(
        workspace=service.workspace.id,
        annotator=owner,
        query=service.live.query,
        protocol=service.live.protocol,
        model=identify(model) if model else None,
        dev_f1=model.dev_f1 if model else None,
        measured_on=model.measured_on if model else None,
        sessions=[
            replies.Session(
                name=session.name,
                dev_f1=session.measures["dev_f1"],
                measured_on=session.measured_on,
                answers=round(session.measures.get("queries", 0)),
                model_version=session.model_version,
            )
            for session in (_sessions(service.workspace, model) if model else [])
        ],
        retraining=service.retrainer.state(),
        answers=len(answers),
        pool_documents=len(service.documents.lengths()),
        documents_begun=sum(bool(state.answers) for state in states),
        questions_left=service.documents.questions_left(),
        pool_tokens=sum(service.documents.lengths().values()),
        reviewed_tokens=sum(state.reviewed_tokens for state in states),
        contradictions=sum(len(state.conflicts) for state in states),
        agreement=agreement(answers),
        times=team_times(answers),
        mlflow=service.mlflow,
        problems=dict(service.problems),
    )


def _sessions(workspace: Workspace, model: ServedModel) -> list[Session]:
    """Those of the run that made the model, which need not be its experiment's latest."""
    for run in read_runs(workspace, model.name):
        if any(session.model_version == model.version for session in run.sessions):
            return run.sessions
    return []


@router.post("/retrain", status_code=202)
def retrain(service: CurrentState) -> replies.Retraining:
    """Queue a session of `live`. A version that is no worse on dev is then served."""
    try:
        return replies.Retraining(flow_run=service.retrainer.request(service.answers.count()))
    except CorefloopError as error:
        raise Refusal(409, str(error)) from None
