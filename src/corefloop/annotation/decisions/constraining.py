"""Decisions as the constraints that decoding, selection and training work under."""

from collections import defaultdict
from itertools import chain

from corefloop.annotation.answers.save import Source
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions.state import PAIR_ROLES, Decisions, Role
from corefloop.annotation.entities import START, Identity
from corefloop.corpus.document import Span
from corefloop.corpus.passages import Passages


def constraints_of(known: Decisions) -> Constraints:
    result = Constraints(reviewed=(reading.passage for reading in known.readings))
    result.asked = set(known.asked)
    result.model_saves = tuple(known.model_saves)
    exempt = known.exempt()
    reviewed = Passages(result.reviewed)
    for span, mark in known.marks.items():
        if mark.entity is None:
            result.rejected.add(span)
            continue
        roles = {support.role for support in mark.supports}
        if not roles.issubset(PAIR_ROLES) or (span in reviewed and span not in exempt):
            result.marked.add(span)
        elif Role.AFFIRMED in roles:
            result.affirmed.add(span)
        if any(s.role is Role.SAVED and s.source is not Source.ACCEPTED for s in mark.supports):
            result.placed[span] = mark.source
    result.exempt = exempt - result.marked - result.rejected
    guesses: dict[str, list[Span]] = defaultdict(list)
    for span, entity in known.guesses.items():
        if span not in known.marks and not result.rejects(span):
            guesses[known.find(entity)].append(span)
    result.assumed = set(chain.from_iterable(guesses.values()))
    _add_entities(result, known, guesses)
    return result


def _add_entities(result: Constraints, known: Decisions, guesses: dict[str, list[Span]]) -> None:
    """Entities are distinct if one review has both, or if saves have both."""
    numbers = {reading.support.answer: n for n, reading in enumerate(known.readings)}
    listed_in: dict[str | None, set[int]] = defaultdict(set)
    for number, reading in enumerate(known.readings):
        if reading.support.role is Role.LISTED:
            for span in filter(reading.covers, known.marked_within(reading.passage)):
                listed_in[known.entity_of(span)].add(number)
    firsts, moves = {}, []
    for name, record in known.entities.items():
        if not (members := [*record.members, *guesses.get(name, ())]):
            continue
        entity = result.entities.add(members)
        is_known = name in guesses or known.is_confirmed(name)
        if own := name if is_known else known.guesses.get(entity.first):
            entity.identity = _identity(known, known.find(own))
        firsts[name], reviews = entity.first, listed_in.get(name, set())
        for support in record.supports:
            if support.role is Role.TIED and support.answer in numbers:
                reviews.add(numbers[support.answer])
            if support.left:
                moves.append((name, known.find(support.left)))
        if name in guesses or record.saves:
            reviews.add(len(known.readings))
        entity.reviews = frozenset(reviews)
        entity.closed_before = max((support.closes for support in record.closures), default=START)
    rivals = [(span, rival) for span, others in known.rivals.items() for rival, _ in others]
    rivals += [(firsts[one], firsts[other]) for one, other in moves if other in firsts]
    for pair in rivals:
        if not result.must_link(*pair):
            result.entities.separate(*pair)


def _identity(known: Decisions, entity: str) -> Identity:
    record = known.entities[entity]
    return Identity(not record.saves, record.since, entity)
