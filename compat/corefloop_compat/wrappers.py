"""Decorators that let a function take its released arguments too."""

import inspect
import warnings
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

Function = Callable[..., Any]


def warn(old: str, new: str) -> None:
    """The warning names the line that used `old`. Python passes over importlib's own frames."""
    advice = "It is kept only for older code" if new.startswith(__package__) else f"Use {new}"
    warnings.warn(f"corefloop: {old} is deprecated. {advice}.", DeprecationWarning, stacklevel=3)


def renamed_argument(old: str, new: str) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        @wraps(function)
        def wrapper(*arguments: Any, **options: Any) -> Any:
            if old in options:
                warn(f"the argument {old}", new)
                options[new] = options.pop(old)
            return function(*arguments, **options)

        today = inspect.signature(function).parameters.values()
        released = [p.replace(name=old) if p.name == new else p for p in today]
        wrapper.__signature__ = inspect.Signature(released)  # type: ignore[attr-defined]
        return wrapper

    return decorate


def cache_means_exact(load_resolver: Function) -> Function:
    """Without a cache, a model used to be quantised. Stored MLflow models are loaded this way."""

    @wraps(load_resolver)
    def wrapper(folder: Path, cache: Path | None = None, *, quantised: bool | None = None) -> Any:
        if quantised is None:
            warn("load_resolver without `quantised`", f"quantised={not cache}")
        return load_resolver(folder, cache, quantised=not cache if quantised is None else quantised)

    del wrapper.__wrapped__  # Its signature is its own.
    return wrapper


def may_skip_cache(load: Function) -> Function:
    @wraps(load)
    def wrapper(self: Any, number: int, *, cached: bool = True) -> Any:
        if cached:
            return load(self, number)
        warn("cached=False", "load_resolver(registry.folder(number), quantised=True)")
        load_resolver = resolve_name("corefloop.model.resolver:load_resolver")
        return load_resolver(self.folder(number), quantised=True)

    del wrapper.__wrapped__
    return wrapper
