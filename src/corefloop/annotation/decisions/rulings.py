"""What a settlement decided, restated as its author's own decisions.

A settlement only says which of two answers holds. Restated, it holds without either of them.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from corefloop.annotation.answers.save import (
    Merge,
    Naming,
    Placement,
    Save,
    Settlement,
    Source,
    Tie,
)
from corefloop.annotation.decisions.state import Decisions, Dispute
from corefloop.corpus.document import Span


def restated(
    blank: Save,
    disputes: Sequence[Dispute],
    before: Decisions,
    after: Decisions,
    leaving: Collection[int],
    unfit: Collection[Span],
) -> Save:
    """`blank`, with what became of `disputes`. It is to hold without the answers `leaving`.

    An entity's id may change without those, so the entity is known by another of its mentions.
    Those in `unfit` are or were in dispute, and may be elsewhere by then.
    """

    def stays(span: Span) -> bool:
        return any(support.answer not in leaving for support in after.marks[span].supports)

    spans, namings = set(), {}
    for span, _, _, claim, _ in disputes:
        if isinstance(claim, Naming):
            record = after.entities[entity := after.find(claim.entity)]
            namings[entity] = Naming(entity, record.name, record.type)
            continue
        spans.add(span)
        if isinstance(claim, Merge):
            smaller = min((before.entities[before.find(e)].members for e in claim), key=len)
            spans.update(filter(stays, smaller & after.marks.keys()))
    placements = {span: after.entity_of(span) for span in sorted(spans)}
    for span in [span for span in placements if span not in after.marks]:
        if not after.denials(span):  # It was only kept out of an entity.
            placements[span] = after.unused_id(span)
    ties = []
    guesses: list[Placement] = []
    for entity in sorted({*filter(None, placements.values()), *namings}):
        members = after.entities[entity].members if entity in after.entities else ()
        others = [s for s in members if s not in spans and (s not in unfit or entity in namings)]
        if others:
            ties.append(Tie(min(others, key=lambda span: (not stays(span), span)), entity))
        guessed = (s for s, e in after.guesses.items() if after.find(e) == entity)
        guesses += (Placement(s, entity, Source.GUESSED) for s in guessed if s not in after.marks)
    settlements = (Settlement(one.answer, one.span, after.holds(one.claim)) for one in disputes)
    return replace(
        blank,
        placements=(*(Placement(*placed) for placed in placements.items()), *guesses),
        namings=tuple(namings.values()),
        ties=tuple(ties),
        settlements=blank.settlements or tuple(settlements),
    )
