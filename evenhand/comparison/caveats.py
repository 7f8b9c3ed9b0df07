"""What a reader must know before trusting a comparison's numbers. It goes to `on_warning`, and into the report."""

import math

from evenhand.comparison.runs import Comparison
from evenhand.comparison.summary import AT_LEAST, Summary
from evenhand.names.metrics import built_in_scores
from evenhand.names.optimal import clock_caveats
from evenhand.reports.estimates import LARGEST
from game.scores import SCORES
from game.scores.record import obstacles
from levels.userfiles.wording import counted, in_words

_MOST_NAMED = 4


def of_runs(comparison: Comparison) -> list[str]:
    """These hold for the rows of single runs, and so for all that is made from them."""
    lines = list(comparison.notes)
    for level in comparison.levels:
        lines += clock_caveats(level, comparison.fewest.get(level.name, math.inf) < len(level.resources))
    return [*lines, *_missing(comparison), *_early_stops(comparison)]


def of_ranking(summary: Summary) -> list[str]:
    lines = _missing(summary.comparison)
    for name in (metric.name for metric in summary.comparison.chosen if metric.name in summary.too_large):
        lines.append(f"{name} is left out: it has values beyond {LARGEST:g}, too large to average.")
    for metric in summary.metrics:
        lacking = [name for name, runs in summary.lacking(metric).items() if runs]
        failed = [summary.labels[name] for name in lacking if summary.failed[name]]
        unscored = [summary.labels[name] for name in lacking if not summary.failed[name]]
        start = "Listed last, with means" if metric is summary.metrics[0] else "With means"
        if failed and metric is summary.metrics[0]:
            lines.append(f"{start} of fewer runs, since they failed on some: {', '.join(failed)}.")
        if unscored:
            lines.append(f"{start} of fewer runs, since {metric.name} is None for some: {', '.join(unscored)}.")
    return lines + _leaders_that_stopped(summary)


def of_gaps(summary: Summary) -> list[str]:
    """The first call makes the search."""
    lines, unproved = [], dict[str, list[str]]()
    for metric in summary.metrics:
        optima = summary.optima[metric.name]
        applying = [level.name for level in summary.comparison.levels if metric.applies_to(level)]
        if metric.costly:
            lines.append(f"{metric.name} has no gaps, since it is marked costly.")
        elif unknown := sum(level not in optima for level in applying):
            lines.append(f"The gaps in {metric.name} leave out {counted(unknown, 'level')} with no known optimum.")
        if levels := [level for level, optimum in optima.items() if not optimum.exact]:
            unproved.setdefault(in_words(levels, _MOST_NAMED), []).append(metric.name)
    lines += (
        f"The optimum of {in_words(metrics, len(metrics))} is not proved on {levels}. Those gaps ({AT_LEAST}) are from "
        "the best complete plan or run that was found, so the true ones may be larger."
        for levels, metrics in unproved.items()
    )
    first = summary.metrics[0]
    is_open = any(first.name in metrics for metrics in unproved.values())
    if is_open and first in built_in_scores().values() and (best := f"best:{first.name}") not in summary.entrants:
        lines[-1] += f" Add the strategy {best} for a longer search, which may give a proof."
    return lines


def _missing(comparison: Comparison) -> list[str]:
    lines = []
    for metric in comparison.chosen if comparison.rows else ():
        if all(row[metric.name] is None for row in comparison.rows):
            hint = " Is a `return` missing?" if metric not in built_in_scores().values() else ""
            why = obstacles([metric], comparison.levels)
            lines += [f"{metric.name} is left out: it was None for every run.{hint}", *why]
        elif undefined := [level.name for level in comparison.levels if not metric.applies_to(level)]:
            lines.append(f"{metric.name} is not defined on {in_words(undefined)}, so its means leave that out.")
    played = {row["level"] for row in comparison.rows}
    if played and (unplayed := [level.name for level in comparison.levels if level.name not in played]):
        lines.append(f"Every run failed on {in_words(unplayed)}, so no mean includes that.")
    if unentered := comparison.strategies.unentered:
        lines.append(f"No function `strategy` and no plan was found in {in_words(unentered)}.")
    return lines


def _early_stops(comparison: Comparison) -> list[str]:
    """The built-in `none` is there to give nothing, so that is no news."""
    field, runs = comparison.strategies, counted(len(comparison.levels) * len(comparison.seeds), "run")
    counts = [
        f"{provider.name} in {len(stops):,} of {runs}"
        for given, provider in zip(field.given, field.providers, strict=True)
        if (stops := comparison.stopped_early[provider.name]) and not (isinstance(given, str) and given == "none")
    ]
    if not counts:
        return []
    return [
        f"These stopped early, with resources left and time to give them: {', '.join(counts)}. Such a run is scored as "
        "it stands. A strategy stops when it returns None, which may be a mistake."
    ]


def _leaders_that_stopped(summary: Summary) -> list[str]:
    comparison = summary.comparison
    led: dict[str, dict[str, list[str]]] = {}
    for metric in dict.fromkeys([*comparison.chosen, SCORES["min"], SCORES["mean"]]):
        if metric in summary.metrics and not metric.name.endswith("-over-time"):  # those gain nothing by stopping
            leaders = summary.leaders(metric)
            for name in leaders if len(leaders) < len(summary.order) else ():
                how = "shares the lead" if leaders[1:] else "leads"
                led.setdefault(name, {}).setdefault(how, []).append(metric.name)
    lines, stopped_on = [], set[str]()
    for name, metrics in led.items():
        if stops := comparison.stopped_early[name]:
            how = " and ".join(f"{verb} by {in_words(names)}" for verb, names in metrics.items())
            runs = counted(len(summary.levels) * len(comparison.seeds), "run")
            lines.append(f"{summary.labels[name]} {how}, but it stopped early in {len(stops):,} of its {runs}.")
            stopped_on.update(level for level, _ in stops)
    if len(lines) > _MOST_NAMED:
        lines[_MOST_NAMED - 1 :] = [f"So did {len(lines) - _MOST_NAMED + 1} more of the leaders."]
    if any(one.name in stopped_on and any(one.decays.values()) and not one.full_time for one in comparison.levels):
        lines[-1] += (
            " Stopping also stops the decay, which can raise a score. To rule that out, set full_time = true in the "
            "level, or compare by mean-over-time or min-over-time."
        )
    return lines
