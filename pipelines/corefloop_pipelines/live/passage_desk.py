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
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.selection.passages import PassageSettings, passage_queries
from corefloop_pipelines.live.desk import Desk
from corefloop_pipelines.live.ledger import Ledger, Page
from corefloop_pipelines.live.serving import TOKENS_IN_MEMORY, ServedModel
from corefloop_pipelines.store import leases
from corefloop_pipelines.store.database import Database

_TOKENS_A_LEASE = 200  # A longer passage is leased for longer, in proportion.
_TOKENS_RANKED_AT_ONCE = 5_000  # What a request may wait for, if nothing is ranked yet.
_SECONDS_A_SURVEY = 2

Place = tuple[str, Span]


@dataclass(frozen=True)
class PassageOffer:
    document: Document
    query: PassageQuery
    suggestions: Clusters


@dataclass(frozen=True)
class _Ranking:
    model: tuple[str, int]
    page: Page
    queries: list[PassageQuery]


class PassageDesk:
    def __init__(
        self,
        database: Database,
        ledger: Ledger,
        desk: Desk,
        settings: PassageSettings,
        lease_seconds: float,
    ) -> None:
        self._database, self._ledger, self._desk = database, ledger, desk
        self._settings, self._lease_seconds = settings, lease_seconds
        self._rankings: dict[str, _Ranking] = {}
        self._in_demand = False

    def offers(
        self, model: ServedModel, annotator: str, count: int, unwanted: Collection[Place] = ()
    ) -> list[PassageOffer]:
        """Lease up to `count` passages: those the annotator holds already, then the best free."""
        self._in_demand = True
        offers, tried = [], set(unwanted)
        own = [p for p in leases.held_by(self._database, annotator) if p[0] in self._desk.pool()]
        for place in chain(own, self._best_first(model)):
            if place not in tried and (offer := self._lease(model, annotator, *place)):
                offers.append(offer)
            tried.add(place)
            if len(offers) == count:
                break
        return offers

    def survey(self, model: ServedModel) -> None:
        """Rank a little more of the window, once anyone has asked for a passage."""
        deadline = time.monotonic() + _SECONDS_A_SURVEY
        for name in self._window() if self._in_demand else ():
            if time.monotonic() < deadline:
                self._rank(model, name)

    def _best_first(self, model: ServedModel) -> Iterator[Place]:
        """Of the documents ranked so far, if by an older model; then of the others, in order."""
        pool, window = self._desk.pool(), list(self._window())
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
        pool, tokens = self._desk.pool(), 0
        for name in self._unfinished():
            yield name
            if (tokens := tokens + pool[name]) > TOKENS_IN_MEMORY / 2:
                return

    def _unfinished(self) -> Iterator[str]:
        pages = self._ledger.pages()
        for name, tokens in self._desk.pool().items():
            if name not in pages or pages[name].reviewed_tokens < tokens:
                yield name

    def _rank(self, model: ServedModel, name: str) -> list[PassageQuery]:
        page, known = self._ledger.page(name), self._rankings.get(name)
        if known is None or (known.model, known.page) != ((model.name, model.version), page):
            document, scores = model.read(name)
            clusters = model.clusters(name, page)
            queries = passage_queries(
                document, scores, page.constraints(), self._settings, Random(name), clusters
            )
            known = self._rankings[name] = _Ranking((model.name, model.version), page, queries)
        return known.queries

    def _lease(
        self, model: ServedModel, annotator: str, name: str, passage: Span
    ) -> PassageOffer | None:
        query = next((q for q in self._rank(model, name) if q.passage == passage), None)
        if query is None:
            return None
        with leases.leasing(self._database, name) as held:
            page = self._ledger.page(name)
            others = {span for span, holder in held.holders.items() if holder != annotator}
            pending = others - {proform for proform, _ in page.askers}
            if any(span.overlaps(passage) for span in (*pending, *page.reviewed)):
                return None
            lengths = max(1, (passage.end - passage.start) / _TOKENS_A_LEASE)
            held.grant([passage], annotator, self._lease_seconds * lengths)
        return PassageOffer(model.read(name)[0], query, query.part_of(model.clusters(name, page)))
