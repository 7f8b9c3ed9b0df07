"""What a report consists of, and writing it out."""

import base64
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from evenhand.reports.cells import Best, percent
from evenhand.reports.estimates import Estimate
from evenhand.tables import Row, write_csv
from evenhand.version import __version__
from game.scores import Score
from levels.userfiles.wording import in_words
from levels.userfiles.writing import check_output, check_suffix, check_writable, writing

MOST_ROWS = 2_000


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    files: Mapping[str, Callable[[], bytes]]
    """How to draw it, by suffix: .svg and .pdf."""
    data: Sequence[Row]
    narrow: Callable[[], bytes]
    """The SVG for a phone."""
    wide: bool = False
    panels: Sequence["Plot"] = ()
    """Each of its panels alone, as wide as a journal's column."""


@dataclass(frozen=True)
class Table:
    caption: str
    rows: Sequence[Row]
    folded: bool = False

    @property
    def width(self) -> float:
        """About the least that it needs, in rem. On a narrower screen, each row becomes a block of its own."""
        letters = 0
        for column in self.rows[0]:
            cells = [row[column] for row in self.rows]
            longest = max(min(len(c), 16) if isinstance(c, str) else max(map(len, _shown(c))) for c in cells)
            letters += max([longest, *map(len, column.split())]) + 2
        return 0.48 * letters


class Bar(NamedTuple):
    label: str
    share: float | None
    """None if it is not known."""
    colour: str


class Column(NamedTuple):
    text: str
    bars: Sequence[Bar]


@dataclass(frozen=True)
class Gallery:
    """Drawings, each with columns of bars beside it."""

    headings: Sequence[Column]
    """Their bars are the legends."""
    rows: Sequence[tuple[str, Sequence[Column]]]
    """Each starts with an SVG, which goes into the page as it is."""
    caption: str
    figures: Sequence[Plot]
    """The same for a paper. They are not on the page."""


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    notes: Sequence[str] = ()
    plots: Sequence[Plot] = ()
    tables: Sequence[Table] = ()
    gallery: Gallery | None = None
    folded: Sequence["Section"] = ()
    """These show only their titles, until they are opened."""


@dataclass(frozen=True)
class Destination:
    """Where a report goes: the page, a folder for its plots with their data, or both."""

    page: Path | None
    figures: Path | None

    @classmethod
    def of(cls, out: str | PathLike[str] | None, figures: str | PathLike[str] | None) -> "Destination | None":
        """It refuses a place that cannot be written to, so call it before the work."""
        page, folder = check_suffix(out, ".html", "a report"), None if figures is None else Path(figures)
        if page:
            check_output(page)
        if folder:
            check_writable(folder)
        return cls(page, folder) if page or folder else None

    def write(
        self,
        title: str,
        lead: str,
        sections: Sequence[Section],
        progress: Callable[[int, int], object] | None = None,
    ) -> None:
        plots = [plot for section in _unfolded(sections) for plot in section.plots]
        steps: list[Callable[[], object]] = []
        if page := self.page:
            steps += [draw for plot in plots for draw in (plot.files[".svg"], plot.narrow)]  # a plot keeps its drawings
            steps.append(lambda: _write(page, html_of(title, lead, sections).encode()))
        if self.figures:
            plots += [plot for section in _unfolded(sections) if section.gallery for plot in section.gallery.figures]
            steps += [partial(_save, plot, self.figures, stem) for stem, plot in _with_stems(plots)]
        for done, step in enumerate(steps, 1):
            step()
            if progress:
                progress(done, len(steps))


def cut_short(caption: str, rows: Sequence[Row]) -> Table:
    """A folded table for a list that may be long."""
    cut = f" (the first {MOST_ROWS:,})" if len(rows) > MOST_ROWS else ""
    return Table(caption + cut, rows[:MOST_ROWS], folded=True)


def in_status(status: Callable[[str], object]) -> Callable[[int, int], object]:
    """A `progress` for `Destination.write`, where the bar itself counts something else."""
    return lambda done, total: status(f"Drawing the plots: {done:,} of {total:,} done")


def meaning_of(score: Score) -> str:
    return f"{score.meaning} (lower is better)" if score.lower_is_better else score.meaning


def introduction(scores: Sequence[Score], *tables: Table, others: Mapping[str, str] | None = None) -> Section:
    """For a reader who has never seen the game. `others` explains further columns."""
    lower = [score.name for score in scores if score.lower_is_better]
    paragraphs = [
        "A provider carries resources, one at a time, to receivers who belong to groups. A receiver's satisfaction "
        "lies between 0 and 1. It falls as time passes, and a resource adds what it is worth to them, up to 1. A run "
        "is scored on the satisfactions at its end.",
        f"Higher is better{f', except for {in_words(lower)}' if lower else ''}. "
        "The fairness metrics sd, nh, gc, fi and tgb (from Grappiolo, Martínez "
        "and Yannakakis) measure equality alone. Giving less can also make people equal. So read them together with "
        "mean (the average satisfaction) and min (the lowest).",
    ]
    meanings = {score.name: meaning_of(score) for score in scores} | dict(others or {})
    rows: list[Row] = [{"score": key, "meaning": meaning} for key, meaning in meanings.items()]
    return Section("The game", paragraphs, tables=[Table("What each score means", rows, folded=True), *tables])


def html_of(title: str, lead: str, sections: Sequence[Section]) -> str:
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["embedded"] = lambda draw: "data:image/svg+xml;base64," + base64.b64encode(draw()).decode()
    environment.filters["shown"] = _shown
    environment.filters["percent"] = percent
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    return environment.get_template("page.html").render(title=title, lead=lead, sections=sections, version=__version__)


def _unfolded(sections: Sequence[Section]) -> Iterator[Section]:
    for section in sections:
        yield section
        yield from _unfolded(section.folded)


def _shown(cell: object) -> tuple[str, str]:
    """A cell's text, and the interval that goes under it."""
    if cell is None:
        return "\N{EN DASH}", ""
    if isinstance(cell, Best | Estimate):
        mean, _, interval = (cell.data if isinstance(cell, Best) else str(cell)).partition(" ")
        return mean, interval
    return f"{cell:z.3f}" if isinstance(cell, float) else str(cell), ""


def _with_stems(plots: Sequence[Plot]) -> Iterator[tuple[str, Plot]]:
    for number, plot in enumerate(plots, 1):
        yield f"{number:02}-{_in_a_file_name(plot.name)}", plot
        for part, panel in enumerate(plot.panels, 1):
            yield f"{number:02}_{part:02}-{_in_a_file_name(plot.name)}-{_in_a_file_name(panel.name)}", panel


def _in_a_file_name(name: str) -> str:
    return re.sub(r"\W+", "-", name[:50].encode(errors="ignore")[:110].decode(errors="ignore")).strip("-")


def _save(plot: Plot, folder: Path, stem: str) -> None:
    for suffix, draw in plot.files.items():
        _write(folder / (stem + suffix), draw())
    write_csv(plot.data, list(plot.data[0]) if plot.data else [], folder / f"{stem}.csv")


def _write(path: Path, contents: bytes) -> None:
    with writing(path) as draft:
        draft.write_bytes(contents)
