"""Every failure that users of other coreference tools have reported of prediction.

The real model comes out differently on each kind of processor, so a test of it asks only what any
such model gets right. Exact replies are checked with the rule model, whose scores are fixed.
"""

import psutil
import pytest

from corefloop.corpus.tokenising import tokenise
from helpers import ok

LEASE = "Mara Quill signed the lease. She read it twice, and her lawyer kept it."


def clusters(client, text):
    return ok(client.post("/predict", json={"text": text}))["documents"][0]["clusters"]


def words(found):
    return [[mention["text"] for mention in cluster] for cluster in found]


def test_a_reply_names_the_model_and_gives_both_kinds_of_offset(rule_served):
    reply = ok(rule_served.client.post("/predict", json={"text": LEASE}))
    assert reply["model"] == {"name": "live", "version": 1}
    first, second, *_ = reply["documents"][0]["clusters"][0]
    assert 0 < min(first.pop("confidence"), second.pop("confidence")) < 1
    assert first == {"start": 0, "end": 10, "text": "Mara Quill", "token_start": 0, "token_end": 2}
    assert second == {"start": 29, "end": 32, "text": "She", "token_start": 6, "token_end": 7}


@pytest.mark.parametrize("text", ["", " ", "Hello", "Thank you", "Rain fell overnight."])
def test_a_text_in_which_nothing_corefers_has_no_clusters(client, text):
    assert clusters(client, text) == []


def test_a_batch_keeps_its_order_and_ids(client):
    sent = [
        {"id": "z", "text": LEASE * 40},
        {"id": 7, "text": ""},
        {
            "id": "a",
            "sentences": [["Mara", "left", "."], ["She", "ran", "."]],
            "speakers": [["x"] * 3] * 2,
        },
        {"text": LEASE},
    ]
    documents = ok(client.post("/predict", json={"documents": sent}))["documents"]
    assert [document["id"] for document in documents] == ["z", 7, "a", "3"]
    assert documents[3]["clusters"] == clusters(client, LEASE)
    assert words(documents[2]["clusters"]) == [["Mara", "She"]]


def test_an_entity_spans_a_long_text(rule_served, sample):
    middle = "\n".join(document.text for document in sample.splits["dev"][:4])
    text = f"Odile Varga wrote this. She was tired.\n\n{middle}\n\nOdile Varga signed it. She left."
    starts = [{m["start"] for m in cluster} for cluster in clusters(rule_served.client, text)]
    assert any({0, text.rindex("Odile")} <= entity for entity in starts)


def test_an_entity_crosses_the_encoders_windows(client, sample):
    middle = "\n".join(document.text for document in sample.splits["dev"][:4])

    def is_linked(name):
        text = f"{name} signed the lease.\n\n{middle}\n\n{name} paid the rent."
        starts = [{m["start"] for m in cluster} for cluster in clusters(client, text)]
        return any({0, text.rindex(name)} <= entity for entity in starts)

    names = ["Odile Varga", "Tom Reed", "Mara Quill", "John Smith", "Priya Nair", "Henrik Olsen"]
    assert sum(map(is_linked, names)) > len(names) / 2


def test_15000_tokens_are_resolved_to_the_end_in_bounded_memory(served, sample):
    text = "\n".join(d.text for split in sample.splits.values() for d in split) + f" {LEASE}" * 130
    assert max(m["token_end"] for c in clusters(served.client, text) for m in c) > 15_000
    assert max(map(psutil.Process.memory_info, served.family())).rss < 2 * 2**30


def test_a_word_of_many_pieces_is_one_token_and_no_span_comes_twice(client):
    found = clusters(
        client,
        "Ms Zbigniewski signed. Ms Zbigniewski said she would pay her rent.",
    )
    spans = [(m["start"], m["end"]) for cluster in found for m in cluster]
    assert len(spans) == len(set(spans)) > 1
    assert all(m["text"].count("ski") == m["text"].count("Zbig") for c in found for m in c)


def test_a_mention_across_a_wrong_sentence_split_is_kept(rule_served):
    sentences = [
        ["Mrs.", "K."],
        ["Dunne", "signed", "the", "lease", "."],
        ["She", "paid", "her", "rent", "."],
    ]
    reply = ok(rule_served.client.post("/predict", json={"documents": [{"sentences": sentences}]}))
    assert words(reply["documents"][0]["clusters"])[0][:2] == ["Mrs. K. Dunne", "She"]


def test_resolved_text_is_given_only_when_it_is_asked_for(rule_served):
    def document(**options):
        request = {"text": "Mara Quill signed the lease. She read it twice.", **options}
        return ok(rule_served.client.post("/predict", json=request))["documents"][0]

    assert document().keys() == {"id", "clusters", "entities"}
    assert [entity["name"] for entity in document()["entities"]] == ["Mara Quill", "the lease"]
    resolved = "Mara Quill signed the lease. Mara Quill read the lease twice."
    every = document(min_confidence=0)
    assert every["resolved_text"] == resolved
    assert [(one["start"], one["name"]["start"]) for one in every["replacements"]] == [
        (29, 0),
        (38, 18),
    ]
    assert document(min_confidence=1)["replacements"] == []
    for option in ("resolved_text", "every_mention", "terms"):
        assert document(**{option: True}).keys() == every.keys()
    assert rule_served.client.post(
        "/predict", json={"text": "", "min_confidence": 2}
    ).is_client_error


def test_answers_make_mentions_certain_and_terms_get_their_names(rule_served):
    text = 'Norrel Ltd (the "Seller") agrees. The Seller ships.'
    mentions = [{"start": start, "end": end} for start, end in ((0, 10), (12, 24), (34, 44))]
    sent = {"documents": [{"text": text, "reviews": [{"clusters": [mentions]}]}], "terms": True}
    [document] = ok(rule_served.client.post("/predict", json=sent))["documents"]
    assert document["resolved_text"].endswith("The Seller [Norrel Ltd] ships.")
    assert [mention["confidence"] for mention in document["clusters"][0]] == [1, 1, 1]
    assert document["entities"][0]["terms"] == ["Seller"]


def test_offsets_count_code_points(client):
    text = f"👩‍👩‍👧 😀 Cafe\u0301 closed.\r\n{LEASE}"
    mentions = [mention for cluster in clusters(client, text) for mention in cluster]
    assert "She" in [mention["text"] for mention in mentions]
    assert all(text[m["start"] : m["end"]] == m["text"] for m in mentions)


def test_selecting_on_a_sent_document_uses_its_answers_and_stores_nothing(served):
    client, text = served.client, LEASE + " Unseen."
    request, asked = {"document": {"id": "mine", "text": text}, "answers": []}, set()
    while queries := ok(client.post("/select", json=request))["queries"]:
        pair = {key: queries[0][key] for key in ("proform", "candidate")}
        assert str(pair) not in asked
        asked.add(str(pair))
        request["answers"].append({**pair, "verdict": "no", "exhaustive": True})
        refused = client.post(
            "/answer", json={"query_id": queries[0]["id"], "annotator": "a", "verdict": "no"}
        )
        assert refused.status_code == 404
    assert len(asked) > 2
    assert ok(client.get("/status"))["answers"] == 0
    assert not list(served.workspace.cache.rglob(f"{tokenise('', text).fingerprint}*"))
