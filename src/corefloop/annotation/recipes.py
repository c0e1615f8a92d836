"""Ways to train on a partly labelled document."""

from collections.abc import Callable
from itertools import chain

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.corpus.document import Document
from corefloop.corpus.passages import Passages
from corefloop.example import Example
from corefloop.scores import Scores

Recipe = Callable[[Document, Scores, Constraints], Example]

_CONFIDENT = 0.8
_GUESS_WEIGHT = 0.3


def corrected(document: Document, scores: Scores, constraints: Constraints) -> Example:
    """The papers' recipe: decode once under the constraints, and treat the result as gold."""
    confirmed = constraints.clusters(singletons=scores.singletons)
    return Example(document.labelled(decode(scores, constraints), confirmed))


def weighted(document: Document, scores: Scores, constraints: Constraints) -> Example:
    """The same labels, but answers weigh 1, confident guesses 0.3 and unsure ones nothing."""
    labelled = corrected(document, scores, constraints).document
    entity_of = {span: n for n, cluster in enumerate(labelled.clusters or ()) for span in cluster}
    weights, reviewed = {}, Passages(constraints.reviewed)
    for row, span in enumerate(scores.spans):
        if span in entity_of:
            others = [entity_of.get(scores.spans[other]) for other in scores.antecedents[row]]
            agreeing = scores.links[row][[other == entity_of[span] for other in others]].sum()
            confidence = max(agreeing, min(scores.no_antecedent[row], scores.mentions[row]))
        else:
            confidence = min(scores.no_antecedent[row], 1 - scores.mentions[row])
        if confidence <= _CONFIDENT and span not in reviewed:
            weights[span] = 0.0
    proforms = (proform for proform, _ in constraints.asked if constraints.is_settled(proform))
    weights.update(dict.fromkeys(chain(proforms, *labelled.confirmed or ()), 1.0))
    return Example(labelled, weights, _GUESS_WEIGHT, tuple(constraints.reviewed))


RECIPES: dict[str, Recipe] = {"corrected": corrected, "weighted": weighted}
