"""Which answer each annotation became. Label Studio reports a deletion by id alone."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock
from sqlalchemy import Row, select

from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.schema import label_studio_annotations
from corefloop_pipelines.workspace.folder import Workspace

FOR_GOOD = math.inf


@dataclass(frozen=True)
class Register:
    workspace: Workspace
    project: str

    def entry(self, annotation: int) -> Row | None:
        with self.workspace.database.reading() as connection:
            return connection.execute(
                select(label_studio_annotations).filter_by(
                    project=self.project, annotation=annotation
                )
            ).first()

    def replace(
        self, annotations: Iterable[int], updated: float, answer: int | None, by: str | None = None
    ) -> int:
        """Retract the answers that they were until now, and count those.

        Equal annotations by one person share an answer, which stays for as long as one of them.
        """
        with self.workspace.database.writing() as connection:
            earlier = set()
            for annotation in annotations:
                key = {"project": self.project, "annotation": annotation}
                earlier.add(
                    connection.scalar(select(label_studio_annotations.c.answer).filter_by(**key))
                )
                row = {**key, "updated": updated, "answer": answer}
                connection.execute(label_studio_annotations.delete().filter_by(**key))
                connection.execute(label_studio_annotations.insert(), row)
            orphans = [
                number
                for number in earlier - {None}
                if not connection.execute(
                    select(label_studio_annotations).filter_by(answer=number)
                ).first()
            ]
        self.workspace.answers.retract(LIVE, orphans, by)
        return len(orphans)


@contextmanager
def registering(workspace: Workspace, project: str) -> Iterator[Register]:
    """Webhooks take turns, so that what one reads still holds when it writes."""
    with FileLock(workspace.scratch("label-studio.lock")):
        yield Register(workspace, project)
