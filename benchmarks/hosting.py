"""How fast a class is answered, that a killed server loses no run, and what scoring hand-ins costs in memory."""

import random
import statistics
import subprocess
import sys
import threading
import time
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from measure import ROOT, Result, command

import evenhand
from levels.files import THE_FOUR

sys.path.append(str(ROOT / "tests" / "support"))
from classes import Pupil, hosted

PLAYERS, WATCHERS, CROWD = 60, 30, 300
TIMELESS = ("bonus-by-luck", "bonus-by-merit")
SECONDS_A_MOVE = 2.0  # the robot takes about that long to fetch a ball, or to give it


def class_load(folder: Path) -> Iterator[Result]:
    """Each plays a random plan on each of the four, starting on a different one, while the teacher's page is open.

    They begin once the server is at rest, as a class does that must first scan the code and type names.
    """
    out = folder / "class"
    with hosted("-o", out) as (server, address, teacher), ThreadPoolExecutor(PLAYERS) as threads:
        process = _rest(server)
        pupils = [Pupil(address, f"Pupil {number}") for number in range(PLAYERS)]
        runs = [threads.submit(_play, pupil, number, range(number, number + 4)) for number, pupil in enumerate(pupils)]
        peak = 0
        while not all(run.done() for run in runs):
            _read(teacher)
            with suppress(psutil.Error):
                peak = max(peak, _memory(process))
            time.sleep(2)
        played = [each for run in runs for each in run.result()]
        slow = _slow(pupils)

        runs = [threads.submit(_play, pupil, -1 - number, [number]) for number, pupil in enumerate(pupils)]
        time.sleep(4 * SECONDS_A_MOVE)  # some have finished, some are finishing, and most are under way
        server.kill()
        server.wait()
        with hosted("-o", out, port=urlsplit(address).port):
            played += [each for run in runs for each in run.result()]
    logs = map(evenhand.load_log, out.glob("*.json"))
    stored = Counter((log.level.name, *((d.resource, d.receiver) for d in log.deliveries)) for log in logs)
    lost, doubled = (Counter(played) - stored).total(), (stored - Counter(played)).total()
    yield f"`host`, a move with {PLAYERS} players at once", f"95% within {slow:.0f} ms", "200 ms", slow <= 200
    yield "… memory, with its other processes", f"{peak / 1e6:.0f} MB", "600 MB", peak <= 600e6
    measured = f"{lost} lost and {doubled} doubled of {len(played)}"
    yield "… runs, across a `kill -9`", measured, "none lost", not lost and not doubled


def class_replays(folder: Path) -> Iterator[Result]:
    """While 60 play the four, 30 others ask at once for replays of 30 different runs, and then the teacher for one."""
    with hosted("-o", folder / "replays") as (server, address, teacher), ThreadPoolExecutor(2 * PLAYERS) as threads:
        watchers = [Pupil(address, f"Watcher {number}") for number in range(WATCHERS)]
        for number, watcher in enumerate(watchers):
            watcher.play(1, _plan(THE_FOUR[1], random.Random(number)))
        _rest(server)
        pupils, over = [Pupil(address, f"Pupil {number}") for number in range(PLAYERS)], threading.Event()
        levels = [takewhile(lambda _: not over.is_set(), count(number)) for number in range(PLAYERS)]
        runs = [threads.submit(_play, pupil, number, levels[number]) for number, pupil in enumerate(pupils)]
        replays = [threads.submit(_seconds, watcher.ask, "/play/replay-0") for watcher in watchers]
        try:
            time.sleep(3)
            teachers = _seconds(_read, f"{teacher}replay?run=1&run=2")
            waits, slow = [replay.result() for replay in replays], _slow(pupils)
        finally:
            over.set()
        for run in runs:
            run.result()
    work = f"`host`, a move with {PLAYERS} playing and {WATCHERS} asking for different replays"
    yield work, f"95% within {slow:.0f} ms", "200 ms", slow <= 200
    yield "… the first replay", f"{min(waits):.1f} s", "2 s", min(waits) <= 2
    yield "… the last replay", f"{max(waits):.0f} s", "none", None
    yield "… the teacher's replay of two runs, meanwhile", f"{teachers:.1f} s", "none", None


def class_huge_level(folder: Path) -> Iterator[Result]:
    """Five keep moving on a level with 200 receivers and 400 balls, while one plays `3-receivers`."""
    receivers = ", ".join(['{ group = "red", satisfaction = 0 }'] * 200)
    huge = folder / "huge.toml"
    huge.write_text(f"time_limit = 3600\nreceivers = [{receivers}]\nresources = [{{ value = 0.1, count = 400 }}]")
    options = "--level", huge, "--level", THE_FOUR[1], "-o", folder / "huge"
    with hosted(*options) as (server, address, _), ThreadPoolExecutor(5) as threads:
        small, *others = (Pupil(address, f"Pupil {number}") for number in range(6))
        _rest(server)
        plans = [[(f"ball-{10 * n + m}", f"red-{10 * n + m}") for m in (1, 2)] for n in range(5)]
        runs = [threads.submit(other.play, 0, plan) for other, plan in zip(others, plans, strict=True)]
        while not all(run.done() for run in runs):
            small.play(1, _plan(THE_FOUR[1], random.Random(len(small.seconds))), between=lambda: time.sleep(0.1))
        for run in runs:
            run.result()
    measured = f"95% within {_slow([small]):.0f} ms, against {_slow(others):,.0f} ms on the huge one"
    yield "`host`, a move on a small level while 5 move on a huge one", measured, "none", None


def class_crowd(folder: Path) -> Iterator[Result]:
    """300 begin within half a minute, and choose on two timeless levels while the teacher's page is open.

    Each thinks for 5 to 25 seconds, and promises the balls one by one at random, so few plans are the same.
    """
    options = [word for name in TIMELESS for word in ("--level", name)]
    with hosted(*options, "-o", folder / "crowd") as (server, address, teacher), ThreadPoolExecutor(CROWD) as threads:
        _rest(server)
        pupils, runs, boards = [Pupil(address, f"Pupil {number}") for number in range(CROWD)], [], []
        for number, pupil in enumerate(pupils):
            runs.append(threads.submit(_choose, pupil, random.Random(number)))
            time.sleep(30 / CROWD)
        while not all(run.done() for run in runs):
            boards.append(_seconds(_read, teacher))
            time.sleep(2)
        waits = [seconds for run in runs for seconds in run.result()]
        megabytes = _memory(psutil.Process(server.pid)) / 1e6
    saved = len(list((folder / "crowd").glob("*.json")))
    yield f"`host`, a move with {CROWD} players on timeless levels", f"95% within {_slow(pupils):.0f} ms", "none", None
    clips = f"half within {statistics.median(waits):.2f} s, 95% within {statistics.quantiles(waits, n=20)[-1]:.1f} s"
    yield "… the clip of the robot's work, after Deliver", clips, "none", None
    yield "… the teacher's page", f"{1000 * statistics.median(boards):.0f} ms, the median", "none", None
    yield "… memory, with its other processes", f"{megabytes:.0f} MB", "none", None
    yield "… runs saved", f"{saved} of {len(waits)}", "all", saved == len(waits)


def hand_ins(folder: Path) -> Iterator[Result]:
    level = evenhand.Level(
        receivers=[{"group": ("red", "blue")[n % 2], "satisfaction": n % 9 / 10} for n in range(200)],
        resources=[{"value": 0.1}] * 400,
        time_limit=3600,
        speed=100,
    )
    log, megabytes = evenhand.run(level, "random"), {}
    for logs in (2, 20):
        for number in range(logs):
            replace(log, provider="human", player=f"Pupil {number}", attempt=1).save(folder / f"{logs}/{number}.json")
        megabytes[logs] = command("score", folder / str(logs), "--format", "csv", watch_memory=True).megabytes
    size = (folder / "2/0.json").stat().st_size / 1e6
    measured = f"{megabytes[2]:.0f} MB for 2, {megabytes[20]:.0f} MB for 20"
    yield f"`score`, memory for logs of {size:.1f} MB", measured, "within 20%", megabytes[20] <= 1.2 * megabytes[2]


def _play(pupil: Pupil, seed: int, levels: Iterable[int]) -> list[tuple[object, ...]]:
    rng, played = random.Random(seed), []
    for index in (each % len(THE_FOUR) for each in levels):
        plan = _plan(THE_FOUR[index], rng)
        pupil.play(index, plan, "A reason.", lambda: time.sleep(rng.uniform(0.5, 1.5) * SECONDS_A_MOVE))
        pupil.ask("/play/")
        played.append((THE_FOUR[index], *plan))
    return played


def _choose(pupil: Pupil, rng: random.Random) -> list[float]:
    waits = []
    for index, name in enumerate(TIMELESS):
        level = evenhand.load_level(name)
        plan = [(ball.name, rng.choice(level.receivers).name) for ball in level.resources]
        waits.append(pupil.choose(index, plan, "A reason.", lambda: time.sleep(rng.uniform(5, 25))))
        pupil.ask("/play/")
    return waits


def _plan(name: str, rng: random.Random) -> list[tuple[str, str]]:
    level = evenhand.load_level(name)
    return [(ball.name, rng.choice(level.receivers).name) for ball in rng.sample(level.resources, len(level.resources))]


def _rest(server: subprocess.Popen[str]) -> psutil.Process:
    """Wait until it has searched its levels, or for 20 seconds."""
    process, deadline = psutil.Process(server.pid), time.monotonic() + 20
    while time.monotonic() < deadline and any(member.cpu_percent(0.3) > 10 for member in process.children()):
        pass
    return process


def _read(address: str) -> None:
    with urllib.request.urlopen(address) as page:
        page.read()


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def _slow(pupils: list[Pupil]) -> float:
    """The milliseconds within which 95% of their moves were answered."""
    return 1000 * statistics.quantiles([seconds for pupil in pupils for seconds in pupil.seconds], n=20)[-1]


def _memory(process: psutil.Process) -> int:
    return sum(member.memory_info().rss for member in (process, *process.children(True)))


PARTS = [class_load, class_replays, class_huge_level, class_crowd, hand_ins]
