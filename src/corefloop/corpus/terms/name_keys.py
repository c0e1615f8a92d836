"""Comparing names across documents: "Norrel, Inc." and "NORREL INCORPORATED" have one key."""

import re
import unicodedata
from functools import lru_cache

from cleanco import prepare_default_terms

from corefloop.common.words import word_set

# These say what someone is, and not who.
ROLES = word_set(
    "party parties company corporation bank trust fund group partner partnership agency agent "
    "seller buyer purchaser supplier vendor customer client contractor provider distributor "
    "licensor licensee landlord tenant lessor lessee lender borrower employer employee officer "
    "president director manager counsel secretary owner operating parent holding new other third"
    " name insert consultant producer sponsor manufacturer reseller franchisee franchisor contract"
)
_SHORT_FORMS = {
    "limited liability company": "llc",
    "limited liability partnership": "llp",
    "limited partnership": "lp",
    "public limited company": "plc",
    "national association": "na",
    "incorporated": "inc",
    "corporation": "corp",
    "company": "co",
    "limited": "ltd",
    "private": "pvt",
    "aktiengesellschaft": "ag",
}
_LONG_FORM = re.compile(rf"(?<= )({'|'.join(_SHORT_FORMS)})\b")
_OPENING = re.compile(r"^(?:(?:the|this|mr|mrs|ms|miss|dr|prof) )+")
_ACCENT = re.compile("[\u0300-\u036f]")
_BETWEEN_INITIALS = re.compile(r"(?<=\b[^\W\d])[./ ]+(?=[^\W\d]\b)")
_BEFORE_A_TERM = re.compile(r"""(?i)(["“”'‘’`«„(]|\b(the|this|as|called)|after[,:]?)\s*\Z""")
_UNSURE = "|".join((r"\w", "and", *" ".join(_SHORT_FORMS).split(), *_SHORT_FORMS.values()))
_GAP = rf"(?:[\W_]++(?:{_UNSURE})\b){{0,4}}?[\W_]*+"  # Between two of a name's `sure_words`.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Each of these characters counts as a word.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


def _unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


@lru_cache(10_000)
def key_of(name: str) -> str:
    """Its words without case, accents, punctuation or a title, and with a short legal form."""
    bare = re.sub("['’]", "", _unaccented(" ".join(name.split())).casefold())
    words = (word for word in _WORD.findall(_BETWEEN_INITIALS.sub("", bare)) if word != "and")
    return _LONG_FORM.sub(lambda form: _SHORT_FORMS[form[0]], _OPENING.sub("", " ".join(words)))


_LEGAL_FORMS = {key_of(f"name {' '.join(form)}")[5:] for _, form in prepare_default_terms()}
_LEGAL_FORMS |= {"co ltd", "co inc", "na"}


def without_legal_form(key: str) -> str:
    words = key.split()
    cut = (at for at in range(1, len(words)) if " ".join(words[at:]) in _LEGAL_FORMS)
    return " ".join(words[: next(cut, None)])


def is_within(key: str, other: str) -> bool:
    """Whether its words follow one another in `other`, with or without that one's initials."""
    return f" {key} " in f" {other} " or f" {key} " in re.sub(r" \w(?= )", "", f" {other} ")


def sure_words(key: str) -> list[str]:
    """Those that every spelling of the name has."""
    first, *rest = without_legal_form(key).split()
    return [first, *(word for word in rest if word not in _SHORT_FORMS.values())]


def may_have(text: str, key: str, *, anyhow: bool = False) -> bool:
    """A quick test, which no text fails whose wording gives an entity that name or term.

    With `anyhow`, the words may be in lower case too, and a role need not be defined.
    """
    text = _unaccented(text)
    return any(
        anyhow or not (use[0].islower() or (key in ROLES and not _is_a_term(text, *use.span())))
        for use in _spellings(key).finditer(text)
    )


@lru_cache(10)
def _spellings(key: str) -> re.Pattern[str]:
    """Of its first words. The first letter stands apart, which lets the search skip to it."""
    words = _GAP.join("[./'’ ]{0,2}".join(word) for word in sure_words(key)[:4])
    if not key.isascii():
        return re.compile(words, re.IGNORECASE)
    return re.compile(rf"(?s)[{key[0]}{key[0].upper()}](?<![^\W_].)(?i:{words[1:]})(?![^\W_])")


def _is_a_term(text: str, start: int, end: int) -> bool:
    return (
        bool(_BEFORE_A_TERM.search(text, max(0, start - 60), start)) or ":" in text[end : end + 3]
    )
