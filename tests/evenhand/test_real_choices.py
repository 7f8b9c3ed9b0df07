"""Real people's choices: of the best compromise (Moore and others), and of a bonus (Almås, Cappelen and Tungodden)."""

import csv
import os
from pathlib import Path
from statistics import fmean

import pytest

import evenhand

EXPECTED = {"nash-welfare": 0.360, "nh": 0.344, "gc": 0.340, "fi": 0.338, "sd": 0.213, "min": 0.178, "mean": 0.163}


def public(name):
    path = Path(os.environ.get("EVENHAND_DATA", "nowhere")) / name
    if not path.exists():
        pytest.skip("EVENHAND_DATA does not name a folder with the public data")
    return path


def scores_of(amounts):
    """Of a run that ends with these satisfactions."""
    people = [{"group": "a", "satisfaction": int(amount) / 101} for amount in amounts]
    log = evenhand.run(evenhand.Level(receivers=people, resources=[{"value": 1}]), lambda now: None)
    return evenhand.score(log, metrics="nash-welfare")


def test_people_side_with_the_nash_product_and_the_three_relative_metrics():
    folder = public("preferences/compromise")
    _, *outcomes = csv.reader((folder / "outcomes.csv").read_text(encoding="utf-8").splitlines())
    with Path("items.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([name, *map(scores_of(amounts).get, EXPECTED)] for name, *amounts in outcomes)
        csv.writer(file).writerows([["id", *EXPECTED], *rows])
    totals = [row for row in evenhand.votes_agree(folder / "votes.csv", "items.csv") if row["level"] == "total"]
    assert {row["match"] + row["mismatch"] + row["ties"] for row in totals} == {2 * 2040}
    assert {row["metric"]: row["c"] for row in totals} == pytest.approx(EXPECTED, abs=5e-4)


def test_1333_people_divide_a_bonus_as_published():
    table = public("choices/spectators.csv")
    published = {  # the share who split equally, the share who left all with Ann, and the mean inequality
        ("United States", "bonus-by-luck"): (0.535, 0.294, 0.363),
        ("Norway", "bonus-by-luck"): (0.784, 0.138, 0.167),
        ("United States", "bonus-by-merit"): (0.153, 0.363, 0.559),
        ("Norway", "bonus-by-merit"): (0.356, 0.123, 0.322),
    }
    counts, scores = evenhand.choices_count(table, by="country"), evenhand.score_logs(table)
    for cell, expected in published.items():
        shares = {row["allocation"]: row["share"] for row in counts if (row["country"], row["level"]) == cell}
        inequality = fmean(1 - row["gc"] for row in scores if (row["country"], row["level"]) == cell)
        found = shares["Ann: 3 dollar; Bo: 3 dollar"], shares["Ann: 6 dollar; Bo: nothing"], inequality
        assert found == pytest.approx(expected, abs=5e-4)
    assert "total" not in {row["level"] for row in evenhand.choices_principles(table)}  # each chose once
    rows = [row for row in evenhand.choices_contrast(table, by="country") if row["measure"] == "follows:Share equally"]
    assert [row["difference"] for row in rows] == pytest.approx([0.784 - 0.535, 0.356 - 0.153], abs=1e-3)
    assert max(row["p_holm"] for row in rows) < 0.001
