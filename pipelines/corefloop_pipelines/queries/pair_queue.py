"""Which pair each annotator is asked about next.

Reading is the cost, so an annotator stays in one document until its budget is spent. Next come
second opinions, then the documents that the lead wants finished, then documents that nobody is in,
and only then documents shared with others.
"""

import threading
import time
from collections.abc import Collection, Iterator
from functools import partial
from itertools import accumulate, chain, islice
from random import Random

from corefloop.annotation.answers import Query
from corefloop.selection.queries import ranked_queries
from corefloop.selection.selectors import find_selector
from corefloop.selection.suggestions import Suggester
from corefloop_pipelines.queries.leasing import (
    SECONDS_READING_AHEAD,
    TOKENS_IN_MEMORY,
    Leasing,
    Offer,
    Place,
    PoolModel,
    leasing,
)
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.document_state import DocumentState

_FEWEST_READ_AHEAD = 24
_NOTHING = DocumentState()


class PairQueue:
    def __init__(self, pool: PoolDocuments) -> None:
        self._pool = pool
        self._lock = threading.Lock()
        self._current: dict[str, tuple[str, float]] = {}  # Annotator -> document, and since when.
        self._exhausted: dict[str, tuple[str, int, DocumentState]] = {}  # By model and answers.

    def lease(
        self,
        model: PoolModel,
        annotator: str,
        count: int,
        skipped: Collection[Place],
        only: str | None = None,
    ) -> list[Offer]:
        """Lease up to `count` questions on one document; a skipped one is an answer, in the log."""
        if only is not None:
            return self._lease(model, only, annotator, count, may_be_new=True)
        is_theirs = self._pool.open_to(annotator)
        tried: set[str] = set()
        while True:
            with self._lock:  # Noted before the slow reading, so that newcomers spread out.
                name = next(
                    (n for n in self._preferences(model, annotator) if n not in tried), None
                )
                if name is None:
                    self._current.pop(annotator, None)
                    return []
                self._current[annotator] = (name, time.monotonic())
            tried.add(name)
            if offers := self._lease(model, name, annotator, count, is_theirs(name)):
                return offers

    def in_use(self) -> list[str]:
        with self._lock:
            return sorted(self._occupied() & self._pool.lengths().keys())

    def read_ahead(self, model: PoolModel) -> None:
        deadline = time.monotonic() + SECONDS_READING_AHEAD
        for name in self.coming_up(model):
            if time.monotonic() < deadline:
                model.read(name)
        for name in self.in_use():
            model.clusters(name, self._pool.answers.state(name))

    def coming_up(self, model: PoolModel) -> list[str]:
        """Documents worth reading before anyone asks: as many as memory holds with ease."""
        with self._lock:
            pool, occupied = self._pool.lengths(), self._occupied()
            free = (
                name
                for name in self._open(model, self._pool.answers.states())
                if name not in occupied
            )
            names = [
                *(occupied & pool.keys()),
                *islice(free, max(_FEWEST_READ_AHEAD, len(occupied))),
            ]
        totals = accumulate(pool[name] for name in names)
        return [
            name for name, total in zip(names, totals, strict=True) if total <= TOKENS_IN_MEMORY / 2
        ]

    def _preferences(self, model: PoolModel, annotator: str) -> Iterator[str]:
        states, occupied, share = (
            self._pool.answers.states(),
            self._occupied(),
            self._pool.service.overlap,
        )
        current, _ = self._current.get(
            annotator, (self._pool.answers.last_document.get(annotator, ""), 0)
        )
        is_theirs, pool = self._pool.open_to(annotator), self._pool.lengths()
        first = list(self._open(model, states, self._pool.to_finish(annotator)))
        return chain(
            [current] if is_theirs(current) and (not first or current in first) else [],
            (
                n
                for n in states
                if share and n in pool and states[n].second_opinions(annotator, share)
            ),
            first,
            (
                name
                for name in self._open(model, states)
                if is_theirs(name) and name not in occupied
            ),
            (name for name in self._open(model, states) if is_theirs(name) and name in occupied),
        )

    def _open(
        self, model: PoolModel, states: dict[str, DocumentState], among: list[str] | None = None
    ) -> Iterator[str]:
        for name in self._pool.lengths() if among is None else among:
            state = states.get(name, _NOTHING)
            exhausted = self._exhausted.get(name) == (model.name, model.version, state)
            if not exhausted and self._pool.questions_left_in(name, state) > 0:
                yield name

    def _occupied(self) -> set[str]:
        recent = time.monotonic() - self._pool.service.lease_seconds
        return {name for name, since in self._current.values() if since > recent}

    def _lease(
        self, model: PoolModel, name: str, annotator: str, count: int, may_be_new: bool
    ) -> list[Offer]:
        document, scores = model.read(name)
        decoded = partial(model.clusters, name, may_lag=True)
        decoded(self._pool.answers.state(name))  # The slow part, before others must wait.
        with leasing(self._pool, name, annotator) as leases:
            again = leases.state.second_opinions(annotator, self._pool.service.overlap)
            repeats = list(filter(leases.is_free, (Query(name, *pair) for pair in again)))[:count]
            queries = repeats
            if may_be_new and not repeats:
                queries = self._new_queries(model, name, annotator, count, leases)
            for query in queries:
                leases.grant(query, self._pool.service.lease_seconds)
        if not queries:
            return []
        # The suggestions for a second opinion must not give away the first.
        state = leases.state.by(annotator) if repeats else leases.state
        suggest = Suggester(document, scores, state.constraints(), decoded(state))
        return [Offer(document, query, suggest(query), bool(repeats)) for query in queries]

    def _new_queries(
        self, model: PoolModel, name: str, annotator: str, count: int, leases: Leasing
    ) -> list[Query]:
        state, selector = leases.state, find_selector(self._pool.live.selector)
        skipped = [a.query for a in state.by(annotator).answers.values() if a.is_skip]
        taken = {query.spans[0] for query in (*leases.held, *skipped)}
        room = max(0, min(count, self._pool.questions_left_in(name, state) - len(leases.pending)))
        scores, clusters = model.read(name)[1], model.clusters(name, state, may_lag=True)
        ranked = ranked_queries(name, scores, state.constraints(), selector, Random(), clusters)
        free = (query for query in ranked if query.proform not in taken and leases.is_free(query))
        queries = list(islice(free, room))
        if room and not (queries or taken):
            self._exhausted[name] = (model.name, model.version, state)
        return queries
