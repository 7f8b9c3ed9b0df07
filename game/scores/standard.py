"""The scores that every run shows."""

import functools
import math
from collections.abc import Callable

import numpy as np

from game import metrics
from game.clock import to_ticks
from game.ledger import ledgers_of
from game.metrics import REMNANT, Floats
from game.run import Run
from game.scores.record import Parts, Score
from game.search.outcomes import Outcomes
from levels.level import Level


def satisfaction_before(run: Run) -> list[float]:
    """For each delivery, what its receiver had just before it."""
    pairs = zip(ledgers_of(run), run.deliveries, strict=False)
    return [ledger.of(delivery.receiver, to_ticks(delivery.time)) for ledger, delivery in pairs]


def final_of(run: Run) -> tuple[float, ...]:
    """In the level's order, and with 0 for what has decayed to a remnant."""
    final = [run.final[receiver.name] for receiver in run.level.receivers]
    if min(final) < REMNANT:
        pairs = zip(final, run.level.decays.values(), strict=True)
        final = [0.0 if satisfaction < REMNANT and decay else satisfaction for satisfaction, decay in pairs]
    return tuple(final)


def satisfaction_from(level: Level, worths: Floats) -> list[Floats]:
    """The `Parts` of a score of the final satisfactions."""
    return [np.minimum(_offered(level, worths), 1)]


def _offered(level: Level, worths: Floats) -> Floats:
    return np.add(worths, [receiver.satisfaction for receiver in level.receivers])


def _of_final(
    name: str, meaning: str, of: Callable[[Run], float], formula: Callable[[Floats], Floats], parts: Parts | None = None
) -> Score:
    """A score of the final satisfactions alone."""
    return Score(
        name,
        meaning,
        of,
        lambda plans: formula(plans.final.T),
        bounds=(0, 1),
        standard=True,
        end_state=True,
        parts=parts,
    )


@functools.lru_cache(maxsize=1)
def _dispersion(final: tuple[float, ...]) -> list[float]:
    """Kept, because its four scores are asked for one after another."""
    values: list[float] = metrics.dispersion(np.array(final)).tolist()
    return values


def _tgb(run: Run) -> float | None:
    if _one_group(run.level):
        return None
    receivers = run.level.receivers
    states = [[delivery.satisfaction[r.name] for r in receivers] for delivery in run.deliveries]
    return float(metrics.tgb(np.array(states).reshape(-1, len(receivers)), [r.group for r in receivers]))


def _gap(before: Outcomes, after: Outcomes) -> Floats:
    return metrics.group_gap(after.satisfaction.T, after.table.groups)


def _tgb_of_plans(plans: Outcomes) -> Floats:
    deliveries = (plans.moves >= 0).sum(0)
    return np.where(deliveries, 1 - plans.total(_gap) / np.maximum(deliveries, 1), 0.0)


def _one_group(level: Level) -> str | None:
    if len(level.groups) > 1:
        return None
    return f"tgb compares groups, and {level.name} has only one. Choose another metric."


def _waste(run: Run) -> float:
    if all(delivery.satisfaction[delivery.receiver] < 1 - metrics.TIE for delivery in run.deliveries):
        return 0.0
    offered = zip(satisfaction_before(run), run.deliveries, strict=True)
    return math.fsum(max(before + delivery.value - 1, 0.0) for before, delivery in offered)


SCORES = (
    _of_final("sd", "1 minus the standard deviation", lambda run: _dispersion(final_of(run))[0], metrics.sd),
    _of_final("nh", "normalised entropy", lambda run: _dispersion(final_of(run))[1], metrics.nh),
    _of_final(
        "gc", "1 minus n/(n\u22121) times the Gini coefficient", lambda run: _dispersion(final_of(run))[2], metrics.gc
    ),
    _of_final("fi", "Jain's fairness index", lambda run: _dispersion(final_of(run))[3], metrics.fi),
    Score(
        "tgb",
        "closeness of the groups, delivery by delivery",
        _tgb,
        _tgb_of_plans,
        bounds=(0, 1),
        obstacle_in=_one_group,
        standard=True,
        tally=_gap,
    ),
    _of_final(
        "mean",
        "mean satisfaction",
        lambda run: math.fsum(run.final.values()) / len(run.final),
        lambda final: final.mean(-1),
        Parts("sum", satisfaction_from),
    ),
    _of_final(
        "min",
        "satisfaction of the worst-off",
        lambda run: min(run.final.values()),
        lambda final: final.min(-1),
        Parts("least", satisfaction_from),
    ),
    Score(
        "waste",
        "value lost to the cap at 1",
        _waste,
        lambda plans: plans.waste,
        lower_is_better=True,
        bounds=(0, math.inf),
        standard=True,
        end_state=True,
        parts=Parts("sum", lambda level, worths: [np.minimum(1 - _offered(level, worths), 0)]),
    ),
)
