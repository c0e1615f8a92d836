"""What changed in a document's entities since a client last looked.

A long document has tens of thousands of mentions, and a save changes a few hundred.
"""

import threading
from dataclasses import dataclass
from secrets import token_urlsafe
from typing import NamedTuple

from cachetools import LRUCache

from corefloop.annotation.answers.save import Source
from corefloop.annotation.decisions.entity_list import EntityName, by_entity, name_of, source_of
from corefloop.annotation.decisions.state import Decisions
from corefloop.corpus.document import Document, Span
from corefloop_pipelines.queries.leasing import Guesses

_MENTIONS_REMEMBERED = 1_000_000


class ShownMention(NamedTuple):
    """`group` is its decided entity, if only the model's guess makes that a part of `entity`."""

    span: Span
    entity: str
    source: Source
    is_sure: bool
    group: str


@dataclass(frozen=True)
class Changes:
    """Since the view asked for. If that has been forgotten, they are everything: `is_whole`."""

    view: str
    is_whole: bool
    mentions: list[ShownMention]
    removed: list[Span]
    entities: dict[str, EntityName]


class _View(NamedTuple):
    document_id: str
    decisions: Decisions
    owners: dict[Span, str]
    ruled: frozenset[Span] = frozenset()


class Views:
    """`sure_above` is the probability beyond which the model counts as sure of a link."""

    def __init__(self, sure_above: float) -> None:
        self._sure_above = sure_above
        self._lock = threading.Lock()
        self._views: LRUCache[str, _View] = LRUCache(
            _MENTIONS_REMEMBERED, getsizeof=lambda view: len(view.owners) + 1000
        )

    def changes(
        self, document: Document, known: Decisions, guesses: Guesses, since: str | None
    ) -> Changes:
        owners, token = guesses.owners, token_urlsafe(9)
        with self._lock:
            found = self._views.pop(since, None) if since else None
            self._views[token] = _View(document.id, known, owners, guesses.ruled)
        is_whole = found is None or found.document_id != document.id
        _, decided, shown, ruled = (
            _View("", Decisions(), {}) if found is None or is_whole else found
        )
        moved = [span for span, entity in owners.items() if shown.get(span) != entity]
        marks, old = known.marks, decided.marks
        marked = [span for span, mark in marks.items() if old.get(span) is not mark]
        marked += () if ruled is guesses.ruled else ruled ^ guesses.ruled
        marked += known.model_labelled ^ decided.model_labelled
        changed = sorted(owners.keys() & {*moved, *marked, *(old.keys() - marks.keys())})
        removed = list(shown.keys() - owners.keys())
        touched = {*map(owners.get, moved), *map(shown.get, moved + removed)}
        touched |= {entity for entity, *_ in _named(known) ^ _named(decided)}
        members = by_entity({span: entity for span, entity in owners.items() if entity in touched})

        def shown_mention(span: Span) -> ShownMention:
            entity, group = owners[span], known.entity_of(span) or ""
            is_sure = guesses.sureness.get(span, 0) > self._sure_above
            return ShownMention(
                span,
                entity,
                source_of(known, span, guesses.ruled),
                is_sure,
                group * (group != entity),
            )

        return Changes(
            token,
            is_whole,
            list(map(shown_mention, changed)),
            removed,
            {entity: name_of(document, known, entity, spans) for entity, spans in members.items()},
        )


def _named(known: Decisions) -> set[tuple[str, str, str]]:
    return {(entity, r.name, r.type) for entity, r in known.entities.items() if r.named_by}
