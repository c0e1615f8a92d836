"""The three-way merge: a decision applies unless a colleague's, unseen, stands in its way."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from corefloop.annotation.answers.save import Merge, Naming, Placement, Source
from corefloop.annotation.decisions.state import PAIR_ROLES, Decisions, Dispute, Role, Support
from corefloop.corpus.document import Span


class Author(NamedTuple):
    """Who gives an answer, and which earlier answers they may overrule.

    Attributes:
        seen: They have seen all answers up to this id.
        revises: Their own earlier decisions give way. A pair answer revises nothing.
        supersedes: Further answers that give way.
        barred: Mentions in dispute, on which they may overrule nobody but themselves.
    """

    answer: int
    name: str
    seen: int = 0
    revises: bool = True
    supersedes: frozenset[int] = frozenset()
    barred: frozenset[Span] = frozenset()

    def about(self, span: Span) -> "Author":
        return self._replace(seen=0, supersedes=frozenset()) if span in self.barred else self

    def support(self, role: Role, source: Source = Source.MARKED) -> Support:
        return Support(self.answer, self.name, role, source)

    def standing(self, supports: Iterable[Support]) -> tuple[Support, ...]:
        """Those that this author may not overrule."""
        return tuple(
            support
            for support in dict.fromkeys(supports)
            if support.answer > self.seen and support.answer not in self.supersedes
            if not (self.revises and support.annotator == self.name)
        )


def barred_spans(known: Decisions, may_settle: bool) -> frozenset[Span]:
    return frozenset(() if may_settle else (one.span for one in known.disputes()))


def place(
    known: Decisions,
    author: Author,
    span: Span,
    entity: str | None,
    support: Support,
    *,
    was_marked: bool = False,
) -> bool:
    """Put `span` in `entity`, or make it no mention. False if that became a dispute.

    If the author has just taken its mark away, those who read it did not deny it.
    """
    entity, author = entity and known.find(entity), author.about(span)
    mark, current = known.marks.get(span), known.entity_of(span)
    behind = mark.supports if mark else known.denials(span)
    if span in known.claims and author.revises:
        is_deliberate = current != entity or support.source is Source.MARKED
        forget_claims(known, author, [span], author.seen if is_deliberate else 0)
    if current == entity:
        if mark:
            known.second(span, support)
        else:
            known.put(span, entity, (*behind, support))
        return True
    against = [
        *(() if was_marked else behind),
        *(_against_joining(known, span, entity) if entity else ()),
    ]
    if standing := author.standing(against):
        dispute(known, author, span, Placement(span, entity), standing)
        return False
    known.put(span, entity, [support._replace(left=current) if current else support])
    return True


def join(known: Decisions, author: Author, span: Span, entity: str, other: str) -> bool:
    """Make one entity of two. If that clashes, it becomes a dispute about `span`."""
    if known.find(entity) == known.find(other):
        return True
    if standing := author.standing(objections(known, entity, other)):
        dispute(known, author, span, Merge(entity, other), standing)
        return False
    unite(known, author, entity, other)
    return True


def unite(known: Decisions, author: Author, *entities: str) -> None:
    """The one that has been in use for longer keeps its id."""

    def seniority(entity: str) -> tuple[bool, bool, int]:
        record = known.entities[known.find(entity)]
        return record.since == author.answer, not record.members, record.since

    senior, junior = sorted(entities, key=seniority)
    known.merge(junior, senior)


def objections(known: Decisions, *entities: str) -> list[Support]:
    """The answers by which two entities are distinct."""
    ids = sorted(map(known.find, entities), key=lambda e: len(known.entities[e].members))
    small, large = records = [known.entities[entity] for entity in ids]
    found = [
        support
        for span in small.members
        for rival, support in known.rivals.get(span, ())
        if rival in large.members
    ]
    listing = {support.answer for support in small.supports if support.role not in PAIR_ROLES}
    if listing:
        found += (support for support in large.supports if support.answer in listing)
    for record, other in zip(records, reversed(ids), strict=True):
        found += (s for s in record.moves if s.left and known.find(s.left) == other)
        if record.closures and (members := known.entities[other].members):
            first = min(members)
            found += (support for support in record.closures if first < support.closes)
    if small.saves and large.saves:  # A save chooses among all of the document's entities.
        found.append(max((min(r.saves, key=_age) for r in records), key=_age))
    return found


def dispute(
    known: Decisions,
    author: Author,
    span: Span,
    claim: Placement | Merge | Naming,
    against: Iterable[Support],
) -> None:
    made = Dispute(span, author.answer, author.name, claim, tuple(against))
    known.claims[span] = (*known.claims.get(span, ()), made)


def forget_claims(known: Decisions, author: Author, spans: Iterable[Span], seen: int = 0) -> None:
    """A new decision about a mention ends its author's own disputes over it, and those `seen`."""

    def is_ended(old: Dispute) -> bool:
        is_own = old.annotator == author.name and isinstance(old.claim, Placement)
        is_seen = old.answer <= seen and not isinstance(old.claim, Naming)
        is_seen &= old.span not in author.barred
        return old.answer < author.answer and (is_own or is_seen)

    for span in spans:
        end_disputes(known, span, is_ended)


def end_disputes(known: Decisions, span: Span, is_ended: Callable[[Dispute], bool]) -> None:
    if rest := tuple(old for old in known.claims.pop(span, ()) if not is_ended(old)):
        known.claims[span] = rest


def _against_joining(known: Decisions, span: Span, entity: str) -> list[Support]:
    """Pair answers that keep `span` out of `entity`."""
    record = known.entities[entity]
    found = [support for rival, support in known.rivals.get(span, ()) if rival in record.members]
    return found + [s for s in record.closures if s.role in PAIR_ROLES and span < s.closes]


def _age(support: Support) -> int:
    return support.answer
