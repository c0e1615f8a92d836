"""Several people save in any order, from stale versions, with retries, undoing and restarts.

After every step, each acknowledged decision is accounted for.
"""

import shutil
import tempfile
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import generators as some
from corefloop.annotation.answers import Answer, Save, Verdict
from corefloop.annotation.answers.save import Source
from corefloop.annotation.decisions import merged
from corefloop_pipelines.live.settling import settle
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.answers import AnswerLog
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.documents import DocumentStore, Role

PEOPLE = st.sampled_from(["ana", "bo", "cy"])


def touches(answer, span):
    """Whether the answer decides anything about the span."""
    if isinstance(answer, Answer):
        return span in (answer.proform, answer.subject, *answer.labels)
    is_read = answer.passage and span.within(answer.passage) and span not in answer.exempt
    return is_read or any(p.span == span and p.source != "guessed" for p in answer.placements)


def denied(answer):
    """The spans that the answer takes for no mention."""
    if isinstance(answer, Answer):
        return {answer.proform} if answer.verdict is Verdict.NOT_A_MENTION else set()
    return {span for span in some.SPANS if touches(answer, span)} - set(chain(*answer.groups))


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.database = Database(self.folder / "db")
        self.database.create()
        DocumentStore(self.database).add([some.DOCUMENT], Role.POOL, added=True)
        self.restart()
        self.seen, self.requests, self.numbers = {}, [], count()
        self.acknowledged, self.settled = {}, []

    def teardown(self):
        self.database.close()
        shutil.rmtree(self.folder)

    @property
    def state(self):
        return self.index.state("d")

    @rule()
    def restart(self):
        self.database.close()
        self.log = AnswerLog(self.database)
        self.index = AnswerIndex(self.log)

    @rule(who=PEOPLE)
    def look(self, who):
        self.seen[who] = self.state.version

    @rule(who=PEOPLE, answer=some.saves() | some.reviews())
    def save(self, who, answer):
        answer, request = (
            replace(answer, annotator=who, based_on=self.seen.get(who, 0)),
            next(self.numbers),
        )
        [number] = self.log.append_once("live", [(answer, str(request))])
        self.requests.append((answer, str(request), number))
        self.acknowledged[number] = answer

    @rule(who=PEOPLE, answer=some.pair_answers(edits=False))
    def answer_a_question(self, who, answer):
        answer = replace(answer, annotator=who)
        self.acknowledged[self.log.append("live", [answer])[0]] = answer

    @precondition(lambda self: self.requests)
    @rule(data=st.data())
    def retry(self, data):
        answer, request, number = data.draw(st.sampled_from(self.requests))
        version = self.state.version
        assert self.log.append_once("live", [(answer, request)]) == [number]
        assert self.state.version == version

    @precondition(lambda self: self.acknowledged)
    @rule(data=st.data())
    def undo(self, data):
        number = data.draw(st.sampled_from(sorted(self.acknowledged)))
        self.log.retract("live", [number], self.acknowledged[number].annotator)

    @precondition(lambda self: self.state.disputes)
    @rule(data=st.data(), who=PEOPLE, keeps_later=st.booleans())
    def settle_a_dispute(self, data, who, keeps_later):
        dispute = data.draw(st.sampled_from(self.state.disputes))
        settle(self.log, self.state, [dispute], keeps_later, who)
        assert (dispute.answer, dispute.span) not in [
            (d.answer, d.span) for d in self.state.disputes
        ]

    def is_accounted_for(self, number, span):
        """It is in dispute; or someone who could see it, or its author, has decided otherwise."""
        author = self.acknowledged[number].annotator
        if any((dispute.answer, dispute.span) == (number, span) for dispute in self.state.disputes):
            return True
        for later, answer in self.state.answers.items():
            if later > number and not isinstance(answer, Answer):
                is_settled = isinstance(answer, Save) and span in [
                    s.span for s in answer.settlements
                ]
                has_seen = answer.annotator == author or answer.based_on >= number
                if is_settled or (has_seen and touches(answer, span)):
                    return True
        return False

    def shares_its_id(self, number, entity):
        """A colleague made it up too, so only the mentions say which entity is meant."""
        own = self.acknowledged[number]
        return entity is not None and any(
            own.based_on < earlier < number and other.annotator != own.annotator
            for earlier, other in self.state.answers.items()
            if isinstance(other, Save)
            if entity in (*(p.entity for p in other.placements), *chain(*other.merges))
        )

    @invariant()
    def every_decision_is_in_force_or_in_dispute_or_withdrawn_by_name(self):
        known, constraints = self.state.decisions, self.state.constraints()
        withdrawn = {entry.retracts: entry.retracted_by for entry in self.index.history()}
        for number, answer in self.acknowledged.items():
            if number not in self.state.answers:
                assert withdrawn[number]
                continue
            for span in denied(answer):
                assert constraints.rejects(span) or self.is_accounted_for(number, span)
            if isinstance(answer, Save) and not answer.is_review:
                for placement in answer.placements:
                    is_in_force = placement.source is Source.GUESSED or known.holds(placement)
                    is_renamed = self.shares_its_id(number, placement.entity)
                    assert (
                        is_in_force or is_renamed or self.is_accounted_for(number, placement.span)
                    )
            is_pair = isinstance(answer, Answer)
            for group in answer.groups:
                left = [known.entity_of(s) for s in group if not self.is_accounted_for(number, s)]
                if len(left) > 1 or not is_pair:  # A pair answer states links, and no lone mention.
                    is_link_disputed = is_pair and self.is_accounted_for(number, answer.proform)
                    assert None not in left
                    assert len(set(left)) <= 1 + is_link_disputed

    @invariant()
    def the_state_is_that_of_the_log(self):
        assert self.state.decisions.marks == merged(self.log.in_force("live")).marks


TestTeam = Team.TestCase
TestTeam.settings = settings(
    max_examples=60, stateful_step_count=25, phases=[Phase.generate]
)  # Shrinking takes minutes.
