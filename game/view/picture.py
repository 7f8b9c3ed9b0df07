"""A flat picture that is laid out once, and drawn alike by Pillow, as SVG, and by Matplotlib (in evenhand/reports).

Lengths are in CSS pixels, y runs down, and an ink is "#rrggbb".
"""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from markupsafe import Markup
from PIL import Image

from assets import fonts
from assets.palette import Colour
from game.view.lettering import text_width
from game.view.sketch import CLEAR, Sketch

Point: TypeAlias = tuple[float, float]

INK, FAINT, WHITE, PURPLE = "#1f2e2e", "#50635f", "#ffffff", "#7034b2"
_ANCHORS = {"l": "start", "m": "middle", "r": "end"}


class Bar(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    ink: str
    radius: float = 0


class Dots(NamedTuple):
    middles: Sequence[Point]
    radius: float
    ink: str


class Polygon(NamedTuple):
    corners: Sequence[Point]
    ink: str


class Text(NamedTuple):
    x: float
    baseline: float
    text: str
    size: float
    ink: str = INK
    align: str = "l"
    """Whether x is its left, middle or right: "l", "m" or "r"."""
    bold: bool = False


class Link(NamedTuple):
    """In a page, these shapes show their `title` under the pointer, and lead to the `address` if there is one."""

    shapes: Sequence["Shape"]
    title: str
    address: str = ""


Shape: TypeAlias = Bar | Dots | Polygon | Text | Link


@dataclass(frozen=True)
class Picture:
    shapes: Sequence[Shape]
    extent: tuple[float, float]
    words: str
    """What it says, for somebody who cannot see it."""
    zoom: float = 1.0

    @property
    def width(self) -> float:
        return self.extent[0] * self.zoom

    @property
    def height(self) -> float:
        return self.extent[1] * self.zoom

    def image(self, unit: float) -> Image.Image:
        """On a clear background. `unit` is the number of pixels to a CSS pixel."""
        sketch = Sketch(*self.extent, unit * self.zoom, CLEAR, 0)
        paint(sketch, self.shapes)
        return sketch.image()

    def svg(self) -> Markup:
        """To put inline. It has no style and no script, so a strict content security policy allows it."""
        has_links = any(isinstance(shape, Link) and shape.address for shape in self.shapes)
        return Markup(
            '<svg class="picture" xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {:.5g} {:.5g}" width="{}" '
            'height="{}" role="{}" aria-label="{}" direction="ltr" font-weight="600">{}</svg>'
        ).format(
            *self.extent,
            math.ceil(self.width),
            math.ceil(self.height),
            "group" if has_links else "img",
            self.words,
            Markup().join(map(_svg, self.shapes)),
        )


def dot(x: float, y: float, radius: float, ink: str) -> Dots:
    return Dots([(x, y)], radius, ink)


def ink_of(colour: Colour) -> str:
    return "#" + bytes(round(255 * channel) for channel in colour).hex()


def width_of(text: str, size: float, bold: bool = False) -> float:
    """Letters that our font lacks get an estimate, since a page draws them in a font that we do not know."""
    if not fonts.foreign_letters(text):
        return text_width(text, size, 4, bold)
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return size * sum(1.05 if unicodedata.east_asian_width(letter) in "WF" else 0.62 for letter in letters)


def cut_to(text: str, size: float, room: float) -> str:
    """The end stays, since numbered names differ there."""
    shown, keep = text, min(len(text), 80)
    while keep > 4 and width_of(shown, size) > room:
        keep -= 1
        shown = f"{text[: keep - 3]}…{text[-3:]}"
    return shown


def paint(sketch: Sketch, shapes: Iterable[Shape]) -> None:
    for shape in shapes:
        match shape:
            case Bar():
                sketch.bar(*shape)
            case Dots(middles, radius, ink):
                for x, y in middles:
                    sketch.dot(x, y, radius, ink)
            case Polygon():
                sketch.polygon(*shape)
            case Text():
                sketch.text(*shape)
            case Link():
                paint(sketch, shape.shapes)


def _svg(shape: Shape) -> Markup:
    match shape:
        case Bar(left, top, right, bottom, ink, radius):
            bar = Markup('<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="{:.1f}" fill="{}"/>')
            return bar.format(left, top, right - left, bottom - top, radius, ink)
        case Dots(middles, radius, ink):
            dots = Markup('<path d="{}" stroke="{}" stroke-width="{:.1f}" stroke-linecap="round"/>')
            return dots.format("".join(f"M{x:.1f} {y:.1f}h0" for x, y in middles), ink, 2 * radius)
        case Polygon(corners, ink):
            return Markup('<path d="M{}z" fill="{}"/>').format(" ".join(f"{x:.1f} {y:.1f}" for x, y in corners), ink)
        case Text(x, baseline, text, size, ink, align, bold):
            more = Markup(' font-weight="700"' if bold else "")
            if len(text) > 2 and not fonts.foreign_letters(text):  # so that it fits, whatever the page's font
                more += Markup(' textLength="{:.1f}" lengthAdjust="spacingAndGlyphs"').format(
                    width_of(text, size, bold)
                )
            line = Markup('<text x="{:.1f}" y="{:.1f}" font-size="{:.3g}" fill="{}" text-anchor="{}"{}>{}</text>')
            return line.format(x, baseline, size, ink, _ANCHORS[align], more, text)
        case Link(shapes, title, address):
            inside = Markup("<title>{}</title>").format(title) + Markup().join(map(_svg, shapes))
            if address:
                return Markup('<a href="{}" aria-label="{}">{}</a>').format(address, title, inside)
            return Markup("<g>{}</g>").format(inside)
