"""Each document's named entities, for searching. All of it is derived, and made again if stale."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import select

from corefloop.annotation.parties import NamedEntity
from corefloop.corpus.document import Clusters, sorted_clusters
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.store.schema import documents
from corefloop_pipelines.store.schema import named_entities as table


class Indexed(NamedTuple):
    """`stamp` tells the answers that it follows. `guessed` are those of the model `read_by`."""

    document_id: str
    stamp: str
    read_by: str
    entities: list[NamedEntity]
    guessed: Clusters


class NameIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, rows: Collection[Indexed]) -> None:
        """One whose document has been erased meanwhile is dropped."""
        if not rows:
            return
        with self._database.writing() as connection:
            erased = set(connection.scalars(select(documents.c.id).filter_by(role=Role.ERASED)))
            for row in (row for row in rows if row.document_id not in erased):
                keys = (key for one in row.entities for key in (one.party, *one.names, *one.keys))
                entities = [entity._asdict() for entity in row.entities]
                values = {**row._asdict(), "entities": entities, "words": f" {' '.join(keys)} "}
                connection.execute(table.delete().filter_by(document_id=row.document_id))
                connection.execute(table.insert().values(values))

    def stamps(self) -> dict[str, tuple[str, str]]:
        query = select(table.c.document_id, table.c.stamp, table.c.read_by)
        with self._database.reading() as connection:
            return {name: (stamp, read_by) for name, stamp, read_by in connection.execute(query)}

    def guessed(self, document_id: str) -> tuple[str, Clusters]:
        query = select(table.c.read_by, table.c.guessed).filter_by(document_id=document_id)
        with self._database.reading() as connection:
            read_by, guessed = connection.execute(query).first() or ("", ())
        return read_by, sorted_clusters(guessed)

    def entities(self, document_id: str) -> list[NamedEntity]:
        with self._database.reading() as connection:
            found = connection.scalar(select(table.c.entities).filter_by(document_id=document_id))
        return [NamedEntity(**entity) for entity in found or ()]

    def having(self, words: Iterable[str]) -> set[str]:
        """The documents whose entities' keys and ids have all these words."""
        tests = (table.c.words.contains(f" {word} ", autoescape=True) for word in words)
        with self._database.reading() as connection:
            return set(connection.scalars(select(table.c.document_id).where(*tests)))
