"""The best plan as a strategy, and what a reader of its score has to be told."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from game.clock import to_seconds, to_ticks
from game.metrics import TIE, Floats
from game.run import Run
from game.scores.welfare import LEXIMIN
from game.script import play
from game.search.best import Bounded, best_plan, best_plans
from game.search.objectives import Objective, winner
from game.search.timetable import timetable_of
from game.strategies import Step, follow
from game.timeless import limit_for_any_plan
from levels.level import Level
from levels.schema import MAX_SECONDS
from levels.userfiles.errors import InputError

_LATER_STARTS = 8  # evenly spaced, up to the last one that fits


class Optimal:
    """`best:KEY` or `worst:KEY`. The search has its own fixed seed, so it is made once for all of a level's runs."""

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._known: dict[Level, Bounded] = {}

    def __call__(self, level: Level, seed: int) -> Run:
        return _played(level, self._found(level).plan, seed)

    def caveats(self, level: Level) -> list[str]:
        return caveats_of(level, self._objective, self._found(level))

    def proves(self, level: Level) -> str | None:
        objective = self._objective
        if objective.worst or objective.is_slow or not self._found(level).exact:
            return None
        return _shown(objective)

    def _found(self, level: Level) -> Bounded:
        if level not in self._known:
            self._known[level] = best_plan(level, self._objective)
        return self._known[level]


def name_of(objective: Objective) -> str:
    return f"{'worst' if objective.worst else 'best'}:{objective.score.name}"


def caveats_of(level: Level, objective: Objective, found: Bounded, *, complete: bool = True) -> list[str]:
    """Why some other way to play may be better than the plan that was found."""
    caveats = [] if found.exact else [_not_exact(level, objective, found.bound)]
    if not any(level.decays.values()):
        is_cut_short = complete and len(found.plan) < len(level.resources)
        return caveats + clock_caveats(level, is_cut_short or _gains_from_time(level, objective, found.plan, complete))
    with suppress(InputError):  # a user's metric may fail on a run that they never asked for
        caveats += _later_start(level, objective, found.plan)
    return caveats


def clock_caveats(level: Level, ran_out: bool) -> list[str]:
    """For a level without decay that cannot be finished in time, or on which some run `ran_out` of time."""
    if any(level.decays.values()):
        return []
    never = timetable_of(level).most_deliveries() < len(level.resources)
    limit = limit_for_any_plan(level) if never or ran_out else None
    if not (never or limit):
        return []
    mend = f"Write time_limit = {limit} in the level, and every plan fits."
    if not limit or limit > MAX_SECONDS:
        mend = f"Raise the level's speed, or its time_limit, which may be up to {MAX_SECONDS:,}."
    return [
        f"{level.name} has no decay, but its time limit of {level.time_limit:g} s is too short "
        f"{'to deliver everything' if never else 'for some plans'}. So the scores depend on the clock. {mend}"
    ]


def _is_leximin(objective: Objective) -> bool:
    """By name, since a worker has only a copy of the score."""
    return objective.score.name == LEXIMIN.name


def _shown(objective: Objective) -> str:
    return "min" if _is_leximin(objective) else objective.score.name


def _not_exact(level: Level, objective: Objective, bound: float | None) -> str:
    known = "" if bound is None else f" No plan has a {_shown(objective)} above {bound:.6g}."
    return (
        f"the plan of {name_of(objective)} on {level.name} is not exact: a search found it, "
        f"and a {'worse' if objective.worst else 'better'} one may exist.{known}"
    )


def _gains_from_time(level: Level, objective: Objective, plan: Sequence[Step], complete: bool) -> bool:
    """Whether a quick search does better with time for any plan. Where no search is quick, it is taken to."""
    if not (limit := limit_for_any_plan(level)):
        return False
    if objective.is_slow:
        return True
    unhurried = replace(level, time_limit=min(limit, MAX_SECONDS))
    (other,) = best_plans(unhurried, [objective], complete=complete, quick=True)
    return bool(_best_of(objective, [_played(unhurried, plan), _played(unhurried, other.plan)])[0])


def _later_start(level: Level, objective: Objective, plan: Sequence[Step]) -> list[str]:
    if not plan or objective.worst or objective.score.costly:
        return []
    at_once, plans = _played(level, plan), {"the same plan": plan}
    if min(at_once.final.values()) < TIE:  # many plans then tie, and the one that was found may be a poor one
        still = replace(level, decay=0, receivers=tuple(replace(one, decay=None) for one in level.receivers))
        plans["another plan"] = best_plans(still, [Objective(LEXIMIN)], quick=True)[0].plan
    for which, (first, *rest) in plans.items():
        spare = to_ticks(level.time_limit) - to_ticks(_played(level, [first, *rest]).deliveries[-1].time)
        starts = [to_seconds(spare * k // _LATER_STARTS) for k in range(1, _LATER_STARTS + 1)]
        later = [_played(level, [first._replace(start=start), *rest]) for start in starts]
        best, values = _best_of(objective, [at_once, *later])
        if best:
            scores = "" if _is_leximin(objective) else f": {values[best]:.6g} in place of {values[0]:.6g}"
            return [
                f"{name_of(objective)} tries only plans without waiting. On {level.name}, {which} scores better if "
                f"the provider waits and starts {starts[best - 1]:.2f} s later{scores}."
            ]
    return []


def _best_of(objective: Objective, runs: Sequence[Run]) -> tuple[int, Floats]:
    """The first of the best runs, and the score of each. A run without a score never wins."""
    score = objective.score
    scores = [sorted(run.final.values()) if _is_leximin(objective) else [score.of(run)] for run in runs]
    values = np.array(scores, float).T
    keys = values * (-score.sign if objective.worst else score.sign)
    return 0 if np.isnan(keys[:, 0]).any() else winner(np.nan_to_num(keys, nan=-np.inf)), values[0]


def _played(level: Level, plan: Sequence[Step], seed: int = 0) -> Run:
    return play(level, follow(plan), seed)
