"""A name as it is written in another place: its article, its capitals and its possessive."""

import re
from bisect import bisect_right
from functools import cached_property

from corefloop.corpus.document import Document, Span
from corefloop.corpus.entity_names import is_among_capitals
from corefloop.corpus.name_parts import QUOTES
from corefloop.corpus.pronouns import PRONOUN_KINDS

_DETERMINER = re.compile(
    r"(The|An?|This|That|These|Those|Each|Every|Any|Such|Said|His|Her|Its|Their|Both|Some) "
)
_OFTEN_CAPITALISED = {PRONOUN_KINDS[word] for word in ("i", "you", "we")}  # As defined terms are.
_BEFORE_A_SENTENCE = frozenset('"“‘:.)')
_NO_QUOTES = dict.fromkeys(map(ord, QUOTES))


class Spelling:
    def __init__(self, document: Document) -> None:
        self._document, self._tokens = document, document.tokens
        self._apostrophe = max("'’", key=document.surface[0].count)
        self._starts = [sentence.start for sentence in document.sentence_spans]

    def sentence(self, token: int) -> Span:
        return self._document.sentence_spans[bisect_right(self._starts, token) - 1]

    def introduced(self, words: str, place: Span) -> str:
        """The `words` of that place, as they would stand later, in the middle of a sentence."""
        words = " ".join(words.translate(_NO_QUOTES).split()) or words
        words = re.sub(r"(?<=\w),$", "", words)  # From inside quotation marks.
        first, _, rest = words.partition(" ")
        opens = self._opens_a_sentence(place.start)
        is_a_determiner = _DETERMINER.match(words) and (opens or first == "This" or rest.islower())
        if is_a_determiner or (opens and first in self._common_words):
            words = words[0].lower() + words[1:]
        return re.sub("^an? ", "the ", words)

    def possessive(self, name: str, *, is_one_person: bool) -> str:
        is_plural = name[-1] in "sS" and not name.lower().endswith("ss") and not is_one_person
        return name + self._apostrophe + ("" if is_plural else "s")

    def in_place_of(self, span: Span, name: str) -> str:
        if is_among_capitals(self._document, span) and self._document.words(span) != "I":
            return name.upper()
        first = self._tokens[span.start]
        kind = PRONOUN_KINDS.get(first.lower())
        is_telling = kind is not None and kind not in _OFTEN_CAPITALISED
        is_own_case = name[:1].islower() and name[1:2].isupper()  # "eGain"
        if first[0].isupper() and (is_telling or self._opens_a_sentence(span.start)):
            return name if is_own_case else name[0].upper() + name[1:]
        return name

    def _opens_a_sentence(self, token: int) -> bool:
        return self.sentence(token).start == token or self._tokens[token - 1] in _BEFORE_A_SENTENCE

    @cached_property
    def _common_words(self) -> set[str]:
        """With a capital: the words that the text has in lower case, except to open a sentence."""
        starts, before = set(self._starts), ("", *self._tokens)
        inside = {
            word
            for n, word in enumerate(self._tokens)
            if n not in starts and before[n] not in _BEFORE_A_SENTENCE
        }
        return {word.capitalize() for word in inside if word.islower()} - inside
