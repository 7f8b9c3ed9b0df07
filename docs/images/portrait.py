"""Redraw the picture of a simulated player's portrait. It needs Chromium."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import evenhand

ROOT = Path(__file__).parents[2]
sys.path += [str(ROOT / "tests" / "support"), str(ROOT / "benchmarks")]
from classes import Pupil, hosted  # noqa: E402
from journey import CHOICES  # noqa: E402

if __name__ == "__main__":
    levels = [word for name in CHOICES for word in ("--level", name)]
    with (
        tempfile.TemporaryDirectory() as folder,
        hosted(*levels, "-o", folder) as (_, address, _),
        sync_playwright() as playwright,
    ):
        pupil = Pupil(address, "Bot")
        for number, (name, owners) in enumerate(CHOICES.items()):
            balls = [resource.name for resource in evenhand.load_level(name).resources]
            pupil.play(number, zip(balls, owners, strict=True))
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 1200, "height": 900}, extra_http_headers={"Cookie": pupil.cookie}
        )
        page.goto(f"{address}portrait", wait_until="networkidle")
        bottom = page.locator(".onward").bounding_box()["y"]
        page.screenshot(path=Path(__file__).with_suffix(".png"), clip={"x": 0, "y": 0, "width": 1200, "height": bottom})
