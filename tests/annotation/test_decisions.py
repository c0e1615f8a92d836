"""People's answers, merged mention by mention."""

import json
from dataclasses import replace
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import generators as some
from corefloop.annotation.answers import (
    Answer,
    PassageQuery,
    Review,
    Scope,
    Verdict,
    answer_from_record,
)
from corefloop.annotation.answers.save import Merge, Naming, Placement, Settlement, Source
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.entity_list import (
    labelled_document,
    owners_in,
    with_later_decisions,
)
from corefloop.annotation.decoding import decode, decode_entities
from corefloop.annotation.recipes import weighted
from corefloop.corpus.document import Span, sorted_clusters
from corefloop.corpus.formats.jsonl import from_record, to_record
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.integrations.great_expectations.tables import constraint_rows
from generators import DOCUMENT, SPANS, reviewed, said, saved, scored, word

mixed = st.lists(
    st.tuples(
        some.pair_answers() | some.reviews() | some.saves(),
        st.sampled_from("ab"),
        st.integers(-1, 6),
    ),
    max_size=6,
).map(lambda drawn: [by(answer, who, min(seen, n)) for n, (answer, who, seen) in enumerate(drawn)])


def by(answer, annotator, seen):
    answer = replace(answer, annotator=annotator)
    return replace(answer, based_on=seen) if seen >= 0 and answer.query.replaced else answer


def merge(*answers):
    return merged(dict(enumerate(answers, start=1)))


def groups(known):
    return [[span.start for span in c] for c in constraints_of(known).clusters(singletons=True)]


def disputed(known):
    return [(dispute.answer, dispute.span.start) for dispute in known.disputes()]


def guessed(known, links):
    return [[span.start for span in c] for c in decode(scored(links), constraints_of(known))]


@pytest.mark.parametrize("based_on", [None, 0, 1])
def test_a_tie_outlasts_a_later_review_that_leaves_the_mention_exempt(based_on):
    third = reviewed(6, 8, [3, 6], anchored=True, annotator="ana")
    second = reviewed(2, 6, [2, 4], exempt=(word(3),), anchored=True, based_on=based_on)
    assert groups(merge(third, second)) == [[2, 4], [3, 6]]


@settings(max_examples=300)
@given(
    some.clusterings(), st.sets(some.spans), st.permutations(range(4)), st.sampled_from([None, 0])
)
def test_passages_in_any_order_keep_every_link_that_they_state(gold, exempt, order, based_on):
    gold = sorted_clusters([s for s in c if s.end - s.start == 1] for c in gold)
    reviews = []
    for n in order:
        passage = Span(2 * n, 2 * n + 2)
        left_out = tuple(sorted(span for span in exempt if span.within(passage)))
        parts = PassageQuery("d", passage, left_out).part_of(gold)
        review = Review("d", passage, parts, False, str(n), None, left_out, True, based_on)
        reviews.append(review.as_save())
    known = merge(*reviews)
    assert known.disputes() == []
    for cluster in chain.from_iterable(review.groups for review in reviews):
        assert len(set(map(known.entity_of, cluster)) - {None}) == 1
        assert None not in map(known.entity_of, cluster)
    for cluster in constraints_of(known).clusters():
        assert any(set(cluster) <= set(entity) for entity in gold)


def test_a_wrong_tie_is_disputed_alone():
    first = reviewed(0, 3, [0, 1], annotator="ana")
    known = merge(first, reviewed(3, 8, [2, 3, 4], [0, 5], [6, 7], annotator="bo"))
    assert (groups(known), disputed(known)) == ([[0, 1, 5], [3, 4], [6, 7]], [(2, 2)])


@pytest.mark.parametrize(("who", "based_on"), [("ana", None), ("ana", 0), ("bo", None), ("bo", 1)])
def test_merging_two_entities_in_a_reopened_passage_is_no_contradiction(who, based_on):
    first = reviewed(4, 8, [0, 4], [1, 5], annotator="ana")
    known = merge(first, reviewed(4, 8, [0, 1, 4, 5], annotator=who, based_on=based_on))
    assert (groups(known), disputed(known)) == ([[0, 1, 4, 5]], [])


@pytest.mark.parametrize(
    ("keeps_later", "expected"), [(True, [[0, 1, 2, 4], [5, 6]]), (False, [[0, 2, 4], [1], [5, 6]])]
)
def test_settling_takes_nothing_else_from_either_side(keeps_later, expected):
    answers = [
        reviewed(0, 3, [0, 2], [1], annotator="ana"),
        reviewed(3, 8, [0, 1, 4], [5, 6], annotator="bo"),
    ]
    assert disputed(merge(*answers)) == [(2, 1)]
    known = merge(*answers, saved("cy", 2, {}, settlements=(Settlement(2, word(1), keeps_later),)))
    assert (groups(known), disputed(known)) == (expected, [])


def test_a_pair_answer_loses_only_its_bad_span():
    answers = [said(2, 1, "not_a_mention"), said(5, 4, "yes", [0, 2, 7], scope=Scope.ALL)]
    known = merge(*answers)
    assert (groups(known), disputed(known)) == ([[0, 4, 5, 7]], [(2, 2)])
    assert some.constrained(answers).clusters() == ()  # The paper's rule, for simulations.


def test_a_stale_review_disputes_what_a_colleague_changed_and_applies_the_rest():
    ana = reviewed(0, 6, [0, 1, 2], [3, 4], annotator="ana", based_on=0)
    bo = reviewed(0, 8, [0, 1], [2, 3, 4], [5, 6, 7], annotator="bo", based_on=0)
    known = merge(ana, bo)
    assert (groups(known), disputed(known)) == ([[0, 1, 2], [3, 4], [6, 7]], [(2, 2), (2, 5)])
    for overruling in (
        replace(bo, based_on=1),
        replace(bo, based_on=None),
        replace(bo, annotator="ana"),
    ):
        known = merge(ana, overruling)
        assert (groups(known), disputed(known)) == ([[0, 1], [2, 3, 4], [5, 6, 7]], [])


def test_two_anchors_for_one_mention_are_a_dispute_and_not_a_merge():
    known = merge(*(reviewed(4, 8, [n, 5], annotator=str(n), based_on=0) for n in (0, 1)))
    assert (groups(known), disputed(known)) == ([[0, 5], [1]], [(2, 5)])


def test_a_stale_review_does_not_undo_a_split():
    first = reviewed(0, 8, [0, 4, 5], annotator="ana")
    known = merge(
        first, saved("ana", 1, {5: "new"}), reviewed(4, 8, [0, 4, 5], annotator="bo", based_on=1)
    )
    assert (groups(known), disputed(known)) == ([[0, 4], [5]], [(3, 5)])


@pytest.mark.parametrize(
    "correction",
    [
        reviewed(2, 4, based_on=3),
        reviewed(2, 4, [3], based_on=3),
        reviewed(2, 4, [3], anchored=True),
        reviewed(2, 4, [1, 3], anchored=True),
        saved("bo", 3, {3: None}),
    ],
)
def test_taking_a_mention_out_leaves_together_those_tied_through_it(correction):
    ties = [
        reviewed(0, 1, [0]),
        reviewed(2, 4, [0, 3], anchored=True),
        reviewed(4, 8, [3, 6], anchored=True),
    ]
    assert [0, 6] in groups(merge(*ties, correction))


def test_an_entity_keeps_its_id_and_name_when_its_first_mention_goes():
    first = merge(reviewed(0, 8, [1, 2, 3]))
    entity = first.entity_of(word(1))
    named = saved("", 1, {}, namings=(Naming(entity, "Tenant", "party"),))
    known = merged({2: named, 3: reviewed(0, 8, [1, 5], [0, 2, 3])}, first)
    assert (known.entity_of(word(3)), known.entities[entity].name) == (entity, "Tenant")


def test_a_colleague_who_agreed_must_be_asked_before_the_author_changes_it():
    first = saved("ana", 0, {0: "A", 1: "A"})
    answers = [first, saved("bo", 1, {0: "A"}), saved("ana", 1, {0: "B"})]
    assert disputed(merge(*answers)) == [(3, 0)]


def test_a_dispute_ends_when_someone_who_saw_it_decides_but_not_when_they_read_past():
    answers = [saved("ana", 0, {0: "A", 1: "A"}), saved("bo", 0, {0: "B", 2: "B"})]
    assert disputed(merge(*answers, saved("cy", 2, {0: "A"}, "accepted"))) == [(2, 0)]
    assert disputed(merge(*answers, saved("cy", 1, {0: "A"}))) == [(2, 0)]
    assert disputed(merge(*answers, saved("cy", 2, {0: "A"}))) == []


def test_two_names_for_one_entity_are_a_dispute():
    one, other = (saved(who, 0, {0: "A"}, namings=(Naming("A", who),)) for who in ("ana", "bo"))
    known = merge(one, other)
    assert (known.entities["A"].name, disputed(known)) == ("ana", [(2, 0)])
    settled = merged({3: saved("cy", 2, {}, settlements=(Settlement(2, word(0), True),))}, known)
    assert (settled.entities["A"].name, known.entities["A"].name) == ("bo", "ana")


@settings(max_examples=300)
@given(st.data())
def test_saves_that_touch_different_mentions_commute(data):
    base = data.draw(mixed)
    saves = []
    for who, passage in (("x", Span(0, 4)), ("y", Span(4, 8))):
        save = data.draw(some.saves([s for s in SPANS if s.within(passage)], reads=False))
        read = data.draw(st.sampled_from([None, passage]))
        saves.append(replace(save, annotator=who, based_on=len(base), passage=read))
    one, other = merge(*base, *saves), merge(*base, *reversed(saves))
    assert constraints_of(one).clusters(singletons=True) == constraints_of(other).clusters(
        singletons=True
    )
    assert {d.span for d in one.disputes()} == {d.span for d in other.disputes()}


def test_a_moved_mention_stays_moved_and_the_guesses_that_point_to_it_follow():
    links = {2: {0: 0.9}, 4: {2: 0.9}}
    assert guessed(merge(saved("ana", 0, {2: "A"}, "accepted")), links) == [[0, 2, 4]]
    assert guessed(merge(saved("ana", 0, {2: "A"})), links) == [[2, 4]]


def test_a_guess_that_gives_an_id_its_meaning_is_never_confirmed_and_gives_way():
    placements = (Placement(word(0), "A", Source.GUESSED), Placement(word(5), "A"))
    save = replace(saved("ana", 0, {}), placements=placements)
    assert (guessed(merge(save), {1: {0: 0.9}}), groups(merge(save))) == ([[0, 1, 5]], [[5]])
    known = merge(save, saved("bo", 0, {0: None}))
    assert (guessed(known, {1: {0: 0.9}}), disputed(known)) == ([], [])


def test_entities_that_the_model_joins_go_by_the_id_that_a_save_gave():
    known = merge(said(1, 0, "yes"), saved("ana", 1, {4: "A", 5: "A"}, "accepted"))
    exported = labelled_document(DOCUMENT, known, scored({4: {0: 0.9}, 7: {6: 0.9}}))
    assert [(e.id, len(e.sources)) for e in exported.entities] == [("A", 4), ("e6-7", 2)]


def test_a_merge_takes_along_what_a_colleague_adds_meanwhile():
    first = saved("ana", 0, {0: "A", 1: "B"})
    known = merge(first, saved("ana", 1, {}, merges=(Merge("B", "A"),)), saved("bo", 1, {5: "B"}))
    assert groups(known) == [[0, 1, 5]]


@pytest.mark.parametrize(
    ("kept", "gone", "expected"),
    [
        (("", ""), ("Tenant", "party"), ("Tenant", "party")),
        (("Lessee", ""), ("Tenant", "party"), ("Lessee", "party")),
        (("", "person"), ("Tenant", "party"), ("Tenant", "person")),
    ],
)
def test_a_merge_keeps_the_targets_name_and_type_and_takes_those_it_lacks(kept, gone, expected):
    answers = [
        saved("ana", 0, {0: "A"}, namings=(Naming("A", *kept),)),
        saved("bo", 1, {1: "B"}, namings=(Naming("B", *gone),)),
        saved("ana", 2, {}, merges=(Merge("B", "A"),)),
    ]
    record = merge(*answers).entities["A"]
    assert (record.name, record.type) == expected
    unseen = saved("ana", 1, {}, namings=(Naming("A", "Buyer"),))
    assert disputed(merge(*answers, unseen)) == [(4, 0)]


def test_training_weighs_each_mention_by_its_source():
    answers = [saved("ana", 0, {0: "A", 1: None}), saved("ana", 1, {2: "A", 6: "A"}, "bulk")]
    known = merge(*answers, saved("bo", 2, {6: "A"}, "accepted", passage=Span(6, 8)))
    example = weighted(DOCUMENT, scored({4: {0: 0.9}}), constraints_of(known))
    assert [example.weight(word(n)) for n in (0, 1, 2, 4, 6, 7)] == [1, 1, 0.7, 0.3, 1, 1]


def test_an_export_has_names_sources_and_the_mentions_marked_alone():
    document = tokenise("d", "She paid . Mara left the flat")
    known = merge(saved("ana", 0, {0: "A", 6: "B"}))
    exported = labelled_document(document, known, scored({3: {0: 0.9}}, count=7))
    assert [(e.name, e.sources) for e in exported.entities] == [
        ("Mara", ("marked", "guessed")),
        ("flat", ("marked",)),
    ]
    assert from_record(json.loads(json.dumps(to_record(exported)))) == exported


@given(mixed, some.clusterings())
def test_a_review_of_the_whole_document_without_a_version_is_the_last_word(answers, clusters):
    known = merge(*answers, Review("d", Span(0, 8), clusters).as_save())
    assert constraints_of(known).clusters(singletons=True) == clusters
    assert [d for d in known.disputes() if not isinstance(d.claim, Naming)] == []


@settings(max_examples=500)
@given(mixed, some.scores())
def test_the_labels_keep_every_decision_and_pass_validation(answers, scores):
    known = merge(*answers)
    constraints = constraints_of(known)
    entities, before = decode_entities(scores, constraints), merge(*answers[: len(answers) // 2])
    for owners in (
        owners_in(known, entities),
        with_later_decisions(
            known, owners_in(before, decode_entities(scores, constraints_of(before))), before
        ),
    ):
        assert not any(map(constraints.rejects, owners))
        assert constraints.marked <= owners.keys()
        for entity in constraints.clusters():
            assert len({owners[span] for span in entity}) == 1
    record = to_record(weighted(DOCUMENT, scores, constraints).document)
    rows = constraint_rows([record], [{"doc_key": "d", **constraints.to_record()}])
    assert [row for row in rows if not row["holds"]] == []
    exported = labelled_document(DOCUMENT, known, scores)
    assert all(any(set(part) <= set(c) for c in exported.clusters) for part in exported.confirmed)


@given(mixed, st.integers(0, 6))
def test_merging_step_by_step_is_merging_at_once_and_changes_no_earlier_state(answers, cut):
    records = json.loads(json.dumps([answer.to_record() for answer in answers]))
    assert list(map(answer_from_record, records)) == answers
    earlier = merge(*answers[:cut])
    later = merged(dict(list(enumerate(answers, 1))[cut:]), earlier)
    for stepwise, at_once in ((later, merge(*answers)), (earlier, merge(*answers[:cut]))):
        assert (stepwise.marks, stepwise.entities) == (at_once.marks, at_once.entities)
        assert stepwise.disputes() == at_once.disputes()


def test_many_answers_about_one_mention_use_no_ever_longer_ids():
    known = merge(*(Answer("d", word(n), word(0), Verdict.YES) for n in range(1, 200)))
    assert max(map(len, known.merged_into)) < 10
