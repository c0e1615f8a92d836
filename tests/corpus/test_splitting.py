import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefloop.corpus.sentences import is_doubtful_end
from corefloop.corpus.tokenising import tokenise


def sentences(text):
    document = tokenise("d", text)
    return [document.words(span) for span in document.sentence_spans]


def test_the_reported_cases(test_data):
    for line in (test_data / "formats/splitting.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        text = " ".join(case["sentences"])
        assert sentences(text) == case["sentences"]
        assert set(case["own_tokens"]) <= set(tokenise("d", text).tokens)


@pytest.mark.parametrize(
    "marked",
    [
        "It is owed to Party A. |Payment is due in May.",
        "It was bought by Quill Ltd. |She sold it.",
        "Quill Ltd. Holdings and Mr. The agree.",
        "See para. 7, Fig. 2 and Fed. R. Civ. P. 12 for that.",
        "He said no. |Nobody minded.",
        "The lease ended.¹² |Rent was owed.[3][4] |It was paid.",
        "The lease ended.12 |Rent was owed.",
        "1. Rent. |2.1. It is due. |(a) It is high. |b. It is late. |Section 4. Repairs.",
        "7.\n\nThe Tenant pays.\n\n|IV.\n\nThe Landlord mends.",
        "The rent shall be due and\n\n\npayable to the\n\nLandlord.",
        "RENT\n\n|The Tenant pays.",
        "Thanks. |we will call you. |ok?",
        '"Why?" she asked, at approx. ten.',
    ],
)
def test_sentences_begin_at_the_bars(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ('Quill("Lessor"),of', 'Quill ( " Lessor " ) , of'),
        ("Owner[s]†", "Owner [ s ] †"),
        ("rent\u037efees", "rent \u037e fees"),
        ("J. Quill of Annex C.", "J. Quill of Annex C ."),
    ],
)
def test_what_is_glued_to_a_word_is_a_token_of_its_own(text, tokens):
    assert tokenise("d", text).tokens == tuple(tokens.split())


@given(st.text("aéñüÅÉo .,'-/(s", max_size=40))
def test_decomposed_accents_are_cut_as_composed_ones_are(text):
    decomposed = tokenise("d", unicodedata.normalize("NFD", text))
    composed = [[unicodedata.normalize("NFC", t) for t in s] for s in decomposed.sentences]
    assert composed == list(map(list, tokenise("d", text).sentences))


def test_a_stored_split_after_an_abbreviation_is_doubted():
    assert is_doubtful_end(("Invoice", "No", "."), "4471")
    assert is_doubtful_end(("Norrel", "Pty", "."), "Ltd.")
    assert not is_doubtful_end(("No", "."), "I")
