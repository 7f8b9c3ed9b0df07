import csv
import dataclasses
import json
import random
import statistics
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from fewer_plots import first_panels_only
from made_up import THE_FOUR, crowd
from pages import Page
from scipy import stats
from typer.testing import CliRunner

import evenhand
from evenhand import Give, InputError
from evenhand.cli import app
from evenhand.comparison.report import mean_kendall_tau
from evenhand.reports.page import Destination

MINE = '''\
import random
from evenhand import Give
calls = []

def strategy(now):
    """Draws from the global generator, and keeps global state."""
    calls.append(1)
    print("thinking")
    return Give(random.choice(now.resources), now.receivers[len(calls) % 2])

def picky(now):
    return Give(now.resources[0], now.receivers[2])

def spread(log):
    return min(log.final.values()) - max(log.final.values())
'''


def command(line):
    return CliRunner().invoke(app, ["compare", "--jobs", "1", *line.split()], catch_exceptions=False)


@pytest.fixture
def mine(write):
    return write("mine.py", MINE)


def test_rows_are_single_runs_and_the_same_for_any_number_of_workers(mine, write):
    write("plan.csv", "resource,receiver\nball-1,blue-1")
    asked = THE_FOUR[:2], ["random", "mine.py", "plan.csv", "best:min", lambda now: Give(now.resources[0], "red-1")]
    state = random.getstate()
    alone, shared = (
        evenhand.compare(*asked, metrics="mine.py:spread", repeats=3, seed=4, jobs=jobs) for jobs in (1, 2)
    )
    assert alone == shared and len(alone) == 30 and random.getstate() == state
    scores = evenhand.score(evenhand.run("3-receivers", "mine.py", seed=5), metrics=["mine.py:spread"])
    ending = {"ended": "delivered-all", "delivered": 4}
    assert {"level": "3-receivers", "provider": "mine.py", "seed": 5, **scores, **ending} in alone


def test_a_failure_costs_only_its_rows(cli, mine):
    result = cli("compare", "--strategy", "mine.py:picky", "--strategy", "mine.py", "--repeats", 2, "--format", "json")
    rows = json.loads(result.stdout)
    assert (result.returncode, len(rows)) == (1, 14)
    assert "mine.py:picky on 2-receivers (seed 0 and 1 more): mine.py, line 12, at 0.00 s" in result.stderr
    with pytest.raises(InputError, match="IndexError"):
        evenhand.compare(strategies="mine.py:picky", jobs=1)
    assert command("--strategy favour:green").exit_code == 2


def test_the_table_ranks_and_says_who_missed_a_level(mine):
    text = command("--strategy none --strategy mine.py:picky --strategy neediest-first").stdout
    assert text.index("neediest-first") < text.index("none") < text.index("mine.py:picky") < text.index("Gaps")
    assert "failed on some: mine.py:picky" in text


@pytest.mark.parametrize("levels", [THE_FOUR, THE_FOUR[1:2]])
def test_the_summary_has_students_interval_and_the_gap_to_the_optimum(levels):
    asked = {"levels": levels, "strategies": ["random", "best:waste"], "repeats": 6, "jobs": 1}
    rows = [row for row in evenhand.compare(**asked) if row["provider"] == "random"]
    summary = {(row["provider"], row["metric"]): row for row in evenhand.compare(**asked, summary=True)}
    by_level = [[row["gc"] for row in rows if row["level"] == level] for level in levels]
    observations = [*map(statistics.mean, by_level)] if len(levels) > 1 else by_level[0]
    found = summary["random", "gc"]
    interval = stats.ttest_1samp(observations, 0).confidence_interval(0.95)
    assert (found["mean"] - found["margin"], found["mean"] + found["margin"]) == pytest.approx(interval)
    assert found["gap"] == pytest.approx(
        statistics.mean(evenhand.best(level, "gc")["gc"] for level in levels) - found["mean"]
    )
    assert summary["best:waste", "waste"]["gap"] == 0 < summary["random", "waste"]["gap"]


def test_things_of_one_name_are_kept_apart(write):
    for folder in "ab":
        write(f"{folder}/mine.py", MINE)
    rows = evenhand.compare("2-receivers", ["a/mine.py", "b/mine.py", "none", "none"], jobs=1)
    assert [row["provider"] for row in rows] == ["a/mine.py", "b/mine.py", "none"]
    with pytest.raises(InputError, match="both are named"):
        evenhand.compare(["2-receivers", dataclasses.replace(evenhand.load_level("2-receivers"), decay=0)])


def test_a_folder_stands_for_its_levels():
    levels = evenhand.generate_levels(count=3, out="made")
    assert evenhand.compare("made", "random", jobs=1) == evenhand.compare(levels, "random", jobs=1)


def test_agreement_ignores_rounding_error_and_constant_columns():
    table = np.array([[1, 3, 0.5, 1], [2, 2, 0.5 + 1e-13, 3], [3, 1, 0.5, 2]])
    assert mean_kendall_tau([table, table])[0] == pytest.approx([1, -1, np.nan, 1 / 3], nan_ok=True)


@first_panels_only()
def test_the_report_is_one_page_in_which_names_stay_text(mine):
    name = "<script>$x_1^$ Ζωή"
    levels = [dataclasses.replace(evenhand.load_level("2-receivers"), name=name), crowd(3, 1, 2)]
    errors = []
    evenhand.compare(
        levels,
        ["mine.py", "mine.py:picky", "none"],
        metrics="mine.py:spread",
        jobs=1,
        out="r.html",
        figures="figs",
        on_error=errors.append,
    )
    page = Page("r.html")
    assert page.is_self_contained() and page.tags.count("img") == 6
    assert all(text in page.text for text in (name, "By spread", "IndexError", "all 13 plans", "keeps global state"))
    assert sorted(path.suffix for path in Path("figs").glob("??-*")) == [".csv"] * 6 + [".pdf"] * 6 + [".svg"] * 6
    with next(Path("figs").glob("03-*.csv")).open(encoding="utf-8-sig") as file:
        points = list(csv.DictReader(file))
    assert [point["run"] for point in points].count("") == 13
    assert {"run": "none", "mean": str(evenhand.score(evenhand.run(levels[0], "none"))["mean"])}.items() <= next(
        p for p in points if p["run"] == "none"
    ).items()


def test_the_report_shows_the_tables_numbers_and_hides_no_failure():
    def brittle(now):
        assert len(now.receivers) == 2
        return Give(max(now.resources, key=lambda r: r.value), min(now.receivers, key=lambda r: r.satisfaction))

    asked = {"levels": THE_FOUR, "strategies": [brittle, "random", "all-to-one"], "repeats": 3, "jobs": 1}
    runs = evenhand.compare(**asked, on_error=print)
    with mock.patch.object(Destination, "write") as written:
        summary = evenhand.compare(**asked, on_error=print, summary=True, out="r.html")
    _, headline, sections, _ = written.call_args.args
    plots = {plot.name: plot.data for section in sections for plot in section.plots}
    assert "all-to-one leads with" in headline and "brittle" not in headline
    assert list(sections[-1].tables[0].rows[-1].values()) == ["brittle", *(f"{name}: failed" for name in THE_FOUR[1:])]
    assert len(plots["gaps"]) == 3 * 4 and len(plots["rankings"]) == len(summary)
    assert all(any(point.items() <= row.items() for row in summary) for point in plots["gaps"] + plots["rankings"])
    by_level = [np.array([(r["mean"], r["waste"]) for r in runs if r["level"] == name]).round(9) for name in THE_FOUR]
    (found,) = (r["tau"] for r in plots["agreement between metrics"] if (r["metric"], r["other"]) == ("mean", "waste"))
    assert found == pytest.approx(np.nanmean([stats.kendalltau(*both.T).statistic for both in by_level])) and found < 0


def test_with_few_levels_the_interval_is_over_the_seeds():
    asked = {"levels": THE_FOUR[:2], "strategies": "random", "repeats": 8, "jobs": 1}
    samples = np.reshape([row["min"] for row in evenhand.compare(**asked)], (2, 8))
    margin = stats.t.ppf(0.975, 7) * np.hypot(*stats.sem(samples, axis=1)) / 2
    assert evenhand.compare(**asked, summary=True)[0]["margin"] == pytest.approx(margin)


def test_a_metric_that_returns_nothing_is_pointed_out(write):
    write("silent.py", "def metric(log):\n    len(log.deliveries)\n")
    assert "metric is left out" in command("--level 2-receivers --metric silent.py").stdout
