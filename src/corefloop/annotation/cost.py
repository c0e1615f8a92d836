"""An estimate of annotator time."""

from pydantic import NonNegativeFloat

from corefloop.annotation.answers import AnyAnswer
from corefloop.common.settings import Settings


class Times(Settings):
    """Seconds. The defaults are Table 1 of Espeland, Alex and Bach (2020). Reading is free."""

    question: NonNegativeFloat = 20.66
    follow_up: NonNegativeFloat = 12.61
    mention: NonNegativeFloat = 16.57

    def estimate(self, answer: AnyAnswer) -> float:
        return answer.price(self.question, self.follow_up, self.mention)

    def spent(self, answer: AnyAnswer) -> float:
        """As measured; or the estimate, if the answer came without a time."""
        return self.estimate(answer) if answer.seconds is None else answer.seconds
