"""What each delivery adds and how long it takes, for working on many plans at once."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from game.bundles import Ints, worths_of
from game.clock import to_ticks
from game.routes import routes_of
from game.rules import GESTURE_TICKS
from game.search.walks import Walks
from game.strategies import Step
from levels.level import Level

FEW_DETOURS = 4e8
"""Work, in the units of `budget`, that nobody minds waiting for."""


class Timetable:
    """Times are in ticks. A place is a receiver's index, or `start`. A move is resource * n + receiver."""

    def __init__(self, level: Level, detour_work: float) -> None:
        routes = routes_of(level)
        balls, people = list(routes.at_resource.values()), list(routes.at_receiver.values())
        self.level = level
        self.limit = to_ticks(level.time_limit)
        self.start = len(people)
        self.values = np.array([resource.value for resource in level.resources])
        self.worth = worths_of(level)
        """(resources, receivers)."""
        self.arrives = np.array([to_ticks(resource.arrives) for resource in level.resources])
        self.last_arrival = int(self.arrives.max())
        self.opening = np.array([receiver.satisfaction for receiver in level.receivers])
        rates = [*level.decays.values()]
        self.decay = np.array(rates if len(set(rates)) > 1 else rates[:1])[:, None]
        """A column with each receiver's rate, or with one rate if they all share it."""
        self.decays = any(rates)
        self.groups = tuple(receiver.group for receiver in level.receivers)
        self.fetch = Walks(level, [*people, level.start], balls, GESTURE_TICKS["pick-up"])
        """The ticks from each place until each resource is in hand."""
        self.carry = Walks(level, balls, people, GESTURE_TICKS["hand-over"])
        """The ticks from picking up each resource until each receiver has it."""
        self.is_maze = self.fetch.detour_work + self.carry.detour_work > detour_work
        """Whether finding all detours would take more than the work allowed."""
        if not self.is_maze:
            self.fetch.find_all()
            self.carry.find_all()
        self.nearest = self.carry.nearest()
        """Each resource's nearest receiver."""
        self.quickest: Ints = self.fetch.at_least() + self.carry.at_least().min(1)
        """The ticks from each place until each resource is with its nearest receiver. In a maze it may take longer."""

    def most_deliveries(self) -> int:
        """An upper bound on the deliveries of a plan that fits in the time."""
        later = np.sort(self.quickest[: self.start].min(0))
        first = (self.arrives + self.quickest[self.start]).min()
        return int((first + np.append(0, np.cumsum(later[:-1])) <= self.limit).sum())

    def fewest_deliveries(self) -> int:
        """A lower bound on the deliveries of a complete plan. This many fit in any order, and to anybody."""
        if self.is_maze:
            return 0
        slowest = self.fetch.at_least().max(0) + self.carry.at_least().max(1)
        return int((self.last_arrival + np.cumsum(np.sort(slowest)[::-1]) <= self.limit).sum())

    def most_plans(self) -> int:
        """An upper bound on the plans that fit in the time, counting those that stop early and the empty one."""
        resources, receivers = self.worth.shape
        return sum(math.perm(resources, k) * receivers**k for k in range(self.most_deliveries() + 1))

    def moves(self, plan: Sequence[Step]) -> Ints:
        resources = {resource.name: index for index, resource in enumerate(self.level.resources)}
        receivers = {receiver.name: index for index, receiver in enumerate(self.level.receivers)}
        return np.array([resources[s.resource] * len(receivers) + receivers[s.receiver] for s in plan], np.int64)

    def steps(self, moves: Ints) -> list[Step]:
        """The plan that a row of moves stands for. A move of -1 is no delivery."""
        resources, receivers = self.level.resources, self.level.receivers
        pairs = (divmod(move, len(receivers)) for move in moves.tolist() if move >= 0)
        return [Step(resources[resource].name, receivers[receiver].name) for resource, receiver in pairs]


@functools.lru_cache(maxsize=16)
def timetable_of(level: Level, detour_work: float = FEW_DETOURS) -> Timetable:
    return Timetable(level, detour_work)
