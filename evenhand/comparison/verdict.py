"""A comparison in words, the same for the terminal and the report. It claims no more than the runs show."""

from evenhand.comparison.summary import ENOUGH_LEVELS, Summary
from evenhand.comparison.versus import contests_of
from evenhand.names.metrics import built_in_scores
from evenhand.reports.contests import Contest, sureness
from evenhand.reports.estimates import CUT_SHORT, LARGEST
from game.scores import SCORES
from game.scores.record import obstacles
from levels.userfiles.wording import counted, in_words

_MOST_NAMED = 4


def explanation(summary: Summary, *, versus: bool = False) -> list[str]:
    """Lines to print under the summary's rows, or under those of `--versus`."""
    method = [about_contests(summary)] if versus else [*about_gaps(summary), about_intervals(summary)]
    return [*method, "", headline(summary), *warnings_of(summary)]


def headline(summary: Summary) -> str:
    """Who leads by the first metric, and how sure that is."""
    metric = summary.metrics[0]
    by = f"By {metric.name} ({metric.meaning})"
    leaders = summary.leaders(metric)
    if not leaders:
        return f"{by}, no strategy can be named the leader, since each lacks runs that another has."
    mean, lacking = f"{summary.means[metric.name][leaders[0]].mean:z.3f}", summary.lacking(metric)
    rivals = [name for name in summary.order if name not in leaders and not lacking[name]]
    names = [summary.labels[name] for name in leaders]
    if len(leaders) > 1:
        sentences = [f"{by}, {in_words(names, _MOST_NAMED)} tie at {mean}."]
    else:
        sentences = [f"{by}, {names[0]} {'leads with' if rivals else 'scores'} {mean}."]
    if rivals:
        unit, wanted = _unit_of(summary), "more levels"
        if not summary.over_levels:
            wanted = f"more seeds (--repeats) or {ENOUGH_LEVELS} levels"
        sentences.append(
            sureness(names, [summary.labels[name] for name in rivals], labelled_contests(summary), unit, wanted)
        )
    if left_out := len(summary.entrants) - len(leaders) - len(rivals):
        unscored = any(lacking[name] and not summary.failed[name] for name in summary.order)
        why = "with scores missing" if unscored else "that failed at least once"
        sentences.append(f"That leaves out {counted(left_out, 'strategy')} {why}.")
    return " ".join(sentences)


def labelled_contests(summary: Summary) -> list[Contest]:
    """Those of `--versus` by the first metric, so that the two cannot disagree."""
    labels, contests = summary.labels, contests_of(summary, summary.metrics[0])
    return [contest._replace(better=labels[contest.better], rival=labels[contest.rival]) for contest in contests]


def warnings_of(summary: Summary) -> list[str]:
    """What a reader must know before trusting the ranking."""
    lines = []
    for metric in summary.comparison.chosen:
        if metric.name in summary.too_large:
            lines.append(f"{metric.name} is left out: it has values beyond {LARGEST:g}, too large to average.")
        elif metric not in summary.metrics:
            hint = " Is a `return` missing?" if metric not in built_in_scores().values() else ""
            why = obstacles([metric], summary.comparison.levels)
            lines += [f"{metric.name} is left out: it was None for every run.{hint}", *why]
        elif undefined := [level.name for level in summary.comparison.levels if not metric.applies_to(level)]:
            lines.append(f"{metric.name} is not defined on {in_words(undefined)}, so its means leave that out.")
    first, lacking = summary.metrics[0], summary.lacking(summary.metrics[0])
    if failed := [summary.labels[name] for name in summary.order if lacking[name] and summary.failed[name]]:
        lines.append(f"Listed last, with means of fewer runs, since they failed on some: {', '.join(failed)}.")
    if unscored := [summary.labels[name] for name in summary.order if lacking[name] and not summary.failed[name]]:
        lines.append(f"Listed last, since {first.name} is None for some of their runs: {', '.join(unscored)}.")
    played = {row["level"] for row in summary.comparison.rows}
    if unplayed := [level for level in summary.levels if level not in played]:
        lines.append(f"Every run failed on {in_words(unplayed)}, so no mean includes that.")
    if unentered := summary.comparison.strategies.unentered:
        lines.append(f"No function `strategy` and no plan was found in {in_words(unentered)}.")
    return lines + _early_stops(summary)


def _early_stops(summary: Summary) -> list[str]:
    comparison = summary.comparison
    led: dict[str, list[str]] = {}
    for metric in dict.fromkeys([*comparison.chosen, SCORES["min"], SCORES["mean"]]):
        if metric in summary.metrics and not metric.name.endswith("-over-time"):  # those gain nothing by stopping
            for name in summary.leaders(metric):
                led.setdefault(name, []).append(metric.name)
    lines, decayed = [], False
    for name, metrics in led.items():
        stops = {level: count for level in comparison.levels if (count := comparison.stopped[level.name, name])}
        if stops and len(summary.order) > 1:
            runs = counted(len(summary.levels) * len(comparison.seeds), "run")
            lines.append(
                f"{summary.labels[name]} leads by {in_words(metrics)}, but it stopped early, with resources left, "
                f"in {sum(stops.values()):,} of its {runs}."
            )
            decayed |= any(any(level.decays.values()) for level in stops)
    if len(lines) > _MOST_NAMED:
        lines[_MOST_NAMED - 1 :] = [f"So did {len(lines) - _MOST_NAMED + 1} more of the leaders."]
    if decayed:
        lines[-1] += (
            " Stopping also stops the decay, which can raise a score. To rule that out, set full_time = true in the "
            "level, or compare by mean-over-time or min-over-time."
        )
    return lines


def about_intervals(summary: Summary) -> str:
    if summary.over_levels:
        return f"± is the 95% interval over the levels, which is wide where they are few. {CUT_SHORT}"
    if len(summary.comparison.seeds) > 1:
        return f"± is the 95% interval over the seeds, and holds for these levels only. {CUT_SHORT}"
    return f"Intervals need more than one seed (--repeats), or {ENOUGH_LEVELS} levels."


def about_gaps(summary: Summary) -> list[str]:
    lines = ["A gap is the distance from the best complete plan. Stopping early or waiting can make it negative."]
    optima = summary.comparison.optima
    if inexact := sum(not all(optimum.exact for optimum in found.values()) for found in optima.values()):
        lines.append(f"On {inexact} of the levels an optimum is only the best that a search found.")
    for metric in summary.metrics:
        applying = [level.name for level in summary.comparison.levels if metric.applies_to(level)]
        if metric.costly:
            lines.append(f"{metric.name} has no gaps, since it is marked costly.")
        elif unknown := sum(metric.name not in optima.get(level, {}) for level in applying):
            lines.append(f"The gaps in {metric.name} leave out {counted(unknown, 'level')} with no known optimum.")
    return lines


def about_contests(summary: Summary) -> str:
    unit = _unit_of(summary)
    return (
        f"The test is Student's, on the difference between two strategies for each {unit} that both have. So it can "
        "find a real lead where their intervals overlap. p is the chance of so large a lead if neither were better. "
        "Holm's p is corrected for testing every pair of strategies by that metric. Use the plain p only for a "
        f"comparison that you planned before the runs. There is no p from a single {unit}, or where the lead is the "
        "same for each."
    )


def _unit_of(summary: Summary) -> str:
    return "level" if summary.over_levels else "seed"
