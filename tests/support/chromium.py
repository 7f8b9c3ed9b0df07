"""Real Chromium, as fixtures: import `browser` and `opened` into a test module."""

import io
import os
import shutil
from urllib.parse import urlsplit

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)

DESKTOP = {"viewport": {"width": 900, "height": 520}}
UPRIGHT = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
SIDEWAYS = {"width": 780, "height": 340}
NO_WEBGL = "HTMLCanvasElement.prototype.getContext = () => null"
_UNDRAWN = "window.undrawn = WebGLRenderingContext.prototype.drawElements = () => {};"
COUNT_FRAMES = """
    window.drawn = 0;
    const clear = WebGLRenderingContext.prototype.clear;
    WebGLRenderingContext.prototype.clear = function (bits) { drawn++; clear.call(this, bits); };
"""


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


@pytest.fixture
def opened(browser):
    """Open an address. At the end, no page has had an error, broken its security policy or asked another server.

    Triangles are slow without a GPU, so WebGL draws them only for a test that asks for `pixels`.
    """
    contexts, errors = [], []

    def open_page(address, script="", *, pixels=False, **device):
        contexts.append(context := browser.new_context(**device))
        context.add_init_script(script if pixels else _UNDRAWN + script)
        context.set_default_timeout(60_000)
        ours = (urlsplit(address).netloc, "")
        context.on("weberror", lambda event: errors.append(event.error))
        context.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        context.on("request", lambda request: urlsplit(request.url).netloc in ours or errors.append(request.url))
        page = context.new_page()
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def violations(page):
    """What axe finds, and whether the page is wider than its window."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run({resultTypes: ['violations'], iframes: false, preload: false})")["violations"]
    too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return [(one["id"], one["nodes"][0]["html"]) for one in found] + (["too wide"] if too_wide else [])


def stop_the_clock(page):
    """From now on, the timers of this page's context run only when the test turns `page.clock`."""
    page.clock.install(time=0)
    page.clock.pause_at(86_400)


def screenshot(page):
    assert not page.evaluate("'undrawn' in window"), "open the page with pixels=True"
    return np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
