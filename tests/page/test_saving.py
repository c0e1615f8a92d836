"""No work is lost, and nothing unread is saved: in Chromium, against the real service."""

import pytest
from playwright.sync_api import expect

from browser import (
    confirm,
    let_time_pass,
    mark,
    open_document,
    press,
    read_to_the_end,
    settled,
    sign_in,
)
from corefloop_pipelines.runs.plan import live_plan
from corefloop_pipelines.settings.experiment import Schedule
from corefloop_pipelines.store.leases import held_by
from helpers import eventually, ok, serving

NORREL = (4, 7)  # The first mention in the document "terms".


def says(page, words):
    expect(page.locator("#documents footer")).to_contain_text(words)


def passage_on_show(page):
    return page.get_by_label("Passage", exact=True).evaluate("select => select.selectedIndex + 1")


def test_c_twice_does_not_save_the_next_passage_unread(working_on, log):
    page = working_on("terms")
    page.set_viewport_size({"width": 1366, "height": 2400})
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    press(page, "j", "c", "c")
    says(page, "only just come up")
    assert (len(log()), passage_on_show(page)) == (1, 2)


def test_c_reads_on_until_the_end_of_the_passage_has_been_on_the_screen(working_on, log):
    page = working_on("terms")
    press(page, "]")
    page.set_viewport_size({"width": 700, "height": 400})  # No passage fits that.
    press(page, "[")
    let_time_pass(page, 1.6)
    press(page, "c")
    assert log() == []
    read_to_the_end(page)
    expect(page.locator(".frame p").last).to_be_in_viewport()
    press(page, "c")
    [save] = log()
    assert save.seconds and {p.source for p in save.placements} <= {"accepted", "guessed"}
    assert all(span.within(save.passage) for span in save.labels)


def test_undo_and_redo_say_what_they_did_and_a_save_is_taken_back_only_on_request(working_on, log):
    page = working_on("terms")
    press(page, "j", "Delete", "u")
    says(page, "Undone: removed “Norrel, Inc.”")
    press(page, "y")
    says(page, "Redone: removed “Norrel, Inc.”")
    confirm(page)
    [saved] = log()
    for key in "uuu":
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Take back your last save?")).to_be_visible()
    press(page, "Escape")
    assert log() == [saved]
    page.keyboard.press("u")
    press(page, "Enter")
    says(page, "Took back the save of passage 1")
    assert (log(), passage_on_show(page)) == ([], 1)
    expect(mark(page, NORREL)).to_have_count(0)
    press(page, "y")
    assert log() == [saved]


def test_skipping_saves_the_edits_and_frees_the_passage(working_on, log, served):
    page = working_on("terms")
    press(page, "j", "Delete", "x")
    says(page, "Saved 1 change. Skipped passage 1.")
    [save] = log()
    assert (save.passage, [p.entity for p in save.placements if p.span == NORREL]) == (None, [None])
    assert all(passage.start > 0 for _, passage in held_by(served.workspace.database, "ana"))


def test_unsaved_steps_outlast_a_reload_and_a_saved_passage_can_be_found_again(
    working_on, confirmed
):
    page = working_on("terms")
    press(page, "j", "Delete")
    page.reload()
    expect(page.get_by_role("button", name="Save 1")).to_be_visible()
    confirm(page)
    assert all(NORREL not in entity for entity in confirmed("terms"))
    open_document(page, "untouched")
    page.keyboard.press("w")
    page.locator("dialog .choices button", has_text="terms").click()
    expect(page.get_by_label("Passage", exact=True)).to_contain_text("1 of 2: ✓ read by ana")
    assert passage_on_show(page) == 1


def test_two_people_in_one_passage_dispute_one_mention_and_settle_it_in_place(
    working_on, confirmed, client
):
    ana, bo = working_on("terms"), working_on("terms", "bo")
    assert (passage_on_show(ana), passage_on_show(bo)) == (1, 2)
    press(bo, "[")
    says(bo, "ana is working on this passage too")
    press(bo, "j", "Delete")
    confirm(ana)
    confirm(bo)
    says(bo, "A colleague decided 1 mention otherwise")
    assert any(NORREL in entity for entity in confirmed("terms"))
    press(bo, "v")
    says(bo, "bo: is no mention")
    press(bo, ".")
    assert all(NORREL not in entity for entity in confirmed("terms"))
    assert ok(client.get("/status"))["contradictions"] == 0


@pytest.mark.parametrize("reaches_the_service", [False, True])
def test_a_save_that_got_no_reply_is_sent_again_after_a_reload_and_recorded_once(
    blank, served, log, reaches_the_service
):
    is_connected = False

    def carry(route):
        if is_connected:
            return route.continue_()
        if reaches_the_service:
            route.fetch()
        return route.abort()

    blank.route("**/save", carry)
    sign_in(blank, served.url, view="")
    open_document(blank, "untouched")
    press(blank, "ArrowRight", "n")
    blank.keyboard.press("Control+s")
    expect(blank.locator("#connection")).to_contain_text("Your work is kept")
    blank.reload()
    expect(blank.locator("#connection")).to_be_visible()
    is_connected = True
    says(blank, "Saved 1 change")
    assert len(log()) == 1


def test_a_fault_in_the_service_is_not_retried_for_ever_and_the_work_is_kept(blank, served, log):
    tries = []
    blank.route(
        "**/save",
        lambda r: r.continue_() if len(tries) == 2 else tries.append(r.fulfill(status=500)),
    )
    sign_in(blank, served.url, view="")
    open_document(blank, "untouched")
    press(blank, "ArrowRight", "n", "Control+s")
    says(blank, "Your work is kept in this browser")
    assert (len(tries), log()) == (2, [])
    press(blank, "Control+s")
    assert len(log()) == 1


def test_a_held_out_document_scores_models_once_it_is_read(working_on, served):
    page = working_on("kept")
    page.keyboard.press("h")
    press(page, "Enter")
    says(page, "Held out. You have no dev set of your own, so new versions are tested on")
    assert "kept" not in live_plan(served.workspace, Schedule()).dev
    confirm(page)
    assert live_plan(served.workspace, Schedule()).dev == ["kept"]
    press(page, "h")
    says(page, "No longer held out")
    assert "kept" not in live_plan(served.workspace, Schedule()).dev


def test_work_waits_for_its_own_authors_token_and_editing_renews_the_lease(team, blank, document):
    workspace = team([document])
    ana, bo = map(workspace.tokens.create, ("ana", "bo"))

    def enter(secret):
        blank.get_by_label("Token", exact=True).fill(secret)
        blank.keyboard.press("Enter")

    def lease_ends():
        with workspace.database.reading() as connection:
            return connection.exec_driver_sql("SELECT expires FROM leases").scalar()

    with serving(workspace) as service:
        sign_in(blank, service.url, ana, label="Token", view="")
        blank.wait_for_timeout(1000)
        first = lease_ends()
        let_time_pass(blank, 6)
        eventually(lambda: press(blank, "j") or lease_ends() > first, pause=0.5)
        press(blank, "n")
        workspace.tokens.revoke("ana")
        blank.keyboard.press("Control+s")
        enter(bo)
        expect(blank.locator("#who")).to_have_text("bo")
        settled(blank)
        assert workspace.answers.in_force("live") == {}
        other_tab = blank.context.new_page()
        other_tab.goto(service.url)
        expect(other_tab.locator("#who")).to_have_text("bo")
        blank.get_by_role("button", name="Sign out").click()
        expect(other_tab.get_by_label("Token")).to_be_visible()
        assert bo not in blank.evaluate("JSON.stringify(localStorage)")
        other_tab.close()
        enter(ana)
        expect(blank.get_by_role("alert")).to_contain_text("wrong, or has been revoked")
        enter(workspace.tokens.create("ana"))
        says(blank, "Saved 1 change")
        workspace.tokens.clear()  # The browser's token is now one that this service never needs.
        blank.reload()
        expect(blank.get_by_label("Name")).to_be_visible()
    assert [answer.annotator for answer in workspace.answers.in_force("live").values()] == ["ana"]
