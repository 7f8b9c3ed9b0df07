"""The card under each receiver that shows the balls promised to them. A click on a ball takes one back."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from evenhand.playing.words import say
from evenhand.window import art
from evenhand.window.layers import Sprite
from evenhand.window.ui import Rect, Ui
from game.controls.player import Promise
from game.view.board import Board, Spot, spots_round
from game.view.heaps import Heap, ball_shapes
from game.view.kinds import Sort, sorts_of
from game.view.lettering import fitted, text_width
from game.view.picture import paint
from game.view.sketch import CLEAR, DARK, GOLD, LIGHT, PURPLE, Sketch
from game.view.staging import Staging
from game.view.viewpoint import Box
from levels.level import Receiver, Resource

_ROW, _EDGE = 30, 4
_NEAR, _TAIL = 14, 9  # the gap that needs no tail, and half of a tail's width
_MOST_ROWS = 4  # with more heaps, their words are left out and three stand in a row
_EVERY_CARD = 6  # with more receivers, only the one who was last pointed at has the button for the rest
_HOVER = (233, 220, 250, 255)


class _Card(NamedTuple):
    heaps: tuple[Heap, ...]
    rest: bool
    """Whether it has the button for all the rest."""
    has_a_rest: bool
    """If not, that button is off. It keeps its place, or a double click would take a ball back."""
    gauge: tuple[float, float] | None
    """The satisfaction now, and with these balls."""

    def words(self, sort: Sort, count: int) -> str:
        name = sort.name if not sort.letter and len(self.heaps) <= _MOST_ROWS else ""
        return f"{count} \u00d7 {name}".strip() if count > 1 else name

    def layout(self) -> tuple[float, float, list[Rect]]:
        """Its width and height, and the places of its button and then of its heaps."""
        across = 3 if len(self.heaps) > _MOST_ROWS else 1
        longest = max((text_width(self.words(*heap), 16, 1, bold=True) for heap in self.heaps), default=0)
        least = 112 if self.rest or self.gauge else 0
        width = max(min(longest + 62, 196), least) if across == 1 else across * (longest + 36)
        places, step = [Rect(_EDGE, _EDGE, width, _ROW)] * self.rest, width / across
        for index in range(len(self.heaps)):
            row, column = divmod(index, across)
            places.append(Rect(_EDGE + step * column, _EDGE + _ROW * (row + self.rest), step, _ROW))
        return width + 2 * _EDGE, places[-1].bottom + _EDGE + 22 * bool(self.gauge), places


class PromiseCards:
    def __init__(self) -> None:
        self._pointed: Receiver | None = None
        self._places: list[Box] = []

    def cover(self, pixel: tuple[float, float]) -> bool:
        """Whether a card of the last frame is there."""
        return any(box.holds(pixel) for box in self._places)

    def draw(
        self,
        ui: Ui,
        board: Board,
        staging: Staging,
        promised: Sequence[Promise],
        pointed: object,
        *,
        cues: bool,
        rest: int | None = None,
        finals: Mapping[str, float] | None = None,
    ) -> Resource | Receiver | None:
        """The ball that the player takes back, or the receiver who is to get all the rest.

        For choosing first, `rest` counts the free balls, and `finals` are the satisfactions that the promises would
        give. In a crowd, whoever was last `pointed` at is the first to get a card.
        """
        self._pointed, self._places = pointed if isinstance(pointed, Receiver) else self._pointed, []
        if not promised and rest is None:
            return None
        receivers, sorts, used = staging.level.receivers, sorts_of(staging.level), None
        heaps: dict[str, dict[Sort, list[Resource]]] = {receiver.name: {} for receiver in receivers}
        for ball, receiver in promised:
            heaps[receiver.name].setdefault(sorts[ball.name], []).append(ball)
        few, figures = len(receivers) <= _EVERY_CARD, np.array([*staging.bodies(), *staging.ball_boxes()])
        placed, under_the_cards = zip(receivers, staging.bodies(), strict=True), len(ui.sprites)
        for receiver, body in sorted(placed, key=lambda pair: not few and pair[0] != self._pointed):
            own, name = heaps[receiver.name], receiver.name
            gauge = (receiver.satisfaction, finals[name]) if finals and cues and own else None
            counts = tuple(Heap(sort if cues else sort._replace(name=""), len(balls)) for sort, balls in own.items())
            offers = rest is not None and len(staging.level.resources) > 1 and (few or receiver == self._pointed)
            card = _Card(counts, offers, (rest or 0) > 1, gauge)
            if (
                ((card.rest and card.has_a_rest) or own)
                and board.shows(body)
                and (found := _place(ui, board, card, body, figures))
            ):
                targets = [receiver] * card.rest + [balls[-1] for balls in own.values()]
                used = self._offer(ui, board, card, found, name, targets) or used
                ui.sprites[under_the_cards:under_the_cards] = _tail(ui, self._places[-1], body)
        return used

    def _offer(
        self,
        ui: Ui,
        board: Board,
        card: _Card,
        found: tuple[Spot, float],
        whose: str,
        targets: Sequence[Resource | Receiver],
    ) -> Resource | Receiver | None:
        (spot, share), lit, used = found, None, None
        x, y = ui.on_page(spot[:2])
        for index, (target, place) in enumerate(zip(targets, card.layout()[2], strict=True)):
            rect = Rect(x + share * place.x, y + share * place.y, share * place.width, share * place.height)
            name = f"{say('rest')}: {whose}"
            if isinstance(target, Resource):
                name = say("take_back", ball=target.name, receiver=whose)
            elif not card.has_a_rest:
                continue
            under_pointer, clicked = ui.control(name, rect, focusable=False)
            lit, used = index if under_pointer else lit, target if clicked else used
        board.claim("", image := ui.image(_drawn, card, lit, share), spot)
        ui.sprites.append(Sprite(image, round(spot.left), round(spot.top)))
        self._places.append(board.labels[-1].box)
        return used


def _place(ui: Ui, board: Board, card: _Card, body: Box, figures: np.ndarray) -> tuple[Spot, float] | None:
    """Where the card goes, and at which share of its size. It covers a figure or a ball only if it must."""
    width, height, _ = card.layout()

    def spots(size: tuple[int, int]) -> Iterator[Spot]:
        for gap in (8, 30, 55, 85):
            yield from spots_round(body, size, "S", round(gap * ui.unit))
        yield from spots_round(body, size, "WE")

    for clear_of in (figures, figures[:0]):
        for share in (1, 0.85, 0.7):
            size = int(width * share * ui.unit) + 1, int(height * share * ui.unit) + 1
            if spot := board.find(size, spots(size), clear_of):
                return spot, share
    return None


def _tail(ui: Ui, card: Box, body: Box) -> list[Sprite]:
    """A card that had to stand away from its receiver points at their feet, or it would seem to be a neighbour's."""
    feet = np.array([body.middle[0], body.bottom])
    if math.dist(feet, np.clip(feet, card[:2], card[2:])) < _NEAR * ui.unit:
        return []
    across, down = np.rint((card.middle - feet) / ui.unit).tolist()
    left, top = np.rint(np.minimum(feet, card.middle) - _TAIL * ui.unit).astype(int).tolist()
    return [Sprite(ui.image(_wedge, across, down), left, top)]


def _wedge(across: float, down: float, unit: float) -> Image.Image:
    """Its wide end is that far from its tip."""
    sketch = Sketch(abs(across) + 2 * _TAIL, abs(down) + 2 * _TAIL, unit, CLEAR, 0)
    x, y, share = _TAIL - min(across, 0), _TAIL - min(down, 0), _TAIL / math.hypot(across, down)
    ends = [(x + across + side * down, y + down - side * across) for side in (share, -share)]
    sketch.polygon([(x, y), *ends], LIGHT)
    return sketch.image()


def _drawn(card: _Card, lit: int | None, share: float, unit: float) -> Image.Image:
    (width, height, places), unit = card.layout(), unit * share
    sketch = Sketch(width, height, unit, PURPLE if card.heaps else art.EDGE, 13)
    sketch.bar(2, 2, width - 2, height - 2, LIGHT, 11)
    if card.rest and card.has_a_rest:
        sketch.bar(*places[0][:2], places[0].right, places[0].bottom - 1, art.PALE, 9)
    if lit is not None:
        sketch.bar(*places[lit][:2], places[lit].right, places[lit].bottom, _HOVER, 9)
    if card.rest:
        sketch.text(width / 2, _EDGE + 21, say("rest"), 16, art.DEEP if card.has_a_rest else art.EDGE, "m", bold=True)
    heaps = list(zip(card.heaps, places[card.rest :], strict=True))
    for heap, place in heaps:
        words, middle = fitted(card.words(*heap), 16, unit, 138, bold=True), place.y + _ROW / 2
        sketch.text(place.x + 30, middle + 6, words, 16, PURPLE, bold=True)
        size = max(heap.sort.size, 0.9 if heap.sort.letter or heap.sort.pattern else 0.35)
        paint(sketch, ball_shapes(place.x + 15, middle, 24 * size, heap.sort))
        if len(heaps) <= _MOST_ROWS:  # a minus sign
            sketch.dot(place.right - 14, middle, 9, art.EDGE)
            sketch.bar(place.right - 19, middle - 1.2, place.right - 9, middle + 1.2, DARK, 0)
    if card.gauge:
        (now, then), y, right = card.gauge, height - 16, width - 48
        sketch.gauge(10, y - 4, right, y + 4, then, PURPLE, art.EDGE)
        sketch.bar(10, y - 4, 10 + (right - 10) * now, y + 4, GOLD, 4)
        sketch.text(width - 9, y + 6, f"{then:.2f}", 16, DARK, "r", bold=True)
    return sketch.image()
