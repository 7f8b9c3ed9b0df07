"""Logs as a video, a picture or a page. Panda3D is loaded only by the process that draws."""

from collections.abc import Callable, Sequence
from pathlib import Path

from levels.userfiles.errors import log_note
from levels.userfiles.writing import writing
from recorder.log import Log
from recorder.notes import missing_letters
from recorder.options import Options
from recorder.video import ALONE, Crew, record_video

Progress = Callable[[int, int], object]


def export(
    logs: Sequence[Log],
    labels: Sequence[str],
    out: Path,
    options: Options,
    progress: Progress | None = None,
    *,
    frames: int = 0,
    crew: Crew = ALONE,
    on_warning: Callable[[str], object] = log_note,
) -> None:
    """A video that would have fewer than `frames` holds its closing still until it has that many."""
    options.check_runs([log.duration for log in logs])
    if options.kind != ".html" and (note := missing_letters(logs, labels, options)):
        on_warning(note)
    with writing(out, suffix=".part.mp4") as draft:
        if options.kind == ".html":
            from recorder.page.replay import replay_page

            draft.write_bytes(replay_page(logs, labels, options, progress).html.encode())
        elif options.kind == ".png":
            from recorder.pictures import image_of

            image_of(logs, labels, options).save(draft, "PNG")
        else:
            record_video(logs, labels, draft, options, frames, crew, progress or (lambda done, total: None))
