"""The question view, in Chromium, against the real service."""

import pytest
from playwright.sync_api import expect

from browser import drag, let_time_pass, open_document, press, settled, sign_in, token
from corefloop.annotation.answers import Answer, Query, Scope, Verdict
from corefloop.corpus.document import Span
from corefloop.selection.suggestions import Suggestions
from corefloop_pipelines.queries.leasing import Offer
from corefloop_services.schemas import rendering
from helpers import serving


@pytest.fixture
def asked(blank, served, document, at):
    """The page, whose first question is whether "her" is "She", whatever the model is unsure of.

    Routes are set before the page loads and stay: Chromium takes a moment to start or to stop
    intercepting, and a request made in that moment goes astray.
    """

    def open_at(query=None, text=document, second_opinion=False):
        spans = [] if query else [at("Mara Quill"), at("her", 1), at("she")]
        query = query or Query(document.id, at("her"), at("She"))
        offer = Offer(text, query, Suggestions(spans, spans, spans), second_opinion)
        unsent = [{"queries": [rendering.offer(offer)]}]
        blank.route(
            "**/select",
            lambda route: route.fulfill(json=unsent.pop()) if unsent else route.continue_(),
        )
        sign_in(blank, served.url)
        return blank

    return open_at


def click(page, *names):
    for name in names:
        page.locator("section:visible .actions").get_by_role("button", name=name).first.click()
        settled(page)


@pytest.mark.parametrize("by", ["keyboard", "mouse"])
@pytest.mark.parametrize(
    ("keys", "buttons", "verdict", "scope"),
    [
        (["y", "Enter"], ["Yes", "these are all"], Verdict.YES, Scope.ALL),
        (["n", "Shift+Enter"], ["No N", "there may be others"], Verdict.NO, Scope.NONE),
        (["x"], ["Not a mention"], Verdict.NOT_A_MENTION, Scope.NONE),
        (["s"], ["Skip"], Verdict.SKIP, Scope.NONE),
    ],
)
def test_each_verdict_is_recorded_and_the_next_question_comes(
    page, log, document, by, keys, buttons, verdict, scope
):
    shown = [page.locator(f"aside .{kind}").text_content() for kind in ("proform", "candidate")]
    press(page, *keys) if by == "keyboard" else click(page, *buttons)
    [answer] = log()
    assert (answer.verdict, answer.scope, answer.mentions, answer.annotator) == (
        verdict,
        scope,
        (),
        "ana",
    )
    assert [document.words(answer.proform), document.words(answer.candidate)] == shown
    expect(page.get_by_text("1 answer in this sitting")).to_be_visible()
    expect(page.get_by_role("heading", name="Do A and B")).to_be_visible()


def test_mentions_are_accepted_toggled_and_added_by_keyboard(asked, log, at):
    page = asked()
    press(
        page,
        "y",
        "a",
        "j",
        "Space",
        "j",
        "ArrowDown",
        "ArrowDown",
        "Shift+ArrowRight",
        "m",
        "Enter",
    )
    [answer] = log()
    assert answer.mentions == (at("Mara Quill"), at("Tom Reed"), at("she"))
    assert len(answer.timing) == 3  # The verdict, accepting all, and one more.
    assert answer.seconds == sum(answer.timing)
    expect(page.locator(".near .mark[data-entity='1']")).to_have_count(5)


def test_mentions_are_toggled_and_added_by_mouse_after_emoji(asked, log, at):
    page = asked()
    click(page, "Yes", "Accept all")
    token(page, at("her", 1).start).click()
    page.locator(".choices button").last.click()
    drag(page, at("Tom").start, at("Reed").start)
    token(page, at("him").start).dblclick()
    expect(page.get_by_text("3 of 5 accepted")).to_be_visible()
    click(page, "these are all")
    assert log()[0].mentions == (at("Mara Quill"), at("Tom Reed"), at("him"))


@pytest.mark.parametrize("by", ["keyboard", "mouse"])
def test_the_proforms_boundaries_can_be_corrected(asked, log, at, by):
    page = asked()
    if by == "keyboard":
        press(page, "e", "Shift+ArrowRight", "Enter", "n", "Enter")
    else:
        click(page, "boundaries")
        drag(page, at("her").start, at("lawyer").start)
        click(page, "Keep these", "No N", "these are all")
    assert [(answer.proform, answer.edited) for answer in log()] == [(at("her"), at("her lawyer"))]


def test_a_second_opinion_does_not_see_the_first(asked, served, document, at):
    first = Answer(document.id, at("her"), at("She"), Verdict.YES, (at("she"),), annotator="bo")
    served.workspace.answers.append("live", [first])
    page = asked(second_opinion=True)
    press(page, "y")
    expect(page.get_by_text("0 of 3 accepted")).to_be_visible()
    expect(page.locator(".near [data-entity], .near .accepted")).to_have_count(0)


def test_undo_retracts_and_asks_again_even_after_a_reload(asked, log):
    page = asked()
    press(page, "y", "a", "Enter")
    page.reload()
    settled(page)
    press(page, "u")
    assert log() == []
    expect(page.locator("aside .proform")).to_have_text("her")
    expect(page.locator(".near [data-entity]")).to_have_count(0)
    press(page, "x")
    click(page, "Undo")
    assert log() == []


def test_a_reload_keeps_an_answer_in_the_making(asked, log, at):
    page = asked()
    press(page, "y", "Space")
    page.reload()
    expect(page.get_by_text("1 of 3 accepted")).to_be_visible()
    settled(page)
    press(page, "Enter")
    assert log()[0].mentions == (at("Mara Quill"),)


@pytest.mark.parametrize("reaches_the_service", [False, True])
def test_a_failed_request_is_kept_through_a_reload_and_sent_once(
    asked, blank, log, reaches_the_service
):
    is_connected = False

    def carry(route):
        if is_connected:
            return route.continue_()
        if reaches_the_service:
            route.fetch()
        return route.abort()

    blank.route("**/answer?*", carry)
    page = asked()
    page.keyboard.press("x")
    expect(page.get_by_role("alert")).to_contain_text("Your work is kept")
    page.reload()
    expect(page.get_by_role("alert")).to_be_visible()
    assert len(log()) == reaches_the_service
    is_connected = True
    expect(page.get_by_text("1 answer in this sitting")).to_be_visible()
    assert [answer.verdict for answer in log()] == [Verdict.NOT_A_MENTION]


def test_idle_time_is_left_out(asked, blank, log):
    blank.clock.install()
    page = asked()
    page.clock.fast_forward("00:40")
    page.keyboard.press("Shift")
    page.clock.fast_forward("30:00")
    press(page, "x")
    assert 40 <= log()[0].seconds < 30 * 60


def test_markup_in_a_document_stays_text(page, document):
    expect(page.locator("#question .near")).to_contain_text(document.text.partition("\n")[0])
    expect(page.locator("#question .title b")).to_have_text("<b>lease</b>")
    press(page, "d")
    open_document(page, document.id)
    expect(page.locator("#documents .near")).to_contain_text("<script>window.ran=1</script>")
    assert page.locator("main script, main img").count() == 0
    assert page.evaluate("window.ran") is None


def test_proform_and_candidate_are_both_in_sight_however_far_apart(asked, served):
    long = served.workspace.documents.unlabelled("long")
    page = asked(Query("long", Span(len(long) - 4, len(long) - 2), Span(0, 2)), long)
    expect(page.locator(".far .candidate")).to_be_in_viewport(ratio=1)
    expect(page.locator("#question .near .proform")).to_be_in_viewport(ratio=1)


def test_the_page_follows_the_protocol_and_signs_in_by_token(team, blank, document):
    workspace = team([document], require_tokens=True)
    (workspace.experiments / "live.yaml").write_text(
        (workspace.experiments / "exp0.yaml").read_text()
    )
    secret = workspace.tokens.create("bo")
    with serving(workspace) as service:
        sign_in(blank, service.url, secret, label="Token")
        expect(blank.get_by_role("button", name="boundaries")).to_have_count(0)
        press(blank, "y")
        let_time_pass(blank, 1)  # Any sooner is a double tap.
        press(blank, "n")
        expect(blank.get_by_role("heading", name="Where is B first mentioned?")).to_be_visible()
        drag(blank, len(document) - 1, len(document) - 1)
        expect(blank.get_by_text("Only mentions before B")).to_be_visible()
        press(blank, "Enter")
    answers = workspace.answers.in_force("live").values()
    assert [(a.annotator, a.scope) for a in answers] == [("bo", Scope.NONE), ("bo", Scope.FIRST)]
