"""The append-only log of answers. Undoing one appends a retraction."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from sqlalchemy import Connection, Select, select

from corefloop.annotation.answers import Answer
from corefloop_pipelines.store.schema import Database, log


@dataclass(frozen=True)
class Entry:
    """An answer, or else the retraction of the answer with the id `retracts`."""

    id: int
    document_id: str
    answer: Answer | None
    retracts: int


class AnswerLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, stream: str, answers: Iterable[Answer]) -> list[int]:
        """Put answers on disk, all or none, and give their ids.

        One that repeats an answer in force, but for its time, keeps that answer's id.
        """
        ids = []
        with self._database.writing() as connection:
            known: dict[str, dict[Answer, int]] = {}
            for answer in answers:
                document_id, untimed = answer.document_id, replace(answer, seconds=None)
                if document_id not in known:
                    earlier = _read(connection, _in_force(stream, document_id))
                    known[document_id] = {replace(a, seconds=None): n for n, a in earlier.items()}
                if untimed not in known[document_id]:
                    known[document_id][untimed] = _insert(
                        connection, stream, document_id, answer=answer.to_record()
                    )
                ids.append(known[document_id][untimed])
        return ids

    def answer(self, stream: str, answer_id: int) -> Answer:
        """Retracted or not. Raises KeyError if the stream has no such answer."""
        with self._database.reading() as connection:
            return _read(connection, _answers(stream).where(log.c.id == answer_id))[answer_id]

    def retract(self, stream: str, answer_ids: Iterable[int]) -> None:
        """All of them, or none. Retracting twice does no harm."""
        with self._database.writing() as connection:
            in_force = _read(connection, _in_force(stream, None).where(log.c.id.in_(answer_ids)))
            for answer_id, answer in in_force.items():
                _insert(connection, stream, answer.document_id, retracts=answer_id)

    def entries_after(self, stream: str, entry_id: int) -> list[Entry]:
        with self._database.reading() as connection:
            rows = connection.execute(
                select(log).where(log.c.stream == stream, log.c.id > entry_id).order_by(log.c.id)
            )
            return [
                Entry(
                    row.id,
                    row.document_id,
                    row.answer and Answer.from_record(row.answer),
                    row.retracts or 0,
                )
                for row in rows
            ]

    def in_force(self, stream: str, document_id: str | None = None) -> dict[int, Answer]:
        """The answers not retracted, by id, oldest first."""
        with self._database.reading() as connection:
            return _read(connection, _in_force(stream, document_id))


def by_document(answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    grouped: dict[str, list[Answer]] = {}
    for answer in answers:
        grouped.setdefault(answer.document_id, []).append(answer)
    return grouped


def _answers(stream: str) -> Select:
    query = select(log.c.id, log.c.answer).where(log.c.stream == stream, log.c.answer.is_not(None))
    return query.order_by(log.c.id)


def _in_force(stream: str, document_id: str | None) -> Select:
    retraction = log.alias()
    query = _answers(stream).where(
        ~select(retraction).where(retraction.c.retracts == log.c.id).exists()
    )
    return query if document_id is None else query.where(log.c.document_id == document_id)


def _read(connection: Connection, query: Select) -> dict[int, Answer]:
    return {
        answer_id: Answer.from_record(record) for answer_id, record in connection.execute(query)
    }


def _insert(connection: Connection, stream: str, document_id: str, **entry: object) -> int:
    values = {"stream": stream, "document_id": document_id, "time": time.time(), **entry}
    return connection.execute(log.insert().values(values).returning(log.c.id)).scalar_one()
