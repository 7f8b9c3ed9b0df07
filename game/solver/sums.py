"""The allocations with the greatest sums: of the satisfactions, of their logarithms, and of the worths."""

import math
from typing import NamedTuple

import numpy as np

from game.bundles import Ints
from game.metrics import Floats
from game.solver.market import Market

_GAIN = 10_000  # for a satisfaction or a logarithm of 1. The solver stops at a gap of 1e-6 in its own units
_TIE_GAIN = 0.005  # for a satisfaction of 1, where it only breaks ties. It moves a Nash welfare by less than 1e-6
_FAINTEST = 1e-4  # points. Below this the logarithm is too steep for the solver


class Best(NamedTuple):
    taken: Ints | None
    bound: float
    """Infinite if none is known."""
    is_finished: bool = False
    """The solver did not run out of nodes."""


def greatest_mean(market: Market, opening: Floats, needs: Floats, nodes: int) -> Best:
    """Among the allocations in which everybody has the points that they need."""
    programme, taken = market.shared_out()
    room = ((1 - opening) * market.scale).round(7)
    gained = programme.variables(room, gain=_GAIN / market.scale, whole=market.is_whole & (room % 1 == 0))
    programme.limit((taken, np.minimum(market.points, room[:, None])), (gained[:, None], -1), least=0)
    programme.limit((taken, market.points), least=needs)
    answer = programme.solve(nodes)
    if answer.values is None:
        return Best(None, math.inf)
    return Best(answer.whole(taken), (opening.sum() + answer.bound / _GAIN) / len(opening))


def most_served(market: Market, opening: Floats) -> int:
    """How many receivers can end above 0 together."""
    from scipy.optimize import linear_sum_assignment

    helps = np.repeat(market.worths[opening == 0] > 0, market.counts, axis=1)
    return int(np.count_nonzero(opening) + helps[linear_sum_assignment(helps, maximize=True)].sum())


def greatest_product(market: Market, opening: Floats, likely: Floats) -> Best:
    """As many as possible end above 0, and the bound is on the geometric mean of their satisfactions.

    Straight lines stand in for the logarithm, and never lie below it. They fit it most closely around the `likely`
    satisfactions, (guesses, receivers). So the bound holds in any case, and a better guess makes it tighter.
    """
    start, cap, count = opening * market.scale, market.scale, most_served(market, opening)
    lowest = np.where(opening > 0, start, np.where(market.points > 0, market.points, cap[:, None]).min(1))
    if not count or lowest.min() < _FAINTEST:
        return Best(None, math.inf)
    programme, taken = market.shared_out()
    at_lowest = _GAIN * np.log(lowest / cap) + _TIE_GAIN * lowest / cap
    served = programme.variables(np.ones(len(opening)), gain=at_lowest)
    programme.limit((served[None], 1), least=count, most=count)
    programme.limit((served[:, None], 1), least=opening > 0)
    for i in range(len(opening)):
        lengths, slopes = _logarithm(lowest[i], cap[i], likely[:, i] * cap[i], market.is_whole[i])
        pieces = programme.variables(lengths[None], gain=_GAIN * slopes + _TIE_GAIN / cap[i], whole=False)
        is_served = served[None, i : i + 1]
        programme.limit((taken[None, i], market.points[i]), (pieces, -1), (is_served, -lowest[i]), least=-start[i])
        programme.limit((pieces, 1), (is_served, lowest[i] - cap[i]), most=0)
    answer = programme.solve(market.nodes)
    if answer.values is None:
        return Best(None, math.inf)
    return Best(answer.whole(taken), math.exp(answer.bound / _GAIN / count), answer.is_finished)


def _logarithm(lowest: float, cap: float, likely: Floats, is_whole: bool) -> tuple[Floats, Floats]:
    """The lengths and slopes of a broken line from `lowest` to `cap`. It is made of chords between near neighbours."""
    near = np.outer(likely, np.exp(np.arange(-150, 151) * 0.004))
    knots = np.append(np.geomspace(lowest, cap, 60), near)
    if is_whole:
        knots = lowest + np.unique(np.floor(knots - lowest + 1e-6))
    else:
        knots = lowest * np.exp(np.unique(np.log(np.maximum(knots / lowest, 1)).round(4)))
    knots = knots[(knots >= lowest) & (knots < cap - 1e-6)]
    if not knots.size:
        return knots, knots
    widths = np.minimum(1 if is_whole else knots * 1e-5, cap - knots)
    slopes = np.log1p(widths / knots) / widths
    crossings = knots[:-1] + (np.diff(np.log(knots)) - slopes[1:] * np.diff(knots)) / -np.diff(slopes)
    return np.diff([lowest, *np.clip(crossings, knots[:-1], knots[1:]), cap]), slopes


def greatest_total(market: Market, own: Floats) -> Best:
    """Of the bundles' worths to their owners, among the allocations in which nobody has less than `own`."""
    programme, taken = market.shared_out(gain=_GAIN * market.worths)
    programme.limit((taken, market.points), least=market.points_for(own))
    answer = programme.solve(market.nodes)
    return Best(None, math.inf) if answer.values is None else Best(answer.whole(taken), answer.bound / _GAIN)
