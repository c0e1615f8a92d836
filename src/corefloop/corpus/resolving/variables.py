"""A pronoun that a variable binds. "Neither Party may assign its rights" is of "that Party"."""

import re
from collections.abc import Iterable

from corefloop.corpus.document import Document, Span
from corefloop.corpus.entity_names import wording

_ONE_OF_THE_PARTIES = re.compile(r"\w+ of the (part)ies\b.*", re.I)
_QUANTIFIED = re.compile(r"(?:each|every|either|neither|any|no|all|another|one) (?:such )?", re.I)


def bound(words: str, *, is_plural: bool | None, previous: str) -> str | None:
    """What points back to the variable in these words, after the word `previous`."""
    determiner = "those " if is_plural else "such " if previous.lower() == "that" else "that "
    if found := _ONE_OF_THE_PARTIES.fullmatch(words):
        return f"{determiner}{found[1]}{'Y' if found[1].isupper() else 'y'}"
    if not (found := _QUANTIFIED.match(words)):
        return words
    rest = words[found.end() :]
    return (
        None if is_plural is None or rest.lower().startswith(("of ", "the ")) else determiner + rest
    )


def has_a_rival(document: Document, variable: Span, entity: Iterable[Span], stretch: Span) -> bool:
    """Whether the stretch has another of its kind, so that no words could tell them apart."""
    words = wording(document, variable)
    noun = "party" if {"party", "parties"} & {*words} else words[-1]
    is_other = "other" in words
    own = {
        at
        for span in entity
        if span.overlaps(stretch) and ("other" in wording(document, span)) == is_other
        for at in range(*span)
    }
    return any(document.tokens[at].lower() == noun and at not in own for at in range(*stretch))
