"""The import hook that serves the table. It touches only the modules that the table names."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from corefloop_compat.table import RENAMED, WRAPPED
from corefloop_compat.wrappers import warn


def install() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


def _names_by_module() -> dict[str, dict[str, str]]:
    """By the module of today that is to offer them: released names, and their keys."""
    names: dict[str, dict[str, str]] = defaultdict(dict)
    for key in RENAMED:
        module, _, name = key.partition(":")
        if name:
            names[RENAMED.get(module, module)][name] = key
    return dict(names)


_NAMES = _names_by_module()


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in RENAMED:
            return ModuleSpec(name, _MovedModuleLoader())
        if name not in _NAMES and name not in WRAPPED:
            return None
        if (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _ChangedModuleLoader(name, spec.origin)
        return spec


class _MovedModuleLoader(Loader):
    """The released name gives today's module itself, so that both share one state."""

    def exec_module(self, module: ModuleType) -> None:
        warn(module.__name__, RENAMED[module.__name__])
        sys.modules[module.__name__] = import_module(RENAMED[module.__name__])


class _ChangedModuleLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        names = _NAMES.get(module.__name__, {})

        def released(name: str) -> Any:
            if name not in names:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            warn(names[name], RENAMED[names[name]])
            return resolve_name(RENAMED[names[name]])

        vars(module)["__getattr__"] = released
        for name, key in names.items():
            if "." in name:
                _set(module, name, _ReleasedMember(key))
        for name, decorate in WRAPPED.get(module.__name__, {}).items():
            _set(module, name, decorate(attrgetter(name)(module)))


class _ReleasedMember:
    """Stands for a method or a property."""

    def __init__(self, key: str) -> None:
        self._key = key

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is not None:  # Tools that list a class's members get no warning.
            warn(self._key, RENAMED[self._key])
        return resolve_name(RENAMED[self._key]).__get__(instance, owner)


def _set(module: ModuleType, name: str, value: object) -> None:
    owner, _, member = name.rpartition(".")
    setattr(getattr(module, owner) if owner else module, member, value)
