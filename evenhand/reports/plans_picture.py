"""Runs among a level's plans, as a picture for the window or a page."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from evenhand.reports.plans import Mark, Plans, Point, equal_ones, spread
from game.metrics import Floats
from game.view.picture import (
    FAINT,
    PURPLE,
    WHITE,
    Bar,
    Dots,
    Link,
    Picture,
    Polygon,
    Shape,
    Text,
    cut_to,
    dot,
    width_of,
)

_ACROSS = "better off (mean satisfaction) →"
_GRID, _CLOUD, _PLAN = "#dde8dc", "#96b2a8", "#135442"
_WAYS = ((0, -1), (-0.9, -0.9), (0, 1), (1, 0), (-1, 0), (0.9, -0.9), (-0.9, 0.9), (0.9, 0.9))


class _Spot(NamedTuple):
    marks: Sequence[Mark]
    true: Point
    drawn: Point
    radius: float
    ink: str


def plans_picture(
    plans: Plans, marks: Sequence[Mark], width: float = 430, height: float = 330, *, upwards: str = ""
) -> Picture:
    """A small dot for each plan, and a large one for the runs at each point. `upwards` names the upright axis."""
    points = plans.points[~np.isnan(plans.points[:, 1])]
    ticks = [_ticks(values) for values in np.vstack([points, *(mark.point for mark in marks)]).T]
    low, high = np.array([(axis[0], axis[-1]) for axis in ticks]).T
    left, top, right, floor = 50, 44, width - 24, height - 56

    def at(values: Floats | Sequence[float]) -> Floats:
        return np.asarray((left, floor) + (np.asarray(values) - low) / (high - low) * (right - left, top - floor))

    def places(groups: Sequence[Sequence[Mark]]) -> list[Point]:
        return [(x, y) for x, y in (at(group[0].point).tolist() for group in groups)]

    upwards = upwards or plans.metric
    shapes: list[Shape] = [
        Text(0, 15, cut_to(upwards, 15, width), 15, FAINT),
        Text((left + right) / 2, height - 8, _ACROSS, 15, FAINT, "m"),
    ]
    for tick in ticks[0]:
        x = at((tick, 0)).item(0)
        shapes += [Bar(x - 0.5, top, x + 0.5, floor, _GRID), Text(x, floor + 26, f"{tick:g}", 14, FAINT, "m")]
    for tick in ticks[1]:
        y = at((0, tick)).item(1)
        shapes += [Bar(left, y - 0.5, right, y + 0.5, _GRID), Text(left - 16, y + 5, f"{tick:g}", 14, FAINT, "r")]
    cloud = np.unique(2 * np.round(at(points) / 2) @ [1, 1j]).tolist()  # plans on one spot are drawn once
    shapes.append(Dots([(place.real, place.imag) for place in cloud], 1.8 if len(points) > 600 else 3, _CLOUD))

    shown, runs = [[mark] for mark in marks if mark.is_plan], equal_ones(mark for mark in marks if not mark.is_plan)
    radii = [min(10 + math.sqrt(len(equal)), 20) if len(equal) > 1 else 7 if len(runs) < 12 else 5 for equal in runs]
    spots = [_Spot(plan, place, place, 5, _PLAN) for plan, place in zip(shown, places(shown), strict=True)]
    spots += (_Spot(*one, PURPLE) for one in zip(runs, places(runs), spread(places(runs), radii), radii, strict=True))
    shapes += (_line(spot.true, spot.drawn, spot.ink) for spot in spots if spot.true != spot.drawn)
    shapes += _flags(spots, (left - 10, 22, width, floor + 12))
    shapes += map(_marked, spots)
    named = [f"{mark.label or 'A run'}: {mark.point[0]:.2f} and {mark.point[1]:.2f}." for mark in marks[:6]]
    return Picture(shapes, (width, height), " ".join([f"A plot of {plans.note}: {_ACROSS}, {upwards}.", *named]))


def _ticks(values: Floats) -> list[float]:
    """Every value lies between the first and the last."""
    low, high = values.min(), values.max()
    steps = (size * 10.0**power for power in range(-2, 300) for size in (1, 2, 5))
    step = next(step for step in steps if high - low <= 5 * step + 1e-9)
    last = max(math.ceil(high / step - 1e-6), 1)
    return [round(step * k, 2) for k in range(min(math.floor(low / step + 1e-6), last - 1), last + 1)]


def _marked(spot: _Spot) -> Link:
    (x, y), count = spot.drawn, len(spot.marks)
    shapes: list[Shape] = [dot(x, y, spot.radius + 1, WHITE), dot(x, y, spot.radius - 0.5, spot.ink)]
    if count > 1:
        shapes.append(Text(x, y + 4.5, f"\u00d7{count}", 13, WHITE, "m"))
    names = ", ".join(mark.label for mark in spot.marks[:8] if mark.label)
    return Link(shapes, names or (f"{count} equal runs" if count > 1 else "A run"), spot.marks[0].address)


def _flags(spots: Sequence[_Spot], room: tuple[float, float, float, float]) -> Iterator[Shape]:
    """Each label takes the first free place round its dot. Where there is none, it is left out."""
    taken = [(*spot.drawn, spot.radius, spot.radius) for spot in spots]
    for spot in spots:
        if len(spot.marks) > 1 or not (label := cut_to(spot.marks[0].label, 15, 110)):
            continue
        half, away = max(width_of(label, 15) / 2 + 7, 10), spot.radius + 19
        for across, down in _WAYS:
            x, y = spot.drawn[0] + across * (half + away - 10), spot.drawn[1] + down * away
            inside = room[0] + half <= x <= room[2] - half and room[1] + 10 <= y <= room[3] - 10
            if inside and all(abs(x - one[0]) >= half + one[2] or abs(y - one[1]) >= 10 + one[3] for one in taken):
                taken.append((x, y, half, 10))
                yield from (_line(spot.drawn, (x, y), spot.ink), Bar(x - half, y - 10, x + half, y + 10, spot.ink, 10))
                yield Text(x, y + 5, label, 15, WHITE, "m")
                break


def _line(start: Point, end: Point, ink: str) -> Polygon:
    across, down = np.subtract(end, start) * 0.9 / math.dist(start, end)
    ends = ((start, 1), (end, 1), (end, -1), (start, -1))
    return Polygon([(x + side * down, y - side * across) for (x, y), side in ends], ink)
