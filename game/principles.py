"""Principles, which are named answers to a level, and what real people are known to have chosen."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from game.allocation import Allocation
from game.bundles import heaps_of
from game.metrics import TIE, Floats
from game.scores import SCORES, Score
from game.scores.welfare import LEXIMIN
from game.search.allocations import ends_of, moves_of
from game.search.objectives import values_of
from game.search.timetable import timetable_of
from game.splits import Indices, Splits
from levels.answers import Gives
from levels.level import Level
from levels.schema import MAX_SECONDS
from levels.userfiles.errors import InputError

MOST_LISTED = 2_000_000
MOST_PLAYED = 20_000
"""The allocations that are tried for a built-in score, and for a score that needs each to be played."""
_MOST_CELLS = 200_000_000
_CELLS_AT_ONCE = 2_000_000


class Principle:
    def __init__(self, name: str, level: Level, owners: Indices) -> None:
        """`owners` has a row for each of its allocations."""
        self.name, self._level, self._owners = name, level, owners
        heaps = heaps_of(level)
        self._counts = np.zeros((len(owners), len(heaps), len(level.receivers) + 1), np.int16)
        for number, heap in enumerate(heaps):
            for resource in heap:
                self._counts[np.arange(len(owners)), number, owners[:, resource]] += 1
        total = sum(resource.value for resource in level.resources)
        self._shares = np.array([level.resources[heap[0]].value / total for heap in heaps])

    def __repr__(self) -> str:
        return f"<Principle {self.name!r} on {self._level.name}>"

    @functools.cached_property
    def allocations(self) -> tuple[Allocation, ...]:
        """A score can have very many. `nearest` finds one without making them all."""
        return tuple(Allocation(self._level, tuple(row)) for row in self._owners.tolist())

    def nearest(self, allocation: Allocation) -> Allocation:
        distances = self._distances(allocation)
        first = (distances < distances.min() + TIE).argmax()
        return Allocation(allocation.level, tuple(self._owners[first].tolist()))

    def distance(self, allocation: Allocation) -> float:
        """The share of the level's total value that must change hands. At 0 the allocation follows the principle."""
        return min(float(self._distances(allocation).min()), 1.0)

    def is_within(self, other: "Principle") -> bool:
        """Whether whoever follows it also follows `other`."""
        return {row.tobytes() for row in other._counts}.issuperset(row.tobytes() for row in self._counts)

    def _distances(self, allocation: Allocation) -> Floats:
        return np.asarray(np.maximum(allocation.counts.astype(np.int16) - self._counts, 0).sum(2) @ self._shares)


class Nearest(NamedTuple):
    names: tuple[str, ...]
    """Several if they tie, in the level's order."""
    distance: float

    @property
    def label(self) -> str:
        return " | ".join(self.names)

    @property
    def follows(self) -> bool:
        return self.distance == 0


class Published(NamedTuple):
    who: str
    source: str
    shares: Mapping[Allocation, float]
    """They need not add up to 1: of an allocation that is not here, nothing is known."""


def nearest_principles(allocation: Allocation, principles: Sequence[Principle]) -> Nearest | None:
    """None if there are no principles, or if nothing was delivered."""
    if allocation.is_empty or not principles:
        return None
    distances = {principle.name: principle.distance(allocation) for principle in principles}
    least = min(distances.values())
    return Nearest(tuple(name for name, distance in distances.items() if distance < least + TIE), least)


def published_of(level: Level) -> tuple[Published, ...]:
    return tuple(
        Published(one["who"], one["source"], {Allocation.read(level, c["gives"]): c["share"] for c in one["choices"]})
        for one in level.published
    )


def principles_of(level: Level, scores: Mapping[str, Score] | None = None) -> tuple[Principle, ...]:
    """The level's own, or those that `scores` names. One that every allocation of everything follows is left out.

    It raises an InputError if the level has too many allocations to try them all for a score.
    """
    # Levels that differ only in their principles are equal, so the level alone is no key for the cache.
    found = (_principle(level, name, answer) for name, answer in (scores or level.principles).items())
    return tuple(principle for principle in found if principle)


def principles_to_show(level: Level) -> tuple[Principle, ...]:
    """For a screen or a film, which goes on without principles if they cannot be worked out."""
    try:
        return principles_of(level)
    except InputError:
        return ()


@functools.lru_cache(maxsize=256)
def _principle(level: Level, name: str, answer: Score | str | tuple[Gives, ...]) -> Principle | None:
    everything = Splits(heaps_of(level), len(level.receivers))
    if isinstance(answer, tuple):
        listed = dict.fromkeys(Allocation.read(level, gives) for gives in answer)
        owners: Indices = np.array([allocation.owners for allocation in listed])
    else:
        score = (SCORES | {LEXIMIN.name: LEXIMIN})[answer] if isinstance(answer, str) else answer
        try:
            owners = _best_by(score, level, everything)
        except InputError as error:
            raise InputError(f"the principle {name!r} on {level.name}: {error}") from None
    if (owners.max(1) < len(level.receivers)).sum() == everything.count:
        return None
    return Principle(name, level, owners)


def _best_by(score: Score, level: Level, splits: Splits) -> Indices:
    """All allocations of every resource that score best, as if nothing decayed."""
    if not score.end_state:
        raise InputError(
            f"{score.name} is not known to depend only on who got what. "
            "If your own metric does, mark it with @evenhand.metric(end_state=True)."
        )
    if obstacle := score.obstacle_in(level):
        raise InputError(obstacle)
    cells = max(splits.resources, len(splits.shape) * (splits.owners + 1))
    most = min(MOST_LISTED if score.of_plans else MOST_PLAYED, _MOST_CELLS // cells)
    if splits.count > most:
        raise InputError(
            f"there are too many allocations to find all that are best by {score.name}: the limit is {most:,}. "
            "List the principle's allocations in the level, or use fewer resources."
        )
    table, at_once = timetable_of(_without_time(level)), _CELLS_AT_ONCE // cells + 1
    owners, keys = splits.numbered(np.arange(splits.count)), []
    for start in range(0, splits.count, at_once):
        plans = ends_of(table, moves_of(table, owners[start : start + at_once].T.astype(np.int64)))
        keys.append(np.atleast_2d(values_of(score, plans)) * score.sign)
    running = np.arange(splits.count)
    for key in np.hstack(keys):
        if np.isnan(key).any():
            raise InputError(f"{score.name} has no value for some allocations, so the best are not known.")
        running = running[key[running] > key[running].max() - TIE]
    return owners[running]


def _without_time(level: Level) -> Level:
    receivers = tuple(replace(receiver, decay=None) for receiver in level.receivers)
    resources = tuple(replace(resource, arrives=0.0) for resource in level.resources)
    return replace(level, receivers=receivers, resources=resources, decay=0, time_limit=MAX_SECONDS, full_time=False)
