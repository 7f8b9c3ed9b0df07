"""A class that goes on after an upgrade, or after its levels were edited."""

import shutil
from pathlib import Path

import pytest
from classes import QUICK_LEVEL
from playing import move, play_through

from evenhand import InputError

STORED = Path(__file__).parents[2] / "stored/v2/classics/class"


def test_a_stored_class_on_the_classics_opens_whole(lesson):
    shutil.copytree(STORED, "class")
    room = lesson.start(["flute", "grapefruit-and-avocado", "3-receivers"]).room
    (run,) = room.finished()
    assert (run.level, run.log.answer, run.log.deliveries[0].receiver) == (
        lesson.keys[0],
        "Made up for a test",
        "Carla",
    )
    assert [room.is_on(key) for key in lesson.keys] == [True, True, False]
    anna, ben = lesson.browser(), lesson.browser()
    for browser, player in zip((anna, ben), room.players(), strict=True):
        browser.set_cookie(f"evenhand-class-{room.id}", player.cookie)
    assert move(ben, "/play/", "give", "Smith").status_code == move(ben, "/play/", "stop").status_code == 200
    assert [delivery.resource for delivery in lesson.logs()[1].deliveries] == ["grapefruit-1", "avocado-1"]
    assert anna.post("/begin/d8026bcc785f").status_code == 303  # from a page that the earlier release drew
    assert (room.current(room.players()[0]).level, room.current(room.players()[0]).attempt) == (lesson.keys[0], 2)
    lesson.switch(lesson.keys[2], "yes")
    assert lesson.start(["3-receivers"]).room.is_on(lesson.keys[0])


def test_a_mended_typo_hides_no_run_and_a_changed_rule_warns(lesson, write, capsys):
    path = write("mine.toml", f'description = "Teh story"\n{QUICK_LEVEL}')
    anna = lesson.start([path]).join("Anna")
    anna.post(f"/begin/{lesson.keys[0]}")
    play_through(anna, "/play/", [("ball-1", "red-1")])
    write("mine.toml", f'description = "The story"\n{QUICK_LEVEL}')
    assert [run.level for run in lesson.start([path]).room.finished()] == lesson.keys
    assert not capsys.readouterr().err
    write("mine.toml", QUICK_LEVEL.replace("speed = 20", "speed = 10"))
    assert not lesson.start([path]).room.finished()
    assert "the rules of mine have changed, so the class's pages leave out 1 earlier run" in capsys.readouterr().err
    lesson.start(["2-receivers"])
    assert "mine is not among today's levels, so the class's pages leave out 1" in capsys.readouterr().err


def test_an_experiment_refuses_a_changed_story(lesson, write):
    write("mine.toml", f'description = "Luck"\n{QUICK_LEVEL}')
    anna = lesson.start(experiment=write("e.toml", 'levels = ["mine.toml"]')).join("Anna")
    anna.post("/begin/practice")
    for _ in range(2):
        play_through(anna, "/play/", [])
        anna.get("/")
    write("mine.toml", f'description = "Merit"\n{QUICK_LEVEL}')
    with pytest.raises(InputError, match="played trial 1 with another level"):
        lesson.start(experiment="e.toml")
