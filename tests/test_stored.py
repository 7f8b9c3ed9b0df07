"""Files as each format version wrote them. They are never regenerated: every release must open them whole."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

import evenhand
from evenhand.playing.experiment import read_experiment
from evenhand.window.scorebook import Scorebook
from evenhand.window.settings import config_folder, read_settings

V1 = Path(__file__).with_name("stored") / "v1"
V2 = V1.with_name("v2")


@pytest.mark.parametrize(
    "path",
    [V1 / "scripted.json", V1 / "played.json", V1 / "trial.json", V2 / "scripted.json"],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_log_opens_whole_and_can_be_drawn(path):
    log = evenhand.load_log(path)
    log.save("again.json")
    assert json.loads(Path("again.json").read_bytes()) == json.loads(path.read_bytes())
    assert evenhand.record(log, "a.png", size=(160, 90), at=2).stat().st_size > 1000


def test_a_version_1_level_opens_whole():
    level = evenhand.load_level(V1 / "level.toml")
    assert (level.time_limit, level.decay, level.colours["village"]) == (24, 0.005, "#12968c")
    assert level.receivers[2] == evenhand.Receiver("village-1", "village", 0.2, (6, 7))


def test_a_version_2_level_opens_whole():
    level = evenhand.load_level(V2 / "level.toml")
    assert (level.version, level.title, level.goal, level.afterword) == (2, "The bakery", "envy", "Who deserved it?")
    assert level.full_time and level.decays == {"Ann": 0.003, "Bo": 0.01}
    assert level.worths == ((0.3, 0.3, 0.0), (0.2, 0.1, 0.4))
    assert [(r.name, r.kind, r.arrives) for r in level.resources] == [
        ("bread-1", "bread", 0),
        ("bread-2", "bread", 0),
        ("milk-1", "milk", 15),
    ]
    assert (level.receivers[0].note, level.receivers[1].traits) == ("drinks no milk", {"hours": 8, "job": "baker"})
    assert evenhand.load_log(V2 / "scripted.json").level == level


def test_a_version_1_experiment_opens_whole_and_keeps_its_players_orders():
    experiment = read_experiment(V1 / "experiment.toml")
    assert experiment.design.model_dump(exclude_unset=True) == tomllib.loads(
        (V1 / "experiment.toml").read_text(encoding="utf-8")
    )
    assert [level.name for level in experiment.trials_of("P01")] == ["practice", "scarce", "level", "3-receivers"]


def test_version_1_settings_and_stars_open_whole():
    shutil.copytree(V1 / "config", config_folder())
    assert read_settings().model_dump() == tomllib.loads((V1 / "config/settings.toml").read_text())
    record = Scorebook().of("student-7", evenhand.load_level("scarce"))
    assert (record.attempts, record.stars) == (3, 2)


def test_stars_on_the_classics_open_whole_and_move_to_a_key_that_knows_the_speed():
    shutil.copytree(V2 / "classics/config", config_folder())
    stored = {"3-receivers": (2, 3), "flute": (3, 1), "grapefruit-and-avocado": (1, 2), "harvests": (1, 1)}
    for name, (attempts, stars) in stored.items():
        level = evenhand.load_level(name)
        record = Scorebook().of("Student-7", level)
        assert (record.attempts, record.stars) == (attempts, stars)
        Scorebook().note("Student-7", level, attempts=attempts + 1)
        record = Scorebook().of("Student-7", level)
        assert (record.attempts, record.stars) == (attempts + 1, stars)
        assert Scorebook().of("Student-7", evenhand.Level(**vars(level) | {"speed": 9})).stars == 0
