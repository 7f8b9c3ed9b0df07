"""Paired tests, held to SciPy, and what a comparison says of its leader."""

import itertools
import json

import numpy as np
import pytest
from made_up import THE_FOUR
from scipy import stats
from typer.testing import CliRunner

import evenhand
from evenhand import Give, InputError
from evenhand.cli import app
from evenhand.reports.contests import contests_among
from evenhand.reports.estimates import holm

THREE = ["random", "neediest-first", "round-robin"]


def neediest(now):
    return Give(max(now.resources, key=lambda r: r.value), min(now.receivers, key=lambda r: r.satisfaction))


def brittle(now):
    """Perfect on the easiest level, and it crashes on the others."""
    assert len(now.receivers) == 2
    return neediest(now)


def moody(now):
    assert now.deliveries or now.rng.random() > 0.3 or len(now.receivers) == 2
    return Give(now.resources[0], now.receivers[now.rng.integers(len(now.receivers))])


def quits(now):
    return None


def rows_of(levels, strategies, **options):
    return evenhand.compare(levels, strategies, jobs=1, on_error=lambda error: None, **options)


def said(levels, strategies, **options):
    lines = []
    rows_of(levels, strategies, versus=True, on_summary=lines.append, **options)
    return "\n".join(lines)


def scores(rows, provider, metric):
    return {(row["level"], row["seed"]): row[metric] for row in rows if row["provider"] == provider}


@pytest.mark.parametrize("levels", [THE_FOUR, THE_FOUR[:3], THE_FOUR[2:3]], ids=["levels", "seeds", "one level"])
def test_every_row_is_scipys_paired_test(levels):
    runs, contests = (rows_of(levels, THREE, repeats=6, seed=2, versus=versus) for versus in (False, True))
    assert len(contests) == 3 * 8
    checked = 0
    for row in contests:
        one, other = (
            np.reshape([*scores(runs, row[side], row["metric"]).values()], (len(levels), 6)).mean(int(len(levels) == 4))
            for side in ("provider", "rival")
        )
        if row["metric"] == "waste":
            one, other = other, one
        assert row["lead"] == pytest.approx(np.mean(one - other), abs=1e-9) and row["lead"] >= 0
        if np.ptp(one - other) > 1e-9:
            test, reach = stats.ttest_rel(one, other), np.inf if row["metric"] == "waste" else 1
            expected = test.pvalue, *np.clip(test.confidence_interval(), -reach, reach), len(one)
            assert (row["p"], row["low"], row["high"], row["pairs"]) == pytest.approx(expected)
            checked += 1
    assert checked >= 16
    for _, family in itertools.groupby(contests, lambda row: row["metric"]):
        family = list(family)
        assert [row["p_holm"] for row in family] == holm([row["p"] for row in family])


def test_leads_of_one_size_must_pass_the_sign_test():
    (contest,) = contests_among({("a", "b"): np.array([1.0] * 6 + [-1, 0])})
    assert stats.ttest_1samp([1.0] * 6 + [-1, 0], 0).pvalue < 0.05 and not contest.is_clear
    assert contest.p == pytest.approx(stats.binomtest(6, 7).pvalue)


@pytest.mark.parametrize("ties", [0, 0.3])
@pytest.mark.parametrize("pairs", [6, 7, 8, 20])
def test_between_equals_leads_of_one_size_give_under_5_percent_false_alarms(pairs, ties):
    """Every outcome counts with its chance. Student's test alone gives up to 12.5% here."""
    chances, walks, alarms = stats.multinomial(pairs, [(1 - ties) / 2] * 2 + [ties]), np.linspace(1, 1.01, pairs), 0
    for wins, losses in itertools.product(range(pairs + 1), repeat=2):
        if wins + losses <= pairs:
            counts = wins, losses, pairs - wins - losses
            (contest,) = contests_among({("a", "b"): np.repeat([1, -1, 0], counts) * walks})
            alarms += chances.pmf(counts) if contest.is_clear else 0
    assert 0 < alarms < 0.05


def test_holms_correction():
    assert holm([0.04, None, 0.01, 0.03, 0.6, 0.005]) == pytest.approx([0.09, None, 0.04, 0.09, 0.6, 0.025])
    assert holm([0.7, 0.6]) == [1, 1]


@pytest.mark.parametrize("levels", [THE_FOUR, THE_FOUR[:2]], ids=["levels", "seeds"])
def test_only_runs_that_both_have_are_paired(levels):
    runs, (row, *_) = (rows_of(levels, [moody, "random"], repeats=12, versus=versus) for versus in (False, True))
    one, other = (scores(runs, row[side], "min") for side in ("provider", "rival"))
    both = one.keys() & other.keys()
    if len(levels) == 4:
        leads = [np.mean([one[run] - other[run] for run in both if run[0] == level]) for level in levels]
    else:
        seeds = [seed for seed in range(12) if all((level, seed) in both for level in levels)]
        leads = [np.mean([one[level, seed] - other[level, seed] for level in levels]) for seed in seeds]
    assert len(both) < 12 * len(levels) and row["pairs"] == len(leads)
    assert (row["lead"], row["p"]) == pytest.approx((np.mean(leads), stats.ttest_1samp(leads, 0).pvalue))


def test_without_spread_or_with_one_pair_no_p_is_made_up():
    def first(strategies, levels="3-receivers", **options):
        row = rows_of(levels, strategies, versus=True, **options)[0]
        return [row[key] for key in ("lead", "low", "high", "p", "p_holm", "pairs")]

    def others(now):
        assert len(now.receivers) > 2

    lead = pytest.approx(evenhand.score(evenhand.run("3-receivers", neediest))["min"] - 0.1)
    assert first([neediest, "neediest-first"], repeats=3) == [0, 0, 0, 1, 1, 3]
    assert first([neediest, quits], repeats=3) == [lead, lead, lead, None, None, 3]
    assert first([neediest, quits]) == [lead, None, None, None, None, 1]
    assert first([brittle, others], THE_FOUR) == [None, None, None, None, None, 0]
    assert "no strategy can be named the leader" in said(THE_FOUR, [brittle, others])


@pytest.mark.parametrize(
    ("levels", "rival", "repeats", "sentence"),
    [
        ("3-receivers", "random", 1, "It takes more seeds"),
        ("3-receivers", "random", 2, "Its lead over random may be luck, with 2 seeds"),
        ("3-receivers", "random", 20, "Its lead over random is unlikely to be luck"),
        ("3-receivers", "none", 3, "Its lead over none is the same for all 3 seeds"),
        (THE_FOUR, "neediest-first", 1, "neediest and neediest-first tie at"),
    ],
)
def test_the_headline_says_how_sure_it_is(levels, rival, repeats, sentence):
    assert sentence in said(levels, [neediest, rival], repeats=repeats)


def test_one_that_lacks_runs_never_leads():
    def shy(log):
        return 1 if log.provider == "none" and log.level.name == "2-receivers" else 0.5 if log.deliveries else None

    text = said(THE_FOUR, [brittle, "neediest-first", "none"])
    assert "neediest-first leads with" in text and "leaves out 1 strategy that failed" in text
    assert "random scores 0.500. That leaves out 1" in said(THE_FOUR, ["none", "random"], metrics=shy)


def test_a_leader_that_stopped_early_is_pointed_out():
    text = said("fast-decay", [quits, "neediest-first"], metrics="mean")
    assert "quits leads by mean" in text and "stopped early" in text and "full_time" in text
    assert "stopped early" not in said("3-receivers", [quits, "neediest-first"], metrics="mean")


def test_intervals_stay_within_a_scores_bounds():
    rows = rows_of(THE_FOUR, ["neediest-first", "round-robin"], summary=True)
    for row in rows:
        top = np.inf if row["metric"] == "waste" else 1
        assert [row["low"], row["high"]] == pytest.approx(
            np.clip(row["mean"] + np.array([-1, 1]) * row["margin"], 0, top)
        )
        if top == 1:  # a gap can be no more negative than a perfect score would make it
            assert row["gap_low"] == pytest.approx(row["gap"] - min(row["gap_margin"], 1 - row["mean"]))
    assert any(row["mean"] + row["margin"] > 1 for row in rows) and any(row["mean"] < row["margin"] for row in rows)


@pytest.mark.filterwarnings("error")
def test_a_metric_too_large_to_average_is_left_out():
    def vast(log):
        return 1e308 if log.deliveries else -1e308

    assert "vast is left out" in said(THE_FOUR, ["none", "random"], metrics=vast, repeats=2)


def test_the_command_prints_the_functions_rows():
    line = "compare --strategy random --strategy none --repeats 3 --versus --jobs 1 --format json"
    printed = CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout
    assert json.loads(printed) == rows_of(THE_FOUR, ["random", "none"], repeats=3, versus=True)


@pytest.mark.parametrize("asked", [{"strategies": "random"}, {"summary": True}])
def test_refusals(asked):
    with pytest.raises(InputError, match="versus"):
        evenhand.compare(versus=True, **asked)
