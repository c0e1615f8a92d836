import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefloop.corpus.terms.entities import defined_entities
from corefloop.corpus.terms.uses import find_uses
from corefloop.corpus.tokenising import tokenise


def entities(text):
    document = tokenise("d", text)
    return [list(map(document.words, entity.mentions)) for entity in defined_entities(document)]


@pytest.mark.parametrize(
    ("definition", "name"),
    [
        ('Norrel, Inc. (the "Seller")', "Norrel, Inc."),
        ("Norrel, Inc. (the ‘Seller’)", "Norrel, Inc."),
        ("NORREL LIMITED, of 4 Sallow Row, Leeds (“SELLER”)", "NORREL LIMITED"),
        ('Norrel, Inc., a Delaware corporation, of 9 Elm St., Dover ("Seller")', "Norrel, Inc."),
        ('Norrel GmbH, a subsidiary of Voss Holdings AG ("Seller")', "Norrel GmbH"),
        ('Norrel LLC, hereinafter referred to as the "Seller,"', "Norrel LLC"),
        ("Norrel LLC (hereinafter Seller)", "Norrel LLC"),
        ('Norrel LLC (together with its successors, "Seller")', "Norrel LLC"),
        ("(1) NORREL PLC whose registered office is at Mill House (Seller)", "NORREL PLC"),
        ('This is made between Mara Quill, of 4 Sallow Row, Leeds ("Seller")', "Mara Quill"),
        ('This is made between Quill and Voss Ltd ("Seller") and Ivo Dunne', "Quill and Voss Ltd"),
        ('This is made between Ivo Dunne and Norrel Ltd ("Seller")', "Norrel Ltd"),
        ('"Seller" means Norrel Pty. Ltd., a company', "Norrel Pty. Ltd."),
        ("Seller: Norrel Co., Ltd., Hull", "Norrel Co., Ltd."),
    ],
)
def test_a_term_is_tied_to_its_name(definition, name):
    (mentions,) = entities(f"{definition}. The Seller's van is sold.")
    assert len(mentions) == 3
    assert {name, "The Seller's"} < set(mentions)


def test_each_party_in_a_list_has_its_own_terms_and_pronouns():
    assert entities(
        'This Lease (this "Agreement"), of 1 May (the "Start Date"), is among Norrel, Inc., a Utah '
        'corporation ("Lessor", "we"), Voss S.A. ("VSA"), and Mara Quill ("you") (each a "Party" '
        'and together the "Parties"). Our van is yours from the Start Date. VSA and Lessor, as '
        "Parties to this Agreement, mend it. A Party may leave. Signed, NORREL INC"
    ) == [
        ['this "Agreement"', "this Agreement"],
        ['the "Start Date"', "the Start Date"],
        ["Norrel, Inc.", "Lessor", "we", "Our", "Lessor", "NORREL INC"],
        ["Voss S.A.", "VSA", "VSA"],
        ["Mara Quill", "you", "yours"],
        ['the "Parties"', "Parties"],
    ]


def test_a_term_is_not_used_inside_a_longer_name_in_lower_case_or_as_any_one():
    assert entities(
        '"Product" means a van. "Product Price" means ten pounds. The Product has the Product '
        "Price. Any Product, the product and the Voss Product Guide are others. IT IS FOR THE "
        "PRODUCT ALONE THAT ONE PAYS."
    ) == [["Product", "The Product", "THE PRODUCT"], ["Product Price", "the Product Price"]]


def test_a_thing_defined_after_a_party_is_not_that_party():
    found = entities('Norrel, Inc. sells old vans (the "Goods"). The Goods are sound.')
    assert found == [['the "Goods"', "The Goods"]]


def test_only_a_new_list_of_parties_gives_a_term_to_another():
    deal = 'This is between {} ("Buyer") and Ivo Dunne. Buyer pays. '
    found = entities(deal.format("Norrel Ltd") + "Buyer: Quill Ltd. " + deal.format("Voss Ltd"))
    assert {entity[0]: len(entity) for entity in found} == {"Norrel Ltd": 4, "Voss Ltd": 3}


def test_a_quotation_defines_nothing():
    assert entities('She wrote a song ("Blue Harbour") and sang "Home". Home was far.') == []


PIECES = (
    '( ) " " , . : the and between hereinafter means Norrel Ltd Seller Seller Buyer we you a '
    'together \'s Party A of - \n\n ("Seller")'
)


@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=40))
def test_any_wording_gives_mentions_that_are_distinct_and_inside_the_text(words):
    document = tokenise("d", " ".join(words) + " Seller")
    mentions = [span for entity in defined_entities(document) for span in entity.mentions]
    assert len(set(mentions)) == len(mentions)
    assert all(0 <= start < end <= len(document) for start, end in mentions)


def test_the_longest_of_many_terms_with_one_first_word_is_found():
    wordings = [("product",), *(("product", f"a{n}", *["x"] * (n % 2)) for n in range(2000))]
    document = tokenise("d", "See Product A7 X, Product A8, and Product")
    found = [wording for wording, _ in find_uses(document, wordings, ())]
    assert found == [("product", "a7", "x"), ("product", "a8"), ("product",)]
