"""Where sentences begin, by punctuation alone. spaCy keeps an abbreviation's stop in its token."""

import re
import unicodedata
from collections.abc import Sequence

_STOP = re.compile(r"[.!?…؟۔।॥։።]+")
_STOP_WITHOUT_A_SPACE = re.compile("[。！？｡]+")
PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|[\f\u2029]")
_QUOTES = frozenset("\"'")
_GERMAN_CLOSERS = frozenset("“«")
_LONGEST_ORDINAL = 2  # Digits, as in the German "am 3. Mai" and a clause's "12."


def sentence_starts(tokens: Sequence[str], gaps: Sequence[str]) -> list[int]:
    """`gaps` has the white space before each token."""
    starts = [0] if tokens else []
    stop = ""  # The last stop, while only closing marks have followed it.
    for index in range(1, len(tokens)):
        previous, token, gap = tokens[index - 1], tokens[index], gaps[index]
        if _STOP.fullmatch(previous) or _STOP_WITHOUT_A_SPACE.fullmatch(previous):
            stop = "" if previous == "." and _takes_a_stop(tokens, index - 2) else previous
        elif gaps[index - 1] or not (_closes(previous) or previous in _GERMAN_CLOSERS):
            stop = ""
        if gap:
            opens = token[0].isalnum() or _category(token) in ("Ps", "Pi", "Pd") or token in "\"'¿¡"
            ends = (stop and opens) or PARAGRAPH_BREAK.search(gap)
            is_start = ends and not token[0].islower()
        else:
            goes_on = _closes(token) or _STOP_WITHOUT_A_SPACE.fullmatch(token)
            is_start = _STOP_WITHOUT_A_SPACE.fullmatch(stop) and not goes_on
        if is_start:
            starts.append(index)
            stop = ""
    return starts


def _takes_a_stop(tokens: Sequence[str], index: int) -> bool:
    """Whether the token is an initial or an ordinal."""
    word = tokens[index] if index >= 0 else ""
    return (len(word) == 1 and word.isupper()) or (
        word.isdecimal() and len(word) <= _LONGEST_ORDINAL
    )


def _closes(token: str) -> bool:
    return token in _QUOTES or _category(token) in ("Pe", "Pf")


def _category(token: str) -> str:
    return unicodedata.category(token[0])
