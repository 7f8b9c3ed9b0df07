"""The card at each receiver: their note, and what each kind of ball adds for them. Plain pictures have it too."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from game.view.board import Board, Spot, spot_at, spots_round
from game.view.cameras import PAN_WITH_CARDS, Size
from game.view.kinds import Look, looks_of, sorts_of, worths_need_showing
from game.view.staging import Staging
from game.view.story_card import CardStyle, Column, card_size, story_card
from game.view.viewpoint import Box

_MOST_COLUMNS = 8  # with more kinds, a card shows only the ball that is held or pointed at
_SMALLEST_TEXT = 0.62  # as a unit
_FOR_LONG_NOTES = (0.52, 0.44, 0.36)  # units that are hard to read, but a note is never cut
_IN_A_CHASE = 0.8  # of the cards' size: there is less room above the hats

_Stand = tuple[str, float]  # a side of the receiver, and a slide along it


class Stories:
    def __init__(
        self, size: Size, opening: Staging, others: Callable[[Board], None], *, plain: bool, unit: float = 0
    ) -> None:
        """`others` places the labels that come first. A `plain` card has no numbers. `unit` is as for Tags."""
        self._unit = unit or min(size[0] / 1280, size[1] / 720)
        level = opening.level
        self._size, self._plain, self._looks = size, plain, looks_of(level)
        self._kinds = list(dict.fromkeys(self._looks.values())) if worths_need_showing(level) else []
        self._letters = {} if plain else {self._looks[name]: sort.letter for name, sort in sorts_of(level).items()}
        self._most = max((worth for look in self._kinds for worth in look.worths), default=0) or 1.0
        self._largest = max(look.radius for look in self._looks.values())
        told = [index for index, receiver in enumerate(level.receivers) if receiver.note or self._kinds]
        self._told = sorted(told, key=lambda index: level.receivers[index].position)
        self._plan = self._best_plan(opening, others) if told else None

    def place(self, board: Board, staging: Staging, ball: str | None, receiver: str | None) -> None:
        """`ball` is the one that is held or pointed at. If not all cards fit, that of `receiver` is placed first."""
        if not self._plan:
            return
        style, stands, all_fit = self._plan
        if staging.view.behind and style.unit > _SMALLEST_TEXT:
            style = style._replace(unit=max(_IN_A_CHASE * style.unit, _SMALLEST_TEXT))
        receivers, bodies, look = staging.level.receivers, np.array(staging.bodies()), self._looks.get(ball or "")
        # A chase camera keeps the provider in the middle, where a card would hide it for a long time.
        better_clear = np.vstack([bodies, staging.provider_box()]) if staging.view.behind else bodies
        for index in sorted(self._told, key=lambda index: not all_fit and receivers[index].name != receiver):
            note, columns = receivers[index].note, self._columns(index, style, look)
            if not (board.holds(board.hats[index]) and (note or columns)):
                continue
            figure, size = _figure(board, staging, bodies[index], index), card_size(style, note, len(columns))
            spots = [spot_at(figure, size, *stands[index]), *spots_round(figure, size, "NWES")]
            if spot := board.find(size, spots, better_clear) or board.find(size, spots, bodies):
                board.claim(receivers[index].name, story_card(style, note, columns, spot.side, spot.slide), spot)

    def _columns(self, index: int, style: CardStyle, lit: Look | None) -> tuple[Column, ...]:
        shown = self._kinds if style.every_kind else [look for look in self._kinds if look == lit]
        return tuple(
            Column(
                look.pattern,
                look.radius / self._largest,
                look.worths[index] / self._most,
                f"+{look.worths[index]:.2g}" if look.worths[index] < 0.01 else f"+{look.worths[index]:.2f}",
                None if lit is None else look == lit,
                self._letters.get(look, "") if look.pattern else "",
            )
            for look in shown
        )

    def _best_plan(
        self, opening: Staging, others: Callable[[Board], None]
    ) -> tuple[CardStyle, dict[int, _Stand], bool]:
        """All cards get one style, so that they can be compared. It is the first in which all fit, or else most do."""
        board = Board(self._size, opening.hats())
        others(board)
        bodies, receivers = np.array(opening.bodies()), opening.level.receivers
        figures = {index: _figure(board, opening, bodies[index], index) for index in self._told}
        taken = np.concatenate([bodies, board.hats, opening.ball_boxes() or np.zeros((0, 4)), self._fixed(board)])
        best: tuple[int, CardStyle, dict[int, _Stand]] | None = None
        for below, style in self._choices(any(r.note for r in receivers)):
            columns = len(self._kinds) if style.every_kind else min(len(self._kinds), 1)
            sizes = {index: card_size(style, receivers[index].note, columns) for index in self._told}
            for scheme in _schemes(len(self._told), below):
                stands, clear_of = dict(zip(self._told, scheme, strict=True)), taken
                for index, size in sizes.items():
                    if spot := board.find(size, [spot_at(figures[index], size, *stands[index])], clear_of):
                        clear_of = np.concatenate([clear_of, [_with_a_gap(spot, size)]])
                count = len(clear_of) - len(taken)
                if count == len(self._told):
                    return style, stands, True
                if not best or count > best[0]:
                    best = count, style, stands
        assert best
        return best[1], best[2], False

    def _fixed(self, board: Board) -> list[Box]:
        """The picture's edges and the cards that do not pan with it, with room for the pan."""
        (width, height), (x, y) = self._size, (PAN_WITH_CARDS * side for side in self._size)
        edges = [Box(0, 0, 0, height), Box(width, 0, width, height), Box(0, 0, width, 0), Box(0, height, width, height)]
        cards = [label.box for label in board.labels if label.about in ("", "clock", "scores")]
        return [Box(box.left - x, box.top - y, box.right + x, box.bottom + y) for box in edges + cards]

    def _choices(self, notes: bool) -> Iterator[tuple[bool, CardStyle]]:
        """Whether cards may stand below their receivers, and their style. The best choice comes first.

        A plain video is often shown 480 pixels wide, whatever its size, so its cards start larger.
        """
        shares = (1.66, 1.4, 1.15, 0.95, 0.8, 0.62) if self._plain else (1.15, 0.95, 0.8, 0.62)
        units = [max(self._unit * share, _SMALLEST_TEXT if notes else 0.5) for share in shares]
        widths = (150, 210, 110, 300) if notes else (0,)
        kinds = (True, False) if 1 < len(self._kinds) <= _MOST_COLUMNS else (len(self._kinds) <= 1,)
        for below, every_kind, unit, width in product((False, True), kinds, dict.fromkeys(units), widths):
            yield below, CardStyle(unit, width, every_kind, not self._plain)
        for unit, below, width in product(_FOR_LONG_NOTES if notes else (), (False, True), widths):
            yield below, CardStyle(unit, width, kinds[-1], not self._plain)


def _schemes(count: int, below: bool) -> Iterator[list[_Stand]]:
    """Where the cards may stand, from left to right. Each scheme is symmetrical, so that it favours nobody.

    Cards `below` their receivers hide the provider at times, and are the last resort.
    """

    def above(cards: int, spread: float) -> list[_Stand]:
        return [("N", spread * (2 * index - cards + 1) / max(cards - 1, 1)) for index in range(cards)]

    if below and count > 2:
        inner = [("N" if min(index, count - 3 - index) % 2 else "S", 0.0) for index in range(count - 2)]
        yield from ([(left, 0.0), *inner, (right, 0.0)] for left, right in ("WE", "NN"))
    elif not below:
        yield from (above(count, spread) for spread in (0, 0.2, 0.38))
        for lower, spread in product((0, 0.3), (0, 0.2, 0.38)) if count > 1 else ():
            yield [("W", lower), *above(count - 2, spread), ("E", lower)]
        for spread in (0, 0.38) if count > 4 else ():
            yield [("W", 0.0), ("W", -0.38), *above(count - 4, spread), ("E", -0.38), ("E", 0.0)]


def _figure(board: Board, staging: Staging, body: Box, index: int) -> Box:
    """The box round a receiver and their tag. Their card stands outside it."""
    name, hat = staging.level.receivers[index].name, board.hats[index]
    tags = [label.box for label in board.labels if label.about == name]
    boxes = np.array([hat, (hat.left, hat.top, hat.right, body[3]), *tags])
    return Box(*boxes[:, :2].min(0), *boxes[:, 2:].max(0))


def _with_a_gap(spot: Spot, size: Size) -> Box:
    """Receivers shift a little against each other as they are rounded to pixels."""
    return Box(spot.left - 2, spot.top - 2, spot.left + size[0] + 2, spot.top + size[1] + 2)
