import itertools
import math
from xml.etree import ElementTree

import numpy as np
import pytest

import evenhand
from evenhand.reports.landscape import landscape
from evenhand.reports.plans import Mark, equal_ones, plans_of, spread
from evenhand.reports.plans_picture import plans_picture
from game.allocation import Allocation
from game.scores import SCORES
from game.view.picture import Link
from levels.level import Level

GC, SVG = SCORES["gc"], "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize(
    ("name", "note", "shown"),
    [
        ("need-or-merit", "all 6 allocations", False),
        ("grapefruit-and-avocado", "all 169 allocations", True),
        ("3-receivers", "all 2,713 plans", True),
    ],
)
def test_a_timeless_level_counts_allocations(name, note, shown):
    level = evenhand.load_level(name)
    plans = plans_of(level, GC)
    assert (plans.note, plans.worth_showing) == (note, shown)
    assert (landscape(level, name, GC, [], []) is not None) == shown


def test_the_points_are_those_of_every_allocation_played_by_the_rules():
    level = evenhand.load_level("herreiner-puppe-2")
    plans = plans_of(level, GC)
    played = [plans.point_of(Allocation(level, owners).delivered()) for owners in itertools.product(range(3), repeat=4)]
    assert sorted(np.round(played, 9).tolist()) == sorted(plans.points.round(9).tolist())


def test_a_sample_has_each_allocation_once():
    people = [{"group": "red", "satisfaction": 0.01 * k} for k in range(8)]
    level = Level(receivers=people, resources=[{"value": 0.05, "count": 12}], decay=0, time_limit=900)
    plans = plans_of(level, GC)
    assert plans.note.startswith("a random sample of") and len(plans.points) < 30_000
    assert not plans.worth_showing  # the mean is the same in all


def test_only_equal_results_share_a_dot_and_no_dot_hides_another():
    marks = [Mark((0.5, 0.5), "a"), Mark((0.5001, 0.5), "b"), Mark((0.5, 0.5 + 1e-13), "c")]
    assert [[mark.label for mark in group] for group in equal_ones(marks)] == [["a", "c"], ["b"]]
    places = spread([(100, 100)] * 20 + [(300, 50)], [5] * 21)
    assert places[0] == (100, 100) and places[-1] == (300, 50)
    assert min(itertools.starmap(math.dist, itertools.combinations(places, 2))) >= 10


def test_the_picture_holds_every_mark_and_keeps_labels_as_text():
    log, idle = (evenhand.run("2-receivers", strategy) for strategy in ("neediest-first", "none"))
    plans = plans_of(log.level, GC)
    picture = plans_picture(plans, [Mark(plans.point_of(log), "<Anna>", 'x"y')] * 3 + [Mark(plans.point_of(idle))])
    link = ElementTree.fromstring(picture.svg()).find(f"{SVG}a")
    assert link.get("href") == 'x"y' and link.find(f"{SVG}text").text == "×3" and link[0].text.startswith("<Anna>")
    places = np.array([shape.shapes[0].middles[0] for shape in picture.shapes if isinstance(shape, Link)])
    assert len(places) == 2 and (places >= (50, 44)).all() and (places <= (406, 274)).all()
    assert places[1, 0] < places[0, 0]


def test_a_report_counts_the_equal_runs_of_each_condition():
    runs = [("luck", 0.8, 0.9)] * 17 + [("merit", 0.8, 0.9)] * 13
    plot = landscape(evenhand.load_level("2-receivers"), "Two", GC, runs, ["luck", "merit"])
    svg = plot.files[".svg"]().decode()
    assert "<!-- 17 -->" in svg and "<!-- 13 -->" in svg
