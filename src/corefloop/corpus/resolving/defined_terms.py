"""An entity's defined terms, and the names that they stand for."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from corefloop.common.words import word_set
from corefloop.corpus.document import Document, Span
from corefloop.corpus.entity_names import Name, is_name, is_too_long, is_variable, wording
from corefloop.corpus.languages import ENGLISH
from corefloop.corpus.terms.definitions import Definition, find_definitions
from corefloop.corpus.terms.entities import defined_entities
from corefloop.corpus.terms.proper_names import names_in

_FURTHEST = 250  # Tokens from a group's first member to its term.
_IN_BRACKETS = re.compile(r"\([\"“‘']…[\"”’']\)")
_JOINING = {",", "and", "&", "the", "."}
_LEADING_IN = _JOINING | word_set(
    '( " “ ” are shall be will may each a party herein sometimes hereinafter collectively together '
    "jointly individually referred to as in this agreement"
)


class Term(NamedTuple):
    """`name` is the entity's mention in which the term is defined, or else its first use."""

    words: Span
    definition: Definition
    name: Name


class Meaning(NamedTuple):
    """The words that a term stands for: one name, or those of a group's members.

    `evidence` is the mention that a use of the term must corefer with for them to be right.
    """

    names: tuple[Span, ...]
    evidence: Name


class DefinedTerms:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._defined: dict[tuple[str, ...], list[tuple[Span, Definition]]] = {}
        for definition in find_definitions(document.tokens) if document.language == ENGLISH else ():
            for term in definition.terms:
                self._defined.setdefault(wording(document, term), []).append((term, definition))

    def of(self, names: Sequence[Name]) -> list[Term]:
        """Of the entity with these names, in the order of their definitions."""
        terms = []
        for peers, alike in _by_wording(names).items():
            if is_variable(self._document, alike[0].words):
                continue
            defined = self._defined.get(wording(self._document, alike[0].words), ())
            own = [Term(s, d, n) for s, d in defined for n in alike if s.within(n.mention)]
            own = own or [term for name in alike[:1] if (term := self._in_brackets(name))]
            marked = [Term(s, d, alike[0]) for s, d in defined if d.is_marked and s < peers[-1]]
            terms += (own or marked)[:1]
        return sorted(terms, key=lambda term: term.words)

    def meaning(self, terms: Sequence[Term], names: Sequence[Name]) -> Meaning | None:
        """A group's members; or the proper name that the definition gives, or else the nearest."""
        document, own = self._document, {term.name.peers[0] for term in terms}
        if any(document.tokens[name.words.start].lower() == "this" for name in names):
            return None  # "This Agreement" stands for the text itself.
        if len(members := self._members(terms[0])) > 1:
            return Meaning(members, terms[0].name)
        proper = [
            name
            for name in names
            if name.peers[0] not in own and is_name(document, name.words)
            if not is_too_long(document, name.words) and not is_variable(document, name.words)
            if not {*wording(document, name.words)} <= {*wording(document, terms[0].words)}
            if "and" in wording(document, name.words) or not terms[0].definition.is_collective
        ]
        extent, looks_ahead = terms[0].definition.extent, terms[0].definition.looks_ahead

        party = self._parties.get(wording(document, terms[0].words)) if proper else None

        def distance(name: Name) -> tuple[bool, bool, int]:
            is_the_party = party is not None and party.overlaps(name.words)
            is_after = name.mention.start > extent.start
            return not is_the_party, is_after != looks_ahead, abs(name.mention.start - extent.start)

        nearest = min(proper, key=distance, default=None)
        return nearest and Meaning((nearest.words,), nearest)

    def _in_brackets(self, name: Name) -> Term | None:
        """A term in lower case, as in `Mr Sowa ("the applicant")`."""
        tokens, (start, end) = self._document.tokens, name.mention
        around = "".join((*tokens[max(0, start - 2) : start], "…", *tokens[end : end + 2]))
        if not _IN_BRACKETS.fullmatch(around):
            return None
        words = Span(start + (tokens[start].lower() == "the" and end - start > 1), end)
        return Term(words, Definition(Span(start - 2, end + 2), (words,)), name)

    def _members(self, term: Term) -> tuple[Span, ...]:
        """As the definition lists them, each by its own name if the list has a party's term."""
        tokens, definition = self._document.tokens, term.definition
        if not definition.is_collective and not tokens[term.words.end - 1].lower().endswith("s"):
            return ()
        if definition.looks_ahead:
            listed = self._list_after(definition.extent.end)
        else:
            listed = self._together_with(term) or self._list_before(term.words.start)
        if len(listed) < 2 and definition.is_collective:
            listed = self._parties_before(term)
        return tuple(self._parties.get(wording(self._document, span), span) for span in listed)

    def _list_after(self, start: int) -> list[Span]:
        """As in `"Sellers" means Norrel and Kestrel.`"""
        tokens = self._document.tokens
        listed = list(self._run(names_in(tokens, Span(start, min(start + 60, len(tokens)))), start))
        if not self._is_conjoined(listed):
            return []
        last, following, *_ = *tokens[listed[-1].end - 1 : listed[-1].end + 1], "."
        return listed if last.endswith(".") or following in (".", ";", ",") else []

    def _list_before(self, end: int) -> list[Span]:
        """As in `Norrel and Kestrel (together, the "Sellers")`."""
        tokens = self._document.tokens
        while end and tokens[end - 1].lower() in _LEADING_IN:
            end -= 1
        names = list(names_in(tokens, Span(max(0, end - 60), end)))
        listed = list(self._run(reversed(names), end))[::-1]
        while len(listed) > 2 and "," not in tokens[listed[0].end : listed[1].start]:
            del listed[0]  # "between Orvex and Norrel and Kestrel"
        before = tokens[max(0, listed[0].start - 1) : listed[0].start] if listed else ()
        is_a_place = {*map(str.lower, before)} & {"in", "at", "of"} or "".join(before).isdigit()
        return listed if self._is_conjoined(listed) and not is_a_place else []

    def _together_with(self, term: Term) -> list[Span]:
        """As in `Kestrel ("Kestrel" and, together with Norrel, the "Sellers")`."""
        tokens, extent = self._document.tokens, term.definition.extent
        start = next(
            (n + 1 for n in range(extent.start, term.words.start) if tokens[n] == "with"), 0
        )
        own = [
            s
            for found in self._defined.values()
            for s, _ in found
            if extent.start < s.start < start
        ]
        if not own:
            return []
        others = list(self._run(names_in(tokens, Span(start, term.words.start - 1)), start))
        return [*others, own[0]] if others else []

    def _parties_before(self, term: Term) -> list[Span]:
        """Those just introduced. Only "the Parties" is sure to mean them all."""
        end = term.words.start
        near = sorted({s for s in self._parties.values() if end - _FURTHEST < s.start < end})
        is_everyone = wording(self._document, term.words) == ("parties",)
        return near if is_everyone else []

    def _run(self, names: Iterator[Span], edge: int) -> Iterator[Span]:
        """Those that follow one another from `edge`, either way, with only commas or "and"."""
        tokens = self._document.tokens
        for name in names:
            is_ahead = name.start >= edge
            between = tokens[edge : name.start] if is_ahead else tokens[name.end : edge]
            if not _JOINING.issuperset(between) or between == (".",) or "." in between[1:]:
                return
            yield name
            edge = name.end if is_ahead else name.start

    def _is_conjoined(self, listed: Sequence[Span]) -> bool:
        return len(listed) > 1 and "and" in self._document.tokens[listed[-2].end : listed[-1].start]

    @cached_property
    def _parties(self) -> dict[tuple[str, ...], Span]:
        """Each party's name, by its terms."""
        return {
            wording(self._document, term): entity.name
            for entity in defined_entities(self._document)
            if entity.name
            for term in entity.terms
        }


def _by_wording(names: Sequence[Name]) -> dict[tuple[Span, Span], list[Name]]:
    """Under the first and the last mention of each."""
    alike: dict[tuple[Span, Span], list[Name]] = {}
    for name in sorted(names, key=lambda name: name.mention):
        alike.setdefault((name.peers[0], name.peers[-1]), []).append(name)
    return alike
