"""What an annotator is asked to give with each verdict: section 3 of the paper, as switches."""

from typing import Annotated

from pydantic import Field

from corefloop.annotation.answers import Scope
from corefloop.common.settings import Settings, added_later


class Protocol(Settings):
    """
    Attributes:
        follow_up: After "no", give the entity's first mention. Off: pairwise labelling.
        forward: Mentions after the proform count too (section 3.1).
        label_all: Give every mention, after "yes" as well (3.2).
        error_rate: The chance that the simulated annotator gives a random span instead (3.3).
        edit: Correct a proform whose boundaries are wrong (3.4).
        oversight_rate: The chance that, in a passage, it leaves a model's mistake as it is.
    """

    follow_up: bool = True
    forward: bool = True
    label_all: bool = True
    error_rate: float = Field(default=0.0, ge=0, le=1)
    edit: bool = True
    oversight_rate: Annotated[float, Field(ge=0, le=1)] = added_later(0.0)

    def scope(self, *, said_yes: bool) -> Scope:
        if self.label_all:
            return Scope.ALL if self.forward else Scope.PRECEDING
        return Scope.FIRST if self.follow_up and not said_yes else Scope.NONE
