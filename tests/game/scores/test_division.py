"""Envy and fair shares, against their definitions in exact fractions, and the theorems about them."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from made_up import erratic

import evenhand
from evenhand import Level

KEYS = ["envy", "ef1", "efx", "proportional", "mms"]


def level_of(worths, satisfaction=0, **keys):
    """A row of hundredths for each receiver."""
    people = [
        {"group": "a", "satisfaction": satisfaction, "worth": {f"ball-{j}": w / 100 for j, w in enumerate(row, 1)}}
        for row in np.asarray(worths).tolist()
    ]
    keys = {"decay": 0, "time_limit": 900} | keys
    return Level(receivers=people, resources=[{"value": 0.1}] * len(worths[0]), **keys)


def maximin_share(row, people):
    splits = itertools.product(range(people), repeat=len(row) - 1)
    return max(
        min(sum(w for w, o in zip(row, (0, *owners), strict=True) if o == j) for j in range(people))
        for owners in splits
    )


def by_definition(worths, log):
    people = range(len(worths))
    bundles = [[int(d.resource[5:]) - 1 for d in log.deliveries if d.receiver == f"a-{i + 1}"] for i in people]
    sees = [[[worths[i][ball] for ball in bundle] for bundle in bundles] for i in people]
    pairs = [(sum(sees[i][i]), sees[i][j]) for i, j in itertools.permutations(people, 2)]

    def met(shares):
        return min(min(Fraction(sum(sees[i][i])) / shares[i], 1) if shares[i] else 1 for i in people)

    return {
        "envy": max(0, *(sum(other) - own for own, other in pairs)) / 100,
        "ef1": np.mean([not other or any(own >= sum(other) - one for one in other) for own, other in pairs]),
        "efx": np.mean([all(own >= sum(other) - one for one in other if one) for own, other in pairs]),
        "proportional": met([Fraction(sum(row), len(worths)) for row in worths]),
        "mms": met([maximin_share(row, len(worths)) for row in worths]),
    }


@pytest.mark.parametrize("seed", range(40))
def test_each_equals_its_definition_whatever_the_cap_and_the_decay(seed):
    rng = np.random.default_rng(seed)
    choices = [0, 10, 20, 30, 70] if seed % 2 else range(100)
    worths = rng.choice(choices, (rng.integers(2, 5), rng.integers(1, 7))).tolist()
    level = level_of(worths, satisfaction=0.6, decay=0.02)
    for strategy in (erratic, "random", "pick-in-turn"):
        log = evenhand.run(level, strategy, seed=seed)
        scores, expected = evenhand.score(log, metrics=KEYS), by_definition(worths, log)
        for key in KEYS:
            assert scores[key] == pytest.approx(float(expected[key]), abs=1e-12)
            assert (scores[key] in (0, 1)) == (expected[key] in (0, 1)) or key == "envy"  # no 0.9999999999999999


@pytest.mark.parametrize("seed", range(25))
def test_picking_in_turn_and_the_best_nash_welfare_are_ef1(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, 7), rng.integers(1, 10)
    level = level_of(rng.integers(12, size=shape) * (rng.random(shape) < (0.4, 1)[seed % 2]))
    row = evenhand.best(level, "nash-welfare", out="plan.csv")
    assert row["exact"]
    for strategy in ("pick-in-turn", "plan.csv"):
        assert evenhand.score(evenhand.run(level, strategy), metrics="ef1")["ef1"] == 1


def test_a_maximin_share_that_the_greedy_split_misses():
    """Largest first makes 7 + 5 + 4 against 6 + 5 + 3. The best split is 15 against 15."""
    level = level_of([[7, 6, 5, 5, 4, 3], [0, 0, 0, 0, 0, 1]])
    given = iter([("ball-1", "a-1"), ("ball-3", "a-1"), None])
    log = evenhand.run(level, lambda now: (step := next(given)) and evenhand.Give(*step))
    assert evenhand.score(log, metrics="mms")["mms"] == pytest.approx(12 / 15)


def test_mms_is_exact_for_many_equal_resources_and_by_the_solver_for_many_different_ones():
    def mms(row):
        level = level_of([row] * 3)
        return evenhand.score(evenhand.run(level, "pick-in-turn"), metrics="mms")["mms"]

    # 1 to 17 make three bundles of 51. The last to pick gets 15 + 12 + 9 + 6 + 3.
    assert (mms([1, 2] * 30), mms([*range(1, 18)])) == (1, pytest.approx(45 / 51))
