"""The game in a real window under Xvfb, worked through the tests' own means."""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import psutil
from measure import Result

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from desktop import Window, virtual_screen

_SIZE = ("--size", "1280x720", "--renderer", "software")


def game(folder: Path) -> Iterator[Result]:
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        yield "The game", "skipped: it needs Xvfb and xdotool", "", None
        return
    with virtual_screen() as screen:
        starts = []
        for _ in range(3):
            began, window = time.perf_counter(), Window(screen, folder, "play", *_SIZE)
            window.at("Title")
            starts.append(time.perf_counter() - began)
            with window:
                window.close()
        start = statistics.median(starts)
        yield "From `evenhand` to the title", f"{start:.2f} s", "under 2.5 s", start < 2.5
        with Window(screen, folder, "play", "5-receivers", *_SIZE) as window:
            window.press("Return")
            rate, how = _frame_rate(window)
            met = rate >= 30 and window.state["quality"][0] > 1
            yield "Playing at 720p, following camera", f"{rate:.0f} frames a second, {how}", "30, smooth", met
            window.press("r", "Return", "c")
            rate, how = _frame_rate(window)
            met = rate >= 30 and window.state["quality"][1] >= 0.75
            yield "… chase camera", f"{rate:.0f} frames a second, {how}", "30 at 75%", met
            window.press("c")
            samples = list(_restarts(window, 60))[9:]
            # The first picture at another quality takes buffers that are kept for the next, which is no leak.
            grown = sum(now - before for (was, before), (quality, now) in pairwise(samples) if quality == was)
            measured = f"{samples[0][1]:.0f} MB, then {samples[-1][1]:.0f} MB; {grown:+.0f} MB at unchanged quality"
            yield "Memory over 50 restarts", measured, "flat (within 3%)", grown < 0.03 * samples[0][1]


def _frame_rate(window: Window) -> tuple[float, str]:
    """The median while walking round and round for 15 seconds, and the quality that it settled on."""
    times = window.folder / "frames.spy"
    first = len(times.read_text().split())
    for key in "wdsa" * 3:
        window.xdotool("keydown", key)
        time.sleep(1.25)
        window.xdotool("keyup", key)
    samples, scale = window.state["quality"]
    how = f"{samples * samples} samples a pixel" if samples > 1 else f"figures unsmoothed at {scale:.0%} of the size"
    return 1 / statistics.median(map(float, times.read_text().split()[first:])), how


def _restarts(window: Window, count: int) -> Iterator[tuple[object, float]]:
    """The picture's quality and the megabytes after each. Every fifth run is finished and retried from its results."""
    for number in range(1, count + 1):
        window.click("ball-1")
        if number % 5 == 0:
            window.press("Return", "Return")
            window.at("Results")
            window.press("r")
        else:
            window.press("r", "Return")
        window.until(lambda state: state["run"] and not state["run"]["tick"])
        yield window.state["quality"], psutil.Process(window.process.pid).memory_info().rss / 1e6


PARTS = [game]

if __name__ == "__main__":  # `python benchmarks/playing.py 500` prints the memory after each of that many restarts
    with (
        virtual_screen() as display,
        tempfile.TemporaryDirectory() as home,
        Window(display, home, "play", "5-receivers", *_SIZE) as game_window,
    ):
        game_window.press("Return")
        for restart, (picture, megabytes) in enumerate(_restarts(game_window, int(sys.argv[1])), 1):
            print(f"{restart}\t{megabytes:.1f} MB\tquality {picture}", flush=True)
