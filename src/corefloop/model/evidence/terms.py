"""The mentions of defined terms, and of the names that they stand for."""

from typing import NamedTuple

from corefloop.corpus.document import Document, Span
from corefloop.corpus.excerpts import from_whole, on_the_whole
from corefloop.corpus.terms.definitions import QUOTES
from corefloop.corpus.terms.entities import defined_entities

USE, TERM, NAME = range(3)
_TRAPPINGS = QUOTES | {"the", "this", "'s", "’s", ",", ".", "(", ")"}


class _Found(NamedTuple):
    """With entities by number, from 1.

    Attributes:
        mentions: Each one's entity and its role.
        brackets: Those that define a term for the phrase before them, which is no name.
    """

    mentions: dict[Span, tuple[int, int]]
    brackets: dict[Span, int]


class Terms:
    """In an excerpt, a definition counts wherever in the whole document it stands."""

    def __init__(self, document: Document) -> None:
        self._tokens = document.tokens
        found = _find(document)
        self.mentions = from_whole(document, found.mentions)
        self._brackets = from_whole(document, found.brackets)
        self._covering = {token: span for span in self.mentions for token in range(*span)}

    def entity(self, span: Span) -> int:
        """0 for none."""
        return self.mentions[span][0] if span in self.mentions else 0

    def defined_after(self, span: Span) -> int:
        """The entity of a bracket that follows directly, or 0."""
        return self._brackets.get(Span(span.end, span.end + 1), 0)

    def is_rival(self, span: Span) -> bool:
        """Whether it is another cut of one of the mentions, or crosses one."""
        edges = self._covering.get(span.start), self._covering.get(span.end - 1)
        return span not in self.mentions and any(self._vies(span, m) for m in edges if m)

    def _vies(self, span: Span, mention: Span) -> bool:
        extra = self._tokens[span.start : mention.start] + self._tokens[mention.end : span.end]
        is_name = self.mentions[mention][1] == NAME and span.start == mention.start
        return (
            not mention.within(span)
            or (is_name and extra[:1] in ((",",), ("(",)))
            or _TRAPPINGS.issuperset(map(str.lower, extra))
        )


@on_the_whole
def _find(document: Document) -> _Found:
    found = _Found({}, {})
    for number, entity in enumerate(defined_entities(document), start=1):
        found.mentions.update(dict.fromkeys(entity.uses, (number, USE)))
        found.mentions.update(dict.fromkeys(entity.terms, (number, TERM)))
        if entity.name:
            found.mentions[entity.name] = number, NAME
        elif document.tokens[at := entity.definition.start] == "(":
            found.brackets[Span(at, at + 1)] = number
    return found
