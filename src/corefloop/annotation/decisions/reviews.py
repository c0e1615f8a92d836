"""Placing the mentions of a save that has no ids: each cluster is first matched with an entity."""

from collections import defaultdict
from itertools import chain

from corefloop.annotation.answers import Save
from corefloop.annotation.answers.save import Source
from corefloop.annotation.decisions import rules
from corefloop.annotation.decisions.rules import Author
from corefloop.annotation.decisions.state import Decisions, Reading, Role
from corefloop.corpus.document import Cluster, Span

_FROM_INSIDE = (Role.LISTED, Role.SAVED)


def place_clusters(known: Decisions, author: Author, review: Save) -> None:
    _Application(known, author, review).run()


class _Application:
    """`inside` is the author for spans in the passage, and `outside` for the mentions it ties to.

    Without `based_on`, a review overrules everyone inside its passage, and nobody else outside.
    """

    def __init__(self, known: Decisions, author: Author, review: Save) -> None:
        self.known, self.review, passage = known, review, review.query.passage
        self.inside = self.outside = author
        if review.based_on is None:
            earlier = (r.support.answer for r in known.readings if r.passage.within(passage))
            self.outside = author._replace(seen=0, supersedes=frozenset(earlier))
        self.listed = set(chain.from_iterable(review.groups))
        support = self.inside.support(Role.LISTED, Source.ACCEPTED)
        self.reading = Reading(passage, frozenset(review.exempt) - self.listed, support)
        covered = filter(self.reading.covers, known.marked_within(passage))
        self.former = {span: known.marks[span] for span in covered}
        self.targets: dict[int, str] = {}  # The entity of each cluster.
        self.taken: set[str] = set()

    def run(self) -> None:
        known, clusters = self.known, self.review.groups
        moot = self.inside.seen if self.review.based_on is None else 0
        rules.forget_claims(
            known, self.inside, list(filter(self.reading.covers, known.claims)), moot
        )
        for span, mark in self.former.items():
            if not self.inside.about(span).standing(mark.supports):
                known.unmark(span)
        for index, cluster in enumerate(clusters):
            self._tie(index, [span for span in cluster if not span.within(self.reading.passage)])
        self._continue_entities()
        for index, cluster in enumerate(clusters):
            entity = self._target(index)
            for span in filter(self.reading.covers, cluster):
                self._list(span, entity, closes=span == cluster[0] and self._starts_here(cluster))
        for span in self.former.keys() - self.listed:
            self._list(span, None)
        disputed = {span for span in self.listed if span not in known.marks}
        known.readings.append(self.reading._replace(exempt=self.reading.exempt | disputed))

    def _tie(self, index: int, spans: list[Span]) -> None:
        """The cluster is the entity of its mentions outside the passage."""
        known, author, unattached = self.known, self.outside, []
        support = author.support(Role.TIED)
        for span in spans:
            entity, target = known.entity_of(span), self.targets.get(index)
            if entity is None or (
                entity in self.taken and entity != (target and known.find(target))
            ):
                unattached.append(span)
            elif target is None or rules.join(known, author, span, entity, target):
                self._take(index, entity)
                rules.place(known, author, span, entity, support)
        for span in unattached:
            rules.place(known, author, span, self._target(index), support)

    def _continue_entities(self) -> None:
        """A cluster goes on as the entity that its mentions were in, the largest overlaps first."""
        overlaps: dict[tuple[int, str], list[Span]] = defaultdict(list)
        for index, cluster in enumerate(self.review.groups):
            for span in cluster:
                if (mark := self.former.get(span)) and mark.entity is not None:
                    overlaps[index, self.known.find(mark.entity)].append(span)
        for (index, entity), spans in sorted(overlaps.items(), key=lambda item: -len(item[1])):
            if entity in self.taken or not self._continues(index, entity, spans):
                continue
            if index in self.targets:
                rules.unite(self.known, self.inside, entity, self.targets[index])
            self._take(index, entity)

    def _continues(self, index: int, entity: str, spans: list[Span]) -> bool:
        cluster, target = self.review.groups[index], self.targets.get(index)
        members = self.known.entities[entity].members
        if first := min((span for span in members if span not in self.former), default=None):
            supports = [support for span in spans for support in self.former[span].supports]
            # An anchored review names only an earlier mention, and a stale one only what it saw.
            has_unlisted_links = self.review.anchored or any(
                self.inside.standing([support])
                or (support.answer > self.inside.seen and support.role not in _FROM_INSIDE)
                for support in supports
            )
            had_anchor = first < cluster[0] or first.start < self.reading.passage.start
            is_reanchored = target is not None and any(s.role in _FROM_INSIDE for s in supports)
            if not has_unlisted_links or (
                had_anchor and (is_reanchored or self._starts_here(cluster))
            ):
                return False
        return target is None or not rules.objections(self.known, entity, target)

    def _list(self, span: Span, entity: str | None, *, closes: bool = False) -> None:
        known, mark = self.known, self.former.get(span)
        support = self.reading.support._replace(closes=span) if closes else self.reading.support
        was_marked = mark is not None and span not in known.marks  # `run` took the mark away.
        if mark and was_marked:
            before = mark.entity and known.find(mark.entity)
            if before == entity:
                known.put(span, entity, (s for s in mark.supports if s.role is not Role.LISTED))
            elif self.review.based_on is not None:
                support = support._replace(left=before)
        rules.place(known, self.inside, span, entity, support, was_marked=was_marked)

    def _starts_here(self, cluster: Cluster) -> bool:
        first, review = cluster[0], self.review
        return review.anchored and first.within(self.reading.passage) and first not in review.exempt

    def _target(self, index: int) -> str:
        if index not in self.targets:
            new = self.known.unused_id(self.review.groups[index][0])
            self._take(index, self.known.entity(new, self.inside.answer))
        return self.known.find(self.targets[index])

    def _take(self, index: int, entity: str) -> None:
        self.targets[index] = self.known.find(entity)
        self.taken |= {entity, self.targets[index]}
