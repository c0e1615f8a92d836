"""A team's own times, from its questions and its passages."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, median

from corefloop.annotation.answers import AnyAnswer
from corefloop.annotation.answers.passage import IN_A_PASSAGE
from corefloop.annotation.cost import Times


@dataclass(frozen=True)
class Measured:
    answers: int
    mean: float
    median: float


def team_times(answers: Iterable[AnyAnswer]) -> dict[str, Measured]:
    """The paper's Table 1, and a review's seconds a mention. Rows without a time are left out."""
    return summarised_times(answer.timed() for answer in answers)


def summarised_times(timings: Iterable[dict[str, float]]) -> dict[str, Measured]:
    seconds: dict[str, list[float]] = {name: [] for name in (*Times.model_fields, IN_A_PASSAGE)}
    for timed in timings:
        for name, taken in timed.items():
            seconds[name].append(taken)
    return {name: Measured(len(s), fmean(s), median(s)) for name, s in seconds.items() if s}


def as_setting(measured: dict[str, Measured]) -> dict[str, float]:
    """The estimate has one price for a mention. It is taken from passages, if any were timed."""
    return {"mention" if name == IN_A_PASSAGE else name: m.mean for name, m in measured.items()}
