"""How long each delivery takes, for working on many plans at once."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from game.clock import to_ticks
from game.routes import routes_of
from game.rules import GESTURE_TICKS
from game.strategies import Step
from levels.level import Level

Ints = NDArray[np.int64]


class Timetable:
    """Ticks, under the real rules. A place is a receiver's index, or `start`; a move is resource * n + receiver."""

    def __init__(self, level: Level) -> None:
        routes = routes_of(level)
        balls, people = list(routes.at_resource.values()), list(routes.at_receiver.values())
        self.level = level
        self.limit = to_ticks(level.time_limit)
        self.start = len(people)
        self.values = np.array([resource.value for resource in level.resources])
        self.opening = np.array([receiver.satisfaction for receiver in level.receivers])
        self.groups = tuple(receiver.group for receiver in level.receivers)
        self.fetch: Ints = routes.ticks([*people, level.start], balls) + GESTURE_TICKS["pick-up"]
        """From each place until each resource is in hand."""
        self.carry: Ints = routes.ticks(balls, people) + GESTURE_TICKS["hand-over"]
        """From there until each receiver has it."""
        self.quickest: Ints = self.fetch + self.carry.min(1)
        """From each place until each resource is with its nearest receiver."""

    def most_deliveries(self) -> int:
        """No plan that fits in the time has more."""
        later = np.sort(self.quickest[: self.start].min(0))
        first = self.quickest[self.start].min()
        return int((first + np.append(0, np.cumsum(later[:-1])) <= self.limit).sum())

    def most_plans(self) -> int:
        """No more than this many fit in the time, counting those that stop early and the empty one."""
        resources, receivers = self.carry.shape
        return sum(math.perm(resources, k) * receivers**k for k in range(self.most_deliveries() + 1))

    def steps(self, moves: Ints) -> list[Step]:
        """The plan that a row of moves stands for. A move of -1 is none."""
        resources, receivers = self.level.resources, self.level.receivers
        pairs = (divmod(move, len(receivers)) for move in moves.tolist() if move >= 0)
        return [Step(resources[resource].name, receivers[receiver].name) for resource, receiver in pairs]


@functools.lru_cache(maxsize=16)
def timetable_of(level: Level) -> Timetable:
    return Timetable(level)
