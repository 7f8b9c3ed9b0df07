"""Where the order cannot matter. test_best.py holds these paths to every ordered plan; here the levels are larger."""

import dataclasses
import functools
import itertools

import numpy as np
import pytest
from brute_force import all_runs, greatest, merit, plan_in, played, small_level

import evenhand
from evenhand import Level
from game.scores import SCORES
from game.scores.welfare import LEXIMIN
from game.search import allocations, subsets
from game.search.best import best_plans
from game.search.objectives import Objective

OF_THE_END = {name: score for name, score in SCORES.items() if score.end_state} | {"leximin": LEXIMIN}
WITH_PARTS = {name: score for name, score in OF_THE_END.items() if score.parts}


@pytest.fixture(params=["all allocations", "subsets"])
def scores(request, monkeypatch):
    if request.param == "all allocations":
        return OF_THE_END
    monkeypatch.setattr(allocations, "_FEW", 0)
    monkeypatch.setattr(subsets, "_SPLITS_AT_ONCE", 20)
    return WITH_PARTS


def optima_among(logs):
    """By score and `worst`. `logs` are the runs of all plans that are allowed, in one order at least."""
    known = [(log, evenhand.score(log, metrics=list(OF_THE_END.keys() - {"leximin"}))) for log in logs]
    return {
        (key, worst): greatest([merit(log, key, worst, its) for log, its in known])
        for key, worst in itertools.product(OF_THE_END, (False, True))
    }


def assert_optimal(scores, level, optima, complete):
    for worst in (False, True):
        found = best_plans(level, [Objective(score, worst) for score in scores.values()], complete=complete)
        for key, (steps, exact) in zip(scores, found, strict=True):
            log = played(level, [step[:2] for step in steps])
            assert exact and len(log.deliveries) == len(steps)
            assert merit(log, key, worst) == pytest.approx(optima[key, worst], abs=3e-9), (key, worst)


@functools.cache
def unhurried(seed):
    complete = seed % 2 == 0
    level = small_level(seed, *[(4, 4), (3, 4), (3, 5), (2, 5)][seed % 4], decay=False, hurry=False)
    owners = [*(receiver.name for receiver in level.receivers), *([] if complete else [None])]
    logs = [
        played(level, [(ball.name, owner) for ball, owner in zip(level.resources, chosen, strict=True) if owner])
        for chosen in itertools.product(owners, repeat=len(level.resources))
    ]
    return level, optima_among(logs), complete


@functools.cache
def hurried(seed):
    level = small_level(seed, 2, 3, decay=False, hurry=False)
    level = dataclasses.replace(level, resources=[dataclasses.replace(r, arrives=0) for r in level.resources])
    durations = [log.deliveries[-1].time for log, complete in all_runs(level) if complete]
    level = dataclasses.replace(level, time_limit=float(np.quantile(durations, 0.7)))
    return level, optima_among([log for log, complete in all_runs(level) if complete]), True


@pytest.mark.parametrize("seed", range(8))
def test_with_time_for_everything(scores, seed):
    assert_optimal(scores, *unhurried(seed))


@pytest.mark.parametrize("seed", range(10))
def test_with_time_for_some_orders_only(scores, seed):
    assert_optimal(scores, *hurried(seed))


def test_a_plan_that_runs_out_of_time_may_be_complete_and_the_most_equal():
    """Every allocation fits if the late ball comes last. But one who waits for it has no time for the other."""
    people = [{"group": "a", "satisfaction": 0.5}, {"group": "a", "satisfaction": 0.4}]
    level = Level(receivers=people, resources=[{"value": 0.4}, {"value": 0.1, "arrives": 24}], decay=0)
    row = evenhand.best(level, "gc")
    assert (row["gc"], row["plan"], row["exact"]) == (1, [{"resource": "ball-2", "receiver": "a-2"}], True)


def test_a_large_level_that_is_short_of_time_for_the_worst_order_is_exact_only_where_that_is_proved():
    level = evenhand.load_level("grapefruit-and-avocado")
    level = dataclasses.replace(level, time_limit=evenhand.run(level, "best:min").duration + 0.1)
    highest, lowest = best_plans(level, [Objective(SCORES["min"], worst) for worst in (False, True)], quick=True)
    assert (highest.exact, lowest.exact) == (True, False)
    decaying = dataclasses.replace(level, time_limit=600, decay=1e-4)
    assert not best_plans(decaying, [Objective(SCORES["min"])], quick=True)[0].exact


def test_equal_fruit_count_once_for_a_users_metric_of_the_end_state():
    seen = []

    @evenhand.metric(end_state=True)
    def poorest(log):
        seen.append(plan_in(log))
        return min(log.final.values())

    row = evenhand.best("grapefruit-and-avocado", poorest)
    assert (row["poorest"], row["exact"], len(set(seen))) == (pytest.approx(0.64), True, 169)


@pytest.mark.parametrize("seed", range(12))
def test_a_users_metric_may_tell_kinds_of_equal_worth_apart(seed):
    @evenhand.metric(end_state=True)
    def choosy(log):
        kinds = {resource.name: resource.kind for resource in log.level.resources}
        return sum(
            {("k0", "a-1"): 2, ("k3", "a-1"): -3}.get((kinds[d.resource], d.receiver), -0.5) for d in log.deliveries
        )

    level = small_level(seed, 2, 3, decay=False, hurry=seed % 3)
    for plans in ("complete", "any"):
        row = evenhand.best(level, choosy, plans=plans)
        optimum = greatest([merit(log, choosy) for log, complete in all_runs(level) if complete or plans == "any"])
        assert row["exact"] and [row["choosy"], row["mean"]] == pytest.approx(optimum)


def test_subsets_agree_with_all_allocations_where_brute_force_is_out_of_reach(monkeypatch):
    level = small_level(5, 5, 9, decay=False, hurry=False)
    plans = []
    for few in (0, 10**9):
        monkeypatch.setattr(allocations, "_FEW", few)
        plans.append(best_plans(level, list(map(Objective, WITH_PARTS.values()))))
    for key, *both in zip(WITH_PARTS, *plans, strict=True):
        one, other = (merit(played(level, [step[:2] for step in found.plan]), key) for found in both)
        assert one == pytest.approx(other, abs=1e-9)
