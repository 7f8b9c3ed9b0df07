"""What each receiver has got so far: a card of balls at their feet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from game.run import Delivery
from game.view.board import Board, Spot, spots_round
from game.view.heaps import Heap, heaps_in, laid_out
from game.view.lettering import remembered
from game.view.picture import paint
from game.view.sketch import CARD, Sketch
from game.view.staging import Staging
from game.view.viewpoint import Box

_BALL, _PAD = 26, 4
_WIDE, _NARROW = 190, 84


def place_tallies(
    board: Board, staging: Staging, deliveries: Sequence[Delivery], unit: float, *, plain: bool = False
) -> None:
    """A `plain` card has no text, so it shows every ball."""
    level, got = staging.level, defaultdict[str, list[str]](list)
    for delivery in deliveries:
        got[delivery.receiver].append(delivery.resource)
    if not got:
        return
    bodies, middle = staging.bodies(), staging.view.project(np.array([(*level.start, 0)]))[0, 0]
    for index, (receiver, body) in enumerate(zip(level.receivers, bodies, strict=True)):
        if receiver.name in got and board.shows(body):
            heaps, others = heaps_in(level, got[receiver.name]), np.delete(bodies, index, 0)
            for card, spots, may_cover in _choices(heaps, body, middle, unit, plain):
                if spot := board.find(card.size, spots, others[:0] if may_cover else others):
                    board.claim(f"tally of {receiver.name}", card, spot)
                    break


@remembered(256)
def _card(heaps: tuple[Heap, ...], room: float, unit: float, plain: bool) -> Image.Image:
    """The balls' names show if `room` is enough for them."""
    if plain:
        heaps = tuple(Heap(heap.sort._replace(name=""), 1) for heap in heaps for _ in range(heap.number))
    named = not plain and all(laid_out((heap,), 2 * room, _BALL).width <= room for heap in heaps)
    rows = laid_out(heaps, room, _BALL, lines=len(heaps) if plain else 4, named=named)
    card = Sketch(rows.width + 2 * _PAD + 2 * bool(rows.pieces[-1].words), rows.height + _PAD, unit, CARD, 14)
    paint(card, rows.shapes(_PAD, _PAD / 2))
    return card.image()


def _choices(
    heaps: tuple[Heap, ...], body: Box, middle: float, unit: float, plain: bool
) -> Iterator[tuple[Image.Image, list[Spot], bool]]:
    """A card, its spots, and whether it may reach over a neighbour. The best come first.

    The provider stands on the side towards the court's `middle`, so a wide card reaches out to the other side.
    """
    (x, y), width = body.middle, body.right - body.left
    outwards = -1 if body.right < middle else 1 if body.left > middle else 0
    for room, share in [(_WIDE, 1.0)] * (bool(outwards) and not plain) + [(_NARROW, 1.0), (_NARROW, 0.8)]:
        card = _card(heaps, room, unit * share, plain)
        left = x - card.width / 2 + outwards * max(card.width - 0.7 * width, 0) / 2
        yield card, [Spot(left, y + 0.35 * width)], False
    for small in (card, _card(heaps, _NARROW, 0.6 * unit, plain)):
        yield small, [Spot(x - small.width / 2, y + share * width) for share in (0.2, 0.1, 0, -0.1)], True
    yield small, [*spots_round(body, small.size, "SWE")], True
