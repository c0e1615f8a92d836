"""Where a text uses a wording. It needs no tokens, so that a whole corpus is searched quickly."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from corefloop.common.words import word_set
from corefloop.corpus.abbreviations import OPENING_WORDS
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.corpus.terms.proper_names import has_legal_form, is_capitalised

_ARTICLES = ("the", "this")
_ANY_ONE = word_set("a an any each every such no either neither other another")
_QUOTES = "\"“”„«»`'‘’"
_HYPHENS = "-‐‑"
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Scripts without spaces between words.
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])"
_PIECE = re.compile(rf"{_LETTER}+|[^\s{_QUOTES}]")
_IN_A_WORD = re.compile(_LETTER * 2)
_SPACE = r"[^\S\n]*+\n?+[^\S\n]*+"  # A blank line ends a sentence, and so any mention.
_GAP = rf"{_SPACE}(?:[{_QUOTES}]{{1,2}} ?)?"
_OPENING = re.compile(rf"(?<![^\s(\[])[{_QUOTES}]")
_CLOSING = re.compile(rf"[,.;]? ?[{_QUOTES}]{{1,2}}")
_POSSESSIVE = re.compile(r" ?['’][sS]\b|(?<=[sS]) ?['’](?=\s+\w)")
_ARTICLE = re.compile(rf"\b(?:{'|'.join(_ARTICLES)})\s{_GAP}\Z", re.IGNORECASE)
_WORD_BEFORE = re.compile(rf"(\w+)([{_HYPHENS}]|\s{_SPACE})\Z")
_WORD_AFTER = re.compile(rf"([{_HYPHENS}]|,? |\n)(\w[\w.]*)")
_NEAR = 40  # Characters.


class Use(NamedTuple):
    """A half-open range of characters, with any article, quotes and possessive ending.

    Attributes:
        cuts: That range, and the shorter ones that a model or a person might mark in its place.
        stands_alone: It is no part of a longer name or phrase, as in "the Company Products".
    """

    start: int
    end: int
    cuts: tuple[tuple[int, int], ...]
    stands_alone: bool


def tidied(typed: str) -> str:
    """On one line, and without quotes around it."""
    words = " ".join(unicodedata.normalize("NFC", typed).split())
    return words[1:-1].strip() if words[1:] and {words[0], words[-1]} <= {*_QUOTES} else words


def pieces(wording: str) -> tuple[str, ...]:
    """Its words and marks, in lower case and without quotes."""
    return tuple("-" if p in _HYPHENS else p for p in _PIECE.findall(_lower(wording)))


def find_uses(text: str, wording: str) -> Iterator[Use]:
    """In any letter case, and across line breaks and quotes."""
    words = pieces(wording)
    is_pronoun = " ".join(words) in PRONOUN_KINDS
    for match in _pattern(words).finditer(_lower(text)):
        if match.start() and _IN_A_WORD.match(text, match.start() - 1):
            continue
        starts, ends = [match.start()], [match.end()]
        near = max(0, starts[0] - _NEAR)
        if not is_pronoun and (article := _ARTICLE.search(text, near, starts[0])):
            starts.insert(0, article.start())
        is_quoted = _OPENING.search(text, max(0, starts[0] - 1), ends[0])
        if is_quoted and (closing := _CLOSING.match(text, ends[0])):
            ends.insert(0 if is_quoted.start() > starts[0] else 1, closing.end())
        ending = None if is_pronoun else _POSSESSIVE.match(text, match.end())
        if ending and (not is_quoted or ending[0][-1].isalpha()):
            ends = [ending.end(), match.end()]
        cuts = tuple((start, end) for start in starts for end in ends)
        is_alone = is_pronoun or _stands_alone(text, starts[0], ends[0], wording)
        yield Use(starts[0], ends[0], cuts, is_alone)


def _lower(text: str) -> str:
    """Of the same length. Searching this is four times as quick as ignoring the case."""
    return text.replace("İ", "i").lower()


@lru_cache(maxsize=1024)
def _pattern(words: tuple[str, ...]) -> re.Pattern[str]:
    def part(word: str) -> str:
        forms = _HYPHENS if word == "-" else {word, unicodedata.normalize("NFD", word)}
        either = f"(?:{'|'.join(map(re.escape, sorted(forms)))})"
        return rf"{either}(?!{_LETTER})" if re.match(_LETTER, word) else either

    return re.compile(_GAP.join(map(part, words)))


def _stands_alone(text: str, start: int, end: int, wording: str) -> bool:
    words = text[start:end]
    has_article = words.split()[0].lower() in _ARTICLES
    is_common = words.split()[-1].islower() and wording.split()[-1].istitle()
    if is_common and not has_article:  # "New products" has no use of the term "Products".
        return False
    is_name = not words.islower() and not text[max(0, start - 9) : end + 9].isupper()
    before = _WORD_BEFORE.search(text, max(0, start - _NEAR), start)
    if before and not has_article:
        if before[2] in _HYPHENS or before[1].lower() in _ANY_ONE:
            return False
        if is_name and before[2] == " " and _is_in_a_name(before[1]):
            return False
    if not (after := _WORD_AFTER.match(text, end)) or _POSSESSIVE.match(text, end - 2):
        return True
    joint, word = after.groups()
    if joint in _HYPHENS or (is_name and has_legal_form(["name", word])):
        return False
    if word == "of" and is_common:
        return False  # "The term of this Agreement" is no use of "the Term".
    return not (is_name and joint == " " and _is_in_a_name(word))


def _is_in_a_name(word: str) -> bool:
    return is_capitalised(word) and word.lower() not in OPENING_WORDS
