"""Redraw the manual's pictures, but for the survey's. Those of the game need Xvfb and xdotool."""

import shutil
import sys
import tempfile
from pathlib import Path

import evenhand

sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))
from desktop import Window, virtual_screen

HERE = Path(__file__).parent
PLAY = "play", "minority", "--player", "student-7", "--renderer", "gl"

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

with (
    virtual_screen() as screen,
    tempfile.TemporaryDirectory(prefix="class-") as folder,
    Window(screen, folder, *PLAY, HOME=folder) as window,
):
    for name in ("Start", "ball-4", "red-1", "ball-3"):
        window.click(name)
    window.until(lambda state: state["run"]["delivered"] and state["run"]["carried"])
    window.xdotool("mousemove", "--window", window.id, 2, 2, "keydown", "w")
    window.until(lambda state: state["run"]["offer"] and state["run"]["offer"][0] == "hand-over")
    window.xdotool("keyup", "w")
    window.picture().save(HERE / "playing.png")
    window.press("r")
    for name in ("ball-4", "red-1", "ball-3", "blue-1", "ball-1", "red-4", "ball-2", "red-4"):
        window.click(name)
    window.says("The best plan")
    window.frames(80)
    window.picture().save(HERE / "results.png")
