"""The little pictures that cues are made of: name tags, values and the clock."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from game.view.lettering import remembered, text_width, wrapped
from game.view.sketch import ALARM, CARD, DARK, GOLD, LIGHT, MUTED, PANEL, PURPLE, TEAL, Ink, Sketch

POINTER = 5
_LINE = 18


class TagStyle(NamedTuple):
    """A "full" tag has a name, a number and a gauge. A "narrow" one has the name on lines of its own.

    A "named" one has no number, and a "bare" one only the gauge.
    """

    kind: str
    unit: float
    width: float
    lines: int = 1
    room: float = math.inf
    """The width at which names wrap."""

    @classmethod
    def fitting(cls, names: Sequence[str], kind: str, unit: float, room: float = math.inf) -> "TagStyle":
        wrappings = [wrapped(name, 17, room, unit) for name in names]
        longest = max(text_width(line, 17, unit) for lines in wrappings for line in lines)
        widths = {"full": max(longest + 74, 112), "narrow": max(longest + 12, 68), "named": max(longest + 12, 56)}
        return cls(kind, unit, widths.get(kind, 52), max(map(len, wrappings)), room)

    @property
    def height(self) -> float:
        lines = _LINE * self.lines
        return {"full": 41, "narrow": 38 + lines, "named": 16 + lines, "bare": 18}[self.kind]

    @property
    def size(self) -> tuple[int, int]:
        """In pixels, with room all round for the pointer."""
        width, height = (math.ceil((side + 2 * POINTER) * self.unit) for side in (self.width, self.height))
        return width, height


@remembered(512)
def tag(style: TagStyle, name: str, group: int, colour: str, percent: int, side: str, slide: float) -> Image.Image:
    """It stands on that `side` of its receiver and points at them. `slide` shifts it by a share of its size."""
    width, height, unit = style.width, style.height, style.unit
    track, number = (84, 90, 90, 255), f"{percent / 100:.2f}"
    badge = Sketch(width, height, unit, PANEL, 10 if style.kind == "full" else 7, margin=POINTER)
    draw_pointer(badge, width, height, side, slide, PANEL)
    if style.kind == "full":
        badge.symbol(16, 15, 7, group, colour)
        badge.text(29, 21, name, 17, LIGHT)
        badge.text(width - 9, 21, number, 16, LIGHT, "r")
        badge.gauge(9, 28, width - 9, 34, percent / 100, GOLD, track)
        return badge.image()
    for row, line in enumerate([] if style.kind == "bare" else wrapped(name, 17, style.room, unit)):
        badge.text(width / 2, 16 + _LINE * row, line, 17, LIGHT, "m")
    if style.kind == "narrow":
        badge.symbol(width / 2 - 21, height - 25, 6.5, group, colour)
        badge.text(width / 2 + 9, height - 18, number, 21, LIGHT, "m", bold=True)
        badge.gauge(6, height - 12, width - 6, height - 6, percent / 100, GOLD, track)
    else:
        badge.symbol(10, height - 9, 5.5, group, colour)
        badge.gauge(20, height - 12, width - 6, height - 6, percent / 100, GOLD, track)
    return badge.image()


def draw_pointer(badge: Sketch, width: float, height: float, side: str, slide: float, ink: Ink) -> None:
    x = {"W": width, "E": 0}.get(side, width * (0.5 - slide))
    y = {"N": height, "S": 0}.get(side, height * (0.5 - slide))
    out_x, out_y = {"N": (0, 1), "S": (0, -1), "W": (1, 0), "E": (-1, 0)}[side]
    base = [(x - out_x + 6 * way * out_y, y - out_y + 6 * way * out_x) for way in (-1, 1)]
    badge.polygon([*base, (x + POINTER * out_x, y + POINTER * out_y)], ink)


@remembered(256)
def value_tag(text: str, unit: float) -> Image.Image:
    lines = wrapped(text, 16, 190, unit, bold=True)
    width = max(text_width(line, 16, unit, bold=True) for line in lines) + 14
    badge = Sketch(width, 4 + _LINE * len(lines), unit, CARD, 11)
    for row, line in enumerate(lines):
        badge.text(width / 2, 16.5 + _LINE * row, line, 16, PURPLE, "m", bold=True)
    return badge.image()


@remembered(16)
def gain_tag(text: str, unit: float) -> Image.Image:
    width = text_width(text, 26, unit, bold=True) + 22
    badge = Sketch(width, 36, unit, LIGHT, 18)
    badge.bar(2, 2, width - 2, 34, PURPLE, 16)
    badge.text(width / 2, 27, text, 26, LIGHT, "m", bold=True)
    return badge.image()


@remembered(16)
def title_card(
    title: str, subtitle: str, seconds: int, limit: float, unit: float, urgent: bool = False, room: float = 300
) -> Image.Image:
    """Who plays what, wrapped at `room`, and the clock."""
    lines = [(line, 21, DARK, True) for line in wrapped(title, 21, room, unit, bold=True)]
    lines += [(line, 16, MUTED, False) for line in wrapped(subtitle, 16, room, unit)]
    clock_at = max(text_width(line, size, unit, bold) for line, size, _, bold in lines) + 34
    width = clock_at + 18 + max(text_width(minutes(math.ceil(limit)), 28, unit, bold=True), 56)
    badge, baseline = Sketch(width, 17 + sum(size + 4 for _, size, _, _ in lines), unit, CARD, 14), 3
    for line, size, ink, bold in lines:
        baseline += size + 4
        badge.text(16, baseline, line, size, ink, bold=bold)
    badge.text((clock_at + width - 16) / 2, 35, minutes(seconds), 28, ALARM if urgent else DARK, "m", bold=True)
    badge.gauge(clock_at, 43, width - 16, 49, min(seconds / limit, 1), ALARM if urgent else TEAL, (214, 220, 206, 255))
    return badge.image()


def minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def faded(image: Image.Image, opacity: float) -> Image.Image:
    if opacity >= 1:
        return image
    copy = image.copy()
    copy.putalpha(image.getchannel("A").point(lambda alpha: round(alpha * opacity)))
    return copy
