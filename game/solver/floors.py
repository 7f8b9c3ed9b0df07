"""Making the worst-off as well off as possible: ask for more and more, until that is proved impossible."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from game.bundles import Ints
from game.metrics import TIE, Floats
from game.solver.market import Market
from game.solver.needs import meet
from game.solver.prices import Needs
from game.solver.programme import TOLERANCE

Part: TypeAlias = Callable[[Floats], Floats]
"""How well off each receiver is, from the worth of their bundle (the last axis). More worth never makes it less."""

_STEP = 0.9 * TOLERANCE


class Floors:
    """It improves the allocation `taken`. It gives up after so much `work`, or so many `unanswered` questions."""

    def __init__(self, market: Market, part: Part, taken: Ints, *, work: int, unanswered: int) -> None:
        self._market, self._part, self.taken = market, part, taken
        self._totals = market.worths @ market.counts
        self._work, self._unanswered = work, unanswered

    def rising(self) -> Floats:
        """Everybody's parts, the worst-off's first."""
        return np.sort(self._part(self._market.own(self.taken)))

    def needs(self, parts: Floats) -> Floats:
        """(parts, receivers): the fewest points with which each is so well off. If none do, one more than all."""
        low, high = np.zeros((len(parts), len(self._totals))), np.tile(self._totals, (len(parts), 1))
        in_reach = self._part(high) >= parts[:, None]
        for _ in range(60):
            middle = (low + high) / 2
            enough = self._part(middle) >= parts[:, None]
            low, high = np.where(enough, low, middle), np.where(enough, middle, high)
        return self._market.points_for(np.where(in_reach, high, self._totals + 1 / self._market.scale))

    def lift(
        self, rank: int, report: Callable[[float, float], object] = lambda *_: None, hope: float | None = None
    ) -> float:
        """Raise the part at this place from the bottom, and keep those below it. Return a bound on that part.

        `hope` is a known bound that can often be reached. `report` is called with the part and its bound.
        """
        bound = ceiling = float(np.sort(self._part(self._totals))[rank]) if hope is None else hope
        turn = 0
        while (reached := float(self.rising()[rank])) + _STEP < ceiling and self._unanswered and self._work > 0:
            report(reached, bound)
            # Halving the gap is quick, but only a refusal of the least improvement ends it at once.
            target = max((reached + ceiling) / 2 if turn % 3 else 0, reached + _STEP)
            target, hope = hope or target, None
            rungs, places = np.unique(self.rising()[:rank].round(12) - TIE / 2, return_counts=True)
            needs = Needs(self.needs(np.append(rungs, target)), np.append(places, len(self._totals) - rank))
            taken, is_impossible, work = meet(self._market, needs)
            turn, self._work = turn + 1, self._work - work
            if taken is not None and self._improves(taken := self._market.completed(taken), rank):
                self.taken = taken
                continue
            ceiling = min(target, self._just_short_of(needs.points[-1]))
            if is_impossible:
                bound = ceiling
            else:
                self._unanswered -= 1
        return max(bound, reached)

    def _improves(self, taken: Ints, rank: int) -> bool:
        """Where worths are tiny, the solver's tolerance lets an allocation pass that is no better."""
        gains = np.sort(self._part(self._market.own(taken))) - self.rising()
        return bool(gains[rank] > TIE and (gains[:rank] > -TOLERANCE).all())

    def _just_short_of(self, points: Floats) -> float:
        """The greatest part that anybody has with fewer points than these."""
        worths = np.minimum((points - self._market.is_whole) / self._market.scale, self._totals)
        return float(self._part(worths)[points > 0].max(initial=0))
