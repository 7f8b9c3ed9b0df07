"""A log as a video or a picture."""

from collections.abc import Callable, Iterator

from PIL import Image

from recorder.encoding import PALETTE_FRAMES, encode
from recorder.film import Film
from recorder.log import Log
from recorder.options import Options
from recorder.output import writing

Progress = Callable[[int, int], object]


def export(log: Log, options: Options, progress: Progress | None = None) -> None:
    options.check_moment(log.duration)
    report = progress or (lambda done, total: None)
    with writing(options.out, suffix=".part.mp4") as draft, Film(log, options) as film:
        if options.kind == ".png":
            picture = film.frame(len(film) - 1) if options.at is None else film.picture(options.at)
            picture.save(draft, "PNG")
            report(1, 1)
        else:
            encode(_frames(film, options, report), len(film), draft, options)


def _frames(film: Film, options: Options, report: Progress) -> Iterator[Image.Image]:
    if options.kind == ".gif":
        yield from (film.frame(step * (len(film) - 1) // (PALETTE_FRAMES - 1)) for step in range(PALETTE_FRAMES))
    for number in range(len(film)):
        yield film.frame(number)
        report(number + 1, len(film))
