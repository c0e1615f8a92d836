"""The documents that people are asked about, with their answers and the settings for asking."""

from math import ceil

from corefloop.corpus.document import Span
from corefloop_pipelines.runs.plan import live_pool
from corefloop_pipelines.settings.experiment import Experiment
from corefloop_pipelines.settings.service import ServiceSettings
from corefloop_pipelines.store.answer_index import AnswerIndex, DocumentState
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.folder import Workspace

_TOKENS_A_BUDGET = 1000  # A longer document gets more questions, in proportion.


class PoolDocuments:
    def __init__(
        self, workspace: Workspace, answers: AnswerIndex, live: Experiment, service: ServiceSettings
    ) -> None:
        self.workspace, self.answers, self.live, self.service = workspace, answers, live, service
        self._documents_seen = -1
        self._lengths: dict[str, int] = {}
        self._answerable: set[str] = set()

    def lengths(self) -> dict[str, int]:
        """Each pool document's tokens, in the order they were added."""
        if (count := self.workspace.documents.count()) != self._documents_seen:
            listings = self.workspace.documents.listings()
            tokens = {entry.id: entry.tokens for entry in listings}
            self._lengths = {name: tokens[name] for name in live_pool(listings, self.live.schedule)}
            self._answerable = {e.id for e in listings if e.role in (Role.POOL, Role.TRAIN)}
            self._documents_seen = count
        return self._lengths

    def takes_answers_on(self, document_id: str) -> bool:
        """The corpus's documents too: they were the pool until the team added its own."""
        self.lengths()
        return document_id in self._answerable

    def questions_left(self) -> int:
        """Of the whole pool's budget."""
        states, empty = self.answers.states(), DocumentState()
        return sum(self.questions_left_in(name, states.get(name, empty)) for name in self.lengths())

    def questions_left_in(self, name: str, state: DocumentState) -> int:
        if name not in self._lengths or Span(0, self._lengths[name]) in state.reviewed:
            return 0
        budgets = max(1, self._lengths[name] / _TOKENS_A_BUDGET)
        return max(0, ceil(self.live.schedule.queries_per_document * budgets) - len(state.askers))
