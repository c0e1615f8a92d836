"""The passage view, in Chromium, against the real service."""

import pytest
from playwright.sync_api import expect

from browser import press, settled, sign_in


@pytest.fixture
def page(blank, served):
    """Where the page opens by default, on a passage with mentions that are left to the model."""
    sign_in(blank, served.url, view="")
    expect(blank.locator("nav [aria-current]")).to_contain_text("Passages")
    while not blank.locator("#passages .mark.exempt").count():
        expect(blank.locator("#passages h2")).to_have_text("Correct every mention")
        press(blank, "x")
    return blank


def test_a_completed_passage_says_nothing_of_the_grey_mentions_and_the_next_comes(page, log):
    press(page, "c")
    [first] = log()
    assert first.anchored and first.exempt and first.seconds
    assert not set(first.exempt) & {span for cluster in first.clusters for span in cluster[1:]}
    press(page, "c")
    assert (log()[1].document_id, log()[1].passage) != (first.document_id, first.passage)


def test_a_grey_mention_can_be_taken_up_and_that_outlasts_a_reload_and_an_undo(page, log):
    grey = page.locator("#passages .mark.exempt:not(:has(.mark))").first
    start, end = map(int, grey.get_attribute("data-span").strip("[]").split(","))
    grey.click()
    press(page, "n")
    page.reload()
    expect(page.locator("#passages .choices")).to_be_visible()
    settled(page)
    press(page, "c", "u")
    assert log() == []
    press(page, "c")
    assert ((start, end),) in log()[0].clusters


def test_the_last_passage_can_still_be_undone(page, log):
    while page.locator("#passages .choices").count():
        press(page, "c")
    expect(page.locator("#passages h2")).to_have_text("No passage is left for you")
    done = len(log())
    press(page, "u")
    assert len(log()) == done - 1
    expect(page.locator("#passages .choices")).to_be_visible()
