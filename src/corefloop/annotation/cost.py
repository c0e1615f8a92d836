"""An estimate of annotator time, and the measured times to base it on."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mean, median

from pydantic import NonNegativeFloat

from corefloop.annotation.answers import AnyAnswer, Review, Scope, Verdict, pair_answers
from corefloop.settings import Settings


class Times(Settings):
    """Seconds. The defaults are Table 1 of Espeland, Alex and Bach (2020). Reading is free."""

    question: NonNegativeFloat = 20.66
    follow_up: NonNegativeFloat = 12.61
    mention: NonNegativeFloat = 16.57

    def estimate(self, answer: AnyAnswer) -> float:
        if isinstance(answer, Review):
            return max(self.question, self.mention * len(answer.labels))
        if len(answer.mentions) > 1:
            return self.question + self.mention * len(answer.mentions)
        followed_up = answer.mentions or answer.edited or answer.scope is not Scope.NONE
        return self.question + (self.follow_up if followed_up else 0)


@dataclass(frozen=True)
class Measured:
    answers: int
    mean: float
    median: float


def measured_times(answers: Iterable[AnyAnswer]) -> dict[str, Measured]:
    """A team's own Table 1, under the names of `Times`. A row that nothing timed is left out."""
    seconds: dict[str, list[float]] = {name: [] for name in Times.model_fields}
    for answer in pair_answers(answers):
        if answer.timing is None or answer.verdict is Verdict.SKIP:
            continue
        question, *steps = answer.timing
        seconds["question"].append(question)
        if steps and len(answer.mentions) > 1:
            seconds["mention"].append(sum(steps) / len(answer.mentions))
        elif steps:
            seconds["follow_up"].append(sum(steps))
    return {name: Measured(len(s), mean(s), median(s)) for name, s in seconds.items() if s}
