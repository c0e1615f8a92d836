"""Two people finish a real contract of 10,000 words at the same time."""

import json

import pytest
from playwright.sync_api import expect

from browser import LAPTOP, confirm, open_document, press, sign_in
from corefloop.corpus.formats import read_documents
from helpers import ok, serving

NAME = "contract-64720a98"
PARTIES = {"Supplier": "Ferrer", "CUTANEA": "Cutanea"}  # A term, and the name that it stands for.


@pytest.mark.slow
def test_the_export_has_each_party_as_one_named_entity(test_data, team, browser):
    documents = read_documents([test_data / f"corpora/cuad/txt/{NAME}.txt"]).documents
    with serving(team(documents)) as service:
        _, bo = pages = [browser.new_page(viewport=LAPTOP) for _ in range(2)]
        for page, name in zip(pages, ("ana", "bo"), strict=True):
            sign_in(page, service.url, name, view="")
        expect(bo.locator(".message")).to_contain_text("who is who")  # She has the opening.
        for page in pages:
            open_document(page, NAME)
        while pages := [
            p for p in pages if "his document" not in p.locator(".message").inner_text()
        ]:
            for page in pages:
                confirm(page)
        press(bo, "Control+s")
        expect(bo.get_by_label("Passage", exact=True)).not_to_contain_text("not read")
        status, record = (
            ok(service.client.get("/status")),
            json.loads(service.client.get("/export").text),
        )
    assert (status["reviewed_tokens"], status["contradictions"]) == (status["pool_tokens"], 0)
    tokens = [token for sentence in record["sentences"] for token in sentence]
    for term, name in PARTIES.items():
        uses = [n for n, token in enumerate(tokens) if token == term]
        [(cluster, label)] = (
            (cluster, label)
            for cluster, label in zip(record["clusters"], record["entity_labels"], strict=True)
            if any(tokens[first : last + 1] == [term] for first, last in cluster)
        )
        assert name in label["name"]
        assert sum(any(a <= n <= b for a, b in cluster) for n in uses) > 0.9 * len(uses) > 50
        assert "guessed" not in label["sources"]
