"""What an English pronoun is doing where it stands, as far as the words around it tell."""

import re
from collections.abc import Sequence

from corefloop.common.words import word_set
from corefloop.corpus.document import Span
from corefloop.corpus.name_parts import QUOTES
from corefloop.corpus.resolving import verbs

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
_HIS_OR_HER = (("and", "his"), ("and", "their"))
# After these verbs, "her" can be an object although a noun or an adjective follows.
_GIVING = re.compile(
    "gave|given|paid|lent|den(y|ies|ied|ying)|(giv|refus|ow|promis|guarante|caus)(e|es|ed|ing)"
    "|(offer|award|grant|allow|afford|pay|lend|wish)(e?s|ed|ing)?"
)
_TWO_OBJECTS = re.compile(
    "told|sent|sold|taught|brought|bought|cost|shown|charged?|wr[io]te"
    "|(tell|send|sell|teach|bring|buy|show|hand|ask|call|email|appoint|elect)(e?s|ed|ing)?"
)
_CAUSING = re.compile(
    "made|making|saw|seen|found|kept|left|held|had|got|letting|leav(es?|ing)|declar(es?|ed|ing)"
    "|(let|make|help|see|hear|watch|find|keep|consider|want|get)(e?s|e?d|ing)?"
)
_GIVEN = word_set(
    "compensation damages money cash interest access permission leave bail asylum custody credit "
    "advice help assistance support information notice time work employment maintenance alimony "
    "treatment protection relief entry admission instructions directions luck pain harm distress"
)
_OWNED = word_set(
    "mother father parents husband wife son daughter children brother sister family friend lawyer "
    "counsel solicitor doctor employer manager application appeal request claim complaint name"
)
_ALSO_ADVERBS = word_set("back home first last late more most well down one two three later")
_TIME = re.compile("week|month|year|night|day|morning|evening|time|[a-z]+day")


def is_replaceable(words: Sequence[str]) -> bool:
    """Whether a name can stand for these words. None can for "herself", or for "that"."""
    forms = [word.lower() for word in words if word.lower() not in ("or", "/", ",")]
    return bool(forms) and all(_PERSONAL.fullmatch(w) or _POSSESSIVE.fullmatch(w) for w in forms)


def is_possessive(
    tokens: Sequence[str], span: Span, *, opens_a_mention: bool, follows_its_entity: bool
) -> bool | None:
    """None where it cannot be told, as in "they found her guilty" and "they found her key".

    Args:
        follows_its_entity: Whether the last mention before it in the sentence has its entity.
            After a verb, an object would then be "herself".
    """
    words = [word.lower() for word in tokens[slice(*span)]]
    if words != ["her"]:
        return is_replaceable(words) and any(map(_POSSESSIVE.fullmatch, words))
    verb = tokens[span.start - 1].lower() if span.start else ""
    word, after, *_ = *(word.lower() for word in tokens[span.end : span.end + 2]), ".", "."
    if not _may_be_owned(after if word.endswith("ly") and verbs.is_adverb(word) else word):
        return None if word in QUOTES or (word, after) in _HIS_OR_HER else False
    if word in ("last", "next", "every") and _TIME.fullmatch(after):
        return False
    if word == "own" or follows_its_entity or not verb.isalpha():
        return True
    if _GIVING.fullmatch(verb) and word in _GIVEN and after != "claim":
        return False
    if _CAUSING.fullmatch(verb) and word in verbs.BARE and verb.startswith(("let", "ma", "help")):
        return False
    is_open = word in _ALSO_ADVERBS or any(
        kind.fullmatch(verb) for kind in (_GIVING, _CAUSING, _TWO_OBJECTS)
    )
    return True if opens_a_mention or not is_open or word in _OWNED else None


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
