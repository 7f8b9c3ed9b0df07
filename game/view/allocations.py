"""The one drawing of an allocation: each receiver with their balls, and a bar of their satisfaction."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from assets import palette
from game.allocation import Allocation
from game.run import Run
from game.view.heaps import Rows, heaps_in, laid_out, lined_up
from game.view.icons import receiver_shapes
from game.view.kinds import sorts_of
from game.view.picture import FAINT, Bar, Picture, Shape, Text, cut_to, ink_of, width_of
from levels.level import Level, Receiver, Resource

_TRACK = "#d9e0d8"
_MOST_LARGE = 5  # receivers. More would not fit on a phone's first screen
_MOST_LINES = 6  # of balls, for one receiver
_MOST_LINED_UP = 12
_NARROWEST_COLUMN = 50
_LEFT = "Not given"


class _Scale(NamedTuple):
    figure: float
    """With the gap after it."""
    ball: float
    text: float
    bar: float
    gap: float


_LARGE, _SMALL = _Scale(56, 24, 18, 10, 12), _Scale(0, 20, 15, 7, 7)


def picture_of(
    shown: Allocation | Run, width: float, *, compact: bool = False, height: float | None = None, numbers: bool = True
) -> Picture:
    """A run shows the satisfactions at its end, and an allocation those that it gives if nothing decays.

    Receivers stand one above the other, or side by side if they are many or the picture is `compact`. Their places
    depend on the level alone, so that pictures in a list line up. With a `height`, the picture is as large as fits.
    """
    allocation = shown if isinstance(shown, Allocation) else Allocation.of(shown)
    count = len(allocation.level.receivers)
    scale = _SMALL if compact or count > _MOST_LARGE else _LARGE

    def drawn(zoom: float) -> Picture:
        columns, room = 1, width / zoom + 2 * scale.gap
        if compact and room / count >= _NARROWEST_COLUMN + 2 * scale.gap:
            columns = count
        elif scale is _SMALL:
            most = max(int(room / (_wide_enough(allocation.level, scale) + 2 * scale.gap)), 1)
            columns = math.ceil(count / math.ceil(count / most))
        return replace(_grid(allocation, shown.final, width / zoom, columns, scale, numbers), zoom=zoom)

    picture = drawn(1)
    if height and scale is _LARGE and picture.height > 1.5 * height:
        return picture_of(shown, width, compact=True, height=height, numbers=numbers)
    while height and picture.height > height:
        picture = drawn(picture.zoom * max(min(1.2 * math.sqrt(height / picture.height), 0.95), 0.1))
    return picture


def _wide_enough(level: Level, scale: _Scale) -> float:
    """The width of a cell that holds any name, and any heap of balls beside it."""
    heaps = heaps_in(level, (resource.name for resource in level.resources))
    widths = [laid_out((heap,), 130, scale.ball).width if heap.sort.needs_its_name else 0 for heap in heaps]
    return scale.figure + max(_names_room(level, scale) + max(*widths, 40), 96)


def _names_room(level: Level, scale: _Scale) -> float:
    return min(max(width_of(receiver.name, scale.text) for receiver in level.receivers), 7 * scale.text) + 8


def _grid(
    allocation: Allocation, final: Mapping[str, float], width: float, columns: int, scale: _Scale, numbers: bool
) -> Picture:
    level, shapes, top = allocation.level, list[Shape](), 0.0
    step = (width + 2 * scale.gap) / columns
    wide = step - 2 * scale.gap - scale.figure
    names = min(_names_room(level, scale), 0.65 * wide)
    beside, below = names, 0.0  # where the balls start
    if columns > 1 and wide + scale.figure < _wide_enough(level, scale) - 1:
        names, beside, below = wide + 8, 0, scale.text + 4
    for first in range(0, len(level.receivers), columns):
        row = level.receivers[first : first + columns]
        balls = [_balls(level, allocation.bundles[r.name], wide - beside, scale.ball, numbers) for r in row]
        floor = top + below + max(rows.height for rows in balls) + 4
        for column, (receiver, rows) in enumerate(zip(row, balls, strict=True)):
            left, colour, after = column * step + scale.figure, level.colours[receiver.group], final[receiver.name]
            if scale.figure:
                shapes += receiver_shapes(column * step, top, scale.figure - 10, colour, after)
            baseline = top + scale.ball / 2 + 1 + 0.33 * scale.text
            shapes.append(Text(left, baseline, cut_to(receiver.name, scale.text, names - 7.9), scale.text))
            shapes += rows.shapes(left + beside, top + below)
            if not rows.pieces and wide - beside > 3 * scale.text:
                shapes.append(Text(left + beside, baseline + below, "nothing", scale.text - 2, FAINT))
            bar = Bar(left, floor, left + wide, floor + scale.bar, colour)
            shapes += _gauge(bar, receiver, after, scale.text - 2 if numbers and wide > 75 else 0)
        top = max(floor + scale.bar + 2, top + scale.figure - 10) + scale.gap
    if allocation.left:
        indent = width_of(_LEFT, 14) + 8
        rows = _balls(level, allocation.left, width - indent, _SMALL.ball, numbers, lines=2)
        shapes += [Text(0, top + 16, _LEFT, 14, FAINT), *rows.shapes(indent, top)]
        top += rows.height + scale.gap
    return Picture(shapes, (width, top - scale.gap + 1), _in_words(allocation, final, numbers))


def _balls(
    level: Level, bundle: Sequence[Resource], room: float, ball: float, named: bool, lines: int = _MOST_LINES
) -> Rows:
    """Where a level has a few balls that are all alike, a glance can compare the rows."""
    heaps = heaps_in(level, (resource.name for resource in bundle))
    if heaps and 1 < len(level.resources) <= _MOST_LINED_UP and len(set(sorts_of(level).values())) == 1:
        return lined_up(heaps[0], room, ball)
    return laid_out(heaps, room, ball, lines=lines, named=named)


def _gauge(whole: Bar, receiver: Receiver, after: float, size: float) -> list[Shape]:
    """What they had at the start is pale, and what they gained is strong. `size` is that of the number, or 0."""
    right = whole.right - 2.2 * size
    colour = palette.rgb(whole.ink)
    had, gained = ink_of(palette.mix(0.9 * colour, palette.WHITE, 0.42)), ink_of(0.86 * colour)
    parts = (1, _TRACK), (after, gained), (min(receiver.satisfaction, after), had)
    shapes: list[Shape] = [
        whole._replace(right=whole.left + (right - whole.left) * share, ink=ink, radius=2)
        for share, ink in parts
        if share
    ]
    if size:
        shapes.append(Text(whole.right, (whole.top + whole.bottom) / 2 + 0.33 * size, f"{after:.2f}", size, align="r"))
    return shapes


def _in_words(allocation: Allocation, final: Mapping[str, float], numbers: bool) -> str:
    lines = [
        f"{name} gets {allocation.text_of(name) if bundle else 'nothing'}"
        + (f" and ends at {final[name]:.2f}." if numbers else ".")
        for name, bundle in allocation.bundles.items()
    ]
    return " ".join([*lines, f"{_LEFT}: {len(allocation.left)}."] if allocation.left else lines)
