"""Copying every row from one database to another with the same tables, SQLite or PostgreSQL."""

import warnings

from sqlalchemy import JSON, Connection, MetaData, Table, func, select

from corefloop.common.errors import CorefloopError

_ROWS_AT_ONCE = 500


def copy_rows(source: Connection, target: Connection) -> None:
    """As of one moment, in place of the target's rows. The caller commits."""
    if not source.in_transaction() and source.dialect.name != "sqlite":
        source.execution_options(isolation_level="REPEATABLE READ")
    elif not source.in_transaction():
        source.exec_driver_sql("BEGIN")
    origins = tables(source).tables
    copies = [table for table in tables(target).sorted_tables if table.name != "alembic_version"]
    for table in reversed(copies):
        if _count(target, table):
            target.execute(table.delete())
    for table in copies:
        origin = origins[table.name]
        columns = [origin.c[column.name] for column in table.c if column.computed is None]
        query = select(*columns).order_by(*origin.primary_key)
        for rows in source.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)).partitions():
            target.execute(table.insert(), [row._asdict() for row in rows])
        if _count(target, table) != _count(source, origin):
            raise CorefloopError(f"The table {table.name} changed while it was copied. Try again.")
        if target.dialect.name != "sqlite" and (key := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            target.execute(select(func.setval(sequence, func.greatest(func.max(key), 1))))


def tables(connection: Connection) -> MetaData:
    found = MetaData()
    with warnings.catch_warnings(action="ignore"):  # Of indexes that cannot be reflected.
        found.reflect(connection)
    for table in found.tables.values():
        for column in table.c:
            if isinstance(column.type, JSON):
                column.type.none_as_null = True
    return found


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
