"""What makes one plan better than another."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from game.bundles import Ints
from game.metrics import TIE, Floats
from game.scores import Score
from game.script import play
from game.search.outcomes import Outcomes, Tally
from game.strategies import follow
from levels.userfiles.errors import InputError

PLAYED_AT_ONCE = 50
"""Plans that are played between two reports of progress."""


@dataclass(frozen=True)
class Objective:
    score: Score
    worst: bool = False

    @property
    def is_slow(self) -> bool:
        return self.score.of_plans is None

    @property
    def ideal(self) -> float:
        """The end of the score's scale. A plan that reaches it needs no other proof. It may be infinite."""
        return self.score.bounds[self.worst == self.score.lower_is_better]

    def is_ideal(self, value: float | None) -> bool:
        return value is not None and abs(value - self.ideal) < TIE

    def keys(self, outcomes: Outcomes) -> Floats:
        """(keys, plans). Higher wins, and later keys break ties. The last is the mean."""
        values = values_of(self.score, outcomes)
        if self.is_slow and np.isnan(values).any():
            raise InputError(
                f"the metric {self.score.name} is None for a plan of {outcomes.table.level.name}, so plans cannot be "
                "ranked. Is a `return` missing?"
            )
        keys = [-values if self.worst != self.score.lower_is_better else values]
        if self.score.tie_breakers and not self.worst:
            keys += self.score.tie_breakers(outcomes)
        return np.vstack([*keys, outcomes.final.mean(0)])


class Leader:
    """The best of the plans seen so far. Of those that tie, it is the first."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.keys: Floats = np.zeros(0)
        self.moves: Ints = np.zeros(0, np.int64)

    def meet(self, plans: Outcomes, last_keys: Ints | None = None) -> None:
        keys = self.objective.keys(plans)
        if last_keys is not None:
            keys = np.vstack([keys, last_keys])
        index = winner(keys)
        if not self.keys.size or winner(np.column_stack([self.keys, keys[:, index]])):
            self.keys, self.moves = keys[:, index].copy(), plans.moves[:, index].copy()


def tallies_of(objectives: Iterable[Objective]) -> list[Tally]:
    return [objective.score.tally for objective in objectives if objective.score.tally]


def values_of(score: Score, plans: Outcomes) -> Floats:
    """The score of each plan. NaN stands for None."""
    level = plans.table.level
    if score.of_plans:
        return score.of_plans(plans)
    return np.array([score.of(play(level, follow(plans.table.steps(moves)), 0)) for moves in plans.moves.T], float)


def winner(keys: Floats) -> int:
    """The best plan. Later keys break ties, and then the first plan wins."""
    running = np.flatnonzero(keys[0] > keys[0].max() - TIE)
    for key in keys[1:]:
        running = running[key[running] > key[running].max() - TIE]
    return int(running[0])


def ranking(keys: Floats) -> Ints:
    """All plans' indices, the best first."""
    return np.asarray(np.lexsort(-np.rint(keys[::-1] / TIE)))
