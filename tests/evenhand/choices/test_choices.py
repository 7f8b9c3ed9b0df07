"""Counts, principles, types and contrasts, each against something worked out apart."""

import dataclasses
import itertools
import json
import random
from fractions import Fraction

import pytest
from scipy import stats
from typer.testing import CliRunner

import evenhand
from evenhand import InputError, Level
from evenhand.choices.contrasts import between_conditions, differences
from evenhand.choices.crowd import Crowd
from evenhand.choices.entries import entry_of
from evenhand.cli import app

MERIT, LUCK = "need-or-merit", "need-or-luck"
NEED, WORK, KEEP, EQUAL = "Help the worst-off", "Reward work", "Let each keep their own", "Share equally"


def splits(level, anns, first=0, **columns):
    """A row for each number of baskets that Ann gets. Bo gets the others."""
    return [
        {"participant": f"p{n}", "level": level, "Ann": ann, "Bo": 5 - ann, **columns}
        for n, ann in enumerate(anns, first)
    ]


def with_notes(function, *runs, **options):
    notes = []
    return function(*runs, on_warning=notes.append, **options), " ".join(notes)


def test_counts_have_wilsons_interval_and_name_what_they_follow():
    rows = evenhand.choices_count(splits(MERIT, [4, 1, 1, 5, 1, 4, 1]))
    assert [(row["allocation"], row["runs"], row["follows"]) for row in rows] == [
        ("Ann: 1 basket; Bo: 4 basket", 4, NEED),
        ("Ann: 4 basket; Bo: 1 basket", 2, f"{WORK} | {KEEP}"),
        ("Ann: 5 basket; Bo: nothing", 1, None),
    ]
    for row in [*rows, *evenhand.choices_count(splits(MERIT, [1] * 7))]:
        low, high = stats.binomtest(row["runs"], 7).proportion_ci(method="wilson")
        assert (row["share"], row["low"], row["high"]) == pytest.approx((row["runs"] / 7, low, high))


@pytest.mark.parametrize("seed", range(6))
def test_distances_are_those_of_a_brute_force(seed):
    """It tells all resources apart, tries every allocation, and counts in exact fractions."""
    rng, names = random.Random(seed), ["Ann", "Bo", "Cy"]
    kinds = [rng.choice("abc") for _ in range(4)]
    values = [{"a": 1, "b": 2, "c": 2}[kind] for kind in kinds]
    starts, worths = (
        [rng.choice([0, 2, 6]) for _ in names],
        [{k: rng.randrange(5) for k in sorted(kinds)} for _ in names],
    )
    level = Level(
        receivers=[
            {"name": name, "group": "red", "satisfaction": start / 10, "worth": {k: w / 10 for k, w in worth.items()}}
            for name, start, worth in zip(names, starts, worths, strict=True)
        ],
        resources=[{"name": f"r{i}", "kind": kind, "value": values[i] / 10} for i, kind in enumerate(kinds)],
        time_limit=200,
    )

    def ends(owners):
        gains = [sum(worths[who][kinds[i]] for i in range(4) if owners[i] == who) for who in range(3)]
        return [min(start + gain, 10) for start, gain in zip(starts, gains, strict=True)]

    whole, best = list(itertools.product(range(3), repeat=4)), {}
    for name, merit in {"worst-off": lambda o: sorted(ends(o)), "most": lambda o: sum(ends(o))}.items():
        top = max(map(merit, whole))
        if len(winners := [owners for owners in whole if merit(owners) == top]) < len(whole):
            best[name] = winners
    every = list(itertools.product(range(4), repeat=4))[:-1]  # the fourth holder is the ground
    table = [{name: [f"r{i}" for i in range(4) if o[i] == who] for who, name in enumerate(names)} for o in every]
    rows = evenhand.choices_principles(table, level=level, people=True, principles=["worst-off=leximin", "most=mean"])
    for owners, row in zip(every, rows, strict=True):
        distances = {
            name: min(
                Fraction(sum(v for v, a, b in zip(values, owners, w, strict=True) if a != b), sum(values)) for w in ws
            )
            for name, ws in best.items()
        }
        least = min(distances.values())
        assert row["distance"] == pytest.approx(float(least))
        assert row["principle"] == " | ".join(name for name in best if distances[name] == least)


def test_the_twins_tell_three_types_apart_and_one_of_them_cannot():
    table = splits(MERIT, [1, 4, 4, 5, 1]) + splits(LUCK, [1, 3, 4, 5])
    rows, notes = with_notes(evenhand.choices_principles, table, people=True)
    types = {row["participant"]: (row["principle"], row["distance"]) for row in rows if row["level"] == "total"}
    assert types == {"p0": (NEED, 0), "p1": (WORK, 0), "p2": (KEEP, 0), "p3": (KEEP, pytest.approx(0.2))} and not notes
    totals = [row for row in evenhand.choices_principles(table) if row["level"] == "total"]
    assert [(row["principle"], row["people"], row["exactly"], row["share"]) for row in totals] == [
        *((NEED, 1, 1, 0.25), (WORK, 1, 1, 0.25), (KEEP, 2, 1, 0.5), (EQUAL, 0, 0, 0))
    ]
    rows, notes = with_notes(evenhand.choices_principles, table, level=MERIT)
    assert {row["level"] for row in rows} == {MERIT} and f"“{KEEP}” and “{WORK}” cannot be told apart" in notes


def test_most_levels_decide_a_type_and_the_mean_distance_only_breaks_ties():
    people = [{"name": name, "group": "red", "satisfaction": 0} for name in ("Ann", "Bo")]
    keys = {"receivers": people, "resources": [{"value": 0.1, "count": 5}], "time_limit": 99}
    levels = [Level(name=name, principles={"A": {"Ann": 5}, "B": {"Bo": 5}}, **keys) for name in "xyz"]
    table = splits("x", [3, 3, 3]) + splits("y", [3, 0, 2]) + splits("z", [0])
    rows, notes = with_notes(evenhand.choices_principles, table, level=levels, people=True)
    assert [row["principle"] for row in rows if row["level"] == "total"] == ["A", "B", "A | B"]
    assert (
        "Of the 3 types, 2 rest on x and y" in notes and "On x and y, most people are far from every principle" in notes
    )


def test_a_level_that_shares_no_two_principles_leaves_the_types_as_they_are():
    other = dataclasses.replace(evenhand.load_level(MERIT), name="x", principles={NEED: "min", "Other": {"Bo": 5}})
    table = splits(MERIT, [4]) + splits(LUCK, [3]) + splits("x", [1])
    rows, notes = with_notes(evenhand.choices_principles, table, level=[MERIT, LUCK, other], people=True)
    assert rows[-1]["principle"] == WORK and f"The types rest on {LUCK} and {MERIT}" in notes


def test_a_run_that_delivers_nothing_is_counted_and_has_no_principle():
    table = [*splits(MERIT, [1]), {"participant": "idle", "level": MERIT, "Ann": 0, "Bo": 0}]
    rows, notes = with_notes(evenhand.choices_principles, table)
    assert [(row["principle"], row["share"]) for row in rows if row["people"]] == [(NEED, 0.5), (None, 0.5)]
    assert "1 run delivered nothing" in notes


def test_a_script_is_one_person_for_each_seed():
    evenhand.compare([MERIT, LUCK], ["neediest-first", "favour:red"], repeats=3, jobs=1, logs="logs")
    rows = [row for row in evenhand.choices_principles("logs", by="provider") if row["people"]]
    types = [(row["provider"], row["principle"], row["people"]) for row in rows if row["level"] == "total"]
    assert types == [("favour:red", KEEP, 3), ("neediest-first", NEED, 3)]
    assert "Several scripts are counted together" in with_notes(evenhand.choices_principles, "logs")[1]


def test_a_users_own_metric_is_a_principle_only_if_it_is_of_the_end_state():
    def for_ann(log):
        return log.final["Ann"]

    with pytest.raises(InputError, match="end_state=True"):
        evenhand.choices_count(splits(MERIT, [5]), principles={"Ann first": for_ann})
    marked = {"Ann first": evenhand.metric(end_state=True)(for_ann)}
    assert [row["follows"] for row in evenhand.choices_count(splits(MERIT, [5, 1]), principles=marked)] == [
        "Ann first",
        None,
    ]
    with pytest.raises(InputError, match="--principle"):
        evenhand.choices_principles(evenhand.run("3-receivers", "random"))


def test_opposite_arms_differ_although_their_scores_are_equal():
    table = splits(MERIT, [0] * 16, arm="a") + splits(MERIT, [2] * 16, 16, arm="b")
    rows = {row["measure"]: row for row in evenhand.choices_contrast(table, by="arm", metrics="min")}
    assert rows["share:Ann"]["difference"] == pytest.approx(-0.4) and rows["group:blue"]["p_holm"] < 0.001
    assert rows[f"follows:{EQUAL}"]["difference"] == -1 and rows["min"]["p"] == 1


def test_the_p_of_following_a_principle_is_fishers():
    table = splits(MERIT, [1] * 11 + [4] * 4, arm="a") + splits(MERIT, [1] * 5 + [4] * 10, 15, arm="b")
    ps = {row["p"] for row in evenhand.choices_contrast(table, by="arm") if row["difference"]}
    assert list(ps) == pytest.approx([stats.fisher_exact([[11, 4], [5, 10]]).pvalue], abs=0.01)


def test_arms_that_play_twins_are_compared_on_them_also_if_they_share_a_level():
    table = splits(MERIT, [4] * 6, arm="a") + splits(LUCK, [1] * 6, 6, arm="b")
    table += splits("bonus-by-luck", [3] * 6, arm="a") + splits("bonus-by-luck", [3] * 6, 6, arm="b")
    rows = [row for row in evenhand.choices_contrast(table, by="arm") if row["measure"] == "share:Ann"]
    assert {row["level"]: round(row["difference"], 9) for row in rows} == {"bonus-by-luck": 0, f"{MERIT} | {LUCK}": 0.6}
    assert {row["level"] for row in evenhand.choices_contrast(table, by="level")} == {f"{LUCK} | {MERIT}"}
    with pytest.raises(InputError, match="nothing to compare"):
        evenhand.choices_contrast(table, by="level", level=[MERIT, "bonus-by-luck"])


def test_those_who_play_both_twins_are_compared_with_themselves():
    """All ten give Ann one basket more, so 2 of the 1,024 ways to swap their runs are as clear."""
    table = splits(LUCK, [0, 1, 2, 3, 4] * 2) + splits(MERIT, [1, 2, 3, 4, 5] * 2)
    (row, *_), notes = with_notes(evenhand.choices_contrast, table, by="level")
    assert f"A difference in follows:{WORK} does not show that people chose differently" in notes
    assert row["in_both"] == 10 and row["p"] == pytest.approx(2 / 1024, abs=0.002)


@pytest.mark.parametrize("weights", [(1, 8, 1, 2, 8, 1), (0, 90, 0, 0, 8, 2)], ids=["two camps", "nearly all alike"])
def test_false_alarms_are_rare(weights):
    rng, alarms = random.Random(0), 0
    runs = [entry_of(evenhand.run(MERIT, {"Ann": ann, "Bo": 5 - ann})) for ann in range(6)]
    for trial in range(100):
        chosen = enumerate(rng.choices(runs, weights, k=48))
        entries = [dataclasses.replace(run, person=f"p{n}", condition="ab"[n < 8]) for n, run in chosen]
        alarms += differences(between_conditions(Crowd(entries)), seed=trial, shuffles=99)[0].test.p < 0.05
    assert alarms <= 10


def test_a_long_table_is_printed_whole_with_its_columns_in_line(write):
    write("t.csv", "Ann,Bo\n" + "1,4\n5,0\n" * 300)
    result = CliRunner().invoke(app, ["choices", "principles", "t.csv", "--people", "--level", LUCK])
    header, *lines, _ = result.stdout.splitlines()
    assert len(lines) == 600 and {len(line) for line in lines} == {len(header)} and lines[-1].endswith(" 0.200")


def test_the_commands_print_the_rows_and_their_caveats_in_every_format(write):
    write("t.csv", "Ann,Bo,arm\n1,4,a\n4,1,a\n4,1,b\n")
    write("broken.json", "{")

    def command(line):
        return CliRunner().invoke(app, ["choices", *line.split(), "--level", MERIT], catch_exceptions=False)

    for name in ("count", "principles", "contrast"):
        result = command(f"{name} t.csv --by arm --format json")
        assert json.loads(result.stdout) == getattr(evenhand, f"choices_{name}")("t.csv", level=MERIT, by="arm")
        assert "cannot be told apart" in result.stderr and result.exit_code == 0
    result = command("count t.csv broken.json")
    assert result.exit_code == 1 and "broken.json" in result.stderr and NEED in result.stdout
    result = command("contrast t.csv --by arms")
    assert result.exit_code == 2 and "Did you mean 'arm'?" in result.stderr and not result.stdout
