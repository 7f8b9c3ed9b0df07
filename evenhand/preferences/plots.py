"""The plots of a study. Each carries the rows that it shows, and says on its face if they are of simulated votes."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from evenhand.reports.drawing import (
    GREY,
    HALF,
    TEAL,
    Panel,
    colour_of,
    grid_of,
    is_narrow,
    legend_below,
    name_rows,
    plot_of,
)
from evenhand.reports.estimates import SIGNIFICANT
from evenhand.reports.labels import wrapped_labels
from evenhand.reports.page import Plot
from evenhand.tables import Row

Rows = list[dict[str, Any]]

_INK = "#51635f"
_LINE = 0.2  # inches
_ANSWERS = {"clear": ("one was fairer", TEAL), "both_fair": ("equally fair", "#a5e0d0")}
_ANSWERS["both_unfair"] = ("both unfair", "#f0c38b")


def answers(caption: str, rows: Rows) -> Plot:
    """A bar for each level."""

    def draw(figure: Figure) -> None:
        axes, left, marks = figure.subplots(), np.zeros(len(rows)), {}
        least = (0.1 if is_narrow(figure) else 0.04) * max(row["votes"] for row in rows)
        for key, (label, colour) in _ANSWERS.items():
            counts = np.array([row[key] for row in rows])
            bars = axes.barh(range(len(rows)), counts, 0.66, left, color=colour, edgecolor="white")
            texts = [str(count) if count > least else "" for count in counts]
            axes.bar_label(bars, texts, label_type="center", color="white" if key == "clear" else "black")
            left, marks[label] = left + counts, bars[0]
        name_rows(axes, [row["level"] for row in rows])
        axes.set_xticks([])
        axes.spines[:].set_visible(False)
        legend_below(figure, marks)

    name, stamp = _marked("answers by level", rows)
    return plot_of(name, caption, draw, (HALF, 0.4 + 0.36 * len(rows)), rows, stamp=stamp)


def agreement(name: str, caption: str, by_panel: Mapping[str, Rows]) -> Plot:
    """In each panel, each metric's c(z) and its interval."""

    def draw(rows: Rows, axes: Axes) -> None:
        colours = [TEAL if row["c"] and row["p_participants"] < SIGNIFICANT else GREY for row in rows]
        _estimates(axes, rows, "c", colours, 0)
        name_rows(axes, [row["metric"] for row in rows])
        axes.set(xlim=(-1.08, 1.08), xticks=[-1, 0, 1], xlabel="c(z)")

    first = next(iter(by_panel.values()))
    name, stamp = _marked(name, first)
    panels = [Panel(title, partial(draw, rows), rows) for title, rows in by_panel.items()]
    columns = 5 if max(map(len, by_panel)) <= 16 else 3  # so that the titles do not touch
    return grid_of(name, caption, panels, 1 + 0.23 * len(first), columns=columns, stamp=stamp)


def contrast(caption: str, by_panel: Mapping[str, Rows]) -> Plot:
    """In each panel, each metric's difference between two conditions, and its interval."""

    def draw(rows: Rows, axes: Axes) -> None:
        _estimates(axes, rows, "difference", [TEAL if row["p_holm"] < SIGNIFICANT else GREY for row in rows], 0)
        name_rows(axes, [row["metric"] for row in rows])
        axes.set_xlabel("difference in c(z)")

    first = next(iter(by_panel.values()))
    name, stamp = _marked("contrast of the conditions", first)
    panels = [Panel(title, partial(draw, rows), rows) for title, rows in by_panel.items()]
    return grid_of(name, caption, panels, 1 + 0.23 * len(first), columns=3, share_x=True, stamp=stamp)


def scale(caption: str, level: str, rows: Rows) -> Plot:
    def draw(figure: Figure) -> None:
        axes, width = figure.subplots(), 26 if is_narrow(figure) else 48
        providers = (wrapped_labels([row["provider"]], width)[0] for row in rows)
        lines = textwrap.TextWrapper(width, break_on_hyphens=False, max_lines=2, placeholder=" …")
        plans = (lines.fill(row["plan"].replace(" to ", "→")) for row in rows)
        labels = [f"{provider}\n{plan}" for provider, plan in zip(providers, plans, strict=True)]
        _estimates(axes, rows, "score", [colour_of(row["set"] - 1) for row in rows], 0)
        axes.set_yticks(range(len(rows)), labels, size=8)
        axes.set_xlabel("log-odds of\nbeing called fairer")
        figure.set_figheight(0.9 + len(rows) * (0.24 + 0.14 * max(label.count("\n") for label in labels)))
        _entitle(figure, level, width // 2 + 4)

    name, stamp = _marked(f"scale of {level}", rows)
    return plot_of(name, caption, draw, (HALF, 1.1 + 0.38 * len(rows)), rows, stamp=stamp)


def accuracy(caption: str, rows: Rows) -> Plot:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _estimates(axes, rows, "accuracy", [GREY if row["protocol"] == "paper" else TEAL for row in rows], 0.5)
        name_rows(axes, [f"{row['protocol']}, {row['features']}" for row in rows])
        axes.set(
            xlim=(min(axes.get_xlim()[0], 0.45), 1.01), xlabel="clear votes predicted", ylabel="protocol, features"
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))

    name, stamp = _marked("accuracy of the learned metric", rows)
    return plot_of(name, caption, draw, (HALF, 2.6), rows, stamp=stamp)


def rating(name: str, caption: str, ends: tuple[str, str, int], rows: Rows) -> Plot:
    """Each condition's mean rating and its interval. `ends` has the words for the scale's ends, and its points."""
    low, high, points = ends

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _estimates(axes, rows, "mean", [TEAL] * len(rows), (points + 1) / 2)
        name_rows(axes, [row["condition"] for row in rows])
        label = "\n".join(wrapped_labels([f"1 is {low}", f"{points} is {high}"], 26 if is_narrow(figure) else 44))
        axes.set(xlim=(0.8, points + 0.2), xticks=range(1, points + 1), xlabel=label)
        figure.set_figheight(figure.get_figheight() + _LINE * label.count("\n"))
        _entitle(figure, name, 20 if is_narrow(figure) else 36)

    return plot_of(f"rating of {name}", caption, draw, (HALF, 0.9 + 0.3 * len(rows)), rows)


def _entitle(figure: Figure, name: str, width: int) -> None:
    """The figure grows to hold the title's lines."""
    (title,) = wrapped_labels([name], width, lines=4)
    figure.axes[0].set_title(title)
    figure.set_figheight(figure.get_figheight() + _LINE * (title.count("\n") + 1))


def _estimates(axes: Axes, rows: Rows, key: str, colours: Sequence[str], chance: float) -> None:
    axes.axvline(chance, color=_INK, linewidth=0.8, linestyle=":")
    for place, (row, colour) in enumerate(zip(rows, colours, strict=True)):
        if row["low"] is not None:
            axes.plot([row["low"], row["high"]], [place, place], color=colour, linewidth=1.6)
        if row[key] is not None:
            axes.plot(row[key], place, "o", color=colour, markeredgecolor=_INK if colour == GREY else colour)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(axis="y", color="#edf1ef")


def _marked(name: str, rows: Sequence[Row]) -> tuple[str, str]:
    """A plot's name and stamp."""
    return (f"simulated {name}", "SIMULATED VOTES") if rows[0].get("simulated") else (name, "")
