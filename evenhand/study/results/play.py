"""The parts of a study's report on its participants' own runs: what they did, and whether they judge that way too."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evenhand.choices.entries import Entry, average, by_allocation, entry_of
from evenhand.preferences.contrast import Contrast, contrasts
from evenhand.reports.cells import figure, p_value, span
from evenhand.reports.estimates import SIGNIFICANT
from evenhand.reports.page import Plot, Section, Table
from evenhand.scripting.landscape import HOW_TO_READ, fairness_among, landscape
from evenhand.study.results.analysis import Analysis, grouped, places_to_compare
from evenhand.study.results.cells import condition_in_words, contrast_tables
from evenhand.study.results.consistency import Likeness, correlations, likeness
from evenhand.study.results.findings import Findings
from evenhand.tables import Row
from game.scores import SCORES
from levels.userfiles.wording import counted

Played = Sequence[tuple[str, Entry]]
"""Each run's condition, and the run."""

_COMMONEST = 5
_LEVELS_DRAWN = 6


def play(analysis: Analysis) -> list[Section]:
    findings = analysis.findings
    if not findings.runs:
        return []
    sections = [_what_they_did(findings, analysis.seed)]
    if findings.records:
        sections.append(_as_they_judge(findings, analysis.seed, analysis.within))
    return sections


def _what_they_did(findings: Findings, seed: int) -> Section:
    scored = zip(findings.runs, findings.run_scores, strict=True)
    played = [(run.condition, entry_of(run.log, scores)) for run, scores in scored]
    by_level = grouped(played, lambda each: each[1].level.name)
    keys = list(dict.fromkeys(["mean", "min", "gc", *(metric.name for metric in findings.asked)]))
    conditioned = any(condition for condition, _ in played)
    means, commonest, reasons = list[Row](), list[Row](), list[Row]()
    for level, runs in by_level.items():
        for condition, some in sorted(grouped(runs, lambda each: each[0]).items()):
            entries, where = [entry for _, entry in some], Row(level=level)
            if conditioned:
                where["condition"] = condition_in_words(condition)
            means.append(where | {"runs": len(entries)} | {key: average(entries, key) for key in keys})
            allocations = by_allocation(entries)
            commonest += [
                where
                | {"who got what": alike[0].allocation, "runs": len(alike)}
                | {"share": figure(len(alike) / len(entries), ".0%")}
                for alike in allocations[:_COMMONEST]
            ]
            reasons += [
                where | {"by": entry.who, "who got what": entry.allocation, "reason": entry.answer}
                for alike in allocations
                for entry in alike
                if entry.answer
            ]
    paragraphs = ["Participants were the provider, and saw no scores. Their practice runs are left out.", HOW_TO_READ]
    differences, notes = _differences(by_level, keys, seed), []
    if not differences and (differences := _differences({"all levels": played}, keys, seed)):
        notes.append("The conditions played different levels. A difference may come from the levels, not the people.")
    if differences:
        paragraphs.append(
            "The conditions' mean scores are compared by shuffling the players between them. Holm's p "
            "is corrected for the number of comparisons."
        )
    tables = [
        Table("Their mean scores", means),
        *contrast_tables("The mean score", "score", differences),
        Table("The commonest allocations, whatever the order of delivery", commonest),
        Table(f"{counted(len(reasons), 'reason')}, as written", reasons, folded=True),
    ]
    drawn = [_plot(findings, runs) for runs in list(by_level.values())[:_LEVELS_DRAWN]]
    return Section("What players did", paragraphs, notes, drawn, tables)


def _plot(findings: Findings, runs: Played) -> Plot:
    level, metric = runs[0][1].level, fairness_among(findings.asked)
    metric = metric if metric.applies_to(level) else SCORES["gc"]
    points = [
        (condition or "players", entry.scores["mean"] or 0.0, fairness)
        for condition, entry in runs
        if (fairness := entry.scores[metric.name]) is not None
    ]
    names = sorted({run.condition or "players" for run in findings.runs})
    return replace(landscape(level, level.name, metric, points, names), name=f"played runs of {level.name}")


def _differences(by_level: dict[str, list[tuple[str, Entry]]], keys: Sequence[str], seed: int) -> list[Contrast]:
    """For each level and score, and each two conditions in which that level was played."""
    played = [(level, condition, entry) for level, runs in by_level.items() for condition, entry in runs]
    values = {
        f"{key} on {level}": np.array([entry.scores[key] if on == level else None for on, _, entry in played], float)
        for level in by_level
        for key in keys
    }
    people = np.unique([entry.who for *_, entry in played], return_inverse=True)[1]
    return contrasts(values, people, places_to_compare([condition for _, condition, _ in played]), seed=seed)


def _as_they_judge(findings: Findings, seed: int, within: float) -> Section:
    paragraphs, notes = [], []
    if (like := likeness(findings, seed)) is not None:
        paragraphs.append(_in_words(like))
    else:
        notes.append("Nobody has cast a clear vote on a level that they also played.")
    rows: list[Row] = [
        {"metric": each.metric, "people": each.people, "correlation": figure(each.rho, "z.2f")}
        | {"p": p_value(each.p), "p, Holm": p_value(each.p_holm)}
        for each in correlations(findings, seed, within)
    ]
    if rows:
        paragraphs.append(
            "Do people whose votes agree with a metric also play well by it? The table gives Spearman's correlation "
            "between a person's c(z) and the rank of their runs among the players of the same level. Both are taken "
            "within the person's condition, and p comes from shuffling the people there. With few votes for each "
            "person, expect it to be weak."
        )
    else:
        notes.append("Too few people both voted and played, or they were too alike, to compare them by metric.")
    return Section("Do they play as they judge?", paragraphs, notes, tables=[Table("Metric by metric", rows)])


def _in_words(like: Likeness) -> str:
    counts = (
        f"{counted(like.people, 'participant')} judged a level that they also played. In {like.nearer:,} of their "
        f"clear votes they chose the video that ends more like their own run, and in {like.farther:,} the other"
    )
    if like.ties:
        counts += f". In {like.ties:,}, both videos were equally like it"
    if not like.enough:
        return f"{counts}. That is too few for a conclusion."
    verdict = "These votes do not show that people prefer outcomes like their own."
    if like.p < SIGNIFICANT:
        verdict = f"People tend to call outcomes {'like' if like.c > 0 else 'unlike'} their own fairer."
    figures = f"c(z) = {like.c:z.2f}, 95% interval {span(like.low, like.high, 'z.2f')}, p {p_value(like.p)}"
    return f"{verdict} {counts} ({figures})."
