"""In a text with no speakers, "I" and "we" are whoever wrote it, and "you" whoever reads it."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from corefloop.annotation.decoding import decode
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document
from corefloop.corpus.entity_names import is_abbreviation, is_list_marker
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.corpus.quotations import quotation_marks
from corefloop.model.rules.editing import chain_of, with_links, without_links

_WE, _YOU = 1, -1
_VOICES = {PRONOUN_KINDS["we"]: _WE, PRONOUN_KINDS["you"]: _YOU}
_I = PRONOUN_KINDS["i"]
_GENTLE_TRIES = 2
_OFTEN = 10
_SURE = 0.9


def with_one_narrator(document: Document, scores: Scores) -> Scores:
    """Where speech stands in double quotation marks, every "I" outside them is the same person."""
    marks = quotation_marks(document)
    rows = [row for row, kind in _unspoken(document, scores, marks) if kind == _I]
    singles = sum(token in ("‘", "'", "`") for token in document.tokens)
    everyones = sum(PRONOUN_KINDS.get(token.lower()) == _I for token in document.tokens)
    # In a story told of others, a few stand outside by a slip in the marks.
    if len(rows) < max(_OFTEN, everyones / 3) or marks[-1] < 2 * max(_OFTEN, singles):
        return scores
    return with_links(scores, chain_of(rows, rows[0], _SURE))


def with_voices_apart(document: Document, scores: Scores) -> Scores:
    """Quoted speech is left to the network."""
    voice = np.zeros(len(scores.spans), np.int64)
    for row, kind in _unspoken(document, scores, quotation_marks(document)):
        voice[row] = _VOICES.get(kind, 0)
    if _WE not in voice or _YOU not in voice:
        return scores
    other = voice[scores.antecedents]
    scores = without_links(scores, voice[:, None] * other < 0)
    for _ in range(_GENTLE_TRIES):  # They can still meet through a name, or through "it".
        side = _sides_of_mixed_entities(scores, voice)
        if not side.any():
            return scores
        scores = without_links(scores, voice[:, None] * side[scores.antecedents] < 0)
    if not _sides_of_mixed_entities(scores, voice).any():
        return scores
    return without_links(scores, (voice[:, None] != 0) & (voice[:, None] != other))


def _unspoken(
    document: Document, scores: Scores, marks: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """The row and the kind of each pronoun that is neither quoted nor a named speaker's."""
    for row, span in enumerate(scores.spans):
        kind = PRONOUN_KINDS.get(document.tokens[span.start].lower())
        if kind is not None and span.end - span.start == 1 and marks[span.start] % 2 == 0:
            is_named = document.speakers and document.speakers[span.start]
            if not (is_named or is_abbreviation(document, span) or is_list_marker(document, span)):
                yield row, kind


def _sides_of_mixed_entities(scores: Scores, voice: NDArray[np.int64]) -> NDArray[np.int64]:
    """In each entity that holds both voices, the mentions of neither go to the commoner one."""
    side = np.zeros_like(voice)
    for cluster in decode(scores):
        rows = [scores.index[span] for span in cluster]
        if _WE in voice[rows] and _YOU in voice[rows]:
            side[rows] = np.where(voice[rows], voice[rows], _YOU if voice[rows].sum() < 0 else _WE)
    return side
