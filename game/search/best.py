"""The best plans of a level, and the plans around them."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.scores import SCORES, Score
from game.script import play
from game.search.allocations import best_allocations
from game.search.budget import FULL, QUICK, work_of_a_plan
from game.search.evolution import evolve, random_plans
from game.search.exhaustive import all_plans, best_of_all_plans
from game.search.objectives import Objective
from game.search.outcomes import Outcomes
from game.search.progress import Meter
from game.search.solving import can_solve, solve
from game.search.timetable import timetable_of
from game.strategies import Step, follow
from levels.level import Level
from levels.userfiles.errors import InputError

_LISTING_WORK = 1.5e8


class Found(NamedTuple):
    plan: tuple[Step, ...]
    exact: bool


class Bounded(NamedTuple):
    plan: tuple[Step, ...]
    exact: bool
    bound: float | None
    """Of a plan that is not exact: no plan scores better, if that much is known. For leximin it bounds `min`."""


def best_plans(
    level: Level,
    objectives: Sequence[Objective],
    *,
    complete: bool = True,
    seed: int = 0,
    quick: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> list[Found]:
    """The best plan by each objective: among the allocations, else among all plans, else by a seeded search.

    With `quick`, all the standard scores together take a few seconds on a level of any size.
    `progress(done, total)` is called as the work goes on.
    """
    for objective in objectives:
        if obstacle := objective.score.obstacle_in(level):
            raise InputError(obstacle)
    budget = QUICK if quick else FULL
    table, wanted = timetable_of(level, budget.detours), list(dict.fromkeys(objectives))
    meter = Meter(len(wanted), progress)

    of_the_end = [objective for objective in wanted if objective.score.end_state]
    exact = best_allocations(table, of_the_end, complete, budget, meter.under_way(len(of_the_end)))
    meter.settled(len(exact))
    count = table.most_plans()
    in_reach = [o for o in wanted if o not in exact and budget.covers(count, table, o.score, 1)]
    if in_reach and not table.is_maze:
        exact |= best_of_all_plans(table, in_reach, complete, meter.under_way(len(in_reach)))
        meter.settled(len(in_reach))
    moves = dict(exact)
    for objective in wanted:
        if objective not in exact:
            moves[objective] = evolve(table, objective, seed, complete, budget, meter.under_way(1))
            meter.settled(1)
    return [Found(tuple(table.steps(moves[objective])), objective in exact) for objective in objectives]


def best_plan(
    level: Level,
    objective: Objective,
    *,
    complete: bool = True,
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
    status: Callable[[str], object] | None = None,
) -> Bounded:
    """The most thorough search: where `best_plans` proves nothing, the solver goes on from its plan."""
    if objective.is_slow and math.isfinite(objective.ideal) and not objective.worst:
        # Ties go to the higher mean. So if the plan with the highest is ideal, no other has to be played.
        plan = best_plan(level, Objective(SCORES["mean"]), complete=complete, seed=seed).plan
        if _is_ideal(level, objective, plan):
            return Bounded(plan, True, None)
    table = timetable_of(level, FULL.detours)
    stages = 2 if can_solve(table, objective) else 1
    meter = Meter(stages, progress)
    searched = meter.under_way(1)
    ((plan, exact),) = best_plans(
        level, [objective], complete=complete, seed=seed, progress=lambda done, total: searched(done / total)
    )
    meter.settled(1)
    bound = math.inf

    def report(share: float, score: float, bound: float) -> None:
        meter.under_way(1)(share)
        if status:
            status(f"Solving: {score:.4f} so far" + (f", at most {bound:.4f}" if bound < math.inf else ""))

    if stages == 2 and not exact:
        moves, exact, bound = solve(table, objective, table.moves(plan), report)
        plan = tuple(table.steps(moves))
    meter.settled(stages - 1)
    exact = exact or (math.isfinite(objective.ideal) and _is_ideal(level, objective, plan))
    return Bounded(plan, exact, None if exact or bound == math.inf else float(bound))


def _is_ideal(level: Level, objective: Objective, plan: Sequence[Step]) -> bool:
    return objective.is_ideal(objective.score.of(play(level, follow(plan), 0)))


def list_plans(level: Level, at_most: int, *, to_judge_by: Score | None = None) -> tuple[Outcomes, bool]:
    """All plans, including those that stop early, and True. If there may be more than `at_most`, a sample and False.

    On a large level the sample is smaller, so that making it and judging it by a score take a few seconds at most.
    """
    table = timetable_of(level)
    at_most = min(at_most, max(int(_LISTING_WORK / work_of_a_plan(table, to_judge_by)), 1))
    if table.most_plans() <= at_most and not table.is_maze:
        return functools.reduce(Outcomes.joined, all_plans(table, complete=False)), True
    early = random_plans(table, at_most // 4, 0, complete=False)
    return early.joined(random_plans(table, at_most - len(early), 1, complete=True)), False
