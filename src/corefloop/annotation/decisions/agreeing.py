"""Telling when two people have made one entity under two ids.

Two saves are compared by the mentions that they put together. Their entities are one if most of
the smaller one's mentions are in both, unless that would hide a split: whoever had an entity
before their eyes, and gave only some of its mentions another id, meant them to be apart.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from corefloop.annotation.answers.save import Placement, Save, Source
from corefloop.annotation.decisions import rules
from corefloop.annotation.decisions.rules import Author
from corefloop.annotation.decisions.state import Decisions, Role, first_mention_in
from corefloop.corpus.document import Span


def agreed_ids(known: Decisions, author: Author, save: Save) -> dict[str, str]:
    """The entity that each id of the save stands for, where colleagues had another id first."""
    overlaps = Counter(
        (own, other)
        for span, own, source in save.placements
        if own is not None and source is not Source.GUESSED
        for other in {entity for entity, _ in _unseen(known, author, span)}
    )
    if all(known.find(own) == other for own, other in overlaps):
        return {}
    comparison = _Comparison(known, author, save)
    ids: dict[str, str] = {}
    for own, other in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if own not in ids and other not in ids.values() and comparison.agree(own, other):
            ids[own] = other
    for own in filter(comparison.is_coincidence, sorted(comparison.said)):
        if own not in ids and known.find(own) in ids.values():
            ids[own] = f"{own}.{author.answer}"
    for own, other in ids.items():
        if not comparison.is_coincidence(own):  # Later saves may go on using it.
            known.merge(known.entity(own, author.answer), other)
    return ids


def reconcile(known: Decisions) -> None:
    """End the disputes in which the earlier side has come round, under an id of its own."""
    claims = (one.claim for disputes in known.claims.values() for one in disputes)
    sides = {
        (known.find(claim.entity), entity)
        for claim in claims
        if isinstance(claim, Placement) and claim.entity
        if not known.entities[known.find(claim.entity)].members
        if (entity := known.entity_of(claim.span))
    }
    further = _further_mentions(known) if sides else {}
    for claimed, entity in sorted(sides):
        if claimed in known.entities:
            mine, theirs = (_mentions(known, further, one) for one in (claimed, entity))
            if theirs <= mine and all(span in known.claims for span in mine):
                known.merge(claimed, entity)


def _further_mentions(known: Decisions) -> dict[str, set[Span]]:
    """Besides each entity's members: those that are guessed, or claimed for it in a dispute."""
    further = defaultdict(set)
    for span, entity in known.guesses.items():
        if span not in known.marks:
            further[known.find(entity)].add(span)
    for dispute in known.disputes():
        if isinstance(claim := dispute.claim, Placement) and claim.entity:
            further[known.find(claim.entity)].add(claim.span)
    return further


def _mentions(known: Decisions, further: dict[str, set[Span]], entity: str) -> set[Span]:
    """The id of a guess stands for its first mention, even if no save has said so."""
    record, first = known.entities.get(entity), first_mention_in(entity)
    mentions = further[entity] | (record.members if record else set())
    if first and not known.is_decided(first):
        mentions.add(first)
    return mentions


def _unseen(known: Decisions, author: Author, span: Span) -> Iterator[tuple[str, int]]:
    """The entities that colleagues have given `span` unseen by the author, each with its answer."""
    if entity := known.entity_of(span):
        yield from ((entity, one.answer) for one in author.standing(known.marks[span].supports))
    for _, answer, name, claim, _ in known.claims.get(span, ()):
        is_unseen = answer > author.seen and name != author.name
        if is_unseen and isinstance(claim, Placement) and claim.entity:
            yield known.find(claim.entity), answer


class _Comparison:
    def __init__(self, known: Decisions, author: Author, save: Save) -> None:
        self.known, self.author, self.save = known, author, save
        self.said: dict[str, set[Span]] = defaultdict(set)  # By id, as the save has it.
        self.decided: set[Span] = set()
        self.guessed = set(map(known.find, known.guesses.values()))
        for span, own, source in save.placements:
            if own is not None:
                self.said[own].add(span)
            if source is not Source.GUESSED:
                self.decided.add(span)
            elif own is not None:
                self.guessed.add(known.find(own))
        self.used = {known.find(own) for own in self.said if not self.is_coincidence(own)}
        self.further = _further_mentions(known)

    def agree(self, own: str, other: str) -> bool:
        known, author, entity = self.known, self.author, self.known.find(own)
        if entity == other or other in self.used:
            return entity == other
        had = set() if self.is_coincidence(own) else _mentions(known, self.further, entity)
        mine, theirs = had | self.said[own], _mentions(known, self.further, other)
        if 2 * len(mine & theirs) <= min(len(mine), len(theirs)):
            return False
        if (
            had
            and entity in known.entities
            and any(s.role is not Role.SAVED for s in rules.objections(known, entity, other))
        ):
            return False
        # A mention that both have decided is disputed by itself. Any other would change in silence.
        if self._is_shown(other, author.name, author.seen) and not all(
            map(self._decides, theirs - mine)
        ):
            return False
        if all(self._is_contested(span) and span not in had for span in mine - theirs):
            return True
        answers = (n for s in mine & theirs for e, n in _unseen(known, author, s) if e == other)
        colleagues = {known.savers.get(number, ("", number)) for number in answers}
        return self.is_coincidence(own) or not any(self._is_shown(entity, *c) for c in colleagues)

    def is_coincidence(self, own: str) -> bool:
        """Whether a colleague has made up the same id, unseen by the author."""
        author = self.author
        return own in self.known.entities and not self._is_shown(own, author.name, author.seen)

    def _is_shown(self, entity: str, name: str, version: int) -> bool:
        """Whether `name` could know the entity at that version: as a guess, or as anyone's work."""
        if first_mention_in(entity) or entity in self.guessed:
            return True
        if (record := self.known.entities.get(entity)) is None:
            return False
        maker, _ = self.known.savers.get(record.since, (None, 0))
        return record.since <= version or name in (maker, *(s.annotator for s in record.supports))

    def _decides(self, span: Span) -> bool:
        passage = self.save.passage
        is_read = passage is not None and span.within(passage) and span not in self.save.exempt
        return is_read or span in self.decided

    def _is_contested(self, span: Span) -> bool:
        mark = self.known.marks.get(span)
        against = self.author.standing(mark.supports if mark else self.known.denials(span))
        return span in self.decided and bool(against)
