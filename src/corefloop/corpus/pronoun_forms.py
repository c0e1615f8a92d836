"""What an English pronoun is doing where it stands, as far as the words around it tell."""

import re
from collections.abc import Container, Sequence

from corefloop.corpus.document import Span

_POSSESSIVE = re.compile("my|mine|yours?|his|hers|its|ours?|theirs?")
_PERSONAL = re.compile("i|me|you|he|him|she|her|it|we|us|they|them")
_THIRD_PERSON = re.compile("he|him|his|she|hers?|its?|they|them|theirs?")
_NOT_AFTER_A_POSSESSIVE = re.compile(
    "an?|the|this|that|these|those|some|any|no|all|both|another|my|your|his|her|its|our|their"
    "|about|after|against|as|at|before|by|during|for|from|in|into|of|off|on|onto|out|over|since"
    "|through|to|under|until|up|upon|with|within|without|and|or|but|nor|if|because|unless|while"
    "|when|where|whether|what|who|why|how|so|than|then|there|here|again|away|too|not|now|once"
    "|twice|yet|today|yesterday|tomorrow|alone|is|was|are|were|has|had|shall|would|should|could"
    "|i|you|he|she|it|we|they|(?:some|any|no|every)thing|(?:here|there)(?:under|by|in|to|after)"
)


def is_replaceable(words: Sequence[str]) -> bool:
    """Whether a name can stand for these words. None can for "herself", or for "that"."""
    forms = [word.lower() for word in words if word.lower() not in ("or", "/", ",")]
    return bool(forms) and all(_PERSONAL.fullmatch(w) or _POSSESSIVE.fullmatch(w) for w in forms)


def is_possessive(tokens: Sequence[str], span: Span, phrase_starts: Container[int]) -> bool:
    """The word "her" is taken for one if it opens a longer mention, or if a noun may follow."""
    first, *following = (word.lower() for word in tokens[span.start : span.end + 2])
    if not is_replaceable(tokens[span.start : span.end]):
        return False
    if first != "her":
        return bool(_POSSESSIVE.fullmatch(first))
    if span.end - span.start > 1:
        return any(map(_POSSESSIVE.fullmatch, following[: span.end - span.start - 1]))
    word, after, *_ = *following, ".", "."
    is_adverb = word.endswith("ly") and word not in ("family", "reply", "ally", "supply")
    return span.start in phrase_starts or _may_be_owned(after if is_adverb else word)


def with_alternatives(tokens: Sequence[str], span: Span) -> Span:
    """A pronoun's span, widened to all of "his or her", "he/she" or "his, her or its"."""

    def is_third_person(index: int) -> bool:
        return 0 <= index < len(tokens) and bool(_THIRD_PERSON.fullmatch(tokens[index].lower()))

    start, end = span
    if end - start > 1 or not is_third_person(start):
        return span
    while is_third_person(start - 2) and tokens[start - 1].lower() in ("or", "/", ","):
        start -= 2
    while is_third_person(end + 1) and tokens[end].lower() in ("or", "/", ","):
        end += 2
    is_choice = end - start > 1 and tokens[end - 2] != ","
    return Span(start, end) if is_choice else span


def _may_be_owned(word: str) -> bool:
    return (word[0].isalnum() or word in "$£€") and not _NOT_AFTER_A_POSSESSIVE.fullmatch(word)
