"""Excluding someone takes out their work, and leaves what the lead has decided."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import generators as some
from corefloop.annotation.answers import Review, answer_from_record
from corefloop.annotation.answers.save import Naming, Placement
from corefloop.corpus.document import Span
from corefloop_pipelines.live.settling import settle
from corefloop_pipelines.store.answers import Entry
from corefloop_pipelines.store.directives import Directive, Directives
from corefloop_pipelines.store.document_state import DocumentState
from generators import reviewed, said, saved, word


class Log:
    """One document's, in memory. An entry's time is its id."""

    def __init__(self, *answers):
        self.entries, self.lead = [], Directives()
        self.append("live", answers)

    def _add(self, answer, retracts=0, by=None, overruled=False):
        number = len(self.entries) + 1
        self.entries.append(Entry(number, "d", answer, retracts, number, by, overruled))
        return number

    def append(self, _stream, answers):
        return [self._add(answer) for answer in answers]

    def retract(self, _stream, numbers, by=None, overruled=False):
        for number in numbers:
            self._add(None, number, by, overruled)

    def exclude(self, name):
        self.lead = self.lead.after([Directive("excluded", name, 0.0, "", len(self.entries) + 0.5)])
        return self

    def settle(self, keeps_later, by="lee"):
        settle(self, self.state, self.state.disputes, keeps_later, by)
        return self

    @property
    def state(self):
        return DocumentState().after(self.entries, self.lead, "d")

    @property
    def groups(self):
        return [[s.start for s in c] for c in self.state.constraints().clusters(singletons=True)]


def clash():
    return Log(
        reviewed(0, 8, [0, 4], [1], [6], annotator="ana", based_on=0),
        reviewed(0, 8, [0], [1, 4], annotator="bo", based_on=0),
    )


@pytest.mark.parametrize("excluded", ["ana", "bo"])
@pytest.mark.parametrize(
    ("keeps_later", "expected"), [(False, [[0, 4], [1], [6]]), (True, [[0], [1, 4]])]
)
def test_a_settlement_outlasts_the_exclusion_of_either_side(keeps_later, expected, excluded):
    log = clash().settle(keeps_later).exclude(excluded)
    assert (log.groups, log.state.disputes) == (expected, [])
    assert excluded not in {answer.annotator for answer in log.state.answers.values()}
    for answer in log.state.answers.values():  # As a session's snapshot has them.
        assert answer_from_record(answer.to_record()) == answer


def test_undoing_the_settlement_or_excluding_its_author_still_ends_it():
    log = clash().settle(True).exclude("bo")
    log.retract("live", [3])
    assert log.groups == [[0, 4], [1], [6]]
    assert clash().settle(True, by="bo").exclude("bo").groups == [[0, 4], [1], [6]]


def test_a_settlement_made_after_an_exclusion_is_of_what_the_lead_then_saw():
    log = Log(saved("dee", 0, {2: "e2-3", 4: "e2-3"})).exclude("dee")
    log.append("live", [entry.answer for entry in clash().entries])
    assert log.settle(False).exclude("ana").groups == [[0, 4], [1], [6]]


@pytest.mark.parametrize("order", [1, -1])
def test_a_question_settled_by_withdrawing_an_answer_stays_settled(order):
    answers = [said(4, 0, "yes", annotator="ana"), said(4, 0, "no", annotator="bo")][::order]
    log = Log(*answers).settle(keeps_later=order == -1)
    assert list(log.state.answers.values()) == answers[::order][:1]
    assert log.exclude("ana").groups == [[0, 4]]


def test_a_settled_name_stays():
    ana, bo = (saved(who, 0, {0: who}, namings=(Naming(who, who),)) for who in ("ana", "bo"))
    known = Log(ana, bo).settle(False).exclude("ana").state.decisions
    assert known.entities[known.entity_of(word(0))].name == "ana"


@settings(max_examples=200)
@given(some.clusterings(), some.clusterings(), st.booleans(), st.booleans(), st.booleans())
def test_the_settled_mentions_stay_as_they_were_settled(one, other, keeps_later, first, by_ids):
    def reading(clusters, who):
        save = Review("d", Span(0, 8), clusters, annotator=who, based_on=0).as_save()
        own = tuple(Placement(span, who + entity) for span, entity, _ in save.placements)
        return replace(save, placements=own, is_review=False) if by_ids else save

    log = Log(reading(one, "ana"), reading(other, "bo"))
    assume(log.state.disputes)
    before = log.settle(keeps_later).state.constraints().clusters(singletons=True)
    log.exclude("ana" if first else "bo")
    assert log.state.constraints().clusters(singletons=True) == before


def test_a_document_assigned_to_excluded_people_alone_is_anyones():
    lead = Directives(assigned={"deed": ["bo"], "will": ["ana", "bo"]}, excluded={"bo": 0.0})
    assert (lead.assignees("deed"), lead.assignees("will")) == ([], ["ana"])
