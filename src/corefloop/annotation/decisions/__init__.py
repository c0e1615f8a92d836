"""The answers about one document, merged into a decision for each mention.

`state` holds the result. `saves` and `pairs` read one kind of answer each, by the `rules` that they
share. Which entities a save means is for `agreeing` to say, or for `reviews` if it has no ids.
A language model's saves are only kept beside the decisions, and so never stand in a person's way.
`constraining` hands the result to decoding, selection and training.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from corefloop.annotation.answers import Answer, AnyAnswer, ModelSave, Save
from corefloop.annotation.decisions.pairs import apply_pair
from corefloop.annotation.decisions.saves import apply_save
from corefloop.annotation.decisions.state import Decisions

_RULES: dict[type, Callable[[Decisions, int, Any], None]] = {
    Answer: apply_pair,
    Save: apply_save,
    ModelSave: Decisions.add_model_save,
}


def merged(
    answers: Mapping[int, AnyAnswer],
    earlier: Decisions | None = None,
    *,
    drop_disputed: bool = False,
) -> Decisions:
    """What these answers, by id and oldest first, add to `earlier`, which does not change.

    `drop_disputed` is the paper's rule, which simulations follow: an answer that raises a dispute
    decides nothing at all, though its question has been asked. `earlier` must follow it too.
    """
    decisions = earlier.copy() if earlier else Decisions()
    for number, answer in answers.items():
        after = decisions.copy() if drop_disputed else decisions
        _RULES[type(answer)](after, number, answer)
        if drop_disputed and after.claims:
            decisions.asked = after.asked
            decisions.dropped.append(number)
        else:
            decisions = after
    return decisions


def decisions_by_document(
    answers: Mapping[int, AnyAnswer], *, drop_disputed: bool = False
) -> dict[str, Decisions]:
    """In the order of their first answers. Each document's must come oldest first."""
    grouped: dict[str, dict[int, AnyAnswer]] = defaultdict(dict)
    for number, answer in answers.items():
        grouped[answer.document_id][number] = answer
    return {name: merged(own, drop_disputed=drop_disputed) for name, own in grouped.items()}
