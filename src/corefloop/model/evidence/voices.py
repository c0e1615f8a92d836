"""In a text with no speakers, "I" and "we" are whoever wrote it, and "you" whoever reads it."""

from collections.abc import Sequence

from corefloop.corpus.document import Document, Span
from corefloop.corpus.entity_names import is_abbreviation, is_list_marker
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.corpus.quotations import quotation_marks

WE, YOU, NARRATOR = 1, 2, 3
_VOICES = {PRONOUN_KINDS["we"]: WE, PRONOUN_KINDS["you"]: YOU, PRONOUN_KINDS["i"]: NARRATOR}
_OFTEN = 10


def voices(document: Document, speakers: Sequence[int]) -> dict[Span, int]:
    """Of each such pronoun that is neither quoted nor a named speaker's.

    "I" counts only in a story whose speech stands in double quotation marks.
    """
    marks, found, everyones = quotation_marks(document), {}, 0
    for at, token in enumerate(document.tokens):
        if voice := _VOICES.get(PRONOUN_KINDS.get(token.lower(), -1)):
            span, is_named = Span(at, at + 1), speakers[at]
            everyones += voice == NARRATOR
            is_no_pronoun = is_abbreviation(document, span) or is_list_marker(document, span)
            if not (marks[at] % 2 or is_named or is_no_pronoun):
                found[span] = voice
    others = {span: voice for span, voice in found.items() if voice != NARRATOR}
    singles = sum(token in ("‘", "'", "`") for token in document.tokens)
    # In a story told of others, a few stand outside by a slip in the marks.
    is_told_by_one = len(found) - len(others) >= max(_OFTEN, everyones / 3)
    return found if is_told_by_one and marks[-1] >= 2 * max(_OFTEN, singles) else others
