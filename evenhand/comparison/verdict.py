"""A comparison in words, the same for the terminal and the report. It claims no more than the runs show."""

from evenhand.comparison import caveats
from evenhand.comparison.summary import ENOUGH_LEVELS, Summary
from evenhand.comparison.versus import contests_of
from evenhand.reports.contests import Contest, sureness
from evenhand.reports.estimates import CUT_SHORT
from levels.userfiles.wording import counted, in_words

ABOUT_GAPS = "A gap is the distance from the best complete plan. Stopping early can make it negative."
_MOST_NAMED = 4


def explanation(summary: Summary, *, versus: bool = False) -> list[str]:
    """Lines to print under the summary's rows, or under those of `--versus`."""
    method = [about_contests(summary)] if versus else [ABOUT_GAPS, *caveats.of_gaps(summary), about_intervals(summary)]
    return [*method, "", headline(summary), *caveats.of_ranking(summary)]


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
        unit, wanted = summary.unit, "more levels"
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


def about_intervals(summary: Summary) -> str:
    if summary.over_levels:
        return f"± is the 95% interval over the levels, which is wide where they are few. {CUT_SHORT}"
    if len(summary.comparison.seeds) > 1:
        return f"± is the 95% interval over the seeds, and holds for these levels only. {CUT_SHORT}"
    return f"Intervals need more than one seed (--repeats), or {ENOUGH_LEVELS} levels."


def about_contests(summary: Summary) -> str:
    unit = summary.unit
    return (
        f"The test is Student's, on the difference between two strategies for each {unit} that both have. So it can "
        "find a real lead where their intervals overlap. p is the chance of so large a lead if neither were better. "
        "Holm's p is corrected for testing every pair of strategies by that metric. Use the plain p only for a "
        f"comparison that you planned before the runs. There is no p from a single {unit}, or where the lead is the "
        "same for each. If wins and losses all have one size, a small p must also hold by the sign test."
    )
