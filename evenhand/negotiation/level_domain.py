"""A level with two groups as a domain, and a deal on it as a plan."""

import functools
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from evenhand.negotiation.domains import Domain, spelt_out
from evenhand.negotiation.frontier import Frontier, undominated
from evenhand.negotiation.profiles import Bids, ListedProfile
from game.metrics import TIE, Floats
from game.splits import Splits
from game.strategies import Step
from levels.level import Level
from levels.stock import heaped
from levels.userfiles.errors import InputError

MOST_BIDS = 1_000_000
_MOST_CHOICES = 30_000_000  # bids times resources, which bounds the memory


@dataclass(frozen=True, eq=False)
class LevelDomain(Domain):
    level: Level
    opening: Floats
    """Each group's mean satisfaction without a deal."""
    best_gains: Floats
    bids: Bids
    """One for each pair of utilities."""
    splits: Splits
    stand_ins: Bids
    """For each of the splits, the row of `bids` that has the same utilities."""

    @functools.cached_property
    def frontier(self) -> Frontier:
        utilities = self.utilities(self.bids)
        kept = undominated(utilities)
        return Frontier(utilities[kept], self.bids[kept])

    def reported(self, seen: Floats) -> Floats:
        return np.minimum(self.opening + seen * self.best_gains, 1)

    def standing(self, bid: Bids) -> Bids:
        standing: Bids = self.bids[self.stand_ins[self.splits.cells(bid)]]
        return standing


def obstacle_in(level: Level) -> str | None:
    """Why a level cannot be negotiated over, if it cannot."""
    if len(level.groups) != 2:
        return f"a negotiation needs two groups, and {level.name} has {len(level.groups)}. Choose a level with two."
    if len(set(level.decays.values())) > 1:
        return (
            f"the receivers of {level.name} differ in decay, so what a deal is worth depends on when it is delivered, "
            "and a bid says only who gets what. Remove the receivers' own decay."
        )
    splits = _splits_of(level)
    ways = splits.count
    if ways > MOST_BIDS:
        return (
            f"{level.name} has {_as_powers(splits.shape)} ways to give out its resources, and the limit for a "
            f"negotiation is {MOST_BIDS:,} bids. Use fewer receivers or resources, or give equal resources one kind."
        )
    if ways * splits.resources > _MOST_CHOICES:
        return (
            f"{level.name} has {ways:,} bids of {splits.resources:,} resources each, and the limit for a negotiation "
            f"is {_MOST_CHOICES:,} for the two multiplied. Use fewer resources."
        )
    return None


@functools.lru_cache(maxsize=4)
def domain_of(level: Level) -> Domain:
    """Each resource is an issue whose values are the receivers. The first group is the first side."""
    if obstacle := obstacle_in(level):
        raise InputError(obstacle)
    splits, weights = _splits_of(level), group_weights(level)
    shape = splits.shape
    gains, least, squares = np.zeros((2, *shape)), np.ones(shape), np.zeros(shape)
    for index, (receiver, worths) in enumerate(zip(level.receivers, level.worths, strict=True)):
        satisfaction = np.minimum(receiver.satisfaction + splits.worth_to(index, worths), 1)
        gains[level.groups.index(receiver.group)] += (satisfaction - receiver.satisfaction) * weights[index].max()
        np.minimum(least, satisfaction, out=least)
        squares += satisfaction**2 / splits.owners
    # Among equal utilities the higher minimum stands, and then the more even spread.
    preferred = _ranks(1 - least, squares).argsort(kind="stable")
    _, firsts, rows = np.unique(_ranks(*gains)[preferred], return_index=True, return_inverse=True)
    bids = np.ascontiguousarray(splits.numbered(preferred[firsts]))
    stand_ins = np.empty(len(rows), np.int32)
    stand_ins[preferred] = rows
    best_gains = np.array([gain.take(preferred[firsts]).max() for gain in gains])
    sizes = (splits.owners,) * splits.resources
    first, second = (
        ListedProfile(gain / max(best, TIE), bids, sizes, splits.cells)
        for gain, best in zip(gains, best_gains, strict=True)
    )
    receivers = tuple(receiver.name for receiver in level.receivers)
    return LevelDomain(
        level.name,
        (level.groups[0], level.groups[1]),
        {resource.name: receivers for resource in level.resources},
        (first, second),
        level,
        np.array([receiver.satisfaction for receiver in level.receivers]) @ weights,
        best_gains,
        bids,
        splits,
        stand_ins.reshape(shape),
    )


def group_weights(level: Level) -> Floats:
    """The matrix that turns the receivers' satisfactions into the groups' means."""
    members = np.array([[receiver.group == group for group in level.groups] for receiver in level.receivers])
    weights: Floats = members / members.sum(0)
    return weights


def plan_of(deal: Bids, level: Level) -> list[Step]:
    """In the order of arrival, and then the one worth most to its receiver first."""
    owners = spelt_out(deal, domain_of(level).issues)
    pairs = [(resource, str(owners[resource.name])) for resource in level.resources]
    pairs.sort(key=lambda pair: (pair[0].arrives, -level.worth(*pair)))
    return [Step(resource.name, receiver) for resource, receiver in pairs]


def _splits_of(level: Level) -> Splits:
    """Resources count as equal here if they have a kind, the same worths and the same time of arrival."""
    pairs = enumerate(zip(level.resources, zip(*level.worths, strict=True), strict=True))
    heaps = heaped((one.kind, one.arrives, worths) if one.kind else index for index, (one, worths) in pairs)
    return Splits(heaps, len(level.receivers))


def _as_powers(factors: tuple[int, ...]) -> str:
    if max(factors) > MOST_BIDS:
        return f"over 10^{math.floor(math.log10(math.prod(factors) - 1))}"
    return " * ".join(f"{base}^{power}".removesuffix("^1") for base, power in Counter(factors).items())


def _ranks(major: Floats, minor: Floats) -> Bids:
    """Pairs of numbers in [0, 1] as integers that sort alike, and that rounding error does not tell apart."""
    high, low = (np.rint(part.ravel() / TIE).astype(np.int64) for part in (major, minor))
    return high << 31 | low
