"""The report on a folder of logs, with which a teacher shows a class its own runs."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from evenhand.choices.entries import Entry, average, best_by, by_allocation
from evenhand.reports.page import Destination, Plot, Section, Table, introduction, meaning_of
from evenhand.scripting.landscape import HOW_TO_READ, fairness_among, landscape
from evenhand.tables import Row
from game.scores import SCORES, Score, standard_scores
from levels.level import Level
from levels.userfiles.wording import counted, in_words

_COMMONEST = 5
_MOST_NAMED = 8
_MOST_LEVELS = 12


def write_class_report(runs: Sequence[Entry], further: Sequence[Score], notes: list[str], to: Destination) -> None:
    by_level: defaultdict[Level, list[Entry]] = defaultdict(list)
    for entry in runs:
        by_level[entry.level].append(entry)
    players = {entry.person for entry in runs if entry.person}
    lead = f"{counted(len(runs), 'run')} of {counted(len(by_level), 'level')}"
    lead += f", by {counted(len(players), 'player')}." if players else "."
    if len(by_level) > _MOST_LEVELS:
        notes = [*notes, f"Only the {_MOST_LEVELS} levels with the most runs are shown."]
    sections = [Section("To note", notes=notes)] if notes else []
    order = sorted({entry.who for entry in runs}, key=lambda who: (len(who), who))  # "player 2" before "player 10"
    names: Counter[str] = Counter()
    for level in sorted(
        sorted(by_level, key=lambda level: -len(by_level[level]))[:_MOST_LEVELS], key=lambda level: level.name
    ):
        names[level.name] += 1
        title = level.name if names[level.name] == 1 else f"{level.name} (variant {names[level.name]})"
        sections.append(_level_section(level, title, by_level[level], further, order))
    scores = standard_scores() | {score.name: score for score in further}
    to.write("How the resources were shared", lead, [introduction(list(scores.values())), *sections])


def _level_section(
    level: Level, title: str, entries: list[Entry], further: Sequence[Score], order: list[str]
) -> Section:
    metric = fairness_among(further)
    metric = metric if metric.applies_to(level) else SCORES["gc"]
    points = [(e.who, e.scores["mean"] or 0.0, y) for e in entries if (y := e.scores[metric.name]) is not None]
    people = [entry for entry in entries if entry.person] or entries
    start = "; ".join(
        f"{group} at {', '.join(f'{r.satisfaction:g}' for r in level.receivers if r.group == group)}"
        for group in level.groups
    )
    values = "different amounts to different receivers"
    if not any(receiver.worth for receiver in level.receivers):
        values = ", ".join(f"{resource.value:g}" for resource in level.resources)
    setting = f"{level.description} Receivers start with {start}. The resources are worth {values}."
    attempts = any(entry.attempt for entry in entries)
    everyone: list[Row] = [
        {"who": e.who, **({"attempt": e.attempt} if attempts else {}), **e.scores}
        for e in sorted(entries, key=lambda entry: (entry.who.casefold(), entry.attempt or 0))
    ]
    return Section(
        title,
        [setting.strip(), HOW_TO_READ],
        plots=[
            landscape(level, title, metric, points, order if len(order) <= _MOST_NAMED else []),
            _shares(level, title, people),
        ],
        tables=[
            Table("Who did best depends on the score", _best(people, further)),
            Table("The commonest allocations, whatever the order of delivery", _commonest(people, metric.name)),
            Table("Their reasons", _reasons(people)),
            Table("Every run", everyone, folded=True),
        ],
    )


def _best(entries: list[Entry], further: Sequence[Score]) -> list[Row]:
    scores = {score.name: score for score in (*further, SCORES["min"], SCORES["mean"], SCORES["gc"])}
    return [
        {
            "by": f"{key}: {meaning_of(score)}",
            "best": best[0].scores[key],
            "who": in_words(list(dict.fromkeys(entry.who for entry in best))),
        }
        for key, score in scores.items()
        if (best := best_by(score, entries))
    ]


def _commonest(entries: list[Entry], key: str) -> list[Row]:
    return [
        {"who got what": alike[0].allocation, "runs": len(alike), "share": f"{len(alike) / len(entries):.0%}"}
        | {score: average(alike, score) for score in (key, "mean", "min")}
        for alike in by_allocation(entries)[:_COMMONEST]
    ]


def _reasons(entries: list[Entry]) -> list[Row]:
    """Those who did the same stand together."""
    return [
        {"who": entry.who, "reason": entry.answer, "who got what": entry.allocation}
        for alike in by_allocation(entries)
        for entry in alike
        if entry.answer
    ]


def _shares(level: Level, title: str, entries: list[Entry]) -> Plot:
    from evenhand.scripting import plots  # loads Matplotlib

    amounts = {
        "the receivers": [(receiver.group, 1.0) for receiver in level.receivers],
        "the need at the start": [(receiver.group, 1 - receiver.satisfaction) for receiver in level.receivers],
        "the value given": [part for entry in entries for part in entry.given.items()],
    }
    shares = {
        what: {group: math.fsum(amount for owner, amount in parts if owner == group) / total for group in level.groups}
        for what, parts in amounts.items()
        if (total := math.fsum(amount for _, amount in parts))
    }
    caption = "Each group's share of the value given in these runs, of the people, and of need (1 minus satisfaction)."
    return plots.shares(title, caption, shares, level.colours)
