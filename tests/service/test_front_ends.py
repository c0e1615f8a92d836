"""A front-end that keeps its own documents and answers."""

import subprocess
import sys

import bentoml
import pytest

from corefloop_pipelines.runs.records import chosen_run
from helpers import CHECKOUT, advance, copy_workspace, ok, serving
from texts import contracts

TEXT = "Mara Quill signed the lease. She read it twice, and Tom Ash kept it for her."
MARA, SHE = {"start": 0, "end": 10}, {"start": 29, "end": 32}
YES = {"proform": SHE, "candidate": MARA, "verdict": "yes"}


def hand_over(served, *documents):
    return served.client.post("/answers", json={"annotator": "ana", "documents": list(documents)})


def stored(served):
    return served.workspace.answers.in_force("live"), served.workspace.documents.listings()


def test_the_example_client_finishes_the_loop(rule_served, rule_model, sample, tmp_path):
    text = sample.splits["train"][-1].text.replace("the", "this")
    (tmp_path / "own.txt").write_text(text)
    command = [sys.executable, CHECKOUT / "examples/front_end.py", rule_served.url, "ana"]
    for _ in range(2):
        said = subprocess.check_output(
            [*command, tmp_path / "own.txt"], input="y\n" * 200, text=True
        )
        assert "Entity:" in said and said.endswith("Handed over 4 answers on own.\n")
    assert len(stored(rule_served)[0]) == 4
    workspace = copy_workspace(rule_served.workspace.root, tmp_path / "copy")
    assert advance(workspace, "live") == ["session 1"]
    assert chosen_run(workspace, "live").sessions[1].answers_by == {"ana": 4}


def test_a_text_that_the_pool_has_gets_the_answers_however_it_is_spaced(rule_served, sample):
    known = contracts(sample)[0]
    spans = [known.characters(span) for span in known.clusters[0][:2]]
    cluster = [{"start": start + 2, "end": end + 2} for start, end in spans]
    sent = {"id": "mine", "text": f"\n\n{known.text}", "reviews": [{"clusters": [cluster]}]}
    [reply] = ok(hand_over(rule_served, sent))["documents"]
    assert (reply["id"], reply["is_new"]) == (known.id, False)
    [number] = reply["answer_ids"]
    assert stored(rule_served)[0][number].groups == (known.clusters[0][:2],)


def test_a_handover_with_one_fault_stores_nothing(rule_served, sample):
    before, sound = stored(rule_served), {"id": "sound", "text": TEXT, "answers": [YES]}
    cut = {"text": f"{TEXT} No.", "answers": [{**YES, "proform": {"start": 29, "end": 31}}]}
    for status, cause, other in (
        (409, "is in dev", {"text": sample.splits["dev"][0].text}),
        (422, "same text", {"text": f" {TEXT}"}),
        (422, "token", cut),
        (409, "no web address", {"id": "..", "text": "It is another text."}),
    ):
        reply = hand_over(rule_served, sound, other)
        assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text
        assert stored(rule_served) == before


def test_the_ids_of_other_queries_are_sent_to_the_right_route(rule_served):
    client = rule_served.client
    for request, route in (
        ({"document": {"text": TEXT}}, "POST /answers"),
        ({"annotator": "bo", "kind": "passage"}, "/review"),
    ):
        [query] = ok(client.post("/select", json=request))["queries"]
        answer = {"query_id": query["id"], "annotator": "bo", "verdict": "yes"}
        assert route in client.post("/answer", json=answer).json()["error"]


def test_bentomls_client_predicts_as_the_route_does(rule_served):
    with bentoml.SyncHTTPClient(rule_served.url) as client:
        request = {"text": TEXT, "resolved_text": True}
        assert client.predict(**request) == ok(rule_served.client.post("/predict", json=request))
        with pytest.raises(bentoml.exceptions.UnprocessableEntity, match="either `text`"):
            client.predict()


def test_the_description_has_a_version_and_a_way_to_sign_in(rule_served):
    spec = ok(rule_served.client.get("/docs.json"))
    assert spec["info"]["version"][0].isdigit()
    assert spec["components"]["securitySchemes"]["bearer"]["scheme"] == "bearer"
    assert {"/answers", "/api/predict", "/readyz"} <= spec["paths"].keys()


def test_select_says_when_it_has_no_committee(rule_model, rule_workspace, tmp_path):
    workspace = copy_workspace(rule_workspace, tmp_path / "w")
    live = workspace.experiments / "live.yaml"
    live.write_text(live.read_text() + "\nselector: qbc\n")
    with serving(workspace) as service:
        reply = ok(service.client.post("/select", json={"document": {"text": TEXT}}))
    assert "no committee, so entropy" in reply["notes"][0]
