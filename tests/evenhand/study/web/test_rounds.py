"""A level that is played more than once, also in a study that an earlier release began."""

import shutil
from pathlib import Path

from playing import move
from surveys import append

import evenhand
from evenhand.study.records import read_runs

STORED = Path(__file__).parents[3] / "stored/v2/classics/study"


def test_a_level_that_is_played_twice_has_two_attempts(survey, folder, monkeypatch):
    monkeypatch.setattr("evenhand.study.web.app.prepare", lambda levels: None)
    append(folder, '[play]\nlevels = ["one", "two", "one"]\nask_why = false')
    site = survey()
    site.visitor().begin().play().play().play().play()
    assert [run.log.attempt for run in read_runs(site.study)] == [1, 1, 2]


def test_a_half_played_study_goes_on_and_its_equal_attempts_are_ordered_by_trial(survey, folder, monkeypatch):
    monkeypatch.setattr("evenhand.study.web.app.prepare", lambda levels: None)
    shutil.rmtree(folder)
    shutil.copytree(STORED, folder)
    site = survey()
    visitor = site.visitor("?PROLIFIC_PID=a")
    assert visitor.screen.heading == "Round 3 of 3"
    assert move(visitor.client, visitor.address, "give", "Anne").get_json()["ended"]  # the flute was in hand
    runs = [(run.log.deliveries[0].receiver, run.log.attempt, run.log.answer) for run in read_runs(site.study)]
    assert runs == [("Carla", 1, "Made up for a test"), ("Bob", 1, None), ("Anne", 3, None)]
    Path("logs").mkdir()
    for run, name in zip(read_runs(site.study), "cba", strict=True):
        run.log.save(f"logs/{name}.json")
    assert [Path(row["log"]).stem for row in evenhand.score_logs("logs", attempt="first")] == ["c"]
    rows = evenhand.score_logs("logs", attempt="all")
    assert {Path(row["log"]).stem: row["attempt"] for row in rows} == {"c": 1, "b": 2, "a": 3}
