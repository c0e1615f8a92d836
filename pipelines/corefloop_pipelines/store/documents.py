"""Documents by id. Gold labels come out only through `labelled`."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Column, func, select

from corefloop.corpus.document import Document, sorted_clusters
from corefloop.corpus.formats.jsonl import from_record, to_record
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.directives import Directive, DirectiveLog, insert_directives
from corefloop_pipelines.store.schema import documents


class Role(StrEnum):
    TRAIN = "train"  # A corpus's training document: the schedule makes it seed or pool.
    SEED = "seed"
    POOL = "pool"
    DEV = "dev"
    TEST = "test"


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
        author: str = "",
    ) -> None:
        """All of them and the directives that go `along` with them, or nothing."""
        rows = [
            {
                "id": document.id,
                "role": role,
                "added": added,
                "text_hash": document.text_hash,
                "tokens": len(document),
                "gold": document.clusters,
                "content": to_record(document.unlabelled()),
            }
            for document in new
        ]
        if rows:
            with self._database.writing() as connection:
                connection.execute(documents.insert(), rows)
                insert_directives(connection, along, author)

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

    def unlabelled(self, document_id: str) -> Document:
        """Raises KeyError if there is none."""
        return from_record(self._read(documents.c.content, document_id))

    def labelled(self, document_id: str) -> Document:
        gold = self._read(documents.c.gold, document_id)
        document = self.unlabelled(document_id)
        return document if gold is None else document.labelled(sorted_clusters(gold))

    def _read(self, column: Column, document_id: str) -> Any:
        with self._database.reading() as connection:
            row = connection.execute(select(column).where(documents.c.id == document_id)).first()
        if row is None:
            raise KeyError(document_id)
        return row[0]
