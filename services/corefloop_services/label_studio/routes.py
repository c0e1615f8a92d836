"""The routes that Label Studio appends to a back end's URL."""

from pathlib import Path

from fastapi import APIRouter
from starlette.responses import FileResponse

from corefloop_pipelines.live.checks import NotPossible
from corefloop_pipelines.live.missed_webhooks import note_missed
from corefloop_services.label_studio import messages
from corefloop_services.label_studio.labelling import read_config
from corefloop_services.label_studio.predicting import predictions, version
from corefloop_services.label_studio.reporting import PREFIX, report
from corefloop_services.label_studio.submissions import recorder_of, submission
from corefloop_services.routes.common import CurrentState, TokenOwner
from corefloop_services.routes.overview import retrain
from corefloop_services.schemas.refusal import Refusal

router = APIRouter(prefix=PREFIX, tags=["Label Studio"])
_NOTES_SHOWN = 5
_TASKS_NAMED = 20


@router.get("/config.xml", response_class=FileResponse)
def config() -> FileResponse:
    """A labelling config to start from."""
    return FileResponse(Path(__file__).with_name("config.xml"), media_type="application/xml")


@router.get("/health")
def health() -> messages.Health:
    return messages.Health()


@router.post("/setup")
def setup(request: messages.SetupIn, service: CurrentState) -> messages.Version:
    """Check the labelling config. Nothing is kept, since every later request brings it again."""
    read_config(request.config)
    return messages.Version(model_version=version(service.model))


@router.get("/versions")
def versions(service: CurrentState) -> messages.Versions:
    return messages.Versions(versions=[version(service.model)])


@router.post("/predict")
def predict(request: messages.TasksIn, service: CurrentState) -> messages.Results:
    """Mentions and relations, in task order. On a pool document they respect the answers."""
    found, left = predictions(service, read_config(request.label_config), request.tasks)
    said = (f"None for {_named(tasks)}. {cause}" for cause, tasks in left.items())
    report(service, "predictions", " ".join(said))
    return messages.Results(results=[found.get(n, ()) for n in range(len(request.tasks))])


@router.post("/webhook")
def webhook(event: messages.EventIn, service: CurrentState, owner: TokenOwner) -> messages.Outcome:
    """Record a submitted annotation as a review, retract a deleted one, or start training."""
    project, task, annotation = event.project, event.task, event.annotation
    if event.action == "START_TRAINING":
        retrain(service, owner)
        return messages.Outcome(outcome="retraining")
    if event.action not in (*messages.SUBMITTED, messages.DELETED):
        return messages.Outcome(outcome="ignored")
    service.has_tried_to_load.wait()  # It will not be sent again.
    if event.action == messages.DELETED and project and event.annotations is not None:
        deleted = [one.id for one in event.annotations]
        for number in deleted:
            report(service, _subject(project, number), "")
        return messages.Outcome(**recorder_of(service, project, owner).delete(deleted)._asdict())
    if event.action == messages.DELETED or not (project and task and annotation):
        problem = 'The event lacks its payload. Turn on "Send payload" for the webhook.'
        note_missed(service.workspace, problem)
        raise Refusal(422, problem)
    recorder, subject = recorder_of(service, project, owner), _subject(project, annotation.id)
    try:
        outcome = recorder.submit(submission(project, task, annotation, service.workspace.language))
    except (Refusal, NotPossible) as refusal:
        report(service, subject, f"Not recorded, on task {task.id}. {refusal}")
        raise
    if outcome.outcome == "recorded":
        report(service, subject, "; ".join(outcome.notes[:_NOTES_SHOWN]))
    return messages.Outcome(**outcome._asdict())


def _subject(project: messages.Project, annotation: int) -> str:
    return f"project {project.id}, annotation {annotation}"


def _named(tasks: list[messages.Task]) -> str:
    ids = ", ".join(str(task.id) for task in tasks[:_TASKS_NAMED])
    more = f" and {len(tasks) - _TASKS_NAMED:,} more" if len(tasks) > _TASKS_NAMED else ""
    return f"task {ids}" if len(tasks) == 1 else f"tasks {ids}{more}"
