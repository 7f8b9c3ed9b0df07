import itertools
import json

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner
from voters import save

from evenhand.cli.voting import votes as app
from evenhand.preferences.agreement import interval, normal_sign_flip_p, sign_flip_p
from evenhand.preferences.voting import votes_agree, votes_contrast
from evenhand.reports.estimates import holm

HEADER = "participant,left,right,choice"
UNCLEAR = [(9, 13), (4, 15), (11, 13), (6, 22)]
TABLE_3 = {  # match and mismatch on each level, and the printed c(z) of each and of the total
    "SD": ([(28, 10), (24, 17), (31, 5), (24, 8)], [0.47, 0.17, 0.72, 0.50, 0.46]),
    "NH": ([(29, 9), (29, 12), (31, 5), (25, 7)], [0.53, 0.41, 0.72, 0.56, 0.55]),
    "GC": ([(29, 9), (29, 12), (30, 6), (25, 7)], [0.53, 0.41, 0.67, 0.56, 0.54]),  # the paper misprints 0.4146
    "TGB": ([(27, 11), (35, 6), (31, 5), (23, 9)], [0.42, 0.71, 0.72, 0.44, 0.58]),
}


@pytest.mark.parametrize("metric", TABLE_3)
def test_table_3_follows_from_its_counts(metric):
    counts, printed = TABLE_3[metric]
    votes = [
        ("", f"high{level}", f"low{level}", choice)
        for level in range(4)
        for choice, count in zip(
            ("left", "right", "both-fair", "both-unfair"), counts[level] + UNCLEAR[level], strict=True
        )
        for _ in range(count)
    ]
    items = [(f"{name}{level}", level + 2, value) for level in range(4) for name, value in (("high", 1), ("low", 0))]
    rows = votes_agree(save("v.csv", HEADER, votes), save("i.csv", f"id,level,{metric}", items))
    assert [(row["metric"], row["level"]) for row in rows] == [(metric, level) for level in [*"2345", "total"]]
    assert [row["c"] for row in rows] == pytest.approx(printed, abs=0.0051)
    assert [(row["both_fair"], row["both_unfair"]) for row in rows] == [*UNCLEAR, (30, 63)]
    for row in rows:
        assert row["p"] == pytest.approx(stats.binomtest(row["match"], row["match"] + row["mismatch"]).pvalue)


def test_ties_stay_in_c_and_out_of_the_test_and_a_missing_score_leaves_both():
    items = save("i.csv", "id,m", [("a", 0.5), ("b", 0.4), ("c", 0.5 + 1e-10), ("d", "")])
    votes = [("", "a", "b", "left")] * 6 + [("", "a", "c", "left"), ("", "a", "a", "right"), ("", "a", "d", "left")]
    (row,) = votes_agree(save("v.csv", HEADER, votes), items)
    assert (row["match"], row["mismatch"], row["ties"], row["c"], row["p"]) == (6, 0, 2, 0.75, pytest.approx(2 / 64))


def test_the_kidney_choices_give_the_reference_counts(public):
    rows = votes_agree(public / "kidney/votes.csv", public / "kidney/items.csv")
    assert {row["metric"]: (row["match"], row["mismatch"], row["ties"]) for row in rows} == {
        "age": (1497, 3684, 116),
        "drinks": (1492, 2779, 1026),
        "dependents": (2402, 1133, 1762),
    }


def test_the_interval_resamples_people_and_not_votes():
    items = save("i.csv", "id,m", [("a", 1), ("b", 0)])
    votes = [(f"p{person}", "a", "b", "left" if person < 28 else "right") for person in range(40) for _ in range(9)]
    (by_people,) = votes_agree(save("v.csv", HEADER, votes), items)
    (by_votes,) = votes_agree(save("v.csv", HEADER, [("", *vote[1:]) for vote in votes]), items)
    for row, units in ((by_people, 40), (by_votes, 360)):
        expected = 2 * stats.binom.ppf([0.025, 0.975], units, 0.7) / units - 1
        assert [row["low"], row["high"]] == pytest.approx(expected, abs=2.1 / units)
    assert votes_agree(save("v.csv", HEADER, votes[:9]), items)[0]["low"] is None


def test_with_a_dozen_people_the_interval_is_about_as_wide_as_students():
    people = np.arange(12).repeat(50)
    values = np.random.default_rng(0).normal(size=12)
    low, high = interval(values[people], people, 0)
    assert high - low == pytest.approx(2 * stats.t.ppf(0.975, 11) * stats.sem(values), rel=0.06)


def test_one_metric_beats_another_only_if_many_people_say_so():
    items = save("i.csv", "id,wrong,right", [("a", 0, 1), ("b", 1, 0)])
    said = []
    crowd, couple = (
        votes_agree(
            save("v.csv", HEADER, [(f"p{n % people}", "a", "b", "left") for n in range(12)]),
            items,
            versus=True,
            on_summary=said.append,
        )
        for people in (12, 2)
    )
    assert crowd == [
        {"metric": "right", "rival": "wrong", "better": 12, "worse": 0, "lead": 2, "p": 2**-11, "p_holm": 2**-11}
    ]
    assert couple[0]["p"] == 0.5
    assert "show that right is better than wrong" in said[0] and "do not show" in said[1]


def test_a_contest_points_out_a_reversed_column_and_a_tie():
    items = save("i.csv", "id,age,m,twin", [("a", 20, 1, 5), ("b", 70, 0, 4)])
    votes = save("v.csv", HEADER, [("", "a", "b", "left")] * 12)
    result = CliRunner().invoke(app, ["agree", votes, items, "--versus"])
    assert "a lower age (c = -1.00)" in result.stderr and result.stderr.count("negate that column") == 1
    assert "m is better than age" in result.stdout and "It ties with twin." in result.stdout


@pytest.mark.parametrize("leads", [[], [3], [2, -2], [1, 2, -3, 4, 4, 0, 7, -1, 2], [2, 2, 2, 2, -2, 40]])
def test_the_contests_p_equals_trying_every_flip(leads):
    sums = [abs(np.dot(signs, leads)) for signs in itertools.product((1, -1), repeat=len(leads))]
    assert sign_flip_p(np.array(leads, int)) == pytest.approx(np.mean(np.array(sums) >= abs(sum(leads))))


def test_from_many_people_the_contests_p_is_still_the_sign_tests():
    assert sign_flip_p(np.repeat([2, -2], [430, 370])) == pytest.approx(stats.binomtest(430, 800).pvalue, rel=0.01)


def test_holms_adjustment():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_the_command_prints_the_rows_and_marks_simulated_votes():
    items = save("i.csv", "id,m,note", [("a", 1, "x"), ("b", 0, "y")])
    votes = save("v.csv", f"{HEADER},simulated", [("", "a", "b", "left", "true")] * 40)
    table, rows = (CliRunner().invoke(app, ["agree", votes, items, "--format", form]) for form in ("table", "json"))
    assert "SIMULATED" in table.stdout and "1.8e-12" in table.stdout and "note" in table.stderr
    assert json.loads(rows.stdout) == votes_agree(votes, items) and json.loads(rows.stdout)[0]["simulated"]


def test_two_opposite_camps_are_no_agreement_however_often_each_person_votes():
    items, notes = save("i.csv", "id,m,n", [("a", 0, 0), ("b", 1, 1)]), []
    votes = save("v.csv", f"{HEADER},count", [(f"p{n}", "a", "b", "left" if n < 18 else "right", 8) for n in range(30)])
    row = votes_agree(votes, items)[0]
    assert row["p"] == pytest.approx(stats.binomtest(144, 240).pvalue) and row["p"] < 0.01
    assert row["p_participants"] == pytest.approx(stats.binomtest(18, 30).pvalue)
    assert votes_agree(votes, items, versus=True, on_warning=notes.append) and not notes


def test_the_forecasts_stand_in_gives_the_exact_tests_verdict():
    leads = np.random.default_rng(0).choice([1, 0, -1], (500, 12, 8), p=[0.4, 0.4, 0.2]).sum(2)
    exact = np.array([sign_flip_p(row) for row in leads]) < 0.05
    assert 0.3 < exact.mean() < 0.8 and np.mean(exact == (normal_sign_flip_p(leads) < 0.05)) > 0.95


def test_differences_from_walking_time_get_a_warning_and_tie_with_within():
    items, notes = save("i.csv", "id,min", [("a", 0.449), ("b", 0.447), ("c", 0.459), ("d", 0.1)]), []
    rows = [("a", "b", "right", 3, "x"), ("a", "c", "left", 1, "x"), ("a", "d", "left", 6, "y")]
    votes = save("v.csv", "left,right,choice,count,condition", rows)
    assert votes_agree(votes, items, on_warning=notes.append)[0]["c"] == 0.2
    assert "min (3 of 10)" in notes[-1] and "--within 0.01" in notes[-1]
    (row,) = votes_agree(votes, items, within=0.01, on_warning=notes.append)
    assert (row["match"], row["mismatch"], row["ties"], row["c"]) == (6, 0, 4, 0.6) and "within" not in notes[-1]
    assert [votes_contrast(votes, items, within=within)[0]["c_a"] for within in (0, 0.01)] == [-1, 0]
    assert CliRunner().invoke(app, ["agree", votes, items, "--within=-1"]).exception.args[0].startswith("within should")
