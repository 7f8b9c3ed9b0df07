"""The plot of paired differences. It shows a lead that the overlapping intervals of the ranking hide."""

import itertools
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from evenhand.comparison.summary import Summary
from evenhand.comparison.versus import COLUMNS, contests_of, leads_of, row_of
from evenhand.reports.drawing import INK, TEAL, Marks, Panel, grid_of, name_rows
from evenhand.reports.labels import wrapped
from evenhand.reports.page import Plot
from evenhand.tables import Row
from game.scores import Score

_EVERY_PAIR_UP_TO = 4  # strategies. Of more, it shows the first one's lead over each
_MOST_DOTS = 500  # in a row
_DOT = "#93a19d"


class _Lead(NamedTuple):
    row: dict[str, Any]
    """As `--versus` gives it."""
    is_clear: bool
    dots: dict[object, float]
    """The lead on each level, or with each seed."""


def paired_differences(summary: Summary, metrics: list[Score]) -> Plot:
    first, *others = summary.order
    if len(summary.order) <= _EVERY_PAIR_UP_TO:
        pairs, whose = list(itertools.combinations(summary.order, 2)), "the first"
        names = [f"{summary.labels[one]}\nvs {summary.labels[other]}" for one, other in pairs]
    else:
        pairs, whose, names = [(first, other) for other in others], summary.labels[first], others

    def draw(metric: Score, leads: list[_Lead], axes: Axes) -> Marks:
        marks: dict[str, Artist] = {}
        axes.axvline(0, color=INK, linewidth=0.8, linestyle=":")
        for place, (row, is_clear, dots) in enumerate(leads):
            if place % 2:
                axes.axhspan(place - 0.5, place + 0.5, color="#f3f6f5", zorder=0)
            if dots:  # side by side, so that equal leads all show
                heights, size = place + np.linspace(-0.3, 0.3, len(dots)), 3.5 if len(dots) <= 40 else 2
                (dot,) = axes.plot([*dots.values()], heights, "o", color=_DOT, ms=size, mew=0, alpha=0.65, zorder=1)
                marks[f"one {summary.unit}"] = dot
            colour, fill = (TEAL, TEAL) if is_clear else (INK, "white")
            if row["low"] is not None:
                (line,) = axes.plot([row["low"], row["high"]], [place, place], color=colour, linewidth=1.6)
                marks.setdefault("95% interval", line)
            if row["lead"] is not None:
                (mean,) = axes.plot(row["lead"], place, "o", color=colour, mfc=fill)
                marks["unlikely to be luck" if is_clear else "a tie, or may be luck"] = mean
        name_rows(axes, names)
        axes.locator_params(axis="x", nbins=5)
        axes.set_xlabel("\n".join(wrapped(part, 26) for part in (f"lead of {whose}", f"in {metric.name}")))
        return marks

    panels = []
    for metric in metrics:
        leads = _leads(summary, metric, pairs)
        data: list[Row] = [lead.row | {summary.unit: None} for lead in leads]
        for row, _, dots in leads:
            blank = dict.fromkeys(COLUMNS) | {key: row[key] for key in ("provider", "rival", "metric")}
            data += (blank | {"lead": lead, summary.unit: unit} for unit, lead in dots.items())
        panels.append(Panel(metric.name, partial(draw, metric, leads), data))
    caption = (
        f"The mean of the differences for each {summary.unit}, with its 95% interval. Right of the dotted line, "
        f"{whose} is better. The colour goes by Holm's p, which allows for all pairs, so it asks for more than an "
        "interval that misses 0."
    )
    height = 1.2 + len(pairs) * (0.5 if len(pairs) <= 6 else 0.3)
    return grid_of("paired differences", caption, panels, height, columns=2, wide=len(panels) > 1)


def _leads(summary: Summary, metric: Score, pairs: list[tuple[str, str]]) -> list[_Lead]:
    contests = {frozenset(contest[:2]): contest for contest in contests_of(summary, metric)}
    units = summary.levels if summary.over_levels else summary.comparison.seeds
    leads = []
    for pair in pairs:
        contest = contests[frozenset(pair)]
        each = zip(units, leads_of(summary, metric, *pair).tolist(), strict=True) if len(units) <= _MOST_DOTS else ()
        dots = {unit: lead for unit, lead in each if not np.isnan(lead)}
        leads.append(_Lead(row_of(summary, metric, contest, pair[0]), contest.is_clear, dots))
    return leads
