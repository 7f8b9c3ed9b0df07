"""One log in one picture, at any moment."""

from types import TracebackType
from typing import Self

from PIL import Image

from game.view.closeup import camera_for
from game.view.cues import Cues
from game.view.playback import Playback
from game.view.staging import Staging
from recorder.frame import WHITE, Colour, Frame
from recorder.log import Log
from recorder.options import Options
from recorder.painters import Finish, painter_for
from recorder.timing import Cut


class Film:
    """Frames can be drawn in any order. Use it in a `with` block, which closes the renderer."""

    def __init__(
        self,
        log: Log,
        label: str,
        options: Options,
        size: tuple[int, int] | None = None,
        *,
        panel_unit: float = 0,
        paper: Colour = WHITE,
    ) -> None:
        """A panel among others has a `size` of its own, and a `panel_unit` for tags. A bare court lies on `paper`."""
        self._log, self._options, size = log, options, size or options.size
        self.cut = Cut.of(log.duration, options)
        self._playback = Playback(log)
        self._camera = camera_for(
            options.camera, self._playback, size, in_a_panel=bool(panel_unit), plain=options.plain, bare=options.bare
        )
        self._cues = Cues(log, label, size, self.staging(0), plain=options.plain, panel_unit=panel_unit)
        self._stills: dict[float, Image.Image] = {}
        samples = 1 if options.draft else 3 if options.kind == ".png" else 2
        finish = Finish(samples, options.renderer, paper=paper if options.bare else None)
        self._painter = painter_for(self.staging(0), self._camera.pan_limit, size, finish)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._painter.close()

    def __len__(self) -> int:
        return len(self.cut)

    def draw_frame(self, frame: Frame, number: int) -> None:
        self.draw_moment(frame, *self.cut.at(number))

    def draw_moment(self, frame: Frame, time: float, closing: float = 0.0, *, tallies: bool = False) -> None:
        """The run at the second `time`; with `closing`, so many seconds into a still. `tallies` is as for Cues."""
        time, picture = min(time, self._log.duration), frame.image
        staging = self.staging(time)
        if time in self._stills:
            picture.paste(self._stills[time])
        else:
            self._painter.paint(picture, staging)
            if time in (self.cut.start, self.cut.end):
                self._stills[time] = picture.copy()
        for label in self._cues.labels(staging, closing, self._options.caption_at(time), tallies=tallies):
            frame.lay(label.image, label.box.left, label.box.top)

    def staging(self, time: float) -> Staging:
        return Staging(self._log.level, self._playback.at(time), self._camera.at(time))
