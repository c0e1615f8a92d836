"""Annotating by entity, over HTTP."""

import json
from itertools import count

import pytest

from corefloop.corpus.tokenising import tokenise
from corefloop_services.schemas import limits
from helpers import ok, serving

TEXT = "Mara Quill signed the lease. She read it twice. Tom Reed kept it, and Quill thanked him."
LONG = "".join(
    f"Ida Vale sold lot {n}. She kept her key for it, and the buyer paid.\n\n" for n in range(700)
)
REQUESTS = count()


@pytest.fixture(scope="module")
def served(team):
    workspace = team([tokenise("lease", TEXT), tokenise("long", LONG)])
    with serving(workspace) as service:
        yield service


def at(words):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words)}


def shown(client, query=""):
    return ok(client.get(f"/documents/lease{query}"))


def entities(client):
    return [
        [m["text"] for m in e["mentions"]] for e in shown(client, "?clusters=confirmed")["entities"]
    ]


def review(annotator, *clusters, **more):
    return {
        "document_id": "lease",
        "annotator": annotator,
        "clusters": [list(map(at, c)) for c in clusters],
        **more,
    }


def save(client, annotator, based_on, placements, **more):
    mentions = [at(words) | {"entity": entity} for words, entity in placements.items()]
    body = {
        "document_id": "lease",
        "annotator": annotator,
        "based_on": based_on,
        "mentions": mentions,
    }
    return client.post("/save", json=body | more)


def test_a_stale_save_is_merged_and_its_clash_is_settled_by_name(client):
    version = shown(client)["version"]
    ok(
        client.post(
            "/review",
            json=review(
                "ana",
                ["Mara Quill", "She"],
                ["Tom Reed"],
                passage={"start": 0, "end": 56},
                based_on=version,
            ),
        )
    )
    stale = review("bo", ["Mara Quill"], ["Tom Reed", "She", "him"], based_on=version)
    receipt = ok(client.post("/review", json=stale))
    assert [mention["text"] for mention in receipt["disputed"]] == ["She"]
    assert entities(client) == [["Mara Quill", "She"], ["Tom Reed", "him"]]
    [listed] = ok(client.get("/contradictions"))["contradictions"]
    assert [listed["disputes"][0][side]["says"] for side in ("earlier", "later")] == [
        "refers to “Mara Quill”",
        "refers to “Tom Reed”",
    ]
    settlement = {"keep": "later", "mention": at("She"), "annotator": "cy"}
    ok(client.post(f"/contradictions/{receipt['answer_id']}", json=settlement))
    assert entities(client) == [["Mara Quill"], ["She", "Tom Reed", "him"]]
    assert [a["annotator"] for a in ok(client.get("/answers?limit=3"))["answers"]] == [
        "cy",
        "bo",
        "ana",
    ]
    assert (
        client.post(f"/contradictions/{receipt['answer_id']}", json=settlement).status_code == 409
    )


def test_a_repeated_request_changes_nothing_whatever_came_between(client):
    first = review("ana", ["Mara Quill", "She"], request_id=str(next(REQUESTS)))
    number = ok(client.post("/review", json=first))["answer_id"]
    ok(
        client.post(
            "/review", json=review("bo", ["the lease", "it"], request_id=first["request_id"])
        )
    )
    ok(client.delete(f"/answers/{number}?annotator=ana"))
    version = shown(client)["version"]
    assert ok(client.post("/review", json=first))["answer_id"] == number
    assert (shown(client)["version"], entities(client)) == (version, [["the lease", "it"]])
    assert client.post("/review", json={**first, "clusters": []}).status_code == 409
    [logged] = ok(client.get("/answers?annotator=ana&limit=1"))["answers"]
    assert (logged["id"], logged["withdrawn_by"]) == (number, "ana")


def test_a_guessed_entity_keeps_its_id_when_people_take_it_up(client):
    before = shown(client)
    mara = next(entity for entity in before["entities"] if entity["name"] == "Mara Quill")
    assert set(mara["sources"]) == {"guessed"}
    ok(save(client, "ana", before["version"], {"Mara Quill": mara["id"]}))
    ok(
        save(
            client,
            "bo",
            before["version"],
            {"him": mara["id"]},
            names=[{"entity": mara["id"], "name": "Tenant"}],
        )
    )
    [after] = (entity for entity in shown(client)["entities"] if entity["id"] == mara["id"])
    sources = dict(zip((m["text"] for m in after["mentions"]), after["sources"], strict=True))
    assert (after["name"], sources["him"], sources["She"]) == ("Tenant", "marked", "guessed")
    names = ok(client.get("/entities/lease"))["entities"]
    assert len(names) > 1 and [one["name"] for one in names if one["is_typed"]] == ["Tenant"]


def test_a_mention_marked_alone_is_exported(client):
    ok(client.post("/review", json=review("ana", ["twice"])))
    record = json.loads(client.get("/export").text)
    assert record["clusters"] == record["confirmed_clusters"] == [[[9, 9]]]


def test_a_bad_save_is_refused_with_its_cause(client):
    for reply, cause in [
        (save(client, "ana", 10**9, {"She": "A"}), "`version` is"),
        (save(client, "ana", 0, {}), "decides nothing"),
        (save(client, "ana", 0, {"Sh": "A"}), "cuts a token"),
        (save(client, "ana", 0, {"She": "A", "She ": "B"}), "listed twice"),
        (save(client, "ana", 0, {"She": "A"}, document_id="none"), "no document"),
    ]:
        assert (reply.is_client_error, cause in reply.json()["error"]) == (True, True)
    assert ok(client.get("/status"))["answers"] == 0


@pytest.mark.parametrize("field", ["clusters", "exempt"])
def test_a_review_has_a_limit_on_spans_and_only_its_first_fault_is_described(client, field):
    def sent(spans):
        return client.post(
            "/review", json=review("ana") | {field: [spans] if field == "clusters" else spans}
        )

    assert sent([{}] * (limits.SPANS + 1)).status_code == 413
    assert sent([{}] * limits.SPANS).json()["error"].count("Field required") == 2


def test_a_front_end_has_its_own_document_resolved_under_its_reviews(client):
    reviews = [{"clusters": [[at("Tom Reed"), at("She")]]}]
    [resolved] = ok(
        client.post("/predict", json={"documents": [{"text": TEXT, "reviews": reviews}]})
    )["documents"]
    assert [[m["text"] for m in cluster] for cluster in resolved["clusters"]] == [
        ["She", "Tom Reed"]
    ]
    assert (
        ok(client.post("/select", json={"document": {"text": TEXT}, "reviews": reviews}))["queries"]
        == []
    )


def test_changes_add_up_to_the_whole_view_and_passages_keep_their_cuts(client):
    def mentions(view):
        return {tuple(span): (entity, source) for span, entity, source, *_ in view["mentions"]}

    view = first = ok(client.get("/entities/long"))
    known, asking = mentions(view), {"annotator": "ana", "kind": "passage", "document_id": "long"}
    for passage in first["passages"][:3]:
        [query] = ok(client.post("/select", json=asking))["queries"]
        assert query["id"] == passage["id"]
        body = {
            "document_id": "long",
            "annotator": "ana",
            "passage": query["passage"],
            "anchored": True,
        }
        ok(
            client.post(
                "/review?clusters=none",
                json=body | {"clusters": query["suggestions"][1:], "exempt": query["exempt"]},
            )
        )
        view = ok(client.get(f"/entities/long?since={view['view']}&guesses=recent"))
        assert not view["whole"] and len(view["mentions"]) < len(known) / 2
        known = {
            span: k
            for span, k in (known | mentions(view)).items()
            if list(span) not in view["removed"]
        }
    view = ok(client.get(f"/entities/long?since={view['view']}"))
    known = {
        span: k for span, k in (known | mentions(view)).items() if list(span) not in view["removed"]
    }
    whole = ok(client.get("/entities/long?since=forgotten"))
    assert (whole["whole"], mentions(whole)) == (True, known)
    assert [p["read_by"] for p in whole["passages"][2:4]] == [["ana"], []]
    logged = ok(client.get("/answers?document_id=long&limit=3"))["answers"]
    assert [answer["passage_number"] for answer in logged] == [3, 2, 1]


def test_a_skipped_passage_is_free_at_once_and_a_lease_follows_its_annotator(client):
    def select(annotator, **more):
        request = {"annotator": annotator, "kind": "passage", "document_id": "long", **more}
        return ok(client.post("/select", json=request))["queries"][0]

    def lease(annotator, query):
        request = {"annotator": annotator, "document_id": "long", "passage": query["passage"]}
        return ok(client.post("/lease", json=request))["held_by"]

    first = select("ana")
    second = select("ana", skip=[first["id"]])
    assert select("bo")["id"] == first["id"]
    assert (lease("bo", second), lease("ana", first), lease("bo", second)) == ("ana", None, None)
