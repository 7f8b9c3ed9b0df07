"""The best plan where the order cannot matter: nothing decays, and the score is of the end state.

Every plan then ends as some allocation does. So the best allocation is the best plan, if there is time to deliver it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from game.bundles import Ints, heaps_of
from game.search import subsets
from game.search.budget import Budget
from game.search.exhaustive import CELLS_AT_ONCE
from game.search.objectives import PLAYED_AT_ONCE, Leader, Objective, winner
from game.search.outcomes import Outcomes
from game.search.timetable import Timetable
from game.splits import Indices, Splits

_FEW = 300_000  # allocations. Trying this many is as quick as `subsets`, and ties then follow the level's order


def best_allocations(
    table: Timetable, objectives: Sequence[Objective], complete: bool, budget: Budget, report: Callable[[float], None]
) -> dict[Objective, Ints]:
    """The moves of the best plan for each objective. It leaves out those where no allocation is proved best."""
    resources = len(table.worth)
    if not objectives or table.decays or table.most_deliveries() < resources:
        return {}
    found = _search(table, objectives, 0 if complete else resources, budget, report)
    found = {objective: moves for objective, moves in found.items() if fit_in_time(ends_of(table, moves[:, None]))}
    if complete and (spare := resources - table.fewest_deliveries()):
        # A slow plan may run out of time, and so be complete although it keeps something back.
        rivals = _search(table, list(found), spare, budget, report)
        pairs = {objective: np.column_stack([found[objective], rivals[objective]]) for objective in rivals}
        return {o: found[o] for o, both in pairs.items() if not winner(o.keys(ends_of(table, both)))}
    return found


def _search(
    table: Timetable, objectives: Sequence[Objective], spare: int, budget: Budget, report: Callable[[float], None]
) -> dict[Objective, Ints]:
    """The best allocation, whatever time it takes. It is no worse than any that keeps up to `spare` resources back."""
    resources, receivers = table.worth.shape
    splits = Splits(heaps_of(table.level), receivers + 1 if spare else receivers)
    count = splits.count
    to_try = [objective for objective in objectives if budget.covers(count, table, objective.score, resources)]
    to_build = [o for o in objectives if subsets.can_find(table, o, budget) and (count > _FEW or o not in to_try)]
    found: dict[Objective, Ints] = {}

    def under_way(share: float, at_once: int = 1) -> None:
        report((len(found) + share * at_once) / len(objectives))

    for objective in to_build:
        found[objective] = moves_of(table, subsets.best_owners(table, objective, spare > 0, under_way)[:, None])[:, 0]
    leaders = [Leader(objective) for objective in to_try if objective not in found]
    may_overrun = table.fewest_deliveries() < resources
    played = any(leader.objective.is_slow for leader in leaders)
    at_once = PLAYED_AT_ONCE if played else max(CELLS_AT_ONCE // (resources + receivers), 2_000)
    for start in range(0, count if leaders else 0, at_once):
        moves = moves_of(table, splits.numbered(np.arange(start, min(start + at_once, count))).T)
        kept_back = (moves < 0).sum(0)
        if (allowed := kept_back <= spare).any():
            plans = ends_of(table, moves[:, allowed])
            if played and may_overrun and not fit_in_time(plans):  # it would be played only in part
                leaders = [leader for leader in leaders if not leader.objective.is_slow]
            shortest_and_first = np.vstack([kept_back[allowed], -(plans.moves % (table.worth.size + 1))])
            for leader in leaders:
                leader.meet(plans, shortest_and_first)
        under_way(start / count, len(leaders))
    return found | {leader.objective: leader.moves for leader in leaders}


def moves_of(table: Timetable, owners: Indices) -> Ints:
    """Plans from owners (resources, allocations). One past the last receiver means nobody.

    The resources are delivered as they arrive, then in the level's order.
    """
    order = np.argsort(table.arrives, kind="stable")
    owners = owners[order]
    return np.where(owners == len(table.opening), -1, order[:, None] * len(table.opening) + owners)


def ends_of(table: Timetable, moves: Ints) -> Outcomes:
    """The end states of these plans. Their clocks stay at 0, since a score of the end state never reads them."""
    receivers, count = len(table.opening), moves.shape[1]
    bundles, worths = moves % receivers * count + np.arange(count), np.append(table.worth, 0).take(moves)
    given = np.bincount(bundles.ravel(), worths.ravel(), receivers * count).reshape(receivers, count)
    offered, zeros = table.opening[:, None] + given, np.zeros(count, np.int64)
    satisfaction = np.minimum(offered, 1)
    return Outcomes(table, moves, satisfaction, zeros, zeros, (offered - satisfaction).sum(0), {})


def fit_in_time(plans: Outcomes) -> bool:
    return bool((plans.replayed().tick <= plans.table.limit).all())
