import itertools
import math

import numpy as np
import pytest
from made_up import THE_FOUR, crowd
from seeing import lab

from evenhand import Level, load_level
from levels.court import court_of

SIZES = [(2, 1, 1), (7, 2, 6), (13, 3, 9), (24, 4, 3), (40, 5, 20), (200, 8, 1000)]
# Machado, Oliveira and Fernandes (2009), at full severity
VISIONS = [
    np.eye(3),
    [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
    [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
]


def along_the_arc(level):
    return [r.group for r in sorted(level.receivers, key=lambda r: math.atan2(*r.position))]


@pytest.mark.parametrize("level", [*map(load_level, THE_FOUR), *(crowd(*size) for size in SIZES)], ids=lambda _: "")
def test_receivers_are_equally_far_from_the_balls_and_nothing_touches(level):
    people, balls = (np.array([thing.position for thing in things]) for things in (level.receivers, level.resources))
    assert np.ptp(np.linalg.norm(people - balls.mean(0), axis=1)) < 0.005
    assert min(itertools.starmap(math.dist, itertools.combinations(people, 2))) > 1.45
    assert min(itertools.starmap(math.dist, itertools.combinations([*balls, level.start], 2))) > 0.9
    assert np.linalg.norm(people[:, None] - balls, axis=-1).min() > 3
    assert max(map(court_of(level).reach, [*people, *balls])) < 1


def test_groups_alternate():
    assert along_the_arc(load_level("5-receivers")) == ["red", "blue", "red", "blue", "red"]
    assert along_the_arc(crowd(40, 5)) == [f"group {number}" for number in range(5)] * 8


def test_given_positions_stay_and_the_others_keep_clear_of_them():
    plain = load_level("3-receivers")
    person, ball = plain.receivers[2].position, (0.0, -0.3)
    level = Level(
        receivers=[{"group": "a", "satisfaction": 0, "position": person}, {"group": "a", "satisfaction": 0}],
        resources=[{"value": 1}, {"value": 1, "position": ball}],
    )
    assert (level.receivers[0].position, level.resources[1].position) == (person, ball)
    assert math.dist(level.receivers[1].position, person) >= 1.5
    assert math.dist(level.resources[0].position, ball) >= 0.9


def test_the_automatic_start_keeps_clear_of_a_placed_receiver():
    receivers = [{"group": "a", "satisfaction": 0, "position": (x, 1.5)} for x in (0, 3)]
    assert math.dist(Level(receivers=receivers, resources=[{"value": 1}]).start, (0, 1.5)) >= 1.2


def test_a_group_has_its_chosen_colour_or_its_names_or_a_spare_one():
    groups = ["young", "Red", "navy", "old"]
    level = Level(
        receivers=[{"group": group, "satisfaction": 0} for group in groups],
        resources=[{"value": 1}],
        colours={"old": "#ABCDEF"},
    )
    assert level.colours == {"young": "#3d8bf2", "Red": "#f0504a", "navy": "#000080", "old": "#abcdef"}
    assert len(set(crowd(200, 200).colours.values())) == 200


@pytest.mark.parametrize("vision", VISIONS, ids=["normal", "protan", "deutan", "tritan"])
def test_five_groups_stand_apart_for_colour_blind_eyes(vision):
    colours = lab([list(bytes.fromhex(code[1:])) for code in crowd(40, 5).colours.values()], vision)
    assert min(itertools.starmap(math.dist, itertools.combinations(colours, 2))) > 20
