"""The name that a party's term stands for. An address and several clauses may lie between."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corefloop.common.words import word_set
from corefloop.corpus.document import Span
from corefloop.corpus.terms.definitions import Definition
from corefloop.corpus.terms.proper_names import (
    has_legal_form,
    is_organisation,
    name_key,
    names_in,
)

_FURTHEST = 130  # Tokens from a name to its term.
_ROLE = re.compile(
    r"\w{2,}(or|er|ee|ant|ist|ary)s?|company|corporation|bank|trust|fund|client|agent|executive"
    r"|principal|affiliate|university|landlord|firm|partnership|institution|agency|we|us|you"
)
_NO_ROLE = word_set(
    "order letter offer number quarter transfer merger charter register fee warrant plant grant "
    "list summary salary server center matter anniversary paper guarantee committee agreement "
    "section and date term period territory products product services contract"
)
_ACTS = word_set("agrees represents warrants acknowledges desires wishes grants undertakes")
_BEFORE_A_LIST = word_set("between among amongst")
_AND = word_set("and")
_BEFORE_A_PARTY = _BEFORE_A_LIST | word_set("and whereas undersigned : ;")
# A name after these is that of a place, a law, a parent company or a representative.
_BEFORE_ANOTHER = word_set("a an of at in under as o by f/k/a d/b/a a/k/a c/o")
_AFTER_A_PARTY = word_set(
    "a an with having of whose located incorporated organized organised registered residing "
    "doing trading formerly d f d/b/a f/k/a a/k/a c c/o hereinafter hereafter herein and together"
)


class PartyFinder:
    """Asked about a document's definitions in reading order.

    Attributes:
        is_in_a_list: Whether the last name found stands in a list of parties, after "between".
    """

    def __init__(self, tokens: Sequence[str]) -> None:
        self._tokens = tokens
        self._acting = {word.lower() for word, verb in pairwise(tokens) if verb in _ACTS}
        self._since = 0  # Where the last party's definition ended.
        self.is_in_a_list = False

    def name(self, definition: Definition) -> Span | None:
        if definition.is_collective:
            return None
        found = (self._name_after if definition.looks_ahead else self._name_before)(definition)
        if found:
            self._since = max(found.end, definition.extent.end)
        return found

    def _name_after(self, definition: Definition) -> Span | None:
        tokens, start = self._tokens, definition.extent.end
        start += tokens[start : start + 1] == ("the",)
        name = next(names_in(tokens, Span(start, min(start + 20, len(tokens)))), None)
        if not name or name.start != start or not is_organisation(tokens[slice(*name)]):
            return None
        is_meant = self._is_role(definition) or (
            definition.is_marked and self._is_shortened(name, definition)
        )
        is_possessor = tokens[name.end : name.end + 1] in (("'s",), ("’s",))
        if is_possessor or not is_meant:
            return None
        self.is_in_a_list = False
        return name

    def _name_before(self, definition: Definition) -> Span | None:
        stretch = _stretch_before(self._tokens, definition.extent.start, self._since)
        opens_list = _follows(self._tokens, stretch.start, _BEFORE_A_LIST)
        in_a_list = opens_list or (self.is_in_a_list and stretch.start == self._since)
        names = list(names_in(self._tokens, stretch))
        if in_a_list and (not opens_list or _has_sequel(self._tokens, definition)):
            names = list(_rejoined(self._tokens, names))
        weights = {name: self._weight(name, definition, in_a_list) for name in names}
        best = max(weights, key=weights.__getitem__, default=None)
        if best is None or weights[best] <= 0:
            return None
        self.is_in_a_list = in_a_list
        return best

    def _weight(self, name: Span, definition: Definition, in_a_list: bool) -> int:
        """How likely this name is the one defined. Nought or less rules it out."""
        tokens, words = self._tokens, self._tokens[slice(*name)]
        is_shortened, is_listed = self._is_shortened(name, definition), _is_listed(tokens, name)
        is_beside = {*tokens[name.end : definition.extent.start]} <= {",", "."}
        is_another = not is_listed and _follows(tokens, name.start, _BEFORE_ANOTHER)
        following = tokens[name.end + (tokens[name.end] == ".")]
        is_described = following in _AFTER_A_PARTY or not following.islower()
        is_sure = has_legal_form(words) or (in_a_list and is_listed)
        is_long = len(name_key(words)) > 1
        is_likely = definition.is_marked and is_long
        is_next_party = in_a_list and is_listed and (has_legal_form(words) or is_beside)
        is_any_term = is_next_party and tokens[definition.terms[0].end - 1].lower() not in _NO_ROLE
        is_plural = not is_shortened and tokens[definition.terms[0].end - 1].endswith("s")
        if is_plural and not has_legal_form(words) and _follows(tokens, name.start, _AND):
            return 0
        if not (
            (self._is_role(definition) or (is_long and (is_shortened or is_any_term)))
            and (is_beside or is_described)
            and (is_sure or (is_likely and (is_beside or is_organisation(words))))
            and (definition.is_marked or is_organisation(words))
        ):
            return 0
        return (
            1
            + 4 * is_listed
            + 4 * _follows(tokens, name.start, _BEFORE_A_LIST)
            + 3 * is_shortened
            + 2 * is_organisation(words)
            + 2 * has_legal_form(words)
            + is_beside * (6 if has_legal_form(words) and not is_another else 2)
            - 4 * is_another
            - 6 * (words[0].isdigit() and not has_legal_form(words))
        )

    def _is_role(self, definition: Definition) -> bool:
        for term in definition.terms:
            first, last = self._tokens[term.start].lower(), self._tokens[term.end - 1].lower()
            is_role = _ROLE.fullmatch(last) or (last in self._acting and last != "party")
            if first == "party" or (is_role and last.removesuffix("s") not in _NO_ROLE):
                return True
        return False

    def _is_shortened(self, name: Span, definition: Definition) -> bool:
        words = name_key(self._tokens[slice(*name)])
        return any(_shortens(self._tokens[slice(*term)], words) for term in definition.terms)


def _shortens(term: Sequence[str], name: Sequence[str]) -> bool:
    """Whether the term is made of the name's words, or of its letters in their order."""
    letters, short = "".join(name), "".join(name_key(term))
    if len(term) == 1 and term[0].isupper() and short[:1] == letters[:1]:
        remaining = iter(letters)
        return all(letter in remaining for letter in short) or term[0].lower() in name
    return letters.startswith(short) or {*name_key(term)} <= {*name}


def _stretch_before(tokens: Sequence[str], end: int, since: int) -> Span:
    """Back to the last party, the start of the list of parties, or an earlier sentence."""
    start = max(since, end - _FURTHEST)
    for index in range(end - 1, start, -1):
        word, before = tokens[index], tokens[index - 1]
        is_stop = word == "." and before.islower() and len(before) > 3 and index < end - 1
        if is_stop or word.lower() in _BEFORE_A_LIST:
            return Span(index + 1, end)
    return Span(start, end)


def _has_sequel(tokens: Sequence[str], definition: Definition) -> bool:
    """Whether another party follows, so that an "and" before this one is part of its name."""
    return "and" in map(str.lower, tokens[definition.extent.end : definition.extent.end + 2])


def _rejoined(tokens: Sequence[str], names: list[Span]) -> Iterator[Span]:
    """With the first made whole, where a word such as "and" or "ON" has cut it."""
    if not names:
        return
    first, *rest = names
    while rest and not has_legal_form(tokens[slice(*first)]):
        between = tokens[first.end : rest[0].start]
        if len(between) != 1 or between[0] not in ("and", "AND", "ON", "IN", "FOR", "AT"):
            break
        first = Span(first.start, rest.pop(0).end)
    yield from (first, *rest)


def _is_listed(tokens: Sequence[str], name: Span) -> bool:
    before = tokens[max(0, name.start - 2) : name.start]
    is_numbered = before[-1:] in ((")",), (".",)) and len(before[0]) == 1
    is_next = before == (")", ",") or not before
    return is_numbered or is_next or _follows(tokens, name.start, _BEFORE_A_PARTY)


def _follows(tokens: Sequence[str], start: int, words: frozenset[str]) -> bool:
    before = [word.lower() for word in tokens[max(0, start - 2) : start]]
    before = before[:-1] if before[-1:] in (["the"], [","]) else before
    return bool(before) and before[-1] in words
