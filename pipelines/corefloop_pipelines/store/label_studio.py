"""Which answer each annotation became. Label Studio reports a deletion by id alone."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.schema import label_studio_annotations as table

FOR_GOOD = math.inf


class Entry(NamedTuple):
    sender: str
    annotation: int
    updated: float
    answer: int | None


@dataclass(frozen=True)
class Register:
    """Of one project. The time at which it was made tells installations apart.

    Each sender has entries of their own, which keeps one token off another's answers.
    """

    database: Database
    project: int
    created: float

    def entry(self, sender: str, annotation: int) -> Entry | None:
        query = select(table).filter_by(project=self._key(sender), annotation=annotation)
        with self.database.reading() as connection:
            row = connection.execute(query).first()
        return Entry(sender, annotation, row.updated, row.answer) if row else None

    def entries(self) -> list[Entry]:
        start = self._key("")
        with self.database.reading() as connection:
            rows = connection.execute(select(table).where(table.c.project.startswith(start)))
            return [
                Entry(r.project.removeprefix(start), r.annotation, r.updated, r.answer)
                for r in rows
            ]

    def replace(
        self, sender: str, annotations: Iterable[int], updated: float, answer: int | None
    ) -> list[int]:
        """Gives the answers that they were until now, and that no annotation is any more.

        Equal annotations by one person share an answer, which stays for as long as one of them.
        """
        with self.database.writing() as connection:
            earlier = set()
            for annotation in annotations:
                key = {"project": self._key(sender), "annotation": annotation}
                earlier.add(connection.scalar(select(table.c.answer).filter_by(**key)))
                connection.execute(table.delete().filter_by(**key))
                connection.execute(table.insert(), {**key, "updated": updated, "answer": answer})
            return [
                number
                for number in earlier - {None}
                if not connection.execute(select(table).filter_by(answer=number)).first()
            ]

    def _key(self, sender: str) -> str:
        return f"{self.project} {self.created} {sender}"
