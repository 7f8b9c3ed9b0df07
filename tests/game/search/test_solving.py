"""The solver, held to every allocation of small levels. The searches that would come before it are switched off."""

import dataclasses
import functools
import itertools
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest
from brute_force import greatest, merit, played, small_level

import evenhand
from game.scores import SCORES, maximin, pareto
from game.search.budget import FULL
from game.solver import floors, market, needs

KEYS = "min", "leximin", "mean", "nash-welfare", "proportional", "mms"


@pytest.fixture
def solver_only(monkeypatch):
    monkeypatch.setattr("game.search.best.FULL", dataclasses.replace(FULL, plans=0, climbing=1))


@pytest.fixture(params=["whole bundles", "resource by resource"])
def either_way(request, monkeypatch):
    if request.param != "whole bundles":
        monkeypatch.setattr(needs, "_LARGEST_BUNDLES", 0)


def level_for(seed):
    """Starting satisfactions, the cap, alike resources and zeros. In every third, the worths have no common unit."""
    level = small_level(seed, *[(2, 6), (3, 5), (4, 4), (4, 3)][seed % 4], decay=False, hurry=False)
    if seed % 3:
        return level
    rng = np.random.default_rng(seed)
    people = [
        dataclasses.replace(one, worth={key: worth * rng.uniform(0.5, 1) for key, worth in dict(one.worth).items()})
        for one in level.receivers
    ]
    return dataclasses.replace(level, receivers=people)


def all_allocations(level, *nobody):
    names = [*(receiver.name for receiver in level.receivers), *nobody]
    return [
        played(level, [(ball.name, owner) for ball, owner in zip(level.resources, owners, strict=True) if owner])
        for owners in itertools.product(names, repeat=len(level.resources))
    ]


def imported(points):
    return evenhand.import_level({f"p{i}": list(row) for i, row in enumerate(np.asarray(points).tolist())})


def similar_tastes(receivers, resources):
    rng = np.random.default_rng(0)
    return imported((rng.uniform(10, 60, resources) * rng.uniform(0.8, 1.2, (receivers, resources))).round())


@functools.cache
def optima_for(seed):
    known = [(log, evenhand.score(log, metrics=["proportional", "mms"])) for log in all_allocations(level_for(seed))]
    return {key: greatest([merit(log, key, scores=scores) for log, scores in known]) for key in KEYS}


@pytest.mark.parametrize("seed", range(8))
def test_the_solver_finds_the_best_allocation_and_breaks_its_ties(solver_only, either_way, seed):
    level = level_for(seed)
    for key, optimum in optima_for(seed).items():
        row = evenhand.best(level, key, plans=("complete", "any")[seed % 2])
        assert merit(evenhand.run(level, row["plan"]), key) == pytest.approx(optimum, abs=1e-6), key
        assert row["exact"] and row["bound"] == pytest.approx(optimum[0], abs=1e-6), key


@pytest.mark.parametrize("seed", range(6))
def test_the_solvers_maximin_share_is_the_one_that_all_bundles_give(either_way, seed):
    rng = np.random.default_rng(seed)
    worths = tuple(np.sort(rng.integers(1, 40, 9) / 311 if seed % 2 else rng.random(9) / 9).tolist())
    assert maximin._solved(worths, 2 + seed % 3) == pytest.approx(maximin._share(worths, 2 + seed % 3), abs=1e-6)


@pytest.mark.parametrize("few", [0, 10_000])
@pytest.mark.parametrize("seed", range(6))
def test_pareto_equals_its_definition(monkeypatch, seed, few):
    monkeypatch.setattr(pareto, "_FEW", few)
    pareto._all_allocations.cache_clear()
    pareto._is_unbeaten.cache_clear()
    rng = np.random.default_rng(seed)
    points = rng.integers(0, 6, (3, 4))[:, [0, 1, 2, 3 * (seed % 2)]] * (rng.random((3, 1)) if seed % 3 == 0 else 1)
    logs = all_allocations(level := imported(points), None)
    own = np.array(
        [[sum(d.value for d in log.deliveries if d.receiver == r.name) for r in level.receivers] for log in logs]
    )
    expected = [float(not ((own > mine - 1e-9).all(1) & (own > mine + 1e-9).any(1)).any()) for mine in own]
    assert [SCORES["pareto"].of(log) for log in logs] == expected and {*expected} == {0, 1}


@pytest.mark.parametrize("seed", range(8))
def test_the_best_by_pareto_is_optimal_and_has_the_highest_mean_of_those(seed):
    level = level_for(seed)
    found = [evenhand.score(log, metrics="pareto") for log in all_allocations(level)]
    row = evenhand.best(level, "pareto")
    assert (row["pareto"], row["exact"]) == (1, True)
    assert row["mean"] == pytest.approx(max(scores["mean"] for scores in found if scores["pareto"]))


def test_the_best_by_pareto_needs_no_search_of_its_own_where_nothing_is_capped():
    with mock.patch.object(pareto, "is_optimal", wraps=pareto.is_optimal) as judged:
        row = evenhand.best(similar_tastes(5, 9), "pareto")
    assert (row["pareto"], row["exact"]) == (1, True) and judged.call_count < 20


def test_worths_below_the_solvers_tolerance_end_the_search_at_once(solver_only):
    worths = [0, 0], [1.2e-8, 5.4e-7], [2.8e-8, 3.6e-7]
    people = [{"group": "a", "satisfaction": 0, "worth": {"ball-1": one, "ball-2": two}} for one, two in worths]
    level = evenhand.Level(receivers=people, resources=[{"value": 0.1}] * 2, decay=0)
    with mock.patch.object(floors, "meet", side_effect=[*[mock.DEFAULT] * 50], wraps=floors.meet):
        row = evenhand.best(level, "proportional")
    assert row["proportional"] == pytest.approx(2.8 / 38.8 * 3) and row["bound"] >= row["proportional"]


def test_past_a_brute_force_the_answer_is_exact_and_repeats(solver_only):
    level = similar_tastes(6, 14)
    row = evenhand.best(level, "min")
    assert row["exact"] and row["bound"] == row["min"]
    log = evenhand.run(level, "best:min")
    assert [{"resource": d.resource, "receiver": d.receiver} for d in log.deliveries] == row["plan"]
    assert evenhand.score(log, metrics="pareto")["pareto"] == 1


def test_without_a_proof_it_is_not_exact_and_the_bound_still_holds(solver_only, monkeypatch):
    level = similar_tastes(4, 9)
    optimum, warnings = evenhand.best(level, "min")["min"], []
    monkeypatch.setattr("game.search.solving._WORK", 200)
    monkeypatch.setattr("game.search.solving._Search._break_ties", lambda *_: None)
    row = evenhand.best(level, "min", on_warning=warnings.append)
    assert not row["exact"] and row["min"] <= optimum < row["bound"] < 1
    assert "not exact" in warnings[0] and f"above {row['bound']:.6g}" in warnings[0]


def test_an_allocation_that_there_is_no_time_for_is_only_a_bound(solver_only):
    people = [
        {"group": "a", "satisfaction": 0, "position": (0, 3), "worth": {"ball": 0.1}},
        {"group": "a", "satisfaction": 0, "position": (0, 40), "worth": {"ball": 0.2}},
    ]
    level = evenhand.Level(receivers=people, resources=[{"kind": "ball", "value": 0.1, "count": 4}], decay=0)
    row = evenhand.best(level, "mean")
    assert not row["exact"] and row["mean"] < row["bound"] == pytest.approx(0.4)


def test_past_the_solvers_size_nothing_is_claimed(solver_only, monkeypatch):
    monkeypatch.setattr(market, "MOST_CHOICES", 10)
    level = similar_tastes(3, 21)
    row = evenhand.best(level, "min")
    assert (row["exact"], row["bound"]) == (False, None)
    scores = evenhand.score(evenhand.run(level, row["plan"]), metrics=["mms", "pareto"])
    assert (scores["mms"], scores["pareto"]) == (None, None)
    with pytest.raises(evenhand.InputError, match=r"not proved.*proportional"):
        evenhand.best(level, "mms")


@pytest.mark.skipif(sys.platform == "win32", reason="it prints through the C library of POSIX")
def test_what_the_solver_prints_does_not_reach_standard_output():
    script = """
import ctypes, os
from game.solver.programme import _kept_quiet
print("before")
with _kept_quiet():
    ctypes.CDLL(None).printf(b"HighsMipSolverData::transformNewIntegerFeasibleSolution\\n")
    os.write(1, b"meanwhile\\n")
print("after")
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert sorted(output.split()) == ["after", "before", "meanwhile"]
