"""Correcting mentions and entities, in Chromium and Firefox, against the real service."""

import json
import re

import pytest
from playwright.sync_api import expect

from browser import confirm, drag_mention, mark, press, remove, select, settled, shift, tag, token
from corefloop.annotation.answers import Answer, Review, Verdict
from corefloop.corpus.document import Span, sorted_clusters
from firefox import firefox, firefox_path
from helpers import eventually, ok


@pytest.fixture
def known(served, client, document, at):
    """Entities that are there from the start, so that the model's guesses do not matter."""
    clusters = [
        [at("Mara Quill"), at("She"), at("He")],
        [at("her")],
        [at("lawyer")],
        [at("Tom Reed")],
    ]
    review = Review(document.id, Span(0, len(document)), sorted_clusters(clusters), annotator="bo")
    served.workspace.answers.append("live", [review])


@pytest.fixture
def page(known, working_on, document):
    return working_on(document.id)


@pytest.fixture
def corrected(at):
    return sorted_clusters(
        [[at("Mara Quill"), at("She"), at("her")], [at("her lawyer")], [at("Tom Reed"), at("He")]]
    )


def click(page, name):
    page.locator("#documents").get_by_role("button", name=name).first.click()
    settled(page)


def says(page, words):
    expect(page.locator(".message")).to_contain_text(words)


def test_by_keyboard(page, confirmed, corrected, document):
    press(page, "j", "j", "j", "1")  # Move "her" to Mara.
    press(page, "j", "ArrowLeft", "Shift+ArrowRight", "b")  # "lawyer" becomes "her lawyer".
    says(page, "Changed “lawyer” to “her lawyer”")
    press(page, "j", "j", "s", "g", *"tom", "Enter")  # Split "He" off, and merge it into Tom.
    confirm(page)
    assert confirmed(document.id) == corrected


def test_by_buttons(page, confirmed, corrected, document, at):
    token(page, at("her").start).click()
    click(page, "Put in")
    page.locator(".choices button", has_text="Mara Quill").click()
    token(page, at("lawyer").start).click()
    click(page, "Remove Del")
    select(page, at("her lawyer"))
    click(page, "New entity")  # The model would link those words to another mention.
    token(page, at("He").start).click()
    click(page, "Split")
    click(page, "Merge into")
    token(page, at("Tom").start).click()
    click(page, "Ctrl+S")
    assert confirmed(document.id) == corrected


def test_by_one_gesture_each(page, confirmed, document, at):
    drag_mention(page, at("He"), token(page, at("Tom").start))
    with shift(page):
        select(page, at("him"))
        token(page, at("he").start).click()
        drag_mention(page, at("her"), page.locator(".choices button", has_text="Mara Quill"))
    remove(page, at("lawyer"))
    press(page, "Control+s")
    assert confirmed(document.id) == (
        (at("Mara Quill"), at("She"), at("her")),
        (at("Tom Reed"), at("He"), at("he"), at("him")),
    )


@pytest.mark.skipif(not firefox_path(), reason="Firefox is not on the PATH")
def test_by_mouse_in_firefox(known, served, confirmed, log, document, at, tmp_path):
    def word(number, share=0.5):
        tab.place("#documents aside[aria-busy=false]")
        return tab.place(f"#documents .near [data-token='{number}']", share)

    def part_of_mark(span, part=""):
        return tab.place(f"#documents .mark[data-span='[{span.start},{span.end}]'] > .tag {part}")

    with firefox(tmp_path) as tab:
        tab.goto(served.url)
        tab.place("#sign-in[open] input")
        tab.press(*"ana", "Enter")
        tab.drag(*[tab.place("#guide[open] button")] * 2)
        tab.place("#documents aside[aria-busy=false]")
        tab.press("f")
        tab.place("dialog.asking input")
        tab.press(*"<b>", "Enter")
        eventually(lambda: tab.evaluate("() => !document.querySelector('dialog.asking')"))
        lease, lawyer, flat = at("the lease"), at("her lawyer"), at("the flat")
        tab.drag(word(lease.start, 0.1), word(lease.end - 1, 0.9))
        tab.drag(word(flat.end - 1, 0.9), word(flat.start, 0.1))  # Backwards.
        tab.press("n")  # The model would link these words, and the next, to another mention.
        tab.drag(word(lawyer.start, 0.1), word(lawyer.end - 1, 0.9))  # Over two marks' edges.
        tab.press("n")
        tab.drag(part_of_mark(at("He")), word(at("Tom").start))
        with tab.holding("Shift"):
            tab.drag(word(at("him").start, 0.1), word(at("him").start, 0.9))
        tab.point(part_of_mark(at("She")))
        tab.drag(*[part_of_mark(at("She"), "> .cross")] * 2)
        with tab.holding("Control"):
            tab.press("s")
        eventually(lambda: len(log()) == 2)
    assert tab.errors == []
    assert confirmed(document.id) == sorted_clusters(
        [
            [at("Mara Quill")],
            [lease],
            [at("her")],
            [lawyer],
            [flat],
            [at("Tom Reed"), at("He"), at("him")],
        ]
    )


def test_an_entity_opens_into_its_mentions_and_one_key_strikes_one(page, confirmed, document, at):
    press(page, "/", *"she", "Enter")
    expect(page.locator(".rows button")).to_have_count(3)
    expect(page.locator(".rows button").last).to_contain_text("owns the flat. He told her")
    press(page, "j", "j", "Delete", "Escape", "Control+s")
    assert confirmed(document.id)[0] == (at("Mara Quill"), at("She"))


def test_a_name_and_a_type_reach_the_export_as_text(page, client, at):
    press(page, "j", "r")
    page.get_by_label("Name", exact=True).last.fill("<i>=Tenant</i>")
    page.get_by_label("Type").fill("=party")
    press(page, "Enter")
    expect(page.locator(".choices button").first).to_contain_text("<i>=Tenant</i>")
    press(page, "Control+s")
    label = json.loads(client.get("/export").text)["entity_labels"][0]
    assert (label["name"], label["type"]) == ("<i>=Tenant</i>", "=party")
    table, view = (client.get(f"/export?with_guesses=1&format={f}").text for f in ("csv", "html"))
    assert "<i>=Tenant</i>,'=party,accepted" in table
    assert "=Tenant" in view and "<i>=" not in view


@pytest.mark.parametrize(
    ("word", "forms", "uses"), [("zorbix", {"zorbix"}, 28), ("you", {"you", "your"}, 56)]
)
def test_three_actions_give_an_entity_every_use_of_a_word(
    working_on, served, confirmed, word, forms, uses
):
    page, tokens = working_on("terms"), served.workspace.documents.unlabelled("terms").tokens
    token(page, tokens.index(word)).click()
    press(page, "e", "Enter", "Control+s")
    [entity] = confirmed("terms")
    assert ({tokens[span.start] for span in entity}, len(entity)) == (forms, uses)


def test_uses_can_be_struck_first_and_kept_to_the_passage(working_on, served, confirmed):
    page, tokens = working_on("terms"), served.workspace.documents.unlabelled("terms").tokens
    places = [n for n, word in enumerate(tokens) if word == "zorbix"]
    token(page, places[0]).click()
    press(page, "e", "p", "Delete", "Enter", "Control+s")
    [entity] = confirmed("terms")
    assert len(set(places[: len(entity) + 1]) - {span.start for span in entity}) == 1
    assert 5 < len(entity) < 20


def test_every_guess_has_its_entity_and_nothing_is_dimmed(working_on, client):
    page = working_on("terms")
    span = next(
        span for span, _, _, sure, _ in ok(client.get("/entities/terms"))["mentions"] if sure
    )
    assert tag(page, span).get_attribute("data-number")
    expect(mark(page, span)).to_contain_class("sure")
    assert set(
        page.locator("#documents .reader p").evaluate_all(
            "ps => ps.map(p => getComputedStyle(p).opacity)"
        )
    ) == {"1"}
    remove(page, span)
    expect(mark(page, span)).to_have_count(0)


def test_the_overview_settles_a_contradiction_and_exports(working_on, served, log, document, at):
    answers = [
        Answer(document.id, at("her"), at("She"), Verdict(v), annotator=f"<i>{v}</i>")
        for v in ("no", "yes")
    ]
    served.workspace.answers.append("live", answers)
    page = working_on(document.id)
    page.keyboard.press("o")
    expect(page.locator(".card", has_text="Agreement")).to_contain_text("0%")
    expect(page.locator(".card", has_text="Model in use").first).to_contain_text("live v1")
    any_f1 = re.compile("F1 (?!to follow)")  # It would be the sample's.
    expect(page.locator("#overview")).not_to_contain_text(any_f1)
    expect(page.get_by_role("button", name="Retrain")).to_be_disabled()
    page.keyboard.press("2")
    expect(page.locator(".dispute")).to_contain_text("<i>no</i>: does not refer to “her”")
    page.keyboard.press(".")
    expect(page.get_by_text("0 mentions in dispute")).to_be_visible()
    assert log() == answers[1:]
    page.get_by_role("button", name="Progress").click()
    expect(page.locator(".card:visible", has_text="Agreement")).to_contain_text("0%")
    with page.expect_download() as download:
        page.keyboard.press("e")
    record = json.loads(download.value.path().read_text())
    assert record["confirmed_clusters"] == [[at("She").inclusive, at("her").inclusive]]


OVERFLOWING = """() => [...document.querySelectorAll(
  "body, header, main, section, .title, .tools, footer, aside, .card, .reader")]
  .filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => `${e.tagName}.${e.className}`)"""


@pytest.mark.parametrize(("width", "views"), [(1280, "dqo"), (768, "dqo"), (360, "qo")])
def test_nothing_overflows(working_on, width, views):
    page = working_on("terms", "Maximiliana Featherstonehaugh-Cholmondeley")
    page.set_viewport_size({"width": width, "height": 600})
    lists = page.locator("#documents aside :is(.doubts, .choices):visible").all()
    assert width < 768 or sum(one.bounding_box()["height"] for one in lists) > 400
    for key in views:
        page.keyboard.press(key)
        expect(
            page.locator("section:visible :is(aside[aria-busy=false], .verdict)").first
        ).to_be_visible()
        assert page.evaluate(OVERFLOWING) == []
    for key, heading in zip(
        "2345", ("in dispute", "flags", "Work", "annotators are asked"), strict=True
    ):
        page.keyboard.press(key)
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        assert page.evaluate(OVERFLOWING) == []
