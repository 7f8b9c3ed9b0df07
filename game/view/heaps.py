"""Some balls in a row, as every picture of who got what shows them: alike ones together, with their name."""

import functools
import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from assets import palette
from assets.patterns import pattern
from game.view.kinds import Sort, sorts_of
from game.view.picture import FAINT, INK, PURPLE, WHITE, Point, Polygon, Shape, Text, cut_to, dot, ink_of, width_of
from levels.level import Level

_BALL, _RIM, _SHINE = map(ink_of, (palette.BALL, palette.BALL * 0.76, palette.mix(palette.BALL, palette.WHITE, 0.45)))


class Heap(NamedTuple):
    sort: Sort
    number: int


class Rows(NamedTuple):
    """Heaps that are laid out."""

    pieces: list[tuple[float, int, Heap, int, str]]
    """Each heap's left and row, how many of its balls are drawn, and its words."""
    width: float
    lines: int
    ball: float
    """The diameter of the level's largest ball. The words and the rows' height go with it."""

    @property
    def height(self) -> float:
        return self.lines * (self.ball + 2)

    def shapes(self, left: float, top: float) -> list[Shape]:
        shapes: list[Shape] = []
        for start, line, (sort, _), drawn, words in self.pieces:
            x, y, diameter = left + start, top + (line + 0.5) * (self.ball + 2), _diameter(sort, self.ball)
            for index in range(drawn):
                shapes += ball_shapes(x + (diameter + 1) * index + diameter / 2, y, diameter, sort)
            if words:
                at = x + (diameter + 1) * drawn + 3, y + 0.23 * self.ball
                shapes.append(Text(*at, words, _text(self.ball), INK if drawn else FAINT))
        return shapes


def heaps_in(level: Level, names: Iterable[str]) -> tuple[Heap, ...]:
    """The resources with these names, in the level's order."""
    sorts = sorts_of(level)
    counts = Counter(sorts[name] for name in names)
    return tuple(Heap(sort, counts[sort]) for sort in sorted(counts))


def laid_out(
    heaps: tuple[Heap, ...], room: float, ball: float, *, lines: int = 1, named: bool = True, most: int = 8
) -> Rows:
    """Each ball is drawn if they all fit in one row, but a heap of more than `most` is counted.

    What `lines` rows cannot hold is summed up at the end. Unless they are `named`, only counts stand beside the balls.
    """
    needed = named and any(heap.sort.needs_its_name for heap in heaps)
    for with_names in (named, needed):
        rows = _flowed(heaps, math.inf, ball, 1, most, with_names)
        if rows.width <= room:
            return rows
    return _flowed(heaps, room, ball, lines, 1, needed)


def lettered_ball(x: float, y: float, diameter: float, letter: str) -> list[Shape]:
    size = (0.76 if len(letter) == 1 else 0.56) * diameter
    return [dot(x, y, diameter / 2, PURPLE), Text(x, y + 0.33 * size, letter, size, WHITE, "m", bold=True)]


def ball_shapes(x: float, y: float, diameter: float, sort: Sort) -> list[Shape]:
    if sort.letter:
        return lettered_ball(x, y, diameter, sort.letter)
    radius = diameter / 2
    shapes: list[Shape] = [dot(x, y, radius, _RIM), dot(x - 0.07 * radius, y - 0.09 * radius, 0.87 * radius, _BALL)]
    if not sort.pattern:
        shapes.append(dot(x - 0.32 * radius, y - 0.36 * radius, 0.22 * radius, _SHINE))
    ink = ink_of(pattern(sort.pattern).ink)
    for outline in _outlines(sort.pattern):
        shapes.append(Polygon([(x + radius * across, y - radius * up) for across, up in outline], ink))
    return shapes


def _flowed(heaps: tuple[Heap, ...], room: float, ball: float, lines: int, most: int, named: bool) -> Rows:
    pieces: list[tuple[float, int, Heap, int, str]] = []
    x, line, width, size = 0.0, 0, 0.0, _text(ball)
    for index, heap in enumerate(heaps):
        drawn, step = heap.number if heap.number <= most else 1, _diameter(heap.sort, ball) + 1
        count = f"{heap.number} \u00d7" if heap.number > 1 else ""
        if named and not heap.sort.letter:
            words = f"{count} {heap.sort.name}".strip()
        else:
            words = f"\u00d7 {heap.number}" if heap.number > drawn or (named and heap.number > 3) else ""
        words = cut_to(words, size, room - step - 3)
        wide = step * drawn + (width_of(words, size) + 3 if words else 0)
        others = sum(later.number for later in heaps[index + 1 :])
        spare = width_of(f"+{others}", size) + 8 if others and line + 1 >= lines else 0
        if x and x + wide + spare > room:
            if line + 1 >= lines:
                pieces.append((x - 3, line, heap, 0, f"+{others + heap.number}"))
                return Rows(pieces, max(width, x + width_of(pieces[-1][4], size)), line + 1, ball)
            x, line = 0.0, line + 1
        pieces.append((x, line, heap, drawn, words))
        width = max(width, x + wide)
        x += wide + (0.4 * ball if words else 1)
    return Rows(pieces, width, line + 1, ball)


def _diameter(sort: Sort, ball: float) -> float:
    """A letter or a pattern must stay readable."""
    return ball * max(sort.size, 0.9 if sort.letter else 0.7 if sort.pattern else 0.35)


def _text(ball: float) -> float:
    return round(0.7 * ball)


@functools.cache
def _outlines(design: int) -> list[list[Point]]:
    """Without the points along straight edges, which only a round ball needs."""
    kept = []
    for outline in pattern(design).outlines:
        before, after = outline - np.roll(outline, 1, 0), np.roll(outline, -1, 0) - outline
        turns = abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]) > 1e-4
        kept.append([(x, y) for x, y in outline[turns].tolist()])
    return kept
