"""Annotators' tokens. They are 256 random bits, so a plain hash is safe to store."""

import hashlib
import secrets

from sqlalchemy import select

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.schema import tokens


class TokenStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, annotator: str) -> str:
        if not annotator.strip() or not annotator.isprintable():
            raise CorefloopError(
                f"{annotator!r} cannot be an annotator's name. Give a printable one."
            )
        token = secrets.token_hex(32)
        with self._database.writing() as connection:
            connection.execute(tokens.delete().where(tokens.c.annotator == annotator))
            connection.execute(tokens.insert().values(annotator=annotator, sha256=_hash(token)))
        return token

    def revoke(self, annotator: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute(
                tokens.delete().where(tokens.c.annotator == annotator)
            ).rowcount:
                raise CorefloopError(
                    f"{annotator!r} has no token. `corefloop token list` shows who has."
                )

    def owner(self, token: str) -> str | None:
        with self._database.reading() as connection:
            return connection.scalar(
                select(tokens.c.annotator).where(tokens.c.sha256 == _hash(token))
            )

    def annotators(self) -> list[str]:
        with self._database.reading() as connection:
            return sorted(connection.scalars(select(tokens.c.annotator)))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
