"""Where the sentences of a tokenised English text begin."""

import re
from collections.abc import Sequence

from corefloop.corpus import abbreviations
from corefloop.corpus.abbreviations import OPENING_WORDS
from corefloop.corpus.neutral.sentences import PARAGRAPH_BREAK

_OPENERS = frozenset("\"'“‘([{«§")
_CLOSERS = frozenset("\"'”’)]}»")
_FULL_STOPS = frozenset(".!?。！？")
_FOOTNOTE = re.compile(r"\[|\d{1,3}|[⁰¹²³⁴-⁹*†‡]+")
_NUMBER = re.compile(r"[\d§#].*|[IVX]{2,}\.?|[A-Z]-?\d.*|[B-HJ-Z]\.?")
_ITEM = re.compile(r"[a-z]\.")
_COUNTER = r"(\d{1,3}(\. ?\d+)*[a-z]?|[a-z]|[ivx]{2,6})"
_CLAUSE_NUMBER = re.compile(
    rf"((section|article|clause|§) )?(\( )?{_COUNTER}( ?[.)])?( \( {_COUNTER} \))*", re.IGNORECASE
)
_LONGEST_CLAUSE_NUMBER = 24  # Characters.


def sentence_starts(tokens: Sequence[str], gaps: Sequence[str]) -> list[int]:
    """`gaps` has the white space before each token. A clause's number stays with its clause."""
    starts = [0] if tokens else []
    stop = None  # The last token that may end a sentence, while only its trappings have followed.
    for index in range(1, len(tokens)):
        previous = tokens[index - 1]
        if previous in _FULL_STOPS or has_own_stop(previous):
            stop = index - 1
        elif previous not in _CLOSERS and (gaps[index - 1] or not _FOOTNOTE.fullmatch(previous)):
            stop = None
        if not gaps[index]:
            continue
        is_break = PARAGRAPH_BREAK.search(gaps[index]) and not _runs_on(previous, tokens[index])
        if is_break or (stop is not None and _ends_sentence(tokens, starts[-1], stop, index)):
            if not _is_clause_number(tokens, starts[-1], index):
                starts.append(index)
            stop = None
    return starts


def is_doubtful_end(sentence: Sequence[str], following: str) -> bool:
    """Whether it ends in an abbreviation, and so may go on with the token `following`."""
    is_dotted = len(sentence) > 1 and sentence[-1] == "."
    return has_own_stop(sentence[-1]) or (is_dotted and _is_abbreviated(sentence[-2], following))


def has_own_stop(token: str) -> bool:
    """As "Inc." and "U.S." have."""
    return token.endswith(".") and token[0].isalpha()


def _is_abbreviated(word: str, following: str) -> bool:
    """Whether a full stop between these two is `word`'s own, as in "No. 4" and "Pty. Ltd."."""
    if word.lower() in abbreviations.BEFORE_A_NUMBER:
        return bool(_NUMBER.fullmatch(following))
    is_listed = word.lower() in abbreviations.OTHERS or word.lower() in abbreviations.LEADING
    return is_listed and word not in abbreviations.WORDS_TOO


def _ends_sentence(tokens: Sequence[str], start: int, stop: int, index: int) -> bool:
    """Whether the sentence from `start` ends with the mark at `stop`, before the token `index`."""
    mark, token = tokens[stop], tokens[index]
    word = mark[:-1] or (tokens[stop - 1] if stop else "")
    if has_own_stop(mark) or (mark == "." and _is_abbreviated(word, token)):
        is_opening = token.istitle() and token.lower() in OPENING_WORDS
        return is_opening and word.lower() not in abbreviations.LEADING
    if token[0].islower() and not _ITEM.fullmatch(
        token
    ):  # As in a chat, but not as in `"Why?" she asked`.
        is_chat = tokens[start][0].islower() or (mark == "." and token in OPENING_WORDS)
        return is_chat and stop == index - 1
    return token in _OPENERS or token[0].isalnum()


def _runs_on(previous: str, token: str) -> bool:
    """Whether a blank line falls inside a sentence, as at the end of a page."""
    if previous in ("the", "a", "an", "of", "to", "its"):
        return token[0].isalnum()
    return (previous == "," or previous.isalpha()) and token.isalpha() and token.islower()


def _is_clause_number(tokens: Sequence[str], start: int, end: int) -> bool:
    text = " ".join(tokens[start : min(end, start + _LONGEST_CLAUSE_NUMBER)])
    return len(text) <= _LONGEST_CLAUSE_NUMBER and bool(_CLAUSE_NUMBER.fullmatch(text))
