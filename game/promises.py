"""Choosing first: on a timeless level, a person promises resources to receivers, and only then are they delivered."""

from collections.abc import Iterable
from dataclasses import dataclass

from game.run import Run
from game.script import play
from game.strategies import Step, follow
from levels.level import Level

DELIVERY_SECONDS = 7.0
"""The longest that the robot's work takes on screen. A screen may show its end for one more second."""
_SLOWEST = 2.0  # the player has already decided, so even one delivery is brisk


@dataclass(frozen=True)
class ChosenRun(Run):
    """Its two further fields go into the log that is made of it."""

    choose_first: bool = True
    thinking_seconds: float = 0.0


def deliver(level: Level, promises: Iterable[tuple[str, str]], thinking_seconds: float) -> ChosenRun:
    """Play the promises by the rules, in their order. Each names a resource and its receiver."""
    run = play(level, follow([Step(*promise) for promise in promises]), 0)
    return ChosenRun(**vars(run), thinking_seconds=round(thinking_seconds, 1))


def pace_of(run: Run) -> tuple[float, float]:
    """How the robot's work is shown: the second of the run at which it is done, and how many times as fast."""
    done = run.deliveries[-1].time if run.deliveries else 0.0
    return done, max(done / DELIVERY_SECONDS, _SLOWEST)
