"""Which passage each annotator is asked to label next.

Second opinions come first, and then the documents that the lead wants finished, in reading order.
Then come those in which a language model and the network differ, with a sample of its others.
Otherwise people visit the document with the best passage, and stay for several. In every document,
the opening comes first.
"""

import time
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

from corefloop.annotation.answers import PassageQuery, Save
from corefloop.annotation.decisions.entity_list import Owners, by_entity
from corefloop.annotation.language_model.checking import to_check
from corefloop.corpus.document import Clusters, Span
from corefloop.selection.visits import in_visits
from corefloop_pipelines.queries.leasing import (
    Offer,
    Place,
    PoolModel,
    leasing,
    release,
)
from corefloop_pipelines.queries.passage_ranker import PassageRanker
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.store.leases import held_by

_TOKENS_A_LEASE = 200  # A longer passage is leased for longer, in proportion.


class PassageQueue:
    def __init__(self, pool: PoolDocuments) -> None:
        self._pool = pool
        self._ranker = PassageRanker(pool)
        self._last_leases: dict[str, tuple[float, str]] = {}  # When, and to whom.

    def lease(
        self,
        model: PoolModel,
        annotator: str,
        count: int,
        skipped: Collection[Place],
        only: str | None = None,
    ) -> list[Offer]:
        """Those that the annotator holds already, then the best free ones.

        The passages of the document `only` come in reading order. A skipped one is free at once.
        """
        release(self._pool, annotator, skipped)
        tried, states = set(skipped), self._pool.answers.states()
        held = held_by(self._pool.workspace.database, annotator, PassageQuery.kind)
        is_theirs = self._pool.open_to(annotator) if only is None else only.__eq__
        again = self._second_readings(annotator, only, states)
        own = [place for place in held if is_theirs(place[0]) or place in again]
        offers = []
        for place in chain(own, again, self._in_turn(model, annotator, only, states)):
            name, passage = place
            is_read = name in states and any(map(passage.overlaps, states[name].reviewed))
            if place in again and place not in tried:
                offers += self._lease_blind(model, annotator, name, passage)
            elif not is_read and place not in tried:
                offers += filter(None, [self._lease(model, annotator, name, passage)])
            tried.add(place)
            if len(offers) == count:
                break
        return offers

    def in_use(self) -> list[str]:
        """Those with a recent lease. For the rest, an older model's rankings serve a while."""
        return list(self._visitors())

    def read_ahead(self, model: PoolModel) -> None:
        self._ranker.read_ahead(model, self.in_use())

    def _visitors(self) -> dict[str, str]:
        """Each document with a recent lease, and who took that."""
        recent = time.monotonic() - self._pool.service.lease_seconds
        pool, leased = self._pool.lengths(), list(self._last_leases.items())
        return {name: who for name, (when, who) in leased if when > recent and name in pool}

    def _second_readings(
        self, annotator: str, only: str | None, states: dict[str, DocumentState]
    ) -> dict[Place, None]:
        """Whoever the document is assigned to: the point is that another person reads it."""
        share, pool = self._pool.service.overlap, self._pool.lengths()
        names = (name for name in states if share and name in pool and only in (None, name))
        return {(n, p): None for n in names for p in states[n].second_readings(annotator, share)}

    def _in_turn(
        self, model: PoolModel, annotator: str, only: str | None, states: dict[str, DocumentState]
    ) -> Iterator[Place]:
        if only is not None:
            yield from self._in_order(model, only)
            return
        pool = self._pool.lengths()
        for name in self._pool.to_finish(annotator):
            if name not in states or states[name].reviewed_tokens < pool[name]:
                yield from self._in_order(model, name)
        is_theirs = self._pool.open_to(annotator)
        labelled = (state.decisions for name, state in states.items() if is_theirs(name))
        yield from ((query.document_id, query.passage) for query in to_check(labelled))
        yield from self._in_visits(model, annotator, states)

    def _in_order(self, model: PoolModel, name: str) -> Iterator[Place]:
        for may_lag in (True, False):
            queries = self._ranker.rank(model, name, may_lag=may_lag)
            yield from self._from_opening(model, name, sorted(q.passage for q in queries))

    def _in_visits(
        self, model: PoolModel, annotator: str, states: dict[str, DocumentState]
    ) -> Iterator[Place]:
        """The rest of this person's visit. Then the best passage begins a visit, and so on."""

        def best_in(name: str) -> list[Place]:
            queries = self._ranker.rank(model, name, may_lag=True)
            return self._from_opening(model, name, [query.passage for query in queries])

        size, (name, read) = self._pool.live.passage.visit, self._last_read(annotator, states)
        if read % size and self._pool.open_to(annotator)(name):
            yield from best_in(name)
        best_first = self._ranker.best_first(model, annotator, self._visitors())
        yield from in_visits(best_first, best_in, size)

    def _last_read(self, annotator: str, states: dict[str, DocumentState]) -> tuple[str, int]:
        """The document in which this person last read a passage, and how many of it they have."""

        def read_in(answer: object) -> Span | None:
            if isinstance(answer, Save) and answer.annotator == annotator and not answer.is_blind:
                return answer.passage
            return None

        for entry in reversed(self._pool.answers.history()):
            state = states.get(entry.document_id)
            if state and read_in(state.answers.get(entry.id)):
                return entry.document_id, len({*map(read_in, state.answers.values())} - {None})
        return "", 0

    def _from_opening(self, model: PoolModel, name: str, passages: list[Span]) -> list[Place]:
        opening = self._pool.opening(model.read(name)[0])
        return [(name, p) for p in sorted(passages, key=lambda p: not p.overlaps(opening))]

    def _lease(self, model: PoolModel, annotator: str, name: str, passage: Span) -> Offer | None:
        query = next(
            (q for q in self._ranker.rank(model, name, may_lag=True) if q.passage == passage), None
        )
        if query is None:
            return None
        with leasing(self._pool, name, annotator) as leases:
            if not leases.is_free(query) or any(map(passage.overlaps, leases.state.reviewed)):
                return None
            leases.grant(query, self._seconds_for(passage))
        self._last_leases[name] = (time.monotonic(), annotator)
        guesses = model.entities(name, leases.state, may_lag=True)
        owners, sureness = guesses.owners, guesses.sureness
        guessed = {span for span in owners if span.within(passage)}
        guessed -= leases.state.decisions.marks.keys()
        sure = (s for s in guessed if sureness.get(s, 0) > self._pool.live.passage.exempt_above)
        # A held-out document's labels are gold, so all are checked.
        query = replace(query, exempt=() if leases.state.held_out else tuple(sorted(sure)))
        return Offer(model.read(name)[0], query, query.part_of(_reaching_into(passage, owners)))

    def _lease_blind(
        self, model: PoolModel, annotator: str, name: str, passage: Span
    ) -> list[Offer]:
        """Its suggestions owe nothing to anyone's answers, and stay inside the passage."""
        query, owners = PassageQuery(name, passage), model.unaided(name).owners
        with leasing(self._pool, name, annotator) as leases:
            if not leases.is_free(query) or passage not in leases.state.passage_draws:
                return []
            leases.grant(query, self._seconds_for(passage), True)
        inside = {span: entity for span, entity in owners.items() if span.within(passage)}
        return [Offer(model.read(name)[0], query, tuple(by_entity(inside).values()), True)]

    def _seconds_for(self, passage: Span) -> float:
        lengths = max(1, (passage.end - passage.start) / _TOKENS_A_LEASE)
        return self._pool.service.lease_seconds * lengths


def _reaching_into(passage: Span, owners: Owners) -> Clusters:
    """Each entity's mentions in the passage, and its last before that."""
    first, end = passage
    inside = {span: entity for span, entity in owners.items() if first <= span[0] < end}
    present = set(inside.values())
    earlier = sorted(s for s, entity in owners.items() if entity in present and s[0] < first)
    last = {owners[span]: span for span in earlier}
    return tuple(by_entity(inside | {span: entity for entity, span in last.items()}).values())
