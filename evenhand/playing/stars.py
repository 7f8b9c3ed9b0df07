"""The stars that a run earns."""

from typing import NamedTuple

from game.clock import to_ticks
from game.metrics import TIE
from game.run import Run
from game.scores import SCORES
from game.search.timetable import timetable_of

_SHARES = (0.3, 0.65, 0.9)  # of the way from the start to the best plan, for one, two and three stars
_GRACE = 10  # seconds that a person may take longer than a script, before they count as having stopped


class WorstOff(NamedTuple):
    """The goal of a level that names none: the satisfaction of the worst-off, at the start and after the best plan."""

    rank: int
    """0 is the worst-off. If no plan can raise them, this is the lowest rank that a plan can raise."""
    start: float
    best: float

    def reached(self, run: Run) -> float:
        return sorted(run.final.values())[self.rank]

    def stars(self, run: Run) -> int:
        """Giving nothing raises nobody, so it earns no star."""
        return _stars(self.reached(run), self.start, self.best)


class ByScore(NamedTuple):
    """A level's own `goal`: that score, for the worst complete plan and for the best."""

    key: str
    worst: float
    best: float

    def reached(self, run: Run) -> float:
        value = SCORES[self.key].of(run)
        assert value is not None  # the plans had values, on the same level
        return value

    def stars(self, run: Run) -> int:
        """Giving nothing is perfect by some scores, so only a run that went on to the end earns any."""
        if stopped_early(run):
            return 0
        if abs(self.best - self.worst) < TIE:
            return len(_SHARES) if SCORES[self.key].sign * (self.reached(run) - self.best) > -TIE else 0
        return _stars(self.reached(run), self.worst, self.best)


Goal = WorstOff | ByScore


def stopped_early(run: Run, grace: float = _GRACE) -> bool:
    """Whether another delivery would have fitted. Letting the clock run out is a way of stopping, too."""
    level, table = run.level, timetable_of(run.level)
    place, since = table.start, 0.0
    if run.deliveries:
        last = run.deliveries[-1]
        place, since = [receiver.name for receiver in level.receivers].index(last.receiver), last.time
    given = {delivery.resource for delivery in run.deliveries}

    def sets_off(arrives: float) -> int:
        return to_ticks(max(min(max(since, arrives) + grace, run.duration), arrives))

    resources = zip(level.resources, table.quickest[place].tolist(), strict=True)
    return any(sets_off(r.arrives) + ticks <= table.limit for r, ticks in resources if r.name not in given)


def _stars(reached: float, start: float, best: float) -> int:
    share = (reached - start) / (best - start)
    return sum(share > needed - TIE for needed in _SHARES)
