"""Whether a mean differs between two conditions, with the participant as the unit and not the vote."""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from evenhand.preferences.votes import Ints
from evenhand.reports.estimates import SIGNIFICANT, holm
from game.metrics import TIE, Floats

_AT_ONCE = 500_000  # shuffles times kinds of people, which bounds the memory
_SHUFFLES_PER_TEST = 50  # so that Holm's p can be as low as 1 / 50, however many tests there are
_ENOUGH_EXTREMES = 5  # with fewer, p says little more than that the shuffles were few
_LEAST_VARIANCE = 1e-9  # where all agree within each condition, it keeps the statistic finite
_SHRINK = 0.95  # keeps the log-odds of -1 and 1 finite
_SWAPPED = [2, 3, 0, 1]


@dataclass(frozen=True)
class Contrast:
    metric: str
    a: str
    b: str
    c_a: float
    c_b: float
    difference: float
    low: float | None
    high: float | None
    p: float
    p_holm: float
    participants_a: int
    participants_b: int
    in_both: int


@dataclass(frozen=True)
class Tallies:
    """People with the same tally are interchangeable, so a million of them cost no more than a few."""

    kinds: Floats
    """A row for each kind of person: the sum and the number of their values in condition a, and the same in b."""
    people: Ints
    """How many there are of each kind."""

    def rescaled(self, least: float, most: float) -> Self:
        """As if the values from `least` to `most` ran from -1 to 1."""
        kinds = self.kinds.copy()
        kinds[:, ::2] = (2 * kinds[:, ::2] - (least + most) * kinds[:, 1::2]) / (most - least)
        return type(self)(kinds, self.people)

    def p(self, rng: np.random.Generator, shuffles: int, most: int = 0) -> float:
        """The share of shuffles whose `welch_p` is as small as the real one. The values must lie in [-1, 1].

        Those in one condition are dealt to the two again, in the same numbers. Those in both swap their two parts with
        an even chance. If hardly any of the `shuffles` is so extreme, it goes on, up to `most`.
        """
        in_a, in_b = self.kinds[:, 1] > 0, self.kinds[:, 3] > 0
        both, only_b = in_a & in_b, ~in_a
        as_in_a = np.where(only_b[:, None], self.kinds[:, _SWAPPED], self.kinds)
        either_way = np.vstack([as_in_a, as_in_a[:, _SWAPPED]])
        observed, extreme, done = welch_p(self.kinds, self.people[None])[0], 0, 0
        while done < shuffles or (extreme < _ENOUGH_EXTREMES and done < most):
            count = min(_AT_ONCE // len(self.people) + 1, shuffles - done % shuffles)
            swapped = np.empty((count, len(self.people)), np.intp)
            swapped[:, both] = rng.binomial(self.people[both], 0.5, (count, int(both.sum())))
            swapped[:, ~both] = rng.multivariate_hypergeometric(
                self.people[~both], int(self.people[only_b].sum()), count
            )
            shuffled = welch_p(either_way, np.hstack([self.people - swapped, swapped]))
            extreme += int((shuffled <= observed * (1 + 1e-5)).sum())
            done += count
        return (extreme + 1) / (done + 1)


def contrasts(
    values: Mapping[str, Floats],
    participants: Ints,
    conditions: Mapping[str, Ints],
    *,
    seed: int = 0,
    shuffles: int = 9_999,
    most_shuffles: int = 0,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Contrast]:
    """For each of `values` and each two conditions in which it has any. NaN is no value.

    `conditions` says where each one's values stand. The interval is Student's, with a degree of freedom fewer than the
    smaller condition has participants. A test whose p is very small goes on shuffling, up to `most_shuffles` or more.
    """
    from scipy.special import stdtrit

    tests = list(itertools.product(values.items(), itertools.combinations(conditions, 2)))
    found, most_shuffles = [], max(most_shuffles, _SHUFFLES_PER_TEST * len(tests))
    for done, ((metric, z), (a, b)) in enumerate(tests):
        progress(done, len(tests))
        parts = [which[~np.isnan(z[which])] for which in (conditions[a], conditions[b])]
        if not all(map(len, parts)):
            continue
        tallies, compared = tallied(z, participants, parts), z[np.concatenate(parts)]
        means, covariance = _moments(tallies.kinds, tallies.people[None])
        (c_a, c_b), present = means[0].tolist(), tallies.kinds[:, 1::2] > 0
        counts = (tallies.people @ np.column_stack([present, present.all(1)])).tolist()
        low = high = None
        if (fewer := min(counts[:2])) > 1:
            variance = float(covariance[0] @ [1, -1] @ [1, -1])
            widest = float(max(compared.max(), 0) - min(compared.min(), 0))
            if variance > _LEAST_VARIANCE * widest**2:
                margin = float(stdtrit(fewer - 1, 0.975)) * math.sqrt(variance)
            else:  # nobody differed, but this share of all people could, and still be missed one time in twenty
                widest = max(widest, 1.0)
                margin = widest * (1 - SIGNIFICANT ** (1 / fewer))
            low, high = max(c_a - c_b - margin, -widest), min(c_a - c_b + margin, widest)
        p = 1.0
        if np.ptp(compared) >= TIE:
            p = tallies.rescaled(compared.min(), compared.max()).p(np.random.default_rng(seed), shuffles, most_shuffles)
        found.append(((metric, a, b, c_a, c_b, c_a - c_b, low, high), p, counts))
    progress(len(tests), len(tests))
    adjusted = cast(list[float], holm([p for _, p, _ in found]))
    return [Contrast(*head, p, raised, *counts) for (head, p, counts), raised in zip(found, adjusted, strict=True)]


def tallied(z: Floats, participants: Ints, parts: list[Ints]) -> Tallies:
    """`parts` says where the values of the two conditions stand."""
    everybody, who = np.unique(participants[np.concatenate(parts)], return_inverse=True)
    sides = [
        np.bincount(people, z[at], len(everybody)) + 1j * np.bincount(people, None, len(everybody))
        for people, at in zip(np.split(who, [len(parts[0])]), parts, strict=True)
    ]
    (in_a, kind_a), (in_b, kind_b) = (np.unique(side, return_inverse=True) for side in sides)
    codes, people = np.unique(kind_a * len(in_b) + kind_b, return_counts=True)
    a, b = in_a[codes // len(in_b)], in_b[codes % len(in_b)]
    return Tallies(np.column_stack([a.real, a.imag, b.real, b.imag]), people)


def welch_p(kinds: Floats, people: Ints) -> Floats:
    """For each row of `people`: Welch's test of the two conditions' means, as log-odds.

    Log-odds allow for the smaller spread of a mean near -1 or 1. Without them, a small group that happens to be
    one-sided would also seem to be measured precisely, which gives false alarms.
    """
    from scipy.special import stdtr

    means, covariance = _moments(kinds, people)
    means *= _SHRINK
    slopes = [_SHRINK, -_SHRINK] / (1 - means**2)
    covariance *= slopes[:, :, None] * slopes[:, None]
    t = np.arctanh(means) @ [1, -1] / np.sqrt(covariance.sum((1, 2)).clip(_LEAST_VARIANCE))
    own, present = covariance.diagonal(0, 1, 2).clip(_LEAST_VARIANCE), people @ (kinds[:, 1::2] > 0)
    freedom = own.sum(1) ** 2 / (own**2 / np.maximum(present - 1, 1)).sum(1)
    p: Floats = 2 * stdtr(freedom, -abs(t))
    return p


def _moments(kinds: Floats, people: Ints) -> tuple[Floats, Floats]:
    """For each row of `people`: the two conditions' means, and their covariance matrix, clustered by participant."""
    totals, present = people @ kinds, people @ (kinds[:, 1::2] > 0)
    counts = totals[:, 1::2]
    means = totals[:, ::2] / counts
    # A person moves a mean by their sum and their number of values, times these.
    slopes = np.stack([1 / counts, -means / counts], -1)
    slopes *= np.sqrt(present / np.maximum(present - 1, 1))[..., None]  # Bessel's correction
    products = (people @ (kinds[:, :, None] * kinds[:, None]).reshape(-1, 16)).reshape(-1, 2, 2, 2, 2)
    return means, np.einsum("rai,raibj,rbj->rab", slopes, products, slopes)
