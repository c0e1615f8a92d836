"""English names of people: their titles, their gender, and which can be the same person's."""

from collections.abc import Sequence
from typing import NamedTuple

from corefloop.common.words import word_set
from corefloop.corpus.abbreviations import OPENING_WORDS
from corefloop.corpus.pronouns import PRONOUN_KINDS

MALE, FEMALE = 1, -1
_TITLES = (
    dict.fromkeys(word_set("mr mister sir lord master uncle king monsieur herr father"), MALE)
    | dict.fromkeys(word_set("mrs ms miss lady madam madame mademoiselle aunt queen dame"), FEMALE)
    | dict.fromkeys(word_set("dr doctor prof professor captain colonel admiral judge justice"), 0)
)
_PARTICLES = word_set("de van von der la le du")


class PersonName(NamedTuple):
    """In lower case. The title is "" if there is none."""

    title: str
    words: tuple[str, ...]

    @property
    def gender(self) -> int:
        """As the title gives it, or 0."""
        return _TITLES.get(self.title, 0)

    def shortens(self, other: "PersonName") -> bool:
        """Whether it says nothing that `other` does not, as "Anne" of "Miss Anne Elliot"."""
        if self == other or (self.title and other.title and self.title != other.title):
            return False
        is_fuller = len(other.words) > len(self.words) or bool(other.title)
        return is_fuller and {*self.words} <= {*other.words}


def person_name(words: Sequence[str]) -> PersonName | None:
    """None unless these words have the shape of a name, with or without a possessive."""
    words = [word for word in words if word not in ("'s", "’s", ".")]
    if not words or not all(word[:1].isupper() or word in _PARTICLES for word in words):
        return None
    first, *rest = (word.lower().rstrip(".") for word in words)
    if first in OPENING_WORDS or first in PRONOUN_KINDS or first in ("a", "an"):
        return None
    if first in _TITLES:
        return PersonName(first, tuple(rest)) if rest else None
    return PersonName("", (first, *rest))
