from itertools import combinations

from hypothesis import given, settings

import generators as some
from corefloop.annotation.decoding import decode
from corefloop.annotation.recipes import corrected, weighted
from corefloop.corpus.document import Span
from corefloop.corpus.formats.jsonl import to_record
from corefloop_pipelines.integrations.great_expectations.tables import constraint_rows
from generators import DOCUMENT, constrained, reviewed, said, scored, word


@settings(max_examples=500)
@given(some.scores(), some.any_answers)
def test_decoding_never_breaks_a_constraint(scores, answers):
    known = constrained(answers)
    record = {"doc_key": "d", **known.to_record()}
    clusters = decode(scores, known)
    owner = {span: cluster for cluster in clusters for span in cluster}
    assert not any(known.cannot_link(*pair) for c in clusters for pair in combinations(c, 2))
    assert all(set(sure) <= set(owner[sure[0]]) for sure in known.clusters())
    assert not any(map(known.rejects, owner))
    rows = constraint_rows([to_record(DOCUMENT.labelled(clusters))], [record])
    assert [row for row in rows if not row["holds"]] == []


def test_an_entity_is_as_likely_as_its_mentions_together():
    scores = scored({1: {0: 0.99}, 3: {0: 0.3, 1: 0.3, 2: 0.35}})
    assert decode(scores) == ((word(0), word(1), word(3)),)


def test_a_forbidden_link_gives_way_to_the_next_best():
    scores = scored({3: {0: 0.6, 1: 0.3}})
    assert decode(scores, constrained([said(3, 0, "no")])) == ((word(1), word(3)),)


def test_a_labelled_span_need_not_have_survived_pruning():
    known = constrained([said(20, 1, "yes")])
    assert decode(scored({2: {1: 0.9}}), known) == ((word(1), word(2), word(20)),)


def test_recipes_share_labels_and_differ_in_trust():
    scores, known = scored({1: {0: 0.95}, 3: {2: 0.6}}), constrained([said(5, 4, "yes")])
    plain, careful = corrected(DOCUMENT, scores, known), weighted(DOCUMENT, scores, known)
    assert plain.document == careful.document
    assert plain.document.confirmed == ((word(4), word(5)),)
    assert [plain.weight(word(n)) for n in (1, 3, 5)] == [1, 1, 1]
    assert [careful.weight(word(n)) for n in (1, 3, 5)] == [0.3, 0, 1]


def test_everything_in_a_reviewed_passage_is_trusted():
    example = weighted(DOCUMENT, scored({3: {2: 0.6}}), constrained([reviewed(0, 4, [0, 1])]))
    assert [example.weight(span) for span in (word(3), Span(0, 3), Span(3, 5))] == [1, 1, 0.3]
