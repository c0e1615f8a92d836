"""Where a text defines a term: in brackets, after "hereinafter", or before "means"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from corefloop.corpus.document import Span
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.corpus.terms.proper_names import is_capitalised

QUOTES = frozenset(('"', "“", "”", "'", "‘", "’", "``", "''", "«", "»", "„"))

# The patterns read tokens with a space after each, and every quotation mark as ".
_CAPITALISED = r"[a-z]?[A-ZÀ-ÞΑ-ΩА-Я]\S* "
_TERM = rf"(?:\d+ )?{_CAPITALISED}(?:(?:(?:of|and|&|-|/|\d+) )?{_CAPITALISED}){{0,6}}"
_QUOTED = re.compile(rf'(?<!\S)" (?i:the )?({_TERM}|(?:we|us|our|you|your) )(?:[,.;] )?" ')
_CALLED = r"(?:(?:referred to|known|designated|described) (?:\w+ ){0,4}?as|called|named|termed) "
_HEREINAFTER = rf"(?i:here(?:in ?)?after (?:[,:] )?(?:(?:\w+ ){{0,2}}?{_CALLED})?|{_CALLED})"
_MEANS = r"(?:: )?(?:shall |will )?(?:means?|refers? to|(?:has|have) the meaning) "
_FORMS = {
    "bracket": r"\( (?:[^()]|\( \w+ \)){2,400}?(?<= )\) ",
    "phrase": rf"{_HEREINAFTER}(?:(?:(?i:the|this|or|and|/|,) ){{0,3}}{_QUOTED.pattern}){{1,4}}",
    "bare": rf"(?i:here(?:in)?after (?:{_CALLED})?(?:the )?)(?P<word>{_TERM})",
    "means": rf"(?:{_QUOTED.pattern}(?:(?:or|and|,|the) ){{0,3}}){{1,6}}{_MEANS}",
    "label": rf"(?P<role>(?i:party) [A-Z] |{_CAPITALISED}): ",
}
_DEFINITION = re.compile("|".join(rf"(?<!\S)(?P<{name}>{form})" for name, form in _FORMS.items()))
_UNQUOTED = re.compile(rf"\( (?:{_HEREINAFTER})?(?i:the )?({_TERM})\) ")
# What follows these is no longer a term for the name before the bracket.
_SEVERAL = re.compile(
    r"\b(?i:collectively|jointly|individually|each|both|which|together(?! with (its|their|any)))\b"
)
_ANY_ONE = re.compile(r" (?:an?|each|any) $")


@dataclass(frozen=True)
class Definition:
    """
    Attributes:
        extent: All of its wording.
        terms: The words of each term that it gives to one and the same thing.
        looks_ahead: Whether that thing is named after the definition, and not before it.
        is_marked: False if only the place suggests a definition, as in "Norrel (Seller)".
        is_collective: Whether the terms stand for several things together.
    """

    extent: Span
    terms: tuple[Span, ...]
    looks_ahead: bool = False
    is_marked: bool = True
    is_collective: bool = False


def find_definitions(tokens: Sequence[str]) -> Iterator[Definition]:
    """In reading order. A term for any one of a kind, as in `each a "Party"`, is left out."""
    words = ['"' if token in QUOTES else "_".join(token.split()) or "_" for token in tokens]
    text = " ".join(words) + " "
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    position = {start: index for index, start in enumerate(starts)}

    def span(match: re.Match[str], group: int | str = 0) -> Span:
        return Span(position[match.start(group)], position[match.end(group)])

    for found in _DEFINITION.finditer(text):
        extent = span(found)
        quoted = [
            term
            for term in _QUOTED.finditer(text, *found.span())
            if not _ANY_ONE.search(text[max(0, term.start() - 6) : term.start()])
        ]
        several = _SEVERAL.search(text, *found.span()) if found["bracket"] else None
        cut = several.start() if several else found.end()
        if own := tuple(span(term, 1) for term in quoted if term.start() < cut):
            lead_in = text[max(0, found.start() - 30) : found.start()]
            yield Definition(
                extent,
                own,
                looks_ahead=bool(found["means"]),
                is_collective=bool(found["phrase"] and _SEVERAL.search(lead_in)),
            )
        elif found["bare"]:
            yield Definition(extent, (span(found, "word"),))
        elif found["label"]:
            yield Definition(extent, (span(found, "role"),), looks_ahead=True, is_marked=False)
        elif bare := _UNQUOTED.fullmatch(text, *found.span()):
            is_marked = not is_capitalised(tokens[extent.start + 1])
            yield Definition(extent, (span(bare, 1),), is_marked=is_marked)
        for term in quoted:
            if term.start() >= cut and term[1].strip().lower() not in PRONOUN_KINDS:
                yield Definition(extent, (span(term, 1),), is_collective=True)
