"""Every replacement that a labelled document allows. Callers keep those that are sure enough."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from corefloop.corpus import entity_names
from corefloop.corpus.document import Document, Span
from corefloop.corpus.entity_names import Name
from corefloop.corpus.languages import ENGLISH
from corefloop.corpus.name_parts import POSSESSIVE_MARKS, QUOTES
from corefloop.corpus.resolving import variables
from corefloop.corpus.resolving.agreement import Changes, agreeing
from corefloop.corpus.resolving.defined_terms import DefinedTerms, Meaning
from corefloop.corpus.resolving.edits import MIN_CONFIDENCE, Certainty, Edit, apart, edited
from corefloop.corpus.resolving.naming import Naming
from corefloop.corpus.resolving.pronoun_forms import (
    is_possessive,
    is_replaceable,
    with_alternatives,
)
from corefloop.corpus.resolving.spelling import Spelling

_DEEPEST_NESTING = 3  # Of names within names, such as "her brother's car".
_OF_ONE_PERSON = frozenset(("my", "mine", "his", "her", "hers", "'s", "’s"))


def possible_edits(
    document: Document,
    namings: Sequence[Naming],
    certainty: Certainty,
    *,
    every_mention: bool = False,
    terms: DefinedTerms | None = None,
) -> list[Edit]:
    """They may overlap. With `terms`, those stay, and are followed by what they stand for."""
    if document.language != ENGLISH:
        return list(_glosses(document, namings, certainty, every_mention))
    rewriting = _Rewriting(document, namings, certainty, every_mention, terms)
    found = (rewriting.edit(mention, ()) for naming in namings for mention in naming.entity)
    return list(filter(None, found))


def _glosses(
    document: Document, namings: Sequence[Naming], certainty: Certainty, every_mention: bool
) -> Iterator[Edit]:
    """ "haar [Mara] huis". To put the name in its place would need the language's inflection."""
    for naming in namings:
        for mention in naming.entity:
            is_wanted = every_mention or entity_names.is_pronoun(document, mention)
            for name in naming.options(mention) if is_wanted else ():
                own, words = document.words(mention), " ".join(document.words(name.words).split())
                if own != words:
                    text, chance = f"{own} [{words}]", certainty(mention, name)
                    yield Edit(*document.characters(mention), text, chance, mention, name.mention)


class _Rewriting:
    def __init__(
        self,
        document: Document,
        namings: Sequence[Naming],
        certainty: Certainty,
        every_mention: bool,
        terms: DefinedTerms | None,
    ) -> None:
        self._document, self._tokens, self._text = document, document.tokens, document.surface[0]
        self._certainty, self._every_mention = certainty, every_mention
        self._spelling = Spelling(document)
        self._namings = {mention: naming for naming in namings for mention in naming.entity}
        self._mentions = sorted(self._namings)
        self._meanings: dict[Span, Meaning | None] = {}  # Of each use of a term.
        self._defining: set[int] = set()  # The tokens of definitions.
        for naming in namings:
            if terms and (own := terms.of(naming.names)):
                meaning = terms.meaning(own, naming.names)
                self._meanings |= {use: meaning for term in own for use in term.name.peers}
                self._defining.update(*(range(*term.definition.extent) for term in own))

    def edit(self, mention: Span, enclosing: tuple[Span, ...]) -> Edit | None:
        """`enclosing` are the names that it is being spelled out for."""
        if mention in self._meanings:
            return self._with_meaning(mention)
        naming, span = self._namings[mention], self._with_alternatives(mention)
        is_pronoun = is_replaceable(self._tokens[slice(*span)])
        if not (is_pronoun or self._every_mention) or self._must_stay(span):
            return None
        options = (name for name in naming.options(mention) if name.words not in enclosing)
        edits = (self._by_name(mention, span, name, enclosing) for name in options)
        best = None
        for edit in filter(None, edits):
            if edit.confidence >= MIN_CONFIDENCE:
                return edit
            best = best or edit
        return best

    def _with_alternatives(self, mention: Span) -> Span:
        span, naming = with_alternatives(self._tokens, mention), self._namings[mention]
        others = (self._namings.get(Span(n, n + 1), naming) for n in range(*span))
        return span if all(other is naming for other in others) else mention  # "him or her"

    def _must_stay(self, span: Span) -> bool:
        words, before = self._tokens[slice(*span)], self._tokens[span.start - 1 : span.start]
        after = [word for word in self._tokens[span.end : span.end + 2] if word not in (",", ".")]
        is_defined = QUOTES.intersection(before) and QUOTES.intersection(after[:1])
        return bool(
            is_defined
            or QUOTES.intersection(words)
            or words[-1].lower().endswith(("self", "selves"))
            or (after[:1] == [":"] and words[0].istitle())  # A label, as "Its:" is in a signature.
            or words[0].lower() in ("who", "whom", "whose", "which")
            or entity_names.is_list_marker(self._document, span)
            or (entity_names.is_abbreviation(self._document, span) and not self._every_mention)
        )

    def _by_name(
        self, mention: Span, span: Span, name: Name, enclosing: tuple[Span, ...]
    ) -> Edit | None:
        naming, sentence = self._namings[mention], self._spelling.sentence(span.start)
        if (owns := self._is_possessive(span, naming, sentence)) is None:
            return None
        if not (spelled := self._spelled(naming.as_an_owner(name) if owns else name, enclosing)):
            return None
        words, chance = spelled
        is_plural = naming.is_plural(name)
        if entity_names.is_variable(self._document, name.words):
            stretch = Span(self._spelling.sentence(name.mention.start).start, span.start)
            previous = self._tokens[span.start - 1]
            words = variables.bound(words, is_plural=is_plural, previous=previous) or ""
            if not words or variables.has_a_rival(
                self._document, name.words, naming.entity, stretch
            ):
                return None
        changes: Changes | None = {}
        if owns:
            is_one_person = self._tokens[span.end - 1].lower() in _OF_ONE_PERSON
            words = self._spelling.possessive(words, is_one_person=is_one_person)
        elif is_replaceable(self._tokens[slice(*span)]):
            changes = agreeing(self._tokens, sentence, span, is_plural)
        if changes is None:
            return None
        start, end, text = self._in_context(span, self._spelling.in_place_of(span, words), changes)
        chance *= self._certainty(mention, name)
        return Edit(start, end, text, chance, mention, name.mention)

    def _spelled(self, name: Name, enclosing: tuple[Span, ...]) -> tuple[str, float] | None:
        """With the chance that the pronouns in it are rightly resolved, as all must be."""
        if len(enclosing) == _DEEPEST_NESTING:
            return None
        start, end = self._document.characters(name.words)
        first, last = (bisect_left(self._mentions, (edge, 0)) for edge in name.words)
        inner = []
        for mention in self._mentions[first:last]:
            if mention.within(name.words) and is_replaceable(self._tokens[slice(*mention)]):
                edit = self.edit(mention, (*enclosing, name.words))
                if not edit or edit.start < start or edit.end > end:
                    return None
                inner.append(edit)
        inner = list(apart(inner))
        words = self._spelling.introduced(edited(self._text, inner, start, end), name.words)
        meaning = self._meanings.get(name.mention)
        if meaning and self._certainty(name.mention, meaning.evidence) >= MIN_CONFIDENCE:
            words += self._bracket(meaning)
        return words, math.prod(edit.confidence for edit in inner)

    def _is_possessive(self, span: Span, naming: Naming, sentence: Span) -> bool | None:
        if self._tokens[span.end - 1].lower() in POSSESSIVE_MARKS:
            return True
        at = bisect_left(self._mentions, (span.start, 0))
        last = self._mentions[at - 1] if at else None
        follows = last and last.within(Span(sentence.start, span.start))
        return is_possessive(
            self._tokens,
            span,
            opens_a_mention=span.start in self._phrase_starts,
            follows_its_entity=bool(last and follows and self._namings[last] is naming),
        )

    def _in_context(self, span: Span, words: str, changes: Changes) -> tuple[int, int, str]:
        """The range that changes, from the name to the furthest verb, and its new text."""
        offsets, (left, right) = self._document.surface[1], self._document.characters(span)
        if words.endswith(".") and self._text.startswith(".", right):
            words = words[:-1]  # "Inc." has its own full stop.
        parts = [Edit(left, right, words, 1, span, span)]
        for at, verb in changes.items():
            old = self._tokens[at]
            verb = verb.upper() if old.isupper() else verb.title() if old[0].isupper() else verb
            parts.append(Edit(*offsets[at], " " * (old[0] in "'’") + verb, 1, span, span))
        parts.sort()
        start, end = parts[0].start, parts[-1].end
        return start, end, edited(self._text, parts, start, end)

    def _with_meaning(self, use: Span) -> Edit | None:
        """ "the Supplier [Norrel, Inc.]", but not where the term is being defined."""
        meaning = self._meanings[use]
        if not meaning or use.end - 1 in self._defining or use in meaning.names:
            return None
        is_any_one = self._tokens[use.start].lower() in ("a", "an")
        if is_any_one or entity_names.is_variable(self._document, use):
            return None
        words = self._namings[use].own[use].words
        start, end = self._document.characters(words)
        if self._text[end : end + 2] in ("' ", "’ ") and words.end < use.end:
            end += 1  # "the Sellers' [Norrel and Kestrel] shares"
        text = self._text[start:end] + self._bracket(meaning)
        chance = self._certainty(use, meaning.evidence)
        return Edit(start, end, text, chance, use, meaning.evidence.mention)

    def _bracket(self, meaning: Meaning) -> str:
        *others, last = (
            self._spelling.introduced(self._document.words(s), s) for s in meaning.names
        )
        separator = "; " if any("," in name for name in others) else ", "
        return f" [{separator.join(others)} and {last}]" if others else f" [{last}]"

    @cached_property
    def _phrase_starts(self) -> set[int]:
        return {span.start for span in self._mentions if span.end - span.start > 1}
