"""The plots of a comparison. Each carries the data that it shows."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evenhand.comparison.summary import Estimates, Gap
from evenhand.reports.drawing import (
    HALF,
    INK,
    TEAL,
    Marks,
    Panel,
    grid_of,
    is_narrow,
    lines_of,
    name_rows,
    plot_of,
)
from evenhand.reports.estimates import Estimate
from evenhand.reports.labels import wrapped, wrapped_labels
from evenhand.reports.page import Plot
from evenhand.tables import Row
from game.metrics import Floats
from game.scores import Score

_COURSES = {"mean": "mean satisfaction", "min": "the worst-off's satisfaction"}
_LACKING = "#7d8c88"


def rankings(
    caption: str,
    metrics: Sequence[Score],
    estimates: Estimates,
    order: Sequence[str],
    lacking: Mapping[str, Collection[str]],
    *,
    of_gaps: bool = False,
) -> Plot:
    """A panel for each metric, with each mean and its interval. `lacking` has, by metric, those short of runs."""

    def draw(metric: Score, axes: Axes) -> Marks:
        marks = {}
        for short, colour, fill in ((False, TEAL, TEAL), (True, _LACKING, "white")):
            rows = [
                (row, found)
                for row, name in enumerate(order)
                if (found := estimates[metric.name].get(name)) and (name in lacking[metric.name]) == short
            ]
            dots = _intervals(axes, rows, colour, fill)
            if short and rows:
                marks["some runs are missing"] = dots
        name_rows(axes, order)
        axes.grid(axis="y", color="#edf1ef")
        axes.locator_params(axis="x", nbins=4)
        axes.ticklabel_format(axis="x", useOffset=False)
        if of_gaps:
            axes.axvline(0, color=INK, linewidth=0.8, linestyle=":")
            proved = all(isinstance(gap, Gap) and gap.exact for gap in estimates[metric.name].values())
            axes.set_xlabel(f"gap in {wrapped(metric.name)}\nto the {'optimum' if proved else 'best found'}")
        else:
            axes.set_xlabel(f"{wrapped(metric.name)}\n({'lower' if metric.lower_is_better else 'higher'} is better)")
        return marks

    mean, prefix = ("gap", "gap_") if of_gaps else ("mean", "")
    panels = []
    for metric in metrics:
        data: list[Row] = [
            {"metric": metric.name, "provider": name, mean: found.mean, f"{prefix}margin": found.margin}
            | {f"{prefix}low": found.low, f"{prefix}high": found.high}
            | ({"exact": found.exact} if isinstance(found, Gap) else {})
            for name in order
            if (found := estimates[metric.name].get(name))
        ]
        panels.append(Panel(metric.name, partial(draw, metric), data))
    columns = math.ceil(len(panels) / math.ceil(len(panels) / 4))
    height = 1.15 + len(order) * (0.22 if len(order) < 15 else 0.185)
    return grid_of("gaps" if of_gaps else "rankings", caption, panels, height, columns=columns)


def _intervals(axes: Axes, rows: Sequence[tuple[int, Estimate]], colour: str, fill: str) -> Artist:
    spans = [(row, found.low, found.high) for row, found in rows if found.margin is not None]
    axes.hlines(*np.array(spans, dtype=float).reshape(-1, 3).T, color=colour, linewidth=1.4)
    return axes.plot([found.mean for _, found in rows], [row for row, _ in rows], "o", color=colour, mfc=fill)[0]


def timelines(caption: str, courses: Mapping[str, Mapping[str, Floats]], order: Sequence[str]) -> Plot:
    """For each level and provider, rows of (time, mean, min)."""

    def draw(level: str, column: int, label: str, axes: Axes) -> Marks:
        marks = lines_of(axes, {name: course[:, [0, column]] for name, course in courses[level].items()}, order)
        axes.set(ylim=(-0.03, 1.03), xlabel="seconds", ylabel=label)
        return marks

    data: dict[str, list[Row]] = {
        level: [
            {"level": level, "provider": name, "time": time, "mean": mean, "min": least}
            for name, course in by_provider.items()
            for time, mean, least in course.tolist()
        ]
        for level, by_provider in courses.items()
    }
    panels = [
        Panel(f"{level}: {key}", partial(draw, level, column, label), data[level])
        for column, (key, label) in enumerate(_COURSES.items(), 1)
        for level in courses
    ]
    every = [row for rows in data.values() for row in rows]
    return grid_of(
        "satisfaction over time", caption, panels, 2.8, columns=len(courses), wide=len(courses) > 1, data=every
    )


def agreement(caption: str, metrics: Sequence[str], tau: Floats) -> Plot:
    def draw(figure: Figure) -> None:
        axes, narrow = figure.subplots(), is_narrow(figure)
        labels = wrapped_labels(metrics, 15 if narrow else 24, lines=2)
        axes.pcolormesh(tau, cmap="BrBG", vmin=-1, vmax=1, edgecolors="white")
        digits = 2 if len(metrics) <= (10 if narrow else 12) else 1
        for (row, column), value in np.ndenumerate(tau):
            if not math.isnan(value):
                text, ink = f"{value:z.{digits}f}", "white" if abs(value) > 0.55 else "black"
                if narrow:
                    text = text.replace("0.", ".")
                axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink, size=7.5 if narrow else 9)
        axes.set_xticks(np.arange(len(metrics)) + 0.5, labels, rotation=40, ha="right", rotation_mode="anchor")
        axes.set_yticks(np.arange(len(metrics)) + 0.5, labels)
        axes.invert_yaxis()
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        axes.set_title("Kendall's tau-b")

    data: list[Row] = [
        {"metric": metrics[row], "other": metrics[column], "tau": None if math.isnan(value) else float(value)}
        for (row, column), value in np.ndenumerate(tau)
    ]
    return plot_of("agreement between metrics", caption, draw, (HALF, 4.4), data, narrow_height=3.1)
