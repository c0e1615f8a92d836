"""The interface that the rest of the product sees, and the back ends behind it."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Protocol

from corefloop.corpus.document import Document, Span
from corefloop.errors import CorefloopError
from corefloop.example import Example
from corefloop.model.settings import ModelSettings
from corefloop.scores import Scores

FORMAT = 1
_DESCRIPTION = "resolver.json"
BACK_ENDS = {  # By preset. They are named, not imported: torch takes seconds to load.
    "fast": "corefloop.model.span_ranker:SpanRanker",
    "accurate": "corefloop.model.span_ranker:SpanRanker",
    "allennlp": "corefloop.model.allennlp_resolver:AllenNlpResolver",
}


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


def new_resolver(settings: ModelSettings, singletons: bool, cache: Path | None = None) -> Resolver:
    """An untrained model. `cache` is a folder for a frozen encoder's word vectors."""
    return _back_end(settings)(settings, singletons, cache)


def load_resolver(folder: Path, cache: Path | None = None) -> Resolver:
    """A saved model. It runs on the CPU where there is no GPU, wherever it was trained.

    Without a cache it is for predicting, and trades a trace of accuracy for speed.
    """
    try:
        description = json.loads((folder / _DESCRIPTION).read_bytes())
    except (OSError, ValueError) as error:
        raise CorefloopError(
            f"{folder} is not a whole saved model ({error}). Restore it."
        ) from None
    if description["format"] > FORMAT:
        raise CorefloopError(f"The model in {folder} is from a newer corefloop. Upgrade corefloop.")
    settings = ModelSettings.parse(description["settings"], folder / _DESCRIPTION)
    return _back_end(settings).load(folder, settings, description, cache)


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
    (folder / _DESCRIPTION).write_text(json.dumps(description, indent=1))


def _back_end(settings: ModelSettings) -> Any:
    return resolve_name(BACK_ENDS[settings.preset])
