"""The scores of a run."""

import math

import numpy as np

from game import metrics
from game.clock import to_ticks
from game.ledger import ledgers_of
from game.run import Run

SCORES = {
    "sd": "1 less the standard deviation",
    "nh": "normalised entropy",
    "gc": "1 less the Gini coefficient",
    "fi": "Jain's fairness index",
    "tgb": "closeness of the groups, delivery by delivery",
    "mean": "mean satisfaction",
    "min": "satisfaction of the worst-off",
    "waste": "value lost to the cap at 1 (lower is better)",
}


def scores_of(run: Run) -> dict[str, float | None]:
    """Every score in SCORES. `tgb` is None where there is only one group."""
    receivers = run.level.receivers
    values = [run.final[receiver.name] for receiver in receivers]
    sd, nh, gc, fi = metrics.dispersion(np.array(values)).tolist()
    tgb = None
    if len(run.level.groups) > 1:
        states = [[delivery.satisfaction[r.name] for r in receivers] for delivery in run.deliveries]
        tgb = float(metrics.tgb(np.array(states).reshape(-1, len(receivers)), [r.group for r in receivers]))
    mean = math.fsum(values) / len(values)
    return {
        "sd": sd,
        "nh": nh,
        "gc": gc,
        "fi": fi,
        "tgb": tgb,
        "mean": mean,
        "min": min(values),
        "waste": _waste(run),
    }


def _waste(run: Run) -> float:
    if all(delivery.satisfaction[delivery.receiver] < 1 - metrics.TIE for delivery in run.deliveries):
        return 0.0
    offered = zip(satisfaction_before(run), run.deliveries, strict=True)
    return math.fsum(max(before + delivery.value - 1, 0.0) for before, delivery in offered)


def satisfaction_before(run: Run) -> list[float]:
    """For each delivery, what its receiver had just before it."""
    pairs = zip(ledgers_of(run), run.deliveries, strict=False)
    return [ledger.of(delivery.receiver, to_ticks(delivery.time)) for ledger, delivery in pairs]
