"""A team's own times, from its questions and its passages."""

from collections.abc import Collection
from statistics import mean, median

from corefloop.annotation.answers import AnyAnswer, Review
from corefloop.annotation.cost import Measured, measured_times

IN_A_PASSAGE = "passage_mention"


def team_times(answers: Collection[AnyAnswer]) -> dict[str, Measured]:
    """The paper's Table 1, and a row that it lacks: a review's seconds for each mention."""
    reviews = (answer for answer in answers if isinstance(answer, Review))
    each = [r.seconds / len(r.labels) for r in reviews if r.seconds and r.labels]
    own = {IN_A_PASSAGE: Measured(len(each), mean(each), median(each))} if each else {}
    return measured_times(answers) | own


def as_setting(measured: dict[str, Measured]) -> dict[str, float]:
    """The estimate has one price for a mention. It is taken from passages, if any were timed."""
    return {"mention" if name == IN_A_PASSAGE else name: m.mean for name, m in measured.items()}
