"""What Label Studio sends and gets. Its credentials are among the fields that are never read."""

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, StrictInt, model_validator

from corefloop_services.schemas.requests import Seconds, Text

SUBMITTED = ("ANNOTATION_CREATED", "ANNOTATION_UPDATED")
DELETED = "ANNOTATIONS_DELETED"

Id = Annotated[int, Field(ge=0, lt=2**53)]


class SetupIn(BaseModel):
    config: Text = Field(alias="schema", description="The labelling config.")


class Task(BaseModel):
    id: Id | None = None
    data: dict[str, Any] = {}


class TasksIn(BaseModel):
    tasks: list[Task]
    label_config: Text


class Project(BaseModel):
    id: Id
    created_at: AwareDatetime
    label_config: Text


class Annotation(BaseModel):
    id: Id
    result: list[dict[str, Any]] | None = None
    completed_by: Id | None = None
    was_cancelled: bool = False
    updated_at: AwareDatetime
    lead_time: Seconds | None = None
    parent_prediction: Id | None = None
    updated_by: Id | None = None

    @property
    def is_untouched_prediction(self) -> bool:
        """As "Create annotations from predictions" leaves it."""
        return self.parent_prediction is not None and self.updated_by is self.lead_time is None


class AnnotatedTask(Task):
    annotations: list[Annotation]


class TaskPage(BaseModel):
    total: int
    tasks: list[AnnotatedTask]


class Deleted(BaseModel):
    id: Id


class EventIn(BaseModel):
    action: Text
    project: Project | None = None
    task: Task | None = None
    annotation: Annotation | None = None
    annotations: list[Deleted] | None = None

    @model_validator(mode="before")
    @classmethod
    def _drop_what_is_not_read(cls, sent: Any) -> Any:
        """Other actions use the same keys for other shapes."""
        if isinstance(sent, dict) and sent.get("action") not in (*SUBMITTED, DELETED):
            return {"action": sent.get("action")}
        return sent


class Health(BaseModel):
    status: Literal["UP"] = "UP"


class Version(BaseModel):
    model_version: str


class Versions(BaseModel):
    versions: list[str]


class Marked(BaseModel):
    """Half-open, in code points."""

    start: StrictInt
    end: StrictInt
    text: str
    labels: list[str]


class Region(BaseModel):
    id: str
    from_name: str
    to_name: str
    type: Literal["labels"] = "labels"
    value: Marked


class Relation(BaseModel):
    from_id: str
    to_id: str
    type: Literal["relation"] = "relation"
    direction: Literal["right"] = "right"


class Prediction(Version):
    result: list[Region | Relation]
    score: float | None = Field(description="The model's mean confidence in its links.")


class Results(BaseModel):
    results: list[Prediction | tuple[()]] = Field(description="`[]` for a task that has none.")


class Outcome(BaseModel):
    outcome: Literal["recorded", "retracted", "retraining", "ignored"]
    answer_id: int | None = None
    document_id: str | None = None
    notes: list[str] = []
