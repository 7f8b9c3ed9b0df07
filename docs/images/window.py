"""Redraw the manual's pictures of the window. It needs Xvfb and xdotool."""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests" / "support"))
from desktop import SteppedWindow, virtual_screen

HERE = Path(__file__).parent
SCENES = {
    "choosing": ("grapefruit-and-avocado", *["Jones"] * 8, "avocado-1", "Smith", "Smith"),
    "playing": ("minority", "ball-4", "red-1", "ball-3", "blue-1", "ball-1", "red-4"),
    "results": ("bonus-by-merit", *["Ann"] * 4, "All the rest: Bo", "Deliver", "Skip"),
}
OPTIONS = "--player", "student-7", "--renderer", "gl"

for name, (level, *clicks) in SCENES.items():
    with (
        virtual_screen() as screen,
        tempfile.TemporaryDirectory() as folder,
        SteppedWindow(screen, folder, "play", level, *OPTIONS, HOME=folder) as window,
    ):
        for control in ("Start", *clicks):
            window.click(control)
        window.xdotool("mousemove", "--window", window.id, 2, 2)
        if name == "playing":
            window.until(lambda state: state["run"]["delivered"] and state["run"]["carried"])
            window.frames(12)
        window.picture().save(HERE / f"{name}.png", optimize=True)
