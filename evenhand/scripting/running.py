"""Levels, a run and its scores, and the best plan."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

from evenhand.names.levels import find_level
from evenhand.names.logs import find_log
from evenhand.names.metrics import MetricLike, find_metric, find_metrics, scores_with
from evenhand.names.optimal import caveats_of, name_of
from evenhand.names.plans import write_plan
from evenhand.names.strategies import StrategyLike, find_provider
from evenhand.provider import ending_of, log_of_plan
from evenhand.tables import Row, name_clashes, with_added
from evenhand.usercode.notes import notes_to
from game.scores import SCORES
from game.scores.welfare import LEXIMIN
from game.search.best import best_plan
from game.search.objectives import Objective
from levels.level import Level
from levels.userfiles.errors import InputError, brief, log_note, whole_number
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


def run(
    level: Level | PathLike, strategy: StrategyLike, *, seed: int = 0, on_warning: Callable[[str], object] | None = None
) -> Log:
    """Let a strategy play a level, without pictures.

    `level` is a built-in name, a path or a Level. `strategy` is a built-in name, the path of a plan or a Python
    file, a function of a Situation, an allocation such as {"Ann": 4, "Bo": 1}, or the `plan` that `best` returns.
    The same three arguments always give the same log.

    `on_warning` is told if the plan of `best:KEY` may not be the best. By default that is printed on standard error.
    """
    level, provider = find_level(level), find_provider(strategy)
    with notes_to(on_warning) if on_warning else nullcontext():
        log = provider.log(level, whole_number(seed, "the seed", 0))
    for caveat in provider.caveats(level):
        (on_warning or log_note)(caveat)
    return log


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
    on_status: Callable[[str], object] | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> Row:
    """Find the best plan without waiting. It returns one row: the scores, the `plan`, and whether it is `exact`.

    `metric` is a score's key, "leximin", "mine.py:name" or a function of a log. Ties go to the higher mean.
    A complete plan does not stop while there is time for another delivery.

    If there are too many plans to try all, a search with `seed` finds a good one, and where the order cannot matter
    a solver goes on from there. `exact` says whether its score is proved the best. No plan scores better than `bound`,
    which is None if that is not known. For leximin it is a bound on `min`.

    `out` saves the plan as CSV. `progress` is called with the work done and its total, and `on_status` with the
    solver's score and bound in words. `on_warning` is told if the plan is not exact, if the time limit is in the way,
    or if a later start scores better. By default that is printed on standard error.
    """
    if plans not in ("complete", "any"):
        raise InputError(f"plans should be 'complete' or 'any', not {brief(plans)}.")
    path = check_suffix(out, ".csv", "a plan")
    level, complete = find_level(level), plans == "complete"
    objective, seed = Objective(find_metric(metric, leximin=True), worst), whole_number(seed, "the seed", 0)
    found = best_plan(level, objective, complete=complete, seed=seed, progress=progress, status=on_status)
    log = log_of_plan(level, found.plan, name_of(objective))
    if path:
        write_plan(found.plan, Path(path))
    shown = SCORES["min"] if objective.score is LEXIMIN else objective.score
    row: Row = {
        "level": level.name,
        "provider": log.provider,
        **scores_with(log, [shown]),
        "plan": [{"resource": step.resource, "receiver": step.receiver} for step in found.plan],
        "exact": found.exact,
    }
    added = {"bound": row[shown.name] if found.exact else found.bound, **ending_of(log)}
    for warning in (*caveats_of(level, objective, found, complete=complete), *name_clashes(row, added)):
        (on_warning or log_note)(warning)
    return with_added(row, added)
