"""Whatever is done to a file, its reader either opens it or says what is wrong. Tables and profiles have their own."""

import contextlib
import json
import shutil
import tomllib
from pathlib import Path

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import evenhand
from evenhand.playing.experiment import read_experiment
from evenhand.window.scorebook import Scorebook
from evenhand.window.settings import read_settings

V1 = Path(__file__).with_name("stored") / "v1"
READERS = {
    "level.toml": lambda path: evenhand.score(evenhand.run(path, "neediest-first")),
    "v2/level.toml": lambda path: evenhand.score(evenhand.run(path, "envy-cycle")),
    "v2/scripted.json": evenhand.score,
    "trial.json": evenhand.score,
    "model.json": lambda path: evenhand.score(V1 / "scripted.json", metrics=path),
    "experiment.toml": lambda path: read_experiment(path).trials_of("P01"),
    "config/evenhand/settings.toml": lambda path: read_settings(),
    "config/evenhand/progress.toml": lambda path: Scorebook(),
    "plan.csv": lambda path: evenhand.run("3-receivers", path),
}
PLAN = b"resource,receiver,start\n0.9,red-1,\nball-2,blue-1,10\n"

extremes = st.sampled_from([0, -1, 1e-320, 1e308, 2**63 - 1, True, "", " ", "\0", "x" * 5000, "=1", "red", "Red"])
values = st.recursive(
    extremes | st.floats() | st.integers(-(2**63), 2**63 - 1) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120)


def sound(name):
    folder = V1.parent if name.startswith("v2/") else V1
    return PLAN if name == "plan.csv" else (folder / name.replace("evenhand/", "")).read_bytes()


def places_in(keys):
    for key in list(keys) if isinstance(keys, dict) else range(min(len(keys), 3)):
        yield keys, key
        if isinstance(keys[key], dict | list):
            yield from places_in(keys[key])


@pytest.fixture(autouse=True)
def _beside_its_level(_in_an_empty_folder):
    shutil.copy(V1 / "level.toml", "level.toml")


@pytest.mark.parametrize("name", READERS)
def test_it_opens_when_sound_and_is_refused_when_nested_too_deeply(name, write):
    READERS[name](write(name, sound(name)))
    with pytest.raises(evenhand.InputError, match=Path(name).name):
        READERS[name](write(name, "a = " * name.endswith(".toml") + "[" * 100_000))


@pytest.mark.parametrize("name", [name for name in READERS if name != "plan.csv"])
@in_one_folder
@given(data=st.data(), value=values)
def test_any_value_anywhere(name, write, data, value):
    load, dump = (json.loads, json.dumps) if name.endswith(".json") else (tomllib.loads, tomli_w.dumps)
    keys = load(sound(name).decode())
    holder, key = data.draw(st.sampled_from(list(places_in(keys))))
    holder[key] = value
    with contextlib.suppress(evenhand.InputError):
        READERS[name](write(name, dump(keys)))


@pytest.mark.parametrize("name", READERS)
@in_one_folder
@given(at=st.floats(0, 1), lost=st.sampled_from([0, 1, 7, 10**6]), put=st.binary(max_size=4))
def test_any_bytes_anywhere(name, write, at, lost, put):
    contents = sound(name)
    start = int(at * len(contents))
    with contextlib.suppress(evenhand.InputError):
        READERS[name](write(name, contents[:start] + put + contents[start + lost :]))
