"""The pool of open queries, of every kind."""

from collections.abc import Collection

from corefloop_pipelines.queries.kinds import QUERY_KINDS
from corefloop_pipelines.queries.leasing import Offer, Place, PoolModel
from corefloop_pipelines.queries.pool_documents import PoolDocuments


class QueryPool:
    def __init__(self, documents: PoolDocuments) -> None:
        self.documents = documents
        self._queues = {name: kind.queue(documents) for name, kind in QUERY_KINDS.items()}

    def lease(
        self,
        model: PoolModel,
        kind: str,
        annotator: str,
        count: int,
        skipped: Collection[Place] = (),
        only: str | None = None,
    ) -> list[Offer]:
        """Up to `count` queries, none of which clashes with one that somebody else holds."""
        return self._queues[kind].lease(model, annotator, count, skipped, only)

    def in_use(self) -> list[str]:
        return [name for queue in self._queues.values() for name in queue.in_use()]

    def read_ahead(self, model: PoolModel) -> None:
        for queue in self._queues.values():
            queue.read_ahead(model)
