"""A workspace's house rules. Each change to one is a directive, logged with its author."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from corefloop.annotation.house_rules.rule import Rule
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.directives import Directive, DirectiveLog

State = Literal["proposed", "in force", "declined", "taken back"]


@dataclass(frozen=True)
class LoggedRule:
    """`author` made or proposed it. `changed_by` gave it its `state`, at `changed_at`."""

    id: int
    rule: Rule
    state: State
    author: str
    changed_by: str
    changed_at: float


class RuleBook:
    def __init__(self, database: Database) -> None:
        self._log = DirectiveLog(database)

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

    def put(
        self, number: int, rule: Rule, state: State, author: str, along: Iterable[Directive] = ()
    ) -> LoggedRule:
        change = Directive("rules", str(number), rule.to_record() | {"state": state})
        self._log.append([change, *along], author)
        return self.logged()[number]
