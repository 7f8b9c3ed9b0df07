"""Prices on the resources, which show that some needs cannot be met, or leave few bundles that could meet them.

At any prices, each receiver has a cheapest bundle that meets their need. If these cost more together than all the
resources do, no allocation meets the needs. Otherwise what is left is the slack, and no receiver can have a bundle that
is dearer than their cheapest by more than that. The prices with the least slack come from a linear programme over
bundles (the configuration LP), which gets a new bundle whenever one is cheap enough to matter.
"""

from typing import NamedTuple

import numpy as np

from game.bundles import Ints
from game.metrics import Floats
from game.solver.market import Market
from game.solver.programme import is_infeasible
from levels.stock import heaped

_FINEST_NEED = 1_000  # points. A larger need is measured in coarser steps
_ROUNDS = 150
_ROUNDING = 1e-9  # of prices, which add up to 1 over all resources


class Needs(NamedTuple):
    """Each receiver has to stand on a rung, and get at least the points that it asks of them."""

    points: Floats
    """(rungs, receivers)."""
    places: Ints
    """How many receivers each rung holds."""


class Shop:
    """The bundles that meet some needs. Receivers with equal worths and needs are one buyer.

    A bundle is a row: how many it takes from each heap, then a 1 for its rung, and then a 1 for its buyer. `supply` is
    such a row too, and limits the sum of the chosen bundles. Prices are for the heaps and the rungs.
    """

    def __init__(self, market: Market, needs: Needs) -> None:
        self.buyers = heaped(row.tobytes() for row in np.hstack([market.points, needs.points.T]))
        firsts, self.heaps = [buyer[0] for buyer in self.buyers], len(market.counts)
        self._priced = self.heaps + len(needs.places)
        self.supply: Ints = np.concatenate([market.counts, needs.places, [*map(len, self.buyers)]])
        heaps, points = np.repeat(np.arange(self.heaps), market.counts), market.points[firsts]
        self._order = heaps[np.argsort(-points[:, heaps], kind="stable")]
        """(buyers, resources): the heap of each resource, the best first."""
        self._points, self._needs = np.take_along_axis(points, self._order, 1), needs.points.T[firsts]
        # Worths are rounded up to whole steps. So a bundle that meets a need in points meets it in steps too.
        fine = market.is_whole[firsts] & (self._needs.max(1) <= _FINEST_NEED)
        self._step = np.where(fine, 1, np.maximum(self._needs.max(1), 1) / _FINEST_NEED)[:, None]
        self._steps = np.ceil(self._points / self._step).astype(int)
        self._wanted = np.ceil(self._needs / self._step - _ROUNDING).astype(int)
        shares = np.minimum(points / np.maximum(self._needs.max(1), 1)[:, None], 1).max(0) + _ROUNDING
        self._prices = np.append(shares / (shares @ market.counts), np.zeros(len(needs.places)))
        self.slack = np.inf
        """Below 0, it proves that the needs cannot be met."""
        self._haggle()

    def _haggle(self) -> None:
        from scipy.optimize import linprog

        bundles, supply = self._offer(self._prices), self.supply
        # How many times the heaps would have to be multiplied, if receivers could mix parts of several bundles.
        times = np.where(np.arange(len(supply)) < self.heaps, -supply, 0)
        for _ in range(_ROUNDS):
            if self.slack < 0:
                return
            matrix, limits, cut = np.vstack([times, bundles]).T, supply + times, self._priced
            mix = linprog(np.eye(1, len(bundles) + 1)[0], matrix[:cut], limits[:cut], matrix[cut:], limits[cut:])
            if is_infeasible(mix):  # too few receivers can reach the higher rungs, even with everything
                self.slack = -np.inf
            if not mix.success or self.slack - (1 - mix.fun) < max(self.slack / 20, 1e-6):
                return
            prices = np.maximum(-mix.ineqlin.marginals, 0)
            steadier = [self._offer(share * prices + (1 - share) * self._prices) for share in (1, 0.3)]
            bundles = np.unique(np.vstack([bundles, *steadier]), axis=0)

    def bundles(self, most: int) -> tuple[Ints, Floats, bool]:
        """About `most` of the cheapest bundles, what each takes of the slack, and whether no other bundle can help.

        None of them holds a resource that it could do without.
        """
        costs, rng = self._costs(self._prices), np.random.default_rng(0)
        cheapest = self._on_rungs(costs, self._prices).min(1)
        lists = [self._list(b, costs[:, b], cheapest[b], most // len(cheapest), rng) for b in range(len(cheapest))]
        rows, extras, complete = zip(*lists, strict=True)
        return np.vstack(rows), np.hstack(extras), all(complete)

    def _costs(self, prices: Floats) -> Floats:
        """(resources + 1, buyers, steps): the least price of so many steps, from this resource on."""
        buyers, resources = self._order.shape
        steps, everyone = np.arange(self._wanted.max() + 1), np.arange(buyers)[:, None]
        costs = np.empty((resources + 1, buyers, len(steps)))
        costs[-1] = np.where(steps, np.inf, 0)
        for index in reversed(range(resources)):
            rest = costs[index + 1][everyone, np.maximum(steps - self._steps[:, index, None], 0)]
            np.minimum(costs[index + 1], rest + prices[self._order[:, index], None], out=costs[index])
        return costs

    def _on_rungs(self, costs: Floats, prices: Floats) -> Floats:
        """(buyers, rungs): the price of the cheapest bundle."""
        return np.asarray(np.take_along_axis(costs[0], self._wanted, 1) + prices[self.heaps :])

    def _offer(self, prices: Floats) -> Ints:
        """The cheapest bundle for each buyer and rung. The prices are kept if they leave the least slack so far."""
        costs = self._costs(prices)
        cheapest = self._on_rungs(costs, prices)
        slack = prices @ self.supply[: self._priced] - cheapest.min(1) @ self.supply[self._priced :] + _ROUNDING
        if slack < self.slack:
            self.slack, self._prices = slack, prices
        buyer, rung = np.nonzero(np.isfinite(cheapest))
        rows, left = self._empty(buyer, rung), self._wanted[buyer, rung]
        for index in range(len(costs) - 1):
            takes = costs[index, buyer, left] < costs[index + 1, buyer, left]
            rows[np.arange(len(rows)), self._order[buyer, index]] += takes
            left = np.maximum(left - takes * self._steps[buyer, index], 0)
        return rows

    def _list(
        self, buyer: int, costs: Floats, cheapest: float, most: int, rng: "np.random.Generator"
    ) -> tuple[Ints, Floats, bool]:
        """One buyer's bundles grow by one resource at a time, as long as they can still end within the slack."""
        left, order, complete = self._needs[buyer], self._order[buyer], True
        rows, extra = self._empty(buyer, np.arange(len(left))), self._prices[self.heaps :] - cheapest
        for index, (heap, points) in enumerate(zip(order, self._points[buyer], strict=True)):
            takers = np.flatnonzero((left > 0) & (rows[:, heap] == (order[:index] == heap).sum()))
            rows = np.vstack([rows, rows[takers] + (np.arange(rows.shape[1]) == heap)])
            left, extra = np.append(left, left[takers] - points), np.append(extra, extra[takers] + self._prices[heap])
            at_least = extra + costs[index + 1, np.ceil(np.maximum(left, 0) / self._step[buyer] - 1e-6).astype(int)]
            kept = np.flatnonzero(at_least <= self.slack)
            if len(kept) > most:
                order_kept = np.argsort(at_least[kept] + rng.random(len(kept)) * _ROUNDING)
                kept, complete = kept[order_kept[:most]], False
            rows, left, extra = rows[kept], left[kept], extra[kept]
        return rows[left <= 0], extra[left <= 0], complete

    def _empty(self, buyer: Ints | int, rung: Ints) -> Ints:
        rows = np.zeros((len(rung), len(self.supply)), np.int64)
        rows[np.arange(len(rung)), self.heaps + rung] = rows[np.arange(len(rung)), self._priced + buyer] = 1
        return rows
