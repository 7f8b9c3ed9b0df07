"""Runs among a level's plans, as a report's plot."""

import math
from collections.abc import Sequence
from functools import partial

from evenhand.reports.estimates import LARGEST
from evenhand.reports.page import Plot
from evenhand.reports.plans import Mark, plans_of
from evenhand.tables import Row
from game.scores import SCORES, Score
from levels.level import Level

HOW_TO_READ = (
    "Each grey dot is one way to play without waiting. Higher is fairer, and further right leaves people better off. "
    "With an equality metric, a plan at the top left scores well by giving less."
)


def fairness_among(metrics: Sequence[Score]) -> Score:
    """The first that can stand against the mean on a plot, and may be worked out for many plans. Else gc."""
    usable = (
        metric for metric in metrics if metric.name != "mean" and not metric.lower_is_better and not metric.costly
    )
    return next(usable, SCORES["gc"])


def landscape(
    level: Level, title: str, metric: Score, runs: Sequence[tuple[str, float, float]], order: Sequence[str]
) -> Plot | None:
    """`runs` are (name, mean satisfaction, metric). It is None if the plot would show nothing.

    The names in `order` each get a colour, which is the same from plot to plot. Without it, runs are only counted.
    """
    from evenhand.reports import drawing, plans_figure  # they load Matplotlib

    plans = plans_of(level, metric)
    if not plans.worth_showing:
        return None
    marks = [Mark((x, y), name) for name, x, y in runs if abs(y) <= LARGEST]
    data: list[Row] = [{"run": mark.label, "mean": mark.point[0], metric.name: mark.point[1]} for mark in marks]
    data += [{"run": None, "mean": x, metric.name: y} for x, y in plans.points.tolist() if not math.isnan(y)]
    which = " that give everything out" if plans.are_allocations else ", including those that stop early"
    name, caption = f"{metric.name} against mean on {title}", f"{title}: {plans.note}{which}."
    draw = partial(plans_figure.draw_plans, title, plans, marks, drawing.named_among(order))
    return drawing.plot_of(name, caption, draw, (drawing.HALF, 3.6), data, narrow_height=2.8)
