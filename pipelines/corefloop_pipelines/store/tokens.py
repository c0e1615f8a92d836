"""Annotators' tokens. They are 256 random bits, so a plain hash is safe to store.

A revoked token keeps its row, with a hash that no token has. Revoking the last one, or the last
lead's, therefore gives nobody more than they had.
"""

import hashlib
import secrets
from enum import StrEnum

from sqlalchemy import ColumnElement, select

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.schema import tokens

_REVOKED = "revoked "
_IN_FORCE = ~tokens.c.sha256.startswith(_REVOKED)


class TokenRole(StrEnum):
    ANNOTATOR = "annotator"
    LEAD = "lead"


class TokenStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, annotator: str, role: TokenRole | None = None) -> str:
        """Without a `role`, someone who has had a token keeps theirs."""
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
        theirs = tokens.update().where(tokens.c.annotator == annotator, _IN_FORCE)
        with self._database.writing() as connection:
            if not connection.execute(theirs.values(sha256=_REVOKED + tokens.c.sha256)).rowcount:
                raise CorefloopError(
                    f"{annotator!r} has no token. `corefloop token list` shows who has."
                )

    def clear(self) -> None:
        """As if there had never been one."""
        with self._database.writing() as connection:
            connection.execute(tokens.delete())

    def are_in_use(self) -> bool:
        """Whether one has been made, even if it has since been revoked."""
        return bool(self._names())

    def owner(self, token: str) -> str | None:
        with self._database.reading() as connection:
            return connection.scalar(
                select(tokens.c.annotator).where(tokens.c.sha256 == _hash(token))
            )

    def annotators(self) -> list[str]:
        return self._names(_IN_FORCE)

    def leads(self) -> list[str]:
        return self._names(_IN_FORCE, tokens.c.role == TokenRole.LEAD)

    def may_lead(self, owner: str | None) -> bool:
        """Everyone may, until someone is given a lead's token."""
        return not self._names(tokens.c.role == TokenRole.LEAD) or owner in self.leads()

    def _names(self, *conditions: ColumnElement[bool]) -> list[str]:
        with self._database.reading() as connection:
            return sorted(connection.scalars(select(tokens.c.annotator).where(*conditions)))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
