"""Raw text to sentences and tokens, with exact offsets.

spaCy's rule-based tokenisers need no model download. The English one splits much as the public
corpora do ("do n't", "Tenant 's").
"""

import math
import re
import unicodedata
from itertools import pairwise
from typing import Any

from corefloop.corpus.abbreviations import LETTERED
from corefloop.corpus.document import Document
from corefloop.corpus.languages import ENGLISH, blank_pipeline
from corefloop.corpus.neutral import sentences as neutral
from corefloop.corpus.sentences import sentence_starts

# spaCy strips affixes one at a time, which is quadratic in a long run without white space.
_LONGEST_RUN = 200
_RUN = re.compile(rf"\S{{1,{_LONGEST_RUN}}}")
_SURROGATE = re.compile("[\ud800-\udfff]")
# spaCy parts these from a word only at the ends of a run: brackets, quotes and footnote marks.
_APART = re.compile(r'[][(){}"“”;†‡]|[⁰¹²³⁴-⁹]+|(?<=[a-z]{4}[.,])\d{1,2}$')
_LATIN = re.compile(r"[A-Za-z\d]+(?:[.,]\d+)*")
_LETTER_AND_STOP = re.compile(r"[A-Z]\.")


class TooManyTokens(Exception):
    """Raised as soon as a text is found to have more than `most_tokens`."""


def token_offsets(
    text: str, most_tokens: float = math.inf, language: str = ENGLISH
) -> list[tuple[int, int]]:
    """Each token's half-open range of code points. White space belongs to no token."""
    known: dict[str, list[tuple[int, int]]] = {}
    offsets: list[tuple[int, int]] = []
    previous = ""
    for run in _RUN.finditer(_SURROGATE.sub("\ufffd", text)):
        word, at = run[0], run.start()
        if (cuts := known.get(word)) is None:
            cuts = known[word] = _cut(word, language)
        is_letter = language == ENGLISH and cuts[0] == (0, 2) and _LETTER_AND_STOP.match(word)
        if is_letter and previous.lstrip('("“').lower() in LETTERED:
            cuts = [(0, 1), (1, 2), *cuts[1:]]
        for start, end in cuts:
            offsets.append((at + start, at + end))
        previous = word
        if len(offsets) > most_tokens:
            raise TooManyTokens
    return offsets


def tokenise(
    document_id: str, text: str, most_tokens: float = math.inf, language: str = ENGLISH
) -> Document:
    """An unlabelled document. Sentences end at final punctuation and at blank lines."""
    return from_offsets(document_id, text, token_offsets(text, most_tokens, language), language)


def from_offsets(
    document_id: str, text: str, offsets: list[tuple[int, int]], language: str = ENGLISH
) -> Document:
    """The same, from tokens that are known already."""
    tokens = [text[start:end] for start, end in offsets]
    gaps = [text[one[1] : other[0]] for one, other in pairwise([(0, 0), *offsets])]
    starts = sentence_starts if language == ENGLISH else neutral.sentence_starts
    bounds = [*starts(tokens, gaps), len(tokens)]
    sentences = tuple(tuple(tokens[start:end]) for start, end in pairwise(bounds))
    return Document(document_id, sentences, text=text, offsets=tuple(offsets), language=language)


def _cut(run: str, language: str) -> list[tuple[int, int]]:
    """The tokens of a run without white space. An accent counts as part of its letter."""
    tokenizer: Any = blank_pipeline(language).tokenizer
    if language == ENGLISH and run.isascii() and run.isalpha() and run not in tokenizer.rules:
        return [(0, len(run))]  # Most runs are plain words, which no rule would cut.
    edges = [at for at, mark in enumerate(run) if not at or not unicodedata.combining(mark)]
    edges.append(len(run))
    composed = "".join(unicodedata.normalize("NFC", run[a:b])[0] for a, b in pairwise(edges))
    cuts = {0, len(composed), *(at for m in _APART.finditer(composed) for at in m.span())}
    starts = {
        start + token.idx
        for start, end in pairwise(sorted(cuts))
        for token in tokenizer(composed[start:end])
    }
    if language == "zh":  # It is cut into characters, which must not break "2024" or "IBM".
        starts -= {at for m in _LATIN.finditer(composed) for at in range(m.start() + 1, m.end())}
    return [(edges[a], edges[b]) for a, b in pairwise([*sorted(starts), len(composed)])]
