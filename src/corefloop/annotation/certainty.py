"""Calibrated chances for one decoded document: of each mention, and of each name for it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from corefloop.annotation.calibration import Calibration, Question, Signs
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Cluster, Clusters, Document, Span
from corefloop.corpus.entity_names import Name, is_pronoun
from corefloop.corpus.pronouns import PRONOUN_KINDS

_NEGLIGIBLE = 1e-3
_LARGE = 16  # Mentions. Beyond this an entity's size says no more, so that long texts are alike.
_PERSONS = {PRONOUN_KINDS[word]: word for word in ("i", "you", "we", "it", "they", "this")}


class Certainty:
    """Mentions that answers link, as `confirmed` groups them, are certain. So are a rule's."""

    def __init__(
        self,
        document: Document,
        scores: Scores,
        clusters: Clusters,
        calibration: Calibration,
        confirmed: Clusters = (),
    ) -> None:
        self._document, self._scores, self._clusters = document, scores, clusters
        self._calibration = calibration
        self._entities = {span: n for n, entity in enumerate(clusters) for span in entity}
        ruled = defaultdict(list)
        for number, family in enumerate(scores.ruling.families):
            for span in sorted(self._entities.keys() & chain(*chain(*family))):
                ruled[number, self._entities[span]].append(span)
        groups = chain((group for group in ruled.values() if group[1:]), confirmed)
        self._groups = {span: group[0] for group in groups for span in group}
        self._reaches: dict[Span, dict[Span, float]] = {}

    @cached_property
    def of_mentions(self) -> dict[Span, float]:
        """The chance that each is a mention of its entity."""
        guesses = dict(self.mention_signs())
        chances = self._calibration.chances("mention", list(guesses.values())).tolist()
        return dict(zip(guesses, chances, strict=True)) | dict.fromkeys(self._groups, 1.0)

    def of_name(self, mention: Span, name: Name) -> float:
        """The chance that the two corefer, however many links lie between them."""
        group = self._groups.get(mention)
        if mention == name.mention or (group and group == self._groups.get(name.mention)):
            return 1.0
        question, signs = self.name_signs(mention, name)
        return float(self._calibration.chances(question, [signs])[0])

    def mention_signs(self) -> Iterator[tuple[Span, Signs]]:
        for entity in self._clusters:
            counts = Counter(map(self._wordings.get, entity))
            usual = max(entity, key=lambda s: (s not in self._pronouns, counts[self._wordings[s]]))
            core = tuple(s for s in entity if self._wordings[s] == self._wordings[usual])
            reach = self._reach(core)
            for span in entity:
                is_first, is_core = span == entity[0], self._wordings[span] == self._wordings[usual]
                tie = _logit(self._support[span] if is_first else self._link(span))
                is_a_pronoun = span in self._pronouns
                yield (
                    span,
                    {
                        "bias": 1,
                        "tie": tie,
                        "tie of a pronoun": tie * is_a_pronoun,
                        "mention": _logit(self._is_a_mention(span)),
                        "reach": 0 if is_core else _logit(reach[span]),
                        "rivals": self._rivals(span),
                        "core": is_core,
                        "first": is_first,
                        "pronoun": is_a_pronoun,
                        "repeated": counts[self._wordings[span]] > 1 and not is_a_pronoun,
                        "size": math.log(min(len(entity), _LARGE)),
                    },
                )

    def name_signs(self, mention: Span, name: Name) -> tuple[Question, Signs]:
        signs = {
            "bias": 1,
            "reach": _logit(self._reach(name.peers)[mention]),
            "tie": _logit(self._link(mention) or self._support[mention]),
            "mention": _logit(self._is_a_mention(mention)),
            "rivals": self._rivals(mention),
            "name": _logit(self._is_a_mention(name.mention)),
        }
        if mention not in self._pronouns:
            return "phrase", signs
        kind = PRONOUN_KINDS.get(self._wordings[mention], -1)
        person = _PERSONS.get(kind, "he or she")
        in_speech = signs["reach"] * (person in ("i", "you", "we"))
        return "pronoun", signs | {person: 1, "reach in speech": in_speech}

    def _reach(self, targets: Cluster) -> dict[Span, float]:
        """For each mention of the entity, the chance that its links lead to one of these.

        A name is as near as the nearest of its earlier uses, so long texts do not wear it down.
        """
        first = targets[0]
        if first in self._reaches:
            return self._reaches[first]
        entity, wanted = self._clusters[self._entities[first]], set(targets)
        reach = self._reaches[first] = {}
        best: dict[str, float] = defaultdict(float)
        for span in entity:
            if span in wanted:
                reach[span] = 1.0
            elif span == entity[0]:
                reach[span] = self._link(first)
            else:
                reach[span] = sum(
                    p * max(reach[other], best[self._wordings[other]])
                    for other, p in self._links[span]
                )
            if span not in self._pronouns and self._document.tokens[span.end - 1][0].isupper():
                best[self._wordings[span]] = max(best[self._wordings[span]], reach[span])
        return reach

    def _link(self, span: Span) -> float:
        return sum(p for _, p in self._links[span])

    def _rivals(self, span: Span) -> float:
        """The logit of its links to anything outside its entity."""
        row = self._scores.index.get(span)
        return _logit(0 if row is None else 1 - self._scores.no_antecedent[row] - self._link(span))

    def _is_a_mention(self, span: Span) -> float:
        row = None if span in self._groups else self._scores.index.get(span)
        return 1.0 if row is None else float(self._scores.mentions[row])

    @cached_property
    def _links(self) -> dict[Span, list[tuple[Span, float]]]:
        """Each mention's links back into its own entity."""
        scores, links = self._scores, defaultdict(list)
        entity = np.array([self._entities.get(span, -1) for span in scores.spans], np.int64)
        agrees = (entity[scores.antecedents] == entity[:, None]) & (entity >= 0)[:, None]
        rows, columns = np.nonzero(agrees & (scores.links > _NEGLIGIBLE))
        found = (
            a.tolist() for a in (scores.antecedents[rows, columns], scores.links[rows, columns])
        )
        for row, other, probability in zip(rows.tolist(), *found, strict=True):
            links[scores.spans[row]].append((scores.spans[other], probability))
        for span, first in self._groups.items():
            if span != first:
                links[span] = [(first, 1.0)]
        return links

    @cached_property
    def _support(self) -> dict[Span, float]:
        """The chance that any later mention links to it."""
        support: dict[Span, float] = defaultdict(float)
        for links in list(self._links.values()):
            for other, probability in links:
                support[other] += (1 - support[other]) * probability
        return support

    @cached_property
    def _wordings(self) -> dict[Span, str]:
        tokens = self._document.tokens
        return {span: " ".join(tokens[slice(*span)]).lower() for span in self._entities}

    @cached_property
    def _pronouns(self) -> set[Span]:
        return {span for span in self._entities if is_pronoun(self._document, span)}


def _logit(probability: float) -> float:
    bounded = min(max(probability, _NEGLIGIBLE), 1 - _NEGLIGIBLE)
    return math.log(bounded / (1 - bounded))
