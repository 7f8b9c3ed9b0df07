"""An allocation: who got what, whatever the order."""

import functools
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from game.bundles import Ints, stock_of
from game.run import Run
from game.script import play
from game.search.outcomes import Outcomes
from game.search.timetable import timetable_of
from game.strategies import Step, follow
from levels.level import Level, Resource
from levels.userfiles.errors import InputError
from levels.userfiles.wording import counted

_MOST_TO_REORDER = 8  # deliveries, which have 40,320 orders


@dataclass(frozen=True)
class Allocation:
    """Two are equal if they differ only by resources that are alike. Compare those of one level, or of twins."""

    level: Level = field(compare=False, repr=False)
    owners: tuple[int, ...] = field(compare=False)
    """For each resource, its receiver's index. One past the last receiver stands for the ground."""
    _in_order: tuple[int, ...] = field(init=False, repr=False)
    """The same, but within each heap of alike resources the owners come in order."""

    def __post_init__(self) -> None:
        in_order = list(self.owners)
        for heap in stock_of(self.level).heaps:
            for resource, owner in zip(heap, sorted(self.owners[index] for index in heap), strict=True):
                in_order[resource] = owner
        object.__setattr__(self, "_in_order", tuple(in_order))

    @classmethod
    def of(cls, run: Run) -> "Allocation":
        return cls.of_pairs(run.level, ((delivery.resource, delivery.receiver) for delivery in run.deliveries))

    @classmethod
    def of_pairs(cls, level: Level, pairs: Iterable[tuple[str, str]]) -> "Allocation":
        """From the names of a resource and its receiver."""
        receivers = {receiver.name: index for index, receiver in enumerate(level.receivers)}
        owners = {resource: receivers[receiver] for resource, receiver in pairs}
        return cls(level, tuple(owners.get(resource.name, len(receivers)) for resource in level.resources))

    @classmethod
    def read(cls, level: Level, gives: Mapping[Any, object]) -> "Allocation":
        """From bundles as people write them, under the receivers' names. What nobody gets stays on the ground."""
        owners = stock_of(level).owners(gives)
        return cls(level, tuple(owners.get(index, len(level.receivers)) for index in range(len(level.resources))))

    @functools.cached_property
    def bundles(self) -> dict[str, tuple[Resource, ...]]:
        return {receiver.name: self._held_by(index) for index, receiver in enumerate(self.level.receivers)}

    @property
    def left(self) -> tuple[Resource, ...]:
        return self._held_by(len(self.level.receivers))

    @property
    def is_empty(self) -> bool:
        return min(self.owners) == len(self.level.receivers)

    @property
    def final(self) -> dict[str, float]:
        """Everybody's satisfaction, as if nothing decayed."""
        return {
            r.name: min(math.fsum([r.satisfaction, *map(r.worth_of, self.bundles[r.name])]), 1.0)
            for r in self.level.receivers
        }

    @property
    def plan(self) -> list[Step]:
        """The resources are delivered as they arrive, then in the level's order."""
        receivers, pairs = self.level.receivers, zip(self.level.resources, self.owners, strict=True)
        in_order = sorted(pairs, key=lambda pair: pair[0].arrives)
        return [Step(resource.name, receivers[owner].name) for resource, owner in in_order if owner < len(receivers)]

    @functools.cached_property
    def counts(self) -> Ints:
        """(heaps, holders): how many of each heap each receiver has. The last holder is the ground."""
        holders, heaps = len(self.level.receivers) + 1, stock_of(self.level).heaps
        return np.array([np.bincount([self.owners[index] for index in heap], minlength=holders) for heap in heaps])

    def text_of(self, receiver: str) -> str:
        """Their bundle, such as "8 grapefruit + 3 avocado". It is empty if they got nothing."""
        who = [one.name for one in self.level.receivers].index(receiver)
        return stock_of(self.level).text(index for index, owner in enumerate(self.owners) if owner == who)

    def __str__(self) -> str:
        """Equal allocations have the same text."""
        same = Allocation(self.level, self._in_order)
        return "; ".join(f"{name}: {same.text_of(name) or 'nothing'}" for name in same.bundles)

    def moved(self, other: "Allocation") -> tuple[Resource, ...]:
        """The resources that must change hands to reach `other`."""
        surplus = np.maximum(self.counts - other.counts, 0).sum(1).tolist()
        heaps = zip(stock_of(self.level).heaps, surplus, strict=True)
        return tuple(self.level.resources[index] for heap, count in heaps for index in heap[:count])

    def delivered(self, seed: int = 0) -> Run:
        """Its `plan`, played by the rules. If time would run out, the quickest order is played."""
        plan = self.plan
        run = play(self.level, follow(plan), seed)
        if len(run.deliveries) < len(plan) <= _MOST_TO_REORDER:
            run = play(self.level, follow(self._quickest_plan()), seed)
        if len(run.deliveries) < len(plan):
            order = "in any order" if len(plan) <= _MOST_TO_REORDER else "in the level's order"
            raise InputError(
                f"these {len(plan)} deliveries do not fit in the {self.level.time_limit:g} seconds of "
                f"{self.level.name}, {order}. Give out less, or raise the level's time_limit or speed."
            )
        return run

    def _quickest_plan(self) -> list[Step]:
        table, receivers = timetable_of(self.level), len(self.level.receivers)
        moves = [index * receivers + owner for index, owner in enumerate(self.owners) if owner < receivers]
        orders = np.array(list(itertools.permutations(moves))).T
        plans = Outcomes.at_the_start(table, orders.shape[1])
        for step in orders:
            plans = plans.after(*np.divmod(step, receivers))
        return table.steps(orders[:, plans.tick.argmin()])

    def _held_by(self, holder: int) -> tuple[Resource, ...]:
        return tuple(r for r, owner in zip(self.level.resources, self.owners, strict=True) if owner == holder)


def amount_of(resources: Sequence[Resource], *, larger: bool = False) -> str:
    """Such as "one basket" or "3 larger balls"."""
    kinds = {resource.kind or "ball" for resource in resources}
    noun = kinds.pop() if len(kinds) == 1 else "ball"
    if noun[-1] in "sxzhy" or not noun.isascii():  # its plural may need more than an s, or it may not be English
        noun = "ball"
    if larger:
        noun = f"larger {noun}"
    return f"one {noun}" if len(resources) == 1 else counted(len(resources), noun)
