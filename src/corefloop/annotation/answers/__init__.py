"""Queries and answers. Both name token spans, never a model's candidates, and so outlive models.

Each kind has a module, and the same members, so that other code need not ask which it holds.
- A query has `spans`, of which the first is its place in the text, and `replaced`: the range in
  which its answer decides every span, or None.
- An answer has its `query`, the `groups` of spans that it links, the `mentions` that the annotator
  marked, the `labels` that it adds, its estimated `price`, and the parts of it that were `timed`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

from corefloop.annotation.answers.model_save import ModelSave
from corefloop.annotation.answers.pair import Answer, Query, Scope, Verdict
from corefloop.annotation.answers.passage import PassageQuery
from corefloop.annotation.answers.review import Review
from corefloop.annotation.answers.save import Save

__all__ = ["Answer", "ModelSave", "PassageQuery", "Query", "Review", "Save", "Scope", "Verdict"]

QueryKindName = Literal["pair", "passage"]
AnyQuery = Query | PassageQuery
AnyAnswer = Answer | Save | ModelSave
Given = AnyAnswer | Review  # An answer as it arrives.
QUERY_TYPES: dict[str, Callable[..., AnyQuery]] = {q.kind: q for q in (Query, PassageQuery)}
_RECORD_TYPES: dict[str, type[Given]] = {
    "pair": Answer,
    "review": Review,
    "save": Save,
    "model-labelled": ModelSave,
}


def as_logged(given: Given) -> AnyAnswer:
    return given.as_save() if isinstance(given, Review) else given


def answer_from_record(record: Mapping[str, Any]) -> AnyAnswer:
    return as_logged(_RECORD_TYPES[record["kind"]].from_record(record))


def pair_answers(answers: Iterable[AnyAnswer]) -> Iterator[Answer]:
    return (answer for answer in answers if isinstance(answer, Answer))


def holds_out(answers: Iterable[AnyAnswer]) -> bool:
    """Whether one document's answers make it a dev document."""
    return any(answer.held_out for answer in answers)
