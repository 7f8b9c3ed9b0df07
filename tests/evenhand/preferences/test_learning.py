import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from typer.testing import CliRunner
from voters import like_the_papers, save

from evenhand import InputError
from evenhand.cli.voting import votes as app
from evenhand.preferences.files import read_tables
from evenhand.preferences.learning import learn
from evenhand.preferences.model import read_model
from evenhand.preferences.selection import Search
from evenhand.preferences.svm import Pairs, Svm
from evenhand.preferences.voting import votes_learn


def oracle(points, winner, loser, c, gamma):
    """Every point's score by scikit-learn. Mirrored pairs with half the C leave no intercept."""
    kernel = rbf_kernel(points, gamma=gamma)
    against = kernel[:, winner] - kernel[:, loser]
    q = against[winner] - against[loser]
    svc = SVC(C=c / 2, kernel="precomputed", tol=1e-9).fit(np.block([[q, -q], [-q, q]]), np.repeat([1, -1], len(q)))
    return svc.decision_function(np.hstack([against, -against]))


def noisy_pairs(items, votes):
    rng = np.random.default_rng(1)
    points, (a, b) = rng.random((items, 4)), rng.integers(items, size=(2, votes))
    first = points[a, 0] - points[b, 0] + rng.normal(0, 0.3, votes) > 0
    return points, np.where(first, a, b), np.where(first, b, a)


@pytest.mark.parametrize(("c", "gamma"), [(0.001, 1), (0.1, 1), (1, 5), (30, 0.3)])
def test_the_svm_scores_as_scikit_learns_does(c, gamma):
    points, winner, loser = noisy_pairs(30, 147)
    ours, theirs = Svm(c, gamma).train(points, winner, loser).scores(points), oracle(points, winner, loser, c, gamma)
    assert ours == pytest.approx(theirs, abs=1e-3 * np.ptp(theirs))


@pytest.mark.parametrize(("c", "rough", "slack"), [(0.001, True, 0), (0.5, True, 4), (0.5, False, 0)])
def test_all_folds_and_subsets_at_once_predict_as_scikit_learn_does_one_by_one(c, rough, slack):
    points, winner, loser = noisy_pairs(40, 150)
    fold, subsets = np.arange(150) % 5, np.array([[1, 0, 0, 0], [0, 1, 1, 0], [1, 1, 1, 1]], bool)
    ours = Svm(c).cross_validate(Pairs.of(points, winner, loser, np.eye(5)[fold]), subsets, rough=rough)
    for subset, counts in zip(subsets, ours, strict=True):
        scores = np.array([oracle(points[:, subset], winner[fold != k], loser[fold != k], c, 1) for k in range(5)])
        margins, tie = scores[fold, winner] - scores[fold, loser], 0.02 if slack else 1e-9
        assert counts == pytest.approx([(margins > tie).sum(), (margins < -tie).sum()], abs=slack)


def test_the_search_finds_a_subset_that_guessing_would_not():
    target, judged = np.arange(24) % 5 == 0, []

    def fitness(subsets):
        judged.extend(map(bytes, subsets))
        return (subsets == target).sum(1)

    assert (Search().best(24, fitness, np.random.default_rng(0)) == target).all()
    assert len(judged) == len(set(judged)) <= 10 * 19 * 16


def selected(judge, seeds):
    """The paper's and the held-out accuracy, each averaged over several experiments."""
    runs = [votes_learn(*like_the_papers(judge, seed), searches=2) for seed in range(seeds)]
    return np.mean([[rows[2]["accuracy"], rows[5]["accuracy"]] for rows in runs], axis=0)


def test_coin_flips_fool_the_papers_protocol_but_not_the_held_out_one():
    paper, held_out = selected(lambda values, rng: np.zeros(24), 8)
    assert paper > 0.55 and 0.45 < held_out < 0.55


def test_a_taste_for_single_items_does_not_pass_for_a_metric():
    paper, held_out = selected(lambda values, rng: rng.random(24), 8)
    assert paper > 0.8 and 0.38 < held_out < 0.6


@pytest.mark.parametrize("seed", range(2))
def test_a_planted_metric_is_found_again(seed):
    rows = votes_learn(*like_the_papers(lambda values, rng: values[:, 7], seed), out="m.json")
    assert [(row["protocol"], row["features"]) for row in rows] == [
        (protocol, features) for protocol in ("paper", "held-out") for features in ("random", "all", "selected")
    ]
    assert rows[5]["accuracy"] > 0.75 and rows[5]["accuracy"] > rows[3]["accuracy"]
    assert "f7" in read_model(Path("m.json")).features


@pytest.mark.parametrize(("c", "least", "folds"), [(0.001, 0.765, 3), (0.1, 0.78, 2)])
def test_the_kidney_choices_are_predicted(public, monkeypatch, c, least, folds):
    """With fewer folds than the command has, which is quicker and leaves less to learn from."""
    monkeypatch.setattr("evenhand.preferences.learning._FOLDS", folds)
    monkeypatch.setattr("evenhand.preferences.learning._TRIALS", 1)
    *_, paper, _, _, headline = votes_learn(public / "kidney/votes.csv", public / "kidney/items.csv", c=c)
    assert paper["ties"] == headline["ties"] == 7  # the votes between an item and itself
    assert headline["held_out"] == "participants" and least <= headline["accuracy"] < 0.81


def test_the_votes_of_a_level_have_no_say_in_how_it_is_predicted():
    votes, items = read_tables(*map(Path, like_the_papers(lambda values, rng: values[:, 0], 0)), None)
    before = learn(votes, items.columns, Svm(), Search(2)).verdicts
    votes.choice[votes.level == 0] ^= 1
    after = learn(votes, items.columns, Svm(), Search(2)).verdicts
    assert (after == -before)[votes.level == 0].all() and before.all()


@pytest.mark.parametrize(
    ("levels", "change", "unit"),
    [
        (4, lambda text: text, "levels"),
        (1, lambda text: text, "participants"),
        (1, lambda text: text.replace("participant", "note"), "votes"),
        (4, lambda text: text.replace("\n", ",twins\n").replace("twins", "family", 1), "participants"),
    ],
)
def test_the_largest_unit_that_there_are_two_of_is_held_out(levels, change, unit):
    votes, features = like_the_papers(lambda values, rng: values[:, 0], 0, features=2, levels=levels)
    Path(votes).write_text(change(Path(votes).read_text()))
    assert votes_learn(votes, features, searches=1)[-1]["held_out"] == unit


def test_the_features_units_do_not_matter_and_the_saved_model_is_the_svm_of_all_votes(monkeypatch):
    monkeypatch.setattr("evenhand.preferences.learning._TRIALS", 2)
    points, winner, loser = noisy_pairs(20, 100)
    votes = save("v.csv", "left,right,choice", [(a, b, "left") for a, b in zip(winner, loser, strict=True)])
    options = {"c": 0.1, "searches": 2}
    values = points * [1000, 1, 1e-3, 0] - 7
    plain = votes_learn(votes, save("f.csv", "id,a,b,c", [(n, *row[:3]) for n, row in enumerate(points)]), **options)
    odd = votes_learn(
        votes, save("f.csv", "id,a,b,c,d", [(n, *row) for n, row in enumerate(values)]), **options, out="m.json"
    )
    assert [row["accuracy"] for row in odd] == pytest.approx([row["accuracy"] for row in plain])
    model = read_model(Path("m.json"))
    chosen = values[:, ["abc".index(name) for name in model.features]]
    expected = oracle((chosen - chosen.min(0)) / np.ptp(chosen, axis=0), winner, loser, 0.1, 1)
    assert [model.score(row) for row in chosen] == pytest.approx(expected, abs=2e-3)


def test_the_command_gives_the_headline_and_the_same_rows_for_the_same_seed():
    files = like_the_papers(lambda values, rng: values[:, 0], 0, features=3)
    table, rows = (CliRunner().invoke(app, ["learn", *files, "--format", form]) for form in ("table", "json"))
    assert json.loads(rows.stdout) == votes_learn(*files) != votes_learn(*files, seed=1)
    assert f"predicts {json.loads(rows.stdout)[-1]['accuracy']:.1%}" in table.stdout and "flatter" in table.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"c": 0}, "c should be"),
        ({"c": float("nan")}, "c should be"),
        ({"gamma": True}, "gamma should be"),
        ({"gamma": float("inf")}, "gamma should be"),
        ({"searches": 0}, "searches should be"),
        ({"seed": -1}, "seed should be"),
        ({"out": "m.csv"}, "name a .json file"),
        ({"out": "log.json"}, "not a model"),
    ],
)
def test_bad_options_are_refused(write, options, message):
    log = write("log.json", '{"provider": "human"}')
    with pytest.raises(InputError, match=message):
        votes_learn(*like_the_papers(lambda values, rng: values[:, 0], 0, features=2), **options)
    assert "human" in log.read_text()


@pytest.mark.parametrize(
    ("count", "b", "message"), [(9, 2, "10 votes"), (10, 1, "no feature differs"), (10, "", "line 3: x has no value")]
)
def test_there_must_be_something_to_learn_from(count, b, message):
    votes = save("v.csv", "left,right,choice", [("a", "b", "left")] * count + [("a", "b", "both-fair")] * 5)
    with pytest.raises(InputError, match=f"f.csv: .*{message}"):
        votes_learn(votes, save("f.csv", "id,x", [("a", 1), ("b", b)]))
