"""The names of companies and people, as far as capitals and legal forms show them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from corefloop.common.words import word_set
from corefloop.corpus.abbreviations import OPENING_WORDS
from corefloop.corpus.document import Span

# A comma may come before these, and little but another of them after.
_LEGAL_FORMS = word_set(
    "inc incorporated llc llp lllp lp ltd limited plc corp co gmbh ag sa sas sarl spa srl bv nv "
    "na ab oy oyj kk kg pty pte pvt bhd sdn pc pllc ulc"
)
_ORGANISATIONS = _LEGAL_FORMS | word_set(
    "corporation company bank trust fund university association partners partnership group "
    "holdings institute foundation society council authority agency"
)
_LINKING = word_set("of & - de du van von der la for")
# In a heading or in capitals, these look like the start of a name.
_NO_NAMES = (OPENING_WORDS - {"the", "i"}) | word_set(
    "and between among amongst whereas hereinafter agreement contract parties witnesseth "
    "recitals preamble exhibit section article now dated with having is made a an located whose"
)
_LONGEST = 16
_WORDS_REMEMBERED = 20_000


@lru_cache(_WORDS_REMEMBERED)
def plain(token: str) -> str:
    """The same for "L.L.C." and "llc"."""
    return token.replace(".", "").lower()


@lru_cache(_WORDS_REMEMBERED)
def is_capitalised(token: str) -> bool:
    """As "Norrel" and "iPayment" are."""
    return any(map(str.isupper, token[:2]))


def names_in(tokens: Sequence[str], stretch: Span) -> Iterator[Span]:
    """The longest runs of words that could each be one name, in reading order."""
    start = stretch.start
    while start < stretch.end:
        if not (is_capitalised(tokens[start]) or tokens[start].isdigit()):
            start += 1
            continue
        end = _name_end(tokens, start, min(stretch.end, start + _LONGEST))
        if any(is_capitalised(word) and word.lower() != "the" for word in tokens[start:end]):
            yield Span(start, end)
        start = max(end, start + 1)


def is_organisation(words: Sequence[str]) -> bool:
    return len(words) > 1 and any(plain(word) in _ORGANISATIONS for word in words)


def has_legal_form(words: Sequence[str]) -> bool:
    return len(key := name_key(words)) > 1 and key[-1] in _LEGAL_FORMS


def name_key(words: Sequence[str]) -> tuple[str, ...]:
    """The same however a name is capitalised or punctuated."""
    key = tuple(plain(word) for word in words if any(map(str.isalnum, word)))
    return key[1:] if key[:1] == ("the",) else key


def _name_end(tokens: Sequence[str], start: int, limit: int) -> int:
    end = start
    while end < limit:
        step = _step(tokens[start:end], tokens[end : min(end + 4, limit)])
        if not step:
            break
        end += step
    return end


def _step(name: Sequence[str], ahead: Sequence[str]) -> int:
    """How many of the tokens `ahead` carry the name on."""
    word, after = ahead[0], ahead[1] if ahead[1:] else ""
    if not name:
        return int(_is_name_word(word) or (word.isdigit() and _is_name_word(after)))
    if plain(word) in _LEGAL_FORMS:
        return 1
    if word in (",", ".") and plain(after) in _LEGAL_FORMS and is_capitalised(after):
        return 2
    if plain(name[-1]) in _LEGAL_FORMS and len(name) > 1:
        return int(word == "." and (after in (",", "(") or after.islower()))
    if name[-1] == ".":
        return 0
    if word == "(" and ahead[2:3] == (")",) and ahead[3:] and _is_name_word(ahead[3]):
        return 4  # Norrel (Europe) Limited
    if ahead[:2] == ("of", "the") and ahead[2:] and _is_name_word(ahead[2]):
        return 3
    if word in _LINKING and _is_name_word(after):
        return 2
    is_numbered = word.isdigit() and after == "," and len(word) < 3
    return int(is_numbered or (_is_name_word(word) and word != "The"))


def _is_name_word(word: str) -> bool:
    return is_capitalised(word) and word.lower() not in _NO_NAMES
