"""Several runs side by side: where each court lies, and the words round it. Videos and the window share this."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from PIL import Image

from game.run import Run
from game.view import badges
from game.view.captions import Style, stacked, text_card
from game.view.closeup import Closeup
from game.view.last_card import last_cards
from game.view.playback import ease
from game.view.sketch import CLEAR, DARK, LIGHT, MUTED
from game.view.viewpoint import Box, Size
from levels.level import title_of
from levels.userfiles.errors import InputError

GUTTER = (31, 46, 46)
_PALE = (184, 205, 198, 255)
_PLATE = (55, 78, 75, 255)
_SMALLEST_CELL = 32  # pixels
_ALL_COURT = 1.2  # width over height. Up to this shape, a wider view shows more of the court and little scenery
_FOR_A_CHASE = 1.45
_COURT_SHARES = (0.66, 0.73)  # of a cell's width, at least and at most, where the words are beside the court
_STRIPS = 170  # units of height that words above and below a court take

Corner = tuple[int, int]


class _Grid(NamedTuple):
    cell: Size
    corners: list[Corner]
    beside: bool
    """Whether the words stand in a column beside each court. If not, they are above and below it."""


class _Words(NamedTuple):
    heading: Image.Image
    scores: Image.Image


class Panels:
    """The words have room of their own, so that they hide nothing.

    Each court has a heading, a clock, and a place for its strategy's reason or its scores. The caption is below all.
    """

    def __init__(
        self,
        runs: Sequence[Run],
        labels: Sequence[str],
        size: Size,
        *,
        plain: bool,
        chase: bool,
        bare: bool = False,
        captions: Sequence[str] = (),
    ) -> None:
        self._runs, self._size, self._plain = runs, size, plain
        self._ink, self._faint, self._plate = (DARK, MUTED, CLEAR) if bare else (LIGHT, _PALE, _PLATE)
        self._whole_unit = min(size[0] / 1280, size[1] / 720)
        above_captions = size[1] - max((self._caption(text).height for text in captions if not plain), default=0)
        shape = _FOR_A_CHASE if chase else max(Closeup(run.level, plain=plain, bare=bare).shape for run in runs)
        grid = _best_grid(len(runs), (size[0], above_captions), shape, plain=plain)
        if plain:
            court = _court_in(grid.cell, shape)
            left, top, height = (grid.cell[0] - court[0]) // 2, 0, court[1]
        else:
            arrange = self._words_beside if grid.beside else self._words_above
            court, (left, top), height = arrange(labels, grid.cell, shape)
        self.court = court
        """The size of each run's picture."""
        self._corners = [(x, y + (grid.cell[1] - height) // 2) for x, y in grid.corners]
        self.courts = [(x + left, y + top) for x, y in self._corners]
        """The top left corner of each run's picture."""
        self.tag_unit = min(1.2 * self._whole_unit, self.court[1] / 330)
        self._bottom = self._corners[-1][1] + height

    def words(
        self, moments: Sequence[tuple[float, float]], caption: str = ""
    ) -> Iterator[tuple[Image.Image, int, int]]:
        """Pictures, each with its left and top. A run's moment is its second, and the seconds since it stood still."""
        if self._plain:
            return
        for run, words, (x, y), (time, closing) in zip(self._runs, self._words, self._corners, moments, strict=True):
            yield words.heading, x + self._heading_at[0], y + self._heading_at[1]
            clock = self._clock(time)
            yield clock, x + self._clock_at[0] - clock.width, y + self._clock_at[1]
            if closing and time >= run.duration:
                card = badges.faded(words.scores, ease(closing, 0, 0.3))
            elif why := run.why_at(time):
                card = self._why(why, self._notes)
            else:
                continue
            yield card, round(x + self._notes.middle[0] - card.width / 2), round(y + self._notes.top)
        if caption:
            card = self._caption(caption)
            yield card, (self._size[0] - card.width) // 2, (self._bottom + self._size[1] - card.height) // 2

    def _words_above(self, labels: Sequence[str], cell: Size, shape: float) -> tuple[Size, Corner, int]:
        """The court's size, its corner in the cell, and the height of the court and its words."""
        width, height = cell
        self._unit = unit = _unit_above(cell, self._size)
        edge = round(8 * unit)
        headings = self._headings(labels, (width - round(100 * unit), height // 5), 30)
        room = Box(edge, 0, width - edge, height // 5)
        self._words = [_Words(*pair) for pair in zip(headings, self._scores(room, 1.1 * unit), strict=True)]
        whys = [self._why(why.text, room) for run in self._runs for why in run.whys]
        header = max(heading.height for heading in headings) + edge
        footer = max(card.height for card in [*(words.scores for words in self._words), *whys]) + 2 * edge
        wide, tall = _court_in((width, height - header - footer), shape)
        self._heading_at, self._clock_at = (edge, edge // 2), (width - edge, edge // 2)
        self._notes = room._replace(top=header + tall + edge, bottom=header + tall + edge + room.bottom)
        return (wide, tall), ((width - wide) // 2, header), header + tall + footer

    def _words_beside(self, labels: Sequence[str], cell: Size, shape: float) -> tuple[Size, Corner, int]:
        """As `_words_above`. The column has the heading at its top, and the clock at its bottom."""
        width, height = cell
        wide = round(min(max(height * shape, _COURT_SHARES[0] * width), _COURT_SHARES[1] * width))
        column, height = width - wide, _court_in((wide, height), shape)[1]
        self._unit = unit = min(column / 180, height / 350)
        edge = round(8 * unit)
        headings = self._headings(labels, (column - 2 * edge, height // 4), 27)
        self._clock_at = column - edge, height - self._clock(0).height - edge // 2
        top = max(heading.height for heading in headings) + 3 * edge // 2
        self._notes = Box(edge, top, column - edge, max(self._clock_at[1] - edge // 2, top + 1))
        self._heading_at, self._words = (0, 0), []
        for heading, scores in zip(headings, self._scores(self._notes, 1.1 * unit), strict=True):
            plate = Image.new("RGBA", (column, height), self._plate)  # it shows which court the words belong to
            plate.alpha_composite(heading, (edge, edge // 2))
            self._words.append(_Words(plate, scores))
        return (wide, height), (column, 0), height

    def _headings(self, labels: Sequence[str], room: Size, size: float) -> list[Image.Image]:
        title, level = Style(size, self._ink, bold=True, centred=False), Style(18, self._faint, centred=False)
        return [
            stacked(
                [
                    text_card(label, title, room, self._unit),
                    text_card(title_of(run.level), level, (room[0], room[1] // 2), self._unit),
                ]
            )
            for run, label in zip(self._runs, labels, strict=True)
        ]

    def _scores(self, room: Box, largest_unit: float) -> list[Image.Image]:
        return last_cards(self._runs, (room.right - room.left, room.bottom - room.top), largest_unit)

    def _clock(self, time: float) -> Image.Image:
        return text_card(badges.minutes(int(time + 1e-9)), Style(32, self._ink, bold=True), self._size, self._unit)

    def _why(self, text: str, room: Box) -> Image.Image:
        size = round(room.right - room.left), round(room.bottom - room.top)
        return text_card(text, Style(24, self._ink), size, self._unit)

    def _caption(self, text: str) -> Image.Image:
        room = self._size[0] - round(32 * self._whole_unit), self._size[1] // 6
        return text_card(text, Style(30, self._ink), room, self._whole_unit)


def _unit_above(cell: Size, whole: Size) -> float:
    return min(cell[0] / 380, cell[1] / 480, whole[0] / 1200)


def _court_in(room: Size, shape: float) -> Size:
    """As large as fits, but without room that only scenery would fill."""
    tall = max(min(room[1], round(1.06 * room[0] / shape)), 2)
    return min(room[0], round(1.06 * tall * max(shape, _ALL_COURT))), tall


def _best_grid(count: int, size: Size, shape: float, *, plain: bool) -> _Grid:
    """The arrangement that shows the courts largest."""

    def court_height(grid: _Grid) -> float:
        width, height = grid.cell
        if grid.beside:
            return min(_COURT_SHARES[1] * width / shape, height)
        return min(width / shape, height if plain else height - _STRIPS * _unit_above(grid.cell, size))

    even = dict.fromkeys(math.ceil(count / rows) for rows in range(1, count + 1))
    ways = product(even, (False,) if plain else (False, True))
    grid = max((_Grid(*_cells(count, columns, size), beside) for columns, beside in ways), key=court_height)
    if min(grid.cell) < _SMALLEST_CELL:
        raise InputError(f"the size is too small for {count} logs side by side. Choose a larger size.")
    return grid


def _cells(count: int, columns: int, size: Size) -> tuple[Size, list[Corner]]:
    """Their size and their corners. A short last row is centred."""
    rows, gap = math.ceil(count / columns), max(2, round(size[0] / 200))
    width, height = ((side + gap) // across - gap for side, across in zip(size, (columns, rows), strict=True))
    corners = []
    for index in range(count):
        row, column = divmod(index, columns)
        missing = max((row + 1) * columns - count, 0)
        corners.append((round((column + missing / 2) * (width + gap)), row * (height + gap)))
    return (width, height), corners
