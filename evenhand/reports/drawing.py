"""The style that all plots share, and turning a drawing into a report's Plot.

Every plot is drawn twice: for a page on a desktop, and narrow. The narrow one fits both a phone and a journal's column.
"""

import io
import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

import matplotlib.style
import numpy as np
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.offsetbox import AnnotationBbox, DrawingArea
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from assets import fonts
from evenhand.reports.labels import labels_of, wrapped, wrapped_labels
from evenhand.reports.page import Plot
from evenhand.tables import Row
from game.metrics import Floats
from game.view import picture as flat
from game.view.picture import Picture, Shape

Marks: TypeAlias = Mapping[str, Artist]
"""What a legend explains, by name."""

HALF, WIDE, NARROW = 6.0, 11.5, 3.5  # inches: half a page, a whole page, and a column of 89 mm
TEAL, GREY, INK = "#1f7d62", "#b9c2bf", "#1f2e2e"
_COLOURS = [
    "#1f7d62",
    "#e0752d",
    "#3d6fd1",
    "#c23b6e",
    "#7a4fc2",
    "#8c6d1f",
    "#2aa3b8",
    "#d4a017",
    "#333c3c",
    "#6aa82f",
]
MARKERS = "osD^vP*Xh<>"
_DASHES = ["-", "--", "-.", ":"]
THE_OTHERS = "the others"
_NAMED_OF_MANY = 5
_FEW_ROWS = 15
_ALIGNMENTS = {"l": "left", "m": "center", "r": "right"}
_NARROWER = 0.85  # a picture is laid out for the game's font, whose letters take less room than a plot's
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name with two dollar signs stays a name
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#7d8c88",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.columnspacing": 1,
    "figure.constrained_layout.hspace": 0,
    "figure.constrained_layout.h_pad": 0.08,
    "pdf.fonttype": 42,
    "svg.hashsalt": "evenhand",  # with no date in the metadata, the same data gives the same bytes
}
_NARROW_STYLE: dict[Any, Any] = {"font.size": 8.5, "axes.titlesize": 9.5, "legend.fontsize": 8, "lines.markersize": 4.5}


class Panel(NamedTuple):
    """One pair of axes that makes sense alone, so `draw` labels both."""

    title: str
    draw: Callable[[Axes], Marks | None]
    data: list[Row]


def plot_of(
    name: str,
    caption: str,
    draw: Callable[[Figure], None],
    inches: tuple[float, float],
    data: list[Row],
    wide: bool = False,
    *,
    narrow_height: float | None = None,
    stamp: str = "",
) -> Plot:
    """`draw` must suit a figure of `inches`, and one that `is_narrow`. `stamp` is a warning on the plot's face."""
    narrow = _files(draw, (NARROW, narrow_height or inches[1]), stamp)
    column = Plot("column", caption, narrow, data, narrow[".svg"])
    return Plot(name, caption, _files(draw, inches, stamp), data, narrow[".svg"], wide, [column])


def grid_of(
    name: str,
    caption: str,
    panels: Sequence[Panel],
    height: float,
    *,
    columns: int = 4,
    wide: bool | None = None,
    share_x: bool = False,
    data: list[Row] | None = None,
    stamp: str = "",
) -> Plot:
    """Panels of `height` inches with one y axis: side by side on a desktop, stacked on a phone, and each alone."""

    def files(some: Sequence[Panel], across: int, width: float) -> dict[str, Callable[[], bytes]]:
        lines = math.ceil(len(some) / across)
        scale = 0.88 if width == NARROW else 1  # as the text is smaller
        return _files(partial(_draw_grid, some, lines, across, share_x), (width, lines * height * scale), stamp)

    names = [panel.title for panel in panels]
    panels = [panel._replace(title=title) for panel, title in zip(panels, labels_of(names, 66), strict=True)]
    columns = min(columns, len(panels))
    wide = columns > 2 if wide is None else wide
    data = [row for panel in panels for row in panel.data] if data is None else data
    whole = Plot(name, caption, files(panels, columns, WIDE if wide else HALF), data, files(panels, 1, NARROW)[".svg"])
    alone = [replace(whole, name=panel.title, files=files([panel], 1, NARROW), data=panel.data) for panel in panels]
    return replace(whole, wide=wide, panels=alone)


def is_narrow(part: Figure | Axes) -> bool:
    return bool(part.figure and part.figure.bbox.width <= NARROW * part.figure.dpi)


def legend_below(figure: Figure, marks: Marks, **look: Any) -> None:
    """In as many columns as fit. The figure grows to hold it."""
    if not marks:
        return
    legend = partial(figure.legend, marks.values(), wrapped_labels(list(marks), 28), loc="outside lower center", **look)
    trial = legend()
    fitting = max(1, int(figure.bbox.width / (trial.get_window_extent().width + 0.05 * figure.dpi)))
    trial.remove()
    lines = math.ceil(len(marks) / fitting)
    height = legend(ncols=math.ceil(len(marks) / lines)).get_window_extent().height
    figure.set_figheight(figure.get_figheight() + height / figure.dpi)


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Let the y axis list `names`, from the top down: the first is at 0. The figure grows if their lines need it."""
    labels = wrapped_labels(names, 22 if is_narrow(axes) else 32, lines=3 if len(names) <= _FEW_ROWS else 2)
    axes.set_yticks(range(len(names)), labels, linespacing=1.15)
    if (lines := max((label.count("\n") + 1 for label in labels), default=1)) > 1:
        figure, grid = axes.get_figure(root=True), axes.get_gridspec()
        assert figure and grid
        row = (1.15 * lines + 0.5) * matplotlib.rcParams["font.size"] / 72
        figure.set_figheight(max(figure.get_figheight(), grid.nrows * (1.1 + len(names) * row)))
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def named_among(order: Sequence[str]) -> list[str]:
    """Those that get a colour and a line in the legend: all, or the first few where the colours would run out."""
    return list(order if len(order) <= len(_COLOURS) else order[:_NAMED_OF_MANY])


def scatter(axes: Axes, points: ArrayLike, **look: Any) -> Artist:
    x, y = np.reshape(points, (-1, 2)).T
    return axes.scatter(x, y, **look)


def lines_of(
    axes: Axes, curves: Mapping[str, Floats], order: Sequence[str], colours: Sequence[str] = _COLOURS
) -> Marks:
    """A line through each one's rows of (x, y), with a dot at its end. Its place in `order` sets its look."""
    named, marks = named_among(order), {}
    for index, name in enumerate(order):
        look: dict[str, Any] = {"color": GREY, "lw": 0.7, "ms": 2.5, "zorder": 2}
        if name in named:  # ever thinner, so that those on one path all show
            width = 2.2 - 1.2 * index / len(named)
            look = {"color": colours[index], "ls": _DASHES[index % 4], "lw": width, "ms": 2.6 * width, "zorder": 3}
        if len(curve := curves.get(name, np.empty((0, 2)))):
            (marks[name if name in named else THE_OTHERS],) = axes.plot(*curve.T, marker="o", markevery=[-1], **look)
    return marks


def put_picture(axes: Axes, picture: Picture, y: float, points: float = 0.6) -> None:
    """Left of the axes at the height `y`, like a tick's label. A pixel of the picture takes so many `points`."""
    points *= picture.zoom
    width, height = picture.extent
    area = DrawingArea(width * points, height * points)
    onto = Affine2D().translate(0, -height).scale(points, -points) + area.get_transform()
    for artist in _artists(picture.shapes, points):
        artist.set_transform(onto)
        area.add_artist(artist)
    where: dict[str, Any] = {"xycoords": axes.get_yaxis_transform(), "boxcoords": "offset points", "xybox": (-8, 0)}
    axes.add_artist(AnnotationBbox(area, (0, y), box_alignment=(1, 0.5), frameon=False, pad=0, **where))


def _artists(shapes: Iterable[Shape], points: float) -> Iterator[Artist]:
    for shape in shapes:
        match shape:
            case flat.Bar(left, top, right, bottom, ink):
                yield patches.Rectangle((left, top), right - left, bottom - top, color=ink, lw=0)
            case flat.Dots(middles, radius, ink):
                yield from (patches.Circle(middle, radius, color=ink, lw=0) for middle in middles)
            case flat.Polygon(corners, ink):
                yield patches.Polygon(corners, color=ink, lw=0)
            case flat.Text(x, baseline, text, size, ink, align, bold):
                look: dict[str, Any] = {"ha": _ALIGNMENTS[align], "weight": "bold" if bold else "normal"}
                yield Text(x, baseline, text, color=ink, size=_NARROWER * size * points, **look)
            case flat.Link():
                yield from _artists(shape.shapes, points)


def colour_of(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _draw_grid(panels: Sequence[Panel], lines: int, columns: int, share_x: bool, figure: Figure) -> None:
    marks: dict[str, Artist] = {}
    grid = figure.subplots(lines, columns, sharey=True, squeeze=False).ravel()
    for spare in grid[len(panels) :]:
        spare.remove()
    for index, (axes, panel) in enumerate(zip(grid, panels, strict=False)):
        if share_x and index:
            axes.sharex(figure.axes[0])
        marks |= panel.draw(axes) or {}
        axes.set_title(wrapped(panel.title, 22 if columns > 1 else 26))
        if index % columns:
            axes.set_ylabel("")
    legend_below(figure, marks)


def _files(draw: Callable[[Figure], None], inches: tuple[float, float], stamp: str) -> dict[str, Callable[[], bytes]]:
    figures: list[Figure] = []
    style = _STYLE | (_NARROW_STYLE if inches[0] == NARROW else {})

    @cache  # the page and the figures both want the SVG
    def saved(kind: str) -> bytes:
        contents = io.BytesIO()
        with matplotlib.style.context(style, after_reset=True), warnings.catch_warnings():  # reset: not the user's
            warnings.filterwarnings("ignore", "Glyph .* missing")  # _lettering tells the user, in plainer words
            figure = figures.pop() if figures else _drawn(draw, inches, stamp)
            if (lettering := _lettering(figure)) and "font.family" not in style:
                style.update(lettering)
                matplotlib.rcParams.update(lettering)
                figure = _drawn(draw, inches, stamp)
            figure.savefig(contents, format=kind, dpi=300, metadata={"Date" if kind == "svg" else "CreationDate": None})
        if kind == "svg":  # the layout is most of the work, so the PDF that follows takes this one's
            figure.set_layout_engine("none")
            figures.append(figure)
        return contents.getvalue()

    return {f".{kind}": partial(saved, kind) for kind in ("svg", "pdf")}


def _lettering(figure: Figure) -> dict[Any, Any]:
    """The style that adds the machine's fonts, if the figure's text needs any."""
    text = "".join(artist.get_text() for artist in figure.findobj(Text))
    text = "".join(letter for letter in fonts.foreign_letters(text) if not fonts.has(findfont("DejaVu Sans"), letter))
    fonts.warn_of(text)
    if not (needed := fonts.fonts_for(text) + fonts.fonts_for(text, bold=True)):
        return {}
    families = dict.fromkeys(map(_family_of, needed))
    return {"font.family": ["DejaVu Sans", *families], "pdf.fonttype": 3}  # type 42 is for TrueType outlines alone


@cache
def _family_of(font: str) -> str:
    fontManager.addfont(font)
    return get_font(font).family_name


def _drawn(draw: Callable[[Figure], None], inches: tuple[float, float], stamp: str) -> Figure:
    figure = Figure(figsize=inches, layout="constrained")
    draw(figure)
    if stamp:
        figure.suptitle(stamp, x=0.99, ha="right", color="#b3401b", size=9, weight="bold")
        figure.set_figheight(figure.get_figheight() + 0.3)
    return figure
