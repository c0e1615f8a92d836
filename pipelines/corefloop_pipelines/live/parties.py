"""Finding a company or a person across documents, and giving exports the ids that they share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from corefloop.annotation.decisions.entity_list import name_of
from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.parties import LOCAL, SHARED, Mention, NamedEntity, named_entities
from corefloop.corpus.document import Document, EntityLabel
from corefloop.corpus.terms.name_keys import (
    ROLES,
    is_within,
    key_of,
    sure_words,
    without_legal_form,
)
from corefloop_pipelines.live.checks import Invalid
from corefloop_pipelines.live.entity_index import EntityIndex
from corefloop_pipelines.workspace.folder import Workspace

_ID = re.compile(f"(?:{SHARED}|{LOCAL})[0-9a-f]{{10}}")
_LONGEST, _CONTEXT = 300, 70  # Characters.
BY_NAME, BY_PART_OF_NAME, BY_TERM, LOOSELY, _NOT_AT_ALL = range(5)


class Move(NamedTuple):
    """A person's decision that `party` is `into`: in these documents, or with none in all."""

    id: str
    party: str
    into: str
    documents: list[str]
    by: str
    time: float


class Found(NamedTuple):
    """`party` is its id under people's decisions. `match` says how it fits the words."""

    document_id: str
    party: str
    entity: NamedEntity
    match: int

    def to_record(self) -> dict[str, Any]:
        fields, entity = ("token_start", "token_end", "start", "end", "text"), self.entity
        return {
            "document_id": self.document_id,
            "name": entity.name,
            "terms": entity.terms,
            "party": self.party,
            "mentions": [dict(zip(fields, mention, strict=True)) for mention in entity.mentions],
        }


def moves(workspace: Workspace) -> list[Move]:
    """Those that stand, oldest first."""
    latest = {one.subject: one for one in workspace.directives.after(0, "party")}
    return [
        Move(d.subject, **d.value, by=d.author, time=d.time) for d in latest.values() if d.value
    ]


def party_of(entity: NamedEntity, document_id: str, decided: Iterable[Move]) -> str:
    party = entity.party
    for move in decided:
        if party == move.party and document_id in (move.documents or [document_id]):
            party = move.into
    return party


def find(index: EntityIndex, words: str) -> list[Found]:
    """By a name, a term or an id. A party's documents come together, and the best fit first."""
    decided, words = moves(index.workspace), words.strip()
    is_id = bool(_ID.fullmatch(words))
    found = [] if is_id else _by_words(index, words, decided)
    joined = {move.into for move in decided if not move.documents}
    wanted = {one.party: one.match for one in found if one.match < BY_TERM and one.party in joined}
    listed = {(one.document_id, one.entity.mentions[0][0]) for one in found}
    for party, match in ({words: BY_NAME} if is_id else wanted).items():
        for name, entity in _by_id(index, party, decided):
            if (name, entity.mentions[0][0]) not in listed:
                found.append(Found(name, party, entity, match))
    parties = defaultdict(list)
    for one in found:
        parties[one.party].append(one)
    return [one for party in sorted(parties.values(), key=_rank) for one in party]


def _rank(party: list[Found]) -> tuple[bool, int, int]:
    """One that is only named in passing comes after the parties to a contract."""
    is_in_passing = all(one.match > BY_NAME and not one.entity.terms for one in party)
    return is_in_passing, min(one.match for one in party), -len(party)


def documents_naming(index: EntityIndex, words: str) -> set[str]:
    """Not those that only have such a term, as "the Lease". Any words will do, even none."""
    with suppress(Invalid):
        found = find(index, words) if len(key_of(words)) > 1 else ()
        return {one.document_id for one in found if _is_named(one.entity)}
    return set()


def _is_named(entity: NamedEntity) -> bool:
    is_described = entity.name in entity.terms or entity.name.rpartition(" ")[2].islower()
    return bool(entity.names) or not is_described


def _by_words(index: EntityIndex, words: str, decided: list[Move]) -> list[Found]:
    """What fits only loosely is listed for a document in which nothing fits better."""
    if len(words) > _LONGEST or not (key := key_of(words)):
        raise Invalid(f"Give a name or a term to find, of up to {_LONGEST} characters.")
    match = partial(_match, key, without_legal_form(key))
    fitting = index.entities(lambda entity: match(entity) < _NOT_AT_ALL, sure_words(key), key)
    found = [Found(name, party_of(one, name, decided), one, match(one)) for name, one in fitting]
    better = {one.document_id for one in found if one.match < LOOSELY}
    return [one for one in found if one.match < LOOSELY or one.document_id not in better]


def _match(key: str, base: str, entity: NamedEntity) -> int:
    """A search for "Norrel" lists "Norrel Holdings, Inc.", and one for "Norrel, Inc." does not."""
    names, every = entity.names, (*entity.names, *entity.keys)
    if key in ROLES:
        return BY_TERM if key in every else _NOT_AT_ALL
    if key in names or key in map(without_legal_form, names) or names == [base]:
        return BY_NAME
    if key == base and any(is_within(key, name) for name in names):
        return BY_PART_OF_NAME
    if key in entity.keys:
        return BY_TERM
    is_loose = any(
        is_within(key, one) if " " in key else one.startswith(f"{key} ") for one in every
    )
    return LOOSELY if is_loose or (not names and base in entity.keys) else _NOT_AT_ALL


def _by_id(index: EntityIndex, party: str, decided: list[Move]) -> list[tuple[str, NamedEntity]]:
    sources = {party: None}
    for move in reversed(decided):
        sources |= {move.party: None} if move.into in sources else {}
    parted = {move.into for move in decided if move.documents}  # No entity has such an id itself.
    return [
        (name, entity)
        for source in sources
        if source not in parted
        for name, entity in index.with_id(source)
        if party_of(entity, name, decided) == party
    ]


def in_context(text: str, mention: Mention) -> tuple[str, str]:
    """The whole words before and after it, on one line."""
    _, _, start, end, _ = mention
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    before = re.sub(r"^\S*\s+", "", before) if start > _CONTEXT else before
    after = re.sub(r"\s+\S*$", "", after) if end + _CONTEXT < len(text) else after
    return re.sub(r"\s+", " ", before), re.sub(r"\s+", " ", after)


def with_parties(index: EntityIndex, corpus: Iterable[Document]) -> Iterator[Document]:
    """An entity gets the id of the party that has most of its mentions, if others can share it.

    A document that the index does not cover has gold, which then takes the model's place.
    """
    decided, nothing = moves(index.workspace), Decisions()
    joined, indexed = {move.into for move in decided}, defaultdict(list)
    for name, entity in index.entities(lambda _: True):
        indexed[name].append(entity)
    for document in corpus:
        clusters, owners = document.clusters or (), dict[tuple[int, int], str]()
        for entity in indexed.get(document.id) or named_entities(document, clusters, nothing):
            party = party_of(entity, document.id, decided)
            shared = party if party.startswith(SHARED) or party in joined else ""
            owners |= {(start, end): shared for start, end, *_ in entity.mentions}
        votes = (Counter(owners[span] for span in c if span in owners) for c in clusters)
        if not any(ids := [max(vote, key=vote.__getitem__, default="") for vote in votes]):
            yield document
            continue
        labels = document.entities or (
            EntityLabel(
                nothing.unused_id(c[0]), name_of(document, nothing, "", c).name, "", ("",) * len(c)
            )
            for c in clusters
        )
        named = tuple(label._replace(party=one) for label, one in zip(labels, ids, strict=True))
        yield document.labelled(clusters, document.confirmed, named)
