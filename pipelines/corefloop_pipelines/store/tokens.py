"""Annotators' tokens. They are 256 random bits, so a plain hash is safe to store."""

import hashlib
import secrets
from enum import StrEnum

from sqlalchemy import select

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.schema import tokens


class TokenRole(StrEnum):
    ANNOTATOR = "annotator"
    LEAD = "lead"


class TokenStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, annotator: str, role: TokenRole | None = None) -> str:
        """Without a `role`, someone who has a token keeps theirs."""
        if not annotator.strip() or not annotator.isprintable():
            raise CorefloopError(
                f"{annotator!r} cannot be an annotator's name. Give a printable one."
            )
        token = secrets.token_hex(32)
        with self._database.writing() as connection:
            old = tokens.delete().where(tokens.c.annotator == annotator).returning(tokens.c.role)
            former = connection.scalar(old) or TokenRole.ANNOTATOR
            new = {"annotator": annotator, "sha256": _hash(token), "role": role or former}
            connection.execute(tokens.insert().values(new))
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

    def leads(self) -> list[str]:
        with self._database.reading() as connection:
            query = select(tokens.c.annotator).where(tokens.c.role == TokenRole.LEAD)
            return sorted(connection.scalars(query))

    def may_lead(self, owner: str | None) -> bool:
        """Everyone may, until someone has a lead's token."""
        leads = self.leads()
        return not leads or owner in leads


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
