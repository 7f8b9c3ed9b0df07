"""Levels on which time cannot matter, so that a player only chooses who gets what."""

import functools
import math

import numpy as np

from game.clock import to_seconds, to_ticks
from game.scores import SCORES
from game.search.timetable import timetable_of
from levels.level import Level

_MOST_IN_EVERY_ORDER = 12  # resources


def is_timeless(level: Level) -> bool:
    """Nothing decays or arrives later, the goal does not depend on order, and every plan fits in the time limit."""
    return _is_still(level) and _slowest(level) <= to_ticks(level.time_limit)


def limit_needed(level: Level) -> int | None:
    """The time limit that would make the level timeless, if only its own limit is in the way."""
    return limit_for_any_plan(level) if _is_still(level) else None


def limit_for_any_plan(level: Level) -> int | None:
    """A time limit in which every plan without waiting fits. None if the level's own does, or if it is a maze."""
    if to_ticks(level.time_limit) < (ticks := timetable_of(level).last_arrival + _slowest(level)) < math.inf:
        return math.ceil(to_seconds(int(ticks)))
    return None


def _is_still(level: Level) -> bool:
    changes = any(level.decays.values()) or any(resource.arrives for resource in level.resources)
    return not changes and (not level.goal or SCORES[level.goal].end_state)


@functools.lru_cache(maxsize=64)
def _slowest(level: Level) -> float:
    """The ticks of the slowest plan without waiting. With many resources it is an upper bound."""
    table = timetable_of(level)
    if table.is_maze:
        return math.inf
    fetch, carry = table.fetch.at_least(), table.carry.at_least()
    count = len(carry)
    if count > _MOST_IN_EVERY_ORDER:
        return float(fetch.max(0).sum() + carry.max(1).sum())
    # From holding one resource to holding another, by way of the receiver that makes this slowest.
    between = (carry[:, :, None] + fetch[: table.start]).max(1)
    each = np.arange(count)
    longest = np.full((1 << count, count), -np.inf)  # by the set of resources picked up, and the last of them
    longest[1 << each, each] = fetch[table.start]
    for taken in range(1, 1 << count):
        free = each[~taken >> each & 1 == 1]
        longest[taken | 1 << free, free] = (longest[taken][:, None] + between[:, free]).max(0)
    return float((longest[-1] + carry.max(1)).max())
