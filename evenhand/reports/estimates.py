"""How sure a figure is: Student's and Wilson's intervals, and Holm's correction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean

import numpy as np

from game.metrics import TIE, Floats

SIGNIFICANT = 0.05
LARGEST = 1e100  # of a figure that can be squared, summed and plotted
UNBOUNDED = -math.inf, math.inf
CUT_SHORT = "An interval written with + and - is cut off at the end of its scale."


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float | None
    """Half the width of the 95% interval, before it is cut off at the bounds. None from a single observation."""
    bounds: tuple[float, float] = UNBOUNDED
    decimals: int = 3

    @property
    def low(self) -> float | None:
        return None if self.margin is None else min(max(self.mean - self.margin, float(self.bounds[0])), self.mean)

    @property
    def high(self) -> float | None:
        return None if self.margin is None else max(min(self.mean + self.margin, float(self.bounds[1])), self.mean)

    def __str__(self) -> str:
        return with_interval(self.mean, self.low, self.high, self.decimals)


@dataclass(frozen=True)
class Share:
    """So many `of` so many, with Wilson's 95% interval."""

    count: int
    of: int

    @property
    def value(self) -> float:
        return self.count / self.of if self.of else 0.0

    @property
    def low(self) -> float:
        if not self.count:
            return 0.0
        z, others = NormalDist().inv_cdf(0.975), self.of - self.count
        return (self.count + z * z / 2 - z * math.sqrt(self.count * others / self.of + z * z / 4)) / (self.of + z * z)

    @property
    def high(self) -> float:
        return 1 - Share(self.of - self.count, self.of).low


def with_interval(mean: float, low: float | None, high: float | None, decimals: int = 3) -> str:
    """Such as "0.760 ±0.057", or "0.950 +0.050 -0.100" where the interval is cut off."""
    form = f"z.{decimals}f" if abs(mean) < 1e9 else f".{decimals}e"
    if low is None or high is None:
        return f"{mean:{form}}"
    up, down = f"{high - mean:{form}}", f"{mean - low:{form}}"
    if up == down or abs(high + low - 2 * mean) < TIE:
        return f"{mean:{form}} ±{up}"
    return f"{mean:{form}} +{up} -{down}"


def estimate_of(samples: Sequence[Floats], bounds: tuple[float, float] = UNBOUNDED) -> Estimate:
    """The mean of the samples' means. The smallest sample sets the degrees of freedom, which is the cautious choice."""
    from scipy.special import stdtrit

    mean, smallest = fmean(map(fmean, samples)), min(map(len, samples))
    if smallest < 2:
        return Estimate(mean, None, bounds)
    error = math.sqrt(sum(np.var(sample, ddof=1) / len(sample) for sample in samples)) / len(samples)
    return Estimate(mean, float(stdtrit(smallest - 1, 0.975) * error), bounds)


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """Each p, raised to allow for the number of tests. None is no test, and stays None."""
    tests = sorted((p, place) for place, p in enumerate(ps) if p is not None)
    raised: list[float | None] = [None] * len(ps)
    highest = 0.0
    for rank, (p, place) in enumerate(tests):
        raised[place] = highest = max(highest, min(p * (len(tests) - rank), 1.0))
    return raised
