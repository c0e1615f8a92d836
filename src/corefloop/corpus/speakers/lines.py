"""A text's lines, and the places in them at which another person begins to speak."""

from typing import NamedTuple

# Patterns for the parts of a person's name.
NAME_WORD = r"(?![a-zà-ÿ])[^\W\d_][\w'’.-]*"
PARTICLES = "de|da|van|von|der|al|bin|la"


class Line(NamedTuple):
    start: int
    text: str


class Cue(NamedTuple):
    """As a `Turn`, but in characters. It lasts until the next one."""

    start: int
    speaker: str
    addressee: str = ""
    label: tuple[int, int] | None = None
    is_guess: bool = False
