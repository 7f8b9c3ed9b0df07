"""The little pictures that cues are made of: name tags, values, the clock and the scores.

`unit` is the size of a pixel of a 1280x720 picture. Shapes are drawn large and reduced; text is drawn at its size.
"""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import font_source_sans_pro
from PIL import Image, ImageDraw, ImageFont

Ink = tuple[int, int, int, int]

_FINE = 4
_POINTER = 5
_NAME_ROOM = {"full": 120, "named": 90, "bare": 0}
_PANEL: Ink = (22, 27, 29, 238)
_CARD: Ink = (251, 247, 236, 246)
_LIGHT: Ink = (255, 253, 247, 255)
_DARK: Ink = (31, 46, 46, 255)
_MUTED: Ink = (88, 108, 104, 255)
_TEAL: Ink = (31, 125, 98, 255)
_GOLD: Ink = (255, 199, 46, 255)  # the hat's
_PURPLE: Ink = (112, 52, 178, 255)
# Corners, the turn of the first (degrees), and the radius of every second one: circle, triangle, square, star, …
_SYMBOLS = (
    (32, 0, 1),
    (3, 0, 1),
    (4, 45, 1),
    (10, 0, 0.48),
    (4, 0, 0.75),
    (3, 180, 1),
    (8, 45, 0.42),
    (6, 30, 1),
)


@functools.lru_cache(maxsize=32)
def _font(pixels: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    face = "SourceSansProBold" if bold else "SourceSansProSemibold"
    return ImageFont.truetype(font_source_sans_pro.font_files_ttf[face], pixels)


class _Badge:
    def __init__(self, width: float, height: float, unit: float, fill: Ink, radius: float, margin: float = 0) -> None:
        self._unit, self._margin = unit, margin
        self._size = math.ceil((width + 2 * margin) * unit), math.ceil((height + 2 * margin) * unit)
        self._shapes = Image.new("RGBA", (self._size[0] * _FINE, self._size[1] * _FINE), (*fill[:3], 0))
        self._pen = ImageDraw.Draw(self._shapes)
        self._texts: list[tuple[float, float, str, ImageFont.FreeTypeFont, Ink, str]] = []
        self.bar(0, 0, width, height, fill, radius)

    def bar(self, left: float, top: float, right: float, bottom: float, ink: Ink, radius: float) -> None:
        scale = self._unit * _FINE
        box = [round((edge + self._margin) * scale) for edge in (left, top, right, bottom)]
        if box[2] > box[0] and box[3] > box[1]:
            self._pen.rounded_rectangle((box[0], box[1], box[2] - 1, box[3] - 1), round(radius * scale), ink)

    def gauge(self, left: float, top: float, right: float, bottom: float, share: float, ink: Ink, track: Ink) -> None:
        self.bar(left, top, right, bottom, track, (bottom - top) / 2)
        self.bar(left, top, left + (right - left) * share, bottom, ink, (bottom - top) / 2)

    def polygon(self, corners: Sequence[tuple[float, float]], ink: Ink | str, edge: float = 0) -> None:
        scale = self._unit * _FINE
        outline = [((x + self._margin) * scale, (y + self._margin) * scale) for x, y in corners]
        if edge:
            self._pen.line([*outline, *outline[:2]], _LIGHT, round(edge * scale), joint="curve")
        self._pen.polygon(outline, ink)

    def symbol(self, x: float, y: float, radius: float, group: int, colour: str) -> None:
        corners, turn, inner = _SYMBOLS[group % len(_SYMBOLS)]
        radius *= 0.86 if corners > 16 else 1.15 if corners == 3 or inner < 1 else 1.08
        y += 0.22 * radius * math.cos(math.radians(turn)) * (corners == 3)
        spokes = [(math.radians(turn + 360 * k / corners), radius * (inner if k % 2 else 1)) for k in range(corners)]
        self.polygon([(x + reach * math.sin(a), y - reach * math.cos(a)) for a, reach in spokes], colour, edge=1.6)

    def text(
        self,
        x: float,
        baseline: float,
        text: str,
        size: float,
        ink: Ink,
        align: str = "l",
        bold: bool = False,
    ) -> None:
        font = _font(round(size * self._unit), bold)
        self._texts.append(
            (
                round((x + self._margin) * self._unit),
                round((baseline + self._margin) * self._unit),
                text,
                font,
                ink,
                align + "s",
            )
        )

    def image(self) -> Image.Image:
        image = self._shapes.reduce(_FINE)
        pen = ImageDraw.Draw(image)
        for x, y, text, font, ink, anchor in self._texts:
            pen.text((x, y), text, ink, font, anchor)
        return image


def _width(text: str, size: float, unit: float, bold: bool = False) -> float:
    return _font(round(size * unit), bold).getlength(text) / unit


def _fitted(text: str, size: float, unit: float, room: float, bold: bool = False) -> str:
    """Cut short in the middle, since numbered names differ at the end."""
    keep = len(text)
    shown = text
    while keep > 4 and _width(shown, size, unit, bold) > room:
        keep = min(keep - 1, 80)
        shown = f"{text[: keep - 3]}…{text[-3:]}"
    return shown


class TagStyle(NamedTuple):
    """A "full" tag has a name, a number and a gauge; a "named" one no number; a "bare" one only the gauge."""

    kind: str
    unit: float
    width: float

    @classmethod
    def fitting(cls, names: Sequence[str], kind: str, unit: float) -> "TagStyle":
        longest = max(_width(_fitted(name, 17, unit, _NAME_ROOM[kind]), 17, unit) for name in names)
        return cls(kind, unit, {"full": max(longest + 74, 112), "named": max(longest + 12, 56), "bare": 52}[kind])

    @property
    def height(self) -> float:
        return {"full": 41, "named": 34, "bare": 18}[self.kind]

    @property
    def size(self) -> tuple[int, int]:
        """In pixels, with room all round for the pointer."""
        width, height = (math.ceil((side + 2 * _POINTER) * self.unit) for side in (self.width, self.height))
        return width, height


@functools.lru_cache(maxsize=512)
def tag(style: TagStyle, name: str, group: int, colour: str, percent: int, side: str, slide: float) -> Image.Image:
    """It stands on that `side` of its receiver, slid along by a share of its size, and points back."""
    width, height, unit = style.width, style.height, style.unit
    name, track = _fitted(name, 17, unit, _NAME_ROOM[style.kind]), (84, 90, 90, 255)
    badge = _Badge(width, height, unit, _PANEL, 10 if style.kind == "full" else 7, margin=_POINTER)
    x = {"W": width, "E": 0}.get(side, width * (0.5 - slide))
    y = {"N": height, "S": 0}.get(side, height * (0.5 - slide))
    out_x, out_y = {"N": (0, 1), "S": (0, -1), "W": (1, 0), "E": (-1, 0)}[side]
    base = [(x - out_x + 6 * way * out_y, y - out_y + 6 * way * out_x) for way in (-1, 1)]
    badge.polygon([*base, (x + _POINTER * out_x, y + _POINTER * out_y)], _PANEL)
    if style.kind == "full":
        badge.symbol(16, 15, 7, group, colour)
        badge.text(29, 21, name, 17, _LIGHT)
        badge.text(width - 9, 21, f"{percent / 100:.2f}", 16, _LIGHT, "r")
        badge.gauge(9, 28, width - 9, 34, percent / 100, _GOLD, track)
    else:
        badge.text(width / 2, 16, name if style.kind == "named" else "", 17, _LIGHT, "m")
        badge.symbol(10, height - 9, 5.5, group, colour)
        badge.gauge(20, height - 12, width - 6, height - 6, percent / 100, _GOLD, track)
    return badge.image()


@functools.lru_cache(maxsize=256)
def value_tag(text: str, unit: float) -> Image.Image:
    width = _width(text, 16, unit, bold=True) + 14
    badge = _Badge(width, 22, unit, _CARD, 11)
    badge.text(width / 2, 16.5, text, 16, _PURPLE, "m", bold=True)
    return badge.image()


@functools.lru_cache(maxsize=16)
def gain_tag(text: str, unit: float) -> Image.Image:
    width = _width(text, 26, unit, bold=True) + 22
    badge = _Badge(width, 36, unit, _LIGHT, 18)
    badge.bar(2, 2, width - 2, 34, _PURPLE, 16)
    badge.text(width / 2, 27, text, 26, _LIGHT, "m", bold=True)
    return badge.image()


@functools.lru_cache(maxsize=4)
def title_card(title: str, subtitle: str, seconds: int, limit: float, unit: float) -> Image.Image:
    """Who plays what, and the clock."""
    title, subtitle = _fitted(title, 21, unit, 230, bold=True), _fitted(subtitle, 16, unit, 230)
    clock_at = max(_width(title, 21, unit, bold=True), _width(subtitle, 16, unit)) + 34
    width = clock_at + 18 + max(_width(_minutes(math.ceil(limit)), 28, unit, bold=True), 56)
    badge = _Badge(width, 62, unit, _CARD, 14)
    badge.text(16, 28, title, 21, _DARK, bold=True)
    badge.text(16, 48, subtitle, 16, _MUTED)
    badge.text((clock_at + width - 16) / 2, 35, _minutes(seconds), 28, _DARK, "m", bold=True)
    badge.gauge(clock_at, 43, width - 16, 49, min(seconds / limit, 1), _TEAL, (214, 220, 206, 255))
    return badge.image()


@functools.lru_cache(maxsize=4)
def score_card(scores: Sequence[tuple[str, float | None]], metrics: int, unit: float) -> Image.Image:
    """The first `metrics` scores are fairness metrics; a rule sets the others apart."""
    step = 72
    badge = _Badge(step * len(scores) + 32, 62, unit, _CARD, 14)
    badge.bar(15.5 + step * metrics, 12, 16.5 + step * metrics, 50, (196, 204, 190, 255), 0)
    for index, (key, value) in enumerate(scores):
        is_metric = index < metrics
        x = step * (index + 0.5) + (10 if is_metric else 22)
        badge.text(x, 23, key.upper() if is_metric else key, 15, _MUTED, "m")
        badge.text(
            x,
            48,
            "\u2013" if value is None else f"{value:.3f}",
            23,
            _TEAL if is_metric else _DARK,
            "m",
            bold=True,
        )
    return badge.image()


def _minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
