"""The exchanges were recorded from Label Studio 1.23.2."""

import json
from base64 import b64encode
from copy import deepcopy
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest

from corefloop.corpus.document import Document
from corefloop_pipelines.live.missed_webhooks import forget_missed, missed
from corefloop_services.label_studio import predicting
from corefloop_services.label_studio.labelling import read_config
from corefloop_services.label_studio.messages import Task
from corefloop_services.schemas import limits
from helpers import add, eventually, ok, running

EXCHANGES = {
    path.stem.partition("-")[2]: json.loads(path.read_bytes())
    for path in sorted(Path(__file__).with_name("label_studio_exchanges").glob("*.json"))
}
CONFIG = EXCHANGES["setup"]["body"]["schema"]
LEASE = "Mara Quill signed the lease. She read it twice."
NUMBERS = count(100)


def event(text, *entities, units="utf-32-le"):
    """The recorded submission, as a new annotation of `text`. An entity is a list of words."""
    body = deepcopy(EXCHANGES["submitted"]["body"])
    body["task"]["data"]["text"] = text
    body["annotation"].update(id=next(NUMBERS), result=[])

    def offset(at):
        return len(text[:at].encode(units)) // len(" ".encode(units))

    for entity in entities:
        for words in entity:
            start = text.index(words)
            value = {"start": offset(start), "end": offset(start + len(words)), "text": words}
            body["annotation"]["result"].append(
                {"id": words, "from_name": "mention", "type": "labels", "value": value}
            )
        body["annotation"]["result"] += [
            {"type": "relation", "from_id": words, "to_id": entity[0]} for words in entity[1:]
        ]
    return body


def updated(body, **changes):
    annotation = {**body["annotation"], "updated_at": "2100-01-01T00:00:00Z", **changes}
    return {**body, "action": "ANNOTATION_UPDATED", "annotation": annotation}


def deleted(body):
    return {**EXCHANGES["deleted"]["body"], "annotations": [{"id": body["annotation"]["id"]}]}


def post(client, route, body, headers=None):
    headers = {"Content-Type": "application/json", **(headers or {})}
    return client.post(f"/label-studio/{route}", content=json.dumps(body), headers=headers)


def hook(client, body):
    return ok(post(client, "webhook", body))


def predict(client, text, config=CONFIG, key="text"):
    body = {"tasks": [{"id": 1, "data": {key: text}}], "label_config": config}
    return ok(post(client, "predict", body))["results"][0]["result"]


def links(result):
    words = {item["id"]: item["value"]["text"] for item in result if item["type"] == "labels"}
    return {(words[r["from_id"]], words[r["to_id"]]) for r in result if r["type"] == "relation"}


def in_force(workspace):
    """Each review's entities, in words."""
    return [
        [
            [workspace.documents.unlabelled(review.document_id).words(span) for span in cluster]
            for cluster in review.groups
        ]
        for review in workspace.answers.in_force("live").values()
    ]


def shape(value):
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    if isinstance(value, list):
        return sorted({repr(shape(item)) for item in value})
    return type(value).__name__


def test_the_recorded_exchanges_hold(team):
    workspace = team()
    token, other = workspace.tokens.create("studio"), workspace.tokens.create("other")
    basic = b64encode(f"anyone:{token}".encode()).decode()
    credentials = {"Basic": basic, "Bearer": token}
    after = {}
    with running("serve", workspace) as service:
        for name, exchange in EXCHANGES.items():
            scheme, recorded = exchange["authorization"], exchange["reply"]
            if name == "deleted":
                stranger = {"Authorization": f"Bearer {other}"}
                reply = post(service.client, "webhook", exchange["body"], headers=stranger)
                assert ok(reply)["outcome"] == "ignored"
            reply = service.client.request(
                exchange["method"],
                exchange["path"],
                json=exchange["body"],
                headers={"Authorization": f"{scheme} {credentials[scheme]}"} if scheme else {},
            )
            assert reply.status_code == exchange["status"], name
            if name == "predict":  # Which mentions a model finds is no part of the contract.
                results = reply.json()["results"]
                assert len(results) == len(recorded["results"])
                assert shape(results[0]) == shape(recorded["results"][0])
            elif reply.is_success:
                assert reply.json() == recorded, name
            after[name] = in_force(workspace)
    first = [["🎉🏠 Tomas Reed", "He", "his"], ["the house", "it"]]
    assert after["submitted"] == [first]
    assert after["updated"] == [[*first, ["the roof"]]]
    lines = after["submitted-with-line-breaks"]
    assert ["Monday.\r\nThe\ncompany"] in lines[1]
    assert ["landlord"] in lines[1]
    assert after["start-training"] == lines
    assert (after["deleted"], after["deleted-in-bulk"]) == (lines[1:], [])
    review = workspace.answers.answer("live", 1)
    assert review.annotator == "studio/user-1"
    assert review.seconds == EXCHANGES["submitted"]["body"]["annotation"]["lead_time"]
    for path in (workspace.scratch("service.log"), *workspace.root.glob("corefloop.db*")):
        assert not any(s.encode() in path.read_bytes() for s in (token, basic, "SCRUBBED"))


def test_the_shipped_config_is_the_one_that_was_tried(client):
    assert client.get("/label-studio/config.xml").text.strip() == CONFIG


def test_a_prediction_counts_code_points_and_stores_nothing(rule_served):
    served, client = rule_served, rule_served.client
    body, before = EXCHANGES["predict"]["body"], served.workspace.documents.count()
    results = ok(post(client, "predict", body))["results"]
    for task, prediction in zip(body["tasks"], results, strict=True):
        for value in (item["value"] for item in prediction["result"] if "value" in item):
            assert task["data"]["text"][value["start"] : value["end"]] == value["text"]
    assert ("She", "Mara Quill") in links(results[0]["result"])
    assert 0 < results[0]["score"] <= 1
    assert links(results[1]["result"])
    assert (served.workspace.documents.count(), in_force(served.workspace)) == (before, [])
    assert predict(client, "") == predict(client, 12) == []


def test_names_come_from_the_config(client):
    config = """<View><Text name="title" value="$title"/><Text name="body" value="$clause"/>
      <Labels name="kind" toName="title"><Label value="Person"/></Labels>
      <Labels name="spans" toName="body"><Label value="Date"/><Label value="A mention"/></Labels>
    </View>"""
    region = predict(client, LEASE, config, "clause")[0]
    names = region["from_name"], region["to_name"], region["value"]["labels"]
    assert names == ("spans", "body", ["A mention"])


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('<View><Image name="text" value="$text"/></View>', "no <Labels>"),
        (CONFIG.replace('toName="text"', 'toName="other"'), "no <Labels>"),
        (CONFIG.replace('"$text"', '"$text" valueType="url"'), "task itself"),
        (CONFIG.replace("$text", "fixed words"), "task itself"),
        (f'<!DOCTYPE View [<!ENTITY a "b">]>{CONFIG}', "document type"),
        ("<View>", "not XML"),
        ("", "not XML"),
        ("<View>" * 20_000 + "</View>" * 20_000, "no <Labels>"),
    ],
    ids=range(8),
)
def test_an_unfit_config_is_refused(client, config, cause):
    reply = post(client, "setup", {"schema": config})
    assert (reply.status_code, cause in reply.json()["error"]) == (422, True)


def test_a_prediction_respects_answers_whatever_the_white_space(served, client):
    first = hook(client, event(LEASE, ["the lease", "She"]))
    spaced = "\n" + LEASE.replace(" ", "  ")
    assert links(predict(client, spaced)) == {("She", "the  lease")}
    second = hook(client, event(spaced, ["Mara  Quill", "She"]))
    assert second["document_id"] == first["document_id"]
    assert in_force(served.workspace)[1] == [["Mara Quill", "She"]]


def test_repeated_and_late_webhooks_add_nothing(served, client):
    first = event(LEASE, ["Mara Quill", "She"])
    second = updated(first, result=event(LEASE, ["the lease", "it"])["annotation"]["result"])
    outcomes = [hook(client, body)["outcome"] for body in (first, first, second, first, second)]
    assert outcomes == ["recorded", "ignored", "recorded", "ignored", "ignored"]
    assert in_force(served.workspace) == [[["the lease", "it"]]]
    outcomes = [hook(client, body)["outcome"] for body in (deleted(first), deleted(first), second)]
    assert outcomes == ["retracted", "ignored", "ignored"]
    assert in_force(served.workspace) == []


@pytest.mark.parametrize("change", [{"was_cancelled": True}, {"result": []}])
def test_skipping_or_emptying_an_annotation_retracts_it(served, client, change):
    body = event(LEASE, ["Mara Quill", "She"])
    hook(client, body)
    assert hook(client, updated(body, **change))["outcome"] == "retracted"
    assert in_force(served.workspace) == []


def test_an_answer_stays_until_the_last_annotation_that_gave_it_is_deleted(served, client):
    one, twin = event(LEASE, ["Mara Quill", "She"]), event(LEASE, ["Mara Quill", "She"])
    assert hook(client, one)["answer_id"] == hook(client, twin)["answer_id"]
    assert hook(client, updated(one))["outcome"] == "recorded"
    hook(client, deleted(one))
    assert len(in_force(served.workspace)) == 1
    hook(client, deleted(twin))
    assert in_force(served.workspace) == []


@pytest.mark.parametrize("role", ["dev", "test", "seed"])
def test_labelled_text_is_refused_however_it_was_tokenised(served, client, role):
    stored = Document(role, (("Ida", "can't", "find", "her", f"{role}-key", "."),))
    add(served.workspace, [stored.labelled((((0, 1), (3, 4)),))], role)
    before = served.workspace.documents.count()
    reply = post(client, "webhook", event(f"Ida can't find her {role}-key.", ["Ida", "her"]))
    assert (reply.status_code, f"in {role}" in reply.text) == (409, True)
    assert (served.workspace.documents.count(), in_force(served.workspace)) == (before, [])


def test_a_held_out_document_stays_held_out(served, client):
    add(served.workspace, [Document("kept", (("Ida", "lost", "her", "key"),))])
    review = {"document_id": "kept", "annotator": "ana", "clusters": [], "held_out": True}
    first = ok(client.post("/review", json=review))
    assert hook(client, event("Ida lost her key", ["Ida", "her"]))["document_id"] == "kept"
    ok(client.delete(f"/answers/{first['answer_id']}"))
    [left] = served.workspace.answers.in_force("live", "kept").values()
    assert left.held_out


def test_utf_16_offsets_are_told_by_the_words_quoted(served, client):
    body = event("🎉🏠 Tomas Reed said he won today.", ["Tomas Reed", "he"], units="utf-16-le")
    hook(client, body)
    assert in_force(served.workspace) == [[["Tomas Reed", "he"]]]
    for region in body["annotation"]["result"][:2]:
        del region["value"]["text"]
    assert "cuts a token" in post(client, "webhook", updated(body)).text
    assert in_force(served.workspace) == [[["Tomas Reed", "he"]]]


def test_what_is_widened_or_refused_shows_in_the_status_until_it_is_mended(served, client):
    def problem(body):
        key = f"Label Studio project 4, annotation {body['annotation']['id']}"
        return ok(client.get("/status"))["problems"].get(key)

    cut = event(LEASE, ["Mara Qui", "She"])
    hook(client, cut)
    assert in_force(served.workspace) == [[["Mara Quill", "She"]]]
    assert "'Mara Qui' to 'Mara Quill'" in problem(cut)
    hook(client, updated(cut, result=event(LEASE, ["Mara Quill"])["annotation"]["result"]))
    assert problem(cut) is None

    before = served.workspace.documents.count()
    moved = event("Nobody has seen this text.", ["Nobody"])
    moved["annotation"]["result"][0]["value"].update(start=7, end=10)
    for body, cause in [(moved, "where the text has"), (event("Noone", ["No"], ["one"]), "Two")]:
        assert post(client, "webhook", body).status_code == 422
        assert cause in problem(body)
    assert served.workspace.documents.count() == before


def test_other_labels_and_relations_are_not_coreference(served, client):
    body = event(LEASE, ["Mara Quill", "the lease"], ["She", "twice"])
    result = body["annotation"]["result"]
    result[2]["labels"], result[4]["from_name"] = ["signs"], "time"
    assert len(hook(client, body)["notes"]) == 2
    assert in_force(served.workspace) == [[["Mara Quill"], ["the lease"], ["She"]]]


def test_the_limits_apply(client):
    crowded = event(LEASE, ["She"])
    crowded["annotation"]["result"] *= limits.MENTIONS + 1
    for body in (event("a " * (limits.TOKENS + 1), ["a"]), crowded):
        assert post(client, "webhook", body).status_code == 413


def test_every_task_that_can_be_answered_is_and_the_rest_are_reported(rule_served):
    unfit = [{}, {"text": None}, {"text": "\ud800"}, {"text": "a " * (limits.TOKENS + 1)}]
    texts = [{"text": LEASE}, *unfit, *[{"text": "It"}] * limits.DOCUMENTS]
    tasks = [{"id": number, "data": data} for number, data in enumerate(texts)]
    tasks[0]["annotations"] = " " * limits.BODY_BYTES
    body = {"label_config": CONFIG, "tasks": tasks}
    results = ok(post(rule_served.client, "predict", body))["results"]
    assert [n for n, result in enumerate(results) if result == []] == [1, 2, 3, 4]
    assert len(results) == len(tasks) and links(results[0]["result"])
    said = ok(rule_served.client.get("/status"))["problems"]["Label Studio predictions"]
    assert "tasks 1, 2. A task has no text" in said and "task 3." in said and "task 4." in said


def test_short_tasks_come_first_and_none_is_begun_that_would_be_too_late(monkeypatch):
    monkeypatch.setattr(predicting, "_prediction", lambda *sent: sent[-1].text)
    service = SimpleNamespace(model=None, workspace=SimpleNamespace(language="en"))
    long, names = Task(id=7, data={"text": "It" + " " * 10**6}), read_config(CONFIG)
    found, left = predicting.predictions(service, names, [long, Task(data={"text": "She"})])
    assert (found, list(left.values())) == ({1: "She"}, [[long]])
    assert predicting.predictions(service, names, [long])[0].keys() == {0}


def test_a_webhook_counts_though_its_sender_hung_up_and_one_refused_is_reported(served, client):
    token, process = served.workspace.tokens.create("studio"), psutil.Process(served.process.pid)
    bearer, bodies = {"Authorization": f"Bearer {token}"}, []
    for words in ("Mara Quill", "the lease", "She"):
        bodies.append(event(f"{LEASE} {words}", [words]))
    bodies[-1]["padding"] = " " * 200_000  # It is read in several pieces.
    try:
        process.suspend()
        for body in bodies:
            with pytest.raises(httpx.ReadTimeout):
                client.post("/label-studio/webhook", json=body, headers=bearer, timeout=0.2)
        process.resume()
        eventually(lambda: len(in_force(served.workspace)) == 3, seconds=60)
        assert not missed(served.workspace)
        assert post(client, "webhook", event(LEASE, ["She"])).status_code == 401
        eventually(lambda: "catch-up" in client.get("/status", headers=bearer).text)
    finally:
        process.resume()
        served.workspace.tokens.clear()
        forget_missed(served.workspace)


def damaged(value):
    """Copies of a JSON value, each with one part left out or replaced."""
    yield from (None, [], {}, "\ud800", "", -1, 10**30, 0.5)
    if isinstance(value, dict):
        for key, item in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            yield from ({**value, key: change} for change in damaged(item))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield from ([*value[:at], change, *value[at + 1 :]] for change in damaged(item))


def test_a_damaged_request_gives_no_server_error_and_echoes_no_credential(client):
    """Schemathesis cannot guess a sound config, and so stops at each route's first check."""
    sound, secret = event(LEASE, ["Mara Quill", "She"]), "a-secret-password"
    fields = ("result", "updated_at", "lead_time", "completed_by")
    submission = {
        "action": sound["action"],
        "project": {"id": 1, "created_at": "2020-01-01T00:00:00Z", "label_config": CONFIG},
        "task": {"id": 1, "data": {"text": LEASE}},
        "annotation": {key: sound["annotation"][key] for key in fields},
    }
    for route, request in [
        ("setup", {"schema": CONFIG, "access_token": secret}),
        ("predict", {"tasks": [submission["task"]], "label_config": CONFIG, "params": secret}),
        ("webhook", {**submission, "project": {**submission["project"], "token": secret}}),
    ]:
        for body in damaged(request):
            if isinstance(body, dict) and isinstance(body.get("annotation"), dict):
                body = {**body, "annotation": {**body["annotation"], "id": next(NUMBERS)}}
            reply = post(client, route, body)
            assert reply.status_code < 500, body
            assert secret not in reply.text
    ok(client.get("/status"))


def test_an_annotation_overrules_a_colleagues_only_if_it_began_from_it(served, client):
    def by(user, body):
        return {**body, "annotation": {**body["annotation"], "completed_by": user}}

    hook(client, by(1, event(LEASE, ["Mara Quill", "She"], ["twice"])))
    blind = by(2, event(LEASE, ["Mara Quill", "She"]))
    assert "a colleague differs" in hook(client, blind)["notes"][0]
    hook(client, deleted(blind))
    predicted = predict(client, LEASE)
    assert [item["value"]["text"] for item in predicted if "value" in item][-1] == "twice"
    informed = by(2, event(LEASE))
    informed["annotation"]["result"] = [
        i for i in predicted if i.get("value", {}).get("text") != "twice"
    ]
    assert hook(client, informed)["notes"] == []
    assert "twice" not in json.dumps(predict(client, LEASE))
