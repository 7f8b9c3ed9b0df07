"""Every plan that fits in the time."""

from collections.abc import Iterator

import numpy as np

from game.search.outcomes import Outcomes
from game.search.timetable import Timetable

_CELLS_AT_ONCE = 120_000  # satisfactions in a batch: small enough to stay in the processor's cache


def all_plans(table: Timetable, *, complete: bool) -> Iterator[Outcomes]:
    """In batches, depth first. With `complete`, only those that do not stop while another delivery would fit."""
    return _from(Outcomes.at_the_start(table), complete)


def _from(plans: Outcomes, complete: bool) -> Iterator[Outcomes]:
    table = plans.table
    resources, receivers = table.carry.shape
    if len(plans.moves) == resources:
        yield plans
        return
    fitting = plans.left().T & (table.quickest[plans.place] <= (table.limit - plans.tick)[:, None])
    if not complete:
        yield plans
    elif (stuck := np.flatnonzero(~fitting.any(1))).size:
        yield plans[stuck]
    parents, choices = np.nonzero(fitting)
    at_once = max(1, _CELLS_AT_ONCE // receivers**2)
    for start in range(0, len(parents), at_once):
        parent, resource = (np.repeat(part[start : start + at_once], receivers) for part in (parents, choices))
        longer = plans[parent].after(resource, np.tile(np.arange(receivers), len(parent) // receivers))
        in_time = longer.tick <= table.limit
        yield from _from(longer if in_time.all() else longer[in_time], complete)
