"""`play` and `watch`. All that can be refused is refused before a window opens."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from evenhand.names.levels import find_level
from evenhand.names.logs import find_log, labels_for
from levels.level import Level
from levels.userfiles.errors import InputError, brief
from levels.userfiles.paths import PathLike
from levels.userfiles.reading import tidy
from recorder.log import Log
from recorder.options import CameraName, Options, RendererName

_LONGEST_NAME = 255


def play(
    level: Level | PathLike | None = None,
    *,
    player: str | None = None,
    experiment: PathLike | None = None,
    out: PathLike = "runs",
    size: tuple[int, int] | None = None,
    renderer: RendererName = "auto",
    on_message: Callable[[str], object] | None = None,
) -> list[Path]:
    """Open the game, at its title or at `level`. When it is closed, return the logs that were saved in `out`.

    `player` is the name in the logs, and the game remembers it. `experiment` is the path of an experiment's file.
    `player` is then the participant's ID, which is not remembered. `size` is the window's size in pixels.
    `on_message` is called with a message for each file that is written.
    """
    from evenhand.playing import experiment as experiments  # these load Panda3D
    from evenhand.playing.keeping import Shelf
    from evenhand.window.app import App
    from evenhand.window.free_play import FreePlay
    from evenhand.window.jobs import Jobs
    from evenhand.window.scorebook import Scorebook
    from evenhand.window.settings import read_settings
    from evenhand.window.trials import Trials

    _check_window(size, "follow", renderer)
    say, player = on_message or (lambda message: None), None if player is None else _checked_name(player)
    if experiment is not None and (level is not None or player is None):
        raise InputError("an experiment takes a player's ID and no level: play --experiment E.toml --player ID")
    first, settings = None if level is None else find_level(level), read_settings()
    shelf = Shelf(Path(out), lambda path: say(f"Wrote {path}"))
    if experiment is not None and player:
        trials = Trials(experiments.read_experiment(Path(experiment)), player, shelf)
        with App(settings, size, renderer) as app:
            trials.run(app)
        return shelf.saved
    progress = Scorebook()
    with closing(Jobs(say)) as jobs:
        with App(settings, size, renderer) as app:
            app.change(player=player or settings.player)
            FreePlay(app, shelf, progress, jobs).run(first)
        jobs.finish()
    return shelf.saved


def watch(
    log: Log | PathLike | Sequence[Log | PathLike],
    *,
    plain: bool = False,
    camera: CameraName = "follow",
    size: tuple[int, int] | None = None,
    renderer: RendererName = "auto",
) -> None:
    """Show a log, or several side by side, in a window, with pause, speed and a timeline, until it is closed."""
    from evenhand.window.app import App  # these load Panda3D
    from evenhand.window.screens.watching import Watching
    from evenhand.window.settings import read_settings
    from recorder.options import MOST_LOGS

    _check_window(size, camera, renderer)
    given = list(log) if isinstance(log, Sequence) and not isinstance(log, str) else [log]
    if not 1 <= len(given) <= MOST_LOGS:
        raise InputError(f"a window shows from 1 to {MOST_LOGS} logs, not {len(given)}.")
    logs = [find_log(one) for one in given]
    with App(read_settings(), size, renderer) as app:
        Watching(app, logs, camera, cues=not plain, labels=labels_for(logs, given)).watch("Close")


def _check_window(size: tuple[int, int] | None, camera: CameraName, renderer: RendererName) -> None:
    """A window has a picture's limits."""
    Options(size or Options.size, kind=".png", camera=camera, renderer=renderer)


def _checked_name(player: object) -> str:
    if not (isinstance(player, str) and 0 < len(tidy(player)) <= _LONGEST_NAME and tidy(player).isprintable()):
        raise InputError(f"a player's name is text of 1 to {_LONGEST_NAME} printable characters, not {brief(player)}.")
    return tidy(player)
