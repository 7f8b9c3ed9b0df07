"""What makes one plan better than another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from game.metrics import TIE, Floats
from game.search.outcomes import Outcomes
from game.search.timetable import Ints
from game.strategies import Step

LEXIMIN = "leximin"


@dataclass(frozen=True)
class Objective:
    measure: str | Callable[[Sequence[Step]], float]
    """A score's key, "nash-welfare", "leximin", or a function that plays one plan and judges it."""
    worst: bool = False

    @property
    def is_slow(self) -> bool:
        return callable(self.measure)

    def keys(self, outcomes: Outcomes) -> Floats:
        """(keys, plans). Higher wins, and each key settles the ties of those before it; the last is the mean."""
        if callable(self.measure):
            values = np.array([self.measure(outcomes.table.steps(moves)) for moves in outcomes.moves.T])
        elif self.measure == LEXIMIN:
            values = np.sort(outcomes.satisfaction, 0)
        else:
            values = outcomes.score(self.measure)
        lower_wins = self.worst != (self.measure == "waste")
        return np.vstack([-values if lower_wins else values, outcomes.score("mean")])


def winner(keys: Floats) -> int:
    """The first plan that no key sets behind another by as much as a tie."""
    running = np.flatnonzero(keys[0] > keys[0].max() - TIE)
    for key in keys[1:]:
        running = running[key[running] > key[running].max() - TIE]
    return int(running[0])


def ranking(keys: Floats) -> Ints:
    """All plans' indices, the best first."""
    return np.asarray(np.lexsort(-np.rint(keys[::-1] / TIE)))
