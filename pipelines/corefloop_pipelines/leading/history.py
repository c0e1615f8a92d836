"""The lead's directives, in words."""

from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import attrgetter

from corefloop.annotation.house_rules.rule import Rule
from corefloop.common.words import counted
from corefloop_pipelines.store.directives import Directive
from corefloop_pipelines.workspace.folder import Workspace

_NAMED = 3
_WORDS = {  # For a value, and for none.
    "excluded": ("excluded the work of {}", "included the work of {}"),
    "removed": ("removed {}", "restored {}"),
    "erased": ("erased {}", ""),
    "held_out": ("held out {}", "stopped holding out {}"),
    "assigned": ("assigned {}", "opened {} to everyone"),
    "prioritised": ("prioritised {}", "stopped prioritising {}"),
}
_RULE_WORDS = {"in force": "put in force", "taken back": "took back"}


@dataclass(frozen=True)
class Change:
    time: float
    by: str
    what: str


def history(workspace: Workspace) -> list[Change]:
    """The latest first."""
    every = [one for one in workspace.directives.after(0) if one.topic != "lapsed"]
    erasures = {(one.time, one.subject) for one in every if one.topic == "erased"}
    told = (d for d in every if d.topic != "removed" or (d.time, d.subject) not in erasures)
    groups = groupby(told, attrgetter("time", "author", "topic", "value"))
    return [Change(when, by or "someone", _said(list(group))) for (when, by, *_), group in groups][
        ::-1
    ]


def _said(group: list[Directive]) -> str:
    topic, subject, value, *_ = group[0]
    if topic == "used":
        former = f", in place of version {value['former']}" if value["former"] else ""
        return f"put {subject} version {value['version']} in use{former}"
    if topic == "rules":
        verb = _RULE_WORDS.get(value["state"], value["state"])
        return f"{verb} house rule {subject}: {Rule.from_record(value).sentence[:-1]}"
    if topic == "party" and not value:
        return f"took back the decision {subject} on a party"
    if topic == "party":
        how = "in " + ", ".join(value["documents"]) if value["documents"] else f"to {value['into']}"
        verb = "parted" if value["documents"] else "joined"
        return f"{verb} the party {value['party']} {how} (decision {subject})"
    if topic == "added":
        count, ids = value["count"], value["ids"]
        which = ", ".join(ids) if count == len(ids) else counted(count, "document")
        return f"added {which} to {subject}"
    names = ", ".join(one.subject for one in group)
    names = names if len(group) <= _NAMED else counted(len(group), "document")
    said = _WORDS[topic][value is None or value is False].format(names)
    if value and topic == "excluded":
        return f"{said} since {datetime.fromtimestamp(value).astimezone():%Y-%m-%d %H:%M %Z}"
    return f"{said} to {', '.join(value)}" if value and topic == "assigned" else said
