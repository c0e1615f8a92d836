"""How much each passage's first reader had to correct, in the guesses of the model that served."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.schema import corrections


class Corrected(NamedTuple):
    answer: int
    model_version: int
    mentions: int
    corrections: int


def add_corrected(database: Database, rows: Sequence[Corrected]) -> None:
    """Of several services, the first to score an answer holds."""
    with database.writing() as connection:
        ours = corrections.c.answer.in_([row.answer for row in rows])
        known = set(connection.scalars(select(corrections.c.answer).where(ours)))
        if new := [row._asdict() for row in rows if row.answer not in known]:
            connection.execute(corrections.insert(), new)


def read_corrected(database: Database) -> list[Corrected]:
    """Oldest first."""
    with database.reading() as connection:
        rows = connection.execute(select(corrections).order_by(corrections.c.answer))
        return [Corrected(*row) for row in rows]
