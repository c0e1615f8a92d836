"""Raw text to sentences and tokens, with exact offsets.

spaCy's rule-based English tokeniser needs no model download, and splits much as the public
corpora do ("do n't", "Tenant 's").
"""

import math
import re
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from corefloop.corpus.document import Document

if TYPE_CHECKING:
    from spacy.language import Language

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|[\f\u2029]")
# spaCy strips affixes one at a time, which is quadratic in a long run without white space.
_LONGEST_RUN = 200
_RUN = re.compile(rf"\S{{1,{_LONGEST_RUN}}}")
_SURROGATE = re.compile("[\ud800-\udfff]")
_OPENERS = frozenset("\"'“‘([{«")
_CLOSERS = frozenset("\"'”’)]}»")
_FULL_STOPS = frozenset(".!?。！？")


class TooManyTokens(Exception):
    """Raised as soon as a text is found to have more than `most_tokens`."""


def token_offsets(text: str, most_tokens: float = math.inf) -> list[tuple[int, int]]:
    """Each token's half-open range of code points. White space belongs to no token."""
    tokeniser = _english().tokenizer
    known: dict[str, list[tuple[int, int]]] = {}
    offsets: list[tuple[int, int]] = []
    for run in _RUN.finditer(_SURROGATE.sub("\ufffd", text)):
        if run[0] not in known:
            known[run[0]] = [(t.idx, t.idx + len(t)) for t in tokeniser(run[0])]
        offsets.extend((run.start() + start, run.start() + end) for start, end in known[run[0]])
        if len(offsets) > most_tokens:
            raise TooManyTokens
    return offsets


def tokenise(document_id: str, text: str, most_tokens: float = math.inf) -> Document:
    """An unlabelled document. Sentences end at final punctuation and at blank lines."""
    return from_offsets(document_id, text, token_offsets(text, most_tokens))


def from_offsets(document_id: str, text: str, offsets: list[tuple[int, int]]) -> Document:
    """The same, from tokens that are known already."""
    tokens = [text[start:end] for start, end in offsets]
    bounds = [*_sentence_starts(text, tokens, offsets), len(tokens)]
    sentences = tuple(tuple(tokens[start:end]) for start, end in pairwise(bounds))
    return Document(document_id, sentences, text=text, offsets=tuple(offsets))


def _sentence_starts(text: str, tokens: list[str], offsets: list[tuple[int, int]]) -> list[int]:
    """spaCy's own splitter leaves an opening quote with the sentence before; this does not."""
    starts = [0] if tokens else []
    after_full_stop = False
    for index in range(1, len(tokens)):
        previous, token = tokens[index - 1], tokens[index]
        gap = text[offsets[index - 1][1] : offsets[index][0]]
        after_full_stop = previous in _FULL_STOPS or (after_full_stop and previous in _CLOSERS)
        can_open = token in _OPENERS or (token[0].isalnum() and not token[0].islower())
        if _PARAGRAPH_BREAK.search(gap) or (after_full_stop and gap and can_open):
            starts.append(index)
            after_full_stop = False
    return starts


@cache
def _english() -> "Language":
    from spacy.lang.en import English

    return English()
