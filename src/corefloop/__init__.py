"""Active learning for coreference annotation. `load` gives a model that resolves texts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from corefloop.common.errors import CorefloopError

if TYPE_CHECKING:
    from corefloop.api import Entity, Mention, Model, Replacement, Result, load, read, score, write
    from corefloop.corpus.document import Document

__all__ = [
    "CorefloopError",
    "Document",
    "Entity",
    "Mention",
    "Model",
    "Replacement",
    "Result",
    "load",
    "read",
    "score",
    "write",
]


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that commands which do without it start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'corefloop' has no attribute {name!r}")
    return getattr(import_module("corefloop.api"), name)


def __dir__() -> list[str]:
    return __all__
