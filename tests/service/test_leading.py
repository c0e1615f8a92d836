"""A lead's side of the service: second opinions, exclusion, roles, documents and exports."""

import csv
import io
import json
from base64 import b64encode
from datetime import UTC, datetime

import pytest

from corefloop.corpus.tokenising import tokenise
from helpers import corefloop, eventually, ok, serving
from traces import traces

TEXT = "Mara Quill signed the lease. She read it twice. Tom Reed kept it, and Quill thanked him."
OTHERS = {
    "deed": "Ida Vale sold her barn. She left it.",
    "will": "Al Roy made his will. He hid it.",
}
RIGHT = (("Mara Quill", "She"), ("the lease", "it"))
WRONG = (("Mara Quill", "him"), ("the lease", "She", "it"))


@pytest.fixture(scope="module")
def served(team):
    pool = [tokenise(name, text) for name, text in {"lease": TEXT, **OTHERS}.items()]
    workspace = team(pool, overlap=1, entity_types=["party"])
    with serving(workspace) as service:
        yield service


@pytest.fixture(autouse=True)
def as_at_first(client, served):
    yield
    served.workspace.tokens.clear()
    for name in ok(client.get("/status"))["excluded"]:
        ok(client.patch("/annotators", json={"name": name, "excluded": False}))
    undone = {"removed": False, "held_out": False, "prioritised": False, "assigned_to": []}
    ok(client.patch("/documents", json={"ids": ["lease", *OTHERS], **undone}))


def at(words):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words)}


def review(client, annotator, clusters, **more):
    body = {"document_id": "lease", "annotator": annotator, **more}
    return ok(
        client.post("/review", json={**body, "clusters": [list(map(at, c)) for c in clusters]})
    )


def select(client, annotator, kind="passage", **more):
    return ok(client.post("/select", json={"annotator": annotator, "kind": kind, **more}))[
        "queries"
    ]


def confirmed(client):
    return tuple(
        tuple(m["text"] for m in c) for c in ok(client.get("/documents/lease"))["confirmed"]
    )


def entry(client, name):
    return ok(client.get("/documents", params={"search": name, "show": "all"}))["documents"][0]


def decisions(client):
    table = client.get("/export?format=answers").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(table)))


def test_a_second_opinion_is_blind_and_overrules_nobody(client):
    unaided = ok(client.get("/entities/lease?guesses=unaided"))["mentions"]
    review(client, "ana", WRONG)
    assert not any(query["second_opinion"] for query in select(client, "ana", count=9))
    [query] = select(client, "bo")
    assert (query["document_id"], query["second_opinion"], query["version"]) == ("lease", True, 0)
    assert sum(map(len, query["suggestions"])) == len(unaided)
    assert ok(client.get("/entities/lease?guesses=unaided"))["mentions"] == unaided
    assert select(client, "cy", document_id="lease") == []
    receipt = review(client, "bo", RIGHT)  # As a released client sends it, without `based_on`.
    assert review(client, "bo", RIGHT)["answer_id"] == receipt["answer_id"]
    assert [m["text"] for m in receipt["disputed"]] == ["She", "him"]
    assert confirmed(client) == WRONG
    assert select(client, "cy", document_id="lease") == []

    [before] = ok(client.get("/annotators"))["pairs"]
    assert before["annotators"] == ["ana", "bo"]
    assert before["agreement"]["mention_f1"] == pytest.approx(100 * 8 / 9)
    body = {"keep": "later", "annotator": "lee"}
    settled = ok(client.post(f"/contradictions/{receipt['answer_id']}", json=body))
    assert (confirmed(client), ok(client.get("/disputes"))["total"]) == (RIGHT, 0)
    assert ok(client.get("/annotators"))["pairs"] == [before]
    assert {row["annotator"] for row in decisions(client) if row["decision"] == "settled"} == {
        "lee"
    }
    ok(client.delete(f"/answers/{settled['settlement_id']}"))
    assert ok(client.get("/disputes"))["total"] == 2


def test_an_entity_that_the_first_reader_missed_stays_one_entity(client):
    first, rest = (
        {"start": 0, "end": TEXT.index("She") - 1},
        {"start": TEXT.index("She"), "end": len(TEXT)},
    )
    named = [{**at("Mara Quill"), "entity": "mara"}]
    ok(
        client.post(
            "/save",
            json={
                "document_id": "lease",
                "annotator": "bo",
                "based_on": 0,
                "mentions": named,
                "passage": first,
            },
        )
    )
    review(client, "ana", (), passage=rest)
    [query] = select(client, "bo", document_id="lease")
    later = review(client, "bo", (("She",),), passage=query["passage"], request_id="1")["answer_id"]
    [dispute] = ok(client.get("/disputes"))["disputes"]
    assert dispute["later"]["says"] == "refers to “Mara Quill”"
    ok(client.post(f"/contradictions/{later}", json={"keep": "later"}))
    assert confirmed(client) == (("Mara Quill", "She"),)
    assert review(client, "bo", (("She",),), passage=rest, request_id="1")["answer_id"] == later
    ok(client.patch("/annotators", json={"name": "ana", "excluded": True}))
    assert confirmed(client) == (("Mara Quill", "She"),)


@pytest.mark.parametrize("keep", ["earlier", "later"])
@pytest.mark.parametrize("verdicts", ["yes no", "no not_a_mention", "not_a_mention no"])
def test_settling_a_question_keeps_the_agreement_and_asks_nobody_again(client, keep, verdicts):
    people = [f"{n} {verdicts} {keep}" for n in "ab"]  # Other tests' overruled answers still count.
    [query] = select(client, people[0], "pair", document_id="deed")
    for who, verdict in zip(people, verdicts.split(), strict=True):
        body = {"query_id": query["id"], "annotator": who, "verdict": verdict}
        later = ok(client.post("/answer", json=body))["answer_id"]
    before = ok(client.get("/status"))["agreement"]
    [dispute] = ok(client.get("/disputes"))["disputes"]
    if "not" in verdicts:
        assert {dispute[side]["says"] for side in ("earlier", "later")} == {
            "is a mention",
            "is no mention",
        }
    ok(client.post(f"/contradictions/{later}", json={"keep": keep}))
    status = ok(client.get("/status"))
    assert (status["agreement"], status["disputes"]) == (before, 0)
    [pair] = (p for p in ok(client.get("/annotators"))["pairs"] if p["annotators"] == people)
    assert pair["agreement"]["verdicts"]["observed"] == 0
    for who in people:
        again = select(
            client,
            who,
            "pair",
            document_id="deed",
            count=20,
        )
        assert query["id"] not in [other["id"] for other in again]


def test_exclusion_takes_a_persons_work_out_and_inclusion_puts_it_back(client):
    first = review(client, "dee", WRONG, based_on=0)["answer_id"]
    review(client, "eli", RIGHT, based_on=0)
    assert select(client, "dee", document_id="deed")
    assert ok(client.patch("/annotators?by=lee", json={"name": "dee", "excluded": True})) == {
        "answers": 1
    }
    status = ok(client.get("/status"))
    assert (confirmed(client), status["answers"], status["disputes"]) == (RIGHT, 1, 0)
    assert client.post("/select", json={"annotator": "dee"}).status_code == 403
    assert select(client, "eli", document_id="deed")  # What dee held is free.
    assert {row["status"] for row in decisions(client) if row["answer"] == str(first)} == {
        "excluded"
    }
    assert ok(client.get("/history"))["changes"][0]["by"] == "lee"

    since = datetime.now(UTC).isoformat()
    ok(client.patch("/annotators", json={"name": "dee", "excluded": True, "since": since}))
    review(client, "dee", RIGHT)
    assert confirmed(client) == WRONG
    ok(client.patch("/annotators", json={"name": "dee", "excluded": False}))
    assert confirmed(client) == RIGHT


@pytest.mark.parametrize(
    ("path", "body", "says"),
    [
        ("/annotators", {"name": "Nobody", "excluded": True}, "no annotator 'Nobody'"),
        ("/documents", {"ids": ["deed", "Lease"], "removed": True}, "Did you mean 'lease'?"),
        ("/documents", {"ids": ["deed"], "prioritised": True, "assigned_to": ["zed"]}, "'zed'"),
    ],
)
def test_an_unknown_name_or_id_changes_nothing(client, path, body, says):
    before = ok(client.get("/history"))
    refused = client.patch(path, json=body)
    assert (refused.status_code, says in refused.json()["error"]) == (404, True)
    assert ok(client.get("/history")) == before


def test_once_there_is_a_lead_nobody_else_leads(client, served):
    tokens = served.workspace.tokens
    review(client, "ana", RIGHT, based_on=0)
    later = review(client, "bo", WRONG, based_on=0)["answer_id"]
    lead, ana = (
        {"Authorization": f"Bearer {tokens.create(*t)}"} for t in (("lee", "lead"), ("ana",))
    )
    held_out = {"document_id": "deed", "annotator": "x", "clusters": [], "held_out": True}
    requests = [
        ("POST", f"/contradictions/{later}", {"keep": "earlier"}),
        ("DELETE", f"/answers/{later}", None),
        ("PATCH", "/annotators", {"name": "bo", "excluded": False}),
        ("PATCH", "/documents", {"ids": ["deed"], "prioritised": True}),
        ("POST", "/documents", {"files": [{"name": "a.txt", "content": ""}]}),
        ("POST", "/review", held_out),
        ("POST", "/retrain", None),
        ("GET", "/versions", None),
        ("POST", "/versions/9/use", None),
        ("GET", "/versions/9/export", None),
        ("POST", "/label-studio/webhook", {"action": "START_TRAINING"}),
    ]
    for method, path, body in requests:
        codes = [
            client.request(method, path, json=body, headers=h).status_code for h in ({}, ana, lead)
        ]
        assert codes[:2] == [401, 403], path
        assert codes[2] != 403, path
    [withdrawn] = (
        a for a in ok(client.get("/answers", headers=ana))["answers"] if a["id"] == later
    )
    assert withdrawn["withdrawn_by"] == "lee"
    tokens.create("lee")
    assert tokens.leads() == ["lee"]
    tokens.revoke("lee")
    assert client.get("/versions", headers=ana).status_code == 403


@pytest.mark.parametrize("kind", ["passage", "pair"])
def test_the_leads_order_comes_before_the_models(client, served, kind):
    def offered(name):
        return [query["document_id"] for query in select(client, f"{name} {kind}", kind)]

    lead = {"Authorization": f"Bearer {served.workspace.tokens.create(f'fay {kind}')}"}
    assignment = {"ids": ["lease"], "assigned_to": [f"fay {kind}"]}
    ok(client.patch("/documents", json=assignment, headers=lead))
    served.workspace.tokens.clear()
    ok(client.patch("/documents", json={"ids": ["will"], "prioritised": True}))
    ok(client.patch("/documents", json={"ids": ["deed"], "removed": True}))
    assert offered("gus") == ["will"]
    ok(client.patch("/documents", json={"ids": ["will"], "removed": True}))
    assert (offered("gus"), offered("fay")) == ([], ["lease"])


def test_questions_stay_in_one_document_once_the_leads_choices_are_done(client):
    review(client, "ana", RIGHT)
    ok(client.patch("/documents", json={"ids": ["lease"], "prioritised": True}))
    assert len({select(client, "hal", "pair")[0]["document_id"] for _ in range(3)}) == 1


def test_removing_a_document_loses_nothing_even_of_a_save_that_comes_late(client):
    ok(client.patch("/documents", json={"ids": ["lease"], "removed": True}))
    review(client, "ana", RIGHT)
    assert ok(client.get("/status"))["answers"] == 0
    assert client.get("/export").headers["Export-Count"] == "0"
    ok(client.patch("/documents", json={"ids": ["lease"], "removed": False}))
    shown = entry(client, "lease")
    assert (shown["finished"], shown["annotators"], confirmed(client)) == (True, ["ana"], RIGHT)


def test_holding_out_is_visible_and_reversible_after_a_save(client):
    review(client, "ana", RIGHT)
    for held_out, split, size in ((True, "dev", 1), (False, "train", 0)):
        reply = ok(client.patch("/documents", json={"ids": ["lease"], "held_out": held_out}))
        assert (reply["dev_set"]["documents"], reply["dev_set"]["is_big_enough"]) == (size, False)
        assert entry(client, "lease")["held_out"] is held_out
        assert json.loads(client.get(f"/export?split={split}").text)["split"] == split
    review(client, "ana", WRONG, held_out=True)
    assert entry(client, "lease")["held_out"]


def test_files_are_added_whole_or_not_at_all_and_one_can_be_replaced(client):
    def send(files, **more):
        encoded = [{"name": n, "content": b64encode(c).decode()} for n, c in files.items()]
        return client.post("/documents", json={"files": encoded, **more})

    refused = send({"note.txt": b"Ida lost her hat.", "scan.pdf": b"%PDF-1.4 cut short"})
    assert (refused.status_code, refused.json()["error"].partition(":")[0]) == (422, "scan.pdf")
    for name, content in (
        ("rows.csv", b"a,b\nIda left.,Tom came.\n"),
        ("odd.txt", b"Ida\0\1 left."),
    ):
        assert "--" not in send({name: content}).json()["error"]
    assert send({"../note.txt": b"Ida lost her hat."}).status_code == 422
    assert ok(send({"note.txt": b"Ida lost her hat."}))["added"] == 1
    assert ok(client.get("/history"))["changes"][0]["what"] == "added note to pool"
    ok(client.patch("/documents", json={"ids": ["note"], "prioritised": True}))
    ok(send({"note.txt": b"Ida lost her cap."}, replaces="note"))
    assert (entry(client, "note")["removed"], entry(client, "note (2)")["prioritised"]) == (
        True,
        True,
    )
    ok(client.patch("/documents", json={"ids": ["note (2)"], "removed": True}))


def test_a_first_reading_is_set_against_the_guesses_of_the_model_that_served(client):
    ok(
        client.post(
            "/documents",
            json={
                "files": [
                    {"name": "copy.txt", "content": b64encode(f"{TEXT} End.".encode()).decode()}
                ]
            },
        )
    )
    for clusters in ((("signed",),), RIGHT):  # The second is no first reading.
        review(client, "ana", clusters, document_id="copy")
    guessed = ok(client.get("/entities/copy?guesses=unaided"))["mentions"]
    [latest] = eventually(lambda: ok(client.get("/progress"))["project"]["corrections"])
    assert (latest["passages"], latest["per_100_mentions"]) == (1, 100 * (len(guessed) + 1))
    ok(client.patch("/documents", json={"ids": ["copy"], "removed": True}))


def test_an_erased_document_is_gone_from_a_running_service(client, served):
    text = f"{TEXT} Zyxomund left."
    file = {"name": "secret.txt", "content": b64encode(text.encode()).decode()}
    ok(client.post("/documents", json={"files": [file]}))
    ok(
        client.post(
            "/select", json={"annotator": "ana", "kind": "passage", "document_id": "secret"}
        )
    )
    review(client, "ana", RIGHT, document_id="secret")
    assert not ok(client.post("/erase", json={"id": "secret"}))["erased"]
    assert client.post("/erase", json={"id": "secret", "confirm": "lease"}).status_code == 422
    assert "Zyxomund" in client.get("/documents/secret").text

    assert ok(client.post("/erase", json={"id": "secret", "confirm": "secret"}))["erased"]
    assert traces(served.workspace.root, ["Zyxomund"]) == []
    late = {"document_id": "secret", "annotator": "ana", "based_on": 0, "mentions": []}
    gone = client.get("/documents/secret"), client.get("/entities/secret")
    assert [r.status_code for r in (*gone, client.post("/save", json=late))] == [404] * 3
    again = client.post("/answers", json={"annotator": "ana", "documents": [{"text": text}]})
    assert again.status_code == 409
    review(client, "ana", RIGHT)
    assert (ok(client.get("/status"))["answers"], confirmed(client)) == (1, RIGHT)
    for path in ("/answers", "/annotators", "/progress", "/disputes", "/documents?show=all"):
        assert "secret" not in json.dumps(ok(client.get(path)))


def test_guidelines_types_and_flags(client, served):
    assert "What to mark" in ok(client.get("/guidelines"))["text"]
    (served.workspace.root / "guidelines.md").write_text("Mark <b>parties</b> only.", "utf-16")
    assert ok(client.get("/guidelines"))["text"].strip() == "Mark <b>parties</b> only."

    body = {"document_id": "lease", "annotator": "ana"}
    save = {**body, "based_on": 0, "mentions": [{**at("She"), "entity": "e"}]}
    refused = client.post("/save", json={**save, "names": [{"entity": "e", "type": "place"}]})
    assert "Choose from party" in refused.text
    ok(
        client.post(
            "/save", json={**save, "names": [{"entity": "e", "name": "=A-1", "type": "party"}]}
        )
    )
    assert (
        "-other-1-status:confirmed1,source:marked,name:%3DA%2D1,type:party)"
        in client.get("/export?format=conllu&with_guesses=true").text
    )
    assert "'=A-1 (party)" in [row["detail"] for row in decisions(client)]

    flag = {**body, "mention": at("him"), "note": "Tom?"}
    assert ok(client.post("/flags", json=flag)) == ok(client.post("/flags", json=flag))
    [shown] = ok(client.get("/flags"))["flags"]
    assert (shown["mention"]["text"], shown["note"]) == ("him", "Tom?")
    ok(client.delete(f"/flags/{shown['id']}"))
    assert ok(client.get("/status"))["flags"] == 0


def found(client, words, **more):
    entities = ok(client.get("/find", params={"words": words, **more}))["entities"]
    return [[mention["text"] for mention in entity["mentions"]] for entity in entities]


def test_a_search_shows_the_models_mentions_and_keeps_a_second_opinion_blind(client, served):
    guessed = ok(client.get("/documents/lease"))["clusters"][0]
    [unaided] = found(client, "Mara Quill")
    assert "She" in unaided and {mention["text"] for mention in guessed} <= {*unaided}
    [by_command] = json.loads(
        corefloop("-w", served.workspace.root, "find", "Quill", "--json").stdout
    )
    assert [mention["text"] for mention in by_command["mentions"]] == unaided
    review(client, "ana", WRONG)
    assert select(client, "bo")[0]["second_opinion"]
    assert found(client, "Mara Quill", by="bo") == [unaided]
    assert found(client, "Mara Quill", by="ana") == [["Mara Quill", "him"]]
    review(client, "bo", WRONG)
    assert found(client, "Mara Quill", by="bo") == [["Mara Quill", "him"]]


def test_anyone_finds_a_party_and_only_a_lead_joins_two(client, served):
    tokens = served.workspace.tokens
    ana, lee = (
        {"Authorization": f"Bearer {tokens.create(name, role)}"}
        for name, role in (("ana", "annotator"), ("lee", "lead"))
    )

    def listed():
        reply = ok(client.get("/documents?search=ida vale", headers=ana))
        return [document["id"] for document in reply["documents"]]

    assert (client.get("/find?words=Vale").status_code, listed()) == (401, ["deed"])
    body = {"parties": ["Ida Vale", "Al Roy"]}
    assert client.post("/parties/join", json=body, headers=ana).status_code == 403
    decision = ok(client.post("/parties/join", json=body, headers=lee))
    assert (decision["by"], listed()) == ("lee", ["deed", "will"])
    path = f"/parties/decisions/{decision['id']}"
    assert client.delete(path, headers=ana).status_code == 403
    assert (ok(client.delete(path, headers=lee)), listed()) == ({"decisions": []}, ["deed"])
