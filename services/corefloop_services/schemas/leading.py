"""What a lead's routes take and give."""

from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, StrictBool

from corefloop.annotation.agreement import PairAgreement
from corefloop.annotation.label_counts import LabelRates
from corefloop_pipelines.leading.annotators import Annotator
from corefloop_pipelines.leading.dev_set import DevSet
from corefloop_pipelines.leading.history import Change
from corefloop_pipelines.leading.progress import ProjectProgress
from corefloop_pipelines.leading.versions import Version
from corefloop_pipelines.runs.activity import Activity
from corefloop_pipelines.store.directives import Topic
from corefloop_services.schemas import limits, replies
from corefloop_services.schemas.requests import Name, Range, Text, strict


class ExclusionIn(BaseModel):
    model_config = strict({"name": "bo", "excluded": False})

    name: Text
    excluded: StrictBool
    since: datetime | date | None = Field(default=None, description="By default, all their work.")


class Exclusion(BaseModel):
    answers: int = Field(description="How many are now excluded, or count again.")


class Pair(BaseModel):
    annotators: tuple[str, str]
    agreement: PairAgreement


class Annotators(BaseModel):
    annotators: list[Annotator]
    pairs: list[Pair] = Field(description="Of first, independent answers.")


class DirectionIn(BaseModel):
    """What is left out stays as it is."""

    model_config = strict({"ids": ["lease"], "prioritised": True})

    ids: list[Text] = Field(min_length=1, max_length=limits.IDS, fail_fast=True)
    removed: StrictBool | None = None
    held_out: StrictBool | None = None
    prioritised: StrictBool | None = None
    assigned_to: list[Text] | None = Field(
        default=None, max_length=limits.DOCUMENTS, description="Empty opens them to everyone."
    )

    def changes(self) -> dict[Topic, Any]:
        given: dict[Topic, Any] = {
            "removed": self.removed,
            "held_out": self.held_out,
            "prioritised": self.prioritised,
            "assigned": self.assigned_to and sorted(set(self.assigned_to)),
        }
        return {topic: value for topic, value in given.items() if value is not None}


class Directed(BaseModel):
    dev_set: DevSet


class ErasureIn(BaseModel):
    model_config = strict({"id": "lease"})

    id: Text
    confirm: Text | None = Field(default=None, description="The id again. Without it, a dry run.")


class Erasure(BaseModel):
    erased: bool
    notes: list[str] = Field(description="Which versions learnt from it, and what still holds it.")


class FileIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Annotated[Text, Field(min_length=1, max_length=200)]
    content: Base64Bytes


class FilesIn(BaseModel):
    model_config = strict({"files": [{"name": "note.txt", "content": "SWRhIGxvc3QgaGVyIGhhdC4="}]})

    files: list[FileIn] = Field(min_length=1, max_length=limits.DOCUMENTS, fail_fast=True)
    role: Literal["pool", "seed", "dev", "test"] = "pool"
    replaces: Text | None = Field(default=None, description="The id that the one file replaces.")


class Added(BaseModel):
    added: int
    notes: list[str]


class Changes(BaseModel):
    changes: list[Change]


class Versions(BaseModel):
    versions: list[Version]


class Progress(BaseModel):
    project: ProjectProgress
    labels: LabelRates
    activity: Activity | None = Field(description="Of the session of `live` that is running.")
    found_nothing_new: bool = Field(description="The last retraining asked for had no work to do.")
    waits_for_start: bool = Field(description="A retraining will begin once `up` has started.")


class FlagIn(BaseModel):
    model_config = strict(
        {
            "document_id": "lease",
            "annotator": "ana",
            "mention": {"start": 38, "end": 40},
            "note": "?",
        }
    )

    document_id: Text
    annotator: Name | None = Field(default=None, description="With a token, its owner is taken.")
    mention: Range
    note: Annotated[Text, Field(min_length=1, max_length=2000, pattern="^[^\\x00]*$")]


class Flag(BaseModel):
    id: int
    document_id: str
    annotator: str
    time: float
    note: str
    mention: replies.Mention
    context: tuple[str, str]


class FlagId(BaseModel):
    id: int


class Flags(BaseModel):
    total: int
    flags: list[Flag]


class PlacedDispute(replies.Dispute):
    document_id: str


class Disputes(BaseModel):
    total: int
    disputes: list[PlacedDispute]


class Guidelines(BaseModel):
    text: str = Field(description="Markdown, to be shown as text.")
