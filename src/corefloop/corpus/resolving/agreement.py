"""What must change around an English pronoun when a name takes its place."""

from collections.abc import Sequence

from corefloop.common.words import word_set
from corefloop.corpus.document import Span
from corefloop.corpus.name_parts import PREPOSITIONS
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.corpus.resolving import verbs

Changes = dict[int, str]  # The words, in lower case, that take the place of these tokens.
_CONTRACTIONS = {"'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_NEVER_SINGULAR = word_set("i you we they")
_NEGATIONS = word_set("n't not")
_DETERMINERS = word_set("a an the this that these those some any no my your his her its our their")
_OBJECTS = _DETERMINERS | word_set("me you him it us them")
_CONJUNCTIONS = word_set("and or but nor")
_ALSO_CONJUNCTIONS = word_set("after before")
_BEFORE_AN_OBJECT = (PREPOSITIONS - _ALSO_CONJUNCTIONS) | word_set(
    "let lets letting help helps helped helping make makes made making give gives gave given "
    "send sends sent owe owed pay paid offer offered grant grants granted"
)
_OPEN_A_QUESTION = word_set("what when where why how who which whom")
_OPEN_A_CLAUSE = _OPEN_A_QUESTION | _CONJUNCTIONS | word_set("if that so because unless while as")
_NEVER_A_VERB = _OBJECTS | _OPEN_A_CLAUSE | PREPOSITIONS | word_set("up out back here there")
_AFTER_A_PLURAL = word_set("guys two three people folks all both each")
_UNFINISHED = frozenset(("", *_CONJUNCTIONS, *_OPEN_A_QUESTION, "so", "then"))


def agreeing(
    tokens: Sequence[str], sentence: Span, pronoun: Span, is_plural: bool | None
) -> Changes | None:
    """None where the right form cannot be told. `is_plural` is of the name, if that is known."""
    words = [token.lower().replace("’", "'") for token in tokens[slice(*sentence)]]
    first, last = pronoun.start - sentence.start, pronoun.end - 1 - sentence.start
    if last >= len(words):
        return None
    changes = _changes(words, first, last, is_plural)
    return changes and {sentence.start + at: word for at, word in changes.items()}


def _changes(words: list[str], first: int, last: int, is_plural: bool | None) -> Changes | None:
    pronoun, following = words[last], _word(words, last + 1)
    if _is_a_set_phrase(words, first, last) or (following in _AFTER_A_PLURAL and not is_plural):
        return None
    changes: Changes = {}
    if following[:1] == "'" and following[1:].isalpha():
        if not (full := _expanded(following, words, last + 2)):
            return None
        words[last + 1] = changes[last + 1] = full
    if pronoun not in _NEVER_SINGULAR:
        return changes
    if _has_a_reflexive(words, last) and not (is_plural and pronoun == "they"):
        return None
    if (finite := _finite_verbs(words, last)) is None:
        return changes if is_plural and pronoun != "i" else None
    if finite and is_plural is None:
        return None
    return changes if is_plural else changes | {at: verbs.singular(words[at]) for at in finite}


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if 0 <= at < len(words) else ""


def _past_adverbs(words: Sequence[str], at: int) -> int:
    while verbs.is_adverb(_word(words, at)):
        at += 1
    return at


def _is_a_set_phrase(words: Sequence[str], first: int, last: int) -> bool:
    """As "thank you", ", you know," and ", isn't it?" are."""
    before, after = _word(words, first - 1), _word(words, last + 1)
    is_tag = after == "?" and _word(words, first - 2 - (before in _NEGATIONS)) == ","
    is_filler = after in ("know", "see", "mean") and _word(words, last + 2) == ","
    is_filler = is_filler and not before.isalpha()
    return before in ("thank", "ai") or after == "ai" or is_tag or is_filler


def _expanded(contraction: str, words: Sequence[str], after: int) -> str | None:
    """ "'d" is "had" or "would", and "'s" is "has" or "is", as the next word shows."""
    at = _past_adverbs(words, after)
    word = _word(words, at)
    if contraction == "'d":
        if "rather" in words[after:at]:
            return "would"
        if word == "better" or verbs.is_participle(word):
            return "had"
        return "would" if word in verbs.BARE and not verbs.may_be_a_participle(word) else None
    if contraction == "'s":
        if not verbs.may_be_a_participle(word):
            return "is"
        return "has" if word in ("been", "got", "had") or _word(words, at + 1) in _OBJECTS else None
    return _CONTRACTIONS.get(contraction)


def _has_a_reflexive(words: Sequence[str], at: int) -> bool:
    """ "I hurt myself" cannot become "Nora hurt myself"."""
    for word in words[at + 1 :]:
        if word == words[at]:
            break
        if (
            word.endswith(("self", "selves"))
            and PRONOUN_KINDS.get(word) == PRONOUN_KINDS[words[at]]
        ):
            return True
    return False


def _finite_verbs(words: Sequence[str], at: int) -> list[int] | None:
    """Those that agree with the pronoun, and would not with a singular name."""
    before = at - 1 - (_word(words, at - 1) in _NEGATIONS)
    previous = _word(words, before)
    if previous in verbs.MODALS or previous == "was" or previous in verbs.AUXILIARIES:
        opening = [word for word in words[:before] if word.isalpha() and len(word) > 1]
        is_first = not opening or not words[before - 1].isalpha() or opening[-1] in _UNFINISHED
        if is_first or words[-1] == "?":  # "Do you agree?"
            return [before] if previous in verbs.AUXILIARIES else []
    if previous in ("and", "or") and words[at] == "i" and _word(words, at - 2) != ",":
        is_past = verbs.is_past(_word(words, at + 1)) or _word(words, at + 1) in verbs.MODALS
        return [] if is_past else None  # In "Tom and I agree", the verb stays.
    verb = _past_adverbs(words, at + 1)
    word = _word(words, verb)
    if words[at] == "you" and (previous in _BEFORE_AN_OBJECT or _ends_a_phrase(words, at, verb)):
        return []
    if word in verbs.MODALS or word == "was" or verbs.is_past(word):
        return []
    if word in verbs.AUXILIARIES or (word in verbs.BARE and word not in verbs.TIMELESS):
        return _with_conjoined(words, verb)
    return None


def _ends_a_phrase(words: Sequence[str], at: int, following: int) -> bool:
    """Whether "you" is an object, as in "we tell you that" and "we told you"."""
    word, previous = _word(words, following), _word(words, at - 1)
    may_be_a_subject = not previous.isalpha() or previous in _OPEN_A_CLAUSE
    return not may_be_a_subject and (not word.isalpha() or word in _NEVER_A_VERB)


def _with_conjoined(words: Sequence[str], verb: int) -> list[int] | None:
    """All of "represent, warrant and agree". A verb further on may or may not be one of them."""
    found = [verb]
    for at in range(verb + 1, len(words)):
        if words[at] in _NEVER_SINGULAR - {"you"} or words[at] in verbs.MODALS:
            break
        if words[at] not in _CONJUNCTIONS and words[at] != ",":
            continue
        other = _past_adverbs(words, at + 1)
        if _word(words, other) in verbs.BARE or _word(words, other) in verbs.AUXILIARIES:
            if words[found[-1] + 1 : at] not in ([], [","]):
                return None
            found.append(other)
    return found
