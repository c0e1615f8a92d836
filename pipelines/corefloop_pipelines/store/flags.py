"""Annotators' notes for the lead, each about some words of a document."""

import time
from typing import NamedTuple

from sqlalchemy import select

from corefloop.corpus.document import Span
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.schema import flags


class Flag(NamedTuple):
    id: int
    document_id: str
    span: Span
    annotator: str
    note: str
    time: float


class FlagStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, document_id: str, span: Span, annotator: str, note: str) -> int:
        """One that repeats an open flag keeps that flag's id."""
        row = {"document_id": document_id, **span._asdict(), "annotator": annotator, "note": note}
        with self._database.writing() as connection:
            known = connection.scalar(select(flags.c.id).filter_by(**row, closed_by=None))
            new = flags.insert().values(**row, time=time.time()).returning(flags.c.id)
            return known or connection.execute(new).scalar_one()

    def close(self, flag_id: int, by: str) -> bool:
        """False if there is no such flag. Closing twice does no harm."""
        with self._database.writing() as connection:
            still_open = flags.update().filter_by(id=flag_id, closed_by=None)
            connection.execute(still_open.values(closed_by=by))
            return connection.scalar(select(flags.c.id).filter_by(id=flag_id)) is not None

    def open(self) -> list[Flag]:
        with self._database.reading() as connection:
            rows = connection.execute(select(flags).filter_by(closed_by=None).order_by(flags.c.id))
            return [
                Flag(r.id, r.document_id, Span(r.start, r.end), r.annotator, r.note, r.time)
                for r in rows
            ]
