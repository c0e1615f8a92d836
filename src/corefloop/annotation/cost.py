"""An estimate of annotator time. It charges nothing for reading."""

from pydantic import NonNegativeFloat

from corefloop.annotation.answers import Answer, Scope
from corefloop.settings import Settings


class Times(Settings):
    """Seconds. The defaults are Table 1 of Espeland, Alex and Bach (2020)."""

    question: NonNegativeFloat = 20.66
    follow_up: NonNegativeFloat = 12.61
    mention: NonNegativeFloat = 16.57

    def estimate(self, answer: Answer) -> float:
        if len(answer.mentions) > 1:
            return self.question + self.mention * len(answer.mentions)
        followed_up = answer.mentions or answer.edited or answer.scope is not Scope.NONE
        return self.question + (self.follow_up if followed_up else 0)
