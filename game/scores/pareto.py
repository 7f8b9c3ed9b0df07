"""Pareto optimality: no allocation makes some bundle worth more to its owner, and none worth less."""

import functools

import numpy as np

from game.bundles import worths_of
from game.metrics import TIE, Floats
from game.solver.market import MOST_CHOICES, Market, can_be_solved
from game.solver.programme import TOLERANCE
from game.solver.sums import greatest_total
from game.splits import Splits
from levels.level import Level

_FEW = 20_000  # allocations. Looking at them all is quicker than a call of the solver


@functools.lru_cache(maxsize=16)
def too_large(level: Level) -> str | None:
    if can_be_solved(worths_of(level)):
        return None
    return (
        f"pareto is worked out for up to {MOST_CHOICES:,} receivers times different resources. {level.name} has more."
    )


def is_optimal(level: Level, owners: tuple[int, ...]) -> bool | None:
    """`owners` has each resource's receiver, or one past the last for nobody. None if neither answer is proved."""
    worths = worths_of(level)
    held = np.column_stack([worths, np.zeros(len(worths))])[:, owners]  # each resource, to the owner of each
    kept = held.diagonal()
    if (worths.max(1) - kept).sum() < TIE:
        return True
    gains = held - kept  # of the column's owner, who swaps it for the row
    if ((kept == 0) & (worths.max(1) > TIE)).any() or ((gains > TIE) & (gains.T >= 0)).any():
        return False
    return _is_unbeaten(level, tuple(np.bincount(owners, kept, worths.shape[1])[: worths.shape[1]].tolist()))


@functools.lru_cache(maxsize=4_096)
def _is_unbeaten(level: Level, bundles: tuple[float, ...]) -> bool | None:
    own, market = np.array(bundles), _market(level)
    if (everything := _all_allocations(level)) is not None:
        return not _beat(everything, own)
    best = greatest_total(market, own)
    if best.taken is not None and _beat(market.own(best.taken)[None], own):
        return False
    least_gain = 1 / market.scale.max() - TOLERANCE if market.is_whole.all() else TOLERANCE
    return True if -TOLERANCE < best.bound - own.sum() < least_gain else None


def _beat(others: Floats, own: Floats) -> bool:
    return bool(((others > own - TIE).all(1) & (others > own + TIE).any(1)).any())


@functools.lru_cache(maxsize=4)
def _market(level: Level) -> Market:
    return Market(worths_of(level))


@functools.lru_cache(maxsize=4)
def _all_allocations(level: Level) -> Floats | None:
    """(allocations, receivers): the bundles' worths, if there are few."""
    splits = Splits(_market(level).heaps, len(level.receivers))
    if splits.count > _FEW:
        return None
    return np.column_stack([splits.worth_to(owner, worths).ravel() for owner, worths in enumerate(level.worths)])
