from itertools import chain, combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import generators as some
from corefloop.annotation.answers import ModelSave
from corefloop.annotation.answers.save import Placement, Save
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decoding import decode
from corefloop.annotation.house_rules.rule import RULES_FILE, Rule, read_rules, write_rules
from corefloop.annotation.house_rules.ruling import touched
from corefloop.annotation.recipes import weighted
from corefloop.annotation.scores import Scores
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats import marked
from corefloop.corpus.formats.source import Source
from corefloop.model.suggesting import suggested_rules
from generators import DOCUMENT, constrained, numbered, scores_of

NEVER = Rule.of("never", "this Agreement")
ALWAYS = Rule.of("always", "the Premises")
SAME = Rule.of("same", "the Seller", "the Vendor")


def from_marked(text, name="d"):
    return marked.labelled(name, *marked.unmarked(text), Source(name, name))


def entities(text, *rules, decided=None):
    """`text` is marked with the model's guesses. `decided` is by the place in reading order."""
    document = from_marked(text)
    spans = sorted(chain(*document.clusters))
    placements = tuple(Placement(spans[n], entity) for n, entity in (decided or {}).items())
    known = constraints_of(merged({1: Save(document.id, 0, placements)}))
    clusters = decode(scores_of(document).under(rules, document), known)
    return [list(map(document.words, cluster)) for cluster in clusters]


@pytest.mark.parametrize(
    ("wording", "text", "found"),
    [
        ("this deed", "THIS DEED, This\r\n  Deed.", ["THIS DEED", "This\r\n  Deed"]),
        ("“the Seller”", '(the "Seller"), the\xa0Seller’s', ['the "Seller"', "the\xa0Seller’s"]),
        ("Seller", 'Acme ("Seller") and the Seller', ["Seller", "the Seller"]),
        ("the Buyers", "the Buyers' bank and the Buyers", ["the Buyers'", "the Buyers"]),
        ("Seller", "Resellers, any Seller, Seller Goods, Seller-owned, New Seller, Seller", []),
        ("Goods", "Goods, new goods and the goods", ["Goods", "the goods"]),
        ("Norrel", "Norrel, Inc. and Norrel LLC; Norrel, I said of Norrel", ["Norrel", "Norrel"]),
        ("the Term", "the term of it, the Term and the term", ["the Term", "the term"]),
        ("the Seller", "the\n\nSeller, the\n\nSeller", []),
        ("Société", "Socie\u0301te\u0301, SOCIÉTÉ", ["Socie\u0301te\u0301", "SOCIÉTÉ"]),
        ("甲方", "由甲方支付，甲方同意", ["甲方", "甲方"]),
        ("a (b", "a (b and a(b", ["a (b", "a(b"]),
    ],
)  # fmt: skip
def test_a_wording_is_found_as_texts_write_it(wording, text, found):
    assert [text[use.start : use.end] for use in touched(text, Rule.of("always", wording))] == found


def test_never_takes_only_that_mention_and_leaves_its_entity_whole():
    text = (
        "{The Lease|a} is {this Agreement|a}; {it|a} runs for {the term of {THIS AGREEMENT|a}|b}. "
        "{That term|b} is {this Agreement's|c} and {its|c}."
    )
    assert entities(text, NEVER) == [
        ["The Lease", "it"],
        ["the term of THIS AGREEMENT", "That term"],
    ]


def test_always_adds_missed_uses_without_joining_two_parties():
    text = (
        '{Unit 4|a} ({the "Premises"|a}) and {the Premises|a} go to {Ann|b}. {She|b} paints '
        "{the Premises|b}, and {she|b} insures the premises."
    )
    assert entities(text, ALWAYS) == [
        ["Unit 4", 'the "Premises"', "the Premises", "the Premises", "the premises"],
        ["Ann", "She", "she"],
    ]


def test_same_rules_join_whole_entities_and_follow_each_other():
    text = "{Acme|a} is {the Seller|a}. {The Maker|b} signs, as {it|b} must."
    assert entities(text, SAME) == entities(text)
    assert entities(text, SAME, Rule.of("same", "the vendor", "Maker")) == [
        ["Acme", "the Seller", "The Maker", "it"]
    ]


def test_the_longer_of_two_wordings_has_the_use():
    text = "{This Agreement|a}, {this Agreement|a}, the Agreement and the Agreement"
    assert entities(text, Rule.of("always", "Agreement"), NEVER) == [["the Agreement"] * 2]


def test_a_person_has_the_last_word():
    text = "{The Lease|a} is {this Agreement|a}, {this Agreement|a}."
    assert entities(text, NEVER, decided={0: "x", 1: "x"}) == [["The Lease", "this Agreement"]]
    text = "{The Premises|a}, {the Premises|b}, {the premises|c}, {THE PREMISES|d}."
    assert entities(text, ALWAYS, decided={0: "apart", 1: None}) == [
        ["the premises", "THE PREMISES"]
    ]
    text = "{The Seller|a}, {the Vendor|b}, {the Seller|c}, {the Vendor|d}, {it|e}, {he|f}."
    assert entities(text, SAME, decided={0: "s", 4: "s", 1: "v", 5: "v"}) == [
        ["The Seller", "the Seller", "it"],
        ["the Vendor", "the Vendor", "he"],
    ]


def test_a_rule_prevails_over_a_language_model():
    document = from_marked(
        "{The Lease|a} is {this Agreement|a}, {it|a}. {The Seller|s}, {he|s}, {the Vendor|v}, "
        "{she|v}, the Premises, the Premises."
    )
    labels = ModelSave("d", Span(0, len(document)), "llm", document.clusters, ((),) * 3)
    scores = Scores.empty().under([NEVER, ALWAYS, SAME], document)
    clusters = decode(scores, constraints_of(merged({1: labels})))
    assert [list(map(document.words, cluster)) for cluster in clusters] == [
        ["The Lease", "it"],
        ["The Seller", "he", "the Vendor", "she"],
        ["the Premises", "the Premises"],
    ]


LETTERS = Document("d", (tuple("xyxzyxzy"),))
RULES = [Rule.of("never", "z"), Rule.of("always", "x"), Rule.of("same", "x y", "y")]


@settings(max_examples=200)
@given(some.scores(), some.any_answers, st.sets(st.sampled_from(RULES), min_size=1))
def test_no_rule_breaks_an_answer(scores, answers, rules):
    known = constrained(answers)
    clusters = decode(scores.under(sorted(rules, key=str), LETTERS), known)
    owner = {span: cluster for cluster in clusters for span in cluster}
    assert not any(known.cannot_link(*pair) for c in clusters for pair in combinations(c, 2))
    assert all(set(sure) <= set(owner[sure[0]]) for sure in known.clusters())
    assert not any(map(known.rejects, owner))
    assert DOCUMENT.labelled(clusters)


def test_a_rules_label_weighs_more_than_a_guess_and_is_not_confirmed():
    document = from_marked("{This Agreement|a}, {it|a}, the Premises, the Premises")
    scores = scores_of(document).under([NEVER, ALWAYS], document)
    example = weighted(document, scores, constrained([]))
    assert example.document.clusters == ((Span(5, 7), Span(8, 10)),)
    assert (example.weight(Span(0, 2)), example.weight(Span(5, 7))) == (0.48, 0.48)
    assert not example.document.confirmed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("never", ' "" '), "has no word"),
        (("same", "the Seller"), "takes two wordings"),
        (("same", "the Seller", 'THE  "SELLER"'), "are the same"),
        (("always", "x" * 201), "up to 200"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(words, message):
    with pytest.raises(CorefloopError, match=message):
        Rule.of(*words)


def test_rules_travel_in_a_file(tmp_path):
    write_rules([NEVER, SAME], tmp_path)
    assert read_rules(tmp_path) == (NEVER, SAME)
    (tmp_path / RULES_FILE).write_text('[{"kind": "often"}]')
    with pytest.raises(CorefloopError, match="is damaged"):
        read_rules(tmp_path)
    write_rules([], tmp_path)
    assert read_rules(tmp_path) == ()


def corrected(name, guessed, right):
    guesses, document = from_marked(guessed, name), from_marked(right, name)
    placements = (Placement(s, str(n)) for n, c in enumerate(document.clusters) for s in c)
    save = Save(name, 0, tuple(placements), passage=Span(0, len(document)))
    return document.unlabelled(), constraints_of(merged(numbered([save]))), guesses.clusters


def test_a_repeated_correction_is_suggested_unless_people_also_do_the_opposite():
    guessed = (
        "{This Agreement|a} lets the Premises. In {this Agreement|a}, {the Seller|s} is "
        "{the Vendor|v}. {The Seller|s} or {the Vendor|v} has the Premises by {this Agreement|a}."
    )
    right = guessed.replace("|v", "|s").replace("the Premises", "{the Premises|p}")
    right = right.replace("{This Agreement|a}", "This Agreement")
    right = right.replace("{this Agreement|a}", "this Agreement")
    work = [corrected(name, guessed, right) for name in "12"]
    found = suggested_rules(work)
    assert [(one.rule.keys, one.rule.kind, *one[1:]) for one in found] == [
        (NEVER.keys, "never", 6, 0),
        (ALWAYS.keys, "always", 4, 0),
        (SAME.keys, "same", 2, 0),
    ]
    assert [one.rule.kind for one in suggested_rules(work, [NEVER, SAME])] == ["always"]
    assert suggested_rules([*work, corrected("3", guessed, guessed)]) == []
