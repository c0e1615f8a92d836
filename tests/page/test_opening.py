"""A document's opening, its doubtful main entities, and passages that fit the screen."""

import re

import pytest
from playwright.sync_api import expect

from browser import confirm, drag_mention, open_document, press, remove, settled, sign_in
from corefloop.annotation.answers import Review
from corefloop.annotation.answers.save import Source
from corefloop.corpus.document import Span
from helpers import ok

IS_ALL_IN_SIGHT = """() => {
  const [frame, pane] = [".frame", "#documents .reader"].map(
    (part) => document.querySelector(part).getBoundingClientRect());
  return pane.top - 1 <= frame.top && frame.bottom <= pane.bottom + 1;
}"""


@pytest.fixture
def terms(new_page, served):
    """Opens the document "terms" as if the model were sure of every guess, or of none."""

    def open_as(annotator, is_sure):
        def view(route):
            reply = route.fetch().json()
            mentions = [[*one[:3], is_sure, *one[4:]] for one in reply["mentions"]]
            route.fulfill(json=reply | {"mentions": mentions})

        page = new_page()
        page.route("**/entities/terms*", view)
        sign_in(page, served.url, annotator, view="")
        open_document(page, "terms")
        return page

    return open_as


def test_one_key_takes_the_opening_and_the_uses_that_the_panel_shows(terms, log):
    page = terms("ana", is_sure=False)
    assert page.evaluate(IS_ALL_IN_SIGHT)
    rows = page.locator(".doubts button")
    expect(rows.first).to_be_visible()
    shown = rows.count()
    rows.filter(has=page.locator(".mark", has_text="Seller")).click()
    press(page, "n")  # All of its uses, in every passage.
    expect(page.locator(".message")).to_contain_text("mentions in a new entity")
    press(page, "u")
    confirm(page)
    [save] = log()
    outside = [p for p in save.placements if not p.span.within(save.passage)]
    assert save.passage.start == 0
    assert sum(p.source is not Source.GUESSED for p in outside) <= shown
    assert save.actions == 6  # F and Enter to find it, a click, N, U and C.
    expect(rows).to_have_count(0)


def test_a_sure_entity_is_left_out_and_a_colleague_sees_the_opening_once(
    terms, served, client, log
):
    ana = terms("ana", is_sure=True)
    expect(ana.locator(".doubts")).to_be_hidden()
    expect(ana.locator(".message")).to_contain_text("none in doubt")
    opening = Span(*ok(client.get("/entities/terms?guesses=unaided"))["opening"])
    served.workspace.answers.append("live", [Review("terms", opening, (), annotator="cy")])
    bo = terms("bo", is_sure=True)
    for _ in range(2):  # A reload does not get past it.
        expect(bo.locator(".frame")).to_contain_text("between Norrel")
        expect(bo.locator(".message")).to_contain_text("who is who")
        bo.reload()
    confirm(bo)
    assert len(log()) == 1  # Seeing it is not reading it.
    bo.reload()
    expect(bo.locator(".frame")).to_have_attribute("data-name", "passage")
    settled(bo)
    assert bo.evaluate(IS_ALL_IN_SIGHT)


def test_a_correction_is_carried_through_the_document(terms, served, confirmed):
    page, tokens = terms("ana", is_sure=True), served.workspace.documents.unlabelled("terms").tokens
    uses = [(n, n + 2) for n in range(len(tokens)) if tokens[n : n + 2] == ("The", "Seller")]
    remove(page, uses[0])
    expect(page.locator(".message")).to_contain_text("Press A to do the same to")
    press(page, "a")
    expect(
        page.locator("#documents .reader .mark", has_text=re.compile("^The Seller$"))
    ).to_have_count(0)
    press(page, "u", "u")
    drag_mention(page, uses[0], page.locator("#documents aside > h2"))
    press(page, "a", "Control+s")
    [entity] = confirmed("terms")
    assert set(uses) <= set(entity)
