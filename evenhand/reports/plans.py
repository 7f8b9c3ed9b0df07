"""Runs among a level's plans: what is plotted, whatever draws it. A point is (mean satisfaction, another score)."""

import itertools
import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from evenhand.reports.estimates import LARGEST
from game.bundles import heaps_of
from game.metrics import Floats
from game.run import Run
from game.scores import SCORES, Score
from game.search.allocations import ends_of, moves_of
from game.search.best import list_plans
from game.search.budget import work_of_a_plan
from game.search.objectives import values_of
from game.search.outcomes import Outcomes
from game.search.timetable import timetable_of
from game.splits import Splits
from game.timeless import is_timeless
from levels.level import Level
from levels.userfiles.errors import InputError

Point = tuple[float, float]

_MOST_PLANS, _MOST_PLAYED_PLANS, _MOST_WORK = 40_000, 1_000, 1.5e8
_FEWEST_POINTS = 10  # fewer are better read as a list
_MOST_SPREAD = 60  # dots. More would cover the plot if each had room of its own


@dataclass(frozen=True, eq=False)
class Plans:
    """On a timeless level they are the allocations of everything. Otherwise they include plans that stop early."""

    metric: str
    points: Floats
    are_all: bool
    are_allocations: bool

    @property
    def note(self) -> str:
        count, noun = len(self.points), "allocation" if self.are_allocations else "plan"
        return f"{'all' if self.are_all else 'a random sample of'} {count:,} {noun}{'s' * (count != 1)}"

    @cached_property
    def worth_showing(self) -> bool:
        """Not if there are only a few different points, or if they all lie on one level or upright line."""
        points = self.points[~np.isnan(self.points[:, 1])]
        different = len(np.unique(points.round(6) @ [1, 1j]))  # complex numbers sort much faster than rows
        return different >= _FEWEST_POINTS and bool((np.ptp(points, axis=0) > 1e-6).all())

    def point_of(self, run: Run) -> Point:
        """For a built-in metric."""
        mean, other = (SCORES[key].of(run) or 0.0 for key in ("mean", self.metric))
        return mean, other


class Mark(NamedTuple):
    """A run, or a plan that is pointed out. With an `address` it is a link."""

    point: Point
    label: str = ""
    address: str = ""
    is_plan: bool = False


def plans_of(level: Level, metric: Score) -> Plans:
    """It can take seconds. A plan for which the metric is undefined has NaN."""
    most, timeless = _MOST_PLANS if metric.of_plans else _MOST_PLAYED_PLANS, metric.end_state and is_timeless(level)
    plans, are_all = _allocations(level, most, metric) if timeless else list_plans(level, most, to_judge_by=metric)
    scores = SCORES["mean"], replace(metric, of=partial(_tolerantly, metric))
    return Plans(metric.name, np.column_stack([values_of(score, plans) for score in scores]), are_all, timeless)


def equal_ones(marks: Iterable[Mark], *, by_label: bool = False) -> list[list[Mark]]:
    """The marks that share a dot, since both their scores are equal. The largest groups come first."""
    groups: dict[Hashable, list[Mark]] = {}
    for mark in marks:
        groups.setdefault((*(round(score, 9) for score in mark.point), by_label and mark.label), []).append(mark)
    return sorted(groups.values(), key=len, reverse=True)


def spread(places: Sequence[Point], radii: Sequence[float]) -> list[Point]:
    """Where to draw the dots so that none hides another. One that is moved needs a line to its true place."""
    if len(places) > _MOST_SPREAD:
        return list(places)
    placed: list[Point] = []
    middle = np.mean(places, axis=0) if places else (0, 0)
    for (x, y), radius in zip(places, radii, strict=True):
        inwards = math.atan2(middle[1] - y, middle[0] - x)
        for step in itertools.count():  # along a sunflower's spiral
            reach, turn = 0.5 * radius * math.sqrt(step), inwards + 2.4 * step
            place = x + reach * math.cos(turn), y + reach * math.sin(turn)
            if all(math.dist(place, other) >= radius + its for other, its in zip(placed, radii, strict=False)):
                break
        placed.append(place)
    return placed


def _allocations(level: Level, most: int, metric: Score) -> tuple[Outcomes, bool]:
    table, splits = timetable_of(level), Splits(heaps_of(level), len(level.receivers))
    most = min(most, max(int(_MOST_WORK / work_of_a_plan(table, metric)), 1))
    if splits.count <= most:
        owners = splits.numbered(np.arange(splits.count)).T.astype(np.int64)
    else:
        owners = np.random.default_rng(0).integers(splits.owners, size=(splits.resources, most))
        for heap in heaps_of(level):
            owners[heap] = np.sort(owners[heap], axis=0)
        owners = np.unique(owners, axis=1)
    return ends_of(table, moves_of(table, owners)), splits.count <= most


def _tolerantly(metric: Score, run: Run) -> float | None:
    """A user's metric may well be undefined for some plans, such as the empty one."""
    try:
        value = metric.of(run)
    except InputError:
        return None
    return value if value is None or abs(value) <= LARGEST else None
