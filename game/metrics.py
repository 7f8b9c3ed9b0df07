"""The fairness metrics of Grappiolo, Martínez and Yannakakis, on arrays. Higher is fairer, from 0 to 1.

The last axis runs over the receivers, and any axes before it over allocations. Nothing is checked here.
"""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TIE = 1e-9
"""Differences under this are ties, everywhere."""


def sd(satisfaction: Floats) -> Floats:
    """One less the population standard deviation (Equation 4)."""
    count = satisfaction.shape[-1]
    deviations = satisfaction - satisfaction.sum(-1, keepdims=True) / count
    return _within_bounds(1 - np.sqrt((deviations * deviations).sum(-1) / count))


def nh(satisfaction: Floats) -> Floats:
    """Normalised entropy of the shares (Equation 5), with 0·log 0 = 0."""
    shares = _shares(satisfaction)
    entropy = -(shares * np.log(shares + (shares == 0))).sum(-1)
    return _within_bounds(entropy / np.log(shares.shape[-1]))


def gc(satisfaction: Floats) -> Floats:
    """One less the Gini coefficient (Equations 8 and 9), which the paper scales by n/(n-1) to reach 1."""
    count = satisfaction.shape[-1]
    weighted = (np.sort(_shares(satisfaction)) * np.arange(count, 0, -1)).sum(-1)
    return _within_bounds(1 - (count + 1 - 2 * weighted) / (count - 1))


def fi(satisfaction: Floats) -> Floats:
    """Jain's fairness index (Equation 10)."""
    shares = _shares(satisfaction)
    return _within_bounds(1 / (shares.shape[-1] * (shares * shares).sum(-1)))


def tgb(states: Floats, groups: Sequence[Hashable]) -> Floats:
    """Temporal group-based fairness (Equation 14), from the state just after each delivery (axis -2).

    The gap is the highest group mean less the lowest. Without a delivery the result is 0.
    """
    if not states.shape[-2]:
        return np.zeros(states.shape[:-2])
    return _within_bounds(1 - group_gap(states, groups).sum(-1) / states.shape[-2])


def group_gap(satisfaction: Floats, groups: Sequence[Hashable]) -> Floats:
    """The highest group mean less the lowest (Equation 12, for any number of groups)."""
    members = np.array([[group == one for one in dict.fromkeys(groups)] for group in groups])
    means = satisfaction @ members / members.sum(0)
    gap: Floats = means.max(-1) - means.min(-1)
    return gap


def _shares(satisfaction: Floats) -> Floats:
    """Each receiver's part of the total (Equation 6). Where all have nothing, the parts are equal."""
    amounts = satisfaction + (satisfaction.sum(-1, keepdims=True) == 0)
    shares: Floats = amounts / amounts.sum(-1, keepdims=True)
    return shares


def _within_bounds(score: Floats) -> Floats:
    """Rounding error can leave a score just outside [0, 1], or at -0.0."""
    return np.minimum(np.maximum(score, 0.0), 1.0) + 0.0
