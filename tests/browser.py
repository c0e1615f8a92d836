"""Real Chromium, on the annotation page."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

LAPTOP = {"width": 1366, "height": 768}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Chromium loads two pages of its own for each window's address bar, which takes most of a second.
# This list replaces Playwright's, so the rest of it repeats those that concern a test.
_UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess,"
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "ThirdPartyStoragePartitioning"
)
LIGHT = ["--disable-gpu", f"--disable-features={_UNWANTED}"]
# Milliseconds from now until what comes next has been painted.
UNTIL_PAINTED = """(key) => new Promise((done) => {
  const start = key ? performance.now() : 0;
  if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const watch = new MutationObserver(() => look());
  const look = () => {
    if (!document.querySelector("section:not([hidden]) aside[aria-busy=false]")) return;
    watch.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  };
  watch.observe(document, {subtree: true, attributeFilter: ["aria-busy"]});
  look();
})"""
_BRING_UP = """async (number) => {
  const reader = document.querySelector("#documents .reader");
  const find = () => reader.querySelector(`[data-token="${number}"]`);
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  if (!find()) reader.scrollTop = 0;
  const goesOn = () => reader.scrollTop + reader.clientHeight < reader.scrollHeight - 1;
  for (await drawn(); !find() && goesOn(); await drawn()) reader.scrollTop += reader.clientHeight;
  find().scrollIntoView({block: "center"});
  await drawn();
}"""
# Moves the page's clock on, and waits until what has come up is painted.
_SKIP = """(milliseconds) => {
  const now = performance.now.bind(performance);
  performance.now = () => now() + milliseconds;
  return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""
expect.set_options(timeout=30_000)


def chromium_path():
    names = (os.environ.get("COREFLOOP_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET + LIGHT)
        yield browser
        browser.close()


def sign_in(page, url, name="ana", label="Name", view="#question"):
    page.goto(f"{url}/{view}")
    page.get_by_label(label).fill(name)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Got it").click()
    settled(page)


def settled(page):
    expect(page.locator("section:visible aside")).to_have_attribute("aria-busy", "false")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def token(page, number):
    return page.locator(f"section:visible .near [data-token='{number}']")


def drag(page, first, last):
    """Select words with the mouse, from inside the first to inside the last."""
    token(page, first).scroll_into_view_if_needed()
    one, other = token(page, first).bounding_box(), token(page, last).bounding_box()
    page.mouse.move(one["x"] + 1, one["y"] + one["height"] / 2)
    page.mouse.down()
    page.mouse.move(other["x"] + other["width"] - 1, other["y"] + other["height"] / 2, steps=3)
    page.mouse.up()


def read_to_the_end(page):
    while page.get_by_role("button", name="Read on").count():
        page.keyboard.press("c")


def let_time_pass(page, seconds):
    """For the page, which measures how long things have been on show. Nobody waits."""
    page.evaluate(_SKIP, 1000 * seconds)


def confirm(page):
    """Press C on a passage as a reader would: not at once, nor before its end."""
    settled(page)
    let_time_pass(page, 1.55)
    read_to_the_end(page)
    press(page, "c")


def pass_preface(page):
    """If a document's opening stands in for the passage, go on and confirm nothing."""
    if page.get_by_text("First see who is who").count():
        press(page, "x")


def open_document(page, name):
    page.keyboard.press("f")
    page.get_by_label("Search", exact=True).fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("dialog.asking")).to_have_count(0)
    settled(page)
    expect(page.locator("#documents .title > b")).to_have_text(name)


def mark(page, span):
    """The last part of the span's mark."""
    return page.locator(f"#documents .reader .mark[data-span='[{span[0]},{span[1]}]']").last


def bring_up(page, number):
    """Scroll to a token. Text gets its tokens and marks only once it is near the screen."""
    page.evaluate(_BRING_UP, number)


def tag(page, span):
    bring_up(page, span[1] - 1)
    return mark(page, span).locator("> .tag")


def select(page, span):
    bring_up(page, span[0])
    page.mouse.move(0, 0)
    drag(page, span[0], span[1] - 1)


def remove(page, span):
    tag(page, span).hover()
    mark(page, span).locator("> .tag > .cross").click()


def drag_mention(page, span, target):
    tag(page, span).hover()
    page.mouse.down()
    target.hover()
    page.mouse.up()


@contextmanager
def shift(page, held=True):
    if held:
        page.keyboard.down("Shift")
    yield
    if held:
        page.keyboard.up("Shift")
