"""The plots of what people chose. Each carries the data that it shows."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from evenhand.reports.cells import percent
from evenhand.reports.drawing import HALF, INK, Marks, is_narrow, legend_below, plot_of, put_picture
from evenhand.reports.estimates import Share
from evenhand.reports.page import Plot
from evenhand.tables import Row
from game.allocation import Allocation
from game.view.allocations import picture_of

_BAR = 0.17  # inches
_NARROW_LABEL = 24  # letters
_POINTS = 0.56  # for a pixel of an allocation's picture


class Series(NamedTuple):
    """A bar for each row: a count, a published share, or None if that is not known."""

    name: str
    colour: str
    shares: Sequence[Share | float | None]


def allocations(title: str, drawn: Sequence[Allocation], labels: Sequence[str], series: Sequence[Series]) -> Plot:
    """`labels` are the principles that they follow."""
    wide, narrow = ([picture_of(allocation, width, compact=True) for allocation in drawn] for width in (330, 250))

    def draw(figure: Figure) -> None:
        axes, pictures = figure.subplots(), narrow if is_narrow(figure) else wide
        marks = _bars(axes, series, room=0.6)
        for place, (picture, label) in enumerate(zip(pictures, labels, strict=True)):
            put_picture(axes, picture, place, _POINTS)
            words = textwrap.fill(label, _NARROW_LABEL if is_narrow(figure) else 44, max_lines=3, placeholder=" …")
            axes.annotate(
                words, (0, place - 0.3), (2, 1.5), textcoords="offset points", size="x-small", in_layout=False
            )
        axes.set(yticks=[], xlabel=_axis_label(figure, "share of the runs"))
        _finish(figure, title, marks)

    rows = [{"allocation": str(allocation), "follows": label} for allocation, label in zip(drawn, labels, strict=True)]
    lines = min(max(len(textwrap.wrap(label, _NARROW_LABEL)) for label in labels), 3)
    beside = max(0.22 + 0.14 * len(series), 0.1 + 0.27 * lines)
    height = 0.9 + len(drawn) * max(beside, 0.1 + max(one.height for one in narrow) * _POINTS / 72)
    caption = f"{title}: the commonest allocations, with 95% intervals."
    return plot_of(f"allocations on {title}", caption, draw, (HALF, height), _data(rows, series))


def principles(name: str, title: str, caption: str, labels: Sequence[str], series: Sequence[Series]) -> Plot:
    def wrapped(width: int) -> list[str]:
        parts = (label.replace(" | ", " |\n").splitlines() for label in labels)
        return ["\n".join(textwrap.fill(part, width) for part in some) for some in parts]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        marks = _bars(axes, series, room=0.76)
        axes.set_yticks(range(len(labels)), wrapped(26))
        axes.set_xlabel(_axis_label(figure, "share who are nearest to it"))
        _finish(figure, title, marks)

    lines = max(label.count("\n") + 1 for label in wrapped(26))
    height = 1 + len(labels) * (0.12 + _BAR * max(lines, len(series)))
    return plot_of(name, caption, draw, (HALF, height), _data([{"principle": one} for one in labels], series))


def _bars(axes: Axes, series: Sequence[Series], room: float) -> Marks:
    marks, thick = {}, room / len(series)
    for number, (name, colour, shares) in enumerate(series):
        places = np.arange(len(shares)) + (number + 0.5) * thick - room / 2
        values = [share.value if isinstance(share, Share) else share or 0.0 for share in shares]
        marks[name] = axes.barh(places, values, 0.92 * thick, color=colour)[0]
        for place, share, value in zip(places, shares, values, strict=True):
            end = share.high if isinstance(share, Share) else value
            if isinstance(share, Share):
                axes.hlines(place, share.low, end, color=INK, lw=0.8)
            if share is not None:
                axes.annotate(
                    percent(value), (end, place), (3, 0), textcoords="offset points", va="center", size="small"
                )
    axes.set(xlim=(0, 1.15), xticks=np.linspace(0, 1, 3 if is_narrow(axes) else 5))  # with room for the numbers
    axes.set_ylim(len(series[0].shares) - 0.5, -0.5)
    axes.spines["bottom"].set_bounds(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.tick_params(axis="y", length=0)
    return marks


def _axis_label(figure: Figure, what: str) -> str:
    """A figure in a paper has no caption of ours."""
    return what + ("\n" if is_narrow(figure) else " ") + "(with 95% interval)"


def _finish(figure: Figure, title: str, marks: Marks) -> None:
    figure.suptitle(
        textwrap.fill(title, 36 if is_narrow(figure) else 56), x=0.02, ha="left", weight="bold", size="medium"
    )
    legend_below(figure, marks)


def _data(rows: Sequence[Mapping[str, object]], series: Sequence[Series]) -> list[Row]:
    data: list[Row] = []
    for name, _, shares in series:
        for row, share in zip(rows, shares, strict=True):
            cells: Row = {"count": None, "of": None, "share": share, "low": None, "high": None}
            if isinstance(share, Share):
                cells = dict(zip(cells, (share.count, share.of, share.value, share.low, share.high), strict=True))
            data.append({"who": name, **row, **cells})
    return data


def group_shares(
    title: str, caption: str, parts: Mapping[str, Mapping[str, float]], colours: Mapping[str, str]
) -> Plot:
    def draw(figure: Figure) -> None:
        axes, left, bars = figure.subplots(), np.zeros(len(parts)), {}
        least, line = (0.13, 12) if is_narrow(figure) else (0.09, 30)  # the share that has room for its number
        for group, colour in colours.items():
            widths = np.array([part[group] for part in parts.values()])
            bar = axes.barh(
                [textwrap.fill(p, line) for p in parts], widths, 0.62, left, color=colour, edgecolor="white"
            )
            ink = "black" if np.dot(matplotlib.colors.to_rgb(colour), [0.3, 0.59, 0.11]) > 0.42 else "white"
            axes.bar_label(bar, [percent(w) if w > least else "" for w in widths], label_type="center", color=ink)
            left, bars[group] = left + widths, bar[0]
        axes.invert_yaxis()
        axes.set(xticks=[], xlim=(0, 1), title="Each group's share of")
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        legend_below(figure, dict(list(bars.items())[:12]))

    data: list[Row] = [
        {"of": what, "group": g, "share": share} for what, part in parts.items() for g, share in part.items()
    ]
    return plot_of(f"group shares on {title}", caption, draw, (HALF, 3.6), data, narrow_height=1.9)
