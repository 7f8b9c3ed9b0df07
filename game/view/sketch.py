"""Drawing small pictures with smooth shapes and crisp text, and the inks that labels and menus share.

`unit` is the size of a pixel of a 1280x720 picture. Shapes are drawn large and reduced; text is drawn at its size.
"""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from game.view.lettering import Ink as Ink
from game.view.lettering import write

CLEAR: Ink = (251, 247, 236, 0)
PANEL: Ink = (22, 27, 29, 238)
CARD: Ink = (251, 247, 236, 246)
LIGHT: Ink = (255, 253, 247, 255)
DARK: Ink = (31, 46, 46, 255)
MUTED: Ink = (88, 108, 104, 255)
TEAL: Ink = (31, 125, 98, 255)
GOLD: Ink = (255, 199, 46, 255)  # the hat's
ALARM: Ink = (196, 78, 16, 255)
PURPLE: Ink = (112, 52, 178, 255)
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


class Sketch:
    """A rounded card to draw on. A shape replaces what is under it, so a translucent ink cuts a hole."""

    def __init__(self, width: float, height: float, unit: float, fill: Ink, radius: float, margin: float = 0) -> None:
        self._unit, self._margin, self._fine = unit, margin, 4 if unit < 2 else 2
        self._size = math.ceil((width + 2 * margin) * unit), math.ceil((height + 2 * margin) * unit)
        self._shapes = Image.new("RGBA", (self._size[0] * self._fine, self._size[1] * self._fine), (*fill[:3], 0))
        self._pen = ImageDraw.Draw(self._shapes)
        self._texts: list[tuple[tuple[int, int], str, int, Ink | str, str, bool]] = []
        self.bar(0, 0, width, height, fill, radius)

    def bar(self, left: float, top: float, right: float, bottom: float, ink: Ink | str, radius: float) -> None:
        scale = self._unit * self._fine
        box = [round((edge + self._margin) * scale) for edge in (left, top, right, bottom)]
        if box[2] > box[0] and box[3] > box[1]:
            self._pen.rounded_rectangle((box[0], box[1], box[2] - 1, box[3] - 1), round(radius * scale), ink)

    def gauge(self, left: float, top: float, right: float, bottom: float, share: float, ink: Ink, track: Ink) -> None:
        self.bar(left, top, right, bottom, track, (bottom - top) / 2)
        self.bar(left, top, left + (right - left) * share, bottom, ink, (bottom - top) / 2)

    def polygon(self, corners: Sequence[tuple[float, float]], ink: Ink | str, edge: float = 0) -> None:
        scale = self._unit * self._fine
        outline = [((x + self._margin) * scale, (y + self._margin) * scale) for x, y in corners]
        if edge:
            self._pen.line([*outline, *outline[:2]], LIGHT, round(edge * scale), joint="curve")
        self._pen.polygon(outline, ink)

    def dot(self, x: float, y: float, radius: float, ink: Ink | str) -> None:
        scale = self._unit * self._fine
        self._pen.circle(((x + self._margin) * scale, (y + self._margin) * scale), radius * scale, ink)

    def symbol(self, x: float, y: float, radius: float, group: int, colour: str) -> None:
        self.polygon([(x + radius * dx, y + radius * dy) for dx, dy in symbol_corners(group)], colour, edge=1.6)

    def text(
        self,
        x: float,
        baseline: float,
        text: str,
        size: float,
        ink: Ink | str,
        align: str = "l",
        bold: bool = False,
    ) -> None:
        at = round((x + self._margin) * self._unit), round((baseline + self._margin) * self._unit)
        self._texts.append((at, text, round(size * self._unit), ink, align, bold))

    def image(self) -> Image.Image:
        image = self._shapes.reduce(self._fine)
        for text in self._texts:
            write(image, *text)
        return image


def symbol_corners(group: int) -> list[tuple[float, float]]:
    """The outline of a group's symbol, which looks as large as the others at a radius of 1. y runs down."""
    corners, turn, inner = _SYMBOLS[group % len(_SYMBOLS)]
    radius = 0.86 if corners > 16 else 1.15 if corners == 3 or inner < 1 else 1.08
    lower = 0.22 * radius * math.cos(math.radians(turn)) if corners == 3 else 0
    spokes = [(math.radians(turn + 360 * k / corners), radius * (inner if k % 2 else 1)) for k in range(corners)]
    return [(reach * math.sin(angle), lower - reach * math.cos(angle)) for angle, reach in spokes]
