from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import generators as some
from corefloop.annotation.answers import Query
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.selection.beliefs import beliefs
from corefloop.selection.queries import ranked_queries
from corefloop.selection.selectors import SELECTORS
from corefloop.selection.suggestions import Suggester
from generators import constrained, said, scored, word


def first(scores, answers=(), selector="entropy"):
    return next(ranked_queries("d", scores, constrained(answers), SELECTORS[selector], Random(0)))


def test_doubt_within_one_cluster_is_no_doubt():
    scores = scored({1: {0: 0.999}, 2: {0: 0.5, 1: 0.5}, 4: {3: 0.8}})
    assert first(scores).proform == word(4)
    assert first(scores).score == pytest.approx(0.5004, abs=1e-3)
    assert first(scores, selector="unclustered-entropy").proform == word(2)


def test_an_answer_changes_the_clusters_that_the_selector_sees():
    scores = scored({2: {0: 0.5, 1: 0.5}, 4: {3: 0.8}})
    assert first(scores).proform == word(2)
    assert first(scores, [said(1, 0, "yes")]).proform == word(4)


def test_after_a_no_the_next_best_antecedent_is_asked():
    query = first(scored({3: {0: 0.5, 1: 0.3}}), [said(3, 0, "no")])
    assert (query.proform, query.candidate) == (word(3), word(1))


@given(some.scores(), some.any_answers, st.sampled_from(sorted(SELECTORS)))
def test_nothing_implied_or_asked_is_asked(scores, answers, selector):
    known = constrained(answers)
    for query in ranked_queries("d", scores, known, SELECTORS[selector], Random(0)):
        pair = (query.proform, query.candidate)
        assert query.candidate < query.proform
        assert not (known.must_link(*pair) or known.cannot_link(*pair) or pair in known.asked)


@given(some.scores(), some.any_answers)
def test_beliefs_drop_exactly_the_links_that_are_ruled_out(scores, answers):
    known = constrained(answers)
    links = beliefs(scores, known).scores.links
    for row, span in enumerate(scores.spans):
        for column, other in enumerate(scores.antecedents[row]):
            if other != NO_CANDIDATE:
                assert (links[row, column] == 0) == known.cannot_link(span, scores.spans[other])


def test_an_empty_document_has_no_questions():
    queries = ranked_queries("d", Scores.empty(), Constraints(), SELECTORS["entropy"], Random(0))
    assert list(queries) == []


def test_suggestions_follow_the_verdict_and_match_names_but_not_pronouns():
    document = Document("d", (("Ana", "Bo", "she", "it", "ana", "her", "it", "Bo"),))
    scores = scored({2: {0: 0.6, 1: 0.3}, 5: {2: 0.9}})
    suggest = Suggester(document, scores, Constraints(), decode(scores))
    she = suggest(Query("d", word(2), word(0)))
    assert (she.likely, she.if_yes, she.if_no) == ([word(5)], [word(4), word(5)], [word(1)])
    assert suggest(Query("d", word(7), word(0))).if_no == [word(1)]
    assert suggest(Query("d", word(6), word(0))).likely == []


@given(some.scores(), some.any_answers)
def test_clusters_from_before_the_answers_never_bring_back_a_settled_question(scores, answers):
    known = constrained(answers)
    lagging = beliefs(scores, known, clusters=decode(scores))
    assert (lagging.askable == beliefs(scores, known).askable).all()
    for cluster in known.clusters():
        assert len({lagging.outcome[scores.index[s]] for s in cluster if s in scores.index}) <= 1


def test_pairwise_asks_the_pair_nearest_to_even_odds():
    query = first(
        scored({2: {0: 0.95}, 5: {3: 0.7, 4: 0.25}, 7: {6: 0.1}}), selector="pair-entropy"
    )
    assert (query.proform, query.candidate) == (word(5), word(3))


def test_score_takes_turns_between_weak_links_and_near_misses():
    scores, answers = scored({1: {0: 0.6}, 3: {2: 0.9}, 5: {4: 0.4}, 7: {6: 0.2}}), []
    for _ in range(4):
        query = first(scores, answers, "score")
        answers.append(said(query.proform.start, query.candidate.start, "yes"))
    assert [answer.proform.start for answer in answers] == [1, 5, 3, 7]


def test_a_committee_asks_where_its_votes_differ_until_an_answer_unites_them():
    agreed = {1: {0: 0.55}}
    others = scored({**agreed, 4: {3: 0.99}}), scored({**agreed, 4: {2: 0.99}})
    scores = replace(scored({**agreed, 4: {2: 0.99}}), committee=others)
    query = first(scores, selector="qbc")
    assert (query.proform, query.score) == (word(4), pytest.approx(0.6365, abs=1e-3))
    assert first(scores, [said(3, 2, "yes")], "qbc").proform == word(1)


def test_a_selector_that_gives_nonsense_is_told_so():
    with pytest.raises(CorefloopError, match="a number for each span"):
        next(ranked_queries("d", scored({1: {0: 0.5}}), Constraints(), lambda *_: [1.0], Random(0)))
