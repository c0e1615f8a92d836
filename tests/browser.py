"""Real Chromium, on the annotation page."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

LAPTOP = {"width": 1366, "height": 768}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=30_000)


def chromium_path():
    names = (os.environ.get("COREFLOOP_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)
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
