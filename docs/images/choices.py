"""Redraw choices.svg, from the published figures that the level holds."""

import shutil
import tempfile
from pathlib import Path

import evenhand

LEVEL = evenhand.load_level("bonus-by-merit")

rows = []
for sample in LEVEL.published:
    people, _, country = sample["who"].partition(" adults in ")
    for choice in sample["choices"]:
        row = {"country": country.removeprefix("the "), "Ann": 0, "Bo": 0, **choice["gives"]}
        rows += [row] * round(choice["share"] * int(people))
with tempfile.TemporaryDirectory() as folder:
    evenhand.score_logs(rows, level=LEVEL, by="country", figures=folder)
    shutil.copy(Path(folder, "01-principles-on-bonus-by-merit.svg"), Path(__file__).with_suffix(".svg"))
