"""A model made of rules and counts, whose scores are the same on every processor."""

import json
import math
import zlib
from collections import Counter
from itertools import groupby, pairwise

import numpy as np

from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Span
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.model.interface import describe

CANDIDATES = 6
ARTICLES = ("the", "a", "an")
PERSONS = {PRONOUN_KINDS[word] for word in ("he", "she")}


class RuleModel:
    """It links equal words, and a pronoun to a near name or noun. Training counts linked words."""

    device = "cpu"

    def __init__(self, settings, singletons, _cache=None):
        self.settings, self.singletons, self.steps = settings, singletons, 0
        self.state = {"seed": 0, "links": {}}

    @classmethod
    def load(cls, folder, settings, description, _cache, **_options):
        self = cls(settings, description["singletons"])
        self.steps, self.state = description["steps"], description.get("state", self.state)
        return self

    def save(self, folder):
        describe(self, folder, state=self.state)

    def epochs(self, examples, seed):
        while True:
            links = Counter(self.state["links"])
            for example in examples:
                for cluster in example.document.clusters:
                    for earlier, later in pairwise(cluster):
                        pair = " ".join(example.document.words(s).lower() for s in (later, earlier))
                        links[pair] += example.weight(later)
            self.steps += len(examples)
            self.state = {"seed": seed, "links": dict(links)}
            yield 1 / self.steps

    def remember(self):
        self._best = self.state

    def recall(self):
        self.state = self._best

    def score(self, document, spans=()):
        spans = tuple(spans or candidate_spans(document.tokens))
        if not spans:
            return Scores.empty()
        words = [document.words(span).lower() for span in spans]
        antecedents = np.full((len(spans), CANDIDATES), NO_CANDIDATE)
        links = np.zeros(antecedents.shape, np.float32)
        for row in range(len(spans)):
            odds = {other: self._odds(words, row, other) for other in range(row)}
            best = sorted(odds, key=odds.get, reverse=True)[:CANDIDATES]
            total = 1 + sum(map(odds.get, best))
            antecedents[row, : len(best)] = best
            links[row, : len(best)] = [round(odds[other] / total, 5) for other in best]
        mentions = np.array([0.5 + 0.4 * self._noise(word) for word in words], np.float32)
        return Scores(spans, antecedents, links, mentions, self.singletons)

    def _odds(self, words, row, other):
        own, theirs, logit = words[row], words[other], -4.0
        if own not in PRONOUN_KINDS:
            logit = 4.0 if own == theirs else logit
        elif theirs in PRONOUN_KINDS:
            logit = 2.0 - (row - other) / 3 if PRONOUN_KINDS[own] == PRONOUN_KINDS[theirs] else -6
        elif (PRONOUN_KINDS[own] in PERSONS) != (theirs.split()[0] in ARTICLES):
            logit = 3.0 - (row - other) / 2
        learned = math.log1p(self.state["links"].get(f"{own} {theirs}", 0)) / 2
        return math.exp(logit + learned + self._noise(row, other, own) / 2)

    def _noise(self, *key):
        """From 0 to 1. It keeps scores apart, so that no choice turns on rounding."""
        return zlib.crc32(json.dumps([self.state["seed"], *key]).encode()) / 2**32


def candidate_spans(tokens):
    """Pronouns, an article with the next word, and runs of two or more capitalised words."""
    lower = [token.lower() for token in tokens]
    spans = {Span(n, n + 1) for n, word in enumerate(lower) if word in PRONOUN_KINDS}
    spans |= {Span(n, n + 2) for n, word in enumerate(lower[:-1]) if word in ARTICLES}

    def is_name(n):
        return tokens[n][0].isupper() and lower[n] not in (*ARTICLES, *PRONOUN_KINDS)

    runs = [list(run) for named, run in groupby(range(len(tokens)), is_name) if named]
    return sorted(spans | {Span(run[0], run[-1] + 1) for run in runs if len(run) > 1})
