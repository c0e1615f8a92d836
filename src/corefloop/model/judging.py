"""How a model in training is judged: by its F1 on a dev set, or by its mistakes on answers."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, Self

from corefloop.annotation.decoding import decode
from corefloop.annotation.example import Example
from corefloop.annotation.scheme import comparable
from corefloop.common.progress import track
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.evaluation.corrections import mistaken
from corefloop.evaluation.metrics import Evaluation, evaluate
from corefloop.model.interface import Resolver

_ACCEPTED = 0.5  # A reader who leaves a guess as it is may have overlooked it.
_CLEARLY = 2  # Standard errors.
Place = tuple[int, Span]  # In the example of that number.


class Marking(NamedTuple):
    """The spans that a model or the labels take for mentions, and those on which they differ."""

    mentions: frozenset[Place]
    mistakes: frozenset[Place]


class Comparison(NamedTuple):
    """Each model's weighted mistakes in 100 mentions."""

    new: float
    old: float
    is_clearly_worse: bool


@dataclass(frozen=True)
class ByF1:
    documents: Sequence[Document]

    @property
    def examples(self) -> Sequence[Example]:
        return list(map(Example, self.documents))

    def score(self, resolver: Resolver) -> float:
        return evaluate_resolver(resolver, self.documents).conll_f1


@dataclass(frozen=True)
class ByMistakes:
    """Only on the spans that somebody has decided or seen.

    Attributes:
        in_use: The marking of the model in use. Answers began as its guesses, so another model's
            mistake counts in full only where people corrected that one too.
    """

    examples: Sequence[Example]
    singletons: bool = False
    in_use: Marking | None = None

    def beside(self, in_use: Resolver) -> Self:
        return replace(self, in_use=self.marking(in_use))

    def score(self, resolver: Resolver) -> float:
        marking = self.marking(resolver)
        return 100 - self._rate(marking.mistakes, marking.mentions)

    def marking(self, resolver: Resolver) -> Marking:
        mentions, mistakes = set[Place](), set[Place]()
        guesses = guess(resolver, [example.document for example in self.examples])
        for number, (example, guessed) in enumerate(zip(self.examples, guesses, strict=True)):
            found, right = (
                comparable(example, clusters, self.singletons)
                for clusters in (guessed, example.document.clusters)
            )
            mentions.update((number, span) for span in chain(*found, *right))
            mistakes.update((number, span) for span in mistaken(found, right))
        return Marking(frozenset(mentions), frozenset(mistakes))

    def compare(self, marking: Marking, names: Collection[str]) -> Comparison:
        """With the model in use, on the documents of these names."""
        assert self.in_use
        either = marking.mentions | self.in_use.mentions
        mentions = {place for place in either if self.examples[place[0]].document.id in names}
        new, old = marking.mistakes & mentions, self.in_use.mistakes & mentions
        lost = sum(map(self._weight, new - old)) - sum(map(self._weight, old - new))
        noise = math.hypot(*map(self._weight, new ^ old))
        return Comparison(
            self._rate(new, mentions), self._rate(old, mentions), lost > _CLEARLY * noise
        )

    def _rate(self, mistakes: Collection[Place], mentions: Collection[Place]) -> float:
        return 100 * sum(map(self._weight, mistakes)) / max(1, len(mentions))

    def _weight(self, place: Place) -> float:
        was_guessed = self.in_use and place not in self.in_use.mistakes
        return _ACCEPTED if was_guessed and self.examples[place[0]].is_from_answers else 1


Judge = ByF1 | ByMistakes


def guess(resolver: Resolver, documents: Sequence[Document]) -> list[Clusters]:
    return [decode(resolver.score(d.unlabelled())) for d in track(documents, "Scoring")]


def evaluate_resolver(resolver: Resolver, documents: Sequence[Document]) -> Evaluation:
    right = (document.clusters or () for document in documents)
    pairs = zip(right, guess(resolver, documents), strict=True)
    return evaluate(pairs, singletons=resolver.singletons)
