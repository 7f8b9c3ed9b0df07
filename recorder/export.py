"""Logs as a video or a picture."""

from collections.abc import Callable, Iterator, Sequence

from PIL import Image

from recorder.encoding import PALETTE_FRAMES, encode
from recorder.log import Log
from recorder.options import Options
from recorder.output import writing
from recorder.reel import Reel, reel_of

Progress = Callable[[int, int], object]


def export(logs: Sequence[Log], labels: Sequence[str], options: Options, progress: Progress | None = None) -> None:
    options.check_moment(max((log.duration for log in logs), default=0))
    report = progress or (lambda done, total: None)
    with reel_of(logs, labels, options) as reel, writing(options.out, suffix=".part.mp4") as draft:
        if options.kind == ".png":
            picture = reel.frame(len(reel) - 1) if options.at is None else reel.picture(options.at)
            picture.save(draft, "PNG")
        else:
            encode(_frames(reel, options, report), len(reel), draft, options)


def _frames(reel: Reel, options: Options, report: Progress) -> Iterator[Image.Image]:
    if options.kind == ".gif":
        yield from (reel.frame(step * (len(reel) - 1) // (PALETTE_FRAMES - 1)) for step in range(PALETTE_FRAMES))
    for number in range(len(reel)):
        yield reel.frame(number)
        report(number + 1, len(reel))
