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

WIDTH = 640  # just enough for two columns, so that the words can be read in a small picture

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
            viewport={"width": WIDTH, "height": 900}, device_scale_factor=2, extra_http_headers={"Cookie": pupil.cookie}
        )
        page.goto(f"{address}portrait", wait_until="networkidle")
        title, rows = (page.locator(selector).bounding_box() for selector in ("h1", ".facets section >> nth=0"))
        top, bottom = title["y"] - 14, rows["y"] + rows["height"] + 14
        page.screenshot(
            path=Path(__file__).with_suffix(".png"),
            clip={"x": 8, "y": top, "width": WIDTH - 16, "height": bottom - top},
        )
