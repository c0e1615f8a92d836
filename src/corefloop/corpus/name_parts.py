"""The part of an English mention that names: "Orvex" in "Orvex, a maker of pumps"."""

import re
from collections.abc import Sequence

from corefloop.common.words import word_set
from corefloop.corpus.document import Span

ARTICLES = frozenset(("the", "a", "an"))
QUOTES = frozenset('"“”')
POSSESSIVE_MARKS = frozenset(("'s", "’s", "'", "’"))
PREPOSITIONS = word_set(
    "about above across after against among around at before behind below beside between by during "
    "for from in into near of on onto over through to toward towards under upon with within without"
)
_STRAY_AT_THE_END = POSSESSIVE_MARKS | frozenset(",;:.")
_LOWER_IN_NAMES = word_set(
    "of the and for de du da del di la le van von der den bin al & - , . ( )"
)
_NOT_FIRST_IN_A_NAME = re.compile(r"[\d.]+|any|all|each|either|every|neither|no|such|that", re.I)
_SUFFIXES = word_set(
    "inc incorporated llc llp lp ltd limited plc corp co gmbh ag sa spa bv nv na pc pllc jr sr iii"
)
_OPEN_AN_ASIDE = word_set("( [ < ; : — – -- who whom whose which that")
_OPEN_A_DESCRIPTION = ARTICLES | PREPOSITIONS | _OPEN_AN_ASIDE | word_set("my our your his her its")
_AFTER_A_NAME = word_set("a an having located residing living incorporated organized organised")
_NO_ROLE = _OPEN_A_DESCRIPTION | word_set(
    "and or their this these those such said each every any all no either neither other both"
)
_POINTERS = word_set("hereto hereof herein hereunder thereto thereof")
_LONGEST_UNCUT = 8


def is_proper_name(tokens: Sequence[str]) -> bool:
    """A defined term counts as one."""
    words = [word for word in tokens if word not in QUOTES]
    words = words[1:] if words[1:] and words[0].lower() in (*ARTICLES, "this") else words
    if not words or _NOT_FIRST_IN_A_NAME.fullmatch(words[0]) or words[-1] in _NO_ROLE - {"("}:
        return False
    return any(map(_is_capitalised, words)) and all(
        _is_capitalised(word) or word[:1].isdigit() or word in _LOWER_IN_NAMES or _is_suffix(word)
        for word in words
    )


def naming_part(tokens: Sequence[str], mention: Span, *, is_group: bool = False) -> Span:
    """A list stays whole, since one member cannot name a group."""
    whole = _tidied(tokens, mention)
    words = tokens[slice(*whole)]
    cut = _aside(words)
    if cut < len(words) and _is_a_list(words, cut, is_group):
        return whole
    first, rest = words[:cut], words[cut + 1 :]
    second = rest[: _aside(rest)]
    is_apposed = words[cut : cut + 1] == (",",) and PREPOSITIONS.isdisjoint(first)
    start = 0
    if is_apposed and not is_proper_name(first) and is_proper_name(second):
        start, cut = cut + 1, cut + 1 + len(second)  # "the claimant, Sam Okoro"
    elif not is_proper_name(first):
        start = _after_a_role(first)
        if not start and cut > _LONGEST_UNCUT:
            cut = short_of_modifiers(first, PREPOSITIONS - {"of"})
    return _tidied(tokens, Span(whole.start + start, whole.start + cut))


def short_of_modifiers(words: Sequence[str], prepositions: frozenset[str] = PREPOSITIONS) -> int:
    """Where a description can end: before its first preposition, and any participle before that."""
    if "and" in words or "or" in words:
        return len(words)
    after = (at for at in range(2, len(words)) if words[at] in prepositions | _POINTERS)
    end = next(after, 0)
    while end > 2 and re.fullmatch(r"[a-z]+[^e]ed|set|out|forth|given|made|sent", words[end - 1]):
        end -= 1
    return end or len(words)


def _tidied(tokens: Sequence[str], span: Span) -> Span:
    start, end = span
    while end - start > 1 and tokens[end - 1].lower() in _STRAY_AT_THE_END:
        end -= 1
    return Span(start, end)


def _aside(words: Sequence[str]) -> int:
    """Where an apposition, an address or a relative clause begins, or else the end."""
    for at in range(1, len(words) - 1):
        word, following = words[at], words[at + 1]
        is_in_a_name = word == "(" and any(map(_is_suffix, words[at + 3 : at + 4]))
        if word in _OPEN_AN_ASIDE and not is_in_a_name:
            return at
        is_address = word in ("of", "at") and following[:1].isdigit() and len(words) > at + 2
        is_address = is_address and not re.fullmatch(r"\d{4}", words[-1])
        if word == "," and (_is_suffix(following) or (following + words[at - 1]).isdigit()):
            continue
        if word == "," and (following in _OPEN_A_DESCRIPTION or _is_capitalised(following)):
            return at
        if (word == "," or word in _AFTER_A_NAME or is_address) and is_proper_name(words[:at]):
            return at
    return len(words)


def _is_a_list(words: Sequence[str], cut: int, is_group: bool) -> bool:
    if words[cut] not in (",", "("):
        return False
    ands = [at for at in range(cut + 1, len(words) - 1) if words[at] in ("and", "or")]
    return bool(ands) and (
        is_group or is_proper_name(words) or any(words[at - 1] in (",", ")") for at in ands)
    )


def _after_a_role(words: Sequence[str]) -> int:
    """Where the name begins in "former pilot Ansel Drury", or else 0."""
    start = len(words)
    while start and words[start - 1].istitle():
        start -= 1
    role = [word.lower() for word in words[:start]]
    is_role = all(word.isalpha() and word not in _NO_ROLE for word in role)
    return start if is_role and len(words) - start > 1 else 0


def _is_capitalised(word: str) -> bool:
    """As "Norrel" and "eGain" are."""
    return any(map(str.isupper, word[:2]))


def _is_suffix(word: str) -> bool:
    return word.replace(".", "").lower() in _SUFFIXES
