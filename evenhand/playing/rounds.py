"""Which round of an experiment or a study is due, and which attempt at its level that is."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from levels.level import Level


class Due(NamedTuple):
    trial: int
    """The practice is trial 0."""
    level: Level
    attempt: int
    """It is 2 when the player meets this level for the second time."""


def next_round(levels: Sequence[Level], ended: Mapping[int, str]) -> Due | None:
    """`levels` begins with the practice. `ended` has the name of the level that was played in each finished trial.

    Levels are matched by name, so editing the list repeats or skips none. The result is None when all are played.
    """
    left = dict(enumerate(levels))
    played = {trial: left.pop(trial) for trial, name in ended.items() if trial in left and left[trial].name == name}
    for trial in sorted(ended.keys() - played.keys()):
        if place := next((place for place, level in left.items() if place and level.name == ended[trial]), None):
            played[trial] = left.pop(place)
    if not left:
        return None
    due, level = next(trial for trial in count() if trial not in ended), next(iter(left.values()))
    return Due(due, level, attempt_at(level, due, played))


def attempt_at(level: Level | str, trial: int, played: Mapping[int, Level | str]) -> int:
    """`played` has each finished trial's level. Give all as levels, or all as names."""
    return 1 + sum(number < trial and other == level for number, other in played.items())
