"""Entities of one document that have one name, and so may be one entity."""

from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

from corefloop.annotation.decisions.entity_list import name_of
from corefloop.annotation.decisions.state import Decisions
from corefloop.corpus.document import Document, Span
from corefloop.corpus.entity_names import ARTICLES, is_pronoun
from corefloop.corpus.terms.name_keys import key_of
from corefloop_pipelines.queries.pool_documents import PoolDocuments


class Namesake(NamedTuple):
    entity: str
    name: str
    mentions: int
    named_after: Span


_FOUND: WeakKeyDictionary[Decisions, list[list[Namesake]]] = WeakKeyDictionary()


def namesakes(pool: PoolDocuments) -> list[tuple[str, int, list[Namesake]]]:
    """Each group, its largest entity first, with its document and that one's version."""
    found = []
    for name, state in pool.answers.states().items():
        if len((known := state.decisions).entities) > 1:
            if known not in _FOUND:
                _FOUND[known] = namesakes_in(pool.workspace.documents.unlabelled(name), known)
            found += [(name, state.version, group) for group in _FOUND[known]]
    return found


def namesakes_in(document: Document, known: Decisions) -> list[list[Namesake]]:
    """Only typed names and capitalised ones count: a text has many a "the notice"."""
    groups = defaultdict(list)
    for entity in filter(known.is_confirmed, known.entities):
        record = known.entities[entity]
        name, _, span = name_of(document, known, entity, tuple(sorted(record.members)))
        words = name.split()
        words = words[1:] if words[1:] and words[0].casefold() in ARTICLES else words
        is_name = words and not words[-1].islower() and not is_pronoun(document, span)
        if record.name or is_name:
            namesake = Namesake(entity, name, len(record.members), span)
            groups[key_of(" ".join(words)) or name].append(namesake)
    return [
        sorted(group, key=lambda one: (-one.mentions, one.named_after))
        for _, group in sorted(groups.items())
        if len(group) > 1
    ]
