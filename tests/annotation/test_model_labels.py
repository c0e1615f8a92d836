"""A language model's labels, between people's decisions and the network's guesses."""

import json
from dataclasses import replace
from itertools import islice, permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import generators as some
from corefloop.annotation.agreement import comparisons, pooled
from corefloop.annotation.answers import answer_from_record
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.entity_list import labelled_document
from corefloop.annotation.decoding import decode
from corefloop.annotation.example import MODEL_WEIGHT
from corefloop.annotation.language_model.accuracy import accuracy
from corefloop.annotation.language_model.checking import model_save, sample_draws, to_check
from corefloop.annotation.language_model.trust import distrusted
from corefloop.annotation.recipes import weighted
from corefloop.corpus.document import Span
from generators import DOCUMENT, numbered, reviewed, saved, scored, word


def by_model(start, end, *entities, ours=()):
    """Words outside the passage are anchors. `ours` are the entities that the network guessed."""
    passage, anchored = Span(start, end), {}
    for spans in ([word(n) for n in entity] for entity in entities):
        inside = tuple(span for span in spans if span.within(passage))
        anchored[inside] = tuple(span for span in spans if span not in inside)
    guessed = {word(n): number for number, entity in enumerate(ours) for n in entity}
    return model_save("d", passage, anchored, guessed, "model", singletons=False)


def decoded(answers, links=None):
    constraints = constraints_of(merged(numbered(answers)))
    return [[span.start for span in c] for c in decode(scored(links or {}), constraints)]


def test_its_labels_replace_the_networks_in_its_passage_and_the_network_links_on_to_them():
    links = {1: {0: 0.9}, 3: {2: 0.9}, 4: {3: 0.9}, 6: {2: 0.6, 5: 0.3}, 7: {5: 0.9}}
    assert decoded([], links) == [[0, 1], [2, 3, 4, 6], [5, 7]]
    assert decoded([by_model(2, 6, [3, 5, 1], [4])], links) == [[0, 1, 3, 5, 6, 7]]


def test_the_network_cannot_join_what_it_keeps_apart():
    assert decoded([by_model(2, 6, [2, 0], [4, 1])], {1: {0: 0.9}}) == [[0, 2], [1, 4]]


def test_a_link_outlasts_its_best_anchor():
    later = by_model(4, 8, [5, 3, 1])
    for order in permutations([later, by_model(0, 4, [0, 1])]):
        assert decoded(order) == [[0, 1, 5]]


@pytest.mark.parametrize(
    ("person", "expected"),
    [
        (saved("ana", 0, {2: None}), [[0, 4], [1, 3, 5]]),
        (saved("ana", 0, {2: "x", 7: "x"}), [[0, 4], [1, 3, 5], [2, 7]]),
        (saved("ana", 0, {0: "x", 2: "x", 7: "x"}, "accepted"), [[0, 2, 4, 7], [1, 3, 5]]),
        (reviewed(0, 6, [1, 2], exempt=tuple(map(word, (0, 1, 3, 4, 5)))), [[0, 4], [1, 2, 3, 5]]),
        (reviewed(0, 8, [0, 1], [6, 7], based_on=0), [[0, 1], [6, 7]]),
    ],
)
def test_a_person_prevails_in_either_order_and_moves_only_what_they_decide(person, expected):
    model = by_model(0, 6, [0, 2, 4], [1, 3, 5], ours=[[0, 4], [1, 2, 3, 5]])
    for order in permutations([model, person]):
        assert decoded(order) == expected
        assert not merged(numbered(order)).disputes()


@settings(max_examples=50)
@given(
    st.lists(some.pair_answers() | some.reviews() | some.saves(), max_size=4),
    some.clusterings(),
    some.scores(),
)
def test_it_changes_no_decision_and_breaks_no_constraint(answers, clusters, scores):
    model = model_save("d", Span(0, 8), dict.fromkeys(clusters, ()), {}, "m", singletons=False)
    alone = constraints_of(merged(numbered(answers)))
    beside = constraints_of(merged(numbered([*answers, model])))
    assert beside.to_record() == alone.to_record()
    found = decode(scores, beside)
    assert all(any(set(sure) <= set(c) for c in found) for sure in alone.clusters())
    assert not any(alone.cannot_link(a, b) for c in found for a, b in permutations(c, 2))
    assert answer_from_record(json.loads(json.dumps(model.to_record()))) == model


def test_its_labels_are_called_model_labelled_and_teach_but_never_judge():
    exempt = (word(0), word(2))
    known = merged(
        numbered([by_model(0, 6, [0, 2], [1, 3, 5]), reviewed(0, 4, [1, 3], exempt=exempt)])
    )
    document = labelled_document(DOCUMENT, known, scored({7: {5: 0.9}}))
    assert [label.sources for label in document.entities] == [
        ("model-labelled", "model-labelled"),
        ("accepted", "accepted", "model-labelled", "guessed"),
    ]
    assert document.confirmed == ((word(1), word(3)),)
    example = weighted(DOCUMENT, scored({}), constraints_of(known)).around_answers(0)
    assert [example.weight(word(n)) for n in range(6)] == [MODEL_WEIGHT, 1] * 2 + [MODEL_WEIGHT] * 2
    assert example.known(example.document.clusters) == ((word(1), word(3)),)


def test_what_it_adds_drops_or_moves_is_doubted():
    ours = [[0, 2, 3], [1, 4], [5, 6]]
    assert by_model(2, 8, [2, 0], [3, 4, 1], [5, 7], ours=ours).doubted == (
        word(3),
        word(6),
        word(7),
    )
    assert by_model(2, 8, [2, 3], [4, 1], [5, 6], [7], ours=ours).doubted == (word(2), word(3))


def test_people_get_the_most_doubted_passages_first_with_the_sample_among_them():
    def labelled(name, doubts, **more):
        save = by_model(0, 8, range(8), ours=[range(8 - doubts)])
        return replace(save, document_id=name, **more)

    saves = [labelled(str(n), n) for n in range(6)] + [labelled("drawn", 0, is_sample=True)]
    documents = {save.document_id: merged({1: save}) for save in saves}
    queries = to_check(documents.values())
    assert [query.document_id for query in queries] == ["5", "4", "3", "drawn", "2", "1"]
    assert (queries[0].exempt, queries[3].exempt) == (tuple(map(word, range(3))), ())
    documents["4"] = merged({2: reviewed(0, 8)}, documents["4"])
    documents["1"] = merged({2: saved("ana", 1, {7: None})}, documents["1"])
    assert [query.document_id for query in to_check(documents.values())] == ["5", "3", "drawn", "2"]


def test_any_passage_may_be_drawn_and_one_in_ten_is():
    draws = [list(islice(sample_draws(Random(seed)), 20)) for seed in range(100)]
    assert {sum(run) for run in draws} == {2}
    assert all(map(any, zip(*draws, strict=True)))


def test_it_is_compared_with_a_person_who_saw_its_labels():
    person = reviewed(0, 8, [0, 2, 4], annotator="ana", based_on=1)
    found = comparisons(numbered([by_model(0, 8, [0, 2]), person]))
    assert [(one.people, one.is_with_model) for one in found] == [(("ana", "model"), True)]
    assert pooled(found).mention_f1 == 80


def checked(rng, rate, passages=200):
    """Passages of ten mentions. Some have many mistakes, and people read those of the sample."""
    documents, wrong, draws = [], 0, sample_draws(rng)
    for _ in range(passages):
        own = rng.choice((0, 2 * rate))
        right = [n for n in range(10) if rng.random() >= own]
        save = replace(by_model(0, 10, range(10), ours=[range(10)]), is_sample=next(draws))
        documents.append(merged(numbered([save, reviewed(0, 10, right)][: 1 + save.is_sample])))
        wrong += 0 if save.is_sample else 10 - len(right)
    return documents, 1 - wrong / passages / 10


def test_the_interval_of_the_accuracy_holds_the_truth_though_mistakes_come_in_clusters():
    runs = [checked(Random(seed), 0.15, 100) for seed in range(60)]
    found = [(accuracy(documents), truth) for documents, truth in runs]
    assert sum(one.low <= truth <= one.high for one, truth in found) >= 55
    assert abs(sum(one.estimate - truth for one, truth in found)) / len(found) < 0.02
    assert sum(one.high - one.low for one, _ in found) / len(found) < 0.3


def test_the_accuracy_counts_what_people_add_or_move_and_rises_as_they_check():
    save = by_model(2, 8, [2, 3, 0], [4, 5], [6, 7], ours=[[0, 2, 3], [4, 5], [6, 7]])
    drawn, unread = replace(save, is_sample=True), merged({1: save})
    assert accuracy([merged({1: drawn}), unread]).estimate is None
    for entities, mistakes in (
        ([[0, 2, 3], [4, 5], [6, 7]], 0),
        ([[0, 2], [3, 4, 5], [6]], 2),
        ([[0, 2, 3], [1, 4, 5], [6, 7]], 2),
    ):
        read = merged({1: drawn, 2: reviewed(2, 8, *entities)})
        found = accuracy([read, unread])
        assert (found.unchecked, found.estimate) == (6, pytest.approx(1 - mistakes / 12))
        assert found.low < found.estimate <= found.high
    assert accuracy([read, merged({2: reviewed(2, 8)}, unread)]).low == 1


def test_a_mention_that_stands_alone_is_no_mistake_and_waits_for_another_passage():
    first = replace(by_model(0, 4, [0, 1], [3], ours=[[0, 1]]), is_sample=True)
    answers = numbered([first, reviewed(0, 4, [0, 1], annotator="ana")])
    assert accuracy([merged(answers), merged({1: first})]).estimate == 1
    assert pooled(comparisons(answers)).mention_f1 == 100
    assert decoded([first]) == [[0, 1]]
    assert decoded([first, by_model(4, 8, [5, 3])]) == [[0, 1], [3, 5]]


def test_it_is_trusted_if_it_mostly_agrees_with_the_network_or_people_side_with_it():
    ours = [[0, 1], [2, 3], [4, 5]]
    close, far = by_model(0, 8, *ours[:2], ours=ours), by_model(0, 8, ours[0], ours=ours)

    def against(save, kept=0, overruled=0):
        readings = [reviewed(0, 8, *[[s.start for s in g] for g in save.groups])] * kept
        readings += [reviewed(0, 8, *ours)] * overruled
        return distrusted([merged({1: save}), *(merged({1: save, 2: r}) for r in readings)])

    assert not against(close)
    assert "on 4 of 6 mentions" in against(far)["model"]
    assert against(far, kept=4)
    assert not against(far, kept=5)
    assert not against(close, kept=5, overruled=5)
    assert "corrected 12 of the 20" in against(close, kept=4, overruled=6)["model"]
    assert distrusted([merged({1: replace(close, annotator="good")}), merged({1: far})]).keys() == {
        "model"
    }
