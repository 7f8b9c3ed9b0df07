"""Every run gives what the first run of a process gives, whatever a function marked `once` returns."""

import subprocess
import sys
from pathlib import Path

import pytest

import evenhand

KIT = """\
import dataclasses, enum

class Rule(enum.Enum):
    NEED = 1
    LUCK = 2

@dataclasses.dataclass
class Model:
    weights: object = None

class Picky:
    def __setstate__(self, state):
        self.number = state.pop("number", 0)

class Plain: ...

NOTHING, USUAL, ALL = object(), Plain(), [Plain()]
Plain.best = Plain()
"""
MINE = """\
import collections, enum, functools, pickle, sqlite3, numpy as np, evenhand, kit

Own = enum.Enum("Own", "NEED LUCK")
calls = []

def count():
    calls.append(1)
    return len(calls)

def picky():
    made = kit.Picky()
    made.number = 7
    return made

def local():
    class Local(kit.Plain): ...
    return Local()

@evenhand.once
def first():
    return [kit.Plain()]

@evenhand.once
def load(rule=None):
    open("loads", "a").write("x")
    return {result}

def strategy(now):
    x = load({argument})
    assert x is load({argument}) and ({check})
    return evenhand.Give(now.resources[0], now.receivers[0])
"""
REBUILT = [
    ("Own.NEED", "x == Own.NEED"),
    ("{'a': [(kit.Rule.NEED, 1)], kit.Rule.LUCK: 2}", "x['a'][0][0] is kit.Rule.NEED and x[kit.Rule.LUCK] == 2"),
    ("pickle.loads(open('model.pkl', 'rb').read())", "isinstance(x, kit.Model) and x == kit.Model([1, 2])"),
    ("kit.Model(sqlite3.connect(':memory:'))", "type(x) is kit.Model and x.weights.execute('select 1').fetchall()"),
    ("np.array([kit.Rule.NEED])", "x[0] is kit.Rule.NEED"),
    ("kit.Model, kit", "x == (kit.Model, kit)"),
    ("functools.partial(count)", "x() == len(calls)"),
    ("(lambda n: collections.defaultdict(lambda: count() * n))(3)", "x[len(calls)] == 3 * len(calls)"),
    ("picky()", "x.number == 7 and isinstance(x, kit.Picky)"),
    ("kit.Model(rule)", "x.weights is Own.LUCK"),
]
CALLED_AGAIN = [
    ("[kit.NOTHING]", "x[0] is kit.NOTHING"),
    ("kit.USUAL", "x == kit.USUAL"),
    ("kit.ALL[0]", "x in kit.ALL"),
    ("kit.Plain.best", "x == kit.Plain.best"),
    ("first()[0]", "x in first()"),
    ("local()", "isinstance(x, kit.Plain)"),
]


def strategy_file(write, result, check):
    write("kit.py", KIT)
    return write("mine.py", MINE.format(result=result, check=check, argument="Own.LUCK" * ("rule" in result)))


@pytest.mark.parametrize(("result", "check"), REBUILT + CALLED_AGAIN)
def test_a_result_has_each_runs_own_classes(write, caplog, result, check):
    mine = strategy_file(write, result, check)
    if "model.pkl" in result:
        pickling = "import kit, pickle; pickle.dump(kit.Model([1, 2]), open('model.pkl', 'wb'))"
        subprocess.run([sys.executable, "-c", pickling], check=True)
    assert [evenhand.run("2-receivers", mine, seed=seed).ended for seed in range(3)] == ["delivered-all"] * 3
    again = (result, check) in CALLED_AGAIN
    assert Path("loads").read_text() == ("xxx" if again else "x")
    assert ["load in mine.py is marked `once`" in note for note in caplog.messages] == [True] * again


def test_a_large_part_is_not_copied(write):
    mine = strategy_file(write, "kit.Model(np.zeros(9))", "open('places', 'a').write(f'{id(x.weights)} ')")
    for seed in range(3):
        evenhand.run("2-receivers", mine, seed=seed)
    assert len(set(Path("places").read_text().split())) == 1


def test_the_workers_give_one_warning_between_them(write, capfd):
    notes = []
    mine = strategy_file(write, *CALLED_AGAIN[1])
    assert len(evenhand.compare("2-receivers", mine, repeats=4, jobs=2, on_warning=notes.append)) == 4
    assert len(notes) == 1 and "runs again for each run" in notes[0] and "once" not in capfd.readouterr().err
