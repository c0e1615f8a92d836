"""The tables, and connections that put a change on disk before they return."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    URL,
    Boolean,
    Column,
    Connection,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    create_engine,
    event,
    exc,
)

from corefloop.errors import CorefloopError

metadata = MetaData()

documents = Table(
    "documents",
    metadata,
    Column("position", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False, index=True),
    Column("added", Boolean, nullable=False),  # By the user, as opposed to coming with the corpus.
    Column("text_hash", Text, nullable=False, index=True),
    Column("tokens", Integer, nullable=False),
    Column("gold", JSON(none_as_null=True)),  # Apart from the content, so most reads never see it.
    Column("content", JSON, nullable=False),
)

log = Table(
    "log",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("stream", Text, nullable=False),  # "live", or a simulated run such as "exp4/0".
    Column("document_id", Text, ForeignKey("documents.id"), nullable=False),
    Column("answer", JSON(none_as_null=True)),
    Column("retracts", Integer, ForeignKey("log.id"), unique=True),
    Column("time", Float, nullable=False),
    Index("log_by_document", "stream", "document_id", "id"),
    Index("log_by_stream", "stream", "id"),
)

leases = Table(
    "leases",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id"), primary_key=True),
    Column("start", Integer, primary_key=True),  # The proform's.
    Column("end", Integer, primary_key=True),
    Column("annotator", Text, nullable=False),
    Column("expires", Float, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("annotator", Text, primary_key=True),
    Column("sha256", Text, nullable=False, unique=True),
)

label_studio_annotations = Table(  # Which answer each one became.
    "label_studio_annotations",
    metadata,
    Column("project", Text, primary_key=True),
    Column("annotation", Integer, primary_key=True),
    Column("updated", Float, nullable=False),  # By Label Studio's clock.
    Column("answer", Integer, index=True),  # None once it is skipped or deleted.
)


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": 60}
        )
        event.listen(self._engine, "connect", _configure)

    def create(self) -> None:
        metadata.create_all(self._engine)
        with self.writing() as connection:
            for change in ("UPDATE", "DELETE"):
                connection.exec_driver_sql(
                    f"CREATE TRIGGER log_refuses_{change.lower()} BEFORE {change} ON log "
                    "BEGIN SELECT RAISE(ABORT, 'the answer log is append-only'); END"
                )

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except exc.DatabaseError as error:
            raise CorefloopError(
                f"Cannot use {self._path}: {error.orig}. Check the disk, or restore a backup."
            ) from error

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. Writers take turns, so what it reads still holds when it writes."""
        with self.reading() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()


def _configure(connection: Any, _record: Any) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
