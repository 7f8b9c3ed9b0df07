"""The part of a study's report on whether its participants play as they judge."""

from collections.abc import Sequence

from evenhand.reports.cells import figure, p_value, span
from evenhand.reports.estimates import SIGNIFICANT
from evenhand.reports.page import Section, Table
from evenhand.study.results.consistency import Correlation, Likeness, correlations, likeness
from evenhand.study.results.findings import Findings
from evenhand.tables import Row
from levels.userfiles.wording import counted, in_words


def as_they_judge(findings: Findings, seed: int, within: float) -> Section:
    paragraphs, notes = [], []
    if (like := likeness(findings, seed)) is not None:
        paragraphs.append(_in_words(like))
    else:
        notes.append("Nobody has cast a clear vote on a level that they also played.")
    found = correlations(findings, seed, within)
    rows: list[Row] = [
        {"metric": each.metric, "people": each.people, "correlation": figure(each.rho, "z.2f")}
        | {"p": p_value(each.p), "p, Holm": p_value(each.p_holm)}
        for each in found
    ]
    if rows:
        paragraphs.append(
            f"{_by_metric(found)} The table gives Spearman's correlation between a person's c(z) and the rank of their "
            "runs among the players of the same level. Both are taken within the person's condition, and p comes from "
            "shuffling the people there. With few votes for each person, expect it to be weak."
        )
    else:
        notes.append("Too few people both voted and played, or they were too alike, to compare them by metric.")
    return Section("Do they play as they judge?", paragraphs, notes, tables=[Table("Metric by metric", rows)])


def _by_metric(found: Sequence[Correlation]) -> str:
    said = []
    for how, sign in (("better", 1), ("worse", -1)):
        if names := [each.metric for each in found if each.p_holm < SIGNIFICANT and sign * each.rho > 0]:
            said.append(f"People whose votes agree more with a metric play {how} by it, for {in_words(names, 20)}.")
    return " ".join(said) or "For no metric is it clear that people whose votes agree more with it play better by it."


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
