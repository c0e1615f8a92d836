"""The mentions that can name an entity, best first. The rules here are for English."""

import re
from collections import defaultdict
from typing import NamedTuple

from corefloop.common.words import word_set
from corefloop.corpus.document import Cluster, Document, Span
from corefloop.corpus.languages import ENGLISH
from corefloop.corpus.name_parts import (
    ARTICLES,
    POSSESSIVE_MARKS,
    is_proper_name,
    naming_part,
)
from corefloop.corpus.name_parts import QUOTES as QUOTES
from corefloop.corpus.neutral import names as neutral
from corefloop.corpus.person_names import person_name
from corefloop.corpus.pronouns import PRONOUN_KINDS

QUANTIFIERS = word_set("each every either neither any no all another one")
_NO_NAMES = frozenset((*PRONOUN_KINDS, "who", "whom", "whose", "which", "or", "/", ","))
_NO_WORDING = ARTICLES | POSSESSIVE_MARKS | {"this"}
_FORMS_OF_ADDRESS = word_set("sir madam doctor professor counsel judge officer mum mom dad") | {
    "your honor",
    "your honour",
}
_LIST_MARKER = re.compile(r"\(([a-z]|[ivx]+)\)", re.I)
_BEFORE_A_HEADING = re.compile(r"(?:\A|\n)[ \t#]*(?:\d[\d.]*|[A-Z]\.|[IVX]+\.)?[ \t]*\Z")
_AFTER_A_HEADING = re.compile(r"[ \t]*\r?\n\s*[^a-z\s]")
_LONGEST_DESCRIPTION, _LONGEST_NAME = 10, 16  # Tokens.


class Name(NamedTuple):
    """
    Attributes:
        words: The part of `mention` that names, without an apposition or an address.
        peers: All the entity's mentions that name it in the same words, in reading order.
    """

    mention: Span
    words: Span
    peers: Cluster


def names_of(document: Document, entity: Cluster) -> list[Name]:
    """One for each mention that is no pronoun. The best is the first full name or defined term."""
    if document.language != ENGLISH:
        best = neutral.naming_span(document, entity)
        return [Name(best, best, (best,))] if best else []
    is_group = any(_kind(document, span) == PRONOUN_KINDS["they"] for span in entity)
    parts = {
        mention: naming_part(document.tokens, mention, is_group=is_group)
        for mention in entity
        if _can_name(document, mention)
    }
    alike = defaultdict(list)
    for mention, words in parts.items():
        if _can_name(document, words):
            alike[wording(document, words)].append(mention)
    names = [
        Name(mention, parts[mention], peers)
        for peers in map(tuple, alike.values())
        for mention in peers
    ]
    names.sort(key=lambda name: _rank(document, name))
    fuller = next((name for name in names if _is_fuller(document, name, names[0])), None)
    return sorted(names, key=lambda name: name is not fuller)


def naming_span(document: Document, entity: Cluster) -> Span | None:
    """The best of `names_of`, from the start of its mention."""
    names = names_of(document, entity)
    return Span(names[0].mention.start, names[0].words.end) if names else None


def wording(document: Document, span: Span) -> tuple[str, ...]:
    """The same for `the "Seller"`, "SELLER" and "The Seller's"."""
    words = [word.lower() for word in document.tokens[slice(*span)]]
    kept = (word.rstrip(".") for word in words if word not in _NO_WORDING)
    return tuple(word for word in kept if any(map(str.isalnum, word))) or tuple(words)


def is_name(document: Document, span: Span) -> bool:
    return is_proper_name(document.tokens[slice(*span)])


def is_too_long(document: Document, span: Span) -> bool:
    longest = _LONGEST_NAME if is_name(document, span) else _LONGEST_DESCRIPTION
    return span.end - span.start > longest


def is_variable(document: Document, span: Span) -> bool:
    """Whether it stands for any one of several, as "each Party" and "the other Party" do."""
    words = [word for word in document.tokens[slice(*span)] if word not in POSSESSIVE_MARKS]
    lower = [word.lower() for word in words] or [""]
    is_titled = len(words) > 2 and words[-2][:1].isupper()  # "the Labour Party"
    is_a_party = lower[-1] == "party" and "third" not in lower and not is_titled
    return lower[0] in QUANTIFIERS or "other" in lower[:2] or is_a_party


def is_heading(document: Document, span: Span) -> bool:
    """Whether it has a line to itself, but for a number."""
    text, (start, end) = document.surface[0], document.characters(span)
    before = text[max(0, start - 20) : start]
    return bool(_AFTER_A_HEADING.match(text, end) and _BEFORE_A_HEADING.search(before))


def is_pronoun(document: Document, span: Span) -> bool:
    if document.language != ENGLISH:
        return neutral.is_pronoun_like(document, span)
    return _kind(document, span) is not None


def is_abbreviation(document: Document, span: Span) -> bool:
    """Whether it is "US" or "IT" among words in lower case, and so no pronoun."""
    return document.words(span) in ("US", "IT") and not is_among_capitals(document, span)


def is_list_marker(document: Document, span: Span) -> bool:
    """Whether it numbers a clause, as "(i)" and "(h)" do."""
    start, end = document.characters(span)
    return bool(_LIST_MARKER.fullmatch(document.surface[0], max(0, start - 1), end + 1))


def is_among_capitals(document: Document, span: Span) -> bool:
    """Whether it stands in a run of capitals, as a contract's disclaimers do."""
    before = document.tokens[max(0, span.start - 2) : span.start]
    after = document.tokens[span.end : span.end + 2]
    around = " ".join((*before, *after))
    return document.words(span).isupper() and around.isupper()


def _can_name(document: Document, span: Span) -> bool:
    has_words = not _NO_NAMES.issuperset(map(str.lower, document.tokens[slice(*span)]))
    return (has_words or is_abbreviation(document, span)) and not is_list_marker(document, span)


def _kind(document: Document, span: Span) -> int | None:
    is_one_word = span.end - span.start == 1
    return PRONOUN_KINDS.get(document.tokens[span.start].casefold()) if is_one_word else None


def _rank(document: Document, name: Name) -> tuple:
    words = name.words
    return (
        is_too_long(document, words),
        is_variable(document, words),
        "@" in document.words(words) or is_heading(document, name.mention),
        document.words(words).lower() in _FORMS_OF_ADDRESS,
        not is_name(document, words),
        words.end - words.start > 1 and document.words(words).isupper(),
        name.mention,
    )


def _is_fuller(document: Document, name: Name, best: Name) -> bool:
    """As "Ansel Drury" is beside "Drury" or "Mr Drury"."""
    if name.peers is best.peers or document.words(name.words).isupper():
        return False
    full, short = (person_name(document.tokens[slice(*one.words)]) for one in (name, best))
    if not full or not short or not is_name(document, name.words):
        return False
    return {*short.words} < {*full.words} and len(full.words) <= 4
