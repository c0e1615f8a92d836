"""Alembic runs this on the connection, and in the transaction, that `Database` gives it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
