import json
from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

import generators as some
from corefloop.annotation.agreement import comparisons, pooled
from corefloop.annotation.answers import Scope, Verdict, answer_from_record
from corefloop.annotation.decisions import merged
from corefloop_pipelines.live.settling import overruled_by
from generators import SPANS, constrained, numbered, reviewed, said, simulated, word


def closure(answers):
    """Must-links and cannot-links by the textbook rules, applied until nothing changes.

    None if the answers cannot all be true.
    """
    must, cannot = {(s, s) for s in SPANS}, set()
    for answer in answers:
        must |= set(product([answer.proform, *answer.labels], repeat=2))
        if answer.verdict is Verdict.NO:
            cannot |= {(answer.proform, answer.candidate), (answer.candidate, answer.proform)}
        if answer.verdict is Verdict.NOT_A_MENTION:
            cannot |= {
                p
                for s in SPANS
                if s != answer.proform
                for p in [(s, answer.proform), (answer.proform, s)]
            }
    for via, one, other in product(SPANS, repeat=3):
        if (one, via) in must and (via, other) in must:
            must.add((one, other))
    same = {span: [other for other in SPANS if (span, other) in must] for span in SPANS}
    cannot = {pair for one, other in cannot for pair in product(same[one], same[other])}
    return None if must & cannot else (must, cannot)


@settings(max_examples=300)
@given(st.lists(some.pair_answers(scopes=[Scope.NONE], edits=False), max_size=8))
def test_constraints_equal_a_brute_force_closure(answers):
    constraints, dropped, held = constrained(answers), simulated(answers).dropped, []
    for number, answer in numbered(answers).items():
        consistent = closure([*held, answer]) is not None
        assert (number not in dropped) == consistent
        held += [answer] * consistent
    must, cannot = closure(held)
    for pair in combinations(SPANS, 2):
        assert constraints.must_link(*pair) == (pair in must)
        assert constraints.cannot_link(*pair) == (pair in cannot)


@given(some.any_answers)
def test_a_dropped_answer_changes_nothing_but_what_has_been_asked(answers):
    known = simulated(answers)
    assert known.disputes() == []
    for number in known.dropped:
        before, after = constrained(answers[: number - 1]), constrained(answers[:number])
        assert after.to_record() == before.to_record()
        assert after.asked == before.asked | {answers[number - 1].query.spans}


@given(some.any_answers)
def test_answers_survive_their_records(answers):
    records = json.loads(json.dumps([answer.to_record() for answer in answers]))
    assert list(map(answer_from_record, records)) == answers


def test_each_scope_closes_the_entity_as_far_as_the_annotator_looked():
    def shut_out(scope):
        known = constrained([said(5, 4, "no", [2], scope=scope)])
        return [n for n in (0, 3, 7) if known.cannot_link(word(5), word(n))]

    assert list(map(shut_out, Scope)) == [[], [0], [0, 3], [0, 3, 7]]


def test_a_corrected_proform_takes_the_links_and_the_old_span_keeps_the_no():
    known = constrained([said(5, 4, "no", [2], edited=word(6))])
    assert known.clusters() == ((word(2), word(6)),)
    assert known.rejects(word(5))
    assert not known.cannot_link(word(6), word(4))


@given(some.any_answers, some.clusterings())
def test_a_review_of_the_whole_document_is_the_last_word(answers, clusters):
    known = constrained([*answers, some.Review("d", some.Span(0, 8), clusters).as_save()])
    assert known.clusters(singletons=True) == clusters
    assert all(known.must_link(*p) or known.cannot_link(*p) for p in combinations(SPANS, 2))


def test_a_review_replaces_its_passage_and_keeps_the_rest():
    known = constrained([reviewed(0, 8, [0, 1, 4], [2, 5, 7]), reviewed(4, 6, [1, 5], [4])])
    assert known.clusters() == ((word(0), word(1), word(5)), (word(2), word(7)))
    assert known.cannot_link(word(4), word(2))


def disputed(answers):
    return sorted({dispute.answer for dispute in merged(answers).disputes()})


def test_a_review_cannot_undo_a_colleagues_work_outside_its_passage():
    answers = {1: said(1, 0, "yes", annotator="ana"), 2: reviewed(4, 6, [0, 4], [1, 5])}
    [dispute] = merged(answers).disputes()
    assert (dispute.answer, [support.answer for support in dispute.against]) == (2, [1])


def test_a_review_makes_a_contradiction_in_its_passage_moot():
    answers = {1: said(1, 0, "yes"), 2: said(1, 0, "no")}
    assert disputed(answers) == [2]
    assert disputed({**answers, 3: reviewed(0, 3, [0, 1])}) == []


def test_only_the_latest_of_the_answers_behind_a_contradiction_is_overruled():
    answers = [said(1, 0, "yes"), said(2, 1, "yes"), said(7, 6, "no"), said(2, 0, "no")]
    assert overruled_by(numbered(answers), 4) == [2]


@given(st.lists(some.pair_answers(), max_size=8))
def test_retracting_the_overruled_lets_the_later_answer_hold(given_answers):
    answers = numbered(given_answers)
    for later in disputed(answers):
        if not disputed({1: answers[later]}):  # The service refuses one that contradicts itself.
            losers = overruled_by(answers, later)
            assert later not in disputed({n: a for n, a in answers.items() if n not in losers})


def test_agreement_counts_questions_with_two_verdicts():
    verdicts = [("yes", "yes"), ("yes", "no"), ("no", "no"), ("no", "no"), ("yes", "skip")]
    answers = [
        said(n + 1, 0, v, annotator=who)
        for n, pair in enumerate(verdicts)
        for who, v in zip("ab", pair, strict=True)
    ]
    result = pooled(comparisons(numbered(answers))).verdicts
    assert (result.questions, result.observed, round(result.pi, 4)) == (4, 0.75, 0.4667)
