"""A person's type: the principle that they are nearest to, over several levels."""

import functools
import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from game.allocation import Allocation
from game.metrics import TIE
from game.principles import Nearest, Principle


def types_of(
    played: Mapping[str, Sequence[tuple[int, Allocation]]], principles: Sequence[Sequence[Principle]]
) -> dict[str, Nearest]:
    """`principles` are those of each level. `played` has each person's levels, by their place in it, and allocations.

    The type is the shared principle that is nearest on most levels. The mean distance breaks ties.
    """
    offered = [{principle.name: principle for principle in some} for some in principles]

    @functools.cache
    def sharing(levels: tuple[int, ...]) -> tuple[Sequence[int], list[str]]:
        """The most of these levels that share two principles or more, and those principles."""
        pairs: dict[tuple[str, str], list[int]] = {}
        for level in levels:
            for pair in itertools.combinations(sorted(offered[level]), 2):
                pairs.setdefault(pair, []).append(level)
        options = [
            (some, [n for n in offered[some[0]] if all(n in offered[k] for k in some)]) for some in pairs.values()
        ]
        return max(options, key=lambda option: (len(option[0]), len(option[1])), default=([], []))

    @functools.cache
    def distance(level: int, allocation: Allocation, name: str) -> float:
        return offered[level][name].distance(allocation)

    @functools.cache
    def type_of(runs: tuple[tuple[int, Allocation], ...]) -> Nearest | None:
        chosen = dict(runs)
        levels, shared = sharing(tuple(chosen))
        if len(levels) < 2:
            return None
        table = [{name: distance(level, chosen[level], name) for name in shared} for level in levels]
        wins = Counter(name for row in table for name in shared if row[name] < min(row.values()) + TIE)
        means = {name: fmean(row[name] for row in table) for name in shared if wins[name] == max(wins.values())}
        least = min(means.values())
        return Nearest(tuple(name for name, mean in means.items() if mean < least + TIE), least)

    return {who: found for who, runs in played.items() if (found := type_of(tuple(runs)))}
