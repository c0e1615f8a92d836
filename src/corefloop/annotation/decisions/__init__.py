"""People's answers about one document, merged into a decision for each mention.

`state` holds the result. `rules` has what all kinds of answer share, and `saves`, `reviews` and
`pairs` read one kind each. `constraining` hands the result to decoding, selection and training.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from corefloop.annotation.answers import Answer, AnyAnswer, Review, Save
from corefloop.annotation.decisions.pairs import apply_pair
from corefloop.annotation.decisions.reviews import apply_review
from corefloop.annotation.decisions.saves import apply_save
from corefloop.annotation.decisions.state import Decisions

_RULES: dict[type, Callable[[Decisions, int, Any], None]] = {
    Answer: apply_pair,
    Review: apply_review,
    Save: apply_save,
}


def merged(answers: Mapping[int, AnyAnswer], earlier: Decisions | None = None) -> Decisions:
    """What these answers, by id and oldest first, add to `earlier`, which does not change."""
    decisions = earlier.copy() if earlier else Decisions()
    for number, answer in answers.items():
        _RULES[type(answer)](decisions, number, answer)
    return decisions


def decisions_by_document(answers: Mapping[int, AnyAnswer]) -> dict[str, Decisions]:
    grouped: dict[str, dict[int, AnyAnswer]] = defaultdict(dict)
    for number, answer in sorted(answers.items()):
        grouped[answer.document_id][number] = answer
    return {name: merged(own) for name, own in grouped.items()}
