"""Applying a pair answer. A span that clashes with earlier answers is disputed alone."""

from corefloop.annotation.answers import Answer, Scope, Verdict
from corefloop.annotation.answers.save import Placement
from corefloop.annotation.decisions import rules
from corefloop.annotation.decisions.rules import Author
from corefloop.annotation.decisions.state import PAIR_ROLES, Decisions, Role
from corefloop.annotation.entities import END
from corefloop.corpus.document import Span


def apply_pair(known: Decisions, number: int, answer: Answer) -> None:
    is_second = (answer.proform, answer.candidate) in known.asked
    known.asked.add((answer.proform, answer.candidate))
    if answer.verdict is Verdict.SKIP:
        return
    author = Author(number, answer.annotator, revises=False)
    if is_second and _differs_on_mention(known, author, answer):
        return
    entity = None
    if answer.verdict is Verdict.NOT_A_MENTION or answer.subject != answer.proform:
        _reject(known, author, answer.proform)
    elif answer.verdict is Verdict.NO:
        entity = _separate(known, author, answer.proform, answer.candidate)
    if answer.verdict is not Verdict.NOT_A_MENTION:
        _link(known, author, answer, entity)


def _differs_on_mention(known: Decisions, author: Author, answer: Answer) -> bool:
    """One person's "no" against another's "not a mention", to one question, is a dispute."""
    span = answer.proform
    if answer.verdict is Verdict.NOT_A_MENTION:
        noes = (no for rival, no in known.rivals.get(span, ()) if rival == answer.candidate)
        against = [no for no in noes if no.annotator != author.name and not known.denials(span)]
        if against and span not in known.marks:
            known.put(span, known.entity(known.unused_id(span), against[0].answer), against)
        claim = Placement(span, None)
    elif answer.verdict is Verdict.NO and not answer.labels and answer.subject == span:
        denials = (support for support in known.denials(span) if support.role is Role.LINKED)
        if not (against := [support for support in denials if support.annotator != author.name]):
            return False
        claim = Placement(span, known.entity(known.unused_id(span), author.answer))
    else:
        return False
    if against:
        rules.dispute(known, author, span, claim, against)
    return bool(against)


def _reject(known: Decisions, author: Author, span: Span) -> None:
    entity = known.entity_of(span)
    supports = known.marks[span].supports if entity else ()
    is_alone = entity and len(known.entities[entity].members) == 1
    disputing = {old.answer for claims in known.claims.values() for old in claims}
    if is_alone and all(s.role in PAIR_ROLES and s.answer not in disputing for s in supports):
        known.unmark(span)  # A question about it only took it for a mention.
    rules.place(known, author, span, None, author.support(Role.LINKED))


def _separate(known: Decisions, author: Author, proform: Span, candidate: Span) -> str | None:
    """If the two are known to corefer, gives the entity that the answer has for the proform."""
    entity = known.entity_of(proform)
    if entity is None or entity != known.entity_of(candidate):
        for one, other in ((proform, candidate), (candidate, proform)):
            known.rivals[one] = (*known.rivals.get(one, ()), (other, author.support(Role.LINKED)))
        return None
    apart = known.entity(known.unused_id(proform), author.answer)
    against = (*known.marks[proform].supports, *known.marks[candidate].supports)
    rules.dispute(known, author, proform, Placement(proform, apart), against)
    return apart


def _link(known: Decisions, author: Author, answer: Answer, apart: str | None) -> None:
    subject, support = answer.subject, author.support(Role.LINKED)
    is_followed_up = answer.scope is not Scope.NONE or answer.edited
    if not answer.labels and (not is_followed_up or known.denials(subject)):
        return
    first = min((subject, *answer.labels))
    namesake = subject if known.entity_of(first) else first  # Or ids pile up on one mention.
    entity = (
        apart or known.entity_of(subject) or known.entity(known.unused_id(namesake), author.answer)
    )
    own = author.support(Role.AFFIRMED if is_followed_up else Role.LINKED)
    holds = not apart and rules.place(known, author, subject, entity, own)
    for span in sorted(answer.labels, key=lambda span: span != answer.candidate):
        other, disputed = known.entity_of(span), subject if span == answer.candidate else span
        is_taken_out = apart and other == known.entity_of(answer.candidate)  # As the proform is.
        if other is None or is_taken_out or rules.join(known, author, disputed, other, entity):
            holds &= rules.place(known, author, span, entity, support)
        else:
            holds = False
    if holds and answer.scope is not Scope.NONE:
        _close(known, author, answer, first)


def _close(known: Decisions, author: Author, answer: Answer, first: Span) -> None:
    """The promise that the entity has no further mentions."""
    entity = known.entity_of(answer.subject)
    assert entity is not None
    earliest = min(known.entities[entity].members)
    if answer.scope is Scope.FIRST and earliest < first:
        apart = Placement(earliest, known.entity(known.unused_id(earliest), author.answer))
        rules.dispute(known, author, earliest, apart, known.marks[earliest].supports)
        return
    span = first if answer.scope is Scope.FIRST else answer.subject
    closes = END if answer.scope is Scope.ALL else span
    promise = author.support(Role.LINKED)._replace(closes=closes)
    known.second(span, promise)
