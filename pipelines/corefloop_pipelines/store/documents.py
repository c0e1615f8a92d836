"""Documents by id. Gold labels come out only through `labelled`."""

import json
import time
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, cast, func, select

from corefloop.annotation.answers import AnyAnswer
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document, EntityLabel, sorted_clusters
from corefloop.corpus.formats.jsonl import from_record, to_record
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.copying import tables
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.directives import Directive, DirectiveLog, insert_directives
from corefloop_pipelines.store.schema import documents, log


class Role(StrEnum):
    TRAIN = "train"  # A corpus's training document: the schedule makes it seed or pool.
    SEED = "seed"
    POOL = "pool"
    DEV = "dev"
    TEST = "test"
    ERASED = "erased"  # Only its id and its hash are left.


class Erased(CorefloopError, KeyError):
    def __str__(self) -> str:
        return self.args[0]  # A KeyError's own is in quotes.


@dataclass(frozen=True)
class Listing:
    id: str
    role: Role
    added: bool
    text_hash: str
    tokens: int
    has_gold: bool
    removed: bool = False

    @classmethod
    def of(cls, document: Document, role: Role, *, added: bool) -> "Listing":
        has_gold = document.clusters is not None
        return cls(document.id, role, added, document.text_hash, len(document), has_gold)


class DocumentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        new: Iterable[Document],
        role: Role,
        *,
        added: bool,
        along: Iterable[Directive] = (),
        answers: Iterable[AnyAnswer] = (),
        author: str = "",
    ) -> None:
        """All of them and the directives and `answers` that go with them, or nothing."""
        rows = [
            {
                "id": document.id,
                "role": role,
                "added": added,
                "text_hash": document.text_hash,
                "tokens": len(document),
                "gold": _gold(document),
                "content": to_record(document.unlabelled()),
            }
            for document in new
        ]
        if rows:
            with self._database.writing() as connection:
                connection.execute(documents.insert(), rows)
                insert_directives(connection, along, author)
                for answer in answers:
                    entry = {"document_id": answer.document_id, "answer": answer.to_record()}
                    connection.execute(log.insert().values(stream=LIVE, time=time.time(), **entry))

    def erase(self, name: str, author: str) -> None:
        """From then on nothing can read it. Its bytes stay in the files until those are purged."""
        is_new = not self.is_erased(name)
        with self._database.writing() as connection:
            blank(connection, name)
            said = [Directive("removed", name, True), Directive("erased", name, True)]
            insert_directives(connection, said * is_new, author)

    def listings(
        self, *roles: Role, text_hash: str | None = None, with_removed: bool = False
    ) -> list[Listing]:
        """The documents in these roles, or in any, in the order they came."""
        column = documents.c
        query = select(
            column.id,
            column.role,
            column.added,
            column.text_hash,
            column.tokens,
            column.gold.is_not(None),
        )
        query = query.where(column.role.in_(roles or list(Role))).order_by(column.position)
        if text_hash:
            query = query.where(column.text_hash == text_hash)
        removed = DirectiveLog(self._database).standing("removed").removed
        with self._database.reading() as connection:
            return [
                Listing(name, Role(role), added, digest, tokens, has_gold, name in removed)
                for name, role, added, digest, tokens, has_gold in connection.execute(query)
                if with_removed or name not in removed
            ]

    def count(self) -> int:
        """Removed documents count too, so this changes exactly when one is added."""
        with self._database.reading() as connection:
            return connection.scalar(select(func.max(documents.c.position))) or 0

    def is_erased(self, document_id: str) -> bool:
        with self._database.reading() as connection:
            role = connection.scalar(select(documents.c.role).filter_by(id=document_id))
        return role == Role.ERASED

    def unlabelled(self, document_id: str) -> Document:
        """Raises KeyError if there is none."""
        return from_record(self._read(documents.c.content, document_id))

    def text(self, document_id: str) -> str:
        """Its surface text, ten times as quickly as by reading its tokens and offsets too."""
        return self._text(document_id, self._read(cast(documents.c.content, Text), document_id))

    def texts(self, ids: Container[str]) -> Iterator[tuple[str, str]]:
        """Each id with its text, in the order they came. One query is far quicker than many."""
        query = select(documents.c.id, cast(documents.c.content, Text))
        query = query.where(documents.c.role != Role.ERASED).order_by(documents.c.position)
        with self._database.reading() as connection:
            for name, content in connection.execute(query):
                if name in ids:
                    yield name, self._text(name, content)

    def _text(self, document_id: str, content: str) -> str:
        _, key, rest = content.partition('"text": ')
        if key:  # Inside a string its quotation marks would be escaped.
            return json.JSONDecoder().raw_decode(rest)[0]
        return self.unlabelled(document_id).surface[0]

    def labelled(self, document_id: str) -> Document:
        gold = self._read(documents.c.gold, document_id)
        document = self.unlabelled(document_id)
        if isinstance(gold, dict):
            labels = tuple(
                EntityLabel(entity, name, kind, tuple(sources))
                for entity, name, kind, sources in gold["entities"]
            )
            return document.labelled(sorted_clusters(gold["clusters"]), entities=labels)
        return document if gold is None else document.labelled(sorted_clusters(gold))

    def _read(self, column: ColumnElement, document_id: str) -> Any:
        with self._database.reading() as connection:
            query = select(column, documents.c.role).where(documents.c.id == document_id)
            row = connection.execute(query).first()
        if row is None:
            raise KeyError(document_id)
        if row.role == Role.ERASED:
            raise Erased(f"The document {document_id!r} has been erased.")
        return row[0]


def blank(connection: Connection, name: str) -> None:
    """Its row and those of its answers stay, so that no id is ever given twice."""
    emptied: dict[str, Any] = {"role": Role.ERASED, "content": {}, "gold": None}
    connection.execute(documents.update().filter_by(id=name).values(emptied))
    with _changing_the_log(connection):
        connection.execute(log.update().filter_by(document_id=name).values(answer=None))
    for table in tables(connection).tables.values():
        if "document_id" in table.c and table.name != log.name:
            connection.execute(table.delete().filter_by(document_id=name))


@contextmanager
def _changing_the_log(connection: Connection) -> Iterator[None]:
    """The one exception to its being append-only. No other transaction ever sees it."""
    if connection.dialect.name == "sqlite":
        find = "SELECT sql FROM sqlite_master WHERE name = 'log_refuses_update'"
        after = connection.exec_driver_sql(find).scalar_one()
        connection.exec_driver_sql("DROP TRIGGER log_refuses_update")
    else:
        after = "ALTER TABLE log ENABLE TRIGGER log_refuses_change"
        connection.exec_driver_sql(after.replace("ENABLE", "DISABLE"))
    yield
    connection.exec_driver_sql(after)


def _gold(document: Document) -> Any:
    if document.entities is None:
        return document.clusters
    labels = [[label.id, label.name, label.type, label.sources] for label in document.entities]
    return {"clusters": document.clusters, "entities": labels}
