"""Whether some allocation meets everybody's needs."""

import math
from typing import NamedTuple

import numpy as np

from game.bundles import Ints
from game.metrics import Floats
from game.solver.market import MOST_CHOICES, Market
from game.solver.prices import Needs, Shop
from game.solver.programme import Answer, Programme

_LARGEST_BUNDLES = 10  # resources for each receiver. With more, there are too many bundles to list
_LISTS = 1_000, 6_000  # bundles
_LIST_NODES = 100


class Met(NamedTuple):
    taken: Ints | None
    """An allocation that meets the needs, if one was found. It may leave resources over."""
    is_impossible: bool
    work: int
    """Roughly, the variables that the solver was given."""


def meet(market: Market, needs: Needs) -> Met:
    """Choose among whole bundles, which is much quicker where they are small, and else resource by resource."""
    work = market.worths.size
    if _has_small_bundles(market):
        shop = Shop(market, needs)
        if shop.slack < 0:
            return Met(None, True, work)
        for most in _LISTS:
            bundles, extras, complete = shop.bundles(most)
            taken, answer = _choose(shop, bundles, extras, any_will_do=True)
            work += len(bundles)
            if taken is not None or (complete and answer.bound == -math.inf):
                return Met(taken, taken is None, work)
            if complete:
                break
    return Met(*_by_resources(market, needs), work + market.worths.size)


def _by_resources(market: Market, needs: Needs) -> tuple[Ints | None, bool]:
    programme, taken = market.shared_out()
    stands = programme.variables(np.ones(needs.points.shape))
    programme.limit((stands.T, 1), least=1, most=1)
    programme.limit((stands, 1), most=needs.places)
    useful = np.minimum(market.points, needs.points.max(0)[:, None])
    programme.limit((taken, useful), (stands.T, -needs.points.T), least=0)
    answer = programme.solve(market.nodes)
    if answer.values is None:
        return None, answer.bound == -math.inf
    wanted = (answer.whole(stands) * needs.points).sum(0)
    found = answer.whole(taken)
    return found if ((found * market.points).sum(1) > wanted - 1e-6).all() else None, False


def meet_richly(market: Market, points: Floats) -> tuple[Ints | None, bool]:
    """Of the allocations in which each has these points, one of great total worth, and whether none has more."""
    if not _has_small_bundles(market):
        return None, False
    shop = Shop(market, Needs(points[None], np.array([len(points)])))
    bundles, _, complete = shop.bundles(_LISTS[-1] // 2)
    # What no bundle holds goes to whoever values it most, so a bundle loses the difference.
    losses = (market.worths.max(0) - market.worths)[[buyer[0] for buyer in shop.buyers]]
    lost = (bundles[:, : len(market.counts)] * (bundles[:, -len(losses) :] @ losses)).sum(1)
    taken, answer = _choose(shop, bundles, lost, any_will_do=False)
    return taken, complete and answer.is_finished


def _has_small_bundles(market: Market) -> bool:
    resources, receivers = int(market.counts.sum()), len(market.worths)
    return resources <= _LARGEST_BUNDLES * receivers and resources * receivers <= MOST_CHOICES


def _choose(shop: Shop, bundles: Ints, costs: Floats, *, any_will_do: bool) -> tuple[Ints | None, Answer]:
    """One of these bundles for each receiver, at the least cost."""
    if not len(bundles):
        return None, Answer(None, -math.inf)
    programme, buyers = Programme(), len(shop.buyers)
    chosen = programme.variables(bundles[:, -buyers:] @ shop.supply[-buyers:], gain=-1_000 * costs)
    programme.limit((chosen, bundles.T[:-buyers]), most=shop.supply[:-buyers])
    programme.limit((chosen, bundles.T[-buyers:]), least=shop.supply[-buyers:], most=shop.supply[-buyers:])
    answer = programme.solve(_LIST_NODES, any_will_do=any_will_do, presolve=False)  # it is slow here, and can fail
    if answer.values is None:
        return None, answer
    rows = np.repeat(bundles, answer.whole(chosen), axis=0)  # in the order of their buyers
    return rows[np.argsort(np.concatenate(shop.buyers)), : shop.heaps], answer
