from pathlib import Path

import pytest

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import Reading
from corefloop.evaluation.pairing import pair_documents


def document(name, words="She paid her rent", clusters=(((0, 1), (2, 3)),)):
    return Document(name, (tuple(words.split()),), clusters=clusters)


def pair(keys, responses):
    return pair_documents(
        Reading(tuple(keys), (Path("key.conll"),) * len(keys)),
        Reading(tuple(responses), (Path("response.conll"),) * len(responses)),
    )


def test_documents_are_paired_by_id_in_any_order():
    one, other = document("a"), document("b", clusters=())
    assert pair([one, other], [other, one]).clusters == ((one.clusters,) * 2, ((), ()))


def test_parts_match_the_ids_that_other_tools_give_them():
    keys = [document("nw/a"), document("nw/a/part001")]
    assert len(pair(keys, [document("nw/a_0"), document("nw/a_1")]).clusters) == 2


def test_a_document_named_only_by_its_file_matches_the_one_other():
    assert len(pair([document("a")], [document("response")]).clusters) == 1


def test_escapes_and_placeholders_are_not_differences():
    pairing = pair([document("a", "-LRB- _ her")], [document("a", "( paid her")])
    assert pairing.notes == ("Placeholder tokens, taken to match the other side: 1",)


@pytest.mark.parametrize(
    ("responses", "expected"),
    [
        ([], "The response lacks document 'a' (key.conll)"),
        ([document("b")], "The key lacks document 'b' (response.conll)"),
        ([document("a"), document("a")], "more than once"),
        ([document("a", clusters=None)], "no coreference labels"),
        ([document("a", "She paid his rent")], "'her' at token 2 (sentence 1, after 'She paid')"),
        ([document("a", "She paid her")], "has 4 tokens, and 3 in response.conll"),
    ],
)
def test_differences_are_refused_with_their_place(responses, expected):
    with pytest.raises(CorefloopError) as caught:
        pair([document("a")], responses)
    assert expected in str(caught.value)
