"""The append-only log of answers. Undoing one appends a retraction."""

import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, Select, select

from corefloop.annotation.answers import (
    AnyAnswer,
    Given,
    ModelSave,
    Save,
    answer_from_record,
    as_logged,
)
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.directives import DirectiveLog
from corefloop_pipelines.store.schema import log

_ROWS_AT_ONCE = 50


@dataclass(frozen=True)
class Entry:
    """An answer, or else the retraction of the answer with the id `retracts`."""

    id: int
    document_id: str
    answer: AnyAnswer | None
    retracts: int
    time: float = 0.0
    retracted_by: str | None = None
    overruled: bool = False  # The answer lost a dispute; its author did not undo it.

    @property
    def settles(self) -> bool:
        return self.overruled or (isinstance(self.answer, Save) and bool(self.answer.settlements))


class AnswerLog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.directives = DirectiveLog(database)

    def append(self, stream: str, answers: Iterable[Given]) -> list[int]:
        """Put answers on disk, all or none, and give their ids.

        One that repeats an answer in force, but for its time, keeps that answer's id; unless a
        save has come between them, which may have replaced the first.
        """
        with self._database.writing() as connection:
            return [
                _repeated(connection, stream, answer)
                or _insert(connection, stream, answer.document_id, answer=answer.to_record())
                for answer in map(as_logged, answers)
            ]

    def append_once(self, stream: str, requests: Iterable[tuple[Given, str]]) -> list[int]:
        """The same, for answers that each have the id of their request.

        If the annotator has sent that request before, nothing changes, whatever came since.
        """
        ids = []
        with self._database.writing() as connection:
            for answer, request_id in requests:
                key = hashlib.sha256(json.dumps([stream, answer.annotator, request_id]).encode())
                entry = {"answer": as_logged(answer).to_record(), "request": key.hexdigest()}
                known = connection.scalar(select(log.c.id).where(log.c.request == entry["request"]))
                ids.append(known or _insert(connection, stream, answer.document_id, **entry))
        return ids

    def extend_to(self, stream: str, answers: Sequence[AnyAnswer]) -> None:
        """Make a simulated run's stream hold these answers, and no others.

        An interrupted session may have left some that its next attempt did not give again.
        """
        with self._database.writing() as connection:
            logged = list(_read(connection, _in_force(stream, None)).items())
            same = [old == new for (_, old), new in zip(logged, answers, strict=False)]
            kept = [*same, False].index(False)
            for number, stale in logged[kept:]:
                _insert(connection, stream, stale.document_id, retracts=number)
            for answer in answers[kept:]:
                _insert(connection, stream, answer.document_id, answer=answer.to_record())

    def answer(self, stream: str, answer_id: int) -> AnyAnswer:
        """Retracted or not. Raises KeyError if the stream has no such answer."""
        with self._database.reading() as connection:
            return _read(connection, _answers(stream).where(log.c.id == answer_id))[answer_id]

    def retract(
        self, stream: str, answer_ids: Iterable[int], by: str | None = None, overruled: bool = False
    ) -> None:
        """All of them, or none. Retracting twice does no harm."""
        with self._database.writing() as connection:
            in_force = _read(connection, _in_force(stream, None).where(log.c.id.in_(answer_ids)))
            for answer_id, answer in in_force.items():
                entry = {"retracts": answer_id, "retracted_by": by, "overruled": overruled}
                _insert(connection, stream, answer.document_id, **entry)

    def entries_after(self, stream: str, entry_id: int) -> list[Entry]:
        later = select(log).where(log.c.stream == stream, log.c.id > entry_id)
        with self._database.reading() as connection:
            rows = connection.execute(later.order_by(log.c.id))
            return [
                Entry(
                    row.id,
                    row.document_id,
                    row.answer and answer_from_record(row.answer),
                    row.retracts or 0,
                    row.time,
                    row.retracted_by,
                    bool(row.overruled),
                )
                for row in rows
            ]

    def in_force(self, stream: str, document_id: str | None = None) -> dict[int, AnyAnswer]:
        """The answers not retracted, by id, oldest first. `AnswerIndex` applies exclusions too."""
        with self._database.reading() as connection:
            return _read(connection, _in_force(stream, document_id))


def by_document(answers: Iterable[AnyAnswer]) -> dict[str, list[AnyAnswer]]:
    grouped: dict[str, list[AnyAnswer]] = {}
    for answer in answers:
        grouped.setdefault(answer.document_id, []).append(answer)
    return grouped


def _repeated(connection: Connection, stream: str, answer: AnyAnswer) -> int | None:
    newest_first = _in_force(stream, answer.document_id).order_by(None).order_by(log.c.id.desc())
    older = newest_first
    while rows := _read(connection, older.limit(1 if older is newest_first else _ROWS_AT_ONCE)):
        for number, other in rows.items():
            if other == answer:
                return number
            if other.query.replaced and not isinstance(other, ModelSave):
                return None
        older = newest_first.where(log.c.id < min(rows))
    return None


def _answers(stream: str) -> Select:
    query = select(log.c.id, log.c.answer).where(log.c.stream == stream, log.c.answer.is_not(None))
    return query.order_by(log.c.id)


def _in_force(stream: str, document_id: str | None) -> Select:
    retraction = log.alias()
    query = _answers(stream).where(
        ~select(retraction).where(retraction.c.retracts == log.c.id).exists()
    )
    return query if document_id is None else query.where(log.c.document_id == document_id)


def _read(connection: Connection, query: Select) -> dict[int, AnyAnswer]:
    return {
        answer_id: answer_from_record(record) for answer_id, record in connection.execute(query)
    }


def _insert(connection: Connection, stream: str, document_id: str, **entry: object) -> int:
    values = {"stream": stream, "document_id": document_id, "time": time.time(), **entry}
    return connection.execute(log.insert().values(values).returning(log.c.id)).scalar_one()
