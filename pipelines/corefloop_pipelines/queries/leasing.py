"""What every kind's queue works with, and the one rule for which queries may be out together."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from corefloop.annotation.answers import AnyQuery, PassageQuery
from corefloop.annotation.decisions.entity_list import Owners
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document, Span
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store import leases
from corefloop_pipelines.store.document_state import DocumentState

TOKENS_IN_MEMORY = 1_000_000  # How much text a `PoolModel` keeps the scores of.
SECONDS_READING_AHEAD = 2  # After these, a queue begins no further document.
LONG_DOCUMENT = 10_000  # Tokens, beyond which decoding is too slow to wait for.
Place = tuple[str, Span]  # A query's document, and its first span.


class Guesses(NamedTuple):
    """Each mention's entity, and the model's probability for the links that it favours."""

    owners: Owners
    sureness: Mapping[Span, float]
    ruled: frozenset[Span] = frozenset()  # The spans that house rules put in an entity.


class PoolModel(Protocol):
    """The model in use, which remembers what it has read."""

    name: str
    version: int

    def read(self, document_id: str) -> tuple[Document, Scores]: ...

    def clusters(
        self, document_id: str, state: DocumentState, *, may_lag: bool = False
    ) -> Clusters: ...

    def entities(
        self, document_id: str, state: DocumentState, *, may_lag: bool = False
    ) -> Guesses: ...

    def unaided(self, document_id: str) -> Guesses: ...


@dataclass(frozen=True)
class Offer:
    """A query, with the model's suggestions in the form that its kind has for them."""

    document: Document
    query: AnyQuery
    suggestions: Any
    is_second_opinion: bool = False
    version: int = 0  # Of a stored document, as far as the suggestions know it.


class Queue(Protocol):
    """The order in which one kind of query is given out."""

    def lease(
        self,
        model: PoolModel,
        annotator: str,
        count: int,
        skipped: Collection[Place],
        only: str | None = None,
    ) -> list[Offer]:
        """Up to `count` queries, from the document `only` if that is given."""

    def in_use(self) -> list[str]:
        """The documents that a new model must have read before it takes over."""

    def read_ahead(self, model: PoolModel) -> None:
        """Do a little of the work that later leases would wait for."""


@dataclass(frozen=True)
class Leasing:
    """One annotator's view of a document. Others hold the queries `held`; some are `pending`."""

    state: DocumentState
    held: list[AnyQuery]
    pending: list[AnyQuery]
    grant: Callable[..., None]  # A query, for so many seconds; blind, or not.

    def is_free(self, query: AnyQuery) -> bool:
        """Whether its answer can neither repeat, replace nor be replaced by a pending one."""
        return not any(
            query.spans[0] == other.spans[0] or _replaces(query, other) or _replaces(other, query)
            for other in self.pending
        )


@contextmanager
def leasing(pool: PoolDocuments, name: str, annotator: str) -> Iterator[Leasing]:
    """Nobody else can lease anything, or answer, until the block ends."""
    with leases.leasing(pool.workspace.database, name) as stored:
        state = pool.answers.state(name)
        answered = {(given.query.spans[0], given.annotator) for given in state.answers.values()}
        others = [lease for lease in stored.in_force() if lease.annotator != annotator]
        yield Leasing(
            state,
            held=[lease.query for lease in others],
            pending=[o.query for o in others if (o.query.spans[0], o.annotator) not in answered],
            grant=lambda query, *terms: stored.add(query, annotator, *terms),
        )


def release(pool: PoolDocuments, annotator: str, places: Collection[Place]) -> None:
    """Give up those of these passages that the annotator holds."""
    database = pool.workspace.database
    for name, passage in leases.held_by(database, annotator, PassageQuery.kind) if places else ():
        if (name, passage) in places:
            with leases.leasing(database, name) as stored:
                stored.release(passage, annotator)


def move_lease(
    pool: PoolDocuments, annotator: str, query: PassageQuery, is_blind: bool = False
) -> str | None:
    """Hold this passage afresh, and no other. If somebody else is in it, gives their name."""
    held = leases.held_by(pool.workspace.database, annotator, PassageQuery.kind)
    release(pool, annotator, set(held) - {(query.document_id, query.passage)})
    with leases.leasing(pool.workspace.database, query.document_id) as stored:
        readings = pool.answers.state(query.document_id).answers.values()
        done = {(given.query.spans[0], given.annotator) for given in readings} if is_blind else ()
        for lease in stored.in_force():
            is_done = (lease.query.spans[0], lease.annotator) in done
            if lease.annotator != annotator and _replaces(lease.query, query) and not is_done:
                return lease.annotator
        stored.add(query, annotator, pool.service.lease_seconds, is_blind)
    return None


def _replaces(query: AnyQuery, other: AnyQuery) -> bool:
    return query.replaced is not None and any(map(query.replaced.overlaps, other.spans))
