"""Having a language model label passages, and how right its labels are."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from corefloop.annotation.language_model.accuracy import Accuracy, accuracy
from corefloop_pipelines.integrations.openai.address import notice
from corefloop_pipelines.leading.model_labels import ModelWork, model_work
from corefloop_pipelines.live.model_annotator import Progress
from corefloop_pipelines.settings.model_job import ModelJob
from corefloop_services.routes.common import CurrentState, Lead

router = APIRouter()


class Run(BaseModel):
    job: ModelJob
    progress: Progress
    summary: str
    notice: str = Field(description="Empty unless text goes to another machine.")


class ModelLabels(BaseModel):
    run: Run | None = Field(description="The latest that this service was asked for.")
    models: list[ModelWork]
    accuracy: Accuracy


@router.get("/language-model")
def model_labels(service: CurrentState, _lead: Lead) -> ModelLabels:
    """What language models have labelled, and the estimate of how much of that is right."""
    run = None
    if latest := service.model_runs.latest:
        job, progress = latest.job, latest.progress
        run = Run(job=job, progress=progress, summary=str(progress), notice=notice(job.url))
    decided = (state.decisions for state in service.answers.states().values())
    return ModelLabels(run=run, models=model_work(service.answers), accuracy=accuracy(decided))


@router.post("/language-model", status_code=202)
def start(job: ModelJob, service: CurrentState, lead: Lead) -> ModelLabels:
    """Begin, as `corefloop annotate` does. The documents' text goes to `url`.

    The server's OPENAI_API_KEY goes with it only if its COREFLOOP_KEY_URLS lists that address.
    """
    service.model_runs.start(job, service.model, lead)
    return model_labels(service, lead)


@router.delete("/language-model")
def stop(service: CurrentState, lead: Lead) -> ModelLabels:
    """Send no more requests. The replies that are under way are still saved."""
    if latest := service.model_runs.latest:
        latest.stop.set()
    return model_labels(service, lead)
