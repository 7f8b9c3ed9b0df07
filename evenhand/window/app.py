"""The frame loop, and what lasts as long as the window."""

import ctypes
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import TypeVar

from evenhand.window import art
from evenhand.window.display import Display, Event
from evenhand.window.layers import Layer
from evenhand.window.pictures import DrawnPicture, PaintedPicture, Shot
from evenhand.window.settings import Settings
from evenhand.window.speaker import Speaker
from evenhand.window.ui import Memory, Ui
from game.view.cameras import Size
from game.view.sketch import ALARM, LIGHT
from levels.userfiles.errors import InputError
from recorder.graphics import collect_states
from recorder.options import RendererName

Result = TypeVar("Result")

FULL_SCREEN_KEY = "f10" if sys.platform == "darwin" else "f11"  # macOS takes F11 for itself
_SHORTEST_FRAME = 1 / 62  # seconds: a little under a screen's, so that its own beat sets the pace
_LONGEST_FRAME = 0.25  # a longer hitch is not taken from the player's time
_SETTLING = 0.15  # seconds that a new size must last before the scene is built for it
_REFRESH = 0.5  # seconds after which an unchanged picture is drawn again, in case something covered it
_COMPLAINT = 8.0  # seconds that an error stays on the screen


class Closed(Exception):  # noqa: N818 (it is no error)
    """The player closed the window, or chose to quit."""


class App(ExitStack):
    """Use it in a `with` block, which closes the window and ends quietly on `Closed`."""

    def __init__(self, settings: Settings, size: Size | None, renderer: RendererName) -> None:
        super().__init__()
        self.settings = settings
        self.display = Display(size, renderer, full_screen=settings.full_screen)
        self._pictures: list[DrawnPicture | PaintedPicture] = []
        self._front, self._speaker = Layer(self.display.window, order=1), Speaker()
        self.push(lambda kind, *_: kind is Closed)
        for part in (self.display, self._speaker):
            self.callback(part.close)
        self.scene: Callable[[Size], Sequence[Shot]] | None = None
        """What is behind the screen: one Shot, or one for each panel.

        It stays until another screen sets it, and is drawn anew only for a new Shot.
        """
        self.chores: list[Callable[[], object]] = []
        """Called in every frame, whatever the screen."""
        self._size, self._resized = self.display.size, (self.display.size, 0.0)
        self._shown: tuple[Sequence[Shot], object, float] = (), None, 0.0
        self._complaint = "", 0.0
        self._clock = time.perf_counter()

    def frames(self, title: str, focus: str = "") -> Iterator[Ui]:
        """An endless series of frames. Lay the screen out on each Ui. It is shown when you ask for the next."""
        _give_memory_back()
        memory, left_over = Memory(focus), set(self.display.held)
        while True:
            started = self._begin_frame()
            seconds, self._clock = min(started - self._clock, _LONGEST_FRAME), started
            event = self._next_event()
            left_over &= self.display.held
            # A key that is still held from the last screen repeats, and must not type or act in this one.
            if event.repeated and event.key in left_over:
                event = Event()
            if any(len(key) == 1 or key == "space" for key in left_over):
                event = event._replace(character="")
            ui = Ui(self.display, self._size, memory, event, seconds)
            if ui.takes(FULL_SCREEN_KEY):
                self.change(full_screen=not self.settings.full_screen)
            try:
                yield ui
            finally:
                if ui.pressed and self._clock == started:
                    self.sound("select")
            if self._clock == started:  # else another screen came between, and this frame is stale
                if ui.move_focus():
                    self.sound("select")
                self._show(ui, title, started)

    def sound(self, name: str) -> None:
        self._speaker.play(name, self.settings.volume / 100)

    def change(self, **settings: object) -> None:
        """Put settings into force, and keep them for the next time."""
        self.settings = self.settings.model_copy(update=settings)
        self.display.set_full_screen(self.settings.full_screen)
        self.attempt(self.settings.save)

    def attempt(self, action: Callable[[], Result]) -> Result | None:
        """What goes wrong with a file is shown for a while, and the game goes on."""
        try:
            return action()
        except InputError as error:
            self._complaint = str(error), time.perf_counter() + _COMPLAINT
            return None

    def _begin_frame(self) -> float:
        now = time.perf_counter()
        if not self.display.is_open:
            raise Closed
        self.display.poll()
        self._speaker.update()
        for chore in self.chores:
            chore()
        if self.display.size != self._resized[0]:
            self._resized = self.display.size, now
        elif now > self._resized[1] + _SETTLING:
            self._size = self.display.size
        return now

    def _next_event(self) -> Event:
        """One a frame, so that each reaches the screen that the one before has led to."""
        return self.display.events.popleft() if self.display.events else Event()

    def _show(self, ui: Ui, title: str, started: float) -> None:
        if started < self._complaint[1]:
            words = ui.image(art.text, self._complaint[0], 17, LIGHT, False, 900, 3, True)
            plate = ui.image(art.plate, 940, words.height / ui.unit + 20, ALARM, LIGHT, 14)
            ui.put(words, 520, ui.put(plate, 520, ui.window.y + 10, (0.5, 0)).y + 10, (0.5, 0))
        shots = tuple(self.scene(ui.size)) if self.scene else ()
        layout = title, self.display.size, [(id(image), *place) for image, *place in ui.sprites]
        moving = shots != self._shown[0]
        built = moving and self._paint(shots, ui.size)
        if moving or layout != self._shown[1] or started > self._shown[2] + _REFRESH:
            self._front.show(ui.sprites, ui.size)
            self.display.draw(title, more_to_come=moving)
            self._shown = shots, layout, started
            collect_states()
        else:
            self.display.listen()
        spent = time.perf_counter() - started
        if built:
            self._clock = time.perf_counter()
        elif moving:
            for picture in self._pictures:
                picture.took(spent)
        if not self.display.events:
            time.sleep(max(_SHORTEST_FRAME - spent, 0))

    def _paint(self, shots: Sequence[Shot], size: Size) -> bool:
        """Whether something had to be built, which takes a moment."""
        window = self.display.window
        while len(self._pictures) < len(shots):
            self._pictures.append((DrawnPicture if self.display.draws_scenes else PaintedPicture)(window))
            self.callback(self._pictures[-1].close)
        window.set_clear_color_active(len(shots) > 1)  # a single picture covers everything
        built = [picture.show(shot, size) for picture, shot in zip(self._pictures, shots, strict=False)]
        return any(built)


def _give_memory_back() -> None:
    """Each screen's textures leave holes in the heap that glibc does not use again. Without this, memory grows."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))
