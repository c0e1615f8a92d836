"""The passage that says who is who in a document. People get it before any other."""

from collections.abc import Sequence

from corefloop.corpus.document import Document, Span
from corefloop.corpus.terms.definitions import find_definitions
from corefloop.corpus.terms.parties import PartyFinder

_SOUGHT_IN = 3_000  # Tokens.


def opening(document: Document, passages: Sequence[Span]) -> Span:
    """The first passage, unless a cover or a table of contents comes before the list of parties."""
    tokens = document.tokens[:_SOUGHT_IN]
    finder = PartyFinder(tokens)
    for definition in find_definitions(tokens):
        name = finder.name(definition)
        if name and (finder.is_in_a_list or name.within(passages[0])):
            return next(passage for passage in passages if name.start < passage.end)
    return passages[0]
