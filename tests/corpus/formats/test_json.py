import json

import pytest

from corpus.formats.format_samples import CLUSTERS, PIECES, RECORD, TOKENS, lines


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORD, indent=2),
        json.dumps([RECORD]),
        json.dumps({"documents": [RECORD]}),
        lines({"doc_id": "rent", "tokens": TOKENS, "clusters": RECORD["clusters"]}),
        lines({**RECORD, "clusters": [], "predicted_clusters": RECORD["clusters"]}),
        lines({**RECORD, "sentences": [[], TOKENS], "speakers": ["-"] * 9, "genre": "nw"}),
    ],
    ids=["indented", "list", "request", "flat", "predicted", "untidy"],
)
def test_dialects_give_the_same_document(read, content):
    (document,) = read("a.json", content).documents
    assert (document.id, document.tokens, document.clusters) == ("rent", TOKENS, CLUSTERS)
    assert document.speakers is None


def test_no_clusters_is_unlabelled_and_empty_clusters_is_not(read):
    content = lines({"sentences": [["Hi"]]}, {"sentences": [["Hi"]], "clusters": []})
    documents = read("a.jsonl", content).documents
    assert [(d.id, d.clusters) for d in documents] == [("a-1", None), ("a-2", ())]


def test_counts_and_metadata_beside_a_text_are_passed_over(read):
    record = {"text": "Hi there", "tokens": 2, "sentences": 1, "data": {"source": "web"}}
    assert read("a.jsonl", lines(record)).documents[0].tokens == ("Hi", "there")


def test_two_mentions_of_pieces_of_one_word_become_one(read):
    reading = read("a.jsonl", lines({**PIECES, "clusters": [[[1, 1], [2, 2], [4, 4]]]}))
    assert reading.documents[0].clusters == CLUSTERS[:1]
    assert "listed twice" in reading.notes[0]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({**RECORD, "clusters": [[[0, 9]]]}, "a mention at tokens 0 to 9"),
        ({**RECORD, "clusters": [[0, 1]]}, "pairs of whole numbers"),
        ({**RECORD, "sentences": ["Zoë paid."]}, "a list of lists of strings"),
        ({**RECORD, "speakers": [["Ann"]]}, "1 speakers for 9 tokens"),
        ({**RECORD, "predicted_clusters": []}, "both 'clusters' and 'predicted_clusters'"),
        ({**RECORD, "confirmed_clusters": [[[0, 0], [5, 5]]]}, "not within one"),
        ({"sentences": [["Hi"]], "span_clusters": [[[0, 1]]]}, "'span_clusters'"),
        ({"text": "Hi", "clusters": [[[0, 1]]]}, "needs the tokens"),
        ({"text": None}, "as a string"),
        ({"story": "Hi"}, "--text-column"),
        ({**PIECES, "subtoken_map": None}, "word pieces"),
        ({**PIECES, "clusters": [[[0, 1]]]}, "[0, 1]"),
    ],
)
def test_faults_name_their_line(refusal, record, expected):
    message = refusal("a.jsonl", lines(RECORD, record))
    assert "line 2: " in message
    assert expected in message


def test_a_bad_first_line_hides_no_other(read):
    reading = read("a.jsonl", '{"doc_key": "cut\n' + lines(RECORD), skip_bad=True)
    assert (len(reading.documents), len(reading.problems)) == (1, 1)


def test_a_fault_in_indented_json_names_its_line(refusal):
    assert "line 3: This is not valid JSON" in refusal("a.json", '[\n {"text":\n oops}\n]')
