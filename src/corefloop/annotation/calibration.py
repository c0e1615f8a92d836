"""From the signs that a guess is right to the chance that it is: a logistic regression."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, FiniteFloat

Signs = Mapping[str, float]
# Is it a mention of its entity? Does a pronoun, or another mention, corefer with a name?
Question = Literal["mention", "pronoun", "phrase"]


class Band(BaseModel):
    """Guesses of about the same confidence, and the share of them that were right."""

    count: int
    confidence: float
    right: float


class Calibration(BaseModel):
    """
    Attributes:
        weights: Of each sign, by its name. One that is not listed weighs nothing.
        reliability: Of mentions' confidences, each from weights that were fitted without it.
    """

    weights: dict[Question, dict[str, FiniteFloat]]
    reliability: list[Band] = []

    def chances(self, question: Question, guesses: Sequence[Signs]) -> NDArray[np.float64]:
        weights = self.weights.get(question) or USUAL.weights[question]
        logits = table(guesses, list(weights)) @ np.array(list(weights.values()))
        return 1 / (1 + np.exp(-logits.clip(-30, 30)))


def table(guesses: Sequence[Signs], names: Sequence[str]) -> NDArray[np.float64]:
    """[guesses, names]"""
    values = chain.from_iterable((signs.get(name, 0) for name in names) for signs in guesses)
    return np.fromiter(values, np.float64).reshape(len(guesses), len(names))


# For a model that has none of its own. They were fitted on dev text for the first starter, from
# which such models were trained.
USUAL = Calibration(
    weights={
        "mention": {
            "bias": 0.67,
            "tie": 0.41,
            "tie of a pronoun": -0.21,
            "mention": 0.28,
            "reach": 0.38,
            "rivals": 0.07,
            "core": 1.29,
            "first": -0.67,
            "pronoun": -0.44,
            "repeated": -0.56,
            "size": -0.61,
        },
        "pronoun": {
            "bias": -0.26,
            "reach": 1.09,
            "reach in speech": -0.26,
            "tie": 0.29,
            "mention": 0.01,
            "rivals": 0.32,
            "name": -0.06,
            "it": -0.22,
            "they": -0.18,
            "he or she": 0.76,
            "i": 0.06,
            "you": 0.85,
            "we": -1.23,
            "this": -0.31,
        },
        "phrase": {
            "bias": -0.6,
            "reach": 0.8,
            "tie": -0.27,
            "mention": 0.23,
            "rivals": -0.09,
            "name": -0.04,
        },
    }
)
