"""Run, record and score: names in, results out."""

import inspect
import numbers
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from evenhand.names import STRATEGIES, PathLike, Provider, find_level, find_provider
from evenhand.tables import Row
from evenhand.usercode import Watched, describe, place_of
from evenhand.version import __version__
from game.moves import Give, MoveError, Wait
from game.run import Run
from game.scores import SCORES, satisfaction_before, scores_of
from game.script import play
from game.situation import Situation, Strategy
from levels.errors import InputError, brief
from levels.files import BUILT_IN, built_in_level
from levels.level import Level
from recorder.log import Log, read_log
from recorder.options import CameraName, Options, RendererName

LOG_COLUMNS = ("log", "level", "provider", *SCORES)
DELIVERY_COLUMNS = (*LOG_COLUMNS[:3], "time", "resource", "value", "receiver", "group", "before", "after")


def load_level(level: Level | PathLike) -> Level:
    """The level that a built-in name or the path of a TOML file stands for."""
    return find_level(level)


def load_log(path: PathLike) -> Log:
    """Read a log, and check its arithmetic against the rules."""
    return read_log(Path(path))


def run(level: Level | PathLike, strategy: Strategy | PathLike, *, seed: int = 0) -> Log:
    """Let a strategy play a level, without pictures.

    `level` is a built-in name, a path or a Level. `strategy` is a built-in name, the path of a plan or a Python
    file, or a function of a Situation. The same three arguments always give the same log.
    """
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral) or seed < 0:
        raise InputError(f"the seed should be a whole number, 0 or more, not {brief(seed)}.")
    level, seed = find_level(level), int(seed)
    provider = find_provider(strategy, level)
    result = _play_watched(level, provider, seed) if provider.is_users_code else play(level, provider.strategy, seed)
    return Log(**vars(result), evenhand=__version__, provider=provider.name, seed=seed)


def score(log: Log | PathLike) -> dict[str, float | None]:
    """A run's scores: sd, nh, gc, fi, tgb (None with one group), mean, min and waste."""
    return scores_of(_as_log(log))


def score_logs(
    logs: Log | PathLike | Iterable[Log | PathLike],
    *,
    deliveries: bool = False,
    on_error: Callable[[InputError], object] | None = None,
) -> list[Row]:
    """A row for each log, or with `deliveries` for each delivery. A folder stands for the .json files under it.

    A log that cannot be read raises its InputError, unless `on_error` is there to take it.
    """
    rows: list[Row] = []
    for source in _expanded([logs] if isinstance(logs, Log | str | os.PathLike) else logs):
        try:
            log = _as_log(source)
        except InputError as error:
            if on_error is None:
                raise
            on_error(error)
            continue
        name = None if isinstance(source, Log) else str(source)
        head: Row = {"log": name, "level": log.level.name, "provider": log.provider}
        rows += [head | row for row in _delivery_rows(log)] if deliveries else [head | scores_of(log)]
    return rows


def record(
    log: Log | PathLike,
    out: PathLike,
    *,
    size: tuple[int, int] = Options.size,
    fps: int = Options.fps,
    plain: bool = False,
    draft: bool = False,
    camera: CameraName = Options.camera,
    renderer: RendererName = Options.renderer,
    at: float | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Path:
    """Draw a log as a video (.mp4, .webm, .gif) or a picture (.png), and return its path. It needs no display.

    `plain` leaves out all text and gauges. `draft` gives up smooth edges for speed. `at` is the second of the
    run that a picture shows; by default it is the video's last frame. `progress` is called with the number of
    frames done and their total.
    """
    options = Options(Path(out), size, fps, plain, draft, camera, renderer, at)
    from recorder.export import export  # loads Panda3D

    export(_as_log(log), options, progress)
    return options.out


def list_levels() -> list[Row]:
    """A row for each built-in level."""
    return [
        {
            "name": level.name,
            "receivers": len(level.receivers),
            "groups": len(level.groups),
            "resources": len(level.resources),
            "time_limit": level.time_limit,
            "decay": level.decay,
            "description": level.description,
        }
        for level in map(built_in_level, BUILT_IN)
    ]


def list_strategies() -> list[Row]:
    """A row for each built-in strategy."""
    return [
        {"name": f"{name}:{entry.argument}".removesuffix(":"), "description": inspect.getdoc(entry.function)}
        for name, entry in STRATEGIES.items()
    ]


def _as_log(given: Log | PathLike) -> Log:
    if isinstance(given, Log):
        return given
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"a log is a Log or the path of its file, not {brief(given)}.")
    return load_log(given)


def _expanded(sources: Iterable[Log | PathLike]) -> Iterable[Log | PathLike]:
    for source in sources:
        if isinstance(source, Log) or not os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a long name)
            yield source
        elif found := [
            path
            for path in sorted(Path(source).rglob("*.[jJ][sS][oO][nN]"))
            if not any(part.startswith(".") for part in path.relative_to(source).parts)
        ]:
            yield from found
        else:
            raise InputError(f"{source}: there is no log (.json) in this folder.")


def _delivery_rows(log: Log) -> list[Row]:
    group = {receiver.name: receiver.group for receiver in log.level.receivers}
    return [
        {
            "time": delivery.time,
            "resource": delivery.resource,
            "value": delivery.value,
            "receiver": delivery.receiver,
            "group": group[delivery.receiver],
            "before": before,
            "after": delivery.satisfaction[delivery.receiver],
        }
        for delivery, before in zip(log.deliveries, satisfaction_before(log), strict=True)
    ]


def _play_watched(level: Level, provider: Provider, seed: int) -> Run:
    """Play a user's strategy, and report its mistakes with their file, line and moment."""
    watched = Watched(provider.strategy)
    moment = 0.0

    def mistake(place: str | None, what: str) -> InputError:
        return InputError(f"{place or provider.name}, at {moment:.2f} s of {level.name}: {what}")

    def ask(now: Situation) -> Give | Wait | None:
        nonlocal moment
        moment = now.time
        try:
            answer: Give | Wait | None = watched(now)
        except (Exception, SystemExit) as error:
            what = str(error) if isinstance(error, MoveError) else describe(error)
            raise mistake(place_of(error) or watched.place(), what) from error
        return answer

    try:
        return play(level, ask, seed)
    except MoveError as error:
        raise mistake(watched.place(), str(error)) from None
