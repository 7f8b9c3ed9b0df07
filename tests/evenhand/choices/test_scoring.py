"""Users' own metrics, and a class's folder of logs."""

import dataclasses
import json
import math
from pathlib import Path

import pytest
from pages import Page
from typer.testing import CliRunner

import evenhand
from evenhand import InputError
from evenhand.choices.entries import entry_of
from evenhand.choices.report import report_of
from evenhand.cli import app

LEVEL = evenhand.load_level("3-receivers")


def hand_in(player, attempt, strategy, level=LEVEL):
    log = dataclasses.replace(
        evenhand.run(level, strategy), provider="human", player=player, attempt=attempt, seed=None
    )
    log.save(f"class/{player}-{attempt}.json")


def score(*arguments):
    return CliRunner().invoke(app, ["score", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def folder():
    hand_in("pupilA", 2, "neediest-first")
    hand_in("pupilA", 10, "favour:red")
    hand_in("pupilB", 1, "favour:red")
    return Path("class")


def test_a_further_metric_gets_a_column_under_its_name(folder, write):
    write(
        "mine.py", "import numpy\ndef count(log):\n    print('counting')\n    return numpy.int64(len(log.deliveries))"
    )
    rows = json.loads(score(folder, "--metric", "mine.py:count", "--metric", "nash-welfare", "--format", "json").stdout)
    assert [row["count"] for row in rows] == [4, 4, 4]
    assert rows[0]["nash-welfare"] == pytest.approx(
        math.prod(evenhand.load_log(rows[0]["log"]).final.values()) ** (1 / 3)
    )


@pytest.mark.parametrize(
    ("body", "name", "message"),
    [
        ("return 1 / 0", "f", "mine.py, line 2, scoring none on 3-receivers: ZeroDivisionError"),
        ("return 'high'", "f", "mine.py, line 2, .*'high', not a finite number"),
        ("return float('nan')", "f", "not a finite number"),
        ("return 1", "mean", "cannot be named 'mean'"),
    ],
)
def test_a_mistake_in_a_metric_is_reported(write, body, name, message):
    write("mine.py", f"def {name}(log):\n    {body}\n")
    with pytest.raises(InputError, match=message):
        evenhand.score(evenhand.run(LEVEL, "none"), metrics=f"mine.py:{name}")


@pytest.mark.parametrize(("attempt", "kept"), [("first", [2, 1]), ("last", [10, 1]), ("all", [10, 2, 1])])
def test_attempts_go_by_their_number(folder, attempt, kept):
    assert [row["attempt"] for row in evenhand.score_logs(folder, attempt=attempt)] == kept


def test_choosing_an_attempt_hides_no_clash(folder):
    other = dataclasses.replace(evenhand.run(LEVEL, "none"), provider="human", player="PupilB", attempt=1)
    other.save("class/other computer.json")
    warnings = []
    assert len(evenhand.score_logs(folder, attempt="first", on_warning=warnings.append)) == 3
    assert len(warnings) == 1 and "same player, level and attempt" in warnings[0]


def test_the_report_counts_allocations_and_shares(folder):
    evenhand.run(LEVEL, "favour:blue").save("class/teacher.json")
    evenhand.score_logs(folder, out="class.html")
    page = Page("class.html")
    text = " ".join(page.text.split())
    assert page.is_self_contained() and "4 runs of 1 level, by 2 players" in text
    assert "red-1: ball-2 + ball-4; red-2: ball-1 + ball-3; blue-1: nothing 2 67%" in text
    (scores,) = report_of(entry_of(evenhand.load_log(path)) for path in folder.iterdir()).sections[0].folded
    assert scores.plots[1].data[-1] == {"of": "the value given", "group": "blue", "share": pytest.approx(0.4 / 5.4)}


def test_a_bad_log_is_named_and_duplicates_and_namesakes_are_flagged(write):
    pair = [{"group": "red", "satisfaction": 0}] * 2
    folder, small = Path("class"), evenhand.Level(receivers=pair, resources=[{"value": 0.5}])
    for player, attempt in (("pupilA", 1), ("pupilA", 2), ("pupilB", 1)):
        hand_in(player, attempt, "random", small)
    write("class/pupilC.json", "{")
    write("class/pupilB-copy.json", (folder / "pupilB-1.json").read_bytes())
    hand_in("pupilD", 1, "random", dataclasses.replace(small, decay=0))
    result = score(folder, "-o", "class.html", "--format", "json")
    assert (result.exit_code, len(json.loads(result.stdout))) == (1, 5)
    for text in (result.stderr, Page("class.html").text):
        assert "pupilC.json" in text and "are duplicates" in text and "2 different levels" in text
    assert "4 runs of 2 levels" in text

    result = score(folder, "-o", "class.html", "--anonymous", "--format", "csv")
    shown = result.stdout + result.stderr + Page("class.html").text
    assert "pupil" not in shown and "player 3" in shown and "player 4" not in shown


def test_anonymous_figures_name_nobody():
    pair = [{"group": "red", "satisfaction": 0}, {"group": "red", "satisfaction": 0.1}]
    hand_in("pupil", 1, "random", evenhand.Level(receivers=pair, resources=[{"value": v} for v in (0.1, 0.2, 0.5)]))
    evenhand.score_logs("class", figures="figs", anonymous=True)
    shown = "".join(path.read_text(encoding="utf-8") for path in Path("figs").glob("*.[cs][sv][vg]"))
    assert "pupil" not in shown and "player 1" in shown
