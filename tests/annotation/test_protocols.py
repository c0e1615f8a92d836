from importlib.resources import files
from itertools import combinations
from random import Random

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import generators as some
from corefloop.annotation.answers import Query, Scope, Verdict
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.cost import Times
from corefloop.annotation.measures import measure_answers
from corefloop.annotation.protocol import Protocol
from corefloop.annotation.simulation import SimulatedAnnotator
from corefloop.annotation.timing import Measured, team_times
from corefloop.corpus.document import Span, without_singletons
from corefloop.selection.queries import interview
from corefloop.selection.selectors import SELECTORS
from generators import constrained, numbered, reviewed, said, simulated, word

GOLD = (tuple(map(word, (0, 2, 4, 6))), tuple(map(word, (3, 5, 7))), (Span(8, 10), word(11)))


def annotator(experiment, gold=GOLD, singletons=False):
    preset = files("corefloop_pipelines") / "template" / "experiments" / f"{experiment}.yaml"
    protocol = Protocol(**yaml.safe_load(preset.read_text())["protocol"])
    return SimulatedAnnotator(
        gold, protocol, singletons=singletons, candidates=[word(30)], rng=Random(0)
    )


@pytest.mark.parametrize(
    ("experiment", "proform", "candidate", "labels"),
    [
        ("exp0", 4, 2, [2]),
        ("exp0", 4, 3, [0]),
        ("exp0", 3, 2, []),
        ("exp1", 4, 3, [0]),
        ("exp1", 3, 2, [5]),
        ("exp2", 4, 2, [0, 2]),
        ("exp2", 4, 3, [0, 2]),
        ("exp2", 3, 2, []),
        ("exp3", 4, 3, [0]),
        ("exp4", 4, 2, [0, 2, 6]),
        ("exp4", 3, 2, [5, 7]),
        ("exp4", 1, 0, []),
    ],
)
def test_each_protocol_gives_what_the_paper_describes(experiment, proform, candidate, labels):
    answer = annotator(experiment).answer(Query("d", word(proform), word(candidate)), Constraints())
    assert answer.labels == tuple(map(word, labels))
    assert (answer.verdict is Verdict.YES) == (candidate in labels)


def test_exp3_moves_a_wrong_proform_to_the_nearest_overlapping_mention():
    ask = annotator("exp3").answer
    answer = ask(Query("d", Span(10, 12), word(7)), Constraints())
    assert (answer.edited, answer.labels) == (word(11), (Span(8, 10),))
    assert ask(Query("d", word(1), word(0)), Constraints()).labels == ()


def test_exp5_gets_a_tenth_of_its_mentions_wrong():
    careless, query = annotator("exp5"), Query("d", word(11), word(7))
    wrong = [careless.answer(query, Constraints()).labels == (word(30),) for _ in range(2000)]
    assert 0.08 < sum(wrong) / len(wrong) < 0.12


@given(some.scores(), some.clusterings(), st.sampled_from([f"exp{n}" for n in range(5)]))
def test_a_careful_annotator_never_contradicts_gold(scores, gold, experiment):
    gold = gold if scores.singletons else without_singletons(gold)
    ask = annotator(experiment, gold, scores.singletons).answer
    answers = list(interview("d", scores, ask, SELECTORS["entropy"], Random(0)))
    known = constrained(answers)
    linked = {pair for cluster in gold for pair in combinations(cluster, 2)}
    assert not simulated(answers).dropped
    assert not any(known.cannot_link(*pair) for pair in linked)
    assert {pair for cluster in known.clusters() for pair in combinations(cluster, 2)} <= linked


def test_time_is_estimated_from_table_1():
    answers = [
        said(4, 2, "yes"),
        said(4, 3, "no", scope=Scope.FIRST),
        said(4, 3, "no", [0], scope=Scope.FIRST),
        said(4, 2, "yes", [0, 6, 7], scope=Scope.ALL),
        reviewed(2, 6, [0, 2, 4], [3, 5]),
        reviewed(2, 6),
    ]
    expected = [20.66, 33.27, 33.27, 20.66 + 3 * 16.57, 4 * 16.57, 20.66]
    assert list(map(Times().estimate, answers)) == pytest.approx(expected)


def test_measured_times_follow_the_rows_of_table_1():
    answers = [
        said(4, 2, "yes", timing=(2,)),
        said(4, 3, "no", [0], timing=(4, 5)),
        said(4, 2, "yes", [0, 6], timing=(9, 5, 1)),
        said(4, 2, "skip", timing=(100,)),
        said(4, 2, "yes"),
    ]
    assert team_times(answers) == {
        "question": Measured(3, 5, 4),
        "follow_up": Measured(1, 5, 5),
        "mention": Measured(1, 3, 3),
    }


def test_success_is_measured_in_both_of_the_papers_senses():
    answers = [said(4, 2, "yes", [0, 1]), said(3, 2, "no"), said(2, 0, "yes"), said(4, 0, "no")]
    measures = measure_answers(numbered(answers), {"d": GOLD}, Times(), drop_disputed=True)
    expected = {
        "success_rate": 0.5,
        "labels_per_query": 1,
        "new_links": 3,
        "correct_labels": 3,
        "conflicts": 1,
    }
    assert expected.items() <= measures.items()
