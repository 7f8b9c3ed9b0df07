"""The maximin share (Budish, 2011): divide all resources into a bundle for each receiver, and take the worst."""

import bisect
import functools

import numpy as np

from game.bundles import Bundles, worths_of
from game.metrics import TIE, Floats
from levels.level import Level
from levels.stock import heaped

MOST_BUNDLES = 2**16


@functools.lru_cache(maxsize=16)
def too_large(level: Level) -> str | None:
    """Why the exact shares are out of reach, if they are."""
    for receiver, worths in zip(level.receivers, _wanted(level), strict=True):
        if len(worths) >= len(level.receivers) and Bundles(heaped(worths)).count > MOST_BUNDLES:
            return (
                f"mms is exact up to {MOST_BUNDLES:,} different bundles for each receiver, which 16 different "
                f"resources make. {receiver.name!r} of {level.name} has more. Choose proportional."
            )
    return None


@functools.lru_cache(maxsize=16)
def maximin_shares(level: Level) -> Floats:
    """For each receiver, the most that the worst bundle can be worth to them."""
    wanted = _wanted(level)
    shares = {worths: _share(worths, len(wanted)) for worths in set(wanted)}
    return np.array([shares[worths] for worths in wanted])


def _wanted(level: Level) -> list[tuple[float, ...]]:
    return [tuple(np.sort(worths[worths > 0]).tolist()) for worths in worths_of(level).T]


def _share(worths: tuple[float, ...], receivers: int) -> float:
    """The greatest worth that all the bundles can reach together. It is always the worth of some bundle."""
    if len(worths) < receivers:
        return 0.0
    bundles, of_resources = Bundles(heaped(worths)), np.array(worths)
    digits, singles = bundles.digits(np.arange(bundles.count)), of_resources[[heap[0] for heap in bundles.heaps]]
    sizes = digits.sum(1)
    layers = [np.flatnonzero(sizes == size) for size in range(1, len(worths) + 1)]
    # For each bundle and heap, that bundle with one fewer from the heap. Index -1 means that it has none.
    smaller = [np.where(digits[layer] > 0, layer[:, None] - bundles.units, -1) for layer in layers]

    def is_too_much(share: float) -> bool:
        """Fill one bundle after another, in the best order. 2.5 is two full bundles and half of a third."""
        filled, adds = np.append(np.zeros(bundles.count), -np.inf), singles / (share - TIE / 100)
        for layer, before in zip(layers, map(filled.take, smaller), strict=True):
            filled[layer] = np.minimum(before + adds, np.floor(before) + 1).max(1)
        return bool(filled[-2] < receivers)

    totals = np.unique(bundles.worths(of_resources))
    candidates = totals[(totals >= TIE) & (totals < totals[-1] / receivers + TIE)]
    possible = bisect.bisect_left(candidates.tolist(), True, key=is_too_much)
    return float(candidates[possible - 1]) if possible else 0.0
