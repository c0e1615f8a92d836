"""Getting words out of a database for good, be it corefloop's, MLflow's or Prefect's."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import (
    JSON,
    Connection,
    String,
    Table,
    Text,
    cast,
    exc,
    func,
    inspect,
    literal,
    select,
)

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.store.copying import tables
from corefloop_pipelines.store.database import engine_for

_SECONDS_FOR_READERS = 60
_OLDER_READERS = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND pid <> pg_backend_pid() AND age(backend_xmin) > age('{}'::xid8::xid)"
)


@contextmanager
def purging(address: Path | str) -> Iterator[Connection]:
    """One transaction. The files are then written afresh, without what it changed or deleted."""
    engine = engine_for(address)
    try:
        with engine.begin() as connection:
            yield connection
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            compact = _compact_sqlite if isinstance(address, Path) else _compact_postgres
            if not compact(connection):
                raise CorefloopError(f"Another program keeps reading {address}. Close it.")
    except exc.DatabaseError as error:
        cause = str(error.orig).partition("\n")[0]
        raise CorefloopError(f"Cannot use {address}: {cause}.") from None
    finally:
        engine.dispose()


def rewrite_cells(connection: Connection, change: Callable[[str], str], shortest: int) -> None:
    """Every text of at least that length, in whatever table the tool keeps it, JSON too."""
    for table in _every_table(connection):
        for column in (c for c in table.c if isinstance(c.type, String | JSON)):
            text = cast(column, Text)
            for old in connection.scalars(select(text).where(func.length(text) >= shortest)).all():
                if (new := change(old)) != old:
                    value = literal(new, Text)
                    is_typed = connection.dialect.name != "sqlite"
                    cell = {column.name: cast(value, column.type) if is_typed else value}
                    connection.execute(table.update().where(text == old).values(cell))


def _every_table(connection: Connection) -> list[Table]:
    """Also in the schemas that are kept from before a migration of MLflow."""
    found = tables(connection)
    for schema in inspect(connection).get_schema_names():
        if schema.startswith("before_"):
            found.reflect(connection, schema)
    return list(found.tables.values())


def _compact_sqlite(connection: Connection) -> bool:
    """Free pages keep old rows, and so does the write-ahead log. Emptying it waits for readers."""
    connection.exec_driver_sql("VACUUM")
    return _soon(lambda: not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar())


def _compact_postgres(connection: Connection) -> bool:
    """A vacuum keeps any row that a transaction from before the change could still see."""
    now = connection.exec_driver_sql("SELECT pg_current_xact_id()::text").scalar()
    if not _soon(lambda: not connection.exec_driver_sql(_OLDER_READERS.format(now)).scalar()):
        return False
    for table in _every_table(connection):
        name = connection.dialect.identifier_preparer.format_table(table)
        connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {name}")
    return True


def _soon(is_done: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while not is_done():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True
