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


class Piece(NamedTuple):
    """A heap in its place."""

    left: float
    line: int
    sort: Sort
    drawn: int
    """How many of its balls are drawn."""
    step: float
    """From one of them to the next."""
    words: str


class Rows(NamedTuple):
    pieces: list[Piece]
    width: float
    lines: int
    ball: float
    """The diameter of the level's largest ball. The words and the rows' height go with it."""

    @property
    def height(self) -> float:
        return self.lines * (self.ball + 2)

    def shapes(self, left: float, top: float) -> list[Shape]:
        shapes: list[Shape] = []
        for start, line, sort, drawn, step, words in self.pieces:
            x, y, diameter = left + start, top + (line + 0.5) * (self.ball + 2), _diameter(sort, self.ball)
            for index in range(drawn):
                shapes += ball_shapes(x + step * index + diameter / 2, y, diameter, sort)
            if words:
                at = x + (step * (drawn - 1) + diameter + 1 if drawn else 0) + 3, y + 0.23 * self.ball
                shapes.append(Text(*at, words, _text(self.ball), INK if drawn else FAINT))
        return shapes


def heaps_in(level: Level, names: Iterable[str]) -> tuple[Heap, ...]:
    """The resources with these names, in the level's order."""
    sorts = sorts_of(level)
    counts = Counter(sorts[name] for name in names)
    return tuple(Heap(sort, counts[sort]) for sort in sorted(counts))


def laid_out(heaps: tuple[Heap, ...], room: float, ball: float, *, lines: int = 1, named: bool = True) -> Rows:
    """A heap is one ball with its count, so that a small heap never looks larger than a great one.

    What `lines` rows cannot hold is summed up at the end. Unless they are `named`, only counts stand beside the balls.
    """
    needed = named and any(heap.sort.needs_its_name for heap in heaps)
    rows = _flowed(heaps, math.inf, ball, 1, named)
    return rows if rows.width <= room else _flowed(heaps, room, ball, lines, needed)


def lined_up(heap: Heap, room: float, ball: float) -> Rows:
    """Every ball of the heap, and their number. Where the room is short, they overlap."""
    diameter, words = _diameter(heap.sort, ball), str(heap.number)
    rest = diameter + 4 + width_of(words, _text(ball))
    step = min(diameter + 1, max(room - rest, 0) / max(heap.number - 1, 1))
    return Rows([Piece(0, 0, heap.sort, heap.number, step, words)], step * (heap.number - 1) + rest, 1, ball)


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


def _flowed(heaps: tuple[Heap, ...], room: float, ball: float, lines: int, named: bool) -> Rows:
    pieces: list[Piece] = []
    x, line, width, size = 0.0, 0, 0.0, _text(ball)
    for index, heap in enumerate(heaps):
        step = _diameter(heap.sort, ball) + 1
        count = f"{heap.number} \u00d7" if heap.number > 1 else ""
        if named and not heap.sort.letter:
            words = f"{count} {heap.sort.name}".strip()
        else:
            words = f"\u00d7 {heap.number}" if heap.number > 1 else ""
        words = cut_to(words, size, room - step - 3)
        wide = step + (width_of(words, size) + 3 if words else 0)
        others = sum(later.number for later in heaps[index + 1 :])
        spare = width_of(f"+{others}", size) + 8 if others and line + 1 >= lines else 0
        if x and x + wide + spare > room:
            if line + 1 >= lines:
                pieces.append(Piece(x - 3, line, heap.sort, 0, step, f"+{others + heap.number}"))
                return Rows(pieces, max(width, x + width_of(pieces[-1].words, size)), line + 1, ball)
            x, line = 0.0, line + 1
        pieces.append(Piece(x, line, heap.sort, 1, step, words))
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
