from random import Random

from hypothesis import given
from hypothesis import strategies as st

from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document, Span
from corefloop.selection.passages import PassageSettings, open_passages, passage_queries
from corefloop.selection.visits import in_visits
from generators import constrained, reviewed, said, scored, word

TWO_SENTENCES = Document("d", (tuple("abcdefghij"), tuple("klmnopqrst")))


def queries(links, answers=(), **settings):
    settings = {"order": "corrections", **settings}
    scores, chosen = scored(links, 20, singletons=True), PassageSettings(tokens=10, **settings)
    return passage_queries(TWO_SENTENCES, scores, constrained(answers), chosen, Random(0))


def test_the_passage_in_most_doubt_comes_first_without_its_sure_links():
    first, second = queries({1: {0: 0.99}, 11: {10: 0.6}, 13: {12: 0.5}, 15: {14: 0.98}})
    assert (first.passage, first.exempt) == (Span(10, 20), (word(15),))
    assert (second.passage, second.exempt) == (Span(0, 10), (word(1),))


def test_nothing_is_exempt_from_the_control_or_against_an_answer():
    assert {query.exempt for query in queries({1: {0: 1}}, exempt_above=1)} == {()}
    assert {query.exempt for query in queries({1: {0: 1}}, [said(1, 0, "yes")])} == {()}


def test_reviewed_text_is_not_asked_again():
    assert [query.passage for query in queries({}, [reviewed(0, 10)])] == [Span(10, 20)]
    assert queries({}, [reviewed(0, 20)]) == []


@given(st.lists(st.integers(1, 30), max_size=12), st.none() | st.integers(10, 60), st.data())
def test_passages_cover_each_unreviewed_word_once(lengths, size, data):
    document = Document("d", tuple(("w",) * length for length in lengths))
    bounds = st.lists(st.integers(0, len(document)), min_size=2, max_size=2).map(sorted)
    done = [Span(*pair) for pair in data.draw(st.lists(bounds, max_size=3))]
    covered = [
        token for passage in open_passages(document, done, size) for token in range(*passage)
    ]
    assert covered == [n for n in range(len(document)) if not any(a <= n < b for a, b in done)]


def test_a_text_with_no_punctuation_is_cut_too():
    document = Document("d", (("so",) * 3000,))
    assert list(open_passages(document, [], 1000)) == [(0, 1000), (1000, 2000), (2000, 3000)]


def at_random(tokens, seed, answers=()):
    document, settings = Document("d", (("so",) * 10,) * (tokens // 10)), PassageSettings()
    return passage_queries(document, Scores.empty(), constrained(answers), settings, Random(seed))


def test_a_short_document_is_read_from_its_start_and_a_long_one_from_anywhere():
    assert [query.passage.start for query in at_random(1000, 0)] == [0, 250, 500, 750]
    visits = [[query.passage for query in at_random(20_000, seed)[:2]] for seed in range(20)]
    assert len({first for first, _ in visits}) > 10
    assert all(second.start == first.end % 20_000 for first, second in visits)


def test_a_document_that_has_been_read_in_waits_for_others():
    read = [reviewed(0, 250), reviewed(250, 500)]
    assert at_random(2000, 0, read)[0].score == at_random(2000, 0)[0].score / 3


def test_a_visit_keeps_to_the_best_passages_document():
    places = {name: [(name, Span(at, at + 1)) for at in range(3)] for name in "ab"}
    (a0, a1, a2), (b0, b1, b2) = places.values()
    order = in_visits([a0, b0, b1, a1, a2, b2], places.__getitem__, 2)
    assert list(order) == [a0, a1, b0, b1, a2, b2]
