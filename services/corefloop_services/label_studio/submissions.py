"""An annotation as the pipelines take it, whether a webhook brought it or it was fetched."""

from dataclasses import replace
from functools import partial

from corefloop.corpus.document import Document
from corefloop_pipelines.live.label_studio import AnnotationRecorder, Marks, Submission
from corefloop_pipelines.store.label_studio import Register
from corefloop_services.app.state import ServiceState
from corefloop_services.label_studio.labelling import Labelling, read_config
from corefloop_services.label_studio.messages import Annotation, Project, Task
from corefloop_services.label_studio.regions import read_clusters
from corefloop_services.label_studio.versions import versions_seen
from corefloop_services.schemas import translation
from corefloop_services.schemas.refusal import Refusal


def register_of(service: ServiceState, project: Project) -> Register:
    return Register(service.workspace.database, project.id, project.created_at.timestamp())


def recorder_of(service: ServiceState, project: Project, sender: str | None) -> AnnotationRecorder:
    return AnnotationRecorder(service.recorder(sender, "none"), register_of(service, project))


def text_of(task: Task, names: Labelling, language: str) -> Document:
    return translation.documents([names.text(task.data)], language)[0]


def submission(project: Project, task: Task, annotation: Annotation, language: str) -> Submission:
    marks, result = None, annotation.result
    # Submit works on an untouched task too. As a review, that would deny every mention.
    if result and not annotation.was_cancelled:
        names = read_config(project.label_config)
        if not len(text := text_of(task, names, language)):
            raise Refusal(422, "The task's text has no words. Delete the task.")
        marks = Marks(
            replace(text, id=f"label-studio-{project.id}-{task.id or 0}-{text.fingerprint[:8]}"),
            versions_seen(result),
            partial(read_clusters, result=result, names=names),
        )
    updated, user = annotation.updated_at.timestamp(), annotation.completed_by
    seconds, is_skip = annotation.lead_time, annotation.was_cancelled
    return Submission(annotation.id, updated, user, seconds, marks, is_skip)
