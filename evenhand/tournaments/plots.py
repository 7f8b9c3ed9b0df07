"""The plots of negotiations. Each carries the data that it shows."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evenhand.reports.drawing import (
    GREY,
    HALF,
    INK,
    Marks,
    Panel,
    colour_of,
    grid_of,
    legend_below,
    lines_of,
    plot_of,
    scatter,
)
from evenhand.reports.labels import wrapped
from evenhand.reports.page import Plot
from evenhand.tables import Row
from game.metrics import Floats

_SHAPES = {"nash": "o", "kalai-smorodinsky": "s", "equal-utility": "D", "max-sum": "^", "no deal": "X"}
_MOST_MARKED = 80  # points of a frontier; more would only thicken its line


class Space(NamedTuple):
    """The plane of both sides' utilities."""

    sides: Sequence[str]
    colours: Sequence[str]
    frontier: Floats
    points: Mapping[str, Floats]
    """The solutions, and "no deal" where that is worth anything."""

    def draw(self, axes: Axes) -> dict[str, Artist]:
        marker = "x" if len(self.frontier) <= _MOST_MARKED else ""
        marks: dict[str, Artist] = {}
        (marks["frontier"],) = axes.plot(*self.frontier.T, color="#7d8c88", lw=1.2, marker=marker, ms=3.5, zorder=1)
        for index, (name, point) in enumerate(self.points.items()):  # hollow, so that those on one spot all show
            look = {"s": 110 - 14 * index, "marker": _SHAPES[name], "lw": 1.1, "zorder": 4}
            marks[name] = scatter(axes, point, **look, facecolors="none", edgecolors=INK)
        return marks

    def label(self, side: int) -> str:
        return wrapped(f"utility of {self.sides[side]}", 30)

    def data(self) -> list[Row]:
        points = [row for name, point in self.points.items() for row in _rows(name, point)]
        return points + _rows("pareto", self.frontier)


def offers(caption: str, space: Space, players: Sequence[str], offered: Floats, deal: Floats | None) -> Plot:
    """The first player's are the even rows of `offered`."""

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        marks = space.draw(axes)
        for side, name in enumerate(players):
            axes.plot(*offered[side::2].T, color=space.colours[side], lw=0.6, alpha=0.3, zorder=2)
            marks[name] = scatter(axes, offered[side::2], s=14, color=space.colours[side], lw=0, zorder=3)
        if deal is not None:
            look = {"s": 170, "marker": "*", "lw": 0.7, "zorder": 3.5}
            marks["the deal"] = scatter(axes, deal, color=colour_of(7), edgecolors=INK, **look)
        axes.set(xlabel=space.label(0), ylabel=space.label(1), title="The offers")
        legend_below(figure, marks)

    data = [row for side, name in enumerate(players) for row in _rows(name, offered[side::2])]
    data += [] if deal is None else _rows("deal", deal)
    return plot_of("offers", caption, draw, (HALF, 4.8), data + space.data(), narrow_height=3.3)


def deals(caption: str, space: Space, by_agent: Mapping[str, Sequence[Floats]]) -> Plot:
    """A panel for each agent, with its deals in either seat."""
    every = np.concatenate([some for seats in by_agent.values() for some in seats])

    def draw(seats: Sequence[Floats], axes: Axes) -> Marks:
        marks = space.draw(axes)
        axes.update_datalim(every)  # so that each panel has the same scale, also alone
        for side, some in enumerate(seats):
            spots, counts = np.unique(some.round(9), axis=0, return_counts=True)
            look = {"s": 16 + 800 * (counts - 1) / max(len(some), 1), "lw": 0, "alpha": 0.45, "zorder": 2}
            scatter(axes, spots, color=space.colours[side], rasterized=len(spots) > 500, **look)
            marks[f"the agent as {space.sides[side]}"] = scatter(axes, [], color=space.colours[side])
        axes.set(xlabel=space.label(0), ylabel=space.label(1))
        return marks

    data: dict[str, list[Row]] = {
        agent: [
            {"agent": agent, "side": side, **row}
            for side, some in zip("ab", seats, strict=True)
            for row in _rows("deal", some)
        ]
        for agent, seats in by_agent.items()
    }
    behind: list[Row] = [{"agent": None, "side": None, **row} for row in space.data()]
    panels = [Panel(agent, partial(draw, seats), data[agent] + behind) for agent, seats in by_agent.items()]
    return grid_of("deals", caption, panels, 3.1, data=[row for rows in data.values() for row in rows] + behind)


def concessions(
    caption: str,
    space: Space,
    curves: Sequence[Mapping[str, Floats]],
    order: Sequence[str],
    *,
    one_negotiation: bool = False,
) -> Plot:
    """A panel for each side. `curves` holds, for each, that side's utility of somebody's offers, round by round."""

    def draw(side: int, axes: Axes) -> Marks:
        rounds = {name: np.column_stack([np.arange(len(curve)) + 1, curve]) for name, curve in curves[side].items()}
        marks = lines_of(axes, rounds, order, space.colours) if one_negotiation else lines_of(axes, rounds, order)
        axes.set(xlabel="round", ylabel=space.label(side))
        axes.grid(axis="y", color=GREY, alpha=0.3)
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        return marks

    panels = []
    for side, by_name in enumerate(curves):
        data: list[Row] = [
            {"utility_of": "ab"[side], "offers_of": name, "round": number, "utility": utility}
            for name, curve in by_name.items()
            for number, utility in enumerate(curve.tolist(), 1)
        ]
        panels.append(Panel(f"Utility of {space.sides[side]}", partial(draw, side), data))
    if one_negotiation:
        return grid_of("concessions", caption, panels, 2.6, columns=1, share_x=True)
    return grid_of("concessions", caption, panels, 3.5, wide=True)


def _rows(what: str, utilities: Floats) -> list[Row]:
    return [{"point": what, "utility_a": a, "utility_b": b} for a, b in utilities.reshape(-1, 2).tolist()]
