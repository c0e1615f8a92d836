"""What the rest of the product asks of a model, and the description saved beside its weights."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from corefloop.annotation.example import Example
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document, Span
from corefloop.model.settings import ModelSettings
from corefloop.model.wordings import Habits

FORMAT = 3  # It may have an adapter, and weigh who speaks.
DESCRIPTION = "resolver.json"


class Resolver(Protocol):
    settings: ModelSettings
    singletons: bool
    device: str
    steps: int  # Documents trained on so far, counting repeats.

    def score(self, document: Document, spans: Sequence[Span] = ()) -> Scores:
        """Reads words and speakers, never labels. Any `spans` replace its own candidates."""

    def epochs(self, examples: Sequence[Example], seed: int) -> Iterator[float]:
        """Train without end, yielding each epoch's loss a token. In between, it can score."""

    def remember(self) -> None:
        """Note the present weights,"""

    def recall(self) -> None:
        """and go back to them."""

    def save(self, folder: Path) -> None:
        """Write safetensors and JSON into an existing folder."""


@runtime_checkable
class Adaptable(Resolver, Protocol):
    """A resolver that can be taken to a team's labels without losing what it knew."""

    pace: float  # It multiplies the learning rate, and is not saved.

    def add_habits(self, habits: Habits) -> None:
        """Give each a bias of its own, which training then adjusts."""

    def mix(self, share: float) -> None:
        """Keep this share of what the last training changed. Those biases stay whole."""


def describe(resolver: Resolver, folder: Path, **more: object) -> None:
    """Save what `load_resolver` needs besides the weights."""
    description = {
        "format": FORMAT,
        "settings": resolver.settings.model_dump(mode="json"),
        "singletons": resolver.singletons,
        "trained_on": resolver.device,
        "steps": resolver.steps,
        **more,
    }
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1))
