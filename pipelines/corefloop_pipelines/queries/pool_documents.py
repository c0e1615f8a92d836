"""The documents that people are asked about, with their answers and the settings for asking."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import chain
from math import ceil

from corefloop.annotation.answers import Query
from corefloop.corpus.document import Document, Span
from corefloop.selection.opening import opening
from corefloop.selection.passages import fixed_passages
from corefloop_pipelines.runs.plan import live_pool
from corefloop_pipelines.settings.experiment import LIVE, Experiment
from corefloop_pipelines.settings.service import ServiceSettings
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.store.documents import Listing, Role
from corefloop_pipelines.workspace.experiments import load_experiment, workspace_settings
from corefloop_pipelines.workspace.folder import Workspace

_TOKENS_A_BUDGET = 1000  # A longer document gets more questions, in proportion.


class PoolDocuments:
    def __init__(
        self, workspace: Workspace, answers: AnswerIndex, live: Experiment, service: ServiceSettings
    ) -> None:
        self.workspace, self.answers, self.live, self.service = workspace, answers, live, service
        self._seen = (-1, -1)
        self._listings: list[Listing] = []
        self._lengths: dict[str, int] = {}
        self._answerable: set[str] = set()
        self._cuts: dict[str, list[int]] = {}
        self._openings: dict[str, Span] = {}

    @classmethod
    def of(cls, workspace: Workspace) -> "PoolDocuments":
        live, service = load_experiment(workspace, LIVE), workspace_settings(workspace).service
        return cls(workspace, AnswerIndex(workspace.answers), live, service)

    def lengths(self) -> dict[str, int]:
        """Each pool document's tokens, in the order they were added."""
        if (
            now := (self.workspace.documents.count(), self.answers.directives().version)
        ) != self._seen:
            listings = self.workspace.documents.listings(with_removed=True)
            tokens = {entry.id: entry.tokens for entry in listings}
            self._lengths = {name: tokens[name] for name in live_pool(listings, self.live.schedule)}
            self._answerable = {e.id for e in listings if e.role in (Role.POOL, Role.TRAIN)}
            self._listings, self._seen, self._cuts, self._openings = listings, now, {}, {}
        return self._lengths

    def listings(self) -> list[Listing]:
        """Of every document in the workspace, removed ones too."""
        self.lengths()
        return self._listings

    def takes_answers_on(self, document_id: str) -> bool:
        """The corpus's documents too: they were the pool until the team added its own.

        So do removed ones, or removing one would lose the work of whoever has it open.
        """
        self.lengths()
        return document_id in self._answerable

    def passage_number(self, document_id: str, place: Span) -> int:
        """Of the passage in which `place` begins, from 1, as people see the document cut."""
        if (cuts := self._cuts.get(document_id)) is None:
            document = self.workspace.documents.unlabelled(document_id)
            passages = fixed_passages(document, self.live.passage.tokens)
            cuts = self._cuts[document_id] = [passage.start for passage in passages]
        return bisect_right(cuts, place.start)

    def opening(self, document: Document) -> Span:
        """The passage that says who is who."""
        if (found := self._openings.get(document.id)) is None:
            passages = fixed_passages(document, self.live.passage.tokens)
            found = self._openings[document.id] = opening(document, passages)
        return found

    def open_to(self, annotator: str) -> Callable[[str], bool]:
        """Tells whether a document is in the pool, and is not assigned to other people."""
        pool, lead = self.lengths(), self.answers.directives()
        return lambda name: name in pool and annotator in (lead.assignees(name) or [annotator])

    def to_finish(self, annotator: str) -> list[str]:
        """What comes before the model's choice: the prioritised, the assigned, the held out."""
        lead, states = self.answers.directives(), self.answers.states()
        held_out = (name for name, state in states.items() if state.held_out)
        names = dict.fromkeys(chain(lead.prioritised, lead.assigned, held_out))
        return list(filter(self.open_to(annotator), names))

    def is_finished(self, tokens: int, state: DocumentState) -> bool:
        """All of it is read; or, if the team answers questions, its questions are spent."""
        is_spent = self.live.query == Query.kind and not state.held_out and bool(state.answers)
        return state.reviewed_tokens == tokens or (
            is_spent and self._budget(tokens) <= len(state.askers)
        )

    def share_done(self, tokens: int, state: DocumentState) -> float:
        """Of its text, or of its budget of questions if that is more."""
        asked = len(state.askers) / max(1, self._budget(tokens))
        return min(1, max(state.reviewed_tokens / tokens, asked * (self.live.query == Query.kind)))

    def questions_left(self) -> int:
        """Of the whole pool's budget."""
        states, empty = self.answers.states(), DocumentState()
        return sum(self.questions_left_in(name, states.get(name, empty)) for name in self.lengths())

    def questions_left_in(self, name: str, state: DocumentState) -> int:
        if name not in self._lengths or Span(0, self._lengths[name]) in state.reviewed:
            return 0
        return (
            0 if state.held_out else max(0, self._budget(self._lengths[name]) - len(state.askers))
        )

    def _budget(self, tokens: int) -> int:
        return ceil(self.live.schedule.queries_per_document * max(1, tokens / _TOKENS_A_BUDGET))
