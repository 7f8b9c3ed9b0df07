"""The part of a study's report that compares the votes of its conditions."""

from collections import Counter
from collections.abc import Iterator, Sequence

from evenhand.choices.contrasts import MOST_CONDITIONS
from evenhand.choices.entries import grouped
from evenhand.preferences import plots
from evenhand.preferences.agreement import Agreement
from evenhand.preferences.votes import TOTAL
from evenhand.reports.page import Plot, Section, Table
from evenhand.study.folder import Study
from evenhand.study.results.analysis import Analysis
from evenhand.study.results.cells import agreement_cells, condition_in_words, contrast_tables
from evenhand.study.results.findings import Findings, has_conditions, has_play
from evenhand.tables import Row
from game.metrics import TIE
from levels.userfiles.wording import in_words

_PANELS = 6
_METHOD = (
    "c(z) says how well a metric agrees with the votes: 1 is always, and 0 is chance. The test shuffles the "
    "participants between two conditions. p is the share of 9,999 or more shuffles with so clear a difference. "
    "Holm's p is corrected for testing every metric and every pair of conditions. Use the plain p only for a "
    "comparison that you planned before you collected the votes."
)


def conditions(analysis: Analysis) -> list[Section]:
    findings, title = analysis.findings, "The conditions"
    told = _told(findings.study)
    if not has_conditions(findings.study) and not analysis.by_condition:
        text = "A story is shown above a level's pairs, and before it is played."
        return [Section("The stories", [text], tables=[told])] if told.rows else []
    sizes = Table("Who was in each", _sizes(findings))
    rows: list[Row] = [
        {"condition": name, "level": each.level, "metric": each.metric} | agreement_cells(each)
        for name, found in analysis.by_condition.items()
        for each in found
    ]
    by_level = Table("Agreement in each condition, level by level", rows, folded=True)
    if not analysis.contrasts:
        text = "Each participant was given one condition at random."
        if findings.study.pairs and len(analysis.by_condition) <= MOST_CONDITIONS:
            text += " Fewer than two conditions have clear votes, so there are none to compare."
        return [Section(title, [" ".join([text, *_leaders(analysis)])], tables=[told, sizes, by_level])]
    notes = []
    if len({findings.study.condition(name).levels for name in analysis.by_condition}) > 1:
        notes.append("The conditions judged different levels. A difference may come from the videos, not the people.")
    contrasts = sorted(analysis.contrasts, key=lambda each: (each.a, each.b, -abs(each.difference)))
    tables = [told, sizes, *contrast_tables("c(z)", "metric", contrasts), by_level]
    verdict = " ".join([analysis.difference(), *_leaders(analysis)])
    return [Section(title, [verdict, _METHOD], notes, _plots(analysis), tables)]


def _told(study: Study) -> Table:
    """The stories, and the texts that are not the same for everybody."""
    rows, everybody = list[Row](), study.conditions.values()
    for condition in everybody:
        met = dict.fromkeys([*(level.name for level in condition.played), *condition.levels])
        read = {f"the story of {level}": condition.stories.get(level) for level in met}
        read |= {
            f"the text “{key}”": text
            for key, text in condition.texts.items()
            if any(other.texts[key] != text for other in everybody)
        }
        where: Row = {"condition": condition.name} if condition.name else {}
        rows += [where | {"as": what, "they read": text} for what, text in read.items() if text]
    return Table("What they read, as study.toml has it now", rows)


def _totals(found: Sequence[Agreement]) -> dict[str, float]:
    return {each.metric: each.c for each in found if each.level == TOTAL and each.c is not None}


def _leaders(analysis: Analysis) -> Iterator[str]:
    for name, found in analysis.by_condition.items():
        if name not in analysis.thin and (best := max(_totals(found).values())) > 0:
            tied = [metric for metric, c in _totals(found).items() if best - c < TIE]
            yield f"In {name}, c(z) is highest for {in_words(tied)} ({best:.2f})."


def _sizes(findings: Findings) -> list[Row]:
    """If many more leave one condition than another, those who stay may differ."""
    votes, runs = (Counter(each.condition for each in records) for records in (findings.records, findings.runs))
    if findings.simulation is not None:
        voters = Counter({vote.participant: vote.condition for vote in findings.records}.values())
        return [{"condition": condition_in_words(name), "people": voters[name], "votes": votes[name]} for name in votes]
    people, rows = grouped(findings.participants, lambda person: person.condition), []
    for name in dict.fromkeys([*findings.study.conditions, *people]):
        some = people.get(name, [])
        row: Row = {"condition": condition_in_words(name), "consented": len(some)}
        row["excluded"] = sum(person.excluded for person in some)
        row["finished"] = sum(person.status == "finished" and not person.excluded for person in some)
        if findings.study.pairs:
            row["votes"] = votes[name]
        if findings.runs or has_play(findings.study):
            row["runs"] = runs[name]
        rows.append(row)
    return rows


def _plots(analysis: Analysis) -> list[Plot]:
    """Panels share their list of metrics, so each has the same ones."""
    votes, cs = analysis.votes, list(map(_totals, analysis.by_condition.values()))
    order = [metric for metric in analysis.ranking if metric in analysis.verdicts]
    order.sort(key=lambda metric: -max(c.get(metric, -1) for c in cs))
    panels = {}
    for name, found in list(analysis.by_condition.items())[:_PANELS]:
        totals = {each.metric: each for each in found if each.level == TOTAL}
        panels[name] = [{"condition": name} | row for row in votes.rows(totals[metric] for metric in order)]
    caption = "c(z) in each condition, with its 95% interval. Green: p is under 0.05, with no correction."
    pairs = list(grouped(analysis.contrasts, lambda each: f"{each.a} \N{MINUS SIGN} {each.b}").items())[:_PANELS]
    everywhere = set(order).intersection(*({each.metric for each in found} for _, found in pairs))
    differences = {
        title: votes.rows(each for metric in order for each in found if each.metric == metric and metric in everywhere)
        for title, found in pairs
    }
    how = "The difference in c(z), with its 95% interval. Green: Holm's p is under 0.05."
    if len(analysis.by_condition) > 4:
        how += f" The first {_PANELS} comparisons are drawn."
    return [plots.agreement("agreement by condition", caption, panels), plots.contrast(how, differences)]
