"""The scores of fair division: envy and fair shares. They use the worth of bundles, with no cap and no decay."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from game.bundles import Ints, worths_of
from game.metrics import TIE, Floats
from game.run import Run
from game.scores import pareto
from game.scores.maximin import maximin_shares, not_proved
from game.scores.record import Parts, Score
from levels.level import Level


class _Allocations:
    """Who got what, from moves as `Outcomes` has them."""

    def __init__(self, level: Level, moves: Ints) -> None:
        self.level, self._moves = level, moves
        self._worths = np.vstack([worths_of(level), np.zeros(len(level.receivers))])  # a move of -1 is worth nothing
        self._resources, receivers = np.divmod(moves.ravel(), len(level.receivers))
        self.shape = len(level.receivers), moves.shape[1]
        self._bundles = (receivers.reshape(moves.shape) * self.shape[1] + np.arange(self.shape[1])).ravel()

    @classmethod
    def of(cls, run: Run) -> "_Allocations":
        resources = {resource.name: index for index, resource in enumerate(run.level.resources)}
        receivers = {receiver.name: index for index, receiver in enumerate(run.level.receivers)}
        moves = [resources[given.resource] * len(receivers) + receivers[given.receiver] for given in run.deliveries]
        return cls(run.level, np.array(moves, np.int64)[:, None])

    def views(self) -> Iterator[Floats]:
        """For each receiver in turn, what each delivery is worth to them."""
        return (worths.take(self._resources) for worths in self._worths.T)

    def own(self) -> Floats:
        """What each receiver's bundle is worth to them."""
        return self.totals(self._worths.take(self._moves.ravel()))

    def totals(self, worths: Floats) -> Floats:
        """(receivers, allocations): the sum for each bundle, of one number for each delivery."""
        return np.bincount(self._bundles, worths, math.prod(self.shape)).astype(float, copy=False).reshape(self.shape)

    def largest(self, worths: Floats) -> Floats:
        return self._extreme(np.maximum, worths, 0.0)

    def least_above_zero(self, worths: Floats) -> Floats:
        """Infinite where a bundle is worth nothing."""
        return self._extreme(np.minimum, np.where(worths > 0, worths, np.inf), np.inf)

    def _extreme(self, which: np.ufunc, worths: Floats, otherwise: float) -> Floats:
        found = np.full(math.prod(self.shape), otherwise)
        which.at(found, self._bundles, worths)
        return found.reshape(self.shape)


def views_of(run: Run) -> Floats:
    """(judges, owners): what each receiver's bundle is worth to each receiver, in the level's order."""
    given = _Allocations.of(run)
    return np.hstack([*map(given.totals, given.views())]).T


def _envy(given: _Allocations) -> Floats:
    most = np.zeros(given.shape[1])
    for judge, totals in enumerate(map(given.totals, given.views())):
        most = np.maximum(most, totals.max(0) - totals[judge])
    return np.where(most < TIE, 0.0, most)


def _free_of_envy(taken_away: Callable[[_Allocations, Floats], Floats], given: _Allocations) -> Floats:
    """The share of ordered pairs in which the first does not envy the second, once a resource is taken away."""
    receivers, count = given.shape
    envious = np.zeros(count)
    for judge, worths in enumerate(given.views()):
        totals = given.totals(worths)
        envious += (totals - taken_away(given, worths) >= totals[judge] + TIE).sum(0)
    return 1 - envious / (receivers * (receivers - 1))


def proportional_shares(level: Level) -> Floats:
    """For each receiver, an n-th of what all the resources are worth to them."""
    shares: Floats = worths_of(level).sum(0) / len(level.receivers)
    return shares


def _of_allocation(name: str, meaning: str, formula: Callable[[_Allocations], Floats]) -> Score:
    return Score(
        name,
        meaning,
        lambda run: float(formula(_Allocations.of(run))[0]),
        lambda plans: formula(_Allocations(plans.table.level, plans.moves)),
        bounds=(0, 1),
        end_state=True,
    )


def _of_envy(name: str, meaning: str, formula: Callable[[_Allocations], Floats]) -> Score:
    return replace(_of_allocation(name, meaning, formula), pairwise=True)


def _of_shares(name: str, meaning: str, shares_of: Callable[[Level], Floats]) -> Score:
    def met(level: Level, worths: Floats) -> list[Floats]:
        shares = shares_of(level)
        return [np.where(worths > shares - TIE, 1.0, worths / np.maximum(shares, TIE))]

    score = _of_allocation(name, meaning, lambda given: met(given.level, given.own().T)[0].min(1))
    return replace(score, parts=Parts("least", met))


def _pareto(run: Run) -> float | None:
    level, given = run.level, {delivery.resource: delivery.receiver for delivery in run.deliveries}
    places: dict[str | None, int] = {receiver.name: index for index, receiver in enumerate(level.receivers)}
    owners = tuple(places.get(given.get(resource.name), len(places)) for resource in level.resources)
    optimal = None if pareto.too_large(level) else pareto.is_optimal(level, owners)
    return None if optimal is None else float(optimal)


_MMS = _of_shares("mms", "least part of a maximin share that anybody got", maximin_shares)

SCORES = (
    replace(
        _of_envy("envy", "the greatest envy of another's bundle", _envy),
        lower_is_better=True,
        bounds=(0, math.inf),
    ),
    _of_envy("ef1", "share of pairs free of envy up to one resource", partial(_free_of_envy, _Allocations.largest)),
    _of_envy(
        "efx",
        "share of pairs free of envy up to any resource of positive worth (EFX+)",
        partial(_free_of_envy, _Allocations.least_above_zero),
    ),
    _of_shares("proportional", "least part of an equal share that anybody got", proportional_shares),
    replace(_MMS, of=lambda run: None if not_proved(run.level) else _MMS.of(run), obstacle_in=not_proved),
    Score(
        "pareto",
        "1 if nobody can gain unless another loses",
        _pareto,
        bounds=(0, 1),
        obstacle_in=pareto.too_large,
        end_state=True,
    ),
)
