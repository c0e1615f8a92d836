"""A document's entities as a search sees them: its wording, a model's guesses, and decisions."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.entity_list import by_entity, name_of, owners_in
from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.decoding import decode_entities
from corefloop.annotation.house_rules.rule import Rules
from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Cluster, Clusters, Document, Span
from corefloop.corpus.entity_names import is_pronoun
from corefloop.corpus.name_parts import naming_part
from corefloop.corpus.terms.name_keys import key_of, without_legal_form
from corefloop.corpus.terms.named import (
    Group,
    Naming,
    bare,
    is_full_name,
    named_groups,
    with_words_before_and,
)

SHARED, LOCAL = "p-", "d-"  # How an id begins: any document can have it, or only one.
Mention = tuple[int, int, int, int, str]  # Its range of tokens, that of characters, and its text.
_LINKS = (0.55, 0.15, 0.15, 0.15)  # To a group's first mention, and to the three before.


class NamedEntity(NamedTuple):
    """
    Attributes:
        party: Its id across documents, before anyone has joined or parted it.
        names: The keys of its full names, and `keys` those of all else that it is called.
    """

    party: str
    name: str
    terms: list[str]
    names: list[str]
    keys: list[str]
    mentions: list[Mention]


def party_id(kind: str, *parts: str) -> str:
    """A hash, so that a decision about a party holds none of a document's words."""
    return kind + hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]


def named_entities(
    document: Document, guessed: Clusters, known: Decisions, rules: Rules = ()
) -> list[NamedEntity]:
    """`guessed` are the model's entities under no answers, or none if it has not read the text."""
    groups = named_groups(document)
    if guessed:
        groups = _with_guesses(_aligned(document, groups, [*chain(*guessed)]), guessed)
    if known.marks or known.guesses or known.readings or known.model_saves or rules:
        groups = _aligned(document, groups, [*known.model_labelled, *known.guesses, *known.marks])
        constraints = constraints_of(known)
        scores = _as_scores(groups, constraints).under(rules, document)
        entities = by_entity(owners_in(known, decode_entities(scores, constraints)))
    else:
        entities = {known.unused_id(min(group)): tuple(sorted(group)) for group in groups}
    said = {span: naming for group in groups for span, naming in group.items()}
    described = (_described(document, known, *entity, said) for entity in entities.items())
    return sorted(filter(None, described), key=lambda entity: entity.mentions[0])


def _aligned(document: Document, groups: list[Group], spans: Collection[Span]) -> list[Group]:
    """A mention takes the edges of the one among `spans` that has the same words at its core."""
    exact, by_core = set(spans), {_core(document, span): span for span in spans}

    def moved(span: Span) -> Span:
        other = span if span in exact else by_core.get(_core(document, span), span)
        return span if other in own else other

    own = {span for group in groups for span in group}
    return [{moved(span): naming for span, naming in group.items()} for group in groups]


def _core(document: Document, span: Span) -> Span:
    words = bare(document.tokens, span)
    is_short = words.end - words.start < 3
    return words if is_short else bare(document.tokens, naming_part(document.tokens, words))


def _with_guesses(groups: list[Group], guessed: Clusters) -> list[Group]:
    """The model adds mentions and joins groups, but never two that each have a name or a term."""
    owners = {span: number for number, group in enumerate(groups) for span in group}
    for cluster in guessed:
        met = Counter(owners[span] for span in cluster if span in owners).most_common()
        if not met:
            groups.append({})
        number = met[0][0] if met else len(groups) - 1
        for other, count in met[1:]:
            shared = {*groups[number].values()} & {*groups[other].values()}
            if 2 * count > len(groups[other]) and not shared & {Naming.NAME, Naming.TERM}:
                owners |= dict.fromkeys(groups[other], number)
                groups[number] |= groups[other]
                groups[other] = {}
        groups[number] |= {span: Naming.NONE for span in cluster if span not in owners}
    return list(filter(None, groups))


def _as_scores(groups: Iterable[Group], constraints: Constraints) -> Scores:
    """So that decisions bear on these groups exactly as they do on a model's guesses."""
    links: dict[Span, Sequence[Span]] = {}
    for group in groups:
        spans = sorted(span for span in group if not constraints.rejects(span))
        links |= {span: spans[:1][:n] + spans[max(0, n - 3) : n] for n, span in enumerate(spans)}
    index = {span: row for row, span in enumerate(sorted(links))}
    antecedents = np.full((len(index), len(_LINKS)), NO_CANDIDATE)
    for span, row in index.items():
        antecedents[row, : len(links[span])] = [index[other] for other in links[span]]
    chances = (antecedents != NO_CANDIDATE) * np.array(_LINKS, np.float32)
    chances /= np.maximum(chances.sum(axis=1, keepdims=True), _LINKS[0])
    return Scores(tuple(index), antecedents, chances, np.ones(len(index), np.float32), True)


def _described(
    document: Document, known: Decisions, entity: str, mentions: Cluster, said: Group
) -> NamedEntity | None:
    """None if it has only pronouns."""
    words: dict[Naming, dict[str, str]] = {naming: {} for naming in Naming}  # By key.
    perhaps = []
    for span in mentions:
        if (naming := said.get(span, Naming.NONE)) is not Naming.NONE:
            text = " ".join(document.words(_core(document, span)).split())
            words[naming].setdefault(key_of(text), text)
        if naming is Naming.NAME and (longer := with_words_before_and(document.tokens, span)):
            perhaps.append(key_of(document.words(longer)))
    names, terms, others = words[Naming.NAME], words[Naming.TERM], words[Naming.CAPITALS]
    if not (names or terms or others):
        text, _, span = name_of(document, Decisions(), entity, mentions)
        others |= {} if is_pronoun(document, span) else {key_of(document.words(span)): text}
    ranked = sorted(names, key=lambda key: key == without_legal_form(key))
    typed = known.entities[entity].name if entity in known.entities else ""
    if is_full_name(typed.split()):
        ranked.insert(0, key_of(typed))
    name = typed or next(iter([*map(names.get, ranked), *terms.values(), *others.values()]), None)
    if not name:
        return None
    own = next(iter([*terms, *others]), entity)
    return NamedEntity(
        party_id(SHARED, ranked[0]) if ranked else party_id(LOCAL, document.id, own),
        name,
        list(terms.values()),
        ranked,
        [*terms, *others, *perhaps, *[key_of(typed)] * bool(typed)],
        [(*span, *document.characters(span), document.words(span)) for span in mentions],
    )
