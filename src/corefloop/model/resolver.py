"""Making and loading a model, whatever its back end."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from corefloop.common.errors import CorefloopError
from corefloop.model.interface import DESCRIPTION, FORMAT, Resolver
from corefloop.model.settings import ModelSettings

BACK_ENDS = {  # By preset. They are named, not imported: torch takes seconds to load.
    "fast": "corefloop.model.span_ranker.ranker:SpanRanker",
    "accurate": "corefloop.model.span_ranker.ranker:SpanRanker",
    "allennlp": "corefloop.model.allennlp.resolver:AllenNlpResolver",
}


def new_resolver(settings: ModelSettings, singletons: bool, cache: Path | None = None) -> Resolver:
    """An untrained model. `cache` is a folder for a frozen encoder's word vectors."""
    return _back_end(settings)(settings, singletons, cache)


def load_resolver(
    folder: Path, cache: Path | None = None, *, quantised: bool = True, device: str | None = None
) -> Resolver:
    """A saved model. It runs on the CPU where there is no GPU, wherever it was trained.

    A `quantised` model runs its encoder in int8, which trades a trace of accuracy for speed.
    Versions stored in MLflow call this with the folder alone.
    """
    settings, description = read_description(folder)
    if device:
        settings = ModelSettings.parse({**description["settings"], "device": device}, "The call")
    with _whole(folder):
        return _back_end(settings).load(folder, settings, description, cache, quantised=quantised)


def continued_resolver(
    folder: Path, settings: ModelSettings, singletons: bool, cache: Path | None = None
) -> Resolver:
    """A saved model, under other settings that `can_continue` it, and perhaps another scheme."""
    saved, description = read_description(folder)
    settings = settings.model_copy(update={"encoder": saved.encoder})
    description["singletons"] = singletons
    with _whole(folder):
        return _back_end(settings).load(folder, settings, description, cache, quantised=False)


def read_description(folder: Path) -> tuple[ModelSettings, dict[str, Any]]:
    """A saved model's settings, and all that `describe` wrote."""
    with _whole(folder):
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] > FORMAT:
            raise CorefloopError(
                f"The model in {folder} is from a newer corefloop. Upgrade corefloop."
            )
        return ModelSettings.parse(description["settings"], folder / DESCRIPTION), description


def has_tuned_encoder(folder: Path) -> bool:
    """Whether a saved model's encoder has been fine-tuned, in its last training or before."""
    return read_description(folder)[1].get("frozen_encoder", "none") is None


@contextmanager
def _whole(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise CorefloopError(
            f"{folder} is not a whole saved model ({cause}). Restore it."
        ) from error


def _back_end(settings: ModelSettings) -> Any:
    return resolve_name(BACK_ENDS[settings.preset])
