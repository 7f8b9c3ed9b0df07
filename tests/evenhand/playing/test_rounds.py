"""The next round, and the same level."""

import pytest

import evenhand
from evenhand.playing.rounds import next_round
from evenhand.playing.sameness import is_key_of, key_of, story_key_of

RECEIVERS = [{"group": "red", "satisfaction": 0.1}, {"group": "blue", "satisfaction": 0.5}]


def level(name="a", **keys):
    return evenhand.Level(**{"name": name, "receivers": RECEIVERS, "resources": [{"value": 0.5}]} | keys)


@pytest.mark.parametrize(
    ("plan", "ended", "due"),
    [
        ("paba", "", (0, "p", 1)),
        ("paba", "pab", (3, "a", 2)),
        ("paba", "paba", None),
        ("pabca", "p-b-a", (1, "a", 1)),  # two logs are lost
        ("pbac", "pa", (2, "b", 1)),  # the list was edited
        ("pca", "pab", (3, "c", 1)),
        ("pb", "pab", None),
    ],
)
def test_the_next_round_repeats_and_skips_nothing(plan, ended, due):
    found = next_round(list(map(level, plan)), {trial: name for trial, name in enumerate(ended) if name != "-"})
    assert (found and (found.trial, found.level.name, found.attempt)) == due


def test_two_stories_under_one_name_are_two_first_attempts():
    luck, merit = level(description="Luck"), level(description="Merit")
    assert next_round([level("p"), luck, merit], {0: "p", 1: "a"}) == (2, merit, 1)


@pytest.mark.parametrize(
    "keys",
    [
        {"description": "Mended"},
        {"colours": {"red": "#aa0000"}},
        {"receivers": [RECEIVERS[0] | {"note": "x"}, RECEIVERS[1]]},
    ],
)
def test_other_words_are_the_same_level_except_in_an_experiment(keys):
    assert key_of(level(**keys)) == key_of(level()) and story_key_of(level(**keys)) != story_key_of(level())


@pytest.mark.parametrize(
    "keys",
    [{"speed": 3}, {"name": "b"}, {"decay": 0}, {"full_time": True}, {"resources": [{"value": 0.5, "arrives": 1}]}],
)
def test_other_rules_are_another_level(keys):
    assert not is_key_of(key_of(level()), level(**keys))


def test_keys_never_change():
    flute = evenhand.load_level("flute")
    retold = evenhand.Level(**vars(flute) | {"title": "New", "afterword": "New", "goal": "mean"})
    assert (key_of(retold), story_key_of(retold)) == ("1bcc48d33102", "d8026bcc785f")
