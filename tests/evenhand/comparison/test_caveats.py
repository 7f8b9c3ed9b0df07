"""A comparison's numbers say no more than was shown, and its caveats reach the user in every format."""

import csv
import json
import re
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from made_up import THE_FOUR
from typer.testing import CliRunner

import evenhand
from evenhand import Give, Level, Wait
from evenhand.cli import app
from evenhand.comparison.field import Field
from evenhand.comparison.optima import Optimum
from evenhand.comparison.runs import Comparison, Failure
from evenhand.comparison.summary import Summary
from evenhand.comparison.verdict import headline
from evenhand.comparison.versus import versus_rows
from evenhand.provider import Provider
from evenhand.reports.page import Destination, Section
from game.scores import SCORES, standard_scores

FLAKY = """\
from evenhand import Give
def strategy(now):
    if now.deliveries or now.rng.random() < 0.5:
        return Give(now.resources[0], now.receivers[0])
"""


def command(line):
    return CliRunner().invoke(app, ["compare", "--jobs", "1", *line.split()], catch_exceptions=False)


def compared(levels, strategies, **options):
    notes = []
    return evenhand.compare(levels, strategies, jobs=1, on_warning=notes.append, **options), "\n".join(notes)


def pair(**keys):
    receivers = [{"group": group, "satisfaction": 0.5} for group in ("red", "blue")]
    return Level(receivers=receivers, resources=[{"value": 0.5}] * 2, **keys)


def quits(now):
    return None


def test_early_stops_are_counted_in_the_rows_and_told_in_every_format(write):
    write("flaky.py", FLAKY)
    stops = sum(evenhand.run("2-receivers", "flaky.py", seed=seed).ended == "stopped" for seed in range(8))
    line = "--level 2-receivers --strategy flaky.py --strategy none --strategy random --repeats 8 --format"
    results = {form: command(f"{line} {form}") for form in ("table", "csv", "json", "csv --versus")}
    assert 0 < stops < 8
    for result in results.values():
        assert f"give them: flaky.py in {stops} of 8 runs. " in result.stderr
    endings = [(row["ended"], row["delivered"]) for row in json.loads(results["json"].stdout)]
    assert endings[:8].count(("stopped", 0)) == stops and endings[8:] == [("time-up", 0)] * 8 + [endings[-1]] * 8
    assert endings[-1] == ("delivered-all", len(evenhand.load_level("2-receivers").resources))


def test_a_stop_counts_under_full_time_but_not_when_nothing_more_would_fit():
    rows, notes = compared(pair(full_time=True), [quits, "neediest-first"], summary=True)
    assert {row["provider"]: row["stopped_early"] for row in rows} == {"quits": 1, "neediest-first": 0}
    assert "quits in 1 of 1 run" in notes and "full_time" not in notes
    rows, notes = compared(pair(time_limit=6), "best:min")
    assert (rows[0]["ended"], rows[0]["delivered"]) == ("stopped", 1) and "stopped early" not in notes


def test_a_users_metric_keeps_the_name_of_a_newer_column():
    def delivered(log):
        return 0.25

    (row,), notes = compared("2-receivers", "random", metrics=delivered)
    assert (row["delivered"], row["ended"]) == (0.25, "delivered-all") and "'delivered' is yours" in notes


def test_no_gap_is_taken_from_a_plan_that_a_complete_run_beats():
    level = evenhand.import_level(dict(enumerate(np.random.default_rng(0).integers(1, 50, (4, 9)))), name="estate")
    poor = {"estate": {"min": Optimum(0.01, False), "mean": Optimum(1.0, True)}}
    asked = ["pick-in-turn", "all-to-one"]
    with mock.patch("evenhand.comparison.summary.optima_of", return_value=poor):
        rows, notes = compared(level, asked, summary=True)
    reached = evenhand.score(evenhand.run(level, "pick-in-turn"))["min"]
    assert [(row["gap"], row["exact"]) for row in rows if row["metric"] == "min"] == [(0, False), (reached, False)]
    assert [row["exact"] for row in rows if row["metric"] in ("mean", "sd")] == [True, None] * 2
    assert "The optimum of min is not proved on estate" in notes


def test_a_best_plan_in_the_table_proves_its_gaps():
    level = evenhand.import_level(dict(enumerate(np.random.default_rng(0).integers(1, 50, (3, 20)))), name="estate")
    poor = {"estate": {key: Optimum(0.0, False) for key in ("min", "mean", "waste")}}
    with mock.patch("evenhand.comparison.summary.optima_of", return_value=poor):
        rows, notes = compared(level, ["best:mean", "pick-in-turn"], summary=True)
    gaps = {row["metric"]: (row["gap"], row["exact"]) for row in rows if row["provider"] == "pick-in-turn"}
    lost = np.max(level.worths, axis=0).sum() / 3 - evenhand.score(evenhand.run(level, "pick-in-turn"))["mean"]
    assert gaps["mean"] == (pytest.approx(lost), True) and gaps["waste"] == (0, True)
    assert "The optimum of min is not proved" in notes and "Add the strategy best:min" in notes


def test_a_run_that_waits_can_beat_the_proved_plan_but_one_that_stops_sets_no_mark():
    def patient(now):
        return Wait(45) if not now.time else Give(now.resources[0], now.receivers[len(now.deliveries)])

    rows, _ = compared(pair(decay=0.02, time_limit=60, full_time=True), [patient, "best:min"], summary=True)
    assert [(row["gap"], row["exact"]) for row in rows if row["metric"] == "min"] == [
        (0, False),
        (rows[0]["mean"], False),
    ]
    rows, _ = compared(pair(decay=0.2), [quits, "best:mean"], metrics="mean", summary=True)
    assert rows[0]["gap"] < 0 and all(row["exact"] for row in rows)


def test_the_table_marks_a_gap_that_is_not_proved():
    found = {"2-receivers": {"min": Optimum(0.9, False)}}
    with mock.patch("evenhand.comparison.summary.optima_of", return_value=found):
        result = command("--level 2-receivers --strategy none")
    gap = 0.9 - evenhand.score(evenhand.run("2-receivers", "none"))["min"]
    assert f"≥{gap:.3f}" in result.stdout and "not proved" in result.stderr


def test_the_paired_differences_are_plotted_with_whole_names():
    long = "best:ideals_of_justice.py:libertarian"
    asked = {"levels": THE_FOUR, "strategies": ["neediest-first", "round-robin"], "labels": [long, "turns"]}
    runs, _ = compared(**asked)
    with mock.patch.object(Destination, "write") as written:
        (contest, *_), _ = compared(**asked, versus=True, figures="figs")
    plots = {plot.name: plot for section in written.call_args.args[2] for plot in section.plots}
    Destination.of(None, "figs").write("", "", [Section("", plots=[plots["paired differences"].panels[0]])])
    mean, *dots = csv.DictReader(Path("figs/01-min.csv").read_text().splitlines())
    assert mean == {key: str(cell) for key, cell in contest.items()} | {"level": ""}
    assert {dot["level"]: float(dot["lead"]) for dot in dots} == {
        one["level"]: one["min"] - other["min"] for one, other in zip(runs[::2], runs[1::2], strict=True)
    }
    for svg in (Path("figs/01-min.svg").read_text(), plots["rankings"].panels[0].files[".svg"]().decode()):
        texts = "".join(re.findall("<!-- (.*?) -->", svg))
        assert long in texts and "…" not in texts and re.search(r"in min|min\(higher", texts)


def a_random_summary(rng):
    """With ties, leads that do not vary, failed runs and missing scores."""
    levels = {evenhand.load_level(name): name for name in THE_FOUR[: rng.integers(1, 5)]}
    names, seeds = [f"s{number}" for number in range(rng.integers(2, 5))], range(rng.integers(1, 7))
    field = Field(names, [Provider(name, None, "") for name in names])
    comparison = Comparison(levels, field, [SCORES[rng.choice(["min", "waste"])]], seeds, None, None, None)
    for name in names:
        skill, noise, faults = rng.integers(2, 5) / 8, rng.choice([0, 0.01, 0.2]), rng.choice([0, 0, 0, 0.2])
        for level in levels.values():
            for seed in seeds:
                if name != "s0" and rng.random() < faults:
                    comparison.failures.append(Failure(level, name, seed, "it failed"))
                else:
                    scores = {key: skill + noise * rng.uniform(-1, 1) for key in standard_scores()}
                    comparison.rows.append({"level": level, "provider": name, "seed": seed, **scores})
    return Summary(comparison)


def test_no_headline_contradicts_its_tables():
    rng, kinds = np.random.default_rng(0), set()
    for _ in range(300):
        summary = a_random_summary(rng)
        metric, text = summary.metrics[0], headline(summary)
        means = {name: found.mean for name, found in summary.means[metric.name].items() if not summary.failed[name]}
        best = max(means.values(), key=lambda mean: metric.sign * mean)
        leaders = {name for name, mean in means.items() if abs(mean - best) < 1e-9}
        first, *rest = text.split(". ")
        assert set(re.findall(r"s\d", first)) == leaders and f"{best:.3f}" in first
        left_out = re.search(r"leaves out (\d)", text)
        assert (int(left_out[1]) if left_out else 0) == len(summary.entrants) - len(means)
        rows = [row for row in versus_rows(summary) if row["metric"] == metric.name]
        rows = [row for row in rows if row["provider"] in leaders and row["rival"] in means.keys() - leaders]
        for row in rows:
            sure = row["p_holm"] is not None and row["p_holm"] < 0.05
            assert ("unlikely" in row["verdict"]) == sure and ("same" in row["verdict"]) == (
                row["p"] is None and row["pairs"] > 1
            )
        doubted = {row["rival"] for row in rows if "may be luck" in row["verdict"]}
        if rows:
            kind = re.search("may be luck|unlikely to be luck|same for all|It takes", rest[0])[0]
            kinds.add(kind)
            assert (kind == "It takes") == all("too few" in row["verdict"] for row in rows)
            assert (kind == "same for all") == all("same" in row["verdict"] for row in rows)
            assert (set(re.findall(r"s\d", rest[0])) if kind == "may be luck" else set()) == doubted
    assert len(kinds) == 4


@pytest.mark.parametrize("form", ["table", "csv"])
def test_a_metric_without_values_is_told_in_every_format(write, form):
    write("silent.py", "def metric(log): pass")
    assert (
        "metric is left out"
        in command(f"--level 2-receivers --strategy none --metric silent.py --format {form}").stderr
    )


def test_allocations_can_be_compared():
    even, uneven = {"red-1": 1, "blue-1": 1}, {"red-1": 2}
    rows, _ = compared(pair(decay=0), [even, uneven])
    assert [row["min"] for row in rows] == [1, 0.5] and len({row["provider"] for row in rows}) == 2
    assert compared(pair(decay=0), even)[0][0]["min"] == 1


def test_the_clock_and_a_better_later_start_are_told_once_with_plain_rows():
    receivers = [{"group": group, "satisfaction": 0} for group in ("red", "blue")]
    tokens = Level(name="tokens", decay=0, receivers=receivers, resources=[{"value": 0.05}] * 10)
    assert compared(tokens, ["neediest-first", "round-robin"], repeats=2)[1].count("time_limit = ") == 1
    assert not compared(pair(decay=0), "neediest-first")[1]
    level, told = pair(decay=0.02, time_limit=60, full_time=True), []
    evenhand.run(level, "best:min", on_warning=told.append)
    notes = []
    evenhand.compare(level, ["best:min", "random"], repeats=2, jobs=2, on_warning=notes.append)
    assert notes == told != []
