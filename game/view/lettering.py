"""Measuring, wrapping and drawing text, in any script.

Pillow draws what our own font has. Anything else goes through Matplotlib, which is slower to load, but which shapes
letters, orders them from right to left and takes each from the first font that has it, on every system.
"""

import functools
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from assets import fonts

Ink = tuple[int, int, int, int]
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_NEVER_FIRST = "\u3001\u3002\uff0c\uff0e\uff01\uff1f\uff1a\uff1b\uff09\u300d\u300f\u3011\u30fc\u3005,.!?:;)"
_NEVER_LAST = "\uff08\u300c\u300e\u3010("

_font: ContextVar[str | None] = ContextVar("font", default=None)


@contextmanager
def lettered_in(font: Path | None) -> Iterator[None]:
    """Within the block, `font` is used before ours. The caller must warn of missing letters itself."""
    token = _font.set(str(font or ""))
    try:
        yield
    finally:
        _font.reset(token)


def remembered(most: int) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """Like `lru_cache`, but it keeps the results of different fonts apart."""

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        cached: Any = functools.lru_cache(most)(lambda font, *given, **named: function(*given, **named))
        return functools.wraps(function)(lambda *given, **named: cached(_font.get(), *given, **named))

    return decorate


@remembered(4096)  # a text that is being typed is laid out anew at every key
def text_width(text: str, size: float, unit: float, bold: bool = False) -> float:
    text, pixels = unicodedata.normalize("NFC", text), max(round(size * unit), 1)
    return (_our_font(pixels, bold).getlength(text) if _is_ours(text) else _shaped(text, pixels, bold).width) / unit


def write(
    image: Image.Image, at: tuple[int, int], text: str, pixels: int, ink: Ink | str, align: str, bold: bool
) -> None:
    """One line. `at` is on its baseline: at the left, middle or right, as `align` is "l", "m" or "r"."""
    text = unicodedata.normalize("NFC", text)  # without FriBiDi, Pillow puts a separate accent beside its letter
    pixels = max(pixels, 1)
    if _is_ours(text):
        ImageDraw.Draw(image).text(at, text, ink, _our_font(pixels, bold), align + "s")
        return
    line = _shaped(text, pixels, bold)
    left = at[0] + line.left - round(line.width * "lmr".index(align) / 2)
    ImageDraw.Draw(image).bitmap((left, at[1] + line.top), line.mask, ink)


def wrapped(words: str, size: float, width: float, unit: float, bold: bool = False) -> list[str]:
    """A word that is longer than a line is broken: after a hyphen if it has one, and otherwise anywhere."""

    def fits(text: str, used: float = 0) -> bool:
        return used + text_width(text.rstrip(), size, unit, bold) <= width

    lines = []
    for paragraph in words.split("\n"):
        pieces = _split(paragraph, _may_break)
        for between in (_after_a_hyphen, _may_part):
            pieces = [part for piece in pieces for part in ([piece] if fits(piece) else _split(piece, between))]
        line, used = "", 0.0
        for piece in pieces:
            if line and not fits(piece, used):
                lines.append(_running_as(paragraph, line.rstrip()))
                line, used = "", 0.0
            line, used = line + piece, used + text_width(piece, size, unit, bold)
        lines.append(_running_as(paragraph, line))
    return lines


def runs_leftwards(text: str) -> bool:
    """Whether it is read from right to left. Its first letter decides."""
    directions = map(unicodedata.bidirectional, text)
    return next((direction for direction in directions if direction in ("L", "R", "AL")), "L") != "L"


def words_of(text: str) -> list[str]:
    """The pieces that a line should not break in."""
    return [word.strip() for line in text.split("\n") for word in _split(line, _may_break)]


def fitted(text: str, size: float, unit: float, room: float, bold: bool = False, ending: int = 3) -> str:
    """Cut short, but keep the last `ending` letters, since numbered names differ there."""
    keep = len(text)
    shown = text
    while keep > 4 and text_width(shown, size, unit, bold) > room:
        keep = min(keep - 1, 160)
        shown = f"{text[: keep - ending]}…{text[len(text) - ending :]}"
    return shown


def _split(text: str, between: Callable[[str, str], bool]) -> list[str]:
    cuts = [index for index in range(1, len(text)) if between(text[index - 1], text[index])]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def _running_as(paragraph: str, line: str) -> str:
    """Each line is drawn alone, so one that starts in the other direction gets an invisible mark of its paragraph's."""
    if runs_leftwards(line) == runs_leftwards(paragraph) or not any(map(runs_leftwards, line)):
        return line
    return ("\u200f" if runs_leftwards(paragraph) else "\u200e") + line


def _after_a_hyphen(before: str, after: str) -> bool:
    return before in "-_/"


def _may_part(before: str, after: str) -> bool:
    """An accent or a vowel sign stays with its letter, and so do letters that a virama or a joiner ties together."""
    tied = unicodedata.combining(before) == 9 or "\u200d" in (before, after)
    return not tied and not unicodedata.category(after).startswith("M")


def _may_break(before: str, after: str) -> bool:
    """After a space, or between Chinese or Japanese letters, which have no spaces."""
    if " " in (before, after):
        return after != " "
    wide = any(
        unicodedata.east_asian_width(letter) in "WF" and not "\uac00" <= letter <= "\ud7a3"
        for letter in (before, after)
    )
    return wide and after not in _NEVER_FIRST and before not in _NEVER_LAST and _may_part(before, after)


def _is_ours(text: str) -> bool:
    return not _font.get() and not fonts.foreign_letters(text)


@functools.lru_cache(maxsize=32)
def _our_font(pixels: int, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(fonts.OURS[bold], pixels)


class _Line(NamedTuple):
    mask: Image.Image
    left: int
    top: int
    """Where the mask lies, from the start of the baseline."""
    width: float


@remembered(512)
def _shaped(text: str, pixels: int, bold: bool) -> _Line:
    from matplotlib.font_manager import get_font
    from matplotlib.ft2font import LoadFlags

    if _font.get() is None:
        fonts.warn_of(text)
    font = get_font([*filter(None, [_font.get()]), fonts.OURS[bold], *fonts.fonts_for(text, bold=bold)])
    font.set_size(pixels, 72)
    text = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    with warnings.catch_warnings(action="ignore"):  # of missing letters, in Matplotlib's words
        font.set_text(text, 0, flags=LoadFlags.NO_HINTING)
    font.draw_glyphs_to_bitmap()
    (width, height), left = np.divide(font.get_width_height(), 64), font.get_bitmap_offset()[0] / 64
    spaces = (len(text) - len(text.rstrip())) * 0.25 * pixels  # they leave no ink
    top = round(font.get_descent() / 64 - height) - 1
    return _Line(Image.fromarray(np.array(font.get_image())), round(left), top, float(left + width + spaces))
