"""What each annotator is asked next.

Reading is the cost, so an annotator stays in one document until its budget is spent. Next come
second opinions, then documents that nobody is in, and only then documents shared with others.
"""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, islice
from math import ceil
from random import Random

from corefloop.annotation.answers import Answer, Query, Verdict, pair_answers
from corefloop.corpus.document import Document, Span
from corefloop.selection.queries import select
from corefloop.selection.selectors import find_selector
from corefloop.selection.suggestions import Suggester, Suggestions
from corefloop_pipelines.experiments import Experiment
from corefloop_pipelines.live.ledger import Ledger, Page
from corefloop_pipelines.live.serving import TOKENS_IN_MEMORY, ServedModel
from corefloop_pipelines.plan import live_pool
from corefloop_pipelines.service_settings import ServiceSettings
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.store.leases import leasing
from corefloop_pipelines.workspace import Workspace

_TOKENS_A_BUDGET = 1000  # A longer document gets more questions, in proportion.
_FEWEST_READ_AHEAD = 24
_NOTHING = Page()


@dataclass(frozen=True)
class Offer:
    document: Document
    query: Query
    suggestions: Suggestions
    is_second_opinion: bool


class Desk:
    def __init__(
        self, workspace: Workspace, ledger: Ledger, live: Experiment, service: ServiceSettings
    ) -> None:
        self._workspace, self._ledger, self._live, self._service = workspace, ledger, live, service
        self._lock = threading.Lock()
        self._documents_seen = -1
        self._pool: dict[str, int] = {}
        self._answerable: set[str] = set()
        self._seats: dict[str, tuple[str, float]] = {}  # Annotator -> document, and since when.
        self._exhausted: dict[str, tuple[str, int, Page]] = {}  # Under that model and page.

    def pool(self) -> dict[str, int]:
        """Each pool document's length, in the order they were added."""
        if (count := self._workspace.documents.count()) != self._documents_seen:
            listings = self._workspace.documents.listings()
            lengths = {entry.id: entry.tokens for entry in listings}
            self._pool = {name: lengths[name] for name in live_pool(listings, self._live.schedule)}
            self._answerable = {e.id for e in listings if e.role in (Role.POOL, Role.TRAIN)}
            self._documents_seen = count
        return self._pool

    def takes_answers_on(self, document_id: str) -> bool:
        """The corpus's documents too: they were the pool until the team added its own."""
        self.pool()
        return document_id in self._answerable

    def offers(self, model: ServedModel, annotator: str, count: int) -> list[Offer]:
        """Lease up to `count` questions on one document; none if the pool has none to give."""
        tried: set[str] = set()
        while True:
            with self._lock:  # The seat is taken before the slow reading, so newcomers spread out.
                name = next(
                    (n for n in self._preferences(model, annotator) if n not in tried), None
                )
                if name is None:
                    self._seats.pop(annotator, None)
                    return []
                self._seats[annotator] = (name, time.monotonic())
            tried.add(name)
            if offers := self._lease(model, name, annotator, count):
                return offers

    def questions_left(self) -> int:
        """Of the whole pool's budget."""
        pages = self._ledger.pages()
        return sum(
            max(0, self._questions_left(name, pages.get(name, _NOTHING))) for name in self.pool()
        )

    def in_use(self) -> list[str]:
        with self._lock:
            return sorted(self._occupied())

    def coming_up(self, model: ServedModel) -> list[str]:
        """Documents worth reading before anyone asks: as many as memory holds with ease."""
        with self._lock:
            pool, occupied = self.pool(), self._occupied()
            free = (
                name for name in self._open(model, self._ledger.pages()) if name not in occupied
            )
            names = [
                *(occupied & pool.keys()),
                *islice(free, max(_FEWEST_READ_AHEAD, len(occupied))),
            ]
        totals = accumulate(pool[name] for name in names)
        return [
            name for name, total in zip(names, totals, strict=True) if total <= TOKENS_IN_MEMORY / 2
        ]

    def _preferences(self, model: ServedModel, annotator: str) -> Iterator[str]:
        pages, occupied, share = self._ledger.pages(), self._occupied(), self._service.overlap
        seat, _ = self._seats.get(annotator, (self._ledger.last_document.get(annotator, ""), 0))
        return chain(
            [seat] if seat in self.pool() else [],
            (name for name in pages if share and pages[name].second_opinions(annotator, share)),
            (name for name in self._open(model, pages) if name not in occupied),
            (name for name in self._open(model, pages) if name in occupied),
        )

    def _open(self, model: ServedModel, pages: dict[str, Page]) -> Iterator[str]:
        for name in self._pool:
            page = pages.get(name, _NOTHING)
            exhausted = self._exhausted.get(name) == (model.name, model.version, page)
            if not exhausted and self._questions_left(name, page) > 0:
                yield name

    def _occupied(self) -> set[str]:
        recent = time.monotonic() - self._service.lease_seconds
        return {name for name, since in self._seats.values() if since > recent}

    def _questions_left(self, name: str, page: Page) -> int:
        if name not in self._pool or Span(0, self._pool[name]) in page.reviewed:
            return 0
        budgets = max(1, self._pool[name] / _TOKENS_A_BUDGET)
        return ceil(self._live.schedule.queries_per_document * budgets) - len(page.askers)

    def _lease(self, model: ServedModel, name: str, annotator: str, count: int) -> list[Offer]:
        document, scores = model.read(name)
        decoded = partial(model.clusters, name, may_lag=True)
        decoded(self._ledger.page(name))  # The slow part, before others must wait.
        with leasing(self._workspace.database, name) as leases:
            page = self._ledger.page(name)
            answers = list(pair_answers(page.answers.values()))
            answered = {(answer.proform, answer.annotator) for answer in answers}
            held = {span for span, holder in leases.holders.items() if holder != annotator}
            pending = {span for span in held if (span, leases.holders[span]) not in answered}
            again = page.second_opinions(annotator, self._service.overlap)
            queries = [Query(name, *pair) for pair in again if pair[0] not in pending][:count]
            if is_second_opinion := bool(queries):
                # Suggestions must not give away the first opinion.
                page = page.by(annotator)
            constraints = page.constraints()
            if not is_second_opinion:
                skipped = {answer.proform for answer in answers if _skips(answer, annotator)}
                room = max(0, min(count, self._questions_left(name, page) - len(pending)))
                selector, clusters = find_selector(self._live.selector), decoded(page)
                queries = select(
                    name,
                    scores,
                    constraints,
                    selector,
                    Random(),
                    room,
                    held | skipped,
                    clusters,
                )
                if room and not (queries or held or skipped):
                    self._exhausted[name] = (model.name, model.version, page)
            proforms = [query.proform for query in queries]
            leases.grant(proforms, annotator, self._service.lease_seconds)
        if not queries:
            return []
        suggest = Suggester(document, scores, constraints, decoded(page))
        return [Offer(document, query, suggest(query), is_second_opinion) for query in queries]


def _skips(answer: Answer, annotator: str) -> bool:
    return answer.verdict is Verdict.SKIP and answer.annotator == annotator
