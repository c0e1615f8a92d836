"""Raw text to sentences and tokens, with exact offsets.

spaCy's rule-based English tokeniser needs no model download, and splits much as the public
corpora do ("do n't", "Tenant 's").
"""

import math
import re
import unicodedata
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from corefloop.corpus.abbreviations import LETTERED
from corefloop.corpus.document import Document
from corefloop.corpus.sentences import sentence_starts

if TYPE_CHECKING:
    from spacy.language import Language

# spaCy strips affixes one at a time, which is quadratic in a long run without white space.
_LONGEST_RUN = 200
_RUN = re.compile(rf"\S{{1,{_LONGEST_RUN}}}")
_SURROGATE = re.compile("[\ud800-\udfff]")
# spaCy parts these from a word only at the ends of a run: brackets, quotes and footnote marks.
_APART = re.compile(r'[][(){}"“”;†‡]|[⁰¹²³⁴-⁹]+|(?<=[a-z]{4}[.,])\d{1,2}$')
_LETTER_AND_STOP = re.compile(r"[A-Z]\.")


class TooManyTokens(Exception):
    """Raised as soon as a text is found to have more than `most_tokens`."""


def token_offsets(text: str, most_tokens: float = math.inf) -> list[tuple[int, int]]:
    """Each token's half-open range of code points. White space belongs to no token."""
    known: dict[str, list[tuple[int, int]]] = {}
    offsets: list[tuple[int, int]] = []
    previous = ""
    for run in _RUN.finditer(_SURROGATE.sub("\ufffd", text)):
        if run[0] not in known:
            known[run[0]] = _cut(run[0])
        cuts = known[run[0]]
        if _LETTER_AND_STOP.match(run[0]) and cuts[0] == (0, 2) and previous.lower() in LETTERED:
            cuts = [(0, 1), (1, 2), *cuts[1:]]
        offsets.extend((run.start() + start, run.start() + end) for start, end in cuts)
        previous = run[0].lstrip('("“')
        if len(offsets) > most_tokens:
            raise TooManyTokens
    return offsets


def tokenise(document_id: str, text: str, most_tokens: float = math.inf) -> Document:
    """An unlabelled document. Sentences end at final punctuation and at blank lines."""
    return from_offsets(document_id, text, token_offsets(text, most_tokens))


def from_offsets(document_id: str, text: str, offsets: list[tuple[int, int]]) -> Document:
    """The same, from tokens that are known already."""
    tokens = [text[start:end] for start, end in offsets]
    gaps = [text[one[1] : other[0]] for one, other in pairwise([(0, 0), *offsets])]
    bounds = [*sentence_starts(tokens, gaps), len(tokens)]
    sentences = tuple(tuple(tokens[start:end]) for start, end in pairwise(bounds))
    return Document(document_id, sentences, text=text, offsets=tuple(offsets))


def _cut(run: str) -> list[tuple[int, int]]:
    """The tokens of a run without white space. An accent counts as part of its letter."""
    edges = [at for at, mark in enumerate(run) if not at or not unicodedata.combining(mark)]
    edges.append(len(run))
    composed = "".join(unicodedata.normalize("NFC", run[a:b])[0] for a, b in pairwise(edges))
    cuts = {0, len(composed), *(at for m in _APART.finditer(composed) for at in m.span())}
    return [
        (edges[start + token.idx], edges[start + token.idx + len(token)])
        for start, end in pairwise(sorted(cuts))
        for token in _english().tokenizer(composed[start:end])
    ]


@cache
def _english() -> "Language":
    from spacy.lang.en import English

    return English()
