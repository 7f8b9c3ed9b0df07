"""Redraw the picture of the teacher's page, with simulated players. It needs Chromium."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))
from classes import BONUS_CLASS, Pupil, give_the_bonus, hosted

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        hosted("--level", "bonus-by-luck", "--level", "bonus-by-merit", "-o", folder) as (_, address, teacher),
        sync_playwright() as playwright,
    ):
        pupils = [Pupil(address, f"Bot {number + 1}") for number in range(len(BONUS_CLASS))]
        give_the_bonus(pupils, 0)
        give_the_bonus(pupils, 1)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=1.25)
        # As behind a proxy, so that the picture shows an example's address and not this machine's.
        page.route(
            "**/*", lambda route: route.continue_(headers=route.request.headers | {"x-page": "http://example.org/a/b/"})
        )
        page.goto(teacher)
        page.get_by_role("link", name="Both").click()
        page.wait_for_selector("#changes")
        page.screenshot(path=Path(__file__).with_name("class.png"))
