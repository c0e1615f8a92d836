"""The two classes that `QueryPool` replaced, and leases that had no kind."""

from collections.abc import Collection, Iterable

from corefloop.annotation.answers import PassageQuery
from corefloop.corpus.document import Span
from corefloop.selection.passages import PassageSettings
from corefloop_pipelines.queries.leasing import Offer, Place, PoolModel
from corefloop_pipelines.queries.pair_queue import PairQueue
from corefloop_pipelines.queries.passage_queue import PassageQueue
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.settings.experiment import Experiment
from corefloop_pipelines.settings.service import ServiceSettings
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.leases import DocumentLeases
from corefloop_pipelines.workspace.folder import Workspace


class Desk(PairQueue):
    def __init__(
        self, workspace: Workspace, ledger: AnswerIndex, live: Experiment, service: ServiceSettings
    ) -> None:
        super().__init__(PoolDocuments(workspace, ledger, live, service))

    def pool(self) -> dict[str, int]:
        return self._pool.lengths()

    def takes_answers_on(self, document_id: str) -> bool:
        return self._pool.takes_answers_on(document_id)

    def questions_left(self) -> int:
        return self._pool.questions_left()

    def offers(self, model: PoolModel, annotator: str, count: int) -> list[Offer]:
        return self.lease(model, annotator, count, ())


class PassageDesk(PassageQueue):
    def __init__(
        self,
        database: Database,
        ledger: AnswerIndex,
        desk: Desk,
        settings: PassageSettings,
        lease_seconds: float,
    ) -> None:
        live = desk._pool.live.model_copy(update={"passage": settings})
        service = desk._pool.service.model_copy(update={"lease_seconds": lease_seconds})
        super().__init__(PoolDocuments(desk._pool.workspace, ledger, live, service))

    def offers(
        self, model: PoolModel, annotator: str, count: int, unwanted: Collection[Place] = ()
    ) -> list[Offer]:
        return self.lease(model, annotator, count, unwanted)

    def survey(self, model: PoolModel) -> None:
        self.read_ahead(model)


def grant(self: DocumentLeases, proforms: Iterable[Span], annotator: str, seconds: float) -> None:
    for span in proforms:
        self.add(PassageQuery(self._document_id, Span(*span)), annotator, seconds)


def _holders(self: DocumentLeases) -> dict[Span, str]:
    return {lease.query.spans[0]: lease.annotator for lease in self.in_force()}


holders = property(_holders)
