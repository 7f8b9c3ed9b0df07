"""`record`."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from evenhand import api
from evenhand.cli.arguments import Format, FormatOption, SeedOption
from evenhand.cli.printing import say
from evenhand.cli.scoring import play, print_scores
from levels.errors import InputError, brief
from recorder.log import holds_something_else
from recorder.options import CameraName, Options, RendererName
from recorder.output import unused_path

_BARE = ["3-receivers", "neediest-first"]


def record(
    what: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[LEVEL STRATEGY | LOG]",
            help="A level and a strategy as for `run`, or a saved log. Left out: 3-receivers neediest-first.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A .mp4, .webm, .gif or .png file. Left out: a new name in runs/."),
    ] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels, up to 3840x2160.")] = "1280x720",
    fps: Annotated[int, typer.Option(help="Frames a second, up to 60.")] = Options.fps,
    plain: Annotated[bool, typer.Option("--plain", help="No text, gauges or scores, for studies.")] = False,
    draft: Annotated[bool, typer.Option("--draft", help="Give up smooth edges for speed.")] = False,
    camera: Annotated[CameraName, typer.Option(help="The point of view.")] = Options.camera,
    renderer: Annotated[RendererName, typer.Option(help="auto: OpenGL if there is a GPU.")] = Options.renderer,
    at: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The moment that a .png shows. Left out: the end.")
    ] = None,
    seed: SeedOption = 0,
    form: FormatOption = Format.table,
) -> None:
    """Film a strategy: write X.mp4 and its log X.json, and print the scores. It needs no display.

    Example: evenhand record 5-receivers favour:red -o red.mp4

    Or film a saved log: evenhand record red.json -o red.gif --size 640x360 --fps 15
    """
    named = out or Path("run.mp4" if at is None else "run.png")
    options = Options(named, _pixels(size), fps, plain, draft, camera, renderer, at)
    what = what or _BARE
    source = _saved_log(what)
    log = api.load_log(source) if source else play(what[0], what[1], seed)
    options.check_moment(log.duration)
    if not out:
        words = [source.stem] if source else [log.level.name, log.provider]
        suffixes = [options.kind] if source else [options.kind, ".json"]
        options = replace(options, out=unused_path(Path("runs"), words, suffixes))
    if not source:
        source = options.out.with_suffix(".json")
        if holds_something_else(source):
            raise InputError(f"{source}: the run's log would replace this file. Choose another name with -o.")
        log.save(source)
        say(f"Wrote {source}")
    with _progress_bar() as progress:
        api.record(log, **asdict(options), progress=progress)
    say(f"Wrote {options.out}")
    print_scores(log, source, form)


def _saved_log(what: list[str]) -> Path | None:
    logs = [Path(word) for word in what if word.lower().endswith(".json")]
    if len(what) == len(logs) == 1:
        return logs[0]
    if len(what) == 2 and not logs:
        return None
    raise InputError(
        f"`record` takes a level and a strategy, or one log (.json), not {brief(' '.join(what))}. "
        f"For example: evenhand record {' '.join(_BARE)}"
    )


def _pixels(size: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", size)):
        raise InputError(f"--size should be a width and a height, such as 1280x720, not {brief(size)}.")
    return int(match[1]), int(match[2])


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.progress import MofNCompleteColumn, Progress  # only this command pays for the import

    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as bar:
        task = bar.add_task("Recording", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
