"""What menus are made of: panels, text, buttons and key caps. Each function's last argument is the unit."""

import math

from PIL import Image, ImageFilter

from game.view.lettering import fitted, runs_leftwards, text_width, wrapped, write
from game.view.sketch import CLEAR, DARK, LIGHT, MUTED, TEAL, Ink, Sketch

PAPER: Ink = (251, 247, 236, 255)
PALE: Ink = (226, 238, 226, 255)
EDGE: Ink = (190, 208, 195, 255)
DEEP: Ink = (19, 84, 66, 255)
SHADOW = 24
"""The room round a panel, for its shadow."""
LEADING = 1.32


def panel(width: float, height: float, unit: float) -> Image.Image:
    """A small one is drawn and its middle stretched, which costs next to nothing at any size."""
    small = Sketch(96, 96, unit, PAPER, 22, margin=SHADOW).image()
    shadow = Image.new("RGBA", small.size, (12, 44, 36, 0))
    blurred = small.getchannel("A").filter(ImageFilter.GaussianBlur(7 * unit)).point(lambda alpha: alpha * 2 // 5)
    shadow.putalpha(blurred.crop((0, -round(5 * unit), small.width, small.height - round(5 * unit))))
    image = Image.alpha_composite(shadow, small)
    for side in (width, height):
        half, length = image.width // 2, math.ceil((side + 2 * SHADOW) * unit)
        wider = image.crop((half, 0, half + 1, image.height)).resize((length, image.height), Image.Resampling.NEAREST)
        wider.paste(image.crop((0, 0, half, image.height)))
        wider.paste(image.crop((image.width - half, 0, image.width, image.height)), (length - half, 0))
        image = wider.transpose(Image.Transpose.TRANSPOSE)
    return image


def plate(width: float, height: float, fill: Ink, edge: Ink, radius: float, unit: float) -> Image.Image:
    sketch = Sketch(width, height, unit, edge, radius)
    sketch.bar(2, 2, width - 2, height - 2, fill, max(radius - 2, 0))
    return sketch.image()


def text(
    words: str, size: float, ink: Ink, bold: bool, width: float, lines: int, centred: bool, unit: float
) -> Image.Image:
    """Wrapped at `width`, to the height of this many `lines`. A longer text gets smaller, and only then is cut short.

    A negative number of lines keeps the last ones.
    """
    if lines < 0:
        rows = wrapped(words, size, width, unit, bold)[lines:]
    else:
        rows, size = _squeezed(words, size, bold, width, size * lines, unit)
    step = size * LEADING * unit
    widths = [text_width(row, size, unit, bold) * unit for row in rows]
    widest = math.ceil(max(widths)) + 2
    image = Image.new("RGBA", (widest, math.ceil(step * len(rows))), (*ink[:3], 0))
    align = 0.5 if centred else float(runs_leftwards(words))
    for number, row in enumerate(rows):
        at = round((widest - 2 - widths[number]) * align), round(step * number + size * unit)
        write(image, at, row, round(size * unit), ink, "l", bold)
    return image


def _squeezed(
    words: str, largest: float, bold: bool, width: float, height: float, unit: float
) -> tuple[list[str], float]:
    """The rows, and the size of their letters. `height` is without the space between rows."""
    for share in (1, 0.9, 0.8, 0.7):
        size, lines = largest * share, int(height / (largest * share) + 1e-9)
        if len(rows := wrapped(words[: 300 * lines], size, width, unit, bold)) <= lines:
            return rows, size
    last = fitted(" ".join(rows[lines - 1 :]), size, unit, width, bold, ending=3 if lines == 1 else 0)
    return [*rows[: lines - 1], last], size


def cap_width(label: str, unit: float) -> float:
    return max(text_width(label, 15, unit, bold=True) + 14, 26)


def draw_cap(sketch: Sketch, left: float, middle: float, label: str, unit: float) -> None:
    width = cap_width(label, unit)
    sketch.bar(left, middle - 13, left + width, middle + 14, (150, 170, 160, 255), 6)
    sketch.bar(left + 1, middle - 12, left + width - 1, middle + 11, LIGHT, 5)
    size = 22 if label in "←↑→↓" else 15  # the font's arrows are small
    sketch.text(left + width / 2, middle + 0.27 * size + 0.4, label, size, DARK, "m", bold=True)


def caps(labels: tuple[str, ...], unit: float) -> Image.Image:
    sketch, left = Sketch(sum(cap_width(label, unit) + 4 for label in labels), 28, unit, CLEAR, 0), 0.0
    for label in labels:
        draw_cap(sketch, left, 13, label, unit)
        left += cap_width(label, unit) + 4
    return sketch.image()


def button(label: str, key: str, width: float, height: float, state: str, unit: float) -> Image.Image:
    """`state` is "plain", "focused", "chosen" (of several, the one in force) or "off"."""
    fill, edge, ink = {
        "plain": (PALE, EDGE, DEEP),
        "chosen": (LIGHT, TEAL, DEEP),
        "focused": (TEAL, DEEP, LIGHT),
        "off": (PAPER, PALE, (*MUTED[:3], 255)),
    }[state]
    sketch, size = Sketch(width, height, unit, edge, 13), 23 if height > 52 else 19 if height > 40 else 17
    sketch.bar(2, 2, width - 2, height - (2 if state == "off" else 4), fill, 11)
    beside = cap_width(key, unit) + 9 * bool(label) if key else 0
    label = fitted(label, size, unit, width - beside - 16, bold=True)
    left = (width - beside - text_width(label, size, unit, bold=True)) / 2
    if key:
        draw_cap(sketch, left, height / 2 - 1.5, key, unit)
    sketch.text(left + beside, height / 2 + 0.33 * size - 1, label, size, ink, bold=True)
    return sketch.image()


def heading(title: str, words: str, unit: float) -> Image.Image:
    """In place of the clock's card, where there is no clock."""
    title = fitted(title, 21, unit, 320, bold=True)
    sketch = Sketch(max(text_width(title, 21, unit, bold=True), 140) + 32, 62, unit, PAPER, 14)
    sketch.text(16, 28, title, 21, DARK, bold=True)
    sketch.text(16, 48, words, 16, MUTED)
    return sketch.image()


def notice(words: str, key: str, fill: Ink, unit: float) -> Image.Image:
    """One line over the scene, after the key that does it."""
    words, beside = fitted(words, 20, unit, 640, bold=True), cap_width(key, unit) + 10 if key else 0
    width = text_width(words, 20, unit, bold=True) + beside + 36
    sketch = Sketch(width, 46, unit, LIGHT, 23)
    sketch.bar(2, 2, width - 2, 44, fill, 21)
    if key:
        draw_cap(sketch, 16, 22.5, key, unit)
    sketch.text(18 + beside, 29.5, words, 20, DARK if fill == PAPER else LIGHT, bold=True)
    return sketch.image()
