"""The review view and the overview, in Chromium, against the real service."""

import json

import pytest
from playwright.sync_api import expect

from browser import drag, press, settled, token
from corefloop.annotation.answers import Answer, Review, Verdict
from corefloop.corpus.document import Span, sorted_clusters
from corefloop_pipelines.runs.plan import live_plan
from corefloop_pipelines.settings.experiment import Schedule


def open_review(page):
    page.get_by_role("link", name="Review").click()
    expect(page.locator("#review .choices")).to_be_visible()
    settled(page)


def test_a_held_out_review_makes_a_dev_document(page, served):
    """It stands first: a document that has ever had an answer cannot be held out."""
    open_review(page)
    press(page, "h", "c")
    expect(page.get_by_label("Document", exact=True)).to_contain_text("100% reviewed, dev")
    assert live_plan(served.workspace, Schedule()).dev == ["<b>lease</b>"]


@pytest.fixture
def review(page, served, document, at):
    """The review view on known entities, so that the model's guesses do not matter."""
    clusters = [
        [at("Mara Quill"), at("She"), at("He")],
        [at("her")],
        [at("lawyer")],
        [at("Tom Reed")],
    ]
    served.workspace.answers.append(
        "live", [Review(document.id, Span(0, len(document)), sorted_clusters(clusters))]
    )
    open_review(page)
    return page


@pytest.fixture
def corrected(at):
    return sorted_clusters(
        [[at("Mara Quill"), at("She"), at("her")], [at("her lawyer")], [at("Tom Reed"), at("He")]]
    )


def test_mentions_and_entities_are_corrected_by_keyboard(review, log, corrected):
    press(review, "j", "Enter", "j", "j", "m")  # Move "her" to Mara.
    press(review, "Shift+ArrowRight", "n")  # Add "her lawyer", around it.
    press(review, "j", "Delete")  # Remove "lawyer".
    press(review, "j", "s")  # Split "He" off,
    press(review, "k", "g")  # and merge Tom into that.
    press(review, "Delete", "u", "c")
    assert log()[-1].clusters == corrected


def test_mentions_and_entities_are_corrected_by_mouse(review, log, corrected, at):
    def do(word, action):
        token(review, at(word).start).click()
        review.locator("#review .actions").get_by_role("button", name=action).click()

    review.locator("#review .choices button", has_text="Mara Quill").click()
    do("her", "Move to entity 1")
    do("lawyer", "Remove")
    drag(review, at("her").start, at("lawyer").start)
    review.get_by_role("button", name="New entity").click()
    expect(review.locator("#review .mark .mark")).to_have_text("her")
    do("He", "Split")
    do("Tom", "Merge")
    review.get_by_role("button", name="Mark the document complete").click()
    expect(review.get_by_text("Saved as complete")).to_be_visible()
    assert log()[-1].clusters == corrected


def test_a_draft_outlasts_a_reload_and_a_saved_review_can_be_undone(review, log, at):
    press(review, "j", "Delete")
    review.reload()
    expect(review.locator("#review .mark")).to_have_count(5)
    settled(review)
    press(review, "c")
    assert at("Mara Quill") not in log()[-1].labels
    press(review, "u")
    assert at("Mara Quill") in log()[-1].labels
    expect(review.locator("#review .mark")).to_have_count(5)


def test_one_passage_of_a_long_document_is_reviewed(page, log):
    open_review(page)
    page.get_by_label("Document", exact=True).select_option("long")
    settled(page)
    page.get_by_label("Passage", exact=True).select_option(index=2)
    settled(page)
    press(page, "c")
    [answer] = log()
    assert 500 <= answer.passage.start < answer.passage.end - 499 < 1000
    assert all(sum(not span.within(answer.passage) for span in c) <= 1 for c in answer.clusters)
    expect(page.get_by_label("Passage", exact=True)).to_contain_text("✓ Passage 2")


def test_the_overview_settles_a_contradiction_and_exports(page, served, log, document, at):
    answers = [
        Answer(document.id, at("her"), at("She"), Verdict(v), annotator=f"<i>{v}</i>")
        for v in ("no", "yes")
    ]
    served.workspace.answers.append("live", answers)
    page.keyboard.press("3")
    expect(page.locator(".card", has_text="Agreement")).to_contain_text("0%")
    expect(page.locator(".card", has_text="Model in use").first).to_contain_text("live v1")
    expect(page.locator(".chart circle")).to_have_count(1)
    expect(page.get_by_role("button", name="Retrain")).to_be_disabled()
    expect(page.locator(".dispute")).to_contain_text("<i>no</i>: “her”")
    page.get_by_role("button", name="Keep the later").click()
    expect(page.get_by_text("0 contradictions")).to_be_visible()
    assert log() == answers[1:]
    with page.expect_download() as download:
        page.keyboard.press("e")
    record = json.loads(download.value.path().read_text())
    assert record["confirmed_clusters"] == [[at("She").inclusive, at("her").inclusive]]
