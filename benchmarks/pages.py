"""A replay in one page, and the game in Chromium with no GPU: the first visit, a slow connection and the frame rate."""

import json
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT, RUN, Result, command
from playwright.sync_api import Browser, Page, sync_playwright

sys.path.append(str(ROOT / "tests" / "support"))
from classes import hosted

PHONE = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 3, "has_touch": True, "is_mobile": True}
TAPS = [(0, "ball-4"), (30, "red-1"), (120, "ball-3"), (130, "red-2"), (700, "ball-1"), (900, "blue-1")]
TAPS += [(1000, "ball-2"), (1200, "red-3")]

# Time passes as it really does, except that the page's clock stops at the tick of the next tap until that is made.
_TAP_AT_TICKS = """async (taps) => {
    const real = performance.now.bind(performance), tick = () => Number(document.querySelector("#game").dataset.tick);
    let now = real(), before = now;
    performance.now = () => now;
    for (const [wanted, name] of taps) {
        while (tick() < wanted) {
            await new Promise(requestAnimationFrame);
            now += Math.min(real() - before, ((wanted - tick()) * 1000) / 60);
            before = real();
            document.dispatchEvent(new Event("visibilitychange"));
        }
        document.querySelector(`button[aria-label="${name}"]`).click();
    }
    performance.now = () => now + real() - before;
}"""
# The pictures drawn from the first tap until the fourth delivery, while the provider never stands.
_COUNT_FRAMES = """async (names) => {
    const clear = WebGLRenderingContext.prototype.clear, start = performance.now();
    let frames = 0, drawn = false;
    WebGLRenderingContext.prototype.clear = function (bits) { drawn = true; clear.call(this, bits); };
    for (const name of names) document.querySelector(`button[aria-label="${name}"]`).click();
    while (document.querySelector("#prompt").dataset.prompt !== "delivered_all") {
        await new Promise(requestAnimationFrame);
        frames += drawn;
        drawn = false;
    }
    return (1000 * frames) / (performance.now() - start);
}"""


def replay_page(folder: Path) -> Iterator[Result]:
    out = folder / "run.html"
    seconds = statistics.median(command("record", *RUN, "-o", out).seconds for _ in range(3))
    megabytes = out.stat().st_size / 1e6
    yield "`record` as a page", f"{seconds:.1f} s, {megabytes:.2f} MB", "3 s, 2 MB", seconds <= 3 and megabytes <= 2


def in_a_browser(folder: Path) -> Iterator[Result]:
    runs = folder / "browser-runs"
    with hosted("--level", RUN[0], "-o", runs) as (_, address, _), sync_playwright() as playwright:
        time.sleep(5)  # the server warms up while the teacher shows the address
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page, seconds, megabytes = _visit(browser, address, "first", latency=20)
        measured, met = f"playable in {seconds:.1f} s; {megabytes:.2f} MB", seconds <= 3 and megabytes <= 1.5
        yield "The game in a page: first visit at 10 Mbit/s", measured, "3 s; 1.5 MB", met
        rate = page.evaluate(_COUNT_FRAMES, [name for _, name in TAPS])
        yield "… frames a second at phone size, with no GPU", f"{rate:.0f}", "30", rate >= 30
        page.close()
        for name, latency in (("near", 0), ("far", 300)):
            page = _visit(browser, address, name, latency)[0]
            page.evaluate(_TAP_AT_TICKS, TAPS)
            page.wait_for_selector("#game", state="detached")
            page.close()
    logs = {log["player"]: log | {"player": ""} for log in (json.loads(p.read_bytes()) for p in runs.glob("*.json"))}
    same = logs["near"] == logs["far"] and len(logs["far"]["deliveries"]) == 4
    yield "… with 300 ms of added latency", "the same log" if same else "another log", "the same log", same


def _visit(browser: Browser, address: str, name: str, latency: int) -> tuple[Page, float, float]:
    """A new player, with an empty cache. The time and the bytes are those of all pages from the link to "Start"."""
    page, sizes = browser.new_context(**PHONE).new_page(), []
    network = page.context.new_cdp_session(page)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.send("Network.enable")
    speeds = {"downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8}
    network.send("Network.emulateNetworkConditions", {"offline": False, "latency": latency, **speeds})
    start = time.perf_counter()
    page.goto(address)
    page.get_by_role("textbox").fill(name)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Play").click()
    page.locator("#start:enabled").click()
    return page, time.perf_counter() - start, sum(sizes) / 1e6


PARTS = (replay_page, in_a_browser)
