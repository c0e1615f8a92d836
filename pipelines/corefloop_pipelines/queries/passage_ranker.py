"""The open passages of the pool, the best first.

They are ranked over a window: the first documents with unreviewed text, as many as memory holds
with ease. The window moves on as documents are finished.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from random import Random

from corefloop.annotation.answers import PassageQuery
from corefloop.selection.passages import fixed_passages, passage_queries, unread_parts
from corefloop_pipelines.queries.leasing import (
    LONG_DOCUMENT,
    SECONDS_READING_AHEAD,
    TOKENS_IN_MEMORY,
    Place,
    PoolModel,
)
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.document_state import DocumentState

_TOKENS_RANKED_AT_ONCE = 5_000  # What a request may wait for, if nothing is ranked yet.
_SHORT = 1_500  # Tokens, which the larger model reads in about a second.
_QUIET = 0.5  # Seconds after a save, in which its annotator fetches the next passage.


@dataclass(frozen=True)
class _Ranking:
    model: tuple[str, int]
    state: DocumentState
    queries: list[PassageQuery]


class PassageRanker:
    def __init__(self, pool: PoolDocuments) -> None:
        self._pool = pool
        self._rankings: dict[str, _Ranking] = {}

    def rank(self, model: PoolModel, name: str, *, may_lag: bool = False) -> list[PassageQuery]:
        """With `may_lag`, a long document's ranking from before its latest answers will do."""
        state, known = self._pool.answers.state(name), self._rankings.get(name)
        is_as_held = known is not None and known.state.held_out == state.held_out
        if known and is_as_held and known.model == (model.name, model.version):
            is_long = self._pool.lengths().get(name, 0) > LONG_DOCUMENT
            if known.state == state or (may_lag and is_long and state.extends(known.state)):
                return known.queries
        document, scores = model.read(name)
        settings, clusters = self._pool.live.passage, model.clusters(name, state)
        unread = unread_parts(fixed_passages(document, settings.tokens), state.reviewed)
        queries = passage_queries(
            document, scores, state.constraints(), settings, Random(name), clusters, unread
        )
        labelled = {save.passage for save in state.decisions.model_saves}  # They can wait longest.
        queries = [replace(q, score=-1) if q.passage in labelled else q for q in queries]
        queries.sort(key=lambda query: -query.score)
        model.entities(name, state)  # So that no lease waits for it.
        self._rankings[name] = _Ranking((model.name, model.version), state, queries)
        return queries

    def best_first(
        self, model: PoolModel, annotator: str, visitors: Mapping[str, str]
    ) -> Iterator[Place]:
        """Of the documents ranked so far, if by an older model; then of the others, in order.

        `visitors` says who is in which document. One that a colleague is in comes late, since the
        two would not see each other's entities.
        """
        is_theirs = self._pool.open_to(annotator)
        pool, window = self._pool.lengths(), self._quickest_first(filter(is_theirs, self._window()))
        is_first, waited = self._rankings.keys().isdisjoint(window), 0
        for name in window:
            waited += pool[name]
            can_wait = waited <= _TOKENS_RANKED_AT_ONCE and (is_first or pool[name] <= _SHORT)
            if name not in self._rankings and can_wait:
                self.rank(model, name)
        known = {name: ranking for name in window if (ranking := self._rankings.get(name))}
        # A new model would have to read these while the annotator waits.
        old = {n for n, ranking in known.items() if ranking.model != (model.name, model.version)}
        slow = {name for name in old if pool[name] > _SHORT} - visitors.keys()
        lateness = {n: (n in slow, visitors.get(n, annotator) != annotator) for n in known}
        ranked = [query for ranking in known.values() for query in ranking.queries]
        for query in sorted(ranked, key=lambda query: (lateness[query.document_id], -query.score)):
            yield query.document_id, query.passage
        for name in chain(window, filter(is_theirs, self._unfinished())):
            yield from ((name, query.passage) for query in self.rank(model, name))

    def read_ahead(self, model: PoolModel, in_use: Iterable[str]) -> None:
        """Rank a little more of the window."""
        deadline, states = time.monotonic() + SECONDS_READING_AHEAD, self._pool.answers.states()
        for name in chain(in_use, self._quickest_first(self._window())):
            now = time.monotonic()
            if now < deadline and (name not in states or now > states[name].made_at + _QUIET):
                self.rank(model, name)

    def _quickest_first(self, names: Iterable[str]) -> list[str]:
        """The short documents in their order, and then the others by their length."""
        pool = self._pool.lengths()
        return sorted(names, key=lambda name: max(pool.get(name, 0), _SHORT))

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
