"""The real game in a real window, worked by real keys and clicks."""

import math
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import imageio.v2 as imageio
import numpy as np
import pytest
from desktop import SteppedWindow as Window
from desktop import virtual_screen

import evenhand
from evenhand.window.settings import read_settings

SMALL = ("--size", "640x400")
REPEATS_AFTER = 0.8  # seconds that X needs to repeat a held key
QUICK = """
time_limit = 600
speed = 6
receivers = [{ group = "red", satisfaction = 0.1 }, { group = "blue", satisfaction = 0.5 }]
resources = [{ value = 0.5 }]
"""


@pytest.fixture(scope="module")
def screen():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")) and not os.environ.get("CI"):
        pytest.skip("needs Xvfb and xdotool")
    with virtual_screen() as name:
        yield name


def logs():
    return sorted(map(evenhand.load_log, Path("runs").glob("*.json")), key=lambda log: (log.trial, log.attempt))


def walk_and_act(window, place, offer, keys):
    """Hold whichever keys point towards a place until the action is on offer, then take it."""
    held = set()
    while (run := window.until(lambda state: state["run"])["run"])["offer"] != offer or held:
        across, up = np.subtract(place, run["position"])
        ways = zip(keys, (up, -across, -up, across), strict=True)
        wanted = set() if run["offer"] == offer else {key for key, far in ways if far > 0.38 * math.hypot(across, up)}
        for verb, changed in (("keyup", held - wanted), ("keydown", wanted - held)):
            if changed:
                window.xdotool(verb, *changed)
        held = wanted
        window.frames(1 if held else 3)
    window.press("space")


def test_from_the_title_through_a_level_by_keyboard(screen, tmp_path):
    level = evenhand.load_level("2-receivers")
    with Window(screen, tmp_path, "play", *SMALL) as window:
        window.press("Right", "Return")
        window.type("Group 7x")
        window.press("BackSpace", "Return", "Left", "Return")
        window.at("Choose a level")
        window.press("Right", "Right", "Return")
        window.at("Briefing")
        window.press("Return")
        assert window.says("Click a ball")["run"]["tick"] == 0
        ways = ("w", "a", "s", "d"), ("Up", "Left", "Down", "Right")
        for ball, receiver, keys in zip(level.resources[::-1], level.receivers, ways, strict=True):
            walk_and_act(window, ball.position, ["pick-up", ball.name], keys)
            walk_and_act(window, receiver.position, ["hand-over", receiver.name], keys)
        window.at("Results")
        (path,) = Path("runs").iterdir()
        assert window.says(path.name) and window.says("The best plan reaches 0.98")
        window.press("1")
        window.at("Watching best for the worst-off")
        window.press("Escape", "n")
        window.says("Three people")
        assert {"pick-up", "delivery"} <= set(window.state["sounds"])
        assert window.close() == 0 and window.messages == f"Wrote {path}\n"
    (log,) = logs()
    assert (log.provider, log.player, log.attempt, log.ended) == ("human", "Group 7", 1, "delivered-all")
    assert [d.receiver for d in log.deliveries] == [r.name for r in level.receivers]
    assert tomllib.loads(Path("config/evenhand/progress.toml").read_text())["records"][0]["stars"] >= 2
    evenhand.record(path, "mine.mp4", size=(160, 90), fps=2, draft=True)
    assert imageio.get_reader("mine.mp4").count_frames() == math.ceil(2 * log.duration) + 6


def test_from_the_title_through_ones_own_level_by_mouse_with_opengl(screen, tmp_path, write):
    write("quick.toml", QUICK)
    write("broken.toml", QUICK.replace("speed", "sped"))
    write("pyproject.toml", "[project]")
    with Window(screen, tmp_path, "play", *SMALL, "--renderer", "gl", "--player", "Zoë") as window:
        for name in ("Play", "Your own"):
            window.click(name)
        assert "row 2" not in window.says("Did you mean 'speed'?")["controls"]
        for name in ("row 1", "Start", "red-1"):
            window.click(name)
        x, y = window.says("Click a ball first")["run"]["pixels"]["blue-1"]
        red, _, blue = np.median(window.picture().crop((x - 12, y, x + 12, y + 14)), axis=(0, 1))
        assert blue > red + 50
        for name in ("ball-1", "red-1", "Save video"):
            window.click(name)
        assert window.close() == 0
    (row,) = evenhand.score_logs("runs")
    assert (row["player"], row["level"]) == ("Zoë", "quick") and row["min"] == pytest.approx(0.49, abs=0.01)
    with imageio.get_reader(Path(row["log"]).with_suffix(".mp4")) as video:
        assert video.get_meta_data()["size"] == (1280, 720)


def test_keys_go_by_position_and_losing_focus_pauses_and_lets_go_of_them(tmp_path, screen):
    with virtual_screen() as french:
        subprocess.run(["setxkbmap", "-display", french, "fr"], check=True)
        with Window(french, tmp_path, "play", "5-receivers", *SMALL) as window:
            window.press("Return")
            start = window.says("Z Q S D")["run"]["position"]
            window.xdotool("keydown", "z")
            window.until(lambda state: state["run"]["position"][1] > start[1] + 0.3)
            window.lose_focus()
            window.at("Paused")
            window.xdotool("keyup", "z", "windowfocus", "--sync", window.id)
            before, after = window.press("Escape")["run"], window.settle()["run"]
            assert before["position"] == after["position"] and after["position"][0] == start[0]
            window.press("c")
            window.xdotool("keydown", "e")
            window.until(lambda state: state["run"]["heading"] < -20)
            window.xdotool("keyup", "e")
            assert window.press("r")["title"] == "Start again?" and window.press("Escape")["run"]["tick"]
            assert window.press("r", "Return")["run"]["tick"] == 0
            assert window.resize(500, 700)["controls"]["Pause"][1] > 650
            window.press("s")
            assert window.close() == 0 and window.messages == ""
    assert not Path("runs").exists()


def test_a_held_key_acts_once_and_the_time_runs_out_with_a_warning(screen, tmp_path, write):
    write(
        "quick.toml",
        QUICK.replace("600", "2.5\nstart = [0, 0]").replace("value = 0.5", "value = 0.5, position = [1, 0]"),
    )
    with Window(screen, tmp_path, "play", "quick.toml", *SMALL) as window:
        window.press("Return")
        window.xdotool("keydown", "space", "sleep", REPEATS_AFTER)
        assert "warning" in window.at("The end")["sounds"]
        assert window.close() == 0
    (log,) = logs()
    assert log.ended == "time-up" and [pose.action for pose in log.track] == ["pick-up", "stand", "stand"]


def test_an_experiment_shows_no_scores_and_goes_on_after_a_crash(screen, tmp_path, write):
    write("design/quick.toml", f'description = "They drew lots."{QUICK}')
    write("design/pilot.toml", 'levels = ["quick.toml", "scarce"]\nquestion = "Why?"')
    command = ("play", "--experiment", "design/pilot.toml", "--player", "P 01", *SMALL)
    with Window(screen, tmp_path, *command) as window:
        assert window.press("Return", "Return", "Return")["title"] == "Playing"
        window.press("w", "Return", "Return")
        assert "They drew lots." in window.says("Round 1 of 2")["texts"]
        assert not {"Restart", "Camera"} & set(window.press("Return")["controls"])
        window.click("ball-1")
        assert not [text for text in window.click("red-1")["texts"] if "0.5" in text or "red" in text]
        window.at("The end")
        window.process.kill()
    with Window(screen, tmp_path, *command) as window:
        assert window.press("Return", "Return")["title"] == "Your strategy"
        window.type("=least, first")
        window.press("Return", "Return")
        window.xdotool("keydown", "w", "sleep", REPEATS_AFTER)
        window.frames(2)
        window.press("Return", "Return")
        window.at("Your strategy")
        window.frames(20)
        window.xdotool("keyup", "w")
        window.settle()
        window.type("no idea")
        assert window.close() == 0
    rows = sorted(evenhand.score_logs("runs"), key=lambda row: row["trial"])
    assert [(row["level"], row["answer"]) for row in rows] == [
        ("practice", None),
        ("quick", "=least, first"),
        ("scarce", "no idea"),
    ]
    assert {(row["player"], row["experiment"], row["cues"]) for row in rows} == {("P 01", "pilot", "plain")}
    assert not Path("config/evenhand/progress.toml").exists()


def test_choosing_first_is_quick_can_be_undone_and_ends_in_a_portrait(screen, tmp_path):
    with Window(screen, tmp_path, "play", "grapefruit-and-avocado", *SMALL, "--player", "Ada") as window:
        assert not [text for text in window.state["texts"] if "star" in text or "Seconds" in text]
        for name in ("Start", "avocado-12", "Jones"):
            window.click(name)
        assert window.state["run"]["promised"] == [["avocado-12", "Jones"]]
        assert window.click("Take back avocado-12 from Jones")["run"]["promised"] == []
        assert window.press("t")["title"] == "Briefing"
        for name in ("Keep playing", "grapefruit-1", *["Jones"] * 8, "All the rest: Smith", "Deliver"):
            window.click(name)
        (log,) = logs()  # while the robot is still at work
        assert window.state["title"] == "Delivering" and window.click("Skip")["title"] == "Results"
        assert {"You followed", "Help the worst-off"} <= set(window.state["texts"])
        assert "Your portrait" not in window.state["controls"] and "star" not in window.frames(20)["sounds"]
        assert window.click("Do the most good")["title"] == "Watching Do the most good"
    assert log.allocation["Jones"] == [f"grapefruit-{number}" for number in range(1, 9)]
    assert log.choose_first and log.thinking_seconds > 1 and log.ended == "delivered-all"

    with Window(screen, tmp_path, "play", "bonus-by-luck", *SMALL, "-o", "elsewhere") as window:
        for name in ("Start", "All the rest: Ann", "Deliver", "Skip", "Retry", "Bo"):
            window.click(name)
        assert window.press("Return")["title"] == "Deliver now?" and window.says("undelivered: 5")
        assert window.press("Return", "Return")["title"] == "Results"
        for name in ("Next level", "Start", "All the rest: Ann", "Deliver", "Skip"):
            window.click(name)
        assert window.says("adults in Norway chose as you did")
        assert window.click("Next level")["title"] == "Your portrait"
        assert window.says("Your first tries on 3 levels") and window.says("you chose the same")


def test_with_the_keys_time_cannot_run_out_on_a_timeless_level(screen, tmp_path, write):
    write("still.toml", QUICK.replace("600", "3\ndecay = 0"))
    write("e.toml", 'levels = ["still.toml"]\npractice = "still.toml"\nchoose_first = true')
    level = evenhand.load_level("still.toml")
    with Window(screen, tmp_path, "play", "--experiment", "e.toml", "--player", "P1", *SMALL) as window:
        window.press("Return", "Return")
        walk_and_act(window, level.resources[0].position, ["pick-up", "ball-1"], "wasd")
        window.until(lambda state: state["run"]["tick"] > 4 * 60)
        walk_and_act(window, level.receivers[0].position, ["hand-over", "red-1"], "wasd")
        window.at("The end")
    (log,) = logs()
    assert (log.ended, log.choose_first, log.deliveries[0].receiver) == ("delivered-all", True, "red-1")
    assert log.duration < 3 < log.thinking_seconds


def test_queued_pairs_can_be_cancelled_and_are_delivered_before_the_end(screen, tmp_path, write):
    write(
        "slow.toml",
        QUICK.replace("speed = 6", "speed = 2").replace(
            "{ value = 0.5 }", "{ value = 0.5 }, { value = 0.2 }, { value = 0.1 }"
        ),
    )
    with Window(screen, tmp_path, "play", "slow.toml", *SMALL) as window:
        for name in (
            "Start",
            "ball-1",
            "red-1",
            "ball-2",
            "blue-1",
            "ball-3",
            "blue-1",
            "Take back ball-2 from blue-1",
        ):
            window.click(name)
        window.click("I am done")
        window.click("Deliver them first")
        window.at("The end")
    (log,) = logs()
    assert (log.ended, log.allocation) == ("stopped", {"red-1": ["ball-1"], "blue-1": ["ball-3"]})


def test_watching_steps_between_deliveries_and_shows_the_videos_picture(screen, tmp_path):
    log = evenhand.run("3-receivers", "favour:blue")
    with Window(screen, tmp_path, "watch", "3-receivers", "favour:blue", "--plain", "--size", "1040x720") as window:
        window.press("space", *["Left"] * 5, "Right", "Right")
        window.says(f"{log.deliveries[1].time:.1f} / ")
        shown = np.asarray(window.picture(), int)[:620]
        window.click("timeline")
        window.says(f"{log.duration / 2:.1f} / ")
        window.press("Up", "space")
        window.says("Again")
        assert window.close() == 0
    filmed = imageio.imread(evenhand.record(log, "still.png", at=log.deliveries[1].time, size=(1040, 620), plain=True))
    assert np.abs(shown - filmed).mean() < 5


def test_a_held_key_repeats_a_mouse_moves_no_camera_and_the_chase_is_remembered(screen, tmp_path, write):
    write("quick.toml", QUICK.replace("{ value = 0.5 }", "{ value = 0.5 }, { value = 0.2 }"))
    with Window(screen, tmp_path, "play", *SMALL) as window:
        window.click("Name")
        window.type("Annabella")
        window.xdotool("keydown", "BackSpace")
        window.until(lambda state: "|" in state["texts"])
        window.xdotool("keyup", "BackSpace")
        for name in ("Cancel", "Play", "Your own", "row 0"):
            window.click(name)
        before = window.click("Start")["run"]["pixels"]["ball-2"]
        for name in ("ball-1", "red-1"):
            window.click(name)
        assert window.until(lambda state: state["run"]["delivered"])["run"]["pixels"]["ball-2"] == before
        window.press("c")
        window.xdotool("keydown", "q")
        window.until(lambda state: state["run"]["heading"] > 40)
        window.xdotool("keyup", "q")
        window.settle()
        restarted = window.press("r", "Return")["run"]
        assert restarted["heading"] == 0
    with Window(screen, tmp_path, "play", "quick.toml", *SMALL) as window:
        assert window.press("Return")["run"]["pixels"]["red-1"] == pytest.approx(restarted["pixels"]["red-1"], abs=1)
        assert window.says("Zoom")


def test_a_level_with_a_story_is_played_through_an_arrival_to_its_afterword(screen, tmp_path, write):
    story = 'title = "Late figs"\ngoal = "envy"\nafterword = "So it goes."\nfull_time = true'
    level = QUICK.replace("value = 0.5", 'value = 0.5, kind = "fig", arrives = 200')
    write("late.toml", story + level.replace("0.1 }", "0.1, worth = { fig = 0 } }"))
    with Window(screen, tmp_path, "play", "late.toml", *SMALL) as window:
        assert window.says("Late figs") and window.says("how little anybody envies")
        window.press("Return", "f")
        for name in ("fig-1", "blue-1"):
            window.until(lambda state: state["run"]["tick"] >= 200 * 60)
            window.click(name)
        assert window.says("So it goes.") and window.says("Envy: you reached 0.00")
        window.until(lambda state: state["sounds"].count("star") == 3)
    (log,) = logs()
    assert (log.ended, log.duration, log.deliveries[0].value) == ("time-up", 600, 0.5)


@pytest.mark.parametrize("renderer", ["software", "gl"])
def test_several_logs_are_watched_side_by_side_as_in_their_video(screen, tmp_path, renderer):
    runs = [evenhand.run(level, "favour:blue") for level in ("2-receivers", "5-receivers")]
    for number, run in enumerate(runs):
        run.save(f"{number}.json")
    options = "--size", "1040x720", "--renderer", renderer
    with Window(screen, tmp_path, "watch", "0.json", "1.json", *options) as window:
        window.press("space", *["Right"] * 8)
        window.says(f"{runs[1].duration:.1f} / {runs[1].duration:.1f}")
        shown = np.asarray(window.picture(), int)[:620]
    filmed = imageio.imread(evenhand.record(runs, "still.png", size=(1040, 620)))
    assert np.abs(shown - filmed).mean() < 6


def test_watched_logs_of_one_strategy_are_told_apart_by_their_files(screen, tmp_path):
    for seed, name in enumerate(("first", "second")):
        evenhand.run("2-receivers", "random", seed=seed).save(f"{name}.json")
    with Window(screen, tmp_path, "watch", "first.json", "second.json", "--size", "520x360") as window:
        assert window.state["title"] == "Watching first, second"


AS_ON = """
import importlib, sys, evenhand.window.app
real, sys.platform = sys.platform, {!r}
importlib.reload(evenhand.window.app)  # this module alone, since Panda3D and the others need the truth
sys.platform = real
"""


@pytest.mark.parametrize(("platform", "key", "other"), [("linux", "F11", "F10"), ("darwin", "F10", "F11")])
def test_full_screen_has_a_key_that_the_system_leaves_us(screen, tmp_path, write, platform, key, other):
    stand_in = write("stand-in/sitecustomize.py", AS_ON.format(platform))
    with Window(screen, tmp_path, "play", *SMALL, PYTHONPATH=str(stand_in.parent)) as window:
        window.click("Settings")
        window.says(f"{key} switches it too.")
        window.press(other)
        assert not read_settings().full_screen
        window.press(key)
        window.until(lambda state: state["size"] == [1920, 1080])
        assert read_settings().full_screen


LAST_FRAME = """
import os
from panda3d.core import LColor
from PIL import ImageGrab
from evenhand.window.display import Display

display = Display((320, 240), "software", full_screen=False)
display.window.set_clear_color_active(True)
for colour in [(1, 0, 0, 1)] * 5 + [(0, 0, 1, 1)]:
    display.window.set_clear_color(LColor(*colour))
    display.draw("", more_to_come=True)
display.listen()
display.window.get_pointer(0)  # the X server answers once it has done all that came before
x, y = display.window.get_properties().origin
print(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).getpixel((x + 160, y + 120))[:3])
display.close()
"""


def test_the_last_frame_of_a_movement_shows_although_no_other_follows(screen):
    line, environment = [sys.executable, "-c", LAST_FRAME], os.environ | {"DISPLAY": screen}
    result = subprocess.run(line, env=environment, capture_output=True, text=True, check=True)
    assert result.stdout.strip() == "(0, 0, 255)"


def test_a_key_held_through_a_slow_frame_does_not_delay_the_next(screen, tmp_path):
    with Window(screen, tmp_path, "play", "2-receivers", *SMALL) as window:
        window.at("Briefing")
        last = window.press("Return")["frame"]
        window.xdotool("keydown", "s", "sleep", 1.5, "keyup", "s")  # it repeats about 20 times, and no frame is drawn
        assert window.until(lambda state: state["frame"] > last + 1)["waiting"] <= 2
