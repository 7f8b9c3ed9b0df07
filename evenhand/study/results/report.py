"""`study report`."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from evenhand.names.metrics import MetricLike
from evenhand.preferences.voting import checked_within
from evenhand.reports.page import Destination
from evenhand.study.results.earlier import remove
from evenhand.study.results.findings import read_findings
from evenhand.tables import Row
from levels.userfiles.errors import InputError, log_note, whole_number
from levels.userfiles.paths import PathLike

_PLOT = re.compile(
    r"\d{2,}(_\d{2,})?-(simulated-)?(answers-by-level|agreement-with-the-votes|agreement-by-condition"
    r"|contrast-of-the-conditions|accuracy-of-the-learned-metric|scale-of|rating-of|played-runs-of"
    r"|allocations-on|principles-on|principles-over-all-levels|group-shares-on)(-.*)?"
)


def report_study(
    folder: PathLike,
    out: PathLike | None = None,
    *,
    figures: PathLike | None = None,
    metrics: MetricLike | Iterable[MetricLike] = (),
    simulated: bool = False,
    neutral: bool = False,
    within: float = 0,
    seed: int = 0,
    on_warning: Callable[[str], object] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Row]:
    """Write the whole analysis as one HTML page, `out`, and return its rows of agreement, like `votes_agree`'s.

    `figures` is a folder for the plots. They replace those of an earlier report. `progress` is called with the plots
    done and their total. Scores that are `within` this much of each other tie. `on_warning` gets every note on the
    page. The other options are as for `export_study`.
    """
    from evenhand.study.results.analysis import Analysis
    from evenhand.study.results.sections import caveats_in, sections_of  # loads Matplotlib

    destination, seed = Destination.of(out, figures), whole_number(seed, "seed", 0)
    within = checked_within(within)
    if destination is None:
        raise InputError("name an .html file for the report, or a folder for its figures.")
    analysis = Analysis(read_findings(folder, metrics, simulated=simulated, neutral=neutral), seed, within)
    title, sections = analysis.findings.study.settings.title, sections_of(analysis)
    if destination.figures:
        _remove_plots(destination.figures)
    destination.write(
        f"Simulated votes: {title}" if analysis.votes.simulated else title, analysis.headline(), sections, progress
    )
    for warning in caveats_in(sections):
        (on_warning or log_note)(warning)
    return analysis.votes.rows(analysis.agreement)


def _remove_plots(folder: Path) -> None:
    """An earlier report may have had other plots, and of people who have since been deleted."""
    for data in folder.glob("*.csv"):
        drawings = [data.with_suffix(suffix) for suffix in (".svg", ".pdf")]
        if _PLOT.fullmatch(data.stem) and any(path.is_file() for path in drawings):
            remove([*drawings, data])
