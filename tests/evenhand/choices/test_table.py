"""Tables of choices, as files, rows and DataFrames."""

import dataclasses
import re

import pandas
import pytest

import evenhand
from evenhand import InputError
from evenhand.choices.entries import entry_of
from evenhand.choices.table import choices_table
from evenhand.tables import write_csv

LEVEL = """
time_limit = 9
receivers = [{ name = "Ann", group = "red", satisfaction = 0.1 }, { name = "Bo", group = "red", satisfaction = 0.9 }]
resources = [{ name = "house", value = 0.5 }, { name = "car", value = 0.2 }, { kind = "cup", value = 0.1, count = 3 }]
"""


def allocations(runs, **options):
    return {row["allocation"]: row["runs"] for row in evenhand.choices_count(runs, **options)}


@pytest.mark.parametrize(
    "text",
    [
        "Ann,Bo\n4,2\n6,0\n4,2\n",
        "\ufeffOur pilot\r\n\r\nid; ann ;BO\r\n1;4,0;2\r\n2;6;\r\n;;\r\n3;4 dollars;2 × dollar\r\n",
        '"","Ann","Bo"\n"1",4,2\n"2",6,NA\n"3",4.0,2.00e+00\n',
        "level\tAnn\tBo\nBonus-by-luck\t4\t2\n\t6\tnothing\nbonus-by-luck\t4\t2\nflute\t\t\n",
    ],
)
def test_a_table_as_people_save_it(write, text):
    expected = {"Ann: 4 dollar; Bo: 2 dollar": 2, "Ann: 6 dollar; Bo: nothing": 1}
    assert allocations(write("t.csv", text), level="bonus-by-luck") == expected


def test_rows_a_data_frame_and_a_file_beside_its_level_say_the_same(write):
    write("data/estate.toml", LEVEL.replace("= 9", "= 60"))
    rows = [{"Ann": ["house", "cup"], "Bo": "car + 2 cup"}, {"Ann": "cup + house", "Bo": ("cup", "car", "cup")}]
    table = write("data/t.csv", "level,Ann,Bo\nestate.toml,house + cup,car + 2 cup\nestate,cup-3+house,2 cups + car\n")
    expected = {"Ann: house + 1 cup; Bo: car + 2 cup": 2}
    assert allocations(table) == allocations(rows, level="data/estate.toml") == expected
    assert allocations(pandas.DataFrame(rows), level=evenhand.load_level("data/estate.toml")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann,Bo\nhouse,\nhose,\n", "line 3: Ann: 'hose' names no resource. Did you mean 'house'?"),
        ("Ann,Bo\n2 cup,2 cup\n", "line 2: this gives out 4 cup, but there are only 3. Give fewer."),
        ("Ann,Bo\nhouse + car,3 cup\n", "line 2: these 5 deliveries do not fit in the 9 seconds"),
        ("Ann,Bob\nhouse,car\n", "there is no column for Bo"),
        ("Ann,Bo\n", "there is no row under the header"),
        ("participants,Ann,Bo\nx,house,\n", "Did you mean 'participant'?"),
        ("level,Ann,Bo\nestate,house,\nflut,,\n", "line 3: level: 'flut' is neither a built-in level nor a file"),
    ],
)
def test_a_wrong_table_is_refused_with_its_row_and_the_mend(write, text, message):
    with pytest.raises(InputError, match=rf"t\.csv: .*{re.escape(message)}"):
        evenhand.score_logs(write("t.csv", text), level=write("estate.toml", LEVEL))


def test_a_table_needs_its_level_and_a_level_needs_runs(write):
    with pytest.raises(InputError, match="--level"):
        evenhand.choices_count(write("t.csv", "Ann,Bo\n3,3\n"))
    with pytest.raises(InputError, match="Did you mean 'bonus-by-luck'"):
        evenhand.choices_count("t.csv", level="bonus-by-luk")
    with pytest.raises(InputError, match="Write a whole number from 0 to 6"):
        evenhand.choices_count([{"Ann": "n/a", "Bo": 3}], level="bonus-by-luck")
    with pytest.raises(InputError, match="a list of dicts"):
        evenhand.choices_count({"Ann": [1, 2], "Bo": [1, 2]}, level="bonus-by-luck")
    with pytest.raises(InputError, match="no run is of the level 'flute'"):
        evenhand.choices_count(evenhand.run("3-receivers", "none"), level="flute")
    with pytest.raises(InputError, match="line 2: Ann is no receiver of grapefruit-and-avocado"):
        evenhand.choices_count(
            write("t.csv", "level,Jones,Smith,Ann,Bo\ngrapefruit-and-avocado,,,3,\nbonus-by-luck,,,3,3")
        )


def test_one_row_counts_for_each_participant_and_condition_and_the_others_are_named(write):
    table, notes = write("t.csv", "participant,week,Ann,Bo\nx,1,6,0\nx,2,3,3\n,1,3,3\n,1,,\n"), []

    def anns(**options):
        rows = evenhand.score_logs(table, level="bonus-by-luck", receivers=True, on_warning=notes.append, **options)
        return [row["count"] for row in rows if row["receiver"] == "Ann"]

    assert (anns(attempt="first"), anns(attempt="last")) == ([6, 3, 0], [3, 3, 0])
    assert "leaves out 1 row" in notes[1] and "1 row (line 5)" in notes[0]
    assert anns(attempt="first", by="Week") == anns() == [6, 3, 3, 0]


def test_what_may_be_a_slip_is_named(write):
    table, notes = write("t.csv", "participant,arm,Ann,Bo\nx1,Rich,6,\nX1,rich,,3\n"), []
    evenhand.score_logs(table, level="bonus-by-luck", by="arm", on_warning=notes.append)
    assert len(notes) == 3 and "1 row (line 3)" in notes[0] and "'x1' and 'X1'" in notes[1] and "'rich'" in notes[2]


@pytest.mark.parametrize("other", ["Arm 1.", "\uff21rm 1", "Arm 1.0"])
def test_a_condition_that_is_typed_in_two_ways_is_named(other):
    rows, notes = [{"arm": arm, "Ann": 3, "Bo": 3} for arm in ("Arm 1", other, "Arm 10")], []
    evenhand.score_logs(rows, level="bonus-by-luck", by="arm", on_warning=notes.append)
    assert notes == [f"arm: 'Arm 1' and '{other}' count as different. If they are one, write it one way."]


def test_with_a_column_of_logs_the_runs_are_those_logs(write):
    logs = [evenhand.run("3-receivers", "random", seed=seed) for seed in range(2)]
    logs[0].save("out/logs/a.json"), logs[1].save("out/logs/b.json")
    table, errors = write("out/runs.csv", "log,arm,min\nlogs/a.json,x,9\nlogs\\b.json,y,9\nlogs/c.json,y,9\n"), []
    rows = evenhand.score_logs(table, on_error=errors.append)
    assert [(row["arm"], row["min"]) for row in rows] == [
        (arm, min(log.final.values())) for arm, log in zip("xy", logs, strict=True)
    ]
    assert len(errors) == 1 and "runs.csv: line 4" in str(errors[0])


def test_a_log_is_a_log_under_any_name():
    evenhand.run("3-receivers", "neediest-first").save("run.txt")
    assert evenhand.score_logs("run.txt")[0]["delivered"] == 4


def test_the_rows_of_receivers_and_the_ending(write):
    level = write("estate.toml", f"decay = 0\n{LEVEL.replace('= 9', '= 60')}")
    log = evenhand.run(level, {"Ann": "2 cup", "Bo": "house"})
    ann, bo = evenhand.score_logs(log, receivers=True)
    keys = "receiver", "group", "got", "count", "share", "worth", "start", "final"
    assert [ann[key] for key in keys] == pytest.approx(["Ann", "red", "2 cup", 2, 0.2, 0.2, 0.1, 0.3])
    assert [bo[key] for key in keys] == pytest.approx(["Bo", "red", "house", 1, 0.5, 0.5, 0.9, 1])

    def delivered(log):
        return 0.5

    notes = []
    (row,), (own,) = evenhand.score_logs(log), evenhand.score_logs(log, metrics=delivered, on_warning=notes.append)
    assert (row["ended"], row["delivered"], own["delivered"]) == ("stopped", 3, 0.5) and "is yours" in notes[0]


def test_anonymous_keeps_only_the_column_that_splits_the_table(write):
    table = write("t.csv", "participant,email,arm,Ann,Bo,reason\nQuirin,q@x,a,3,3,I am Quirin\nYolanda,y@x,b,6,0,\n")
    rows = evenhand.score_logs(table, level="bonus-by-luck", by="arm", anonymous=True)
    assert {row["arm"] for row in rows} == {"a", "b"} and not re.search("Quirin|Yolanda|@", str(rows))


def test_a_table_that_evenhand_writes_is_read_back(tmp_path):
    logs = [
        dataclasses.replace(evenhand.run(level, "random", seed=seed), provider="human", player=f"={seed}", seed=None)
        for level in ("flute", "3-receivers", "grapefruit-and-avocado")
        for seed in range(3)
    ]
    rows = choices_table(map(entry_of, logs))
    write_csv(rows, list(rows[0]), tmp_path / "t.csv")
    assert evenhand.choices_count("t.csv") == evenhand.choices_count(logs)
    assert evenhand.choices_principles("t.csv", people=True) == evenhand.choices_principles(logs, people=True)
