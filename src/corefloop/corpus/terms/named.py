"""All that a document calls by a name or a term, as far as its wording alone shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from corefloop.common.words import word_set
from corefloop.corpus.document import Document, Span
from corefloop.corpus.name_parts import ARTICLES, POSSESSIVE_MARKS, PREPOSITIONS
from corefloop.corpus.person_names import person_name
from corefloop.corpus.terms.definitions import QUOTES
from corefloop.corpus.terms.entities import defined_entities
from corefloop.corpus.terms.name_keys import ROLES, key_of, without_legal_form
from corefloop.corpus.terms.proper_names import (
    has_legal_form,
    is_capitalised,
    is_organisation,
    names_in,
)

_LONGEST = 16  # Tokens.
_BEFORE = ARTICLES | QUOTES | {"this"}
_AFTER = POSSESSIVE_MARKS | QUOTES | {",", ";", "."}
_DETERMINERS = word_set("a an this any each such all no its their")
_OPENINGS = PREPOSITIONS | word_set("dear hi hello cc thanks regards sincerely")
_LABELS = word_set("name title date signature attention attn president officer ceo cfo witness")


class Naming(Enum):
    NAME = auto()  # A company's or a person's: it means the same in another document.
    TERM = auto()  # The mention that defines a term.
    CAPITALS = auto()  # Any other capitalised words: a first name, a product, a heading.
    NONE = auto()


Group = dict[Span, Naming]  # One entity's mentions.


def named_groups(document: Document) -> list[Group]:
    """The defined entities, and the other names. A short name joins the one that it shortens."""
    tokens, groups = document.tokens, defaultdict[str, Group](dict)
    taken: dict[int, tuple[Span, Group]] = {}
    for entity in (defined := defined_entities(document, unused_parties=True)):
        group = groups[key := key_of(document.words(bare(tokens, entity.name or entity.terms[0])))]
        group |= dict.fromkeys(entity.uses, Naming.NONE) | dict.fromkeys(entity.terms, Naming.TERM)
        if entity.name:  # A form may have only "[Company Name]".
            group[entity.name] = Naming.NONE if ROLES.issuperset(key.split()) else Naming.NAME
        taken |= {at: (span, group) for span in entity.mentions for at in range(*span)}
    terms = {key for key, group in groups.items() if Naming.NAME not in group.values()}
    lower = frozenset(filter(str.islower, set(tokens)))
    ends = (bare(tokens, term).end for entity in defined for term in entity.terms)
    common = lower | {key_of(tokens[end - 1]) for end in ends}
    for span in _capitalised(document):
        words, met = tokens[slice(*span)], [taken[at] for at in range(*span) if at in taken]
        # "Norrel Holdings, Inc." is no use of the term "Norrel". Any other use stays as it is.
        if met and (
            not has_legal_form(words)
            or any(use in group and group[use] is not Naming.NONE for use, group in met)
            or any(span.within(use) for use, _ in met)
        ):
            continue
        key, before = key_of(document.words(span)), tokens[max(0, span.start - 1)].lower()
        if not key or key in terms or (before != "the" if key in ROLES else key in lower):
            continue
        for use, group in met:
            group.pop(use, None)
        is_described = before in _DETERMINERS or (before == "the" and not is_organisation(words))
        is_name = is_full_name(words, common) and not is_described
        groups[key][span] = Naming.NAME if is_name else Naming.CAPITALS
    return _with_short_names(groups)


def is_full_name(words: Sequence[str], common: frozenset[str] = frozenset()) -> bool:
    """Whether they can only be one company's or person's. `common` words are no sign of that."""
    key = key_of(" ".join(words))
    own = [w for w in without_legal_form(key).split() if w not in ROLES and w not in common]
    if is_organisation(words):
        return bool(own) or (has_legal_form(words) and words[-1] != "LIMITED")
    is_worded = own == key.split() and "".join(own).isalpha()
    return is_worded and 1 < len(own) < 5 and bool(person_name(words))


def bare(tokens: Sequence[str], span: Span) -> Span:
    """Without an article, quotation marks and a possessive."""
    start, end = span
    while end - start > 1 and tokens[start].lower() in _BEFORE:
        start += 1
    while end - start > 1 and tokens[end - 1] in _AFTER:
        end -= 1
    return Span(start, end)


def with_words_before_and(tokens: Sequence[str], name: Span) -> Span | None:
    """The wording cannot tell "Ash and Elm Ltd" from "Mara Quill and Norrel Ltd"."""
    start = name.start - 1
    if start < 1 or tokens[start].lower() != "and":
        return None
    while start > max(0, name.start - 4) and is_capitalised(tokens[start - 1]):
        start -= 1
    return Span(start, name.end) if start < name.start - 1 else None


def _capitalised(document: Document) -> Iterator[Span]:
    tokens, reached = document.tokens, 0
    capitalised = {t for t in set(tokens) if is_capitalised(t) and t.lower() not in _OPENINGS}
    for at, token in enumerate(tokens):
        if at >= reached and token in capitalised:
            start = at - (at > reached and tokens[at - 1].isdigit() and len(tokens[at - 1]) > 4)
            span = next(names_in(tokens, Span(start, min(at + _LONGEST, len(tokens)))), None)
            if span and span.start <= at:
                gaps = (n for n in range(at + 1, span.end) if _is_break(document, n))
                reached = next(gaps, span.end)
                is_adjective = tokens[reached - 1] in ("limited", "incorporated")
                yield bare(tokens, Span(span.start, reached - is_adjective))


def _is_break(document: Document, token: int) -> bool:
    """No name runs over a blank line, or into the labels of a block of signatures."""
    text, offsets = document.surface
    if not _LABELS.isdisjoint(map(str.lower, document.tokens[token - 1 : token + 1])):
        return True
    return text.count("\n", offsets[token - 1][1], offsets[token][0]) > 1


def _with_short_names(groups: dict[str, Group]) -> list[Group]:
    """As "Norrel" is of "Norrel, Inc.", and "Quill" of "Mara Quill", if of no other."""
    full = {key: group for key, group in groups.items() if Naming.NAME in group.values()}
    longer = defaultdict[str, list[str]](list)
    for key in full:
        base = without_legal_form(key)
        for short in {base, key.partition(" ")[0], *[key.rpartition(" ")[2]] * (base == key)}:
            longer[short] += [key] * (short != key and short not in ROLES)
    for short, keys in longer.items():
        keys = [key for key in keys if without_legal_form(key) == short] or keys
        is_party = short in full and Naming.TERM in full[short].values()
        if len(keys) == 1 and short in groups and keys[0] in groups and not is_party:
            groups[keys[0]] |= groups.pop(short)
    return [group for group in groups.values() if group]
