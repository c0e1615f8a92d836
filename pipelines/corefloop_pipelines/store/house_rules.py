"""A workspace's house rules. Each change to one is a directive, logged with its author."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal

from corefloop.annotation.house_rules.rule import Rule
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.directives import Directive, DirectiveLog, insert_directives

State = Literal["proposed", "in force", "declined", "taken back"]
OPEN: tuple[State, ...] = ("proposed", "in force")


@dataclass(frozen=True)
class LoggedRule:
    """`author` made or proposed it. `changed_by` gave it its `state`, at `changed_at`."""

    id: int
    rule: Rule
    state: State
    author: str
    changed_by: str
    changed_at: float

    def to_record(self) -> dict[str, Any]:
        facts = {name: value for name, value in vars(self).items() if name != "rule"}
        return facts | self.rule.to_record() | {"sentence": self.rule.sentence}


class RuleBook:
    def __init__(self, database: Database) -> None:
        self._database, self._log = database, DirectiveLog(database)

    def logged(self) -> dict[int, LoggedRule]:
        """Every rule that was ever made or proposed, the oldest first."""
        rules: dict[int, LoggedRule] = {}
        for _, subject, value, author, time, _ in self._log.after(0, "rules"):
            number = int(subject)
            now = LoggedRule(number, Rule.from_record(value), value["state"], author, author, time)
            rules[number] = replace(now, author=rules.get(number, now).author)
        return rules

    def having(self, *states: State) -> tuple[Rule, ...]:
        return tuple(one.rule for one in self.logged().values() if one.state in states)

    def in_force(self) -> tuple[Rule, ...]:
        return self.having("in force")

    @contextmanager
    def changing(self, author: str) -> Iterator[tuple[dict[int, LoggedRule], Callable[..., None]]]:
        """The rules, and a function that logs a change. Nobody else writes until the block ends."""
        with self._database.writing() as connection:

            def put(number: int, rule: Rule, state: State, along: Iterable[Directive] = ()) -> None:
                change = Directive("rules", str(number), rule.to_record() | {"state": state})
                insert_directives(connection, [change, *along], author)

            yield self.logged(), put

    def begin_with(self, rules: Iterable[Rule], author: str) -> None:
        with self.changing(author) as (logged, put):
            for number, rule in enumerate(rules, start=len(logged) + 1):
                put(number, rule, "in force")
