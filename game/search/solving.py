"""Where the order cannot matter, but there are too many allocations: the solver improves a plan, and bounds its score.

More is never worse by the scores that it knows. So no plan beats the best allocation of everything, even if the plan
stops early or runs out of time.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from game.bundles import Ints
from game.metrics import TIE, Floats
from game.scores.welfare import NASH_WELFARE
from game.search.allocations import ends_of, fit_in_time, moves_of
from game.search.objectives import Objective, winner
from game.search.timetable import Timetable
from game.solver import sums
from game.solver.floors import Floors
from game.solver.market import Market, can_be_solved
from game.solver.needs import meet_richly
from game.solver.programme import TOLERANCE

_WORK = 250_000
_UNANSWERED = 2
_GUESSES = 4
_SHARE_FOR_TIES = 10  # breaking ties gets a tenth of the nodes

Report: TypeAlias = Callable[[float, float, float], object]
"""It takes the share of the work that is done, the best score so far, and its bound, which may be infinite."""


class Solved(NamedTuple):
    moves: Ints
    exact: bool
    bound: float
    """No plan scores better. For leximin it is about the worst-off. Infinite if none is known."""


def can_solve(table: Timetable, objective: Objective) -> bool:
    score = objective.score
    is_known = score.name in ("mean", NASH_WELFARE.name) or (score.parts and score.parts.joined_by != "sum")
    is_still = not table.decays and table.most_deliveries() == len(table.worth)
    return bool(is_known and is_still and not objective.worst and can_be_solved(table.worth))


def solve(table: Timetable, objective: Objective, moves: Ints, report: Report) -> Solved:
    """The plan is never worse than `moves`. It is the solver's own only if there is time to deliver that."""
    market, receivers = Market(table.worth), len(table.opening)
    owners, made = np.full(len(table.worth), receivers), moves[moves >= 0]
    owners[made // receivers] = made % receivers
    search = _Search(table, objective, market, market.completed(market.taken_by(owners)), report)
    bound, exact = {"mean": search.mean, NASH_WELFARE.name: search.nash}.get(objective.score.name, search.floors)()
    solved = search.moves(search.taken)
    both = ends_of(table, np.column_stack([np.pad(made, (0, len(owners) - len(made)), constant_values=-1), solved]))
    keys = objective.keys(both)
    if winner(keys) and fit_in_time(both[1:]):
        return Solved(solved, exact, bound)
    scores = len(table.opening) if objective.score.parts and objective.score.parts.joined_by == "leximin" else 1
    return Solved(moves, exact and not winner(keys[:scores]), bound)


class _Search:
    """Each method improves `taken`, and returns the bound and whether `taken` is proved the best."""

    def __init__(self, table: Timetable, objective: Objective, market: Market, taken: Ints, report: Report) -> None:
        self._table, self._objective, self._market, self.taken, self._report = table, objective, market, taken, report

    def moves(self, taken: Ints) -> Ints:
        return moves_of(self._table, self._market.owners(taken)[:, None])[:, 0]

    def mean(self) -> tuple[float, bool]:
        self._report(0, self._score(), math.inf)
        best = sums.greatest_mean(self._market, self._table.opening, np.zeros(len(self.taken)), self._market.nodes)
        self._meet(best.taken)
        return self._verdict(best.bound)

    def nash(self) -> tuple[float, bool]:
        opening, bound = self._table.opening, math.inf
        likely, all_served = [self._final(self.taken)], sums.most_served(self._market, opening) == len(opening)
        for guess in range(_GUESSES):
            self._report(guess / _GUESSES, self._score(), bound if all_served else 0)
            best = sums.greatest_product(self._market, opening, np.array(likely))
            self._meet(best.taken)
            bound, final = min(bound, best.bound), self._final(self.taken)
            if (
                best.taken is None
                or not best.is_finished
                or bound < np.exp(np.log(final[final > 0]).mean()) + TOLERANCE
            ):
                break
            likely.append(self._final(best.taken))
        return self._verdict(bound if all_served else 0)

    def floors(self) -> tuple[float, bool]:
        parts, level, market = self._objective.score.parts, self._table.level, self._market
        assert parts
        floors = Floors(
            market, lambda worths: parts.of(level, worths)[0], self.taken, work=_WORK, unanswered=_UNANSWERED
        )
        ranks = len(self.taken) if parts.joined_by == "leximin" else 1
        bounds = [floors.lift(0, lambda reached, bound: self._report(reached / bound / (ranks + 1), reached, bound))]
        for rank in range(1, ranks + 1):
            self._report(rank / (ranks + 1), floors.rising()[0], bounds[0])
            if rank < ranks:
                bounds.append(floors.lift(rank))
        self._meet(floors.taken)
        is_proved = bool((abs(floors.rising()[:ranks] - bounds) < TOLERANCE).all())
        if ranks == 1 or not is_proved:  # the best by leximin leaves no ties in the mean
            least = floors.needs(floors.rising()[:1] - TIE / 2)[0]
            self._break_ties(least if ranks == 1 else market.points_for(market.own(self.taken)))
        bound, exact = self._verdict(bounds[0])
        return bound, exact and (ranks == 1 or is_proved)

    def _break_ties(self, needs: Floats) -> None:
        """The greatest total worth is also the greatest mean, if it brings nobody to the cap."""
        market = self._market
        richest, is_proved = meet_richly(market, needs)
        self._meet(richest)
        if richest is None or not is_proved or self._final(market.completed(richest)).max() == 1:
            self._meet(sums.greatest_mean(market, self._table.opening, needs, market.nodes // _SHARE_FOR_TIES).taken)

    def _verdict(self, bound: float) -> tuple[float, bool]:
        """A bound below a real allocation's score would be the solver's mistake, and then nothing is known."""
        score = self._score()
        if bound < score - TOLERANCE:
            return math.inf, False
        return min(max(bound, score), 1), min(bound, 1) < score + TOLERANCE

    def _meet(self, taken: Ints | None) -> None:
        if taken is not None and winner(self._keys(self.taken, taken)):
            self.taken = self._market.completed(taken)

    def _score(self) -> float:
        return float(self._keys(self.taken)[0, 0])

    def _keys(self, *allocations: Ints) -> Floats:
        return self._objective.keys(ends_of(self._table, np.column_stack([*map(self.moves, allocations)])))

    def _final(self, taken: Ints) -> Floats:
        return np.asarray(np.minimum(self._table.opening + self._market.own(taken), 1))
