"""Who holds which question. A lease is on a passage, or on a proform with any candidate."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, select

from corefloop.corpus.document import Span
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.schema import leases


class DocumentLeases:
    """`holders` maps each leased proform to its annotator."""

    def __init__(self, connection: Connection, document_id: str) -> None:
        self._connection, self._document_id = connection, document_id
        self._here = leases.c.document_id == document_id
        rows = connection.execute(select(leases).where(self._here, leases.c.expires > time.time()))
        self.holders = {Span(row.start, row.end): row.annotator for row in rows}

    def grant(self, proforms: Iterable[Span], annotator: str, seconds: float) -> None:
        for start, end in proforms:
            same = (leases.c.start == start) & (leases.c.end == end)
            self._connection.execute(
                leases.delete().where(self._here, same | (leases.c.expires < time.time()))
            )
            self._connection.execute(
                leases.insert().values(
                    document_id=self._document_id,
                    start=start,
                    end=end,
                    annotator=annotator,
                    expires=time.time() + seconds,
                )
            )


def held_by(database: Database, annotator: str) -> list[tuple[str, Span]]:
    """Documents and spans, the lease that ends last first."""
    query = select(leases).where(leases.c.annotator == annotator, leases.c.expires > time.time())
    with database.reading() as connection:
        rows = connection.execute(query.order_by(leases.c.expires.desc()))
        return [(row.document_id, Span(row.start, row.end)) for row in rows]


@contextmanager
def leasing(database: Database, document_id: str) -> Iterator[DocumentLeases]:
    """Nobody else can lease anything, or answer, until the block ends."""
    with database.writing() as connection:
        yield DocumentLeases(connection, document_id)
