import pytest
import torch

from corefloop.annotation.example import Example
from corefloop.corpus.document import Span
from corefloop.corpus.excerpts import Excerpt
from corefloop.corpus.sample import parse_markup
from corefloop.model.evidence.document import Evidence
from corefloop.model.span_ranker.weighing import _LINK_PRIORS, _link_signs

SALE = (
    '[Norrel, Inc.|a], a Utah firm ([the "Seller"|a]), sells to [Voss Ltd|b] (the "Buyer").\n'
    "It is raining.\n[The Seller|a] keeps [its|a] van until [the Buyer|b] pays."
)


def mentions(document):
    return sorted(span for cluster in document.clusters for span in cluster)


def signs(marked):
    """Of the first marked span."""
    document = parse_markup("d", marked)
    found = Evidence(document.unlabelled()).signs(mentions(document)[0])
    return {name for name, holds in found._asdict().items() if holds}


def link_signs(marked):
    """What is said of the link from the last marked span to the first, and how strongly."""
    document = parse_markup("d", marked)
    spans = mentions(document)
    traits = torch.tensor(Evidence(document.unlabelled()).traits(spans, [True] * len(spans)))
    found = _link_signs(traits[-1:, None].unbind(2), traits[None, :1].unbind(2))
    return dict(zip(_LINK_PRIORS, found[0, 0].tolist(), strict=True))


def link(marked):
    return {name for name, holds in link_signs(marked).items() if holds}


def test_a_term_is_drawn_to_its_name_more_than_to_another_use():
    to_name = link_signs('[Norrel Ltd|a], of Leeds ([the "Seller"|a]) sells.\nThe Seller signs.')
    to_term = link_signs('Norrel Ltd, of Leeds ([the "Seller"|a]) sells.\n[The Seller|a] signs.')
    assert to_name["same term"] > to_term["same term"] > 0


def test_definitions_propose_the_name_the_term_and_its_uses():
    document = parse_markup("d", SALE)
    assert set(map(document.words, Evidence(document).candidates)) == {
        *("Norrel, Inc.", 'the "Seller"', "The Seller"),
        *("Voss Ltd", 'the "Buyer"', "the Buyer"),
    }


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('[Norrel Ltd|a] (the "Seller") sells.\nThe Seller signs.', {"is_name"}),
        ('Norrel Ltd ([the "Seller"|a]) sells.\nThe Seller signs.', {"is_term"}),
        ('Norrel Ltd (the "Seller") sells.\n[The Seller|a] signs.', {"is_use"}),
        ('Norrel Ltd (the "Seller") sells.\nThe [Seller|a] signs.', {"is_rival"}),
        ('[Norrel, Inc., a Utah firm|a] (the "Seller") sells.\nThe Seller signs.', {"is_rival"}),
        ('Norrel Ltd (the "Seller") sells.\n[The van of the Seller|a] came.', set()),
        ('It lets [the barn|a] (the "Premises").\nThe Premises leak.', {"is_before_a_definition"}),
    ],
)
def test_a_span_is_described_by_how_it_stands_to_a_definition(marked, expected):
    assert signs(marked) == expected


@pytest.mark.parametrize(
    "ragged", ['[hereinafter "WCC"|a]', '["the van|a]"', "[the van (old|a])", "([i|a])", "[van,|a]"]
)
def test_ragged_edges_are_noticed(ragged):
    assert "is_ragged" in signs(f"Then {ragged} left.")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('[Norrel Ltd|a] (the "Seller") sells.\n[The Seller|a] signs.', {"same term"}),
        (SALE, {"another term"}),
        (
            'It lets [the barn|a] ([the "Premises"|a]).\nThe Premises leak.',
            {"to the phrase that it defines"},
        ),
        ("[Anne Elliot|a] sat.\n[Anne|a] rose.", {"same person"}),
        ("[Mrs Voss|a] met [Mrs Quill|b].", {"another person"}),
        ("[Mr Drury|a] came.\n[She|b] left.", {"another gender"}),
        ("[We|a] sell and [you|b] pay.", {"we and you"}),
        ('"[We|a] won."\n"[You|a] did."', set()),
        ("@Ivo: [We|a] won.\n@Mara: [You|a] did.", set()),
        ('[I|a] said "No" to him.\n' * 12, {"narrator"}),
        ("[I|a] said no to him.\n" * 12, set()),
    ],
)
def test_a_link_is_described_by_terms_names_and_voices(marked, expected):
    assert link(marked) == expected


def test_an_excerpt_knows_the_definitions_that_it_leaves_out():
    document = parse_markup("d", SALE)
    example = Example(document, {}, 0.3, (document.sentence_spans[2],))
    for excerpt in (example.around_answers(0), example.parts(len(document) // 3)[-1]):
        assert list(map(excerpt.document.words, Evidence(excerpt.document).candidates)) == [
            "The Seller",
            "the Buyer",
        ]


def test_an_excerpt_of_an_excerpt_leads_back_to_the_whole():
    document = parse_markup("d", SALE)
    first, _, last = document.sentence_spans
    outer = Excerpt.of(document, [first, last])
    inner = Excerpt.of(outer, outer.sentence_spans[1:])
    assert document.words(inner.outward(Span(0, 2))) == "The Seller"
    assert outer.inward(Span(first.end - 1, last.start + 1)) is None
