"""People who agree are never in dispute, and the order of their saves does not matter."""

from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import generators as some
from corefloop.annotation.answers import Review, Save
from corefloop.annotation.answers.save import Naming, Placement, Settlement, Source
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.second_opinions import with_ids
from corefloop.corpus.document import Span, sorted_clusters
from generators import numbered, reviewed, said, saved, word

WHOLE = Span(0, 8)


def merge(*answers):
    return merged(numbered(answers))


def groups(known):
    return [[span.start for span in c] for c in constraints_of(known).clusters(singletons=True)]


def disputed(known):
    return [dispute.span.start for dispute in known.disputes()]


def made(who, based_on=0, **entities):
    return saved(who, based_on, {n: entity for entity, own in entities.items() for n in own})


@st.composite
def telling(draw, clusters, who):
    """One of the ways to say that these are the document's entities, having seen no answer."""
    way = draw(st.sampled_from(["review", "anchored", "own ids", "common ids", "unread"]))
    if way in ("review", "anchored"):
        more = {"annotator": who, "anchored": way == "anchored", "based_on": 0}
        return Review("d", WHOLE, clusters, **more).as_save()
    ids = [f"{who * (way != 'common ids')}{n}" for n in draw(st.permutations(range(4)))]
    placements = tuple(Placement(s, ids[n]) for n, cluster in enumerate(clusters) for s in cluster)
    return Save("d", 0, placements, passage=None if way == "unread" else WHOLE, annotator=who)


@settings(max_examples=300)
@given(some.clusterings(), st.data())
def test_agreement_is_no_dispute_however_it_is_put(clusters, data):
    known = merge(*(data.draw(telling(clusters, who)) for who in ("ana", "bo", "cy")))
    assert (known.disputes(), constraints_of(known).clusters(singletons=True)) == ([], clusters)


@settings(max_examples=200)
@given(some.clusterings(), st.data())
def test_saves_of_more_and_more_of_each_entity_give_the_same_in_any_order(clusters, data):
    saves = []
    for who in ("ana", "bo", "cy"):
        parts = [c[: data.draw(st.integers(0, len(c)))] for c in clusters]
        placed = (Placement(s, f"{who}{n}") for n, part in enumerate(parts) for s in part)
        saves.append(Save("d", 0, tuple(placed), annotator=who))
    marked = {span for save in saves for span in save.labels}
    expected = sorted_clusters(marked.intersection(cluster) for cluster in clusters)
    for order in permutations(saves):
        known = merge(*order)
        assert (known.disputes(), constraints_of(known).clusters(singletons=True)) == ([], expected)


@settings(max_examples=300)
@given(some.clusterings(), some.clusterings(), st.data())
def test_two_readings_that_differ_are_in_dispute_whoever_was_first(one, other, data):
    saves = [data.draw(telling(c, who)) for c, who in ((one, "ana"), (other, "bo"))]
    saves = [replace(save, passage=WHOLE) for save in saves]
    for order in (saves, saves[::-1]):
        known = merge(*order)
        assert bool(known.disputes()) == (one != other)
        assert constraints_of(known).clusters(singletons=True) == order[0].groups


@settings(max_examples=300)
@given(some.clusterings(), some.clusterings(), st.booleans(), st.booleans())
def test_coming_round_to_a_colleagues_review_ends_every_dispute(one, other, first_yields, anchored):
    reviews = [("ana", one), ("bo", other), ("ana", other) if first_yields else ("bo", one)]
    more = {"based_on": 0, "anchored": anchored}
    known = merge(*(Review("d", WHOLE, c, annotator=who, **more).as_save() for who, c in reviews))
    clusters = constraints_of(known).clusters(singletons=True)
    assert (known.disputes(), clusters) == ([], reviews[-1][1])


def test_only_the_mention_on_which_they_differ_is_disputed():
    ana, bo = made("ana", A=[0, 1, 2, 3], B=[6, 7]), made("bo", X=[0, 1, 2, 4], Y=[3, 6, 7])
    assert (groups(merge(ana, bo)), disputed(merge(ana, bo))) == ([[0, 1, 2, 3, 4], [6, 7]], [3])
    assert (groups(merge(bo, ana)), disputed(merge(bo, ana))) == ([[0, 1, 2, 4], [3, 6, 7]], [3])


def test_one_shared_pronoun_does_not_make_two_parties_one():
    known = merge(made("ana", seller=[0, 4]), made("bo", buyer=[1, 4]))
    assert (groups(known), disputed(known)) == ([[0, 4], [1]], [4])
    assert disputed(merge(made("ana", **{"e0-1": [4]}), made("bo", **{"e1-2": [4]}))) == [4]


@pytest.mark.parametrize("backwards", [False, True])
def test_splitting_an_entity_that_a_colleague_accepts_is_a_dispute(backwards):
    saves = [made("ana", **{"e0-1": [0, 4, 5]}), made("bo", new=[4, 5])]
    assert disputed(merge(*(saves[::-1] if backwards else saves))) == [4, 5]
    first = made("cy", A=[0, 1])
    saves = [made("ana", 1, A=[4, 5]), made("bo", 1, new=[4, 5])]
    assert disputed(merge(first, *(saves[::-1] if backwards else saves))) == [4, 5]


def test_either_id_goes_on_meaning_the_entity():
    known = merge(made("ana", A=[0, 1]), made("bo", B=[0, 1]), made("bo", B=[5]))
    assert groups(known) == [[0, 1, 5]]


def test_two_who_agree_against_a_third_are_settled_together():
    answers = [made("ana", **{"e0-1": [0, 4, 5]}), made("bo", X=[4, 5]), made("cy", Y=[4, 5])]
    for_bo = tuple(Settlement(2, word(n), True) for n in (4, 5))
    known = merge(*answers, saved("lee", 3, {}, settlements=for_bo))
    assert (groups(known), disputed(known)) == ([[0], [4, 5]], [])


def test_a_name_and_a_type_from_two_people_add_up():
    ana = replace(made("ana", A=[0, 1]), namings=(Naming("A", "Tenant"),))
    bo = replace(made("bo", B=[0, 1]), namings=(Naming("B", "", "party"),))
    for known in (merge(ana, bo), merge(bo, ana)):
        [record] = known.entities.values()
        assert (record.name, record.type, known.disputes()) == ("Tenant", "party", [])
    cleared = merge(ana, bo, saved("bo", 2, {}, namings=(Naming("B", "", "party"),)))
    assert cleared.entities["A"].name == ""


def test_disputes_are_alike_if_they_have_the_same_two_sides():
    first = made("ana", A=[0, 2, 3, 4, 5], B=[1])
    later = [saved("bo", 0, {0: "A", 2: "B", 5: None}), saved("bo", 0, {3: "B"})]
    known = merge(first, *later, made("cy", B=[4, 1]))
    alike = [[one.span.start for one in known.alike(dispute)] for dispute in known.disputes()]
    assert alike == [[2, 3], [5], [2, 3], [4]]


def test_a_no_is_not_lost_when_its_follow_up_is_in_the_same_entity():
    together = said(4, 0, "yes", [2], annotator="ana")
    known = merge(together, said(4, 0, "no", [2], annotator="bo"))
    assert (groups(known), disputed(known)) == ([[0, 2, 4]], [2, 4])
    for_bo = tuple(Settlement(2, word(n), True) for n in (2, 4))
    assert groups(merged({3: saved("lee", 2, {}, settlements=for_bo)}, known)) == [[2, 4]]


def test_a_second_opinion_agrees_with_an_entity_that_the_model_joins_to_another():
    first = reviewed(4, 8, [4, 5], annotator="ana", based_on=0)
    known = merge(reviewed(0, 2, [0, 1], annotator="cy", based_on=0), first)
    joined = dict.fromkeys(map(word, (0, 1, 4, 5)), "e0-1")
    second = with_ids(replace(first, annotator="bo"), known, joined, joined)
    assert merged({3: second}, known).disputes() == []


def test_a_second_opinion_removes_no_mention_that_was_left_to_the_model():
    first = reviewed(0, 8, [0, 1], exempt=(word(2), word(3), word(4)), annotator="ana", based_on=0)
    known, shown = merge(first), dict.fromkeys(map(word, (0, 1, 2, 4)), "e0-1")
    sent = replace(first, annotator="bo", exempt=(word(2),))
    second = with_ids(sent, known, shown, shown | {word(3): "e0-1"})
    assert Placement(word(0), "e0-1", Source.ACCEPTED) in second.placements
    rejects = constraints_of(merged({2: second}, known)).rejects
    assert [rejects(word(n)) for n in (2, 3, 4)] == [False, False, True]  # Bo struck out the last.
