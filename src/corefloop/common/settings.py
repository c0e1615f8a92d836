"""Settings: frozen, typed, and strict about names, so that a typing error is never ignored."""

from collections.abc import Mapping
from difflib import get_close_matches
from types import UnionType
from typing import Any, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from corefloop.common.errors import CorefloopError


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, values: object, source: object) -> Self:
        """Check `values`; an error names `source`, each wrong setting and its remedy."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problems = [cls._describe(problem) for problem in error.errors()]
            raise CorefloopError("\n".join(f"{source}: {p}" for p in problems)) from None

    @classmethod
    def _describe(cls, problem: Mapping[str, Any]) -> str:
        place = [str(part) for part in problem["loc"]]
        name = ".".join(place)
        if problem["type"] == "missing":
            return f"the setting {name!r} is missing. Add it."
        if problem["type"] != "extra_forbidden":
            return f"the setting {name!r} cannot be {problem['input']!r}. {problem['msg']}."
        section: Any = cls
        for part in place[:-1]:
            is_table = get_origin(section) is dict
            section = get_args(section)[1] if is_table else section.model_fields[part].annotation
            if get_origin(section) is UnionType:  # An optional section.
                section = get_args(section)[0]
        known = list(section.model_fields)
        hint = "".join(f"Did you mean {n!r}? " for n in get_close_matches(place[-1], known, 1))
        return f"unknown setting {name!r}. {hint}The settings here are: {', '.join(known)}."


def added_later(default: Any) -> Any:
    """A setting that is not written out while it has its default, so that stored hashes hold."""
    return Field(default=default, exclude_if=lambda value: value == default)


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, section by section."""
    result = dict(base)
    for name, value in changes.items():
        both_sections = isinstance(value, Mapping) and isinstance(base.get(name), Mapping)
        result[name] = merged(base[name], value) if both_sections else value
    return result
