"""The maximin share (Budish, 2011): divide all resources into a bundle for each receiver, and take the worst."""

import bisect
import functools
import math

import numpy as np

from game.bundles import Bundles, worths_of
from game.metrics import TIE, Floats
from game.solver.floors import Floors
from game.solver.market import Market, can_be_solved
from game.solver.programme import TOLERANCE
from levels.level import Level
from levels.stock import heaped

_MOST_BUNDLES = 2**16  # past this, the solver takes over
_WORK = 5_000  # for each share. One that is not proved soon is seldom proved at all


@functools.lru_cache(maxsize=16)
def not_proved(level: Level) -> str | None:
    """Why the exact shares are out of reach, if they are."""
    is_quick = not any(_needs_solver(worths, len(level.receivers)) for worths in _wanted(level))
    if is_quick or not np.isnan(shares := maximin_shares(level)).any():
        return None
    name = level.receivers[np.isnan(shares).argmax()].name
    return f"mms needs exact maximin shares, and that of {name!r} in {level.name} was not proved. Choose proportional."


@functools.lru_cache(maxsize=16)
def maximin_shares(level: Level) -> Floats:
    """For each receiver, the most that the worst bundle can be worth to them. NaN from the first that is not proved."""
    wanted, shares = _wanted(level), {}
    for worths in dict.fromkeys(wanted):
        shares[worths] = (_solved if _needs_solver(worths, len(wanted)) else _share)(worths, len(wanted))
        if math.isnan(shares[worths]):
            break
    return np.array([shares.get(worths, math.nan) for worths in wanted])


def _needs_solver(worths: tuple[float, ...], receivers: int) -> bool:
    return len(worths) >= receivers and Bundles(heaped(worths)).count > _MOST_BUNDLES


def _solved(worths: tuple[float, ...], receivers: int) -> float:
    """The best `min` among copies of one receiver. The worths come in rising order."""
    copies = np.repeat(np.array(worths)[:, None], receivers, axis=1)
    if not can_be_solved(copies):
        return math.nan
    market, owners, bundles = Market(copies), np.empty(len(worths), np.int64), np.zeros(receivers)
    for resource in reversed(range(len(worths))):
        owners[resource] = bundles.argmin()
        bundles[owners[resource]] += worths[resource]
    # The k largest resources fill at most k bundles, so the other bundles have at most the rest to share.
    hope = min(math.fsum(worths[: len(worths) - k]) / (receivers - k) for k in range(receivers))
    if market.is_whole[0]:
        hope = math.floor(hope * market.scale[0] + 1e-6) / market.scale[0]
    floors = Floors(market, lambda worth: worth, market.taken_by(owners), work=_WORK, unanswered=1)
    bound, share = floors.lift(0, hope=hope), float(floors.rising()[0])
    return share if bound < share + TOLERANCE else math.nan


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
