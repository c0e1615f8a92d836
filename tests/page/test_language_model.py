"""A lead sets a language model to work from the overview, and people check its labels."""

import threading
from unittest import mock

import pytest
from playwright.sync_api import expect

from browser import confirm, open_document, settled, sign_in
from corefloop.annotation.answers import ModelSave
from corefloop.model.resolver import BACK_ENDS
from helpers import add, change_live, copy_workspace, eventually, ok, serving
from playback import playing_back
from texts import contracts, review_from_gold, span_of

KEY = "sk-the-servers"


@pytest.fixture(scope="module")
def gold(sample):
    return {document.id: document for document in contracts(sample)[:5]}


@pytest.fixture(scope="module")
def allowed(gold):
    with playing_back(gold.values()) as server:
        yield server


@pytest.fixture(scope="module")
def served(rule_workspace, tmp_path_factory, gold, allowed):
    workspace = copy_workspace(rule_workspace, tmp_path_factory.mktemp("model") / "w")
    add(change_live(workspace, passage={"tokens": 80}), [d.unlabelled() for d in gold.values()])
    with (
        mock.patch.dict("os.environ", OPENAI_API_KEY=KEY, COREFLOOP_KEY_URLS=f"{allowed.url}/"),
        mock.patch.dict(BACK_ENDS, fast="rule_model:RuleModel"),
        serving(workspace) as service,
    ):
        yield service


def ended(client):
    eventually(lambda: not ok(client.get("/language-model"))["run"]["progress"]["is_running"])
    return ok(client.get("/language-model"))


def label(client, server, passages):
    job = {"url": server.url, "model": "big", "passages": passages}
    ok(client.post("/language-model", json=job))
    return ended(client)


def test_the_servers_key_goes_only_to_an_address_that_its_operator_allowed(client, gold, allowed):
    with playing_back(gold.values(), lambda *_: (401, {}, {})) as other:
        refused = label(client, other, 1)
    assert "authorization" not in other.headers[0]
    assert "COREFLOOP_KEY_URLS" in refused["run"]["summary"]
    assert KEY not in str(label(client, allowed, 1))
    assert allowed.headers[-1]["authorization"] == f"Bearer {KEY}"
    assert client.post("/language-model", json={"url": "big", "model": "big"}).status_code == 422


def test_stopping_keeps_the_reply_that_is_under_way(client, gold):
    go_on = threading.Event()
    with playing_back(gold.values(), lambda _, marked: go_on.wait(60) and marked) as server:
        job = {"url": server.url, "model": "big", "parallel": 1}
        ok(client.post("/language-model", json=job))
        eventually(lambda: server.asked)
        assert "at work" in client.post("/language-model", json=job).json()["error"]
        ok(client.delete("/language-model"))
        go_on.set()
        assert ended(client)["accuracy"]["passages"] == len(server.asked) == 1


def test_people_get_the_differences_and_a_sample_which_gives_the_accuracy(
    client, gold, allowed, log
):
    before = label(client, allowed, 10)["accuracy"]
    assert (before["passages"], before["sample"], before["estimate"]) == (10, 1, None)
    saves, offered = {(save.document_id, save.passage): save for save in log()}, []
    for _ in range(4):
        [query] = ok(client.post("/select", json={"annotator": "ana", "kind": "passage"}))[
            "queries"
        ]
        offered.append(save := saves[query["document_id"], span_of(query["passage"])])
        asked = set(save.labels) - set(map(span_of, query["exempt"]))
        assert asked == set(save.labels) & set(save.labels if save.is_sample else save.doubted)
        answer = {**review_from_gold(gold, query), "annotator": "ana"}
        assert not ok(client.post("/review", json=answer))["disputed"]
    doubts = sorted(len(save.doubted) for save in saves.values() if not save.is_sample)
    assert [len(save.doubted) for save in offered[:3]] == doubts[:-4:-1]
    assert offered[3].is_sample
    after = ok(client.get("/language-model"))["accuracy"]
    assert after["low"] < after["estimate"] <= after["high"] <= 1
    assert after["doubted_unchecked"] < before["doubted_unchecked"]
    [pair] = ok(client.get("/annotators"))["pairs"]
    assert (pair["annotators"], pair["agreement"]["passages"]) == (["ana", "big"], 4)


def test_in_the_page_a_lead_starts_it_and_a_reader_makes_its_labels_their_own(
    blank, served, allowed, log
):
    sign_in(page := blank, served.url, view="")
    page.keyboard.press("o")
    page.get_by_role("button", name="Language model").click()
    for field, value in (("Address", allowed.url), ("Model", "big"), ("Passages", "30")):
        page.get_by_label(field, exact=True).fill(value)
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("dialog")).to_contain_text(allowed.url)
    assert not log()
    page.get_by_role("button", name="Send").click()
    eventually(log)
    ended(served.client)
    expect(page.locator("#overview")).to_contain_text("Nobody has checked", timeout=30_000)
    page.get_by_role("link", name="Documents").click()
    settled(page)
    open_document(page, "own-0")
    expect(page.locator("#documents")).to_contain_text("Model-labelled: ")
    confirm(page)
    [read] = eventually(lambda: [save for save in log() if not isinstance(save, ModelSave)])
    [labelled] = (
        s
        for s in log()
        if isinstance(s, ModelSave) and (s.document_id, s.passage) == ("own-0", read.passage)
    )
    assert {p.source for p in read.placements if p.span.within(read.passage)} == {"accepted"}
    assert set(read.mentions) <= set(labelled.mentions)
    assert read.mentions


def test_only_a_lead_may_name_an_address(client, served, allowed):
    """It is the last, as the service then wants tokens."""
    tokens, asked = served.workspace.tokens, len(allowed.asked)
    tokens.create("lee", "lead")
    ana = {"Authorization": f"Bearer {tokens.create('ana')}"}
    job = {"url": allowed.url, "model": "big"}
    for method in ("POST", "GET", "DELETE"):
        assert client.request(method, "/language-model", json=job, headers=ana).status_code == 403
    assert len(allowed.asked) == asked
