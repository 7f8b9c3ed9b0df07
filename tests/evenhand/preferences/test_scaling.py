import math

import numpy as np
import pytest
from scipy import stats
from voters import save

from evenhand import InputError
from evenhand.preferences.scaling import scale
from evenhand.preferences.votes import Vote, Votes
from evenhand.preferences.voting import votes_scale


def by_id(votes):
    return {each.id: vars(each) for each in scale(Votes.of(Vote(*vote) for vote in votes))}


def test_two_items_give_the_log_odds_and_its_textbook_error():
    rows = by_id([("a", "b", "left")] * 30 + [("b", "a", "left")] * 10 + [("a", "b", "both-fair")] * 5)
    assert rows["a"]["score"] == pytest.approx(math.log(3) / 2) == -rows["b"]["score"]
    assert rows["a"]["high"] - rows["a"]["score"] == pytest.approx(1.96 * math.sqrt(1 / 30 + 1 / 10) / 2, rel=0.02)


def test_the_intervals_of_many_items_are_those_of_the_dense_formulas():
    """More items than a block holds, and people with one vote beside people who repeat theirs."""
    rng = np.random.default_rng(0)
    pairs = [(*rng.choice(70, 2, replace=False), n if n < 500 else 500 + n % 40) for n in range(1500)]
    pairs += pairs[500:]
    rows = by_id([(str(a), str(b), "left", f"p{person}") for a, b, person in pairs])
    scores, (winner, loser, person) = np.array([rows[str(n)]["score"] for n in range(70)]), np.transpose(pairs)
    design = np.eye(70)[winner] - np.eye(70)[loser]
    upset = 1 / (1 + np.exp(design @ scores))
    covariance = np.linalg.pinv(design.T * (upset * (1 - upset)) @ design, rcond=1e-10)
    pulls = np.eye(540)[person].T @ (design * upset[:, None]) @ covariance
    own, sandwich = np.sqrt([covariance.diagonal(), (pulls**2).sum(0) * 540 / 539])
    margins = np.maximum(1.959964 * own, stats.t.ppf(0.975, 539) * sandwich)
    assert upset @ design == pytest.approx(0, abs=1e-6)
    assert [rows[str(n)]["high"] for n in range(70)] == pytest.approx(scores + margins)


def test_the_german_parties_get_the_reference_scores(public):
    scores = {row["id"]: row["score"] for row in votes_scale(public / "german-parties/votes.csv")}
    expected = {"none": -0.3756, "Linke": -0.6161, "Gruene": 1.1858, "SPD": 0.8131, "CDU/CSU": 0.1756, "FDP": 0}
    assert {party: score - scores["FDP"] for party, score in scores.items()} == pytest.approx(expected, abs=1e-4)
    assert sum(scores.values()) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("repeats", [1, 5000])
def test_an_item_that_never_lost_is_first_and_finite(repeats):
    rows = by_id([("b", "a", "right"), ("b", "c", "left"), ("c", "b", "left"), ("c", "d", "left")] * repeats)
    assert [*rows][::3] == ["a", "d"] and rows["a"]["shrunk"]
    assert all(-25 < row["low"] < row["score"] < row["high"] < 25 for row in rows.values())


def test_items_that_no_clear_vote_links_are_in_sets_of_their_own():
    votes = [("a", "b", "left"), ("c", "d", "left"), ("a", "c", "both-fair"), ("e", "e", "left")]
    rows = {row["id"]: row for row in votes_scale(save("v.csv", "left,right,choice", votes))}
    assert [rows[item]["set"] for item in "abcde"] == [1, 1, 2, 2, 3]
    assert rows["a"]["score"] == pytest.approx(-rows["b"]["score"])
    assert (rows["e"]["score"], rows["e"]["low"]) == (0, None)


def test_an_item_with_votes_on_several_levels_is_not_said_to_be_on_one():
    votes = save("v.csv", "left,right,choice,level", [("a", "b", "left", "one"), ("c", "a", "left", "two")])
    assert {row["id"]: row["level"] for row in votes_scale(votes)} == {"a": "", "b": "one", "c": "two"}


@pytest.mark.parametrize("each", [1, 5])
def test_the_intervals_cover_the_truth_also_when_people_repeat_themselves(each):
    rng, truth, covered = np.random.default_rng(0), np.array([-0.9, -0.1, 0.3, 0.7]), []
    for _ in range(60):
        pairs = [rng.choice(4, 2, replace=False) for _ in range(90)]
        firsts = [rng.logistic() < truth[a] - truth[b] for a, b in pairs]
        votes = [
            (str(a), str(b), "left" if first else "right", f"p{person}")
            for person, ((a, b), first) in enumerate(zip(pairs, firsts, strict=True))
        ]
        covered += [row["low"] < truth[int(item)] < row["high"] for item, row in by_id(votes * each).items()]
    assert 0.91 < np.mean(covered) < 0.99


def test_ties_are_dropped_with_a_note_or_count_half():
    votes = save(
        "v.csv", "left,right,choice,count", [("a", "b", "left", 3), ("a", "b", "right", 1), ("b", "a", "tie", 96)]
    )
    notes = []
    assert votes_scale(votes, on_warning=notes.append)[0]["score"] == pytest.approx(math.log(3) / 2)
    assert len(notes) == 1 and "96 of 100 votes" in notes[0] and "--ties half" in notes[0]
    best, worst = votes_scale(votes, ties="half", on_warning=pytest.fail)
    assert best["score"] == pytest.approx(math.log(51 / 49) / 2) == -worst["score"]
    assert (best["id"], best["wins"], best["losses"], best["unclear"]) == ("a", 3, 1, 96) and best["low"] < 0
    with pytest.raises(InputError, match="drop or half"):
        votes_scale(votes, ties="both")


def test_each_value_of_a_column_gets_the_scale_of_its_own_votes():
    young, old = [("a", "b", "left")] * 3 + [("a", "b", "right")], [("c", "b", "left"), *[("c", "b", "right")] * 2]
    both = save("v.csv", "left,right,choice,age", [*((*v, "young") for v in young), *((*v, "old") for v in old)])
    assert votes_scale(both, by="age", on_warning=pytest.fail) == [
        {"age": age, **row}
        for age, own in (("old", old), ("young", young))
        for row in votes_scale(save("own.csv", "left,right,choice", own))
    ]
