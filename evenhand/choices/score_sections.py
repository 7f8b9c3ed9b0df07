"""The part of the report that has a level's scores. It comes after who got what."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from evenhand.choices import plots, sentences
from evenhand.choices.crowd import Crowd
from evenhand.choices.entries import Entry, average
from evenhand.choices.tallies import Tally
from evenhand.reports.landscape import HOW_TO_READ, fairness_among, landscape
from evenhand.reports.page import MOST_ROWS, Plot, Section, Table, cut_short, meaning_of
from evenhand.tables import Row
from game.metrics import TIE
from game.scores import SCORES, Score
from levels.userfiles.wording import in_words

_MOST_NAMED = 8


def scores_section(title: str, tally: Tally, scripts: list[Entry], metrics: Sequence[Score], crowd: Crowd) -> Section:
    """A run with no scores is left out. Nobody is best on a level that has principles."""
    entries = [entry for entry in (*tally.entries, *scripts) if entry.scores]
    shown = {score.name: score for score in (*metrics, SCORES["min"], SCORES["mean"], SCORES["gc"])}
    parts = tally.by_condition()
    means: list[Row] = [
        ({"condition": name} if any(parts) else {})
        | {"runs": sum(bool(entry.scores) for entry in part.entries)}
        | {key: average(part.entries, key) for key in shown}
        for name, part in parts.items()
    ]
    attempts = any(entry.attempt for entry in entries)
    everyone: list[Row] = [
        {"who": e.who, **({"attempt": e.attempt} if attempts else {}), **e.scores}
        for e in sorted(entries, key=lambda entry: (entry.who.casefold(), entry.attempt or 0))[: MOST_ROWS + 1]
    ]
    tables = [
        Table("The mean scores", means[:MOST_ROWS]),
        Table("Who did best depends on the score", [] if tally.principles else _best(tally.entries, shown.values())),
        cut_short("Every run", everyone),
    ]
    among_plans = _among_plans(tally, entries, fairness_among(metrics), crowd)
    drawn = [plot for plot in (among_plans, _group_shares(tally)) if plot]
    return Section(title, [HOW_TO_READ] if among_plans else [], plots=drawn, tables=tables)


def _best(entries: list[Entry], scores: Iterable[Score]) -> list[Row]:
    rows: list[Row] = []
    for score in scores:
        values = [(value, entry.who) for entry in entries if (value := entry.scores.get(score.name)) is not None]
        if values:
            best = score.sign * max(score.sign * value for value, _ in values)
            who = dict.fromkeys(who for value, who in values if abs(value - best) < TIE)
            rows.append({"by": f"{score.name}: {meaning_of(score)}", "best": best, "who": in_words(list(who))})
    return rows


def _among_plans(tally: Tally, entries: list[Entry], metric: Score, crowd: Crowd) -> Plot | None:
    """The marks name the conditions if there are any, and else the players, if they are few."""
    metric = metric if metric.applies_to(tally.level) else SCORES["gc"]
    points = [
        (entry.condition or entry.who, entry.scores["mean"] or 0.0, fairness)
        for entry in entries
        if (fairness := entry.scores[metric.name]) is not None
    ]
    names = {entry.condition or entry.who for entry in (*crowd.entries, *entries)}
    order = sorted(names, key=lambda name: (len(name), name) if "" in crowd.conditions else (0, name))  # 2 before 10
    plot = landscape(tally.level, sentences.title(tally), metric, points, order if len(order) <= _MOST_NAMED else [])
    return plot and replace(plot, name=f"played runs of {tally.name}")


def _group_shares(tally: Tally) -> Plot | None:
    level = tally.level
    if len(level.groups) == 1 or (tally.principles and len(level.groups) == len(level.receivers)):
        return None
    amounts = {
        "the receivers": [(receiver.group, 1.0) for receiver in level.receivers],
        "the need at the start": [(receiver.group, 1 - receiver.satisfaction) for receiver in level.receivers],
        "the value given": [
            (receiver.group, len(each.entries) * receiver.worth_of(resource))
            for each in tally.chosen
            for receiver in level.receivers
            for resource in each.allocation.bundles[receiver.name]
        ],
    }
    shares = {
        what: {group: math.fsum(amount for owner, amount in parts if owner == group) / total for group in level.groups}
        for what, parts in amounts.items()
        if (total := math.fsum(amount for _, amount in parts))
    }
    caption = "Each group's share of the value given in these runs, of the people, and of need (1 minus satisfaction)."
    return plots.group_shares(tally.name, caption, shares, level.colours)
