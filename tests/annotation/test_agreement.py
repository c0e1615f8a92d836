"""Agreement is of first, independent answers."""

from dataclasses import replace
from itertools import chain

import pytest
from hypothesis import given

import generators as some
from corefloop.annotation.agreement import comparisons, pooled
from corefloop.annotation.answers import Answer, Review, Save, Verdict
from corefloop.annotation.answers.save import Placement, Source
from corefloop.annotation.decisions import merged
from corefloop.corpus.document import Span
from corefloop.evaluation.metrics import evaluate
from generators import word

A, B, C, D, E = map(word, range(5))


def read(annotator, *clusters, passage=Span(0, 10), based_on=0, **more):  # noqa: B008
    return Review("d", passage, clusters, annotator=annotator, based_on=based_on, **more).as_save()


def agreement(*answers):
    return pooled(comparisons(dict(enumerate(answers, start=1))))


def test_mentions_and_links_are_scored_apart():
    one, other = ((A, B, C), (D, E)), ((A, B), (C, D))
    found = agreement(read("ana", *one), read("bo", *other))
    assert (found.passages, found.mention_f1) == (1, pytest.approx(100 * 8 / 9))
    assert found.link_f1 == pytest.approx(evaluate([(one, other)]).conll_f1)


@pytest.mark.parametrize("based_on", [None, 1])
def test_a_reading_of_a_colleagues_work_is_not_independent(based_on):
    assert agreement(read("ana", (A, B)), read("bo", (A, B), based_on=based_on)).passages == 0


def test_coming_round_to_the_others_view_changes_nothing():
    first = [read("ana", (A, B, C)), read("bo", (A, B), (C, D))]
    assert agreement(*first, read("bo", (A, B, C))) == agreement(*first)
    asked = [Answer("d", B, A, Verdict(v), annotator=who) for who, v in (("a", "yes"), ("b", "no"))]
    assert agreement(*asked, replace(asked[0], annotator="b")).verdicts.observed == 0


def test_only_what_both_were_asked_counts_and_never_a_guess():
    placed = (Placement(A, "x"), Placement(B, "x"), Placement(C, "x", Source.GUESSED))
    saved = Save("d", 0, placed, passage=Span(0, 4), exempt=(D,), annotator="ana")
    found = agreement(saved, read("bo", (A, B, D, E)))
    assert (found.mention_f1, found.link_f1) == (100, 100)


@given(some.reviews(), some.reviews())
def test_it_does_not_matter_who_was_first(one, other):
    one, other = replace(one, annotator="a", based_on=0), replace(other, annotator="b", based_on=0)
    assert agreement(one, other) == agreement(other, one)
    assert agreement(one, replace(one, annotator="b")).mention_f1 in (100, None)


@pytest.mark.parametrize("kind", ["save", "review", "released review"])
def test_only_who_may_settle_ends_a_dispute_by_marking_the_mention(kind):
    clash = {1: read("ana", (A, B, C)), 2: read("bo", (A, B))}
    third = {
        "save": Save("d", 2, (Placement(C, None),), annotator="bo"),
        "review": read("bo", (A, B), based_on=2),
        "released review": read("bo", (A, B), based_on=None),
    }[kind]
    assert merged({**clash, 3: third}).disputes() == []
    barred = merged({**clash, 3: replace(third, may_settle=False)})
    assert [one.span for one in barred.disputes()] == [C]
    assert C in chain(*(record.members for record in barred.entities.values()))
