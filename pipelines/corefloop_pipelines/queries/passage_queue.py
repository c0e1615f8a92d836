"""Which passage each annotator is asked to label next.

Passages are ranked over a window of the pool: the first documents with unreviewed text, as many as
memory holds with ease. The window moves on as documents are finished.
"""

import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from random import Random

from corefloop.annotation.answers import PassageQuery
from corefloop.corpus.document import Span
from corefloop.selection.passages import passage_queries
from corefloop_pipelines.queries.leasing import TOKENS_IN_MEMORY, Offer, Place, PoolModel, leasing
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.answer_index import DocumentState
from corefloop_pipelines.store.leases import held_by

_TOKENS_A_LEASE = 200  # A longer passage is leased for longer, in proportion.
_TOKENS_RANKED_AT_ONCE = 5_000  # What a request may wait for, if nothing is ranked yet.
_SECONDS_READING_AHEAD = 2


@dataclass(frozen=True)
class _Ranking:
    model: tuple[str, int]
    state: DocumentState
    queries: list[PassageQuery]


class PassageQueue:
    def __init__(self, pool: PoolDocuments) -> None:
        self._pool = pool
        self._rankings: dict[str, _Ranking] = {}
        self._in_demand = False

    def lease(
        self, model: PoolModel, annotator: str, count: int, skipped: Collection[Place]
    ) -> list[Offer]:
        """Lease up to `count` passages: those the annotator holds already, then the best free."""
        self._in_demand = True
        offers, tried = [], set(skipped)
        held = held_by(self._pool.workspace.database, annotator)
        own = [place for place in held if place[0] in self._pool.lengths()]
        for place in chain(own, self._best_first(model)):
            if place not in tried and (offer := self._lease(model, annotator, *place)):
                offers.append(offer)
            tried.add(place)
            if len(offers) == count:
                break
        return offers

    def in_use(self) -> list[str]:
        return []  # An older model's rankings serve until a new one has made its own.

    def read_ahead(self, model: PoolModel) -> None:
        """Rank a little more of the window, once anyone has asked for a passage."""
        deadline = time.monotonic() + _SECONDS_READING_AHEAD
        for name in self._window() if self._in_demand else ():
            if time.monotonic() < deadline:
                self._rank(model, name)

    def _best_first(self, model: PoolModel) -> Iterator[Place]:
        """Of the documents ranked so far, if by an older model; then of the others, in order."""
        pool, window = self._pool.lengths(), list(self._window())
        waited = 0
        for name in window:
            if name not in self._rankings and waited < _TOKENS_RANKED_AT_ONCE:
                self._rank(model, name)
            waited += pool[name]
        ranked = [q for name in window if (r := self._rankings.get(name)) for q in r.queries]
        for query in sorted(ranked, key=lambda query: -query.score):
            yield query.document_id, query.passage
        for name in self._unfinished():
            yield from ((name, query.passage) for query in self._rank(model, name))

    def _window(self) -> Iterator[str]:
        pool, tokens = self._pool.lengths(), 0
        for name in self._unfinished():
            yield name
            if (tokens := tokens + pool[name]) > TOKENS_IN_MEMORY / 2:
                return

    def _unfinished(self) -> Iterator[str]:
        states = self._pool.answers.states()
        for name, tokens in self._pool.lengths().items():
            if name not in states or states[name].reviewed_tokens < tokens:
                yield name

    def _rank(self, model: PoolModel, name: str) -> list[PassageQuery]:
        state, known = self._pool.answers.state(name), self._rankings.get(name)
        if known is None or (known.model, known.state) != ((model.name, model.version), state):
            document, scores = model.read(name)
            clusters = model.clusters(name, state)
            queries = passage_queries(
                document,
                scores,
                state.constraints(),
                self._pool.live.passage,
                Random(name),
                clusters,
            )
            known = self._rankings[name] = _Ranking((model.name, model.version), state, queries)
        return known.queries

    def _lease(self, model: PoolModel, annotator: str, name: str, passage: Span) -> Offer | None:
        query = next((q for q in self._rank(model, name) if q.passage == passage), None)
        if query is None:
            return None
        with leasing(self._pool, name, annotator) as leases:
            if not leases.is_free(query) or any(map(passage.overlaps, leases.state.reviewed)):
                return None
            lengths = max(1, (passage.end - passage.start) / _TOKENS_A_LEASE)
            leases.grant(query, self._pool.service.lease_seconds * lengths)
        return Offer(model.read(name)[0], query, query.part_of(model.clusters(name, leases.state)))
