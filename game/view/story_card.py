"""Drawing a receiver's card: a note, and under it an arrow for each kind of ball, as tall as what it adds."""

import math
from typing import NamedTuple

from PIL import Image

from game.view import icons
from game.view.badges import POINTER, draw_pointer
from game.view.heaps import lettered_ball
from game.view.lettering import remembered, text_width, wrapped
from game.view.picture import paint
from game.view.sketch import DARK, LIGHT, MUTED, PURPLE, Ink, Sketch

_TEXT, _LINE, _PAD = 18, 20, 7
_BALL, _ARROW, _NUMBER = 24, 30, 15
_FAINT: Ink = (200, 178, 226, 255)
_LIT: Ink = (236, 222, 252, 255)


class CardStyle(NamedTuple):
    unit: float
    width: float
    """The width at which the note wraps."""
    every_kind: bool
    """If False, only the ball that is held or pointed at has a column."""
    numbers: bool


class Column(NamedTuple):
    pattern: int
    size: float
    """The ball's size, as a share of the level's largest."""
    height: float
    """The arrow's height, as a share of the level's greatest worth."""
    number: str
    lit: bool | None
    """Whether this ball is held or pointed at. None if no ball is."""
    letter: str = ""
    """It takes the place of the pattern."""


def card_size(style: CardStyle, note: str, columns: int) -> tuple[int, int]:
    """In pixels, with room all round for the pointer."""
    width, height = (math.ceil((side + 2 * POINTER) * style.unit) for side in _layout(style, note, columns)[:2])
    return width, height


@remembered(256)
def story_card(style: CardStyle, note: str, columns: tuple[Column, ...], side: str, slide: float) -> Image.Image:
    """It stands on that `side` of its receiver and points at them. `slide` shifts it by a share of its size."""
    (width, height, lines), unit = _layout(style, note, len(columns)), style.unit
    card = Sketch(width, height, unit, LIGHT, 10, margin=POINTER)
    draw_pointer(card, width, height, side, slide, LIGHT)
    for number, line in enumerate(lines):
        card.text(width / 2, _PAD + 14 + _LINE * number, line, _TEXT, DARK, "m")
    step, floor = _step(style), height - _PAD - _BALL - 1
    middles = [width / 2 + step * (index - (len(columns) - 1) / 2) for index in range(len(columns))]
    for x, column in zip(middles, columns, strict=True):
        if column.lit and len(columns) > 1:
            card.bar(x - step / 2, floor - _ARROW - _NUMBER * style.numbers - 2, x + step / 2, height - 4, _LIT, 7)
        _arrow(card, x, floor, column, numbers=style.numbers)
        if column.letter:
            paint(card, lettered_ball(x, floor + 2 + _BALL / 2, _BALL, column.letter))
    image = card.image()
    for x, column in zip(middles, columns, strict=True):
        if column.letter:
            continue
        ball = icons.ball(_BALL * max(column.size, 0.6), column.pattern, unit)
        left, top = (x + POINTER) * unit - ball.width / 2, (floor + 2 + _BALL / 2 + POINTER) * unit - ball.height / 2
        image.alpha_composite(ball, (round(left), round(top)))
    return image


def _arrow(card: Sketch, x: float, floor: float, column: Column, *, numbers: bool) -> None:
    """A ball that adds nothing has a cross instead."""
    top, ink = floor - max(_ARROW * column.height, 2), _FAINT if column.lit is False else PURPLE
    if column.height:
        neck = min(top + 9, floor)
        card.polygon([(x, top), (x + 11, neck), (x - 11, neck)], ink)
        card.bar(x - 6, neck - 0.5, x + 6, floor, ink, 0)
    elif not numbers:
        for way in (-1, 1):
            arm = [(-6, -3.5), (-3.5, -6), (6, 3.5), (3.5, 6)]
            card.polygon([(x + way * across, floor - 7 + down) for across, down in arm], MUTED)
    if numbers:
        words = column.number if column.height else "0"
        card.text(x, top - 3, words, _NUMBER, PURPLE if column.lit is not False else MUTED, "m", bold=True)


def _step(style: CardStyle) -> float:
    return 43 if style.numbers else 29


@remembered(1024)
def _layout(style: CardStyle, note: str, columns: int) -> tuple[float, float, tuple[str, ...]]:
    """The card's width and height, and the note's lines."""
    room = max(style.width, columns * _step(style))
    lines = [line.strip() for line in wrapped(note, _TEXT, room, style.unit)] if note else []
    width = max([columns * _step(style) - 4, *(text_width(line, _TEXT, style.unit) for line in lines)])
    chart = _ARROW + _BALL + 2 + _NUMBER * style.numbers if columns else 0
    return width + 2 * _PAD + 2, 2 * _PAD + _LINE * len(lines) + chart, tuple(lines)
