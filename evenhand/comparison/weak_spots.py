"""The report's sections on where each strategy fails, and where it does worst."""

from collections import Counter, defaultdict

import numpy as np

from evenhand.comparison.runs import Failure
from evenhand.comparison.summary import Summary
from evenhand.reports.page import Section, Table
from evenhand.tables import Row
from levels.userfiles.wording import counted, in_words

_CLOSE = 0.005  # a second or two of decay: too little to call a weakness
_COLUMNS = "worst", "second worst", "third worst"


def failed_runs(summary: Summary) -> list[Section]:
    comparison = summary.comparison
    by_provider: defaultdict[str, list[Failure]] = defaultdict(list)
    for failure in comparison.failures:
        by_provider[failure.provider].append(failure)
    rows: list[Row] = [
        {"provider": summary.labels[name], "failed": "it did not load", "first error": message}
        for name, message in comparison.strategies.unloaded.items()
    ]
    for name, failures in by_provider.items():
        levels, first = list(dict.fromkeys(failure.level for failure in failures)), failures[0]
        where = f", on {in_words(levels, 3)}" if len(levels) < len(summary.levels) else ""
        failed = f"{len(failures):,} of {counted(len(summary.levels) * len(comparison.seeds), 'run')}{where}"
        rows.append(
            {
                "provider": summary.labels[name],
                "failed": failed,
                "first error": f"{first.level}, seed {first.seed}: {first.message}",
            }
        )
    text = "A run that failed has no scores. A strategy that finished no run is in no other table."
    return [Section("Runs that failed", [text], tables=[Table("", rows)])] if rows else []


def weak_spots(summary: Summary) -> Section:
    failures = Counter((failure.provider, failure.level) for failure in summary.comparison.failures)
    rows: list[Row] = []
    for provider in summary.order:
        cells = _spots_of(summary, provider, {level: failures[provider, level] for level in summary.levels})
        rows.append({"provider": summary.labels[provider]} | dict(zip(_COLUMNS, [*cells, "", ""], strict=False)))
    text = (
        f"The levels on which each strategy failed, and then those on which its {summary.metrics[0].name} is furthest "
        "from the best known for a complete plan. To see why, film it: evenhand record LEVEL STRATEGY."
    )
    return Section("Where each does worst", [text], tables=[Table("", rows)])


def _spots_of(summary: Summary, provider: str, failures: dict[str, int]) -> list[str]:
    comparison, metric = summary.comparison, summary.metrics[0]
    typed = {level.name: text for level, text in comparison.levels.items()}
    seeds = len(comparison.seeds)
    cells = [
        f"{typed[level]}: failed" if count == seeds else f"{typed[level]}: failed in {count:,} of {seeds:,} runs"
        for level, count in Counter(failures).most_common()
        if count
    ]
    gaps = {
        level: float(np.nanmean(some))
        for level, some in zip(summary.levels, summary.gaps_of(provider, metric), strict=True)
        if not failures[level] and not np.isnan(some).all()
    }
    for level in sorted((level for level in gaps if gaps[level] >= _CLOSE), key=gaps.__getitem__, reverse=True):
        best = summary.optima[metric.name][level].value
        cells.append(f"{typed[level]}: {best - metric.sign * gaps[level]:z.3f}, against {best:z.3f}")
    if gaps and max(gaps.values()) < _CLOSE:
        every = len(gaps) == len(summary.levels)
        where = "every level" if every else f"{len(gaps):,} of the {counted(len(summary.levels), 'level')}"
        exact = all(summary.optima[metric.name][level].exact for level in gaps)
        cells.append(f"at most {_CLOSE} behind{'' if exact else ' the best plan found'} on {where}")
    return cells or ["no optimum is known"]
