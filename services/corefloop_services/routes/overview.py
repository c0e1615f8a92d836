"""Status and retraining."""

from fastapi import APIRouter

from corefloop.annotation.disputes import agreement
from corefloop.errors import CorefloopError
from corefloop_pipelines.live.serving import ServedModel
from corefloop_pipelines.live.timing import team_times
from corefloop_pipelines.runs import Session, read_runs
from corefloop_pipelines.workspace import Workspace
from corefloop_services import replies
from corefloop_services.refusal import Refusal
from corefloop_services.routes.common import TheOffice, TokenOwner, identify

router = APIRouter()


@router.get("/status")
def status(office: TheOffice, owner: TokenOwner) -> replies.Status:
    """The model in use, and how far the annotation has come. `answers` counts those in force."""
    model, pages = office.champion.model, office.ledger.pages().values()
    answers = [answer for page in pages for answer in page.answers.values()]
    return replies.Status(
        workspace=office.workspace.id,
        annotator=owner,
        query=office.live.query,
        protocol=office.live.protocol,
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
            for session in (_sessions(office.workspace, model) if model else [])
        ],
        retraining=office.retrainer.state(),
        answers=len(answers),
        pool_documents=len(office.desk.pool()),
        documents_begun=sum(bool(page.answers) for page in pages),
        questions_left=office.desk.questions_left(),
        pool_tokens=sum(office.desk.pool().values()),
        reviewed_tokens=sum(page.reviewed_tokens for page in pages),
        contradictions=sum(len(page.conflicts) for page in pages),
        agreement=agreement(answers),
        times=team_times(answers),
        mlflow=office.mlflow,
        problems=dict(office.problems),
    )


def _sessions(workspace: Workspace, model: ServedModel) -> list[Session]:
    """Those of the run that made the model, which need not be its experiment's latest."""
    for run in read_runs(workspace, model.name):
        if any(session.model_version == model.version for session in run.sessions):
            return run.sessions
    return []


@router.post("/retrain", status_code=202)
def retrain(office: TheOffice) -> replies.Retraining:
    """Queue a session of `live`. A version that is no worse on dev is then served."""
    try:
        return replies.Retraining(flow_run=office.retrainer.request(office.ledger.count()))
    except CorefloopError as error:
        raise Refusal(409, str(error)) from None
