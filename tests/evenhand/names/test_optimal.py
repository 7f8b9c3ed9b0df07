"""What `best` and `best:KEY` say about their plan."""

import dataclasses
import re

import cloudpickle
import pytest

import evenhand
from evenhand import Level
from evenhand.names.optimal import clock_caveats
from evenhand.names.strategies import find_provider
from game.search.budget import FULL


def two_people(satisfaction, value, count, **keys):
    people = [{"group": group, "satisfaction": satisfaction} for group in "ab"]
    return Level(receivers=people, resources=[{"value": value, "count": count}], **keys)


def best(level, metric, **options):
    warnings = []
    return evenhand.best(level, metric, on_warning=warnings.append, **options), warnings


@pytest.mark.parametrize("plans", ["complete", "any"])
def test_the_clock_is_named_with_a_limit_that_does(plans):
    level = two_people(0, 0.05, 10, decay=0)
    row, (warning,) = best(level, "min", plans=plans)
    assert row["min"] == pytest.approx(0.15) and "30 s is too short" in warning
    level = dataclasses.replace(level, time_limit=int(re.search(r"time_limit = (\d+)", warning)[1]))
    row, warnings = best(level, "min", plans=plans)
    assert (row["min"], row["bound"], row["delivered"], warnings) == (pytest.approx(0.25), row["min"], 10, [])
    assert clock_caveats(level, ran_out=True) == []


def test_the_clock_is_named_only_where_it_costs_something():
    people = [
        {"group": "a", "satisfaction": 0, "position": (0, 3), "worth": {"ball": 0.1}},
        {"group": "a", "satisfaction": 0.9, "position": (0, 80), "worth": {"ball": 0.1}},
    ]
    level = Level(receivers=people, resources=[{"kind": "ball", "value": 0.1, "count": 2}], decay=0)
    assert best(level, "min")[1] == []
    row, (warning,) = best(level, "min", worst=True)
    assert row["delivered"] == 2 and "too short for some plans" in warning


@pytest.mark.parametrize("metric", ["min", "mean", "leximin", "nash-welfare"])
def test_a_later_start_that_scores_better_is_named(metric):
    level = two_people(0.5, 0.5, 2, decay=0.02, time_limit=60, full_time=True)
    row, (warning,) = best(level, metric)
    assert row["exact"] and row["mean"] == 0 and "later" in warning


def test_the_later_start_scores_what_the_warning_says():
    level = two_people(0.5, 0.5, 2, decay=0.02, time_limit=60, full_time=True)
    row, (warning,) = best(level, "mean")
    start, score = map(float, re.search(r"starts ([\d.]+) s later: ([\d.]+) in place of 0\.", warning).groups())
    log = evenhand.run(level, [row["plan"][0] | {"start": start}, *row["plan"][1:]])
    assert evenhand.score(log)["mean"] == pytest.approx(score, abs=1e-6)


def test_an_ordinary_best_plan_has_no_warning():
    assert best("3-receivers", "min")[1] == best("grapefruit-and-avocado", "leximin")[1] == []


def test_the_strategy_says_that_its_plan_is_not_exact(monkeypatch, caplog):
    monkeypatch.setattr("game.search.best.FULL", dataclasses.replace(FULL, plans=0, climbing=1))
    warnings = []
    evenhand.run("3-receivers", "best:min", on_warning=warnings.append)
    assert "best:min on 3-receivers is not exact" in warnings[0]
    evenhand.run("3-receivers", "worst:min")
    assert "a worse one may exist" in caplog.text


def test_a_score_at_the_end_of_its_scale_is_exact(monkeypatch):
    monkeypatch.setattr("game.search.best.FULL", dataclasses.replace(FULL, plans=0, climbing=1))
    level = two_people(0, 0.1, 1, decay=0.001)
    for key, worst, ideal in ("ef1", False, 1), ("waste", False, 0), ("proportional", True, 0):
        row, warnings = best(level, key, worst=worst)
        assert (row[key], row["bound"], row["exact"], warnings) == (ideal, ideal, True, [])


@pytest.mark.parametrize("key", ["mean", "nash-welfare", "leximin"])
def test_a_workers_copy_of_the_strategy_proves_and_warns_alike(monkeypatch, key):
    copy = cloudpickle.loads(cloudpickle.dumps(find_provider(f"best:{key}")))
    assert "later" in copy.caveats(two_people(0.5, 0.5, 2, decay=0.02, time_limit=60, full_time=True))[0]
    monkeypatch.setattr("game.search.best.FULL", dataclasses.replace(FULL, plans=0, climbing=1))
    level = two_people(0, 0.1, 3, decay=0)
    assert copy.caveats(level) == [] and copy.proves(level) == key.replace("leximin", "min")


def test_a_users_metric_keeps_the_name_bound_or_pareto():
    def bound(log):
        return 7

    def pareto(log):
        return 8

    row, warnings = best("2-receivers", bound)
    assert row["bound"] == 7 and "'bound' is yours" in warnings[0]
    assert best("2-receivers", pareto)[0]["pareto"] == 8
