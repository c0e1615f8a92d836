"""A house rule, and the file in which rules travel with a model or a snapshot."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from corefloop.annotation.house_rules.uses import pieces, tidied
from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically

RULES_FILE = "house-rules.json"
Kind = Literal["never", "always", "same"]
_SAYS = {
    "never": "“{}” is never a mention.",
    "always": "“{}” is always one entity within a document.",
    "same": "“{}” and “{}” are the same entity within a document.",
}
_LONGEST = 200  # Characters.


@dataclass(frozen=True)
class Rule:
    kind: Kind
    wordings: tuple[str, ...]

    @classmethod
    def of(cls, kind: Kind, *wordings: str) -> "Rule":
        """From what somebody typed or pasted."""
        rule = cls(kind, tuple(map(tidied, wordings)))
        if len(wordings) != _SAYS[kind].count("{}"):
            wanted = "two wordings" if kind == "same" else "one wording"
            raise CorefloopError(f"A “{kind}” rule takes {wanted}, not {len(wordings)}.")
        for words in rule.wordings:
            if not any(map(str.isalnum, words)):
                raise CorefloopError(f"The wording {words!r} has no word in it. Give one.")
            if len(words) > _LONGEST or not words.isprintable():
                raise CorefloopError(f"A wording must be plain text of up to {_LONGEST} letters.")
        if len(rule.keys) < len(wordings):
            raise CorefloopError("The two wordings are the same. Make it an “always” rule.")
        return rule

    @property
    def keys(self) -> frozenset[tuple[str, ...]]:
        """Its wordings, the same however they were typed."""
        return frozenset(map(pieces, self.wordings))

    @property
    def sentence(self) -> str:
        return _SAYS[self.kind].format(*self.wordings)

    def repeats(self, other: "Rule") -> bool:
        return (self.kind, self.keys) == (other.kind, other.keys)

    def contradicts(self, other: "Rule") -> bool:
        return (self.kind == "never") != (other.kind == "never") and bool(self.keys & other.keys)

    def to_record(self) -> dict[str, Any]:
        return {"kind": self.kind, "wordings": list(self.wordings)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Rule":
        return cls.of(record["kind"], *record["wordings"])


Rules = Sequence[Rule]


def read_rules(folder: Path) -> tuple[Rule, ...]:
    """A folder without the file has none."""
    try:
        return tuple(map(Rule.from_record, json.loads((folder / RULES_FILE).read_bytes())))
    except FileNotFoundError:
        return ()
    except (ValueError, KeyError, TypeError, AttributeError, CorefloopError) as error:
        raise CorefloopError(f"{folder / RULES_FILE} is damaged ({error}). Restore it.") from None


def write_rules(rules: Iterable[Rule], folder: Path) -> None:
    """They replace those that the folder had."""
    if records := [rule.to_record() for rule in rules]:
        write_atomically(folder / RULES_FILE, json.dumps(records, indent=1) + "\n")
    else:
        (folder / RULES_FILE).unlink(missing_ok=True)
