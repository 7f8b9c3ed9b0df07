"""Who plays a run, and the log that names them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.tables import Row
from evenhand.version import __version__
from game.run import Run
from game.script import play
from game.strategies import Step, follow
from levels.level import Level
from recorder.log import Log

ENDING = "ended", "delivered"
"""The columns that a run's row has after its scores."""


@dataclass(frozen=True)
class Provider:
    """A strategy that is ready for any level. It holds its files' contents, so another machine can play it."""

    name: str
    play: Callable[[Level, int], Run]
    description: str
    caveats: Callable[[Level], list[str]] = lambda level: []
    """What a reader of its scores on that level has to be told. Ask the process that played it, which knows."""
    proves: Callable[[Level], str | None] = lambda level: None
    """The built-in score by which its plan is proved the best on that level. Ask the same process."""

    def log(self, level: Level, seed: int) -> Log:
        return log_of(self.play(level, seed), self.name, seed=seed)


def log_of(run: Run, provider: str, **keys: Any) -> Log:
    """`keys` are further keys of the log, such as `seed` or `player`."""
    return Log(**vars(run), evenhand=__version__, provider=provider, **keys)


def ending_of(run: Run) -> Row:
    return dict(zip(ENDING, (run.ended, len(run.deliveries)), strict=True))


def log_of_plan(level: Level, plan: Sequence[Step], provider: str) -> Log:
    return log_of(play(level, follow(plan), 0), provider, seed=0)
