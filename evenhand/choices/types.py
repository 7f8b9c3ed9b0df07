"""A person's type: the principle that they are nearest to, over several levels."""

import functools
import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from game.allocation import Allocation
from game.metrics import TIE
from game.principles import Nearest, Principle


class Basis(NamedTuple):
    """What a type rests on: levels, by their place, and the principles that they all offer."""

    levels: tuple[int, ...]
    shared: tuple[str, ...]


class Type(NamedTuple):
    nearest: Nearest
    """Its distance is the mean over the levels."""
    basis: Basis
    misfit: bool
    """On half of the levels or more, a principle that they do not share is nearer than all that they share."""


def types_of(
    played: Mapping[str, Sequence[tuple[int, Allocation]]], principles: Sequence[Sequence[Principle]]
) -> dict[str, Type]:
    """`principles` are those of each level. `played` has each person's levels, by their place in it, and allocations.

    The type is the shared principle that is nearest on most levels. The mean distance breaks ties.
    """
    offered = [{principle.name: principle for principle in some} for some in principles]
    names = list(dict.fromkeys(itertools.chain(*offered)))

    @functools.cache
    def basis_of(levels: tuple[int, ...]) -> Basis:
        """The most of these levels that share two principles or more."""
        options = []
        for one, other in itertools.combinations(names, 2):
            some = tuple(level for level in levels if one in offered[level] and other in offered[level])
            options.append(Basis(some, tuple(name for name in names if all(name in offered[k] for k in some))))
        return max(options, key=lambda basis: (len(basis.levels), len(basis.shared)), default=Basis((), ()))

    @functools.cache
    def distance(level: int, allocation: Allocation, name: str) -> float:
        return offered[level][name].distance(allocation)

    @functools.cache
    def type_of(runs: tuple[tuple[int, Allocation], ...]) -> Type | None:
        chosen = dict(runs)
        levels, shared = basis = basis_of(tuple(chosen))
        if len(levels) < 2:
            return None
        table = [{name: distance(level, chosen[level], name) for name in shared} for level in levels]
        wins = Counter(name for row in table for name in shared if row[name] < min(row.values()) + TIE)
        means = {name: fmean(row[name] for row in table) for name in shared if wins[name] == max(wins.values())}
        least = min(means.values())
        nearest = Nearest(tuple(name for name, mean in means.items() if mean < least + TIE), least)
        outside = sum(
            any(distance(level, chosen[level], name) < min(row.values()) - TIE for name in offered[level])
            for level, row in zip(levels, table, strict=True)
        )
        return Type(nearest, basis, 2 * outside >= len(levels))

    return {who: found for who, runs in played.items() if (found := type_of(tuple(runs)))}
