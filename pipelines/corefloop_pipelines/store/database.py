"""Connections, to SQLite or PostgreSQL, that put a change on disk before they return."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, inspect

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.settings.team import with_driver
from corefloop_pipelines.store.disk_faults import disk_fault, disk_message
from corefloop_pipelines.store.mounts import is_on_a_network

REVISION = "0006"
MIGRATIONS = Path(__file__).with_name("migrations")
_BEFORE_ALEMBIC = "0001"
_WRITERS_LOCK = 0x636F7265  # Any number will do, as long as all writers use it.
WAIT_SECONDS = 60  # For a writer's turn.
# PostgreSQL then ends a writer that has gone silent, so those who wait behind it get their turn.
_SILENCE_SECONDS = 30
_LOCK_NOT_AVAILABLE, _SILENT_TOO_LONG = "55P03", "25P03"


def engine_for(address: Path | str) -> Engine:
    """For a SQLite file, or a PostgreSQL address."""
    if isinstance(address, Path):
        url = URL.create("sqlite", database=str(address))
        return create_engine(url, connect_args={"timeout": WAIT_SECONDS})
    return create_engine(
        with_driver(address), pool_pre_ping=True, connect_args={"connect_timeout": 10}
    )


class Database:
    """It is brought up to this release's schema when it is first used."""

    def __init__(self, path: Path | str) -> None:
        self.address = path
        self._engine = engine_for(path)
        weakref.finalize(self, self._engine.dispose)  # SQLite then folds its log into the file.
        self._is_current = False
        if isinstance(path, Path):
            event.listen(self._engine, "connect", partial(_configure, path))

    def create(self) -> None:
        self._migrate()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        if not self._is_current:
            self._require_current()
        with self._connected() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. Writers take turns, so what it reads still holds when it writes.

        The log's ids therefore become visible in order, which readers that follow it rely on.
        """
        with self.reading() as connection:
            _take_turn(connection)
            yield connection
            connection.commit()

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except exc.DatabaseError as error:
            if fault := disk_fault(error):
                raise CorefloopError(disk_message(fault, self.address)) from error
            cause, remedy = str(error.orig).partition("\n")[0], _remedy(error.orig)
            raise CorefloopError(f"Cannot use {self.address}: {cause}. {remedy}.") from error

    def _require_current(self) -> None:
        with self._connected() as connection:
            revision = _revision(connection)
        if revision is None:
            raise CorefloopError(
                f"{self.address} holds no workspace. Restore a backup, or correct team.yaml."
            )
        if revision > REVISION:
            raise CorefloopError(f"{self.address} is from a newer corefloop. Upgrade corefloop.")
        if revision < REVISION:
            self._migrate()
        self._is_current = True

    def _migrate(self) -> None:
        """In one transaction: a migration that is cut short leaves the old schema whole."""
        from alembic import command
        from alembic.config import Config

        with self._connected() as connection:
            _take_turn(connection)
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            if _revision(connection) == _BEFORE_ALEMBIC:
                command.stamp(config, _BEFORE_ALEMBIC)
            command.upgrade(config, REVISION)
            connection.commit()


def _revision(connection: Connection) -> str | None:
    tables = inspect(connection).get_table_names()
    if "log" not in tables:
        return None
    if "alembic_version" not in tables:
        return _BEFORE_ALEMBIC
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one()


def _remedy(error: BaseException | None) -> str:
    state = getattr(error, "sqlstate", None)
    is_busy = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
    if is_busy or state == _LOCK_NOT_AVAILABLE:
        return "Another process is writing, or is frozen. Try again, and end it if this goes on"
    if state == _SILENT_TOO_LONG:
        return "This process stalled, so its change was not made. Try again"
    if isinstance(error, sqlite3.Error):
        return "Check the disk, or restore a backup"
    return "Check the server, and PGPASSWORD"


def _take_turn(connection: Connection) -> None:
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE"
        if connection.dialect.name == "sqlite"
        else f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'; "
        f"SET LOCAL idle_in_transaction_session_timeout = '{_SILENCE_SECONDS}s'; "
        f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
    )


def _configure(path: Path, connection: Any, _record: Any) -> None:
    """The write-ahead log needs shared memory. A rollback journal needs only locks."""
    journal, syncing = ("DELETE", "EXTRA") if is_on_a_network(path) else ("WAL", "FULL")
    for pragma in (f"journal_mode={journal}", f"synchronous={syncing}", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
