from dataclasses import replace
from itertools import chain
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import generators as some
from corefloop.annotation.answers import PassageQuery, Review, answer_from_record
from corefloop.annotation.cost import Times
from corefloop.annotation.decoding import decode
from corefloop.annotation.protocol import Protocol
from corefloop.annotation.recipes import RECIPES, weighted
from corefloop.annotation.simulation import SimulatedAnnotator
from corefloop.corpus.document import Span, sorted_clusters, without_singletons
from corefloop_pipelines.store.document_state import DocumentState
from generators import DOCUMENT, constrained, numbered, reviewed, scored, simulated, word


def entities(*groups):
    return sorted_clusters(map(word, group) for group in groups)


def review(gold, start, end, exempt=(), error_rate=0.0):
    protocol = Protocol(error_rate=error_rate)
    annotator = SimulatedAnnotator(
        gold, protocol, singletons=False, candidates=some.SPANS, rng=Random(0)
    )
    return annotator.review(PassageQuery("d", Span(start, end), tuple(exempt)))


def test_an_exempt_mention_is_neither_returned_nor_paid_for_nor_denied():
    answer = review(entities([0, 2, 4], [1, 3]), 0, 8, [word(2), word(5)])
    assert answer.groups == entities([0, 4], [1, 3])
    assert Times().estimate(answer) == pytest.approx(4 * 16.57)
    known = constrained([answer])
    assert [known.rejects(word(n)) for n in (2, 5, 6)] == [False, False, True]
    assert decode(scored({2: {0: 0.99}, 6: {0: 0.9}}), known) == entities([0, 2, 4], [1, 3])


def test_an_anchor_is_the_nearest_earlier_mention_and_is_paid_for():
    answer = review(entities([0, 1, 4, 7]), 3, 6)
    assert answer.groups == entities([1, 4])
    assert Times().estimate(answer) == pytest.approx(2 * 16.57)


def test_an_entity_without_an_anchor_starts_in_the_passage():
    known = constrained([review(entities([4, 5]), 3, 6)])
    assert decode(scored({4: {0: 0.9}, 7: {5: 0.9}}), known) == entities([4, 5, 7])


@given(some.clusterings(), st.integers(1, 7), st.booleans())
def test_two_passages_in_either_order_give_the_gold(gold, cut, backwards):
    gold = without_singletons(sorted_clusters([s for s in c if s.end - s.start == 1] for c in gold))
    answers = [review(gold, 0, cut), review(gold, cut, 8)]
    answers = answers[::-1] if backwards else answers
    assert (constrained(answers).clusters(), simulated(answers).dropped) == (gold, [])


@given(some.clusterings(), st.sets(some.spans))
def test_the_annotator_tells_nothing_of_exempt_spans_but_anchors(gold, exempt):
    for cluster in review(gold, 0, 8, sorted(exempt)).groups:
        assert not exempt.intersection(cluster[1:])
        assert not exempt.issuperset(cluster)


@given(some.clusterings(), st.floats(0, 1))
def test_a_careless_review_lists_no_span_twice(gold, error_rate):
    listed = list(chain(*review(gold, 0, 8, error_rate=error_rate).groups))
    assert len(listed) == len(set(listed))


@settings(max_examples=300)
@given(
    some.clusterings(),
    some.scores(),
    st.sets(some.spans),
    st.permutations(range(4)),
    st.integers(0, 999),
)
def test_careless_reviews_train_as_they_would_if_a_person_gave_them(
    gold, scores, exempt, order, seed
):
    protocol = Protocol(error_rate=0.3, oversight_rate=0.2)
    annotator = SimulatedAnnotator(
        gold, protocol, singletons=scores.singletons, candidates=some.SPANS, rng=Random(seed)
    )
    reviews = []
    for passage in (Span(2 * n, 2 * n + 2) for n in order):
        left_out = tuple(sorted(span for span in exempt if span.within(passage)))
        reviews.append(annotator.review(PassageQuery("d", passage, left_out), decode(scores)))
    person = DocumentState(numbered(replace(given, annotator="ana") for given in reviews))
    for recipe in RECIPES.values():
        expected = recipe(DOCUMENT, scores, person.constraints())
        assert recipe(DOCUMENT, scores, constrained(reviews)) == expected


def test_training_trusts_a_review_over_what_it_left_to_the_model():
    known = constrained([review(entities([0, 2], [3, 7]), 0, 6, [word(2), word(5)])])
    example = weighted(DOCUMENT, scored({2: {0: 0.99}}), known)
    assert example.document.clusters == entities([0, 2], [3])
    assert [example.weight(word(n)) for n in (0, 1, 2, 3, 5)] == [1, 1, 0.5, 1, 0]


def test_a_review_from_format_1_reads_as_it_did():
    record = Review("d", Span(2, 6), entities([0, 3])).to_record()
    del record["exempt"], record["anchored"]
    answer = answer_from_record(record)
    assert answer == reviewed(2, 6, [0, 3])
    assert (answer.labels, answer.exempt) == ((word(3),), ())


def test_a_link_to_a_mention_outlasts_a_later_review_that_leaves_it_exempt():
    gold = entities([0, 2, 6])
    assert constrained([review(gold, 4, 8), review(gold, 0, 4, [word(2)])]).must_link(
        word(2), word(6)
    )


def overlooking(rate, gold, shown, seed=0):
    annotator = SimulatedAnnotator(
        gold, Protocol(oversight_rate=rate), singletons=True, candidates=(), rng=Random(seed)
    )
    return annotator.review(PassageQuery("d", Span(0, 8)), shown).groups


@given(some.clusterings(), some.clusterings())
def test_an_annotator_who_overlooks_everything_returns_the_guess(gold, shown):
    assert overlooking(1, gold, shown) == sorted_clusters(shown)
    assert overlooking(0, gold, shown) == overlooking(0.5, gold, gold) == sorted_clusters(gold)


def test_each_mistake_is_overlooked_at_the_rate_given():
    gold, shown = entities([0, 1, 2]), entities([0, 1, 5])
    left = [overlooking(0.2, gold, shown, seed)[0] for seed in range(500)]
    assert sum(word(5) in entity for entity in left) == pytest.approx(100, abs=25)
    assert sum(word(2) not in entity for entity in left) == pytest.approx(100, abs=25)
