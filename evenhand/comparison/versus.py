"""`--versus`: each two strategies, tested on the runs that both have."""

import itertools
from dataclasses import replace

import numpy as np

from evenhand.comparison.summary import Summary
from evenhand.reports.contests import Contest, contests_among
from evenhand.tables import Row
from game.metrics import Floats
from game.scores import Score

COLUMNS = ("provider", "rival", "metric", "lead", "low", "high", "p", "p_holm", "pairs", "verdict")


def contests_of(summary: Summary, metric: Score) -> list[Contest]:
    """For each pair of providers, the best first. Each metric has its own Holm's correction."""
    leads = {pair: leads_of(summary, metric, *pair) for pair in itertools.combinations(summary.ranking(metric), 2)}
    return contests_among(leads, metric.bounds[1] - metric.bounds[0])


def versus_rows(summary: Summary) -> list[Row]:
    """A row for each metric and two providers."""
    return [
        row_of(summary, metric, contest, contest.better)
        for metric in summary.metrics
        for contest in contests_of(summary, metric)
    ]


def row_of(summary: Summary, metric: Score, contest: Contest, provider: str) -> Row:
    """The contest as one of its two providers sees it. The worse one's lead is negative."""
    better, rival, lead, pairs, p, p_holm = contest
    if is_rival := provider != better:
        rival, lead = better, lead and replace(lead, mean=-lead.mean)
    interval = (lead.mean, lead.low, lead.high) if lead else (None, None, None)
    verdict = contest.verdict(summary.unit, of_rival=is_rival)
    return dict(zip(COLUMNS, (provider, rival, metric.name, *interval, p, p_holm, pairs, verdict), strict=True))


def leads_of(summary: Summary, metric: Score, one: str, other: str) -> Floats:
    """The first one's lead on each level, or with each seed. It is NaN where they cannot be compared.

    A seed draws the same random numbers on every level, so its levels make one observation. That is NaN unless it has
    all the levels that the two share: otherwise the seeds would be means of different levels.
    """
    values = summary.values[metric.name]
    leads = metric.sign * (values[one] - values[other])
    shared = ~np.isnan(leads).all(1)
    means = np.full(leads.shape[0 if summary.over_levels else 1], np.nan)
    if summary.over_levels:
        means[shared] = np.nanmean(leads[shared], axis=1)
    elif shared.any():
        means[:] = leads[shared].mean(0)
    return means
