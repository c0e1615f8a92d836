"""What the lead has decided about documents, annotators and versions: a log, and what stands."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, func, select

from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.schema import directives

Topic = Literal[
    "excluded",
    "added",
    "removed",
    "erased",
    "held_out",
    "assigned",
    "prioritised",
    "used",
    "party",
    "rules",
    "lapsed",
]


class Directive(NamedTuple):
    """It replaces the last one on its topic and subject. The `value` None only ends that."""

    topic: Topic
    subject: str
    value: Any
    author: str = ""
    time: float = 0.0
    id: int = 0


@dataclass(frozen=True)
class Directives:
    """Those that stand: each topic's values by subject, the oldest first.

    Attributes:
        excluded: For an annotator, the time from which their answers do not count.
        excluded_at: When the lead last said so of each.
        added: For a role, the `count` of the documents last added to it, and the first `ids`.
        erased: Such a document is `removed` too. Its entries in the log have lost their answers.
        held_out: False undoes a hold-out that came with an answer.
        used: For an experiment, the `version` last chosen and the `former` one. A session may have
            moved the alias since, so only the registry knows which is in use.
        party: By id, each decision that a `party` is `into`, in some `documents` or in all.
        rules: The house rules, by id. `RuleBook` reads them.
        lapsed: For an answer, the spans on which it only went along with a rule since taken back.
    """

    excluded: dict[str, float] = field(default_factory=dict)
    excluded_at: dict[str, float] = field(default_factory=dict)
    added: dict[str, dict[str, Any]] = field(default_factory=dict)
    removed: dict[str, bool] = field(default_factory=dict)
    erased: dict[str, bool] = field(default_factory=dict)
    held_out: dict[str, bool] = field(default_factory=dict)
    assigned: dict[str, list[str]] = field(default_factory=dict)
    prioritised: dict[str, bool] = field(default_factory=dict)
    used: dict[str, dict[str, int | None]] = field(default_factory=dict)
    rules: dict[str, dict[str, Any]] = field(default_factory=dict)
    lapsed: dict[str, list[list[int]]] = field(default_factory=dict)
    party: dict[str, dict[str, Any]] = field(default_factory=dict)
    version: int = 0

    def excludes(self, annotator: str, when: float) -> bool:
        return when >= self.excluded.get(annotator, float("inf"))

    def assignees(self, document_id: str) -> list[str]:
        """Those of them who may work now. With none, the document is anyone's."""
        now = time.time()
        return [name for name in self.assigned.get(document_id, ()) if not self.excludes(name, now)]

    def after(self, new: Iterable[Directive]) -> "Directives":
        topics = {f.name: dict(getattr(self, f.name)) for f in fields(self) if f.name != "version"}
        version = self.version
        for directive in new:
            topics[directive.topic].pop(directive.subject, None)
            if directive.value is not None:
                topics[directive.topic][directive.subject] = directive.value
            if directive.topic == "excluded":
                topics["excluded_at"][directive.subject] = directive.time
            version = directive.id
        return replace(self, **topics, version=version)


class DirectiveLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def append(self, new: Iterable[Directive], author: str) -> None:
        """All of them, or none."""
        with self._database.writing() as connection:
            insert_directives(connection, new, author)

    def after(self, version: int, topic: Topic | None = None) -> list[Directive]:
        query = select(*(directives.c[name] for name in Directive._fields))
        query = query.where(directives.c.id > version).order_by(directives.c.id)
        with self._database.reading() as connection:
            rows = connection.execute(query.where(directives.c.topic == topic) if topic else query)
            return [Directive(*row) for row in rows]

    def version(self) -> int:
        with self._database.reading() as connection:
            return connection.scalar(select(func.max(directives.c.id))) or 0

    def standing(self, topic: Topic | None = None) -> Directives:
        return Directives().after(self.after(0, topic))


def insert_directives(connection: Connection, new: Iterable[Directive], author: str) -> None:
    rows = [
        {"topic": d.topic, "subject": d.subject, "value": d.value, "author": author} for d in new
    ]
    if rows:
        connection.execute(directives.insert().values(time=time.time()), rows)
