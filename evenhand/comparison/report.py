"""The report on a comparison. It shows the runs that were made, and plays no strategy."""

import itertools
from collections import defaultdict
from statistics import fmean
from typing import Any

import numpy as np

from evenhand.comparison import caveats, plots, verdict
from evenhand.comparison.differences import paired_differences
from evenhand.comparison.runs import LEVELS_SHOWN
from evenhand.comparison.summary import Estimates, Summary
from evenhand.comparison.versus import contests_of, row_of
from evenhand.comparison.weak_spots import failed_runs, weak_spots
from evenhand.reports.cells import Best, p_value, span
from evenhand.reports.contests import Contest
from evenhand.reports.drawing import named_among
from evenhand.reports.landscape import HOW_TO_READ, fairness_among, landscape
from evenhand.reports.page import Destination, Section, Table, in_status, introduction
from evenhand.scripting.listing import describe_level
from evenhand.tables import Row
from game.clock import to_seconds, to_ticks
from game.ledger import ledgers_of
from game.metrics import Floats
from levels.level import Level
from levels.userfiles.wording import counted, in_words
from recorder.log import Log

_GAPS_DRAWN = 4  # metrics, unless more were asked for
_LEADS_DRAWN = 2  # likewise
_MOST_UNFOLDED = 12  # rows of a table that only adds detail
_MOST_CONTESTS = 1_300  # those of 50 strategies
_POINTS_IN_A_COURSE = 40


def write_comparison_report(summary: Summary, to: Destination) -> None:
    comparison = summary.comparison
    levels = list(comparison.levels)
    played = {row["level"] for row in comparison.rows}
    shown = [level for level in levels[:LEVELS_SHOWN] if level.name in played]
    which = f" This shows {len(shown)} of the {len(levels):,} levels." if len(shown) < len(levels) else ""
    if len(named := named_among(summary.order)) < len(summary.order):
        which += f" The first {len(named)} strategies are named."
    sections = [
        _introduction(summary),
        _rankings(summary),
        *_contests(summary),
        *failed_runs(summary),
        *([_over_time(summary, shown, which), *_landscapes(summary, shown, which)] if shown else []),
        _agreement(summary),
        *_gaps(summary),
        weak_spots(summary),
    ]
    scope = (
        f"{counted(len(summary.entrants), 'strategy')} on {counted(len(levels), 'level')} with "
        f"{counted(len(comparison.seeds), 'seed')} each."
    )
    to.write("Strategies compared", f"{scope} {verdict.headline(summary)}", sections, in_status(comparison.status))


def _introduction(summary: Summary) -> Section:
    comparison = summary.comparison
    strategies: list[Row] = [{"provider": p.name, "principle": p.description} for p in comparison.strategies.providers]
    return introduction(
        summary.metrics,
        Table("The strategies", strategies, folded=True),
        Table("The levels", [describe_level(level) for level in comparison.levels], folded=True),
    )


def _lacking(summary: Summary) -> dict[str, set[str]]:
    return {m.name: {name for name, runs in summary.lacking(m).items() if runs} for m in summary.metrics}


def _rankings(summary: Summary) -> Section:
    bars = " with 95% intervals" if summary.over_levels or len(summary.comparison.seeds) > 1 else ""
    caption = f"Means{bars}. The strategies are sorted by {summary.metrics[0].name}."
    return Section(
        "Rankings",
        [verdict.about_intervals(summary)],
        list(dict.fromkeys([*caveats.of_ranking(summary), *caveats.of_runs(summary.comparison)])),
        [plots.rankings(caption, summary.metrics, summary.means, summary.order, _lacking(summary))],
        [Table("Means, with the best in bold", _table_of(summary, summary.means, mark_best=True))],
    )


def _table_of(summary: Summary, estimates: Estimates, *, mark_best: bool = False) -> list[Row]:
    """`means` or `gaps`, with a row for each provider and a column for each metric that has any."""
    rows: dict[str, Row] = {name: {"provider": summary.labels[name]} for name in summary.order}
    for metric in summary.metrics:
        if found := estimates[metric.name]:
            best = summary.leaders(metric) if mark_best else []
            for name, row in rows.items():
                marked = name in best and len(best) < len(rows)
                row[metric.name] = Best(str(found[name])) if marked else found.get(name)
    stops = {name: len(summary.comparison.stopped_early[name]) for name in rows}
    for heading, counts in (("runs failed", summary.failed), ("runs stopped early", stops)):
        if any(counts[name] for name in rows):
            for name, row in rows.items():
                row[heading] = counts[name]
    return list(rows.values())


def _contests(summary: Summary) -> list[Section]:
    metric, first = summary.metrics[0], summary.order[0]
    contests = contests_of(summary, metric)
    if all(contest.pairs < 2 for contest in contests):
        return []
    own = [_test(summary, c, first) for c in contests if first in (c.better, c.rival)]
    tables = [Table(f"The lead of {summary.labels[first]} in {metric.name}", own, folded=len(own) > _MOST_UNFOLDED)]
    if len(own) < len(contests) <= _MOST_CONTESTS:
        every: list[Row] = [{"provider": summary.labels[c.better], **_test(summary, c, c.better)} for c in contests]
        tables.append(Table(f"Every two strategies, by {metric.name}", every, folded=True))
    plot = paired_differences(summary, summary.metrics[: max(_LEADS_DRAWN, len(summary.comparison.chosen))])
    return [Section("Is one really better?", [verdict.about_contests(summary)], plots=[plot], tables=tables)]


def _test(summary: Summary, contest: Contest, provider: str) -> Row:
    row: dict[str, Any] = row_of(summary, summary.metrics[0], contest, provider)
    return {
        "against": summary.labels[row["rival"]],
        "lead": row["lead"],
        "95% interval": span(row["low"], row["high"], "z.3f"),
        "p": p_value(contest.p),
        "p, Holm": p_value(contest.p_holm),
        "pairs": contest.pairs,
        "verdict": row["verdict"],
    }


def _over_time(summary: Summary, levels: list[Level], which: str) -> Section:
    comparison = summary.comparison
    logs = comparison.first_logs
    courses = {
        level.name: {name: _course(log) for name in summary.order if (log := logs.get((level.name, name)))}
        for level in levels
    }
    caption = f"The runs with seed {comparison.seeds[0]}."
    if any(log.seed != comparison.seeds[0] for log in logs.values()):
        caption += " Where that one failed, the first that did not."
    text = f"Each step up is a delivery, each slope is decay, and the dot is the end that is scored.{which}"
    return Section("Over time", [text], plots=[plots.timelines(caption, courses, summary.order)])


def _course(log: Log) -> Floats:
    """Rows of time, mean and min: just before and after each delivery, and at even steps between."""
    ends = [0, *(to_ticks(delivery.time) for delivery in log.deliveries), to_ticks(log.duration)]
    step = max(ends[-1] // _POINTS_IN_A_COURSE, 1)
    rows = []
    for ledger, (start, end) in zip(ledgers_of(log), itertools.pairwise(ends), strict=True):
        for tick in [*range(start, end, step), end]:
            state = ledger.at(tick).values()
            rows.append((to_seconds(tick), fmean(state), min(state)))
    return np.array(rows)


def _landscapes(summary: Summary, levels: list[Level], which: str) -> list[Section]:
    figures = []
    for level in levels:
        summary.comparison.status(f"Listing the plans of {level.name}")
        metric = fairness_among([m for m in summary.metrics if m in summary.comparison.chosen and m.applies_to(level)])
        runs = []
        for name in summary.order:
            x, y = (summary.values[key][name][summary.levels.index(level.name)] for key in ("mean", metric.name))
            if (known := ~np.isnan(y)).any():
                runs.append((name, fmean(x[known]), fmean(y[known])))
        if plot := landscape(level, level.name, metric, runs, summary.order):
            figures.append(plot)
    text = f"{HOW_TO_READ} A strategy is marked at its mean over the seeds.{which}"
    return [Section("Among all plans", [text], plots=figures)] if figures else []


def _agreement(summary: Summary) -> Section:
    names = [metric.name for metric in summary.metrics]
    values = np.array([list(summary.values[name].values()) for name in names])  # metrics, providers, levels, seeds
    tau = mean_kendall_tau([level.reshape(len(names), -1).T for level in np.moveaxis(values, 2, 0)])
    text = (
        "Do two metrics put the runs of a level in the same order? 1 is always, 0 is chance, and -1 is the "
        "opposite order. A cell is empty where a metric gave all runs the same score."
    )
    if lower := [metric.name for metric in summary.metrics if metric.lower_is_better]:
        text += f" For {in_words(lower)}, lower is better, so there a negative number means agreement with the others."
    caption = "Kendall's tau-b over the compared runs of a level, averaged over the levels."
    return Section("Do the metrics agree?", [text], plots=[plots.agreement(caption, names, tau)])


def mean_kendall_tau(tables: list[Floats]) -> Floats:
    """Between each two columns, averaged over the tables in which both vary. Rounding error makes no order."""
    from scipy.stats import kendalltau

    count = tables[0].shape[1]
    found = defaultdict(list)
    for table in tables:
        for pair in itertools.combinations_with_replacement(range(count), 2):
            both = table[:, pair].round(9)
            both = both[~np.isnan(both).any(1)]
            if len(both) and np.ptp(both, axis=0).all():
                found[pair].append(kendalltau(*both.T, method="asymptotic" if len(both) > 2 else "exact").statistic)
    tau = np.full((count, count), np.nan)
    for (one, other), values in found.items():
        tau[one, other] = tau[other, one] = fmean(values)
    return tau


def _gaps(summary: Summary) -> list[Section]:
    known = [metric for metric in summary.metrics if summary.gaps[metric.name]]
    if not known:
        return []
    drawn = known[: max(_GAPS_DRAWN, len(summary.comparison.chosen))]
    caption = "The mean gap of each strategy. At 0 it is as good as the best complete plan, and further right is worse."
    plot = plots.rankings(caption, drawn, summary.gaps, summary.order, _lacking(summary), of_gaps=True)
    table = Table("Gaps to the optimum", _table_of(summary, summary.gaps), folded=len(summary.order) > _MOST_UNFOLDED)
    return [Section("How far from the best?", [verdict.ABOUT_GAPS], caveats.of_gaps(summary), [plot], [table])]
