"""A comparison's means, intervals and gaps to the optimum, and the order of its strategies."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from evenhand.comparison.optima import Optimum, optima_of
from evenhand.comparison.runs import Comparison
from evenhand.reports.estimates import LARGEST, Estimate, estimate_of
from evenhand.reports.labels import labels_of
from evenhand.tables import Row
from evenhand.usercode.notes import notes_to
from game.metrics import TIE, Floats
from game.scores import Score
from game.search.objectives import Objective

ENOUGH_LEVELS = 4  # from fewer, an interval over the levels is wider than the whole scale
AT_LEAST = "≥"
_LONGEST_LABEL = 64
_PROVED_TO = 1e-6  # by a solver

Estimates: TypeAlias = Mapping[str, Mapping[str, Estimate]]
"""By metric and provider."""


@dataclass(frozen=True)
class Gap(Estimate):
    exact: bool = True
    """Whether the optimum is proved on all its levels. If not, the true gap is at least this."""

    def __str__(self) -> str:
        return f"{'' if self.exact else AT_LEAST}{super().__str__()}"


class Summary:
    """Each level weighs the same. An interval is Student's, over the levels, or over the seeds if levels are few."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.levels = [level.name for level in comparison.levels]
        self.over_levels = len(self.levels) >= ENOUGH_LEVELS
        self.unit = "level" if self.over_levels else "seed"
        self.entrants = [
            *(provider.name for provider in comparison.strategies.providers),
            *comparison.strategies.unloaded,
        ]
        """This includes those that never finished a run."""
        self.labels = dict(zip(self.entrants, labels_of(self.entrants, _LONGEST_LABEL), strict=True))
        """The shortened names, for sentences and for the report's tables."""
        self.failed = Counter(failure.provider for failure in comparison.failures)
        """How many of each provider's runs failed."""
        self.values = {metric.name: self._values_of(metric) for metric in comparison.metrics}
        """By metric and provider: (levels, seeds), with NaN where a run failed or has no such score."""
        self.too_large = {
            name for name, found in self.values.items() if any((abs(some) > LARGEST).any() for some in found.values())
        }
        """Users' metrics that cannot be averaged."""
        self.means: Estimates = {
            metric.name: {
                provider: self._estimate(values, metric.bounds)
                for provider, values in self.values[metric.name].items()
                if not np.isnan(values).all() and metric.name not in self.too_large
            }
            for metric in comparison.metrics
        }
        self.metrics = [metric for metric in comparison.metrics if self.means[metric.name]]
        self.order = self.ranking(self.metrics[0])

    def ranking(self, metric: Score) -> list[str]:
        """The best first. Those that lack runs come last, since their means are not of the same runs."""
        means, lacking = self.means[metric.name], self.lacking(metric)

        def standing(name: str) -> tuple[float, ...]:
            ties = np.rint(metric.sign * means[name].mean / TIE) if name in means else -math.inf
            return lacking[name], -ties, -self.means["mean"][name].mean

        return sorted(self.values[metric.name], key=standing)

    def lacking(self, metric: Score) -> dict[str, int]:
        """For each provider, in how many runs it has no score although another provider has."""
        missing = {provider: np.isnan(values) for provider, values in self.values[metric.name].items()}
        for_all = int(np.all(list(missing.values()), axis=0).sum())
        return {provider: int(runs.sum()) - for_all for provider, runs in missing.items()}

    def leaders(self, metric: Score) -> list[str]:
        """Those that tie for the best mean. One that lacks runs is never among them."""
        lacking = self.lacking(metric)
        means = self.means[metric.name]
        whole = {name: metric.sign * means[name].mean for name in self.ranking(metric) if not lacking[name]}
        return [name for name, mean in whole.items() if max(whole.values()) - mean < TIE]

    def levels_of(self, provider: str) -> int:
        """On how many levels it finished a run."""
        return int((~np.isnan(self.values["mean"][provider])).any(1).sum())

    @cached_property
    def optima(self) -> dict[str, dict[str, Optimum]]:
        """By metric and level: the best complete plan that the search finds, or a complete run that beats it."""
        played = self.comparison
        with notes_to(lambda note: None):  # the runs have given the same ones
            searched = optima_of(list(played.levels), self.metrics, played.workers, played.users, played.status)
        place = {level: index for index, level in enumerate(self.levels)}
        optima: dict[str, dict[str, Optimum]] = {metric.name: {} for metric in self.metrics}
        for metric in self.metrics:
            best_runs = np.full(len(place), -np.inf)
            for provider, values in self.values[metric.name].items():
                complete = metric.sign * values
                for level, seed in played.stopped_early[provider]:
                    complete[place[level], seed - played.seeds.start] = np.nan
                best_runs = np.fmax(best_runs, np.fmax.reduce(complete, axis=1))
            for level, best_run in zip(self.levels, best_runs.tolist(), strict=True):
                if (found := searched[level].get(metric.name)) and abs(found.value) <= LARGEST:
                    if metric.of_plans and (level, metric.name) in played.proved:  # a user's metric has no `of_plans`
                        found = Optimum(played.proved[level, metric.name], True)
                    if (beaten_by := best_run - metric.sign * found.value) >= TIE:
                        found = Optimum(metric.sign * best_run, found.exact and beaten_by <= _PROVED_TO)
                    is_ideal = Objective(metric).is_ideal(found.value)
                    optima[metric.name][level] = Optimum(found.value, found.exact or is_ideal)
        return optima

    def optima_of(self, metric: Score) -> Floats:
        """For each level, or NaN. The first call makes the search."""
        optima = self.optima[metric.name]
        return np.array([optima[level].value if level in optima else math.nan for level in self.levels])

    def gaps_of(self, provider: str, metric: Score) -> Floats:
        """(levels, seeds): how far each run falls short of the optimum. It is negative for a run that beats it."""
        gaps = metric.sign * (self.optima_of(metric)[:, None] - self.values[metric.name][provider])
        return np.where(abs(gaps) < TIE, 0.0, gaps)

    @cached_property
    def gaps(self) -> dict[str, dict[str, Gap]]:
        """By metric and provider."""
        found: dict[str, dict[str, Gap]] = {metric.name: {} for metric in self.metrics}
        for metric in self.metrics:
            optima = self.optima_of(metric)
            for provider in self.order:
                gaps = self.gaps_of(provider, metric)
                if (known := ~np.isnan(gaps).all(1)).any():
                    low, high = sorted(metric.sign * (optima[known].mean() - end) for end in metric.bounds)
                    exact = all(self.optima[metric.name][self.levels[place]].exact for place in np.flatnonzero(known))
                    found[metric.name][provider] = Gap(**vars(self._estimate(gaps, (low, high))), exact=exact)
        return found

    def rows(self) -> list[Row]:
        """A row for each provider and metric."""
        rows: list[Row] = []
        for provider in self.order:
            for metric in self.metrics:
                mean, gap = self.means[metric.name].get(provider), self.gaps[metric.name].get(provider)
                rows.append(
                    {"provider": provider, "metric": metric.name, "levels": self.levels_of(provider)}
                    | {"mean": mean and mean.mean, "margin": mean and mean.margin}
                    | {"gap": gap and gap.mean, "gap_margin": gap and gap.margin}
                    | {"low": mean and mean.low, "high": mean and mean.high}
                    | {"gap_low": gap and gap.low, "gap_high": gap and gap.high, "failed": self.failed[provider]}
                    | {"exact": gap and gap.exact, "stopped_early": len(self.comparison.stopped_early[provider])}
                )
        return rows

    def _values_of(self, metric: Score) -> dict[str, Floats]:
        rows, seeds = self.comparison.rows, self.comparison.seeds
        place: dict[object, int] = {level: index for index, level in enumerate(self.levels)}
        providers = dict.fromkeys(str(row["provider"]) for row in rows)
        values = {provider: np.full((len(place), len(seeds)), np.nan) for provider in providers}
        for row in rows:
            if isinstance(value := row[metric.name], float) and isinstance(seed := row["seed"], int):
                values[str(row["provider"])][place[row["level"]], seed - seeds.start] = value
        return values

    def _estimate(self, values: Floats, bounds: tuple[float, float]) -> Estimate:
        samples = [known for level in values if (known := level[~np.isnan(level)]).size]
        return estimate_of([np.array([sample.mean() for sample in samples])] if self.over_levels else samples, bounds)
