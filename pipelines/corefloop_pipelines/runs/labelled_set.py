"""The folder that a model is trained from, and that DVC versions.

Its files are JSON lines, and give a span as `[first, last]` token.
- `labelled.jsonl`: the documents, with the recipe's loss `weights` where they are not all 1;
- `constraints.jsonl`: for each document asked about, what its answers imply;
- `answers.jsonl`: those answers. People's have their `id`, which `based_on` refers to;
- `guessed.jsonl`, if there is self-training: the pool's documents as the parent model labels them.
"""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from corefloop.annotation.answers import AnyAnswer, answer_from_record
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions import decisions_by_document
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.example import Example
from corefloop.common.files import write_atomically
from corefloop.corpus.document import Span
from corefloop.corpus.formats.jsonl import from_record, to_record
from corefloop_pipelines.store.answers import by_document

LABELLED, CONSTRAINTS, ANSWERS = "labelled.jsonl", "constraints.jsonl", "answers.jsonl"
GUESSED = "guessed.jsonl"


def write_labelled_set(
    folder: Path,
    examples: Sequence[Example],
    answers: Sequence[AnyAnswer],
    guessed: Sequence[Example] = (),
    ids: Sequence[int] = (),
) -> None:
    implied = constraints_by_document(answers, ids).items()
    constraints = ({"doc_key": name, **known.to_record()} for name, known in implied)
    records = [answer.to_record() for answer in answers]
    for record, number in zip(records, ids, strict=False):
        record["id"] = number
    _write(folder / LABELLED, map(_example_record, examples))
    _write(folder / CONSTRAINTS, constraints)
    _write(folder / ANSWERS, records)
    if guessed:
        _write(folder / GUESSED, map(_example_record, guessed))


def constraints_by_document(
    answers: Sequence[AnyAnswer], ids: Sequence[int] = ()
) -> dict[str, Constraints]:
    """People's answers, which have `ids`, are merged. Simulated ones follow the paper's rule."""
    grouped = by_document(answers)
    if not ids:
        return {name: Constraints(given) for name, given in grouped.items()}
    decided = decisions_by_document(dict(zip(ids, answers, strict=True)))
    return {name: constraints_of(decided[name]) for name in grouped}


def read_guessed(folder: Path) -> list[Example]:
    return read_examples(folder, GUESSED) if (folder / GUESSED).exists() else []


def read_examples(folder: Path, name: str = LABELLED) -> list[Example]:
    examples = []
    for record in read_records(folder / name):
        weights = record.pop("weights", {"spans": [], "default": 1.0, "reviewed": []})
        by_span = {Span.from_inclusive(entry): entry[2] for entry in weights["spans"]}
        reviewed = tuple(map(Span.from_inclusive, weights["reviewed"]))
        examples.append(Example(from_record(record), by_span, weights["default"], reviewed))
    return examples


def read_answers(folder: Path) -> list[AnyAnswer]:
    return [answer_from_record(record) for record in read_records(folder / ANSWERS)]


def read_answer_ids(folder: Path) -> list[int]:
    return [record["id"] for record in read_records(folder / ANSWERS) if "id" in record]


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
    return record


def _write(path: Path, records: Iterable[dict[str, Any]]) -> None:
    write_atomically(path, "".join(json.dumps(record) + "\n" for record in records))
