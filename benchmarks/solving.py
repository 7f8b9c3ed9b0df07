"""The best plan at the size of an inheritance, as whole commands on imported tables."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from measure import Cost, Result, command

_MEGABYTES = 500
_TARGETS = {  # receivers and resources: the score, its seconds, and how far below `bound` it may be
    (5, 25): (("min", 10, 0), ("nash-welfare", 10, 0), ("leximin", 30, 0)),
    (10, 30): (("min", 30, 0), ("nash-welfare", 30, 0)),
    (15, 40): (("min", 90, 0.02), ("nash-welfare", 90, 0.02)),
    (20, 50): (("min", 90, 0.02), ("nash-welfare", 90, 0.02)),
}


def inheritances(folder: Path) -> Iterator[Result]:
    for (receivers, resources), targets in _TARGETS.items():
        for tastes in ("independent", "similar"):
            level, table = (
                _imported(folder, receivers, resources, tastes),
                f"{receivers} by {resources}, {tastes} tastes",
            )
            for key, seconds, gap in targets:
                cost, row = _row("best", level, "--metric", key, "-o", folder / "plan.csv")
                below = 1 - row["min" if key == "leximin" else key] / (row["bound"] or np.inf)
                yield (
                    f"`best --metric {key}`, {table}",
                    f"{_spent(cost)}, {'exact' if row['exact'] else f'{below:.2%} below the bound'}",
                    f"exact{f' or within {gap:.0%}' if gap else ''}, in {seconds} s and {_MEGABYTES} MB",
                    _is_within(cost, seconds) and (row["exact"] or below < gap),
                )
            if receivers == 5:
                cost, row = _row("run", level, folder / "plan.csv", "--metric", "mms", "--metric", "pareto")
                proved = None not in (row["mms"], row["pareto"])
                yield (
                    f"`mms` and `pareto` of that run, {table}",
                    f"{_spent(cost)}, {'proved' if proved else 'not proved'}",
                    f"proved, in 10 s and {_MEGABYTES} MB",
                    _is_within(cost, 10) and proved,
                )


def _imported(folder: Path, receivers: int, resources: int, tastes: str) -> Path:
    """Each row has 1,000 whole points. Similar tastes are one common value, give or take 20%."""
    rng = np.random.default_rng(0)
    liking = rng.random((receivers, resources))
    if tastes == "similar":
        liking = rng.uniform(0.1, 1.1, resources) * (0.8 + 0.4 * liking)
    points = np.diff((liking.cumsum(1) / liking.sum(1, keepdims=True) * 1_000).round().astype(int), prepend=0)
    table, level = folder / "heirs.csv", folder / "heirs.toml"
    with table.open("w", encoding="utf-8", newline="") as file:
        rows = ([f"heir-{number}", *row] for number, row in enumerate(points.tolist(), 1))
        csv.writer(file).writerows([["name", *(f"thing-{number + 1}" for number in range(resources))], *rows])
    command("levels", "import", table, "-o", level)
    return level


def _row(*arguments: object) -> tuple[Cost, dict[str, Any]]:
    cost = command(*arguments, "--format", "json", watch_memory=True)
    return cost, json.loads(cost.output)[0]


def _spent(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"


def _is_within(cost: Cost, seconds: float) -> bool:
    return cost.seconds <= seconds and cost.megabytes <= _MEGABYTES


PARTS = [inheritances]
