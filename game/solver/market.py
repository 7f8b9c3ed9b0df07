"""Worths as the solver takes them: in heaps, and in whole points where they have such a unit."""

import math
from fractions import Fraction

import numpy as np

from game.bundles import Ints
from game.metrics import TIE, Floats
from game.solver.programme import Programme
from levels.stock import heaped

_FINEST = 100_000  # points in a worth of 1
_POINTS = 10_000  # the same, where the worths have no unit
MOST_CHOICES = 5_000
"""Receivers times heaps. A limit on nodes does not limit the work for the first node, which grows with this."""
_WORK = 400_000  # nodes times choices


def can_be_solved(worths: Floats) -> bool:
    return len({row.tobytes() for row in worths}) * len(worths.T) <= MOST_CHOICES


class Market:
    """An allocation is `taken`, (receivers, heaps): how many each gets from each heap of equal worths."""

    def __init__(self, worths: Floats) -> None:
        """From (resources, receivers)."""
        self.heaps = heaped(row.tobytes() for row in worths)
        self.counts = np.array([len(heap) for heap in self.heaps])
        self.worths: Floats = worths[[heap[0] for heap in self.heaps]].T
        """(receivers, heaps)."""
        self.nodes = min(_WORK // self.worths.size, 5_000)
        """For one call of the solver."""
        scales = np.array([_points_in_one(row) for row in self.worths])
        self.is_whole = scales > 0
        """For each receiver. Whole points help the solver: a gap of less than one point is a proof."""
        self.scale: Floats = np.where(self.is_whole, scales, _POINTS)
        points = self.worths * self.scale[:, None]
        self.points: Floats = np.where(self.is_whole[:, None], points.round(), points)

    def own(self, taken: Ints) -> Floats:
        """What each receiver's bundle is worth to them."""
        return np.asarray((taken * self.worths).sum(1))

    def points_for(self, needs: Floats) -> Floats:
        """The fewest points that are worth so much. The last axis runs over the receivers."""
        points = np.maximum(needs - TIE / 10, 0) * self.scale
        return np.where(self.is_whole, np.ceil(points), points)

    def shared_out(self, gain: Floats | float = 0) -> tuple[Programme, Ints]:
        """A programme in which every resource goes to somebody, and its variables for `taken`."""
        programme = Programme()
        taken = programme.variables(np.broadcast_to(self.counts, self.worths.shape), gain=gain)
        programme.limit((taken.T, 1), least=self.counts, most=self.counts)
        return programme, taken

    def taken_by(self, owners: Ints) -> Ints:
        """From each resource's receiver. One past the last means nobody."""
        return np.array([np.bincount(owners[heap], minlength=len(self.worths) + 1)[:-1] for heap in self.heaps]).T

    def completed(self, taken: Ints) -> Ints:
        return self.taken_by(self.owners(taken))

    def owners(self, taken: Ints) -> Ints:
        """Each resource's receiver. What nobody has taken goes to whoever values it most."""
        owners = np.empty(self.counts.sum(), np.int64)
        for heap, counts, keenest in zip(self.heaps, taken.T, self.worths.argmax(0), strict=True):
            owners[heap] = keenest
            owners[heap[: counts.sum()]] = np.repeat(np.arange(len(counts)), counts)
        return owners


def _points_in_one(worths: Floats) -> float:
    """How many of the largest unit that measures all these worths make 1. It is 0 if there is no such unit."""
    fractions = [Fraction(worth).limit_denominator(_FINEST) for worth in worths.tolist()]
    denominator = math.lcm(*(fraction.denominator for fraction in fractions))
    if denominator > _FINEST or abs(np.array(fractions, float) - worths).max() > 1e-14:
        return 0
    return denominator / (math.gcd(*(int(fraction * denominator) for fraction in fractions)) or 1)
