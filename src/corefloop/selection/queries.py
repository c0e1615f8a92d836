"""From priorities to queries: a proform and its best open antecedent."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

import numpy as np

from corefloop.annotation.answers import Answer, Query
from corefloop.annotation.constraints import Constraints
from corefloop.corpus.document import Clusters, Span
from corefloop.errors import CorefloopError
from corefloop.scores import Scores
from corefloop.selection.beliefs import beliefs
from corefloop.selection.selectors import Selector


def select(
    document_id: str,
    scores: Scores,
    constraints: Constraints,
    selector: Selector,
    rng: Random,
    count: int = 1,
    excluded: Iterable[Span] = (),
    clusters: Clusters | None = None,
) -> list[Query]:
    """Up to `count` queries, best first. Nothing implied or already asked is among them."""
    if not scores.spans or not count:
        return []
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
    is_open = current.askable.sum(axis=1) > 0
    is_open[[scores.index[proform] for proform in excluded if proform in scores.index]] = False
    rows = np.flatnonzero(is_open)
    queries = []
    for row in rows[np.argsort(-priority[rows], kind="stable")[:count]]:
        best = np.where(current.askable[row], preference[row], -np.inf).argmax()
        candidate = scores.spans[scores.antecedents[row, best]]
        queries.append(Query(document_id, scores.spans[row], candidate, float(priority[row])))
    return queries


def interview(
    document_id: str,
    scores: Scores,
    annotator: Callable[[Query, Constraints], Answer],
    selector: Selector,
    rng: Random,
) -> Iterator[Answer]:
    """Ask one query after another, each in the light of the answers so far, until none is left."""
    constraints = Constraints()
    while queries := select(document_id, scores, constraints, selector, rng):
        answer = annotator(queries[0], constraints)
        constraints.add(answer)
        yield answer
