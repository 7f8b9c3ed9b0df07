"""Runs among a level's plans, drawn by Matplotlib."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evenhand.reports import drawing
from evenhand.reports.drawing import GREY, INK, MARKERS, TEAL, THE_OTHERS, Marks, colour_of, scatter
from evenhand.reports.labels import wrapped
from evenhand.reports.plans import Mark, Plans, equal_ones, spread

_AXES = {False: (350, 190), True: (180, 135)}  # about their size in points, on a usual and on a narrow figure


def draw_plans(title: str, plans: Plans, marks: Sequence[Mark], named: Sequence[str], figure: Figure) -> None:
    axes = figure.subplots()
    scatter(axes, plans.points, s=5 if len(plans.points) > 2000 else 16, color=GREY, linewidths=0, rasterized=True)
    axes.update_datalim(np.reshape([mark.point for mark in marks], (-1, 2)))
    axes.margins(0.09)
    legend: dict[str, Artist] = {}
    if len({mark.label for mark in marks}) == len(marks):
        legend |= _outlined(axes, [mark for mark in marks if mark.label in named], named)
        marks = [mark for mark in marks if mark.label not in named]
    legend |= _counted(axes, [mark if mark.label in named else mark._replace(label="") for mark in marks], named)
    axes.set(xlabel="mean satisfaction", ylabel=wrapped(f"fairness by {plans.metric}", 34), title=wrapped(title, 30))
    drawing.legend_below(figure, legend, markerscale=0.7)


def _outlined(axes: Axes, marks: Sequence[Mark], named: Sequence[str]) -> Marks:
    """One run for each name: hollow, and ever smaller, so that those on one spot all show."""
    legend = {}
    for index, point in sorted((named.index(mark.label), mark.point) for mark in marks):
        look = {"s": 190 - 140 * index / len(named), "marker": MARKERS[index], "lw": 1.7, "zorder": 3}
        legend[named[index]] = scatter(axes, point, facecolors="none", edgecolors=colour_of(index), **look)
    return legend


def _counted(axes: Axes, marks: Sequence[Mark], named: Sequence[str]) -> Marks:
    inks = {name: colour_of(index) for index, name in enumerate(named)} | {"": INK if named else TEAL}
    groups = equal_ones(marks, by_label=True)
    radii = np.array([min(5.5 + 0.6 * math.sqrt(len(group)), 13) if len(group) > 1 else 3.5 for group in groups])
    scale = _AXES[drawing.is_narrow(axes)] / np.ptp([axes.get_xlim(), axes.get_ylim()], axis=1)
    true = np.reshape([group[0].point for group in groups], (-1, 2))
    drawn = np.reshape(spread([(x, y) for x, y in true * scale], radii.tolist()), (-1, 2)) / scale
    for group, start, end in zip(groups, true, drawn, strict=True):
        if not np.allclose(start, end):
            axes.plot(*np.transpose([start, end]), color=inks[group[0].label], lw=0.7, zorder=2)
        if len(group) > 1:
            axes.annotate(str(len(group)), end, ha="center", va="center_baseline", color="white", size=8)
    colours = [inks[group[0].label] for group in groups]
    scatter(axes, drawn, s=4 * radii**2, color=colours, edgecolors="white", lw=0.5, zorder=2.5)
    words = {"": THE_OTHERS if named else "a run, or as many as it says"}
    used = {mark.label for mark in marks}
    return {words.get(name, name): scatter(axes, [], s=100, color=ink) for name, ink in inks.items() if name in used}
