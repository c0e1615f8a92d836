"""Recording, undoing and settling people's answers. Each is one call, which gives a receipt."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from corefloop.annotation.answers import Answer, AnyAnswer, Review, Save
from corefloop.annotation.decisions.state import Dispute
from corefloop.corpus.document import Clusters, Document, Span
from corefloop_pipelines.live import checks, settling
from corefloop_pipelines.live.checks import Invalid, NotAllowed, NotPossible, Unknown
from corefloop_pipelines.live.second_opinions import as_second_opinion
from corefloop_pipelines.live.serving import ServedModel
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.directives import Directive
from corefloop_pipelines.store.document_state import DocumentState

ClustersShown = Literal["all", "confirmed", "none"]


class Receipt(NamedTuple):
    """The document as it now stands. `disputes` are those that the answer began."""

    answer_id: int
    document: Document
    version: int
    clusters: Clusters
    disputes: list[Dispute]
    settlement_id: int | None = None


@dataclass(frozen=True)
class Recorder:
    """For one request. `owner` is whose token came with it, and `shown` what its receipt holds."""

    pool: PoolDocuments
    model: ServedModel
    owner: str | None
    shown: ClustersShown

    def record(self, given: AnyAnswer, request_id: str | None = None) -> Receipt:
        """It is on disk before this returns. A repeat gives the same id, and changes nothing."""
        log = self.pool.workspace.answers
        if not isinstance(given, Answer):
            given = self._checked(given)
        if request_id is None:
            return self._receipt(given.document_id, log.append(LIVE, [given])[0])
        [number] = log.append_once(LIVE, [(given, request_id)])
        first = self.pool.answers.state(given.document_id).answers.get(number) or self.find(number)
        if _content(first) != _content(given):
            raise NotPossible(
                f"That `request_id` came with answer {number}, which differs. Send a new one."
            )
        return self._receipt(given.document_id, number)

    def undo(self, answer_id: int, by: str | None) -> Receipt:
        given, leads = self.find(answer_id), self.pool.workspace.tokens.leads()
        is_own = (self.owner or by) == given.annotator or not (self.owner or leads)
        if not is_own and self.owner not in leads:
            raise NotAllowed(
                f"Answer {answer_id} is another annotator's. Only they or a lead can undo it."
            )
        self.pool.workspace.answers.retract(LIVE, [answer_id], self.owner or by)
        return self._receipt(given.document_id, answer_id)

    def settle(self, answer_id: int, span: Span | None, keeps_later: bool, by: str) -> Receipt:
        """The answer's disputes about `span`, or all of them."""
        name, log = self.find(answer_id).document_id, self.pool.workspace.answers
        state = self.pool.answers.state(name)
        own = [
            one for one in state.disputes if one.answer == answer_id and span in (None, one.span)
        ]
        if not own:
            raise NotPossible(
                f"Answer {answer_id} contradicts nothing now. It may have been settled."
            )
        settlement = settling.settle(log, state, own, keeps_later, self.owner or by)
        return self._receipt(name, answer_id)._replace(settlement_id=settlement)

    def find(self, answer_id: int) -> AnyAnswer:
        try:
            return self.pool.workspace.answers.answer(LIVE, answer_id)
        except KeyError:
            raise Unknown(
                f"There is no answer {answer_id}. Use an `answer_id` from /answer."
            ) from None

    def _checked(self, given: Review | Save) -> Review | Save:
        """As the log is to have it."""
        workspace, state = self.pool.workspace, self.pool.answers.state(given.document_id)
        if isinstance(given, Save) and given.namings:
            self._require_known_types(state, (naming.type for naming in given.namings))
        if (given.based_on or 0) > state.version:
            raise Invalid(
                f"`based_on` is {given.based_on}, but the document's `version` is {state.version}. "
                "Send the one that was shown."
            )
        if given.held_out and not state.held_out:
            self._hold_out(state, given)
        given = replace(given, may_settle=workspace.tokens.may_lead(self.owner))
        return as_second_opinion(workspace.database, self.model, state, given)

    def _require_known_types(self, state: DocumentState, types: Iterable[str]) -> None:
        """A type that the document has already stays possible when the setting changes."""
        if allowed := self.pool.service.entity_types:
            known = {"", *allowed, *(record.type for record in state.decisions.entities.values())}
            for kind in set(types) - known:
                raise Invalid(f"There is no type {kind!r}. Choose from {', '.join(allowed)}.")

    def _hold_out(self, state: DocumentState, given: Review | Save) -> None:
        pool, name = self.pool, given.document_id
        chosen = [entry for entry in pool.listings() if entry.id == name]
        checks.require_lead(pool.workspace, self.owner, "hold a document out")
        checks.require_fit_for_dev(pool, chosen)
        if state.lead_holds_out is False:  # The lead's word would prevail over the answer's.
            checks.require_in_pool(pool, chosen)
            pool.workspace.directives.append([Directive("held_out", name, True)], given.annotator)

    def _receipt(self, name: str, answer_id: int) -> Receipt:
        state, (document, scores) = self.pool.answers.state(name), self.model.read(name)
        clusters: Clusters = ()
        if self.shown == "confirmed":
            clusters = state.constraints().clusters(singletons=scores.singletons)
        elif self.shown == "all":
            clusters = self.model.clusters(name, state)
        disputes = [dispute for dispute in state.disputes if dispute.answer == answer_id]
        return Receipt(answer_id, document, state.version, clusters, disputes)


def _content(answer: AnyAnswer) -> AnyAnswer:
    """A client that sends a request again may have seen a later version meanwhile."""
    return answer if isinstance(answer, Answer) else replace(answer, based_on=0)
