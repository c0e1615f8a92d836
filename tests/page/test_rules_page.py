"""House rules in the page: from a chosen mention, and in the overview."""

import pytest
from playwright.sync_api import expect

from browser import confirm, mark, open_document, pass_preface, press, settled, sign_in, tag
from corefloop.annotation.house_rules.rule import Rule
from corefloop.model.suggesting import Suggestion


@pytest.mark.usefixtures("client")
def test_a_rule_is_previewed_made_and_taken_back(blank, served, at):
    page, lease = blank, at("the lease")
    sign_in(page, served.url, view="")
    open_document(page, "<b>lease</b>")
    pass_preface(page)
    tag(page, lease).click()
    page.keyboard.press("*")
    expect(page.locator("dialog .preview mark").first).to_have_text("the lease", ignore_case=True)
    expect(page.locator("dialog .preview")).to_contain_text("It touches")
    page.keyboard.press("Enter")
    expect(mark(page, lease)).to_have_count(0)
    settled(page)
    assert served.workspace.rules.in_force() == (Rule.of("never", "the lease"),)

    page.keyboard.press("o")
    page.get_by_role("button", name="Rules").click()
    expect(page.locator("#overview")).to_contain_text("“the lease” is never a mention.")
    page.get_by_role("button", name="Take back…").click()
    page.keyboard.press("Enter")
    expect(page.locator("#overview > .notice")).to_contain_text("is taken back")
    press(page, "d")
    expect(mark(page, lease)).to_have_count(1)


@pytest.mark.usefixtures("client")
def test_a_suggested_rule_is_offered_after_a_few_saves(blank, served):
    page, rule = blank, Rule.of("never", "the Seller")
    offer = Suggestion(rule, 5, 0).to_record()
    page.route("**/rules/suggestions", lambda route: route.fulfill(json={"suggestions": [offer]}))
    sign_in(page, served.url, view="")
    with page.expect_response("**/rules/suggestions", timeout=120_000):
        for _ in range(3):
            pass_preface(page)
            confirm(page)
    pass_preface(page)
    confirm(page)
    expect(page.locator("#documents .notice")).to_contain_text(f"the other way: {rule.sentence}")
    page.keyboard.press("*")
    expect(page.get_by_label("Words")).to_have_value("the Seller")
    expect(page.locator("dialog .preview")).to_contain_text("It touches 29 uses")
