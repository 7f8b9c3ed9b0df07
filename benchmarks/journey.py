"""A simulated newcomer plays the ten timeless classics by touch, to their portrait: the taps, and the words to read."""

import itertools
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import ROOT, Result
from playwright.sync_api import Page, sync_playwright

sys.path.append(str(ROOT / "tests" / "support"))
from classes import hosted

_PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
CHOICES = {
    "flute": ["Carla"],
    "bonus-by-luck": ["Ann"] * 3 + ["Bo"] * 3,
    "bonus-by-merit": ["Ann"] * 4 + ["Bo"] * 2,
    "need-or-merit": ["Ann"] * 4 + ["Bo"],
    "need-or-luck": ["Ann"] + ["Bo"] * 4,
    "leaky-bucket": ["Town"] * 2 + ["Farm"] * 4,
    "grapefruit-and-avocado": ["Jones"] * 8 + ["Smith"] * 16,
    "herreiner-puppe-2": ["Cy", "Ann", "Bo", "Cy"],
    "herreiner-puppe-6": ["Ann", "Bo", "Bo", "Cy"],
    "herreiner-puppe-5": ["Bo", "Ann", "Ann", "Cy", "Cy", "Bo"],
}
"""Who gets each of the level's balls, in their order."""

# Each piece of text that is in view, or with `whole` on the page. A dialog hides what is under it.
_TEXTS = """(whole) => {
    const top = document.querySelector("dialog[open]") ?? document.body, bar = document.querySelector(".onward");
    const floor = whole ? Infinity : (bar?.getBoundingClientRect().top ?? innerHeight);
    const walker = document.createTreeWalker(top, NodeFilter.SHOW_TEXT), texts = [], range = document.createRange();
    while (walker.nextNode()) {
        const { parentElement: parent, textContent } = walker.currentNode;
        if (!parent.checkVisibility({ visibilityProperty: true }) || parent.closest(".unseen, title")) continue;
        range.selectNode(walker.currentNode);
        if (bar?.contains(parent) || range.getBoundingClientRect().top < floor) texts.push(textContent.trim());
    }
    return texts;
}"""


class Newcomer:
    def __init__(self, page: Page, on_screen: Callable[[Page], object]) -> None:
        self.page, self._on_screen, self.taps = page, on_screen, 0
        self.read: list[str] = []
        self.on_the_pages: list[str] = []
        self.shows: list[float] = []

    def tap(self, name: str, role: str = "button") -> None:
        self.page.get_by_role(role, name=name, exact=True).tap()
        self.taps += 1

    def look_at(self, selector: str, *, whole: bool = False) -> None:
        self.page.wait_for_selector(selector)
        self.page.evaluate("document.fonts.ready")
        self.read += self.page.evaluate(_TEXTS, whole)
        self.on_the_pages += self.page.evaluate(_TEXTS, True)
        self._on_screen(self.page)

    def play(self, owners: list[str]) -> None:
        self.look_at("#start:enabled")
        self.tap("Start")
        self.look_at("#deliver")
        self.page.wait_for_timeout(500)  # any sooner, a tap on the same spot would be half of a double tap
        while owners:
            takes_the_rest = len(owners) > 1 and len(set(owners)) == 1
            self.tap(f"All the rest: {owners[0]}" if takes_the_rest else owners[0])
            owners = [] if takes_the_rest else owners[1:]
        self.tap("Deliver")
        self.page.wait_for_selector("#skip")
        with self.page.expect_request(lambda request: request.is_navigation_request()):
            start = time.perf_counter()
        self.shows.append(time.perf_counter() - start)
        self.look_at("textarea")
        self.tap("Continue")
        self.look_at(".results")


def travel(folder: Path, on_screen: Callable[[Page], object] = lambda page: None) -> Newcomer:
    levels = itertools.chain.from_iterable(("--level", name) for name in CHOICES)
    with hosted(*levels, "-o", folder / "journey") as (_, address, _), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(**_PHONE)
        page.set_default_timeout(120_000)
        page.goto(address)
        player = Newcomer(page, on_screen)
        player.look_at("#name")
        page.locator("#name").fill("Newcomer")
        player.taps += 1
        player.tap("Join")
        player.look_at("#levels")
        page.locator("#levels .main").tap()
        player.taps += 1
        for number, owners in enumerate(CHOICES.values(), 1):
            player.play(owners)
            if number == len(CHOICES):
                player.tap("Your portrait", "link")
            else:
                player.tap("Next")
        player.look_at(".portrait", whole=True)
    return player


def _words(texts: list[str]) -> int:
    return sum(bool(re.search(r"[^\W\d]", word)) for text in texts for word in text.split())


def journey(folder: Path) -> Iterator[Result]:
    player = travel(folder)
    new, longest = _words(list(dict.fromkeys(player.read))), max(player.shows)
    yield "ten classics by touch, to the portrait", f"{player.taps} taps", "about 100", player.taps <= 110
    yield "… words in view, each text counted once", f"{new:,}", "about 1,200", new <= 1_320
    yield "… each text counted on every screen that shows it", f"{_words(player.read):,}", "", None
    yield "… each text once, with all that scrolling shows", f"{_words(list(set(player.on_the_pages))):,}", "", None
    yield "… the longest delivery on screen", f"{longest:.1f} s", "8 s or less", longest <= 8


PARTS = [journey]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in journey(Path(scratch)):
            print(*row[:3], sep=" | ")
