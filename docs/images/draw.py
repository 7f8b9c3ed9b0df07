"""Redraw the manual's pictures of recorded runs and plots."""

import shutil
import tempfile
from pathlib import Path

import evenhand

HERE = Path(__file__).parent

five = evenhand.run("5-receivers", "neediest-first")
evenhand.record(five, HERE / "follow.png", at=12)
evenhand.record(five, HERE / "overview.png", at=0, camera="overview", plain=True, size=(800, 450))
evenhand.record(five, HERE / "chase.png", at=6.6, camera="chase", size=(800, 450))
evenhand.record(evenhand.run("herreiner-puppe-2", "best:envy"), HERE / "tastes.png", at=1.3, size=(960, 540))

evenhand.record(five, HERE / "run.gif", size=(960, 540), fps=15, camera="overview")

two = [evenhand.run("herreiner-puppe-2", name) for name in ("best:gc", "best:envy")]
evenhand.record(two, HERE / "side-by-side.png")

groups = ["red", "blue", "green", "pink", "maroon"]
crowd = evenhand.Level(
    name="crowd",
    receivers=[{"group": groups[index % 5], "satisfaction": index * 7 % 11 / 10} for index in range(40)],
    resources=[{"value": value / 10} for value in range(3, 10)],
)
evenhand.record(evenhand.run(crowd, "neediest-first"), HERE / "crowd.png", at=3)

with tempfile.TemporaryDirectory() as figures:
    evenhand.compare("5-receivers", jobs=1, figures=figures)
    shutil.copy(next(Path(figures).glob("??-*against-mean*.svg")), HERE / "plans.svg")
