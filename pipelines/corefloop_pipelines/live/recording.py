"""Recording, undoing and settling people's answers. Each is one call, which gives a receipt."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, NamedTuple

from corefloop.annotation.answers import AnyAnswer, Given, Review, Save, as_logged
from corefloop.annotation.decisions.second_opinions import with_ids
from corefloop.annotation.decisions.state import Dispute
from corefloop.corpus.document import Clusters, Document, Span
from corefloop_pipelines.live import checks, settling
from corefloop_pipelines.live.checks import Invalid, NotAllowed, NotPossible, Unknown
from corefloop_pipelines.live.serving import ServedModel
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.directives import Directive
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.store.leases import blind_passages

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

    def record(self, given: Given, request_id: str | None = None) -> Receipt:
        """It is on disk before this returns. A repeat gives the same id, and changes nothing."""
        return self._receipt(given.document_id, self.append(given, request_id))

    def append(self, given: Given, request_id: str | None = None) -> int:
        """The same, with the answer's id for a receipt."""
        log, name, sent = self.pool.workspace.answers, given.document_id, as_logged(given)
        if request_id is None:
            repeated = self._second_opinion_repeated(sent)
            return repeated or log.append(LIVE, [self._checked(sent)])[0]
        [number] = log.append_once(LIVE, [(self._checked(sent), request_id)])
        if not _repeats(sent, self.pool.answers.state(name).given.get(number) or self.find(number)):
            raise NotPossible(
                f"That `request_id` came with answer {number}, which differs. Send a new one."
            )
        return number

    def hand_over(self, answers: Sequence[Given]) -> list[int]:
        """The ids of a front-end's answers. All are recorded or none, and each only once.

        They are known by their content. A review that is given again, after another, is a new one.
        """
        seen: Counter[str] = Counter()
        requests = []
        for given in answers:
            content = json.dumps(given.to_record(), sort_keys=True)
            seen[content] += isinstance(given, Review)
            key = f"handed over {seen[content]} {content}"
            requests.append((self._checked(as_logged(given)), key))
        return self.pool.workspace.answers.append_once(LIVE, requests)

    def undo(self, answer_id: int, by: str | None) -> Receipt:
        given, leads = self.find(answer_id), self.pool.workspace.tokens.leads()
        is_own = (self.owner or by) == given.annotator or not (self.owner or leads)
        if not is_own and self.owner not in leads:
            raise NotAllowed(
                f"Answer {answer_id} is another annotator's. Only they or a lead can undo it."
            )
        self.pool.workspace.answers.retract(LIVE, [answer_id], self.owner or by)
        return self._receipt(given.document_id, answer_id)

    def settle(
        self, answer_id: int, span: Span | None, keeps_later: bool, by: str, *, alike: bool = False
    ) -> Receipt:
        """The answer's disputes about `span`, or all of them; with `alike`, all like those too."""
        checks.require_lead(self.pool.workspace, self.owner, "settle disputes")
        name, log = self.find(answer_id).document_id, self.pool.workspace.answers
        state = self.pool.answers.state(name)
        own = [
            one for one in state.disputes if one.answer == answer_id and span in (None, one.span)
        ]
        if not own:
            raise NotPossible(
                f"Answer {answer_id} contradicts nothing now. It may have been settled."
            )
        if alike:
            own = list(dict.fromkeys(chain.from_iterable(map(state.decisions.alike, own))))
        settlement = settling.settle(log, state, own, keeps_later, self.owner or by)
        return self._receipt(name, answer_id)._replace(settlement_id=settlement)

    def find(self, answer_id: int) -> AnyAnswer:
        try:
            return self.pool.workspace.answers.answer(LIVE, answer_id)
        except KeyError:
            raise Unknown(
                f"There is no answer {answer_id}. Use an `answer_id` from /answer."
            ) from None

    def _checked(self, given: AnyAnswer) -> AnyAnswer:
        """As the log is to have it. Whoever names no version is taken to have seen none."""
        if not isinstance(given, Save):
            return given
        workspace, state = self.pool.workspace, self.pool.answers.state(given.document_id)
        if given.namings:
            self._require_known_types(state, (naming.type for naming in given.namings))
        if (given.based_on or 0) > state.version:
            raise Invalid(
                f"`based_on` is {given.based_on}, but the document's `version` is {state.version}. "
                "Send the one that was shown."
            )
        if given.held_out and not state.held_out:
            self._hold_out(state, given)
        may_settle = workspace.tokens.may_lead(self.owner)
        given = replace(given, based_on=given.based_on or 0, may_settle=may_settle)
        if not (given.is_blind or self._is_leased_blind(state, given)):
            return given
        given, name = replace(given, based_on=0, is_blind=True), given.document_id
        if not given.is_review:
            return given
        current = self.model.entities(name, state, may_lag=True).owners
        return with_ids(given, state.decisions, self.model.unaided(name).owners, current)

    def _is_leased_blind(self, state: DocumentState, given: Save) -> bool:
        """For a client that does not say: its first reading of a passage leased for a second."""
        passage = given.passage
        if not passage or not any(map(passage.overlaps, state.ever_read)):
            return False
        leased = blind_passages(self.pool.workspace.database, given.document_id, given.annotator)
        return any(map(passage.overlaps, leased)) and not _own_readings(state, given)

    def _second_opinion_repeated(self, sent: AnyAnswer) -> int | None:
        """The log cannot tell such a repeat, as it has the second opinion under other ids."""
        if not isinstance(sent, Save):
            return None
        own = _own_readings(self.pool.answers.state(sent.document_id), sent)
        return next((n for n, last in own[-1:] if last.is_blind and _repeats(sent, last)), None)

    def _require_known_types(self, state: DocumentState, types: Iterable[str]) -> None:
        """A type that the document has already stays possible when the setting changes."""
        if allowed := self.pool.service.entity_types:
            known = {"", *allowed, *(record.type for record in state.decisions.entities.values())}
            for kind in set(types) - known:
                raise Invalid(f"There is no type {kind!r}. Choose from {', '.join(allowed)}.")

    def _hold_out(self, state: DocumentState, given: Save) -> None:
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


def _own_readings(state: DocumentState, given: Save) -> list[tuple[int, Save]]:
    """Its author's earlier ones of any of its passage, oldest first."""
    return [
        (number, other)
        for number, other in state.given.items()
        if other.annotator == given.annotator and isinstance(other, Save)
        if other.passage and given.passage and other.passage.overlaps(given.passage)
    ]


def _repeats(sent: AnyAnswer, logged: AnyAnswer) -> bool:
    """A client that sends a request again may have seen a later version meanwhile."""
    if not (isinstance(sent, Save) and isinstance(logged, Save)):
        return sent == logged
    if sent.is_review and not logged.is_review:
        return (sent.document_id, sent.passage, sent.groups, sent.held_out) == (
            logged.document_id,
            logged.passage,
            logged.groups,
            logged.held_out,
        )
    return replace(sent, based_on=logged.based_on, is_blind=logged.is_blind) == logged
