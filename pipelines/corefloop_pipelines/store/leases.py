"""Who holds which query, until when."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection, select

from corefloop.annotation.answers import QUERY_TYPES, AnyQuery
from corefloop.corpus.document import Span
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.schema import leases


@dataclass(frozen=True)
class Lease:
    query: AnyQuery
    annotator: str


class DocumentLeases:
    def __init__(self, connection: Connection, document_id: str) -> None:
        self._connection, self._document_id = connection, document_id
        self._here = leases.c.document_id == document_id

    def in_force(self) -> list[Lease]:
        found = []
        current = select(leases).where(self._here, leases.c.expires > time.time())
        for row in self._connection.execute(current):
            spans = (Span(*span) for span in ((row.start, row.end), *(row.other_spans or ())))
            found.append(Lease(QUERY_TYPES[row.kind](row.document_id, *spans), row.annotator))
        return found

    def add(self, query: AnyQuery, annotator: str, seconds: float, is_blind: bool = False) -> None:
        """It takes the place of any lease on the same first span."""
        (start, end), *others = query.spans
        same = (leases.c.start == start) & (leases.c.end == end)
        # A blind lease outlasts its end: its late answer is still a second opinion.
        lapsed = (leases.c.expires < time.time()) & leases.c.is_blind.is_not(True)
        self._connection.execute(leases.delete().where(self._here, same | lapsed))
        self._connection.execute(
            leases.insert().values(
                document_id=self._document_id,
                start=start,
                end=end,
                kind=query.kind,
                other_spans=others,
                annotator=annotator,
                is_blind=is_blind,
                expires=time.time() + seconds,
            )
        )

    def release(self, span: Span, annotator: str) -> None:
        own = leases.update().filter_by(annotator=annotator, start=span.start, end=span.end)
        self._connection.execute(own.where(self._here).values(expires=0))


def in_force(database: Database, document_id: str) -> list[Lease]:
    with database.reading() as connection:
        return DocumentLeases(connection, document_id).in_force()


def release_all(database: Database, annotator: str) -> None:
    with database.writing() as connection:
        connection.execute(leases.update().filter_by(annotator=annotator).values(expires=0))


def blind_passages(database: Database, document_id: str, annotator: str) -> list[Span]:
    """Those on which the annotator was asked for a second opinion, however long ago."""
    query = select(leases).filter_by(document_id=document_id, annotator=annotator, is_blind=True)
    with database.reading() as connection:
        return [Span(row.start, row.end) for row in connection.execute(query)]


def blind_leases(database: Database, annotator: str) -> list[tuple[str, Span]]:
    """The same in all documents."""
    query = select(leases).filter_by(annotator=annotator, is_blind=True)
    with database.reading() as connection:
        return [(row.document_id, Span(row.start, row.end)) for row in connection.execute(query)]


def held_by(database: Database, annotator: str, kind: str | None = None) -> list[tuple[str, Span]]:
    """Documents and first spans, the lease that ends last first."""
    query = select(leases).where(leases.c.annotator == annotator, leases.c.expires > time.time())
    query = query.where(leases.c.kind == kind) if kind else query
    with database.reading() as connection:
        rows = connection.execute(query.order_by(leases.c.expires.desc()))
        return [(row.document_id, Span(row.start, row.end)) for row in rows]


@contextmanager
def leasing(database: Database, document_id: str) -> Iterator[DocumentLeases]:
    """Nobody else can lease anything, or answer, until the block ends."""
    with database.writing() as connection:
        yield DocumentLeases(connection, document_id)
