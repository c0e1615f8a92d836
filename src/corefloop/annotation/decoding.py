"""Scores and constraints to clusters. The result never breaks a constraint."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.entities import Entity
from corefloop.annotation.model_labels import ModelLabels
from corefloop.annotation.overruling import Overruling
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Span, sorted_clusters

_NEGLIGIBLE = 1e-3


def decode(scores: Scores, constraints: Constraints | None = None) -> Clusters:
    entities = decode_entities(scores, constraints or Constraints())
    return sorted_clusters(entity.members for entity in entities)


def decode_entities(scores: Scores, constraints: Constraints) -> set[Entity]:
    """To the confirmed entities, add a language model's labels and then the network's links.

    A span joins the likeliest entity that is allowed and beats "no antecedent". An entity is as
    likely as the sum of the span's links to its mentions. House rules then correct the result.
    """
    entities = constraints.entities.copy()
    confirmed = constraints.clusters(singletons=scores.singletons)
    assumed = (s for s in constraints.assumed if len(entities.of(s).members) > 1)
    mentions = _Mentions(chain(assumed, *confirmed))
    labels = ModelLabels(constraints)
    mentions.add(labels.join(entities, mentions.fit))
    for span, no_antecedent, links in _spans_best_first(scores):
        if constraints.is_settled(span) or labels.settles(span):
            continue
        likelihood: dict[Entity, float] = defaultdict(float)
        for antecedent, probability in links:
            likelihood[entities.of(antecedent)] += probability
        for entity in sorted(likelihood, key=likelihood.__getitem__, reverse=True):
            if likelihood[entity] <= no_antecedent:
                break
            pair = (span, entity.first)
            if (
                not constraints.rejects(entity.first)
                and not labels.denies(entity.first)
                and mentions.fit(pair)
                and entities.can_join(pair)
            ):
                entities.join(pair)
                mentions.add(pair)
                break
    if scores.singletons:
        for index in np.argsort(-scores.mentions, kind="stable")[: np.sum(scores.mentions > 0.5)]:
            span = scores.spans[index]
            if not (constraints.rejects(span) or labels.denies(span)) and mentions.fit([span]):
                mentions.add([span])
    if scores.ruling.spans:
        Overruling(entities, mentions.spans, constraints).apply(scores.ruling)
    found = {entities.of(span) for span in mentions.spans}
    return {entity for entity in found if scores.singletons or len(entity.members) > 1}


def _spans_best_first(scores: Scores) -> Iterator[tuple[Span, float, list[tuple[Span, float]]]]:
    """The spans likelier to have an antecedent than not: each with P(none), and its links."""
    rows = np.flatnonzero(scores.no_antecedent < 0.5)
    rows = rows[np.argsort(-scores.links[rows].max(axis=1), kind="stable")]
    for row in rows.tolist():
        links = zip(scores.antecedents[row].tolist(), scores.links[row].tolist(), strict=True)
        kept = [(scores.spans[other], p) for other, p in links if p > _NEGLIGIBLE]
        yield scores.spans[row], float(scores.no_antecedent[row]), kept


class _Mentions:
    """The mentions so far. A guess that crosses one is a boundary error, and is left out."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans: set[Span] = set()
        self._covering: dict[int, list[Span]] = defaultdict(list)
        self.add(spans)

    def add(self, spans: Iterable[Span]) -> None:
        for span in set(spans) - self.spans:
            self.spans.add(span)
            for token in range(*span):
                self._covering[token].append(span)

    def fit(self, spans: Iterable[Span]) -> bool:
        return not any(
            _cross(span, other)
            for span in spans
            if span not in self.spans
            for other in self._covering[span.start] + self._covering[span.end - 1]
        )


def _cross(one: Span, other: Span) -> bool:
    earlier, later = sorted((one, other))
    return earlier.start < later.start < earlier.end < later.end
