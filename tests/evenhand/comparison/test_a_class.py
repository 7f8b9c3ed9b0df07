"""A folder of students' strategies."""

import json
import re
from pathlib import Path

import pytest

import evenhand
from evenhand import InputError

MINE = """\
import random
import helpers
from evenhand import Give

def strategy(now):
    helpers.turns += 1
    print("thinking")
    return Give(random.choice(now.resources), now.receivers[helpers.turns % 3], why=f"turn {helpers.turns}")
"""
BAD = {
    "typo/mine.py": ("def strategy(now:\n", "does not load: .*line 1: SyntaxError"),
    "lacking/mine.py": ("import helpers\ndef strategy(now): pass", "No module named 'helpers'"),
    "endless/mine.py": (
        "def strategy(now):\n    while now.rng.random() < 0.6: 10**10**10",
        r"\(seed 1\): it was stopped after 2 s",
    ),
    "exits/mine.py": (
        "import os\ndef strategy(now):\n    now.rng.random() > 0.6 or os._exit(0)",
        r"\(seed 1\): it ended Python",
    ),
    "faults/mine.py": (
        "import ctypes\ndef strategy(now):\n    now.rng.random() > 0.6 or ctypes.string_at(0)",
        r"\(seed 1\): ",
    ),
    "asks/mine.py": ("def strategy(now):\n    input()", "EOFError"),
    "plan.csv": ("resource,receiver\nball-1,red-1,too,many", "does not load: .*line 2"),
}


def test_each_good_strategy_gets_what_run_gives_and_each_bad_one_is_named(write, cli):
    for number, who in enumerate(("ann", "bob", "late/week 2/cy")):
        write(f"class/{who}/helpers.py", f"turns = {number}")
        write(f"class/{who}/mine.py", MINE)
    write("class/dee.csv", "resource;receiver\nball-1;blue-1")
    write("class/ann/train.py", "open('trained', 'w')\nfor strategy in ['a']: pass")
    write("class/marks.csv", "name,mark\nann,1")
    write("class/bob/env/pyvenv.cfg", "")
    write("class/bob/env/lib/other.py", "def strategy(now): pass")
    for name, (text, _) in BAD.items():
        write(f"class/{name}", text)
    line = "compare --strategy class --level 3-receivers --repeats 2 --timeout 2 --logs kept --format json"
    result = cli(*line.split())
    rows = json.loads(result.stdout)
    good = ["dee.csv", "ann/mine.py", "bob/mine.py", "late/week 2/cy/mine.py"]
    expected = {(name, seed) for name in good for seed in (0, 1)} | {(name, 0) for name in list(BAD)[2:5]}
    assert result.returncode == 1 and sorted((row["provider"], row["seed"]) for row in rows) == sorted(expected)
    for row in rows:
        alone = evenhand.run("3-receivers", f"class/{row['provider']}", seed=row["seed"])
        assert evenhand.score(alone).items() <= row.items()
        kept = evenhand.load_log(row["log"])
        assert (kept.provider, kept.deliveries, kept.whys) == (row["provider"], alone.deliveries, alone.whys)
    errors = [line for line in result.stderr.splitlines() if line.startswith("Error")]
    assert len(errors) == len(BAD) and "Traceback" not in result.stderr
    for name, (_, message) in BAD.items():
        assert any(re.search(f"^Error: {name}.*{message}", error) for error in errors), name
    note, stops = (line for line in result.stderr.splitlines() if line.startswith("Note"))
    assert "dee.csv in 2 of 2 runs" in stops
    assert all(name in note for name in ("train.py", "marks.csv", "helpers.py")) and not Path("trained").exists()


CHANGES_PYTHON = "import math, os, sys\nos.environ['PAUSE'] = '9'\nmath.pi = 4\nsys.setrecursionlimit(200)\n"
SEES_CHANGES = """\
import math, os, sys
changed = 'PAUSE' in os.environ or math.pi == 4 or sys.getrecursionlimit() == 200
"""


def test_what_one_file_does_to_python_does_not_reach_another(write):
    write("class/ann.py", CHANGES_PYTHON + "def strategy(now): pass")
    write("class/bob.py", SEES_CHANGES + "def strategy(now): assert not changed")
    rows = evenhand.compare(["2-receivers", "3-receivers"], "class", jobs=1)
    assert [row["provider"] for row in rows] == ["ann.py", "bob.py"] * 2


def test_what_an_agent_does_to_python_reaches_only_its_own_negotiations(write):
    write("ann.py", CHANGES_PYTHON + "def agent(now): pass")
    write("bob.py", SEES_CHANGES + "assert not changed\ndef agent(now): pass")
    _, bob = evenhand.tournament(
        level="2-receivers", agents=["ann.py", "bob.py"], repeats=1, jobs=1, on_error=lambda error: None
    )
    assert bob["mistakes"] <= 0.5  # two of its four seats are against itself


def test_the_same_mistake_on_each_level_is_told_once(write):
    errors = []
    evenhand.compare(strategies=write("mine.py", "def strategy(now): 1 / 0"), jobs=1, on_error=errors.append)
    (error,) = errors
    assert "on 2-receivers, 3-receivers, 4-receivers and 5-receivers (seed 0)" in str(error)


def test_a_student_whose_files_were_all_skipped_is_named_in_the_summary(write):
    write("class/ann/plan.csv", "resource,receiver\nball-1,blue-1")
    for name in ("ann/lib/helpers.py", "bob/src/mine.py", "bob/helpers.py", "marking.py"):
        write(f"class/{name}", "def Strategy(now): pass")
    notes = []
    evenhand.compare("2-receivers", "class", summary=True, jobs=1, on_summary=notes.append)
    assert f"No function `strategy` and no plan was found in {Path('class/bob')}." in notes


def test_labels_name_the_strategies_and_their_logs(write):
    write("some/a.csv", "resource,receiver\nball-1,blue-1")
    rows = evenhand.compare(
        "2-receivers", ["none", "none", "some"], labels=["Idle", "Idle too", "Plans"], logs="kept", jobs=1
    )
    assert [row["provider"] for row in rows] == ["Idle", "Idle too", "Plans/a.csv"]
    assert [evenhand.load_log(row["log"]).provider for row in rows] == ["Idle", "Idle too", "Plans/a.csv"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["a"], "1 labels for 2"), (["a", "a "], "its own"), (["a", ""], "1 to 200"), (["a", "human"], "person")],
)
def test_bad_labels_are_refused(labels, message):
    with pytest.raises(InputError, match=message):
        evenhand.compare(strategies=["none", "random"], labels=labels)


def test_kept_logs_replace_no_other_run():
    for strategy in ("none", "none", "random"):
        evenhand.compare("2-receivers", strategy, labels="mine", logs="kept")
    assert sorted(path.name for path in Path("kept").iterdir()) == [
        "2-receivers-mine-seed0-2.json",
        "2-receivers-mine-seed0.json",
    ]


def test_a_folder_named_after_a_built_in_strategy_does_not_hide_it(write):
    write("random/level.toml", "")
    assert evenhand.compare("2-receivers", "random")[0]["provider"] == "random"
    with pytest.raises(InputError, match="no Python file with a function `strategy`"):
        evenhand.compare("2-receivers", "./random")
