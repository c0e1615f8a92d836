"""The table of query kinds. Code that handles any kind looks it up here, and never tests for one.

How a kind's answers are priced and recorded is with their type, in `corefloop.annotation.answers`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from corefloop_pipelines.queries import pairs, passages, simulated_passages
from corefloop_pipelines.queries.leasing import Offer, Queue
from corefloop_pipelines.queries.pair_queue import PairQueue
from corefloop_pipelines.queries.passage_queue import PassageQueue
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.queries.simulation import AnsweredDocument, SimulatedSession


@dataclass(frozen=True)
class QueryKind:
    """
    Attributes:
        rank: The queries on one document, best first.
        queue: Makes the queue that leases the pool's queries to people.
        simulate: Asks a simulated session's queries, within its budget.
        show: The fields of a reply. The service turns their spans into mentions.
        id_prefix: What the ids of its queries begin with.
    """

    rank: Callable[..., Iterator[Offer]]
    queue: Callable[[PoolDocuments], Queue]
    simulate: Callable[[SimulatedSession], Iterator[AnsweredDocument]]
    show: Callable[[Offer], dict[str, Any]]
    id_prefix: str


QUERY_KINDS = {
    "pair": QueryKind(pairs.rank, PairQueue, pairs.simulate, pairs.show, ""),
    "passage": QueryKind(
        passages.rank, PassageQueue, simulated_passages.simulate, passages.show, "passage-"
    ),
}
