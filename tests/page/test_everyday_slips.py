"""A second tab, a double tap, a name typed in haste: in Chromium, against the real service."""

import pytest
from playwright.sync_api import expect

from browser import mark, press, settled, sign_in
from corefloop.annotation.answers import Answer, Review, Verdict
from corefloop.corpus.document import Span, sorted_clusters
from helpers import ok

NORREL = (4, 7)  # The first mention in the document "terms".
LEAST_CONTRAST = """(selector) => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((n) => n / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, n) => sum + c * [0.2126, 0.7152, 0.0722][n], 0.05);
  const element = document.querySelector(selector);
  const ground = element.closest(".mark, .badge");
  return Math.min(...Array.from({length: 36}, (_, n) => {
    ground.style.setProperty("--hue", 10 * n);
    return luminance(getComputedStyle(ground).backgroundColor)
      / luminance(getComputedStyle(element, "::before").color);
  }));
}"""


@pytest.fixture
def lease(working_on, served, document, at):
    """On known entities, so that the model's guesses do not matter."""
    clusters = [[at("Mara Quill"), at("She")], [at("her lawyer")], [at("Tom Reed")]]
    review = Review(document.id, Span(0, len(document)), sorted_clusters(clusters), annotator="bo")
    served.workspace.answers.append("live", [review])
    return working_on(document.id)


def says(page, words):
    expect(page.locator("#documents footer")).to_contain_text(words)


def stop_the_clock(page):
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)


def test_a_tabs_changes_outlast_a_save_in_another_tab_and_its_own_closing(lease, served, log, at):
    def another_tab():
        tab = lease.context.new_page()
        tab.goto(served.url)
        settled(tab)
        return tab

    second = another_tab()
    press(lease, "j", "Delete")
    press(second, "j", "j", "Delete", "Control+s")
    assert [p.span for p in log()[-1].placements] == [at("She")]
    lease.reload()
    says(lease, "Save 1")
    lease.close()
    press(another_tab(), "Control+s")
    assert [p.span for p in log()[-1].placements] == [at("Mara Quill")]


def test_a_double_tap_answers_one_question(page, log):
    stop_the_clock(page)
    press(page, "x")
    page.clock.run_for(250)
    press(page, "x")
    assert len(log()) == 1
    expect(page.locator("#question .notice")).to_contain_text("only just come up")
    assert page.evaluate(LEAST_CONTRAST, "aside .proform") >= 4.5
    page.clock.run_for(1000)
    page.get_by_role("button", name="Yes").click()
    page.get_by_role("button", name="these are all").dispatch_event("click", {"detail": 2})
    settled(page)
    assert len(log()) == 1
    press(page, "Enter")
    assert len(log()) == 2


def test_a_double_tap_settles_one_dispute_and_closes_one_flag(blank, served, client, document, at):
    for span in (at("her"), at("him")):
        answers = [
            Answer(document.id, span, at("She"), Verdict(v), annotator=v) for v in ("no", "yes")
        ]
        served.workspace.answers.append("live", answers)
        served.workspace.flags.add(document.id, span, "bo", "Who?")
    sign_in(blank, served.url, view="")
    blank.keyboard.press("o")
    stop_the_clock(blank)
    for tab, button in (("Disputes", "no: "), ("Flags", "Dealt with")):
        blank.get_by_role("button", name=tab).click()
        for _ in range(2):
            blank.locator("#overview").get_by_role("button", name=button).first.click()
            expect(blank.locator("#overview")).to_have_attribute("aria-busy", "false")
    status = ok(client.get("/status"))
    assert (status["disputes"], status["flags"]) == (1, 1)


def test_a_new_name_makes_an_entity_and_outlasts_a_merge(lease, client, document):
    def names():
        return lease.locator("#documents .choices button").evaluate_all(
            "rows => rows.map(row => row.title).sort()"
        )

    press(lease, "j", "j", "m")
    lease.keyboard.type("Tenant")
    expect(lease.locator("#documents .choices .current")).to_contain_text("New entity “Tenant”")
    press(lease, "Enter", "g")
    lease.keyboard.type("Mara Quill")
    press(lease, "Enter")
    assert names() == ["Tenant", "Tom Reed", "her lawyer"]
    press(lease, "Control+s")
    assert names() == ["Tenant", "Tom Reed", "her lawyer"]


def test_split_says_where_it_stopped_and_my_saves_say_where_they_were(working_on):
    page = working_on("terms")
    mark(page, NORREL).locator("> .tag").click()
    press(page, "j", "s")
    says(page, "outside this passage")
    press(page, "Control+s")
    page.keyboard.press("w")
    expect(page.locator("dialog .choices button")).to_contain_text("passage 1")


def test_small_numbers_can_be_read_in_every_colour(lease):
    lease.locator(".choices button").first.evaluate("row => row.classList.remove('here')")
    for selector in (".tag", ".choices button:not(.here) .badge", ".here .badge"):
        assert lease.evaluate(LEAST_CONTRAST, selector) >= 4.5


def test_a_removed_document_says_so_when_a_flag_opens_it(blank, served, client):
    served.workspace.flags.add("untouched", Span(0, 1), "bo", "Who?")
    sign_in(blank, served.url, view="")
    ok(client.patch("/documents", json={"ids": ["untouched"], "removed": True}))
    try:
        blank.keyboard.press("o")
        blank.get_by_role("button", name="Flags").click()
        blank.get_by_role("button", name="untouched").click()
        says(blank, "This document has been removed")
    finally:
        ok(client.patch("/documents", json={"ids": ["untouched"], "removed": False}))


def test_a_party_is_found_joined_and_opened_from_the_search(blank, served):
    sign_in(blank, served.url, view="")
    blank.keyboard.press("z")
    blank.get_by_label("A company or a person").fill("NORREL INCORPORATED")
    blank.keyboard.press("Enter")
    found = blank.locator("#search .found")
    expect(found).to_contain_text("Norrel, Inc. = “Seller”")
    blank.get_by_role("button", name="Same party as").click()
    blank.get_by_label("Search", exact=True).fill("Tom Reed")
    blank.keyboard.press("Enter")
    expect(found).to_contain_text(["terms", "<b>lease</b>"])
    blank.get_by_role("button", name="Take back").click()
    expect(found).to_have_count(1)
    found.get_by_role("button", name="More mentions").click()
    found.locator(".excerpt", has_text="deliver lot 5").first.get_by_role("button").click()
    expect(blank.locator("#documents .title > b")).to_have_text("terms")
