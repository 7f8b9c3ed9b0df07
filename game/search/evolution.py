"""A seeded search with a fixed budget, for levels with too many plans to try them all."""

from dataclasses import dataclass

import numpy as np

from game.search.objectives import Objective, ranking, winner
from game.search.outcomes import Outcomes
from game.search.timetable import Ints, Timetable

_POPULATION = 256
_MOST_GENERATIONS = 400
_WORK = 500_000  # generations times a plan's steps times the cost of a step, which grows with the receivers
_SLOW_GENERATIONS = 40  # where each plan has to be played to be judged
_SELECT_EVERY = 10


@dataclass(frozen=True)
class _Genes:
    """For each plan (the last axis): the resources' order, who gets each resource, and when to stop."""

    order: Ints
    receiver: Ints
    length: Ints

    def __getitem__(self, index: Ints) -> "_Genes":
        return _Genes(self.order[:, index], self.receiver[:, index], self.length[index])


def random_plans(table: Timetable, count: int, seed: int, *, complete: bool) -> Outcomes:
    """Each delivery is drawn evenly, and so is the length. That is not an even draw from all plans."""
    return _played(table, _random_genes(table, count, np.random.default_rng(seed), complete))


def evolve(table: Timetable, objective: Objective, seed: int, *, complete: bool) -> Outcomes:
    """The best plan found by many hill-climbers, of whom the worse half now and then starts from the better."""
    rng = np.random.default_rng(seed)
    genes = _random_genes(table, _POPULATION, rng, complete)
    _start_one_at_neediest_first(table, genes)
    keys = objective.keys(_played(table, genes))
    steps = max(table.most_deliveries(), 1)
    generations = min(max(_WORK // (steps * (len(table.opening) + 30)), 3), _MOST_GENERATIONS)
    if objective.is_slow:
        generations = max(min(generations, _SLOW_GENERATIONS * 12 // max(steps, 12)), 1)
    everyone = np.arange(_POPULATION)
    for generation in range(1, generations + 1):
        mutants = _mutated(table, genes, rng, complete)
        keys = np.hstack([objective.keys(_played(table, mutants)), keys])  # first, so that a mutant wins a tie
        rank = np.argsort(ranking(keys))
        kept = np.where(rank[:_POPULATION] < rank[_POPULATION:], everyone, everyone + _POPULATION)
        if generation % _SELECT_EVERY == 0:
            kept = np.repeat(kept[np.argsort(rank[kept])][: _POPULATION // 2], 2)
        both = _Genes(
            *(np.concatenate(pair, -1) for pair in zip(vars(mutants).values(), vars(genes).values(), strict=True))
        )
        genes, keys = both[kept], keys[:, kept]
    return _played(table, genes[np.array([winner(keys)])])


def _random_genes(table: Timetable, count: int, rng: "np.random.Generator", complete: bool) -> _Genes:
    resources, receivers = table.carry.shape
    order = rng.permuted(np.repeat(np.arange(resources)[:, None], count, 1), axis=0)
    length = np.full(count, resources) if complete else rng.integers(table.most_deliveries() + 1, size=count)
    return _Genes(order, rng.integers(receivers, size=(resources, count)), length)


def _start_one_at_neediest_first(table: Timetable, genes: _Genes) -> None:
    genes.order[:, 0] = np.argsort(-table.values, kind="stable")
    genes.length[0] = len(table.values)
    plan = Outcomes.at_the_start(table)
    for resource in genes.order[: table.most_deliveries(), :1]:
        genes.receiver[resource, 0] = neediest = plan.satisfaction.round(9).argmin(0)
        plan = plan.after(resource, neediest)


def _played(table: Timetable, genes: _Genes) -> Outcomes:
    """A delivery that does not fit goes to the nearest receiver, or is skipped. So no plan stops early by chance."""
    plans, nearest = Outcomes.at_the_start(table, len(genes.length)), table.carry.argmin(1)
    everyone = np.arange(len(plans))
    for step, resource in enumerate(genes.order):
        time_left = table.limit - plans.tick
        active = (table.quickest[plans.place, resource] <= time_left) & (step < genes.length)
        if active.any():
            receiver = genes.receiver[resource, everyone]
            receiver = np.where(plans.ticks_for(resource, receiver) <= time_left, receiver, nearest[resource])
            plans = plans.after(resource, receiver, active)
    return plans


def _mutated(table: Timetable, genes: _Genes, rng: "np.random.Generator", complete: bool) -> _Genes:
    """Any of: two resources swap places, two swap receivers, one gets a new receiver, the length changes."""
    (resources, receivers), everyone = table.carry.shape, np.arange(len(genes.length))
    order, receiver, length = genes.order.copy(), genes.receiver.copy(), genes.length
    early = rng.integers(max(table.most_deliveries(), 1), size=len(everyone))  # a step that may be reached
    other = rng.integers(resources, size=len(everyone))
    reorder, exchange, reassign, resize = rng.random((4, len(everyone))) < np.array([[0.45], [0.4], [0.5], [0.2]])
    one, two = order[early, everyone], order[other, everyone]
    order[early[reorder], reorder], order[other[reorder], reorder] = two[reorder], one[reorder]
    first, second = receiver[one, everyone], receiver[two, everyone]
    receiver[one[exchange], exchange], receiver[two[exchange], exchange] = second[exchange], first[exchange]
    receiver[order[early, everyone][reassign], reassign] = rng.integers(receivers, size=reassign.sum())
    if not complete:
        length = np.clip(length + resize * rng.choice([-1, 1], len(everyone)), 0, resources)
    return _Genes(order, receiver, length)
