"""Videos and pictures."""

import gc
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.names.logs import find_log, labels_for
from evenhand.parallel import Batch, Lost, Workers
from levels.userfiles.errors import InputError, log_note
from levels.userfiles.paths import PathLike, listed
from levels.userfiles.writing import check_output, reserving
from recorder.log import Log, as_json, check_replaceable
from recorder.options import (
    KINDS,
    CameraName,
    Captions,
    Moment,
    Options,
    RendererName,
    captions_of,
    kind_of,
    moments_of,
)
from recorder.timing import Cut

if TYPE_CHECKING:
    from recorder.video import Share

_WORTH_WORKERS = 60e6  # pixels in all frames. Fewer are drawn in the time that a worker needs to start


def record(
    log: Log | PathLike | Iterable[Log | PathLike],
    out: PathLike,
    *,
    size: tuple[int, int] | None = None,
    fps: int = Options.fps,
    plain: bool = False,
    draft: bool = False,
    camera: CameraName = Options.camera,
    renderer: RendererName = Options.renderer,
    at: Moment | Iterable[Moment] | None = None,
    start: float = 0,
    end: float | None = None,
    speed: float = 1,
    captions: Captions | None = None,
    font: PathLike | None = None,
    bare: bool = False,
    jobs: int | None = None,
    labels: Sequence[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> Path:
    """Draw a log as a video (.mp4, .webm, .gif), a picture (.png) or a page (.html), and return its path.

    It needs no display. Several logs play side by side, each under its label: by default the player's or the
    strategy's name. `size` is 1280x720 by default. `plain` leaves out all text and gauges, and `bare` the scenery.
    `draft` gives up smooth edges for speed. `jobs` is the number of processes: by default one for each core.

    All times are seconds of the run. A video shows it from `start` to `end`, at `speed` times its pace. `captions` maps
    seconds to texts, each of which stays until the next. `font` is a font file for the text. A picture shows the second
    `at`, or else the video's last frame. Several seconds, or "deliveries", make a storyboard.

    `progress` is called with the frames done and their total. `on_warning` is told of options that have no effect,
    and of letters that no font has. By default that is printed on standard error.
    """
    options = Options(
        size=Options.size if size is None else size,
        fps=fps,
        plain=plain,
        draft=draft,
        camera=camera,
        renderer=renderer,
        moments=moments_of(at),
        kind=kind_of(Path(out)),
        start=start,
        end=end,
        speed=speed,
        captions=captions_of(captions),
        font=Path(font) if font else None,
        bare=bare,
        sized=size is not None,
    )
    return record_with(options, listed(log), Path(out), labels, Workers(jobs), progress, on_warning or log_note)


def record_with(
    options: Options,
    sources: Sequence[Log | PathLike],
    out: Path,
    labels: Sequence[str] | None,
    workers: Workers,
    progress: Callable[[int, int], object] | None,
    on_warning: Callable[[str], object],
) -> Path:
    from recorder.export import export  # these load Pillow and the encoder
    from recorder.notes import idle_options
    from recorder.video import ALONE, Crew

    check_output(out)
    logs = [find_log(source) for source in sources]
    titles = listed(labels) if labels else labels_for(logs, sources)
    if len(titles) != len(logs):
        raise InputError(f"give one label for each log: {len(logs)}, not {len(titles)}.")
    options.check_runs([log.duration for log in logs])
    also_given = [name for name, value in (("labels", labels), ("jobs", workers.jobs)) if value]
    for note in idle_options(logs, options, also_given):
        on_warning(note)
    pixels = len(Cut.of(max(log.duration for log in logs), options)) * options.size[0] * options.size[1]
    crew = Crew(workers.count, partial(_work_on, workers)) if workers.jobs or pixels > _WORTH_WORKERS else ALONE
    export(logs, titles, out, options, progress, crew=crew, on_warning=on_warning)
    return out


class _Stepper:
    """In a worker, each call takes one step of a share."""

    def __init__(self, share: "Share") -> None:
        self._share = share

    def __call__(self, step: int) -> None:
        if not step:
            self._steps = self._share.steps()
        next(self._steps)
        if step == len(self._share) - 1:
            self._steps.close()
            gc.freeze()  # the worker then ends sooner, and the pieces can be joined


def _work_on(workers: Workers, shares: Sequence["Share"]) -> Generator[object]:
    from recorder.encoding import STOPPED

    with closing(workers.attempt([Batch(_Stepper(share), range(len(share))) for share in shares])) as steps:
        for step in steps:
            if isinstance(step.result, Lost):
                raise OSError(f"{STOPPED}, with the worker that drew for it: {step.result.why.rstrip('.')}")
            yield step


def check_beside(video: Path) -> None:
    """Refuse a video's name if the run's log could not go beside it."""
    path = video.with_suffix(".json")
    check_output(path)
    check_replaceable(path)


@contextmanager
def log_beside(log: Log, video: Path, say: Callable[[str], object]) -> Iterator[None]:
    """Save the log before the block makes the video, so that it outlives a failure.

    An older log stays with its own video until the new video is whole. Meanwhile the new log has another name.
    """
    path, contents = video.with_suffix(".json"), as_json(log).encode()
    has_video = any(path.with_suffix(kind).exists() for kind in (video.suffix, *KINDS))
    if not (has_video and path.is_file() and path.read_bytes() != contents):
        log.save(path)
        say(f"Wrote {path}")
        yield
        return
    with reserving(path.parent, path.stem, [".json", *KINDS]) as waiting:
        log.save(waiting)
    try:
        yield
        log.save(path)
    except BaseException:
        say(f"The new run's log is kept as {waiting}. {path} is still the earlier run's.")
        raise
    waiting.unlink(missing_ok=True)
    say(f"Wrote {path}")
