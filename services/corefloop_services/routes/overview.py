"""Status and retraining."""

import time

from fastapi import APIRouter

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.leading.progress import project_progress
from corefloop_pipelines.live.checks import require_lead
from corefloop_pipelines.live.serving import ServedModel
from corefloop_pipelines.runs.activity import activity
from corefloop_pipelines.runs.plan import is_own_dev
from corefloop_pipelines.runs.records import Session, read_runs
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_services.routes.common import CurrentState, TokenOwner, identify
from corefloop_services.schemas import leading, replies
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()
_STARTING = "corefloop is still starting. The retraining will begin as soon as it is ready."


@router.get("/status")
def status(service: CurrentState, owner: TokenOwner) -> replies.Status:
    """The model in use, and how far the annotation has come. `answers` counts those in force."""
    model, states = service.champion.model, service.answers.states().values()
    agreement, lead = service.figures.overall_agreement(), service.answers.directives()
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
        answers=sum(len(state.answers) for state in states),
        pool_documents=len(service.documents.lengths()),
        documents_begun=sum(bool(state.answers) for state in states),
        questions_left=service.documents.questions_left(),
        pool_tokens=sum(service.documents.lengths().values()),
        reviewed_tokens=sum(state.reviewed_tokens for state in states),
        contradictions=sum(len(state.conflicts) for state in states),
        agreement=agreement.verdicts,
        times=service.figures.times(),
        mlflow=service.mlflow,
        problems=dict(service.problems),
        may_lead=service.workspace.tokens.may_lead(owner),
        excluded=[name for name in lead.excluded if lead.excludes(name, time.time())],
        entity_types=list(service.settings.entity_types),
        is_own_dev=is_own_dev((model and model.measured_on) or ""),
        passage_agreement=agreement,
        disputes=sum(len(state.disputes) for state in states),
        flags=len(service.workspace.flags.open()),
    )


def _sessions(workspace: Workspace, model: ServedModel) -> list[Session]:
    """Those of the run that made the model, which need not be its experiment's latest."""
    for run in read_runs(workspace, model.name):
        if any(session.model_version == model.version for session in run.sessions):
            return run.sessions
    return []


@router.get("/progress")
def progress(service: CurrentState) -> leading.Progress:
    """The score on the team's dev set against hours, recent corrections, and retraining."""
    project, retrainer = project_progress(service.documents), service.retrainer
    ended = project.last_session.ended if project.last_session else 0
    has_failed, workspace = "training" in service.problems, service.workspace
    return leading.Progress(
        project=project,
        labels=service.figures.label_rates(
            workspace.rules.in_force(), workspace.documents.unlabelled
        ),
        activity=activity(workspace, LIVE),
        found_nothing_new=retrainer.state() == "idle"
        and ended < retrainer.asked_at
        and not has_failed,
        waits_for_start=retrainer.has_kept_request,
    )


@router.post("/retrain", status_code=202)
def retrain(service: CurrentState, owner: TokenOwner = None) -> replies.Retraining:
    """Queue a session of `live`. A version that is no worse on dev is then served.

    While `corefloop up` is starting, the request is kept, and carried out once that is ready.
    """
    require_lead(service.workspace, owner, "retrain")
    try:
        flow_run = service.retrainer.request(service.answers.count())
    except CorefloopError as error:
        raise Refusal(409, str(error)) from None
    return replies.Retraining(flow_run=flow_run, note=None if flow_run else _STARTING)
