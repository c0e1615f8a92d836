"""Ways to train on a partly labelled document."""

from collections.abc import Callable
from itertools import chain

from corefloop.annotation.answers.save import Source
from corefloop.annotation.confidence import confidence
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.annotation.example import (
    BULK_WEIGHT,
    EXEMPT_WEIGHT,
    MODEL_WEIGHT,
    RULE_WEIGHT,
    Example,
)
from corefloop.annotation.model_labels import ModelLabels
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document
from corefloop.corpus.passages import Passages

Recipe = Callable[[Document, Scores, Constraints], Example]

_CONFIDENT = 0.8
_GUESS_WEIGHT = 0.3


def corrected(document: Document, scores: Scores, constraints: Constraints) -> Example:
    """The papers' recipe: decode once under the constraints, and treat the result as gold."""
    confirmed = constraints.clusters(singletons=scores.singletons)
    return Example(document.labelled(decode(scores, constraints), confirmed))


def weighted(document: Document, scores: Scores, constraints: Constraints) -> Example:
    """The same labels, but answers weigh 1, confident guesses 0.3 and unsure ones nothing.

    A mention marked in bulk weighs 0.7, until someone reads its passage. A house rule's labels
    weigh 0.48, and a language model's 0.45.
    A mention that a review lists alone stays a mention: its entity goes on outside the question.
    """
    labelled = corrected(document, scores, constraints).document
    clusters, reviewed = labelled.clusters or (), Passages(constraints.reviewed)
    sureness = zip(scores.spans, confidence(scores, clusters).label.tolist(), strict=True)
    weights = {span: 0.0 for span, p in sureness if p <= _CONFIDENT and span not in reviewed}
    mentions = set(chain.from_iterable(clusters))
    unconfirmed = constraints.exempt | constraints.assumed
    weights.update({span: EXEMPT_WEIGHT * (span in mentions) for span in unconfirmed})
    by_model = ModelLabels(constraints).passages
    weights.update({span: MODEL_WEIGHT for span in weights if span in by_model})
    proforms = (proform for proform, _ in constraints.asked if constraints.is_settled(proform))
    weights.update(
        dict.fromkeys(
            chain(proforms, constraints.rejected, constraints.placed, *labelled.confirmed or ()),
            1.0,
        )
    )
    weights.update({s: BULK_WEIGHT for s, by in constraints.placed.items() if by is Source.BULK})
    ruled = (span for span in scores.ruling.spans if not constraints.is_personal(span))
    weights.update(dict.fromkeys(ruled, RULE_WEIGHT))
    lone = tuple((span,) for span in constraints.marked - mentions)
    labelled = labelled.labelled(clusters + lone, labelled.confirmed)
    read, unread = tuple(constraints.reviewed), tuple(s.passage for s in constraints.model_saves)
    return Example(labelled, weights, _GUESS_WEIGHT, read, model_labelled=unread)


RECIPES: dict[str, Recipe] = {"corrected": corrected, "weighted": weighted}
