"""The sections of a study's report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from evenhand.choices.entries import grouped
from evenhand.names.models import Learned
from evenhand.preferences import plots as vote_plots
from evenhand.preferences.agreement import ENOUGH_VOTES, participants_p, standing
from evenhand.preferences.features import PAPER, RIVALS
from evenhand.preferences.learning import explanation
from evenhand.preferences.scaling import cautions, scale
from evenhand.preferences.votes import LEFT, RIGHT, TOTAL, Votes
from evenhand.reports.cells import figure, p_value, span
from evenhand.reports.page import Section, Table, introduction
from evenhand.study.making.runs import deliveries_in_words, provider_in_words
from evenhand.study.results import people
from evenhand.study.results.analysis import Analysis
from evenhand.study.results.cells import agreement_cells
from evenhand.study.results.colours import colours
from evenhand.study.results.conditions import conditions
from evenhand.study.results.findings import has_conditions, level_of
from evenhand.study.results.judging import as_they_judge
from evenhand.tables import Row
from levels.userfiles.wording import counted, in_words

_LEVELS_DRAWN = 9
_POOLED = "This pools the conditions. Where they differ, their votes may cancel out."


@dataclass(frozen=True)
class _Answers:
    level: str
    votes: int
    clear: int
    both_fair: int
    both_unfair: int


def sections_of(analysis: Analysis) -> list[Section]:
    findings, parts = analysis.findings, []
    if analysis.clear:
        parts = [_agreement(analysis), _contests(analysis), _scale(analysis), *colours(findings), _learned(analysis)]
    if len(analysis.by_condition) > 1:
        parts = [replace(section, notes=[_POOLED, *section.notes]) for section in parts]
    parts = [_answers(analysis), *conditions(analysis), *parts]
    if analysis.votes.simulated:
        parts = [
            replace(
                part, tables=[replace(table, caption=f"{table.caption} (simulated votes)") for table in part.tables]
            )
            for part in parts
        ]
    shown = {*findings.scores, *(name for row in findings.run_scores for name in row if row[name] is not None)}
    glossary = introduction([metric for metric in findings.metrics if metric.name in shown], others=RIVALS)
    about = [*analysis.ratings.sections, people.participants(findings), *people.comments(findings)]
    parts, played = [part for part in parts if part.paragraphs or part.notes], analysis.played
    if played:
        parts = [*played.sections, *parts]
    if played and findings.records:
        parts.append(as_they_judge(findings, analysis.seed, analysis.within))
    return [*parts, *about, glossary]


def caveats_in(sections: Sequence[Section]) -> list[str]:
    """Each note once, for those who do not read the page."""
    notes = dict.fromkeys(note for section in sections for note in section.notes)
    pooling = [section.title for section in sections if _POOLED in section.notes]
    return [
        f"In {in_words([f'“{title}”' for title in pooling])}: {note}" if note == _POOLED else note for note in notes
    ]


def side_bias_p(votes: Votes) -> float:
    return participants_p(np.where(votes.choice == LEFT, 1.0, -1.0)[votes.clear], votes.participant[votes.clear])


def _answers(analysis: Analysis) -> Section:
    votes, study, records = analysis.votes, analysis.findings.study, analysis.findings.records
    if not len(votes):
        return Section("The votes" if study.pairs else "To note", notes=analysis.warnings())
    counts = Counter((vote.condition, frozenset((vote.left, vote.right))) for vote in records)
    places = [counts[name, frozenset(pair)] for name in study.conditions for pair in study.pairs_in(name)] or [0]
    each = counted(max(places), "vote") + (" in a condition" if has_conditions(study) else "")
    if min(places) < max(places):
        each = f"{min(places)} to {each}"
    left, right = (int((votes.choice == side).sum()) for side in (LEFT, RIGHT))
    bias = p_value(side_bias_p(votes))
    seconds = [vote.seconds for vote in records if vote.seconds is not None]
    text = (
        "A vote says which of two videos of one level was fairer, or that both were fair, or both unfair. Only the "
        f"clear ones, which name a video, test the metrics: {analysis.clear:,} here. A pair has "
        f"{each}, of {study.settings.votes_per_pair} planned. "
        f"The left video won {left:,} and the right {right:,} (p for no side bias: {bias})."
    ) + (f" The median vote took {median(seconds):.0f} seconds." if seconds else "")
    levels = [a for a in analysis.agreement if a.metric == "mean" and a.level != TOTAL]
    answers = [
        _Answers(a.level, a.judged + a.both_fair + a.both_unfair, a.judged, a.both_fair, a.both_unfair) for a in levels
    ]
    plot = vote_plots.answers("The number of votes with each kind of answer.", votes.rows(answers))
    return Section("The votes", [text], analysis.warnings(), [plot])


def _agreement(analysis: Analysis) -> Section:
    ranked = [each for metric in analysis.ranking for each in analysis.agreement if each.metric == metric]
    by_level = grouped(ranked, lambda each: each.level)
    drawn = {level: analysis.votes.rows(by_level[level]) for level in [TOTAL, *list(by_level)[:-1][:_LEVELS_DRAWN]]}
    paragraphs = [
        "c(z) says how well a metric agrees with the clear votes: 1 is always, and 0 is chance. It is the share of "
        "votes for the video with the higher score, minus the share for the video with the lower score."
        + (f" Scores within {analysis.within:g} of each other tie." if analysis.within else ""),
        "One person's votes are alike, so p comes from flipping the signs of whole participants, and the interval from "
        "drawing them again. Holm's p is corrected for testing every metric. The paper's p is binomial: it takes "
        "the votes as independent, so it is often too small. All of them hold only for these videos.",
        "Three scores are baselines that do not measure fairness: mean, deliveries and duration. A good metric should "
        "beat them. This is Table 3 of Grappiolo, Martínez and Yannakakis, with these and other scores added.",
    ]
    counts = {level_of(video): 0 for video in analysis.findings.study.videos.values()}
    counts |= {each.level: each.judged for each in ranked if each.metric == "mean" and each.level != TOTAL}
    thin = [f"{level} ({count})" for level, count in counts.items() if count < ENOUGH_VOTES]
    notes = [f"Too few clear votes to judge on their own: {', '.join(thin)}."] if thin else []
    notes += [
        f"{metric.name} was {metric.meaning}. If those were these votes, its agreement here is too high."
        for metric in analysis.findings.metrics
        if isinstance(metric.of, Learned)
    ]
    caption = "c(z) with its 95% interval. Green: p is under 0.05, with no correction for the number of tests."
    if len(drawn) < len(by_level):
        caption += f" The first {_LEVELS_DRAWN} levels are drawn."
    totals: list[Row] = [
        {"metric": each.metric, **agreement_cells(each), "p, Holm": p_value(analysis.p_holm[each.metric])}
        for each in by_level[TOTAL]
    ]
    tables = [Table("All levels together", totals)]
    rows: list[Row] = [
        {"level": level, "metric": each.metric, "clear": each.judged, "equally fair": each.both_fair}
        | {"both unfair": each.both_unfair, **agreement_cells(each)}
        for level, found in by_level.items()
        for each in found
        if level != TOTAL
    ]
    tables.append(Table("Level by level", rows, folded=True))
    return Section(
        "Agreement", paragraphs, notes, [vote_plots.agreement("agreement with the votes", caption, drawn)], tables
    )


def _contests(analysis: Analysis) -> Section:
    order = list(analysis.ranking)
    rows: list[Row] = [
        {"metric": c.metric, "rival": c.rival, "better on": c.better, "worse on": c.worse}
        | {"lead in c(z)": figure(c.lead, ".2f"), "p": p_value(c.p), "p, Holm": p_value(c.p_holm)}
        for c in sorted(analysis.contests, key=lambda c: (order.index(c.metric), c.lead))
    ]
    text = (
        "A higher c(z) may be luck. Two metrics differ only on the votes that one gets right and the other does not, "
        "so the test uses those votes, summed for each participant. Holm's p is corrected for testing every pair of "
        "metrics. Use the plain p only for a comparison that you planned before you collected the votes."
    )
    first = [{key: row[key] for key in row if key != "metric"} for row in rows if row["metric"] == order[0]]
    tables = [Table(f"{order[0]} against the others", first), Table("Every two metrics", rows, folded=True)]
    return Section("Is one really better?", [standing(analysis.contests, order[0]), text], tables=tables)


def _scale(analysis: Analysis) -> Section:
    videos, votes = analysis.findings.study.videos, analysis.votes
    found = grouped(scale(votes), lambda placing: placing.level)
    plots, shown, notes = [], list[Row](), []
    for level in votes.levels:
        sets, rows = list(dict.fromkeys(each.set for each in found[level])), []
        for each, row in zip(found[level], votes.rows(found[level]), strict=True):
            provider, plan = provider_in_words(videos[each.id].log), deliveries_in_words(videos[each.id].log)
            rows.append(row | {"set": sets.index(each.set) + 1, "provider": provider, "plan": plan})
            shown.append(
                {"level": level, "provider": provider, "score": figure(each.score, ".2f")}
                | {"95% interval": span(each.low, each.high, ".2f"), "wins": each.wins, "losses": each.losses}
                | {"video": each.id, "plan": plan}
            )
        caption = "Each video's provider and plan, and its score with the 95% interval."
        if len(sets) > 1:
            caption += " Each set of linked videos has its own colour."
        notes += [f"The scale of {level}: {caution}" for caution in cautions(found[level])]
        plots.append(vote_plots.scale(caption, level, rows))
    text = (
        "Bradley-Terry scores, from the clear votes alone and with no metric. A lead of 1 means odds of 2.7 to 1 of "
        "being called fairer. Scores compare within a level only."
    )
    if dropped := len(votes) - analysis.clear:
        notes.append(
            f"The scales leave out {counted(dropped, 'unclear vote')}, so the videos may be closer than they say. "
            "`votes scale --ties half` on the export counts them."
        )
    return Section("The videos on a scale", [text], notes, plots[:_LEVELS_DRAWN], [Table("Every video", shown, True)])


def _learned(analysis: Analysis) -> Section:
    title, lesson, features = "A learned metric", analysis.lesson, analysis.findings.features
    if isinstance(lesson, str):
        return Section(title, notes=[lesson])
    which = "the paper's" if tuple(features) == PAPER else "Evenhand's group-neutral"
    method = (
        f"It is a ranking SVM with the paper's settings, on {which} {len(features)} features; the rows marked paper "
        f"are its Table 4. From all the votes, the genetic search selected {', '.join(lesson.model.features)}. Other "
        "votes or another seed may well select others. "
        "To keep the model, export the study and run: evenhand votes learn."
    )
    if tuple(features) == PAPER:
        method += " The paper's features work poorly on a new level. The option --neutral uses others."
    rows: list[Row] = [
        {"protocol": a.protocol, "features": a.features, "accuracy": figure(a.accuracy, ".1%")}
        | {"95% interval": span(a.low, a.high, ".1%"), "best of 10": figure(a.best, ".1%")}
        | {"match": figure(a.match, ".0f"), "mismatch": figure(a.mismatch, ".0f"), "ties": figure(a.ties, ".0f")}
        | {"c(z)": figure(a.c, ".2f")}
        for a in lesson.accuracies
    ]
    caption = "Grey: the paper's protocol. Green: held out, with 95% intervals."
    plot = vote_plots.accuracy(caption, analysis.votes.rows(lesson.accuracies))
    return Section(title, [*explanation(lesson), method], plots=[plot], tables=[Table("Accuracy", rows)])
