"""The folder that a model is trained from, and that DVC versions.

Its files are JSON lines, and give a span as `[first, last]` token.
- `labelled.jsonl`: the documents, with the recipe's loss `weights` where they are not all 1;
- `constraints.jsonl`: for each document asked about, what its answers imply;
- `answers.jsonl`: those answers, each with its `id`, which `based_on` refers to;
- `guessed.jsonl`, if there is self-training: the pool's documents as the parent model labels them.

Beside them, `house-rules.json` has the rules that were in force, if there were any.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corefloop.annotation.answers import AnyAnswer, answer_from_record
from corefloop.annotation.example import Example
from corefloop.common.files import write_atomically
from corefloop.corpus.document import Span
from corefloop.corpus.formats.jsonl import from_record, to_record

LABELLED, CONSTRAINTS, ANSWERS = "labelled.jsonl", "constraints.jsonl", "answers.jsonl"
GUESSED = "guessed.jsonl"


@dataclass
class LabelledSet:
    """`constraints` has, by document, the record of those that its example was decoded under."""

    examples: list[Example]
    answers: dict[int, AnyAnswer] = field(default_factory=dict)
    constraints: dict[str, dict[str, Any]] = field(default_factory=dict)
    guessed: list[Example] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "LabelledSet":
        known = {record.pop("doc_key"): record for record in read_records(folder / CONSTRAINTS)}
        return cls(read_examples(folder), read_answers_by_id(folder), known, read_guessed(folder))

    def write(self, folder: Path) -> None:
        _write(folder / LABELLED, map(_example_record, self.examples))
        _write(folder / CONSTRAINTS, ({"doc_key": n, **c} for n, c in self.constraints.items()))
        _write(folder / ANSWERS, (a.to_record() | {"id": n} for n, a in self.answers.items()))
        if self.guessed:
            _write(folder / GUESSED, map(_example_record, self.guessed))


def read_guessed(folder: Path) -> list[Example]:
    return read_examples(folder, GUESSED) if (folder / GUESSED).exists() else []


def read_examples(folder: Path, name: str = LABELLED) -> list[Example]:
    examples = []
    for record in read_records(folder / name):
        weights = record.pop("weights", {"spans": [], "default": 1.0, "reviewed": []})
        by_span = {Span.from_inclusive(entry): entry[2] for entry in weights["spans"]}
        reviewed = tuple(map(Span.from_inclusive, weights["reviewed"]))
        by_model = tuple(map(Span.from_inclusive, weights.get("model_labelled", ())))
        examples.append(
            Example(
                from_record(record), by_span, weights["default"], reviewed, model_labelled=by_model
            )
        )
    return examples


def read_answers(folder: Path) -> list[AnyAnswer]:
    return list(read_answers_by_id(folder).values())


def read_answers_by_id(folder: Path) -> dict[int, AnyAnswer]:
    """Where an older snapshot has no ids, their order gives them."""
    records = enumerate(read_records(folder / ANSWERS), start=1)
    return {record.get("id", place): answer_from_record(record) for place, record in records}


def read_records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _example_record(example: Example) -> dict[str, Any]:
    record = to_record(example.document)
    if example.weights or example.default_weight != 1:
        spans = [[*span.inclusive, weight] for span, weight in sorted(example.weights.items())]
        reviewed = [passage.inclusive for passage in example.reviewed]
        record["weights"] = {
            "spans": spans,
            "default": example.default_weight,
            "reviewed": reviewed,
        }
        if example.model_labelled:
            record["weights"]["model_labelled"] = [p.inclusive for p in example.model_labelled]
    return record


def _write(path: Path, records: Iterable[dict[str, Any]]) -> None:
    write_atomically(path, "".join(json.dumps(record) + "\n" for record in records))
