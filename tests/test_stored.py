"""Files as each format version wrote them. They are never regenerated: every release must open them whole."""

import json
from pathlib import Path

import pytest

import evenhand

V1 = Path(__file__).with_name("stored") / "v1"


@pytest.mark.parametrize("name", ["scripted.json", "played.json"])
def test_a_version_1_log_opens_whole_and_can_be_drawn(name):
    log = evenhand.load_log(V1 / name)
    log.save("again.json")
    assert json.loads(Path("again.json").read_bytes()) == json.loads((V1 / name).read_bytes())
    assert evenhand.record(log, "a.png", size=(160, 90), at=2).stat().st_size > 1000


def test_a_version_1_level_opens_whole():
    level = evenhand.load_level(V1 / "level.toml")
    assert (level.time_limit, level.decay, level.colours["village"]) == (24, 0.005, "#12968c")
    assert level.receivers[2] == evenhand.Receiver("village-1", "village", 0.2, (6, 7))
