"""The pool of open queries, of every kind."""

import time
from collections.abc import Collection
from dataclasses import replace

from corefloop_pipelines.live.checks import NotAllowed, Unknown
from corefloop_pipelines.queries.kinds import QUERY_KINDS
from corefloop_pipelines.queries.leasing import Offer, Place, PoolModel
from corefloop_pipelines.queries.pool_documents import PoolDocuments


class QueryPool:
    def __init__(self, documents: PoolDocuments) -> None:
        self.documents = documents
        self._queues = {name: kind.queue(documents) for name, kind in QUERY_KINDS.items()}
        self._asked_for: set[str] = set()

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
        if only is not None and only not in self.documents.lengths():
            raise Unknown(f"The pool has no document {only!r}. See GET /documents.")
        if self.documents.answers.directives().excludes(annotator, time.time()):
            raise NotAllowed(f"The lead has excluded the work of {annotator!r}. Ask them why.")
        self._asked_for.add(kind)
        states = self.documents.answers.states()  # First, so that no version is overstated.
        return [
            replace(offer, version=seen.version)
            if (seen := states.get(offer.document.id)) and not offer.is_second_opinion
            else offer
            for offer in self._queues[kind].lease(model, annotator, count, skipped, only)
        ]

    def in_use(self) -> list[str]:
        return [name for queue in self._queues.values() for name in queue.in_use()]

    def read_ahead(self, model: PoolModel) -> None:
        """For the team's kind of query, and any other that someone has asked for."""
        for kind, queue in self._queues.items():
            if kind == self.documents.live.query or kind in self._asked_for:
                queue.read_ahead(model)
