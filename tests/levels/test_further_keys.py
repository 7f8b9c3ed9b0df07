"""The keys of version 2, and those that are only for the screen."""

import dataclasses
import itertools
import math
import pickle
import tomllib

import pytest
from hypothesis import given
from made_up import varied_levels

import evenhand
from evenhand import InputError, Level
from game.scores import SCORES
from levels.files import as_toml
from levels.schema import GOALS
from recorder.log import as_json

TWO = [{"group": "red", "satisfaction": 0.1}, {"group": "blue", "satisfaction": 0.5}]


def test_a_count_makes_resources_that_are_named_after_their_name_or_kind():
    resources = [
        {"value": 0.1, "kind": "pear", "count": 2},
        {"value": 0.2, "count": 2},
        {"value": 0.3, "kind": "pear"},
        {"value": 0.4, "kind": "pear", "name": "ripe", "count": 2},
    ]
    names = [resource.name for resource in Level(receivers=TWO, resources=resources).resources]
    assert names == ["pear-1", "pear-2", "ball-1", "ball-2", "pear-3", "ripe-1", "ripe-2"]


@pytest.mark.parametrize("keys", [{"position": (4, -3)}, {"kind": "pear"}])
def test_many_of_one_entry_lie_together_and_do_not_touch(keys):
    level = Level(receivers=TWO, resources=[{"value": 0.1, "count": 24} | keys])
    gaps = list(itertools.starmap(math.dist, itertools.combinations([r.position for r in level.resources], 2)))
    assert 0.89 < min(gaps) < max(gaps) < 7
    assert level.resources[0].position == keys.get("position", level.resources[0].position)


def test_worth_goes_by_name_then_kind_then_value():
    receivers = [TWO[0] | {"worth": {"pear": 0.3, "pear-2": 0}}, TWO[1]]
    level = Level(receivers=receivers, resources=[{"value": 0.1, "kind": "pear", "count": 2}, {"value": 0.2}])
    assert level.worths == ((0.3, 0, 0.2), (0.1, 0.1, 0.2)) and level.tastes_differ
    assert level.worth("pear-1", "red-1") == level.worth(level.resources[0], level.receivers[0]) == 0.3
    with pytest.raises(InputError, match="Did you mean 'red-1'"):
        level.worth("pear-1", "red-2")
    with pytest.raises(InputError, match="needs a receiver"):
        level.worth(level.receivers[0], level.resources[0])


@pytest.mark.parametrize(
    ("receiver", "resource", "keys", "version"),
    [
        ({}, {"count": 2, "arrives": 0}, {"version": 2, "title": "A", "goal": "min", "full_time": False}, 1),
        ({}, {}, {"full_time": True, "version": 1}, 2),
        *(({}, resource, {}, 2) for resource in ({"kind": "a"}, {"arrives": 1})),
        *((keys, {}, {}, 2) for keys in ({"worth": {"ball-1": 0}}, {"decay": 0}, {"note": "a"}, {"traits": {"a": 0}})),
    ],
)
def test_the_version_follows_from_the_keys(receiver, resource, keys, version):
    level = Level(receivers=[TWO[0] | receiver, TWO[1]], resources=[{"value": 0.1} | resource], **keys)
    assert level.version == evenhand.run(level, "none").version == version


def test_what_is_for_the_screen_changes_only_the_logs_about():
    plain = evenhand.load_level("3-receivers")
    dressed = dataclasses.replace(plain, title="Three", goal="gc", afterword="Well?")
    assert (dressed, hash(dressed), repr(dressed)) == (plain, hash(plain), repr(plain))
    about = ' "about": {"title": "Three", "goal": "gc", "afterword": "Well?"},\n'
    before, found, after = as_json(evenhand.run(dressed, "random")).partition(about)
    assert found and before + after == as_json(evenhand.run(plain, "random"))


@given(varied_levels())
def test_a_level_survives_every_way_of_copying_it(level):
    level = dataclasses.replace(level, title="Ζωή", goal="envy", afterword='"Well?"')
    for keys in (vars(level), dataclasses.asdict(level), tomllib.loads(as_toml(level))):
        assert vars(Level(**keys)) == vars(level) and hash(Level(**keys)) == hash(level)
    assert vars(pickle.loads(pickle.dumps(level))) == vars(level)


def test_every_built_in_score_can_be_a_goal():
    assert set(GOALS) == set(SCORES)
