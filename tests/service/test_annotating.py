import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from helpers import ok, serving
from texts import as_range, contracts, from_gold, review_from_gold, span_of


@pytest.fixture(scope="module")
def gold(sample):
    return {document.id: document for document in contracts(sample)}


def ask(client, annotator, **more):
    return ok(client.post("/select", json={"annotator": annotator, **more}))["queries"]


def say(client, query, annotator, verdict, **more):
    return ok(
        client.post(
            "/answer",
            json={"query_id": query["id"], "annotator": annotator, "verdict": verdict, **more},
        )
    )


def linked(clusters, query):
    pair = {span_of(query["proform"]), span_of(query["candidate"])}
    return any(pair <= set(map(span_of, cluster)) for cluster in clusters)


def test_an_annotator_stays_in_a_document_until_its_budget_is_spent(client):
    asked = []
    for _ in range(25):
        [query] = ask(client, "ana")
        say(client, query, "ana", "no")
        asked.append(query)
    names = [query["document_id"] for query in asked]
    assert names == [names[0]] * 20 + [names[20]] * 5
    assert names[0] != names[20]
    assert len({query["id"] for query in asked}) == 25


def test_an_answer_counts_at_once_and_once_and_can_be_undone(client):
    [query] = ask(client, "ana")
    receipt = say(client, query, "ana", "yes", timing={"question": 4})
    assert linked(receipt["clusters"], query)
    assert say(client, query, "ana", "yes", seconds=9)["answer_id"] == receipt["answer_id"]
    assert query["proform"] not in [other["proform"] for other in ask(client, "ana", count=10)]
    status = ok(client.get("/status"))
    assert (status["answers"], status["times"]["question"]["mean"]) == (1, 4)
    assert "corefloop_answers 1" in client.get("/metrics").text

    document = f"/documents/{query['document_id']}"
    assert linked(ok(client.get(document))["confirmed"], query)
    ok(client.delete(f"/answers/{receipt['answer_id']}"))
    assert (ok(client.get(document))["confirmed"], ok(client.get("/status"))["answers"]) == ([], 0)
    assert ask(client, "ana")[0]["id"] == query["id"]


def test_people_who_ask_at_once_get_different_questions(client):
    with ThreadPoolExecutor(15) as pool:
        given = list(pool.map(lambda n: ask(client, f"person {n}", count=2), range(15)))
    proforms = [(q["document_id"], span_of(q["proform"])) for queries in given for q in queries]
    assert len(set(proforms)) == len(proforms) == 30


@pytest.mark.parametrize("keep", ["earlier", "later"])
def test_a_contradiction_is_listed_and_settled(client, keep):
    [query] = ask(client, "ana")
    first, second = say(client, query, "ana", "yes"), say(client, query, "bo", "no")
    assert second["contradicts"] == [first["answer_id"]]
    assert linked(second["clusters"], query)
    [listed] = ok(client.get("/contradictions"))["contradictions"]
    assert (listed["earlier"][0]["annotator"], listed["later"]["annotator"]) == ("ana", "bo")
    settled = ok(client.post(f"/contradictions/{second['answer_id']}", json={"keep": keep}))
    assert linked(settled["clusters"], query) == (keep == "earlier")
    assert ok(client.get("/contradictions"))["contradictions"] == []


def test_a_review_replaces_the_guesses_and_ends_the_questions(client, gold):
    [query] = ask(client, "ana")
    document = gold[query["document_id"]]
    say(client, query, "ana", "yes")
    clusters = [[as_range(document, span) for span in cluster] for cluster in document.clusters]
    review = {"document_id": document.id, "annotator": "ana", "clusters": clusters}
    receipt = ok(client.post("/review", json=review))
    assert tuple(tuple(map(span_of, c)) for c in receipt["clusters"]) == document.clusters
    assert ask(client, "ana")[0]["document_id"] != document.id
    [entry] = ok(client.get("/documents", params={"search": document.id.upper()}))["documents"]
    assert entry["reviewed_tokens"] == entry["tokens"]
    [exported] = map(json.loads, client.get("/export").text.splitlines())
    assert exported["confirmed_clusters"] == exported["clusters"] != []


def test_a_bad_answer_is_refused_with_its_cause(client, gold):
    [query] = ask(client, "ana")
    document = gold[query["document_id"]]
    long = as_range(
        document, next(Span(n, n + 1) for n, t in enumerate(document.tokens) if len(t) > 3)
    )
    sound = {"query_id": query["id"], "annotator": "ana", "verdict": "no"}
    for change, cause in [
        ({"query_id": "1-2-0-1-eA"}, "No query"),
        ({"verdict": "maybe"}, "verdict"),
        ({"annotator": None}, "who is annotating"),
        ({"mentions": [{**long, "start": long["start"] + 1}]}, "cuts a token"),
        ({"mentions": [{"start": 0, "end": 10**6}]}, "marks no words"),
        ({"mentions": [query["candidate"]]}, "contradicts itself"),
        ({"mention": []}, "mention: Extra inputs"),
    ]:
        reply = client.post("/answer", json={**sound, **change})
        assert reply.is_client_error
        assert cause in reply.json()["error"]
    assert ok(client.get("/status"))["answers"] == 0


def test_no_route_shows_a_documents_gold(served, sample):
    document = sample.splits["test"][0]
    shown = ok(served.client.get(f"/documents/{document.id}"))
    assert shown["confirmed"] == []
    assert tuple(tuple(map(span_of, c)) for c in shown["clusters"]) != document.clusters


def test_leases_expire_second_opinions_are_asked_and_the_pool_runs_out(team):
    text = "Mara Quill signed the lease. She read it twice, and her lawyer kept it."
    document = tokenise("a/b é?", text).labelled(((Span(0, 2), Span(6, 7), Span(12, 13)),))
    with serving(team([document], overlap=1, lease_seconds=3)) as service:
        client = service.client
        held = ask(client, "ana", count=100)
        assert ask(client, "bo") == []
        time.sleep(3)
        assert ask(client, "bo")[0]["id"] == held[0]["id"]
        for annotator in ("bo", "ana"):
            while queries := ask(client, annotator):
                assert queries[0]["second_opinion"] == (annotator == "ana")
                ok(client.post("/answer", json=from_gold(document, queries[0], annotator)))
        status = ok(client.get("/status"))
        assert status["agreement"]["questions"] == status["answers"] / 2 > 0
        assert status["agreement"]["observed"] == 1
        assert ok(client.get("/documents/a%2Fb%20%C3%A9%3F"))["text"] == text


def passages(client, annotator, **more):
    request = {"annotator": annotator, "kind": "passage", **more}
    return ok(client.post("/select", json=request))["queries"]


def test_passages_are_leased_best_first_and_stay_with_their_annotator(client):
    assert ok(client.get("/status"))["query"] == "passage"
    own = passages(client, "ana", count=3)
    assert [query["score"] for query in own] == sorted((q["score"] for q in own), reverse=True)
    assert {q["id"] for q in passages(client, "ana", count=3)} == {q["id"] for q in own}
    others = passages(client, "ben", count=100)
    assert len({query["id"] for query in own + others}) == len(own + others) == 10
    assert passages(client, "cy") == passages(client, "ana", skip=[q["id"] for q in own]) == []


def test_a_passages_answer_leaves_its_exempt_mentions_to_the_model(client, sample):
    query = max(passages(client, "ana", count=10), key=lambda query: len(query["exempt"]))
    gold = {document.id: document for document in contracts(sample)}
    body = {**review_from_gold(gold, query), "annotator": "ana"}
    assert client.post("/review", json={**body, "held_out": True}).status_code == 422
    ok(client.post("/review", json=body))
    document = ok(client.get(f"/documents/{query['document_id']}"))
    shown, confirmed = ([m for c in document[key] for m in c] for key in ("clusters", "confirmed"))
    assert any(mention in shown and mention not in confirmed for mention in query["exempt"])
    assert query["id"] not in [other["id"] for other in passages(client, "ana", count=10)]


def test_a_document_that_is_sent_gets_passages_too(client, sample):
    request = {"document": {"id": 7, "text": sample.splits["dev"][0].text}, "kind": "passage"}
    [query] = ok(client.post("/select", json=request))["queries"]
    assert (query["document_id"], query["passage"]["start"]) == (7, 0)
    assert ok(client.post("/select", json={**request, "skip": [query["id"]]}))["queries"] == []
