"""The one report of what people did, for `score`, a study and a class."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from evenhand.choices.entries import Entry
from evenhand.choices.findings import findings_of
from evenhand.reports.page import Section, html_of, introduction
from game.scores import Score, standard_scores

TITLE = "Who got what"


@dataclass(frozen=True)
class Report:
    headline: str
    sections: list[Section]
    caveats: list[str]
    """They are in the sections too."""
    metrics: Sequence[Score]

    def alone(self, notes: Sequence[str] = ()) -> list[Section]:
        """The sections for a page of its own. `notes` are on the files that the runs came from."""
        scores = standard_scores() | {score.name: score for score in self.metrics}
        return [*[Section("To note", notes=notes)] * bool(notes), *self.sections, introduction(list(scores.values()))]


def report_of(
    entries: Iterable[Entry],
    metrics: Sequence[Score] = (),
    *,
    seed: int = 0,
    principles: Mapping[str, Score] | None = None,
    by: str | None = None,
) -> Report:
    """Of one entry or more. `metrics` are tested too. `by` is the column that the entries' conditions came from."""
    from evenhand.choices.sections import sections_of  # loads Matplotlib

    findings = findings_of(list(entries), [metric.name for metric in metrics], seed, principles, by)
    return Report(findings.headline, sections_of(findings, metrics), findings.caveats, metrics)


def report_page(entries: Iterable[Entry]) -> str:
    report = report_of(entries)
    return html_of(TITLE, report.headline, report.alone())
