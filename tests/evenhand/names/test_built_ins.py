"""The contract that every built-in strategy keeps, and the principle of each."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import valued
from typer.testing import CliRunner

import evenhand
from evenhand import InputError, Level
from evenhand.cli import app
from levels.files import DILEMMAS, THE_FOUR

POINTS = st.integers(0, 12).map(lambda points: points / 100)
ARGUMENTS = {"GROUP": ["red"], "KEY": ["gc", "leximin", "nash-welfare"], "AGENT,AGENT": ["boulware,tit-for-tat"]}
NAMES = [
    f"{name}:{argument}".removesuffix(":")
    for name, _, kind in (row["name"].partition(":") for row in evenhand.list_strategies())
    for argument in ARGUMENTS.get(kind, [""])
]
LEVELS = [
    *(name for name in (*THE_FOUR, *DILEMMAS, "flute", "herreiner-puppe-2") if name not in ("scarce", "crowd")),
    *evenhand.generate_levels(count=2, receivers=3, groups=2, resources=3, worths=True, arrivals=True),
    *evenhand.generate_levels(count=3, receivers=2, groups=1, resources=1),
    *evenhand.generate_levels(count=3, receivers=7, groups=3, resources=3),
    *evenhand.generate_levels(count=2, receivers=4, groups=2, resources=3),
]


@pytest.mark.parametrize("name", NAMES)
def test_the_contract(name):
    for level in LEVELS:
        if name.startswith("deal:") and len(evenhand.load_level(level).groups) != 2:
            with pytest.raises(InputError, match="two groups"):
                evenhand.run(level, name)
            continue
        log = evenhand.run(level, name, seed=5)
        log.save("run.json")
        assert evenhand.load_log("run.json") == log == evenhand.run(level, name, seed=5)
        assert log.provider == name and bool(log.deliveries) == (name != "none")
        if isinstance(level, Level) and name != "none":  # a generated level has time for any plan
            assert log.ended == "delivered-all"


@pytest.mark.parametrize(
    ("name", "receivers"),
    [
        ("round-robin", "red-1 red-2 blue-1 blue-2"),
        ("richest-first", "red-2 red-2 red-2 red-2"),
        ("all-to-one", "red-1 red-1 red-1 red-1"),
        ("least-waste", "blue-2 blue-1 red-1 blue-1"),
        ("balance-groups", "blue-1 red-1 blue-2 red-1"),
    ],
)
def test_each_follows_its_principle(name, receivers):
    assert " ".join(delivery.receiver for delivery in evenhand.run("three-groups", name).deliveries) == receivers


@given(st.integers(1, 7).flatmap(lambda n: st.lists(st.lists(POINTS, min_size=n, max_size=n), min_size=2, max_size=4)))
def test_the_fields_own_keep_their_theorems(rows):
    def bundles(name):
        log = evenhand.run(valued(rows), name)
        assert log.ended == "delivered-all"
        return [[int(d.resource[5:]) - 1 for d in log.deliveries if d.receiver == r.name] for r in log.level.receivers]

    for name in ("pick-in-turn", "envy-cycle"):
        given_out = bundles(name)
        for row, own in zip(rows, given_out, strict=True):
            for other in given_out:
                without_its_best = sorted(row[ball] for ball in other)[:-1]
                assert sum(row[ball] for ball in own) > sum(without_its_best) - 1e-9
    total = sum(row[ball] for row, own in zip(rows, bundles("most-gain"), strict=True) for ball in own)
    assert total == pytest.approx(sum(map(max, zip(*rows, strict=True))))


def test_envy_cycle_swaps_bundles_round_a_cycle():
    # The first takes ball 1, and the second then needs balls 2, 3 and 4 to be envied. By then each envies the other.
    rows = [[0.10, 0.04, 0.04, 0.04, 0.0], [0.09, 0.03, 0.02, 0.02, 0.01]]
    owners = {d.resource: d.receiver for d in evenhand.run(valued(rows), "envy-cycle").deliveries}
    assert owners == {"ball-1": "blue-1", "ball-2": "red-1", "ball-3": "red-1", "ball-4": "red-1", "ball-5": "blue-1"}


def test_most_gain_counts_only_what_fits_under_the_cap():
    receivers = [{"group": "a", "satisfaction": 0.9, "worth": {"ball-1": 0.8}}, {"group": "b", "satisfaction": 0.5}]
    log = evenhand.run(Level(receivers=receivers, resources=[{"value": 0.2}]), "most-gain")
    assert log.deliveries[0].receiver == "b-1"


@pytest.mark.parametrize(
    "name",
    [
        "neediest-first",
        "balance-groups",
        "round-robin",
        "least-waste",
        "nearest-first",
        "richest-first",
        "pick-in-turn",
    ],
)
def test_nobody_gets_what_is_worth_nothing_to_them_while_another_wants_it(name):
    assert all(delivery.value for delivery in evenhand.run("grapefruit-and-avocado", name).deliveries)


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def test_random_worths_and_arrivals_add_to_the_level_that_the_seed_gives():
    assert command("levels", "generate", "-o", "made", "--count", 1, "--worths", "--arrivals").exit_code == 0
    (plain,), (level,) = evenhand.generate_levels(count=1), map(evenhand.load_level, Path("made").iterdir())
    assert [level] == evenhand.generate_levels(count=1, worths=True, arrivals=True)
    assert [r.satisfaction for r in level.receivers] == [r.satisfaction for r in plain.receivers]
    assert [r.value for r in level.resources] == [r.value for r in plain.resources]
    assert (plain.version, level.version, level.tastes_differ) == (1, 2, True)
    assert [r.arrives > 0 for r in level.resources] == [False, False, True, True]


def test_nearest_first():
    level = Level(
        start=(3, 0),
        receivers=[{"group": "a", "satisfaction": 0, "position": (x, 5)} for x in (-4, 4)],
        resources=[{"value": 0.5, "position": (x, 0)} for x in (-3, 4)],
    )
    deliveries = evenhand.run(level, "nearest-first").deliveries
    assert [(d.resource, d.receiver) for d in deliveries] == [("ball-2", "a-2"), ("ball-1", "a-1")]


def test_generated_levels_are_seeded_and_have_the_shape_asked_for():
    line = "levels", "generate", "-o", "made", "--receivers", 9, "--groups", 4, "--resources", 7, "--seed", 2
    for count in (2, 3):
        assert command(*line, "--count", count).exit_code == 0
    paths = sorted(Path("made").iterdir())
    levels = evenhand.generate_levels(count=3, receivers=9, groups=4, resources=7, seed=2)
    assert [evenhand.load_level(path) for path in paths] == levels
    assert {(len(level.receivers), len(level.groups), len(level.resources)) for level in levels} == {(9, 4, 7)}
    assert (
        len(
            {
                level.receivers
                for level in [*levels, *evenhand.generate_levels(count=1, receivers=9, groups=4, resources=7)]
            }
        )
        == 4
    )
    paths[0].write_text("edited = true")
    command(*line, "--count", 1)
    assert tomllib.loads(paths[0].read_text()) == {"edited": True}
