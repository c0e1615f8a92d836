"""A document's entities as people see them: decisions and guesses together, with ids and names."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from corefloop.annotation.answers.save import Source
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.decoding import decode_entities
from corefloop.annotation.entities import Entity
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Cluster, Document, EntityLabel, Span
from corefloop.corpus.entity_names import QUOTES, naming_span

_LONGEST_NAME = 80
_NAMED_AMONG = 100  # A party has thousands of mentions, and its name among the first.
_NO_QUOTES = dict.fromkeys(map(ord, QUOTES))
Owners = dict[Span, str]  # Each mention's entity.


class EntityName(NamedTuple):
    """`span` is the mention that the entity is named after, unless a person has named it."""

    name: str
    type: str
    span: Span


def owners_in(known: Decisions, entities: Iterable[Entity]) -> Owners:
    """For entities that were decoded under the decisions. A mention marked alone is added."""
    owners = _decided(known)
    for entity in entities:
        own = entity.identity.id if entity.identity else known.unused_id(entity.first)
        owners.update(dict.fromkeys(entity.members, own))
    return owners


def with_later_decisions(known: Decisions, earlier: Owners, before: Decisions) -> Owners:
    """`earlier` was decoded under `before`. Its guesses stay, but for those decided since."""
    owners = dict(earlier)
    if len(known.merged_into) > len(before.merged_into):
        owners = {span: known.find(entity) for span, entity in owners.items()}
    for reading in known.readings[len(before.readings) :]:
        first, end = reading.passage
        for span in [span for span in owners if first <= span[0] < end]:
            if span not in known.marks and reading.covers(span):
                del owners[span]
    changed = {span for span, mark in known.marks.items() if before.marks.get(span) is not mark}
    for span in changed | (before.marks.keys() - known.marks.keys()):
        if (entity := known.entity_of(span)) is None:
            owners.pop(span, None)
        else:
            owners[span] = entity
    return owners


def by_entity(owners: Mapping[Span, str]) -> dict[str, Cluster]:
    """In the order of their first mentions."""
    entities = defaultdict(list)
    for span in sorted(owners):
        entities[owners[span]].append(span)
    return {entity: tuple(spans) for entity, spans in entities.items()}


def source_of(known: Decisions, span: Span, ruled: Container[Span] = ()) -> Source:
    if mark := known.marks.get(span):
        return mark.source
    if span in ruled:
        return Source.RULE
    return Source.MODEL if span in known.model_labelled else Source.GUESSED


def name_of(document: Document, known: Decisions, entity: str, mentions: Cluster) -> EntityName:
    best = _best_name(document, mentions[:_NAMED_AMONG]) or naming_span(document, mentions)
    best = best or mentions[0]
    mention = next(span for span in mentions if span.start == best.start and span.end >= best.end)
    words = " ".join(document.words(best).translate(_NO_QUOTES).split()) or document.words(best)
    words = words if len(words) <= _LONGEST_NAME else words[: _LONGEST_NAME - 1] + "…"
    record = known.entities.get(entity)
    return EntityName((record and record.name) or words, record.type if record else "", mention)


def labelled_document(document: Document, known: Decisions, scores: Scores) -> Document:
    """With each entity's name and each mention's source, and with the mentions marked alone."""
    constraints = constraints_of(known)
    entities = by_entity(owners_in(known, decode_entities(scores, constraints)))
    labels = tuple(
        EntityLabel(
            entity, *name_of(document, known, entity, spans)[:2], _sources(known, spans, scores)
        )
        for entity, spans in entities.items()
    )
    confirmed = {
        *by_entity(_decided(known)).values(),
        *constraints.clusters(singletons=scores.singletons),
    }
    return document.labelled(tuple(entities.values()), tuple(confirmed), labels)


def _best_name(document: Document, mentions: Cluster) -> Span | None:
    """A heading's capitals serve only if the text has no other name."""
    plain = naming_span(document, tuple(s for s in mentions if not document.words(s).isupper()))
    is_name = plain and document.tokens[plain.end - 1][:1].isupper()
    return plain if is_name else naming_span(document, mentions)


def _sources(known: Decisions, spans: Iterable[Span], scores: Scores) -> tuple[str, ...]:
    return tuple(source_of(known, span, scores.ruling.grouped).value for span in spans)


def _decided(known: Decisions) -> Owners:
    confirmed = filter(known.is_confirmed, known.entities)
    return {span: entity for entity in confirmed for span in known.entities[entity].members}
