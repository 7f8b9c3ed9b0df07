"""Tournaments, reports and the commands."""

import csv
import io
import json
import math
import re
import runpy
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from bargains import a_pie, public
from fewer_plots import first_panels_only
from pages import Page
from scipy import stats
from typer.testing import CliRunner

from evenhand import InputError, Level
from evenhand.cli import app
from evenhand.negotiation.domains import random_domain
from evenhand.negotiation.protocol import bargain
from evenhand.reports.page import Destination
from evenhand.tournaments.negotiating import negotiate, solve_negotiation, tournament

REPRODUCTION = Path(__file__).parents[3] / "docs/reproduction.py"
MINE = """\
import random

def agent(now):
    print("thinking")
    return now.accept_or(now.bids(random.uniform(0.3, 0.9), count=1)[0])

def clumsy(now):
    return now.offer or 1 / 0
"""


def command(*words):
    return CliRunner().invoke(app, ["negotiate", *map(str, words)], catch_exceptions=False)


def moody(now):
    return None if now.rng.random() < 0.1 else now.accept_or(now.bids(now.rng.uniform(0.4, 0.9))[0])


def test_the_metrics_follow_from_the_single_negotiations():
    agents = [moody, "random-walker"]
    row = tournament(level="scarce", agents=agents, repeats=6, seed=3, jobs=1)[0]
    points = {p["point"]: (p["utility_a"], p["utility_b"]) for p in solve_negotiation(level="scarce")}
    # Red gets 0.4 to 2.5/3 on the frontier, and blue 0.35 to 1. Both can be left with what they have.
    equitable, span = {"a": (0.4 + 2.5 / 3) / 2, "b": (0.35 + 1) / 2}, {"a": (2.5 - 0.7) / 3, "b": 1 - 0.35}
    ends, kindness = [], []
    for seed in range(3, 9):
        for rival in agents:
            for side, other, pair in (("a", "b", [moody, rival]), ("b", "a", [rival, moody])):
                *offers, end = negotiate(level="scarce", agents=pair, seed=seed)
                ends.append(end | {"own": end[f"utility_{side}"]})
                if given := [offer[f"utility_{other}"] for offer in offers if offer["side"] == side]:
                    kindness.append((np.mean(given) - equitable[other]) / span[other])
    made = [end for end in ends if end["action"] == "accept"]
    deals, rounds = np.array([(e["utility_a"], e["utility_b"]) for e in made]), np.mean([e["round"] for e in made])
    expected = {
        **{
            f"{name.replace('-', '_')}_distance": np.mean([math.dist(d, p) for d in deals])
            for name, p in points.items()
        },
        "failed": 1 - len(made) / 24,
        "utility_sum": deals.sum(1).mean(),
        "utility": np.mean([end["own"] for end in made]),
        "time_to_agreement": rounds,
        "kindness": np.mean(kindness),
        "kindness_per_round": np.mean(kindness) / rounds,
        "fluctuation_a": deals[:, 0].std(),
        "fluctuation_b": deals[:, 1].std(),
        "fluctuation": deals.std(0).sum(),
    }
    assert 0 < expected["failed"] < 1 and {key: row[key] for key in expected} == pytest.approx(expected)
    failures = np.reshape([end["action"] != "accept" for end in ends], (6, 4)).mean(1)
    assert row["failed_margin"] == pytest.approx(stats.t.ppf(0.975, 5) * stats.sem(failures))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_without_any_deal_there_are_no_distances():
    files = a_pie(10, reservations=([8], [2]))
    (row,) = tournament(*files, agents="linear", repeats=1, out="none.html")
    assert (row["failed"], row["failed_margin"], row["nash_distance"], row["fluctuation"]) == (1, None, None, None)
    negotiate(*files, agents=[lambda now: None, "linear"], out="left.html")
    assert "walked away in round 1" in Page("left.html").text


def test_any_number_of_workers_gives_the_same_rows(cli, write):
    write("mine.py", MINE)
    line = "--level", "scarce", "--agent", "mine.py", "--agent", "random-walker", "--repeats", 21, "--format", "json"
    two = cli("negotiate", "tournament", *line, "--jobs", 2)
    asked = {"level": "scarce", "agents": ["mine.py", "random-walker"], "repeats": 21, "jobs": 1}
    assert json.loads(two.stdout) == tournament(**asked)


def test_a_mistake_costs_only_its_negotiations(write):
    write("mine.py", MINE)
    result = command("tournament", "--agent", "mine.py:clumsy", "--agent", "conceder", "--repeats", 2, "--jobs", 1)
    assert result.exit_code == 1 and "rounds to a deal" in result.stdout
    assert result.stderr.count("mine.py, line 8, in round 1: ZeroDivisionError") == 1
    assert command("tournament", "--agent", "mine.py:clumsy", "--jobs", 1).exit_code == 2
    with pytest.raises(InputError, match="seed 0"):
        tournament(agents="mine.py:clumsy")


@pytest.mark.parametrize("asked", [{"repeats": 0}, {"repeats": 30_000}, {"agents": []}, {"out": "t.txt"}, {"jobs": 0}])
def test_refusals(asked):
    with pytest.raises(InputError):
        tournament(**asked)


@first_panels_only()
def test_the_report_has_the_five_tables_and_the_plots_with_their_data():
    receivers = [{"group": group, "satisfaction": 0.1} for group in ("<script>", "=$x$")]
    level = Level(receivers=receivers, resources=[{"value": 0.2}, {"value": 0.3}])
    rows = tournament(level=level, agents=["conceder", moody], repeats=2, jobs=1, out="t.html", figures="plots")
    page = Page("t.html")
    assert page.is_self_contained() and page.tags.count("img") == 2
    for metric in ("nash_distance", "utility_sum", "kindness", "fluctuation_a"):
        assert re.search(rf"{rows[0][metric]:.3f} [±+]{rows[0][metric + '_margin']:.3f}", page.text)
    assert f"{rows[0]['time_to_agreement']:.1f} ±" in page.text
    deals, curves = (list(csv.DictReader(p.read_text().splitlines())) for p in sorted(Path("plots").glob("??-*.csv")))
    assert sum(row["agent"] == "conceder" for row in deals) == 8 * (1 - rows[0]["failed"])
    assert sum(row["point"] == "pareto" for row in deals) == 4
    assert float(curves[0]["utility"]) == pytest.approx(0.6) and curves[0]["offers_of"] == "conceder"


def test_an_agent_that_takes_only_the_nash_deal_is_not_the_best():
    nash = solve_negotiation(level="scarce")[0]["bid"]

    def choosy(now):
        return None if now.round == 1 and now.rng.random() < 0.45 else nash

    with mock.patch.object(Destination, "write") as written:
        rows = tournament(level="scarce", agents=[choosy, "conceder", "linear"], repeats=4, jobs=1, out="t.html")
    _, headline, (metrics, *_), _ = written.call_args.args
    _, second, third = sorted(rows, key=lambda row: row["nash_distance"])
    assert rows[0]["nash_distance"] < second["nash_distance"] and rows[0]["failed"] > second["failed"] + 0.1
    assert f"The deals of {second['agent']} are" in headline and "choosy" not in headline and "luck" in headline
    distances = metrics.tables[1].rows
    assert [row["agent"] for row in distances] == [second["agent"], third["agent"], "choosy †"]
    assert [str(row["to Nash"]).startswith("*") for row in distances] == [True, False, False]
    assert distances[-1]["no deal"].high == min(rows[0]["failed"] + rows[0]["failed_margin"], 1)


def test_the_table_of_a_run_says_whose_utility_each_is():
    heading = command("run", "--level", "scarce", "--agents", "conceder", "linear").stdout.splitlines()[0]
    assert re.search(r"utility of conceder \(a\) +utility of linear \(b\)", heading)


def test_run_prints_and_plots_the_offers():
    result = command("run", "--level", "scarce", "--agents", "conceder", "linear", "--format", "csv", "-o", "run.html")
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert list(rows[0]) == ["round", "side", "agent", "action", "utility_a", "utility_b", "bid"]
    assert rows[-1]["action"] == "accept" and rows[-1]["bid"].startswith("ball-1=")
    page = Page("run.html")
    assert f"a deal in round {rows[-1]['round']}," in page.text and page.tags.count("img") == 2


def test_solve_prints_the_functions_rows():
    files = a_pie(4)
    printed = command("solve", *files, "--frontier", "--format", "json").stdout
    assert json.loads(printed) == solve_negotiation(*files, frontier=True)
    assert "i0=v2" in command("solve", *files).stdout


def test_what_the_manual_calls_reproduced():
    rows = tournament(*public("7issues/7issues1", "7issues/7issues2"), repeats=2, jobs=1)
    paper = runpy.run_path(str(REPRODUCTION))["PAPER"]
    for metric, within in (("nash_distance", 0.06), ("equal_utility_distance", 0.06), ("utility_sum", 0.04)):
        assert [row[metric] for row in rows] == pytest.approx(paper[metric], abs=within)


def test_the_manuals_variants_can_negotiate():
    for agents in runpy.run_path(str(REPRODUCTION))["VARIANTS"].values():
        assert bargain(random_domain(0, issues=3), [agents[0], agents[-1]], 0).ending == "accept"
