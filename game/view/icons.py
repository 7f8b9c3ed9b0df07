"""Little pictures of the game's things, for menus and markers. Each function's last argument is the unit."""

import math
from collections.abc import Sequence

from PIL import Image

from assets import palette
from assets.palette import Colour
from assets.patterns import pattern
from game.view.badges import value_tag
from game.view.picture import INK, Dots, Polygon, Shape, dot, ink_of, paint
from game.view.sketch import CLEAR, LIGHT, PURPLE, Ink, Sketch


def _ink(colour: Colour) -> Ink:
    red, green, blue = (round(255 * channel) for channel in colour)
    return red, green, blue, 255


def _star_corners(x: float, y: float, radius: float) -> Sequence[tuple[float, float]]:
    spokes = [(k * math.pi / 5, radius * (0.5 if k % 2 else 1)) for k in range(10)]
    return [(x + reach * math.sin(angle), y - reach * math.cos(angle)) for angle, reach in spokes]


def stars(earned: int, size: float, ink: Ink, unit: float) -> Image.Image:
    """Three outlines, of which `earned` are filled. They are not golden, since that is the hats' colour."""
    sketch = Sketch(3.2 * size, size, unit, (*ink[:3], 0), 0)
    for index in range(3):
        middle = size * (0.5 + 1.1 * index), 0.54 * size
        sketch.polygon(_star_corners(*middle, 0.52 * size), ink if index < earned else (*ink[:3], 130))
        if index >= earned:
            sketch.polygon(_star_corners(*middle, 0.52 * size - 2.4 - 0.03 * size), (*ink[:3], 0))
    return sketch.image()


def _disc(size: float, pointing: int | None, fill: Ink, edge: Ink, unit: float) -> Sketch:
    sketch, middle = Sketch(size, size, unit, CLEAR, 0, margin=0 if pointing is None else 0.2 * size), size / 2
    if pointing is not None:
        spokes = [(math.radians(pointing + turn), reach * size / 64) for turn, reach in ((-22, 30), (0, 44), (22, 30))]
        sketch.polygon([(middle + reach * math.cos(a), middle + reach * math.sin(a)) for a, reach in spokes], edge)
        sketch.dot(middle, middle, middle + 1, edge)
    sketch.dot(middle, middle, middle - 1, fill)
    return sketch


def receiver(colour: str, satisfaction: float, size: float, pointing: int | None, unit: float) -> Image.Image:
    """On a disc of the court's ground, as a hat is always seen. `pointing` adds an arrow, in degrees from the right."""
    sketch = _disc(size, pointing, _ink(palette.GROUND), LIGHT, unit)
    paint(sketch, receiver_shapes(0, 0, size, colour, satisfaction))
    return sketch.image()


def receiver_shapes(left: float, top: float, size: float, colour: str, satisfaction: float) -> list[Shape]:
    scale, hat = size / 64, ink_of(palette.mix(palette.GROUND, palette.HAT, satisfaction))

    def at(x: float, y: float) -> tuple[float, float]:
        return left + size / 2 + x * scale, top + size / 2 + y * scale

    return [
        dot(*at(0, 0), size / 2 - 1, ink_of(palette.GROUND)),
        dot(*at(0, 12), 14 * scale, colour),
        Dots([at(-5, 12), at(5, 12)], 3.4 * scale, "#fffdf7"),
        Dots([at(-5, 12.4), at(5, 12.4)], 1.7 * scale, INK),
        Polygon([at(-12, 1), at(-4, -17), at(4, -27), at(5, -15), at(12, 1)], hat),
        Polygon([at(20 * math.cos(k * math.pi / 12), 1 + 5 * math.sin(k * math.pi / 12)) for k in range(24)], hat),
    ]


def ball(diameter: float, design: int, unit: float) -> Image.Image:
    radius = diameter / 2
    sketch = Sketch(diameter, diameter, unit, _ink(palette.BALL * 0.72), radius)
    for step in range(1, 13):
        share = step / 12
        colour = palette.mix(palette.BALL * min(0.72 + share, 1), palette.WHITE, 0.55 * share**4)
        sketch.dot(radius * (1 - 0.33 * share), radius * (1 - 0.38 * share), radius * (1 - 0.86 * share), _ink(colour))
    outlines, ink = pattern(design)
    for outline in outlines:
        sketch.polygon([(radius * (1 + x), radius * (1 - y)) for x, y in outline.tolist()], _ink(ink))
    return sketch.image()


def ball_marker(diameter: float, design: int, words: str, size: float, pointing: int, unit: float) -> Image.Image:
    """A ball on a disc with an arrow, and `words` on the side away from the arrow."""
    image, face = _disc(size, pointing, LIGHT, PURPLE, unit).image(), ball(max(diameter, 8), design, unit)
    image.alpha_composite(face, ((image.width - face.width) // 2, (image.height - face.height) // 2))
    if words:
        label = value_tag(words, 0.85 * unit)
        top = round(0.08 * image.height) if 0 < pointing < 180 else round(0.92 * image.height) - label.height
        image.alpha_composite(label, (max((image.width - label.width) // 2, 0), top))
    return image


def spark(size: int, white: bool, unit: float) -> Image.Image:
    ink = LIGHT if white else _ink(palette.mix(palette.BALL, palette.WHITE, 0.3))
    sketch = Sketch(size, size, unit, (*ink[:3], 0), 0)
    sketch.polygon(_star_corners(size / 2, size / 2, size / 2), ink)
    return sketch.image()
