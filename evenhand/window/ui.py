"""One frame of a screen: what the player did, and the controls that the screen lays out in answer.

Screens measure in units on a page of 1040 by 720, which is centred in the window and as large as fits.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from PIL import Image

from evenhand.window import art
from evenhand.window.display import Display, Event
from evenhand.window.layers import Sprite
from game.view.cameras import Size
from game.view.picture import Picture
from game.view.sketch import DARK, LIGHT, MUTED, TEAL, Ink

Item = TypeVar("Item")

PAGE = (1040, 720)
_DIRECTIONS = {"arrow_left": (-1, 0), "arrow_right": (1, 0), "arrow_up": (0, -1), "arrow_down": (0, 1)}
_CAPS = {"escape": "Esc", "arrow_left": "←", "arrow_right": "→", "arrow_up": "↑", "arrow_down": "↓"}


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def holds(self, point: tuple[float, float]) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom


@dataclass
class Memory:
    """What a screen keeps from one frame to the next."""

    focus: str = ""
    caret: int = 0
    """Characters from the end of the focused field."""
    pointer: tuple[int, int] | None = None
    controls: dict[str, Rect] = field(default_factory=dict)
    pages: dict[str, int] = field(default_factory=dict)
    images: dict[Hashable, Image.Image] = field(default_factory=dict)


class Ui:
    def __init__(self, display: Display, size: Size, memory: Memory, event: Event, seconds: float) -> None:
        self.size, self.seconds, self.memory = size, seconds, memory
        self.unit = min(size[0] / PAGE[0], size[1] / PAGE[1])
        self._origin = (size[0] - PAGE[0] * self.unit) / 2, (size[1] - PAGE[1] * self.unit) / 2
        self.window = Rect(*self.on_page((0, 0)), size[0] / self.unit, size[1] / self.unit)
        self.key, self._typed, self._display = event.key, event.character, display
        self.pixel = event.pointer if event.key else display.pointer
        self.pointer = self.on_page(self.pixel)
        self._pointer_moved, memory.pointer = memory.pointer not in (None, self.pixel), self.pixel
        self._earlier, memory.images, memory.controls = memory.images, {}, {}
        self.sprites: list[Sprite] = []
        self.pressed = False
        """Whether a control was used."""

    def on_page(self, pixel: tuple[float, float]) -> tuple[float, float]:
        return (pixel[0] - self._origin[0]) / self.unit, (pixel[1] - self._origin[1]) / self.unit

    def in_pixels(self, x: float, y: float) -> tuple[int, int]:
        return round(self._origin[0] + x * self.unit), round(self._origin[1] + y * self.unit)

    def takes(self, *keys: str) -> bool:
        """Whether one of these keys was pressed. If so, nothing else will see it."""
        taken = bool(self.key) and self.key in keys
        self.key = "" if taken else self.key
        return taken

    def cap_of(self, key: str) -> str:
        return self._display.label_of(key) if len(key) == 1 else _CAPS.get(key, key.capitalize())

    def image(self, draw: Callable[..., Image.Image], *arguments: Hashable) -> Image.Image:
        """The result of `draw(*arguments, unit)`. If the last frame had the same image, it is used again."""
        key, images = (draw, arguments, self.unit), self.memory.images
        if key not in images:
            images[key] = self._earlier[key] if key in self._earlier else draw(*arguments, self.unit)
        return images[key]

    def picture(self, name: Hashable, draw: Callable[[], Picture]) -> Image.Image:
        """As `image`, for a picture that the pages show too. It is drawn anew only under another `name`."""
        key, images = (name, self.unit), self.memory.images
        images[key] = self._earlier[key] if key in self._earlier else draw().image(self.unit)
        return images[key]

    def put(self, image: Image.Image, x: float, y: float, anchor: tuple[float, float] = (0, 0)) -> Rect:
        """`anchor` is the point of the image that goes there, in shares of its width and height."""
        width, height = image.width / self.unit, image.height / self.unit
        rect = Rect(x - anchor[0] * width, y - anchor[1] * height, width, height)
        self.sprites.append(Sprite(image, *self.in_pixels(rect.x, rect.y)))
        return rect

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size: float = 19,
        ink: Ink = DARK,
        *,
        bold: bool = False,
        width: float = PAGE[0],
        lines: int = 1,
        align: float = 0,
    ) -> Rect:
        """`align` is 0 for text that starts at `x`, 0.5 for centred and 1 for text that ends there."""
        return self.put(self.image(art.text, words, size, ink, bold, width, lines, align == 0.5), x, y, (align, 0))

    def heading(self, words: str, x: float, y: float, note: str = "") -> None:
        self.text(note, self.text(words, x, y, 20, art.DEEP, bold=True).right + 8, y + 4, 16, MUTED)

    def paged(self, name: str, items: Sequence[Item], most: int, room: Rect) -> Sequence[Item]:
        """The items to show now. If they are more than `most`, a button at the top right of `room` turns the page."""
        pages, page = math.ceil(len(items) / most), self.memory.pages.get(name, 0)
        if pages > 1 and self.button("More", Rect(room.right - 84, room.y - 4, 84, 32), name=f"More {name}"):
            page = self.memory.pages[name] = (page + 1) % pages
        return items[page * most : (page + 1) * most]

    def panel(self, width: float, height: float, y: float | None = None, *, veil: bool = True) -> Rect:
        """Centred, and by default over a veil that quietens the scene."""
        rect = Rect((PAGE[0] - width) / 2, (PAGE[1] - height) / 2 if y is None else y, width, height)
        if veil:
            self.sprites.append(Sprite(self.image(_veil), 0, 0, self.size))
        self.put(self.image(art.panel, width, height), rect.x - art.SHADOW, rect.y - art.SHADOW)
        return rect

    def control(self, name: str, rect: Rect, key: str = "", *, focusable: bool = True) -> tuple[bool, bool]:
        """Whether it is lit, and whether it was used: by a click, by its key, or by Enter or Space while it is lit."""
        under_pointer = rect.holds(self.pointer)
        if focusable:
            self.memory.controls[name] = rect
            if not self.memory.focus or (under_pointer and (self._pointer_moved or self.key == "mouse1")):
                self.memory.focus = name
        focused = focusable and self.memory.focus == name
        used = self.takes(key) or (under_pointer and self.takes("mouse1")) or (focused and self.takes("enter", "space"))
        self.pressed |= used
        return focused if focusable else under_pointer, used

    def button(
        self, label: str, rect: Rect, key: str = "", *, name: str = "", state: str = "plain", focusable: bool = True
    ) -> bool:
        """`state` is as for `art.button`. `name` stands for a label that changes."""
        lit, used = (False, False) if state == "off" else self.control(name or label, rect, key, focusable=focusable)
        self.put(self.image(art.button, label, self.cap_of(key), *rect[2:], "focused" if lit else state), *rect[:2])
        return used

    def field(self, name: str, words: str, rect: Rect, most: int) -> tuple[str, bool]:
        """The text as the player has now edited it, and whether they pressed Enter."""
        memory, entered = self.memory, False
        memory.controls[name] = rect
        if not memory.focus or (rect.holds(self.pointer) and self.takes("mouse1")):
            memory.focus = name
        shown = words
        if focused := memory.focus == name:
            at = len(words) - min(memory.caret, len(words))
            before, after = words[:at] + self._all_typed()[: most - len(words)], words[at:]
            if self.takes("backspace"):
                before = before[:-1]
            if self.takes("delete"):
                after = after[1:]
            words, steps = before + after, {"arrow_left": 1, "arrow_right": -1, "home": most, "end": -most}
            step = steps.get(self.key, 0)
            memory.caret = min(max(len(after) + step, 0), len(words))
            entered = self.takes("enter")
            if len(self.key) == 1 or self.key in (*steps, "space"):  # they were for the field, and must press no button
                self.key = ""
            shown = f"{words[: len(words) - memory.caret]}|{words[len(words) - memory.caret :]}"
        self.put(self.image(art.plate, *rect[2:], LIGHT, TEAL if focused else art.EDGE, 11), *rect[:2])
        lines = int((rect.height - 16) // (19 * art.LEADING))
        self.text(shown, rect.x + 14, rect.y + 10, width=rect.width - 28, lines=-lines)
        return words, entered

    def _all_typed(self) -> str:
        """This frame's character and all that wait behind it, so that a slow picture keeps up with typing."""
        typed, events = self._typed, self._display.events
        while typed and events and (len(events[0].key) < 2 or events[0].key in ("space", "shift", "lshift", "rshift")):
            typed += events.popleft().character
        return typed

    def move_focus(self) -> bool:
        """Move the focus with the arrows or Tab, if no control has taken them. Return whether it moved."""
        controls, focus = self.memory.controls, self.memory.focus
        if focus not in controls:
            self.memory.focus = next(iter(controls), "")
        elif self.key == "tab":
            names, step = list(controls), -1 if "shift" in self._display.held else 1
            self.memory.focus = names[(names.index(focus) + step) % len(names)]
        elif self.key in _DIRECTIONS:
            costs = {name: _cost(controls[focus], rect, _DIRECTIONS[self.key]) for name, rect in controls.items()}
            self.memory.focus = min([focus, *costs], key=costs.__getitem__)
        return bool(self.key) and self.memory.focus != focus


def _cost(start: Rect, end: Rect, direction: tuple[int, int]) -> float:
    """How far `end` is in that direction. Distance to the side counts triple, and nothing behind can be reached."""
    across = max(end.x - start.right, start.x - end.right, 0), max(end.y - start.bottom, start.y - end.bottom, 0)
    ahead = {
        (1, 0): end.x - start.right,
        (-1, 0): start.x - end.right,
        (0, 1): end.y - start.bottom,
        (0, -1): start.y - end.bottom,
    }[direction]
    return math.inf if ahead < -1 else ahead + 3 * across[direction[0] != 0]


def _veil(unit: float) -> Image.Image:
    return Image.new("RGBA", (2, 2), (14, 52, 43, 120))
