"""What resources are worth, which of them are alike, and the different bundles that they can make."""

import functools
import math
import operator
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from game.metrics import Floats
from levels.level import Level
from levels.stock import Stock

Ints = NDArray[np.int64]


@functools.lru_cache(maxsize=16)
def worths_of(level: Level) -> Floats:
    """(resources, receivers)."""
    return np.array(level.worths, float).T.copy()


@functools.lru_cache(maxsize=64)
def stock_of(level: Level) -> Stock:
    return Stock(level.receivers, level.resources)


def heaps_of(level: Level) -> list[list[int]]:
    """The resources' indices, in heaps of equal kind, value and worths."""
    return stock_of(level).heaps


class Bundles:
    """Every bundle that can be taken from some heaps of equal resources, by number.

    The digits of a bundle's number say how many it takes from each heap. So 0 is the empty bundle, the last holds
    everything, and taking a part from a bundle is a subtraction. `units` are the bundles of one resource.
    """

    def __init__(self, heaps: Sequence[Sequence[int]]) -> None:
        self.heaps = heaps
        self.splits = math.prod(math.comb(len(heap) + 2, 2) for heap in heaps)
        """The number of ways to pick a bundle and a part of it."""
        *self.units, self.count = accumulate((len(heap) + 1 for heap in heaps), operator.mul, initial=1)

    def digits(self, bundles: Ints) -> Ints:
        """(bundles, heaps)."""
        return np.asarray(bundles[:, None] // self.units % [len(heap) + 1 for heap in self.heaps])

    def worths(self, of_resources: Floats) -> Floats:
        """Of every bundle. The first axis of both runs over what is valued, and any second over the receivers."""
        worths = np.zeros((1, *of_resources.shape[1:]))
        for heap in self.heaps:
            worths = np.concatenate([worths + taken * of_resources[heap[0]] for taken in range(len(heap) + 1)])
        return worths

    def part_counts(self) -> Ints:
        """How many different parts each bundle has."""
        counts = np.ones(1, np.int64)
        for heap in self.heaps:
            counts = np.outer(np.arange(1, len(heap) + 2), counts).ravel()
        return counts

    def parts(self, wholes: Ints) -> tuple[Ints, Ints]:
        """Every part of each of these bundles, in order: the place of its whole in `wholes`, and its own number."""
        places, parts = np.arange(len(wholes)), np.zeros(len(wholes), np.int64)
        for digits, unit in zip(self.digits(wholes).T, self.units, strict=True):
            ways = digits[places] + 1
            places = np.repeat(places, ways)
            parts = np.repeat(parts - (np.cumsum(ways) - ways) * unit, ways) + np.arange(len(places)) * unit
        return places, parts
