"""The card that closes a film: which principle the run follows or its level's goal, the allocation, and scores."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from game.allocation import Allocation, amount_of
from game.principles import nearest_principles, principles_to_show
from game.run import Run
from game.scores import SCORES, scores_of
from game.view.allocations import picture_of
from game.view.lettering import text_width, wrapped
from game.view.sketch import CARD, DARK, MUTED, TEAL, Sketch

_HEADINGS = {"sd": "1 \u2212 SD", "gc": "equal (GC)"}  # "SD 1.000" would read as very unequal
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
        away = {amount_of(allocation.moved(one.nearest(allocation))) for one in principles if one.name in nearest.names}
        lead = f"{away.pop()} away from" if len(away) == 1 else "Nearest to"
        headline = f"{'Follows' if nearest.follows else lead[0].upper() + lead[1:]}: {nearest.label}"
    elif principles:
        headline = "Nothing was given"
    elif level.goal:
        goal = SCORES[level.goal]
        what = (
            f"the {goal.meaning.removeprefix('the ')}" if goal.meaning[0].islower() else f"{goal.name} ({goal.meaning})"
        )
        headline = f"Goal: {'lower' if goal.lower_is_better else 'raise'} {what}"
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


def last_cards(
    runs: Sequence[Run], room: tuple[float, float], unit: float, *, allocation: bool = True
) -> list[Image.Image]:
    """They have one width and one scale, so that they can be compared: the largest that fits `room`, up to `unit`.

    The allocations are left out if they would be too small to read.
    """
    cards = [_Card(run, allocation) for run in runs]
    in_one_row = max(card.step * len(card.summary.scores) for card in cards)
    widths = (136, 170, 220, 300, 380, *(max(in_one_row, wide) for wide in (460, 580, 760, 1000)))
    heights = {width: max(card.height(width) for card in cards) for width in widths}
    units = {width: min(room[0] / (width + 2 * _PAD), room[1] / heights[width], unit) for width in widths}
    width = max(widths, key=lambda width: (units[width], -(heights[width] // 20), -width))
    if allocation and units[width] < 0.55 * unit:
        return last_cards(runs, room, unit, allocation=False)
    return [card.drawn(width, units[width]) for card in cards]


class _Card:
    def __init__(self, run: Run, allocation: bool) -> None:
        self._run, self._allocation, self.summary = run, allocation, summary_of(run)
        self.step = max(72, *(text_width(heading_of(key), 15, 1) + 12 for key, _ in self.summary.scores))

    def _parts(self, width: float) -> tuple[list[str], int]:
        """The headline's lines, and the number of scores in a row."""
        count = len(self.summary.scores)
        rows = math.ceil(count / max(width // self.step, 1))
        return wrapped(self.summary.headline, 21, width - 4, 1, bold=True), math.ceil(count / rows)

    def height(self, width: float) -> float:
        lines, across = self._parts(width)
        drawing = _ZOOM * picture_of(self._run, width / _ZOOM, compact=True).height + 8 if self._allocation else 0
        return 20 + _LINE * len(lines) + drawing + _SCORE * math.ceil(len(self.summary.scores) / across)

    def drawn(self, width: float, unit: float) -> Image.Image:
        (lines, across), height = self._parts(width), self.height(width)
        card = Sketch(width + 2 * _PAD, height, unit, CARD, 14)
        for number, line in enumerate(lines):
            card.text(_PAD + width / 2, 4 + _LINE * (number + 1), line, 21, DARK, "m", bold=True)
        top = height - 6 - _SCORE * math.ceil(len(self.summary.scores) / across)
        step = min(width / across, 1.4 * self.step)
        for index, (key, number_shown) in enumerate(self.summary.scores):
            row, column = divmod(index, across)
            x, y = _PAD + width / 2 + step * (column + 0.5 - across / 2), top + _SCORE * row
            card.text(x, y + 17, heading_of(key), 15, MUTED, "m")
            card.text(x, y + 41, number_shown, 23, DARK if key in ("mean", "min", "waste") else TEAL, "m", bold=True)
        image = card.image()
        if self._allocation:
            drawing = picture_of(self._run, width / _ZOOM, compact=True).image(_ZOOM * unit)
            image.alpha_composite(drawing, (round(_PAD * unit), round((16 + _LINE * len(lines)) * unit)))
        return image
