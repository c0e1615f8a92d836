from itertools import pairwise

import numpy as np
import pytest
from corefloop.model.rules.applying import score_with_rules
from hypothesis import given
from hypothesis import strategies as st

from corefloop.annotation.answers import Review
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Span
from corefloop.corpus.sample import parse_markup
from corefloop.corpus.tokenising import tokenise


def ruled(marked):
    """The scores of a network that believes the marked entities, with the rules laid over them."""
    document = parse_markup("d", marked)
    earlier = {b: a for c in document.clusters for a, b in pairwise(c)}

    def network(forced):
        spans = tuple(sorted({*forced, *(span for c in document.clusters for span in c)}))
        rows = [[spans.index(earlier[s]) if s in earlier else NO_CANDIDATE] for s in spans]
        links = np.where(np.array(rows) == NO_CANDIDATE, 0, 0.9).astype(np.float32)
        return Scores(spans, np.array(rows), links, np.full(len(spans), 0.9, np.float32), False)

    return document, score_with_rules(document.unlabelled(), network)


def resolved(marked):
    document, scores = ruled(marked)
    return [list(map(document.words, cluster)) for cluster in decode(scores)]


SALE = (
    '[Norrel, Inc., a Utah firm|a] (the "[Seller|b]") sells to [Voss Ltd|a] ([hereinafter "VL|c]").'
    "\nThe [Seller|b] keeps [its|b] van until [VL|b] pays."
)


def test_definitions_replace_the_networks_cuts_and_links_and_keep_its_pronouns():
    assert resolved(SALE) == [
        ["Norrel, Inc.", 'the "Seller"', "The Seller", "its"],
        ["Voss Ltd", "VL", "VL"],
    ]


def test_a_persons_answer_overrules_a_definition():
    document, scores = ruled(SALE)
    (name, term, use, its), (voss, *_) = decode(scores)
    review = Review("d", Span(0, term.end), ((name,), (term, voss)))
    clusters = decode(scores, Constraints([review]))
    assert name not in {span for cluster in clusters for span in cluster}
    assert {term, voss, use, its} <= set(clusters[0])
    assert document.words(voss) == "Voss Ltd"


def test_repeats_are_sure_enough_not_to_be_asked_about_and_definitions_are_not():
    _, scores = ruled(SALE)
    _, term, use, _ = decode(scores)[0]
    assert scores.no_antecedent[scores.index[use]] < 0.03
    assert scores.links[scores.index[term]].sum() == pytest.approx(0.9)


def test_a_term_with_no_name_is_tied_to_the_phrase_before_its_bracket():
    assert resolved('It lets [the old barn|a] (the "Premises").\nThe Premises leak.') == [
        ["the old barn", 'the "Premises"', "The Premises"]
    ]


@pytest.mark.parametrize(
    "ragged", ['[hereinafter "WCC"|a]', '["the van|a]"', "[the van (old|a])", "([i|a])", "[van,|a]"]
)
def test_a_span_with_ragged_edges_is_no_mention(ragged):
    assert resolved(f"[A van|a] came.\nThen {ragged} left.") == []


def test_we_and_you_are_kept_apart_even_through_a_name():
    found = resolved("[We|a] are [Norrel|a] and [you|a] pay.\n[Your|a] fee is due.")
    assert found == [["We", "Norrel"], ["you", "Your"]]


@pytest.mark.parametrize(
    "marked", ['"[We|a] won."\n"[You|a] did."', "@Ivo: [We|a] won.\n@Mara: [You|a] did."]
)
def test_speakers_may_mean_the_same_people_by_we_and_you(marked):
    assert resolved(marked) == [["We", "You"]]


def test_a_person_is_one_entity_under_each_form_of_the_name():
    assert resolved(
        "[Anne Elliot|a] sat.\n[She|a] read.\n[Mr Elliot|b] came.\n[He|b] bowed.\n"
        "[Anne|c] rose.\n[She|c] left.\n[Mr Elliot|d] stayed."
    ) == [["Anne Elliot", "She", "Anne", "She"], ["Mr Elliot", "He", "Mr Elliot"]]


def test_two_people_whom_the_network_confuses_are_parted():
    found = resolved("[Mrs Voss|a] met [Mrs Quill|a].\n" * 4)
    assert found == [["Mrs Voss"] * 4, ["Mrs Quill"] * 4]


WORDS = 'we you our your Norrel Ltd ("Seller") Seller Mr Voss he she it . ('


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=25), st.integers(0, 99))
def test_any_scores_stay_probabilities_over_earlier_spans_with_the_voices_apart(words, seed):
    document, rng = tokenise("d", " ".join(words)), np.random.default_rng(seed)

    def network(forced):
        spans = tuple(sorted({*forced, *(Span(at, at + 1) for at in range(len(document)))}))
        rows = np.maximum(np.arange(len(spans))[:, None] - np.arange(1, 6), NO_CANDIDATE)
        links = rng.dirichlet(np.full(6, 0.3), len(spans))[:, 1:] * (rows != NO_CANDIDATE)
        return Scores(spans, rows, links.astype(np.float32), rng.random(len(spans), "f"), False)

    scores = score_with_rules(document, network)
    assert (scores.antecedents < np.arange(len(scores.spans))[:, None]).all()
    assert (scores.links >= 0).all()
    assert (scores.links.sum(axis=1) < 1.001).all()
    for cluster in decode(scores):
        said = set(map(document.words, cluster))
        assert not (said & {"we", "our"} and said & {"you", "your"})
