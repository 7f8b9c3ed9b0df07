"""The card that closes a film: which principle the run follows or its level's goal, the allocation, and scores."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from game.allocation import Allocation
from game.principles import nearest_principles, principles_to_show
from game.run import Run
from game.scores import SCORES, scores_of
from game.view.allocations import picture_of
from game.view.lettering import text_width, wrapped
from game.view.sketch import CARD, DARK, MUTED, TEAL, Sketch
from levels.userfiles.wording import counted

_HEADINGS = {"sd": "1 \u2212 SD", "gc": "1 \u2212 Gini"}  # "SD 1.000" would read as very unequal
_IN_CAPITALS = ("nh", "fi", "tgb", "ef1", "efx", "mms")
_PAD, _LINE, _SCORE = 14, 25, 48
_ZOOM = 1.2  # of the allocation, since a film is often shown small


class Summary(NamedTuple):
    headline: str
    scores: tuple[tuple[str, str], ...]
    """Each has its key and its number."""


def summary_of(run: Run) -> Summary:
    """A level with a goal or with principles shows the scores that they go by. Any other shows the standard ones."""
    level, allocation = run.level, Allocation.of(run)
    principles = principles_to_show(level)
    if nearest := nearest_principles(allocation, principles):
        first = next(principle for principle in principles if principle.name == nearest.names[0])
        away = counted(len(allocation.moved(first.nearest(allocation))), "ball")
        headline = f"Follows: {nearest.label}" if nearest.follows else f"{away} away from: {nearest.label}"
    elif principles:
        headline = "Nothing was given"
    elif level.goal:
        headline = f"Goal: {'low' if SCORES[level.goal].lower_is_better else 'high'} {level.goal}"
    else:
        headline = f"The worst-off ends at {min(run.final.values()):.2f}"
    if level.goal or principles:
        asked = [level.goal, *level.principles.values(), "envy" if level.tastes_differ else None]
        keys = [key for key in asked if isinstance(key, str) and key in SCORES and key not in ("mean", "min")]
        scores = {key: SCORES[key].of(run) for key in [*keys, "mean", "min"] if not SCORES[key].obstacle_in(level)}
    else:
        scores = dict(scores_of(run))
    return Summary(headline, tuple((key, "\u2013" if x is None else f"{x:z.3f}") for key, x in scores.items()))


def heading_of(key: str) -> str:
    return _HEADINGS.get(key, key.upper() if key in _IN_CAPITALS else key)


class LastCard:
    def __init__(self, run: Run) -> None:
        self._run, self._summary = run, summary_of(run)
        self._step = max(72, *(text_width(heading_of(key), 15, 1) + 12 for key, _ in self._summary.scores))

    def fitted(self, room: tuple[float, float], unit: float, *, allocation: bool = True) -> Image.Image:
        """As large as fits in `room`, up to `unit`. The allocation is left out if it would be too small to read."""
        best = max(self._sizes(room, unit, allocation))
        if allocation and best[0] < 0.55 * unit:
            return self.fitted(room, unit, allocation=False)
        return self._drawn(-best[2], best[0], allocation)

    def _sizes(self, room: tuple[float, float], unit: float, allocation: bool) -> Iterator[tuple[float, ...]]:
        """For several widths: the unit that fits, and then what makes a card low and narrow."""
        least = self._step * len(self._summary.scores)
        for width in (170, 220, 300, 380, *(max(least, wide) for wide in (460, 580, 760, 1000))):
            height = self._height(width, allocation)
            yield min(room[0] / (width + 2 * _PAD), room[1] / height, unit), -(height // 20), -width

    def _parts(self, width: float) -> tuple[list[str], int]:
        """The headline's lines, and the number of scores in a row."""
        count = len(self._summary.scores)
        rows = math.ceil(count / max(width // self._step, 1))
        return wrapped(self._summary.headline, 21, width - 4, 1, bold=True), math.ceil(count / rows)

    def _height(self, width: float, allocation: bool) -> float:
        lines, across = self._parts(width)
        drawing = _ZOOM * picture_of(self._run, width / _ZOOM, compact=True).height + 8 if allocation else 0
        return 20 + _LINE * len(lines) + drawing + _SCORE * math.ceil(len(self._summary.scores) / across)

    def _drawn(self, width: float, unit: float, allocation: bool) -> Image.Image:
        (lines, across), height = self._parts(width), self._height(width, allocation)
        card = Sketch(width + 2 * _PAD, height, unit, CARD, 14)
        for number, line in enumerate(lines):
            card.text(_PAD + width / 2, 4 + _LINE * (number + 1), line, 21, DARK, "m", bold=True)
        top = height - 6 - _SCORE * math.ceil(len(self._summary.scores) / across)
        step = min(width / across, 1.4 * self._step)
        for index, (key, number_shown) in enumerate(self._summary.scores):
            row, column = divmod(index, across)
            x, y = _PAD + width / 2 + step * (column + 0.5 - across / 2), top + _SCORE * row
            card.text(x, y + 17, heading_of(key), 15, MUTED, "m")
            card.text(x, y + 41, number_shown, 23, DARK if key in ("mean", "min", "waste") else TEAL, "m", bold=True)
        image = card.image()
        if allocation:
            drawing = picture_of(self._run, width / _ZOOM, compact=True).image(_ZOOM * unit)
            image.alpha_composite(drawing, (round(_PAD * unit), round((16 + _LINE * len(lines)) * unit)))
        return image
