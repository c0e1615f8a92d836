"""Applying a save."""

from corefloop.annotation.answers.save import (
    Merge,
    Naming,
    Placement,
    Save,
    Settlement,
    Source,
    Tie,
)
from corefloop.annotation.decisions import rules
from corefloop.annotation.decisions.agreeing import agreed_ids, reconcile
from corefloop.annotation.decisions.reviews import place_clusters
from corefloop.annotation.decisions.rules import Author
from corefloop.annotation.decisions.state import Decisions, Reading, Role
from corefloop.corpus.document import Span


def apply_save(known: Decisions, number: int, save: Save) -> None:
    seen = number if save.based_on is None else save.based_on
    known.savers[number] = (save.annotator, seen)
    author = Author(number, save.annotator, seen, barred=rules.barred_spans(known, save.may_settle))
    if save.is_review:
        place_clusters(known, author, save)
    else:
        _apply_by_id(known, author, save)
    reconcile(known)


def _apply_by_id(known: Decisions, author: Author, save: Save) -> None:
    for settlement in save.settlements:
        _settle(known, author, settlement)
    for merge in save.merges:
        _merge(known, author, merge)
    ids = agreed_ids(known, author, save) | {t.entity: _tied(known, author, t) for t in save.ties}
    for span, entity, source in save.placements:
        _place(known, author, Placement(span, entity and ids.get(entity, entity), source))
    for naming in save.namings:
        _name(known, author, naming._replace(entity=ids.get(naming.entity, naming.entity)))
    if save.passage:
        _read(known, author, save.passage, save)


def _tied(known: Decisions, author: Author, tie: Tie) -> str:
    entity = known.entity_of(tie.span) or known.entity(tie.entity, author.answer)
    if not known.is_decided(tie.span):
        known.put(tie.span, entity, [author.support(Role.TIED, Source.ACCEPTED)])
    return entity


def _place(known: Decisions, author: Author, placement: Placement) -> None:
    span, source = placement.span, placement.source
    entity = placement.entity and known.entity(placement.entity, author.answer)
    if source is Source.GUESSED:
        if sent := placement.entity:  # The least id, so that the order of saves does not matter.
            known.guesses[span] = min(sent, known.guesses.get(span, sent))
        return
    rules.place(known, author, span, entity, author.support(Role.SAVED, source))


def _merge(known: Decisions, author: Author, merge: Merge) -> None:
    """Other saves never stand in its way: their mentions are still in the entities they chose."""
    entity, into = (known.entity(one, author.answer) for one in merge)
    against = rules.objections(known, entity, into) if entity != into else []
    members = known.entities[entity].members
    if standing := author.standing(s for s in against if s.role is not Role.SAVED):
        rules.dispute(known, author, min(members or known.entities[into].members), merge, standing)
    else:
        known.merge(entity, into)


def _name(known: Decisions, author: Author, naming: Naming) -> None:
    entity = known.entity(naming.entity, author.answer)
    record, support = known.entities[entity], author.support(Role.SAVED)
    for span in list(known.claims):
        rules.end_disputes(
            known,
            span,
            lambda old: (
                isinstance(old.claim, Naming)
                and known.find(old.claim.entity) == entity
                and (old.annotator == author.name or old.answer <= author.seen)
            ),
        )
    guessed = [span for span, other in known.guesses.items() if known.find(other) == entity]
    standing, parts = author.standing(record.named_by), (record.name, record.type)
    if set(standing) == set(record.named_by):  # What one of them left empty clashes with nothing.
        naming = Naming(entity, naming.name or record.name, naming.type or record.type)
        parts = (record.name or naming.name, record.type or naming.type)
    if parts == naming[1:]:
        known.rename(naming, (*record.named_by, support))
    elif standing and (record.members or guessed):
        rules.dispute(known, author, min(record.members or guessed), naming, standing)
    else:
        known.rename(naming, (support,))


def _read(known: Decisions, author: Author, passage: Span, save: Save) -> None:
    reading = Reading(passage, frozenset(save.exempt), author.support(Role.SAVED, Source.ACCEPTED))
    placed = {p.span for p in save.placements if p.source is not Source.GUESSED}
    rules.forget_claims(known, author, list(filter(reading.covers, known.claims)))
    for span in list(known.marked_within(passage)):
        if span not in placed and span not in reading.exempt:
            rules.place(known, author, span, None, reading.support)
    known.readings.append(reading._replace(exempt=reading.exempt | _not_applied(known, author)))


def _not_applied(known: Decisions, author: Author) -> set[Span]:
    """Mentions that the save has, and that have no mark since they are in dispute."""
    return {
        span
        for span, disputes in known.claims.items()
        if span not in known.marks and any(old.answer == author.answer for old in disputes)
    }


def _settle(known: Decisions, author: Author, settlement: Settlement) -> None:
    span, support = settlement.span, author.support(Role.TIED)
    claims = [old.claim for old in known.claims.get(span, ()) if old.answer == settlement.answer]
    rules.end_disputes(known, span, lambda old: old.answer == settlement.answer)
    for claim in claims if settlement.keeps_later else ():
        if isinstance(claim, Merge):
            rules.unite(known, author, *claim)
        elif isinstance(claim, Naming):
            known.rename(claim, (support,))
        elif not known.holds(claim):
            known.put(span, claim.entity, [support._replace(left=known.entity_of(span))])
