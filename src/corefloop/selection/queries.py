"""From priorities to queries: a proform and its best open antecedent."""

from collections.abc import Callable, Iterator
from itertools import count
from random import Random

import numpy as np

from corefloop.annotation.answers import Answer, Query
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.scores import Scores
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Clusters
from corefloop.selection.beliefs import beliefs
from corefloop.selection.selectors import Selector


def ranked_queries(
    document_id: str,
    scores: Scores,
    constraints: Constraints,
    selector: Selector,
    rng: Random,
    clusters: Clusters | None = None,
) -> Iterator[Query]:
    """One for each proform, best first. Nothing implied or already asked is among them."""
    if not scores.spans:
        return
    current = beliefs(scores, constraints, clusters)
    priority, preference = np.asarray(selector(current, rng)), current.scores.links
    if priority.shape not in (preference.shape, preference.shape[:1]) or np.isnan(priority).any():
        raise CorefloopError(
            f"The selector gave an array of shape {priority.shape}, or one with NaN. Make it give "
            f"a number for each span, {preference.shape[:1]}, or each pair, {preference.shape}."
        )
    if priority.ndim == 2:
        preference = np.where(current.askable, priority, -np.inf)
        priority = preference.max(axis=1)
    rows = np.flatnonzero(current.askable.any(axis=1))
    for row in rows[np.argsort(-priority[rows], kind="stable")]:
        best = np.where(current.askable[row], preference[row], -np.inf).argmax()
        candidate = scores.spans[scores.antecedents[row, best]]
        yield Query(document_id, scores.spans[row], candidate, float(priority[row]))


def interview(
    document_id: str,
    scores: Scores,
    annotator: Callable[[Query, Constraints], Answer],
    selector: Selector,
    rng: Random,
) -> Iterator[Answer]:
    """Ask one query after another, each in the light of the answers so far, until none is left."""
    known = Decisions()
    for number in count(1):
        constraints = constraints_of(known)
        query = next(ranked_queries(document_id, scores, constraints, selector, rng), None)
        if query is None:
            return
        answer = annotator(query, constraints)
        known = merged({number: answer}, known, drop_disputed=True)
        yield answer
