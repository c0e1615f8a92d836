"""A document's named entities, from its wording, a model's guesses and people's decisions."""

import pytest

from corefloop.annotation.answers.save import Merge, Naming, Placement, Save, Source
from corefloop.annotation.decisions import merged
from corefloop.annotation.house_rules.rule import Rule
from corefloop.annotation.parties import SHARED, named_entities
from corefloop.corpus.document import Document, Span
from corefloop.corpus.terms.name_keys import key_of, may_have
from corefloop.corpus.tokenising import tokenise

SALE = tokenise(
    "sale",
    'This Agreement is between Norrel, Inc., a Delaware corporation (the "Seller"), and Orvex Ltd '
    '(the "Buyer"). The Seller shall ship, and it shall insure the goods. The Buyer pays the '
    "Seller. Norrel Holdings, Inc. stands surety, and Mara Quill signs for NORREL INCORPORATED.",
)
NORREL = ["Norrel, Inc.", 'the "Seller"', "The Seller", "the Seller", "NORREL INCORPORATED"]


def at(words):
    start = SALE.text.index(words)
    inside = [n for n, (a, b) in enumerate(SALE.offsets) if start <= a < start + len(words)]
    return Span(inside[0], inside[-1] + 1)


IT = Span(at("it shall").start, at("it shall").start + 1)


def entities(*saves, guessed=(), rules=(), document=SALE):
    found = named_entities(document, guessed, merged(dict(enumerate(saves, 1))), rules)
    return {entity.name: entity for entity in found}


def texts(entity):
    return [mention[-1] for mention in entity.mentions]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Norrel, Inc.", "NORREL\n INCORPORATED", True),
        ("The Ash & Elm Company, L.L.C.", "Ash and Elm Co limited liability company", True),
        ("Société Orvex S. A.", "SOCIETE ORVEX SA", True),
        ("Dr. Mara O’Quill", "Mara O'Quill", True),
        ("Orvex Co. Trust", "ORVEX COMPANY TRUST", True),
        ("Mara Quill", "Mara J. Quill", False),
        ("Norrel, Inc.", "Norrel Holdings, Inc.", False),
        ("Norrel LLC", "Norrel Limited", False),
    ],
)
def test_a_name_has_one_key_however_it_is_spelt(one, other, is_same):
    assert (key_of(one) == key_of(other)) == is_same
    assert may_have(f"by {other}.", key_of(one))


def test_a_party_has_its_term_and_every_form_of_its_name():
    found = entities()
    assert (texts(found["Norrel, Inc."]), found["Norrel, Inc."].terms) == (NORREL, ["Seller"])
    shared = [name for name, entity in found.items() if entity.party.startswith(SHARED)]
    assert shared == ["Norrel, Inc.", "Orvex Ltd", "Norrel Holdings, Inc.", "Mara Quill"]
    assert len({entity.party for entity in found.values()}) == len(found)


@pytest.mark.parametrize(
    "text",
    [
        "The Supplier shall ship, and the Supplier shall insure.",
        'It is between [Company Name] (the "Supplier") and us. The Supplier shall ship.',
        '"Governmental Authority" means a court. The Governmental Authority rules. Ask any '
        "Governmental Authority.",
    ],
)
def test_a_role_or_a_term_is_never_shared_by_two_documents(text):
    one, other = ({e.party for e in entities(document=tokenise(n, text)).values()} for n in "ab")
    assert one and one.isdisjoint(other)


def test_the_model_adds_mentions_and_cannot_make_two_parties_one():
    long = at("Norrel, Inc., a Delaware corporation")
    found = entities(guessed=((long, at("Orvex Ltd"), at("The Seller"), IT),))
    assert texts(found["Norrel, Inc."]) == [SALE.words(long), *NORREL[1:3], "it", *NORREL[3:]]
    assert len(found["Orvex Ltd"].mentions) == 3


def test_people_have_the_last_word_on_mentions_and_names():
    anchors = [("Norrel, Inc.", "n"), ("Orvex Ltd", "o"), ("Norrel Holdings, Inc.", "h")]
    placed = (
        *(Placement(at(words), entity, Source.GUESSED) for words, entity in anchors),
        Placement(at("The Seller"), "o"),
        Placement(Span(at("the Seller").start + 1, at("the Seller").end), None),  # Other edges.
        Placement(IT, "n"),
    )
    save = Save("sale", 0, placed, (Merge("h", "n"),), (Naming("o", "Zelt GmbH"),), annotator="a")
    found = entities(save)
    assert texts(found["Norrel, Inc."]) == [*NORREL[:2], "it", "Norrel Holdings, Inc.", NORREL[-1]]
    assert "The Seller" in texts(found["Zelt GmbH"])
    other = entities(document=tokenise("b", "We paid ZELT GMBH twice."))
    assert found["Zelt GmbH"].party == other["ZELT GMBH"].party


def test_a_token_may_be_empty():
    document = Document("gaps", (("Mara", "", "Quill", "of", "", "Orvex", "Ltd", "", "left"),))
    guessed = ((Span(0, 5), Span(7, 8)),)
    assert "Orvex Ltd" in entities(document=document, guessed=guessed)


def test_house_rules_hold():
    found = entities(rules=[Rule.of("never", "the Seller")])
    assert texts(found["Norrel, Inc."]) == [NORREL[0], NORREL[-1]]
