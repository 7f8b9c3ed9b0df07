"""Levels, a run and its scores, and the best plan."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from evenhand.names.levels import find_level
from evenhand.names.logs import find_log
from evenhand.names.metrics import MetricLike, find_metric, find_metrics, scores_with
from evenhand.names.plans import write_plan
from evenhand.names.strategies import StrategyLike, find_provider
from evenhand.provider import log_of_plan
from evenhand.tables import Row
from game.scores.welfare import LEXIMIN
from game.search.best import best_plans
from game.search.objectives import Objective
from levels.level import Level
from levels.userfiles.errors import InputError, brief, whole_number
from levels.userfiles.paths import PathLike
from levels.userfiles.writing import check_suffix
from recorder.log import Log

Plans = Literal["complete", "any"]


def load_level(level: Level | PathLike) -> Level:
    """The level that a built-in name or the path of a TOML file stands for."""
    return find_level(level)


def load_log(path: PathLike) -> Log:
    """Read a log, and check its arithmetic against the rules."""
    return find_log(path)


def run(level: Level | PathLike, strategy: StrategyLike, *, seed: int = 0) -> Log:
    """Let a strategy play a level, without pictures.

    `level` is a built-in name, a path or a Level. `strategy` is a built-in name, the path of a plan or a Python
    file, a function of a Situation, an allocation such as {"Ann": 4, "Bo": 1}, or the `plan` that `best` returns.
    The same three arguments always give the same log.
    """
    level = find_level(level)
    return find_provider(strategy).log(level, whole_number(seed, "the seed", 0))


def score(log: Log | PathLike, *, metrics: MetricLike | Iterable[MetricLike] = ()) -> dict[str, float | None]:
    """A run's scores: sd, nh, gc, fi, tgb (None with one group), mean, min, waste, and any further `metrics`."""
    return scores_with(find_log(log), find_metrics(metrics) if metrics else ())


def best(
    level: Level | PathLike,
    metric: MetricLike,
    *,
    worst: bool = False,
    plans: Plans = "complete",
    seed: int = 0,
    out: PathLike | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Row:
    """Find the best plan without waiting. It returns one row: the scores, the `plan`, and whether it is `exact`.

    `metric` is a score's key, "leximin", "mine.py:name" or a function of a log. Ties go to the higher mean.
    A complete plan does not stop while there is time for another delivery.

    If the order cannot matter, it tries allocations in place of plans. If there are too many to try all, a search
    with `seed` finds a good plan, and `exact` is False.

    `out` saves the plan as CSV. `progress` is called with the work done and its total.
    """
    if plans not in ("complete", "any"):
        raise InputError(f"plans should be 'complete' or 'any', not {brief(plans)}.")
    path = check_suffix(out, ".csv", "a plan")
    level, found = find_level(level), find_metric(metric, leximin=True)
    objective, seed = Objective(found, worst), whole_number(seed, "the seed", 0)
    ((plan, exact),) = best_plans(level, [objective], complete=plans == "complete", seed=seed, progress=progress)
    log = log_of_plan(level, plan, f"{'worst' if worst else 'best'}:{found.name}")
    if path:
        write_plan(plan, Path(path))
    return {
        "level": level.name,
        "provider": log.provider,
        **scores_with(log, [] if found is LEXIMIN else [found]),
        "plan": [{"resource": step.resource, "receiver": step.receiver} for step in plan],
        "exact": exact,
    }
