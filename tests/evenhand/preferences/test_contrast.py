import itertools
import json

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner
from voters import save

from evenhand import InputError
from evenhand.cli.voting import votes as app
from evenhand.preferences.contrast import contrasts, tallied
from evenhand.preferences.voting import votes_agree, votes_contrast, votes_scale

HEADER = "participant,condition,left,right,choice"


def files(people):
    """`people` has, for each, their z in each condition."""
    votes = [
        (f"p{number}", arm, "high", "low", {1: "left", -1: "right", 0: "tie"}[z])
        for number, person in enumerate(people)
        for arm, zs in person.items()
        for z in zs
    ]
    return save("v.csv", HEADER, votes), save("i.csv", "id,m", [("high", 1), ("low", 0)])


def test_two_opposed_conditions_are_told_apart_and_pooling_them_gets_a_note():
    tables, notes = files([{"luck": [1, 1, 0]}] * 12 + [{"merit": [-1, -1]}] * 12), []
    assert votes_agree(*tables, on_warning=notes.append)[0]["c"] == 0
    votes_scale(tables[0], on_warning=notes.append)
    assert len(notes) == 3 and all("luck and merit are pooled" in note for note in notes[:2])
    rows = votes_agree(*tables, by="condition", on_warning=pytest.fail)
    assert [(row["condition"], row["c"], row["tie_votes"]) for row in rows] == [("luck", 1, 12), ("merit", -1, 0)]
    (row,) = votes_contrast(*tables, by="condition", on_warning=pytest.fail)
    assert (row["a"], row["b"], row["difference"], row["participants_a"]) == ("luck", "merit", 2, 12)
    assert row["p"] < 0.001
    result = CliRunner().invoke(app, ["contrast", *tables, "--by", "Condition", "--format", "json"])
    assert json.loads(result.stdout) == [row]


def statistic(people):
    sums, counts = (np.array([[f(p.get(arm, [])) for arm in "ab"] for p in people]) for f in (sum, len))
    c = sums.sum(0) / counts.sum(0)
    present = (counts > 0).sum(0)
    pulls = (sums - c * counts) / counts.sum(0) * np.sqrt(present / (present - 1)) * 0.95 / (1 - (0.95 * c) ** 2)
    t = np.diff(np.arctanh(0.95 * c))[0] / np.sqrt(max((np.diff(pulls) ** 2).sum(), 1e-9))
    variances = np.maximum((pulls**2).sum(0), 1e-9)
    return -stats.t.logsf(abs(t), variances.sum() ** 2 / (variances**2 / (present - 1)).sum())


ONE = [{"a": [1, 1, 1]}, {"a": [1, -1]}, {"a": [1]}, {"b": [-1, -1]}, {"b": [1, -1, -1]}, {"b": [-1]}, {"b": [1]}]
BOTH = [{"a": [1, 1], "b": [-1]}, {"a": [1], "b": [1, -1]}, {"a": [1], "b": [-1]}, {"a": [-1, 1], "b": [1]}]


@pytest.mark.parametrize(("single", "double"), [(ONE, []), ([], BOTH), (ONE, BOTH)])
def test_p_is_what_trying_every_shuffle_gives(single, double):
    sizes = [
        statistic(
            [{"ab"[n not in in_a]: next(iter(person.values()))} for n, person in enumerate(single)]
            + [{"a": p["b"], "b": p["a"]} if swap else p for p, swap in zip(double, swaps, strict=True)]
        )
        for in_a in itertools.combinations(range(len(single)), sum("a" in person for person in single))
        for swaps in itertools.product((False, True), repeat=len(double))
    ]
    exact = np.mean(np.array(sizes) >= statistic(single + double) - 1e-9)
    (row,) = votes_contrast(*files(single + double))
    assert row["p"] == pytest.approx(exact, abs=4 * np.sqrt(exact / 10_000)) and row["in_both"] == len(double)


def test_with_everybody_in_both_conditions_the_interval_is_the_paired_t_tests():
    zs = np.random.default_rng(0).choice([-1, 1, 1], (15, 2, 6))
    (row,) = votes_contrast(*files([{"a": a, "b": b} for a, b in zs]))
    assert (row["low"], row["high"]) == pytest.approx(stats.ttest_rel(*zs.mean(2).T).confidence_interval())


@pytest.mark.parametrize(("only_a", "only_b", "both"), [(15, 15, 0), (0, 0, 15), (8, 12, 6)])
def test_false_alarms_come_one_time_in_twenty_though_people_differ_much(only_a, only_b, both):
    rng, alarms = np.random.default_rng(0), []
    person = np.r_[: only_a + both, only_a : only_a + both + only_b]
    for _ in range(500):
        each, taste = rng.integers(1, 12, len(person)), rng.beta(0.6, 0.4, len(person))
        voter, in_a = person.repeat(each), (np.arange(len(person)) < only_a + both).repeat(each)
        z = np.where(rng.random(len(voter)) < taste[voter], 1.0, -1.0)
        alarms.append(tallied(z, voter, [np.flatnonzero(in_a), np.flatnonzero(~in_a)]).p(rng, 199) <= 0.05)
    assert 0.025 < np.mean(alarms) < 0.075


def test_a_small_group_that_differs_much_raises_few_false_alarms_against_a_large_one_that_is_alike():
    """Dividing the plain difference by its standard error gives about 9.5% here."""
    rng, alarms, alike = np.random.default_rng(0), [], np.repeat([1, 100], [8, 60])
    for _ in range(1000):
        voter = np.arange(68).repeat(rng.integers(1, 12, 68))
        z = np.where(rng.random(len(voter)) < rng.beta(0.6 * alike, 0.4 * alike)[voter], 1.0, -1.0)
        alarms.append(tallied(z, voter, [np.flatnonzero(voter < 8), np.flatnonzero(voter >= 8)]).p(rng, 99) <= 0.05)
    assert 0.03 < np.mean(alarms) < 0.075


def test_p_does_not_depend_on_the_unit_of_the_values_and_equal_values_do_not_differ():
    ratings, sides = np.array([1.0, 2, 2, 4, 3, 7, 6, 7, 5, 3]), {"a": np.arange(5), "b": np.arange(5, 10)}
    values = {"points": ratings, "tiny": ratings / 1e6, "shifted": 100 + ratings, "equal": 0.5 + ratings / 1e12}
    points, tiny, shifted, equal = (each.p for each in contrasts(values, np.arange(10), sides))
    assert 0.01 < points < 0.05 and (tiny, shifted, equal) == (points, points, 1)


def test_a_clear_difference_is_still_shown_after_correcting_for_very_many_tests():
    z, sides = np.repeat([1.0, -1.0], 20), {"a": np.arange(20), "b": np.arange(20, 40)}
    values, steps = {"clear": z} | {str(number): np.ones(40) for number in range(600)}, []
    found = contrasts(values, np.arange(40), sides, progress=lambda *step: steps.append(step))
    assert found[0].p_holm < 0.05 and steps == [(done, 601) for done in range(602)]


def test_any_column_splits_the_votes_and_what_has_no_value_is_told():
    votes = save(
        "v.csv",
        "left,right,choice,Age",
        [("a", "b", "left", "old"), ("c", "d", "left", "young"), ("a", "b", "left", "NA")],
    )
    items, notes = save("i.csv", "id,level,m", ["ax1", "bx0", "cy0", "dy1"]), []
    rows = votes_agree(votes, items, by="Age", on_warning=notes.append)
    assert [(row["Age"], row["level"], row["match"]) for row in rows] == [
        ("old", "x", 1),
        ("old", "total", 1),
        ("young", "y", 0),
        ("young", "total", 0),
    ]
    assert votes_agree(votes, items, by="level")[1]["by_level"] == "x"
    (row,) = votes_contrast(votes, items, by="level", on_warning=notes.append)
    assert (row["a"], row["difference"], row["low"]) == ("x", 2, None)
    assert "no age: 1 of the votes" in notes[0] and "no column says who voted" in notes[-1]


@pytest.mark.parametrize(
    ("people", "by", "message"),
    [
        ([{"a": [1]}], "condition", "only the value 'a'"),
        ([{"a": [1], "b": [0]}], "condition", "fewer than two values"),
        ([{"": [1]}], "condition", "no vote has a value"),
        (BOTH, "conditon", "no column 'conditon'. Did you mean 'condition'"),
        ([{"a": [1]}] * 70, "participant", "2,415 contrasts"),
        (BOTH, None, "by should be"),
    ],
)
def test_a_contrast_that_cannot_be_made_is_refused(people, by, message):
    with pytest.raises(InputError, match=message):
        votes_contrast(*files(people), by=by)


def test_the_interval_of_a_share_stays_on_its_scale_and_is_never_a_point():
    arms = {"a": np.arange(16), "b": np.arange(16, 32)}
    values = {"near": np.repeat([1.0, 0, 1, 0], [14, 2, 1, 15]), "all": np.repeat([1.0, 0], 16), "none": np.zeros(32)}
    near, opposite, none = contrasts(values, np.arange(32), arms, shuffles=99)
    unseen = stats.binomtest(0, 16, alternative="less").proportion_ci().high
    assert near.high == opposite.high == 1 and [1 - opposite.low, none.high] == pytest.approx([unseen, unseen])
