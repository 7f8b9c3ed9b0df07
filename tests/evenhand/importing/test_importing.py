"""Levels from valuations."""

import dataclasses
import json

import numpy as np
import pytest
from typer.testing import CliRunner

import evenhand
from evenhand import Give, InputError, import_level
from evenhand.cli import app

TABLE = "person,bread,milk,tea\nAnn,11,4.5,4.5\nBo,2,0,8\n"
AS_DICT = {"Ann": {"bread": 11, "milk": 4.5, "tea": 4.5}, "Bo": {"tea": np.int64(8), "bread": np.float32(2)}}


def test_the_command_writes_the_level_that_the_function_gives(cli, write, caplog):
    assert cli("levels", "import", write("table.csv", TABLE), "-o", "shop.toml").returncode == 0
    level = evenhand.load_level("shop.toml")
    assert level == import_level(AS_DICT, name="shop") == dataclasses.replace(import_level("table.csv"), name="shop")
    assert level.worths == ((0.55, 0.225, 0.225), (0.1, 0, 0.4))
    assert [(r.name, r.satisfaction) for r in level.receivers] == [("Ann", 0), ("Bo", 0)] and level.decay == 0
    assert not caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "Our shop, May;;;\n\n" + TABLE.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        "\ufeff" + TABLE.replace("person", "").replace(",", "\t"),
        ",person,bread,milk,tea\n0,Ann,11,4.5,4.5\n1,Bo,2,0,8\n",
        ",,,,\n,person,bread,milk,tea\n,Ann,11,4.5,4.5\n,Bo,2,0,8\n",
        "person,bread,milk,tea,Total\nAnn,11,4.5,4.5,20\nBo,2,0,8,10\nTotal,13,4.5,12.5,30\n",
        "person,bread,milk,tea,Grand Total\nAnn,11,4.5,4.5,20\nBo,2,0,8,10\nGrand Total,13,4.5,12.5,30\n",
        "person,bread,milk,tea,Summe,Mean\nAnn,11,4.5,4.5,20,6.7\nBo,2,0,8,10,3.3\nAverage,6.5,2.25,6.25,15,5\n",
    ],
    ids=["semicolons and a title", "tabs", "row numbers", "a margin", "totals", "a pivot table", "sums and means"],
)
def test_a_table_as_people_save_it(write, text):
    assert import_level(write("valuations.csv", text), on_warning=pytest.fail) == import_level(AS_DICT)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("person,bread,milk,tea,Remarks\nAnn,11,4.5,4.5,\nBo,2,0,8,asked twice\n", "the column 'Remarks'"),
        (TABLE + "\nSource: our survey of 2020\n", "from line 5 on"),
    ],
    ids=["remarks", "a footnote"],
)
def test_text_is_left_out_with_a_warning(write, text, warning, caplog):
    assert import_level(write("valuations.csv", text)) == import_level(AS_DICT)
    assert warning in caplog.text


def test_a_pandas_series_is_read_by_its_names():
    import pandas

    assert import_level({name: pandas.Series(row) for name, row in AS_DICT.items()}) == import_level(AS_DICT)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("person,a,b,Razem\nAnn,1,2,3\nBo,4,4,8\n", "The column 'Razem' is the sum"),
        ("person,a,b\nAnn,1,2\nBo,4,4\nBoth,5,6\n", "The row 'Both' is the sum"),
        ("house,car,piano\n60,25,15\n50,10,40\n", "'house', holds numbers"),
        ("person,Total,a,b\nAnn,3,1,2\nBo,8,4,4\n", "--skip 'Total'"),
        ("person,a,b,Subtotal,c\nAnn,1,2,3,1\nBo,4,4,8,1\n", "--skip 'Subtotal'"),
        ("Name,Phone number,a,b\nAnn,5550101,1,2\nBo,5550102,4,4\n", "--skip 'Phone number'"),
        ("item,Market value,Ann,Bo\na,2,1,2\nb,5,4,4\n", "--skip 'Market value'"),
        ("Ann,1,2,3\nBo,3,1,2\nCy,2,1,3\n", "Read the first row as headings"),
    ],
    ids=[
        "a column of sums",
        "a row of sums",
        "no names",
        "a total first",
        "a subtotal",
        "a form's own",
        "prices",
        "ranks",
    ],
)
def test_it_warns_of_what_it_may_have_misread(write, text, warning):
    assert warning in imported(write("table.csv", text))[1]


def test_a_resource_that_only_sounds_like_a_total_is_kept(write, caplog):
    level = import_level(write("table.csv", "person,car,piano,lump sum\nAnn,2,3,15\nBo,1,1,8\n"))
    assert "Kept the column 'lump sum'" in caplog.text
    assert level.worths == ((0.1, 0.15, 0.75), (0.05, 0.05, 0.4))


def test_a_receiver_with_the_others_valuations_is_no_row_of_means(write):
    table = write("table.csv", "school,books,desks\nNorth,1,3\nSouth,1,3\nAll Saints,1,3\n")
    assert import_level(table, on_warning=str).worths == ((0.25, 0.75),) * 3


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (TABLE.replace(",0,", ",,"), "line 3: milk: .* Write 0"),
        (TABLE.replace("11", "-11"), "line 2: bread: should be a number, 0 or more"),
        (TABLE.replace("11", "lots"), "line 2: bread: .*'lots'"),
        (TABLE.replace("11", '"1,100"'), "line 2: bread: .* thousands"),
        (TABLE.replace("Bo", "ANN"), "line 3: the receiver 'ANN' is there twice"),
        (TABLE + "Cy\n", "line 4: bread: should be a number"),
        (TABLE + "Total,13,4.5,99\n", "the row Total is not the sum"),
        (TABLE.replace("Bo", ""), "line 3: the first cell is empty"),
        (TABLE.replace("tea", "total"), "total is not the sum"),
        ("Ann,3,4\nBo,1,2\nCy,5,5", "the first row holds numbers"),
        ("person,notes\nAnn,x\nBo,y", "not 2 and 0"),
        ("person,a\nAnn,1", "2 to 200 receivers"),
        ("person,a\n" + "".join(f"p{n},1\n" for n in range(300)), "line 202: .* 200 receivers at most"),
        ("person,a\nAnn,0\nBo,0", "every valuation is 0"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_table_names_the_place_and_writes_nothing(write, given, message):
    path = write("bad.csv", given)
    with pytest.raises(InputError, match=f"bad.csv: .*{message}"):
        import_level(path, out="level.toml", on_warning=str)
    assert not path.with_name("level.toml").exists()


@pytest.mark.parametrize("row", [{"tea": float("nan")}, {"tea": "3"}, {"tea": 10**400}, {"tea": True}, 3, "tea"])
def test_a_bad_dict_names_the_receiver(row):
    with pytest.raises(InputError, match="'Bo'"):
        import_level({"Ann": {"tea": 1}, "Bo": row})


@pytest.mark.parametrize(("receivers", "resources"), [(2, 1), (10, 14), (30, 200)])
def test_there_is_time_for_the_longest_walks(receivers, resources):
    level = import_level({number: [1] * resources for number in range(receivers)})

    def dawdle(now):
        def away(origin):
            return lambda thing: np.hypot(*np.subtract(thing.position, origin))

        resource = max(now.resources, key=away(now.position))
        return Give(resource, max(now.receivers, key=away(resource.position)))

    assert evenhand.run(level, dawdle).ended == "delivered-all"


def test_a_table_that_is_far_too_wide_is_refused_before_its_cells_are_read(write):
    header = ",".join(f"good {number}" for number in range(2_000))
    with pytest.raises(InputError, match="1,000 resources at most"):
        import_level(write("table.csv", f"person,{header}\nAnn{',1x' * 2_000}\nBo{',1' * 2_000}"))


ESTATE = {"Ann": {"house": 600, "car": 250, "piano": 150}, "Bo": {"house": 500, "car": 100, "piano": 400}}
PLAIN = "person,house,car,piano\nAnn,600,250,150\nBo,500,100,400\n"
TURNED = "item,Ann,Bo\nhouse,600,500\ncar,250,100\npiano,150,400\n"
WITH_MORE = "person,house,weight,car,piano\nAnn,600,2,250,150\ncapacity,1,,1,1\nBo,500,1,100,400\n"


def imported(given, **options):
    """The level, its warnings and its summary."""
    warnings, summary = [], []
    level = import_level(given, on_warning=warnings.append, on_summary=summary.append, **options)
    return level, " ".join(warnings), " ".join(summary)


def with_columns(headings, anns, bos):
    return f"{headings},house,car,piano\n{anns},600,250,150\n{bos},500,100,400\n"


@pytest.mark.parametrize(
    ("text", "options", "left_out"),
    [
        (PLAIN, {}, "nothing"),
        (TURNED, {"transpose": True}, "nothing"),
        (TURNED + "Total,1000,1000", {"transpose": True}, "the row 'Total'"),
        (WITH_MORE, {"skip": ["Weight", "capacity"]}, "the row 'capacity' and the column 'weight'"),
        (with_columns("ID,Name", "7,Ann", "12,Bo"), {}, "the column 'ID'"),
        (with_columns("ID,Name", "7,Ann", "12,Bo") + "Total,,1100,350,550", {}, "the column 'ID' and the row 'Total'"),
        ("house,car,piano,person\n600,250,150,Ann\n500,100,400,Bo", {}, "nothing"),
        (with_columns("Student ID,Heir", "s7,Ann", "s12,Bo"), {}, "the column 'Student ID'"),
        (with_columns("Timestamp,Name", "3/1/2024 9:15:02,Ann", "3/1/2024 9:17:40,Bo"), {}, "the column 'Timestamp'"),
        (
            with_columns("Timestamp,Email Address,What is your name?", "9:15 AM,a1@x.org,Ann", "9:17 AM,b@x.org,Bo"),
            {},
            "the column 'Timestamp' and the column 'Email Address'",
        ),
        (with_columns("seat,Wer", "7,Ann", "12,Bo"), {"names": "wer", "skip": "seat"}, "the column 'seat'"),
    ],
)
def test_it_says_what_it_understood(write, text, options, left_out):
    level, warnings, summary = imported(write("valuations.csv", text), **options)
    assert (level, warnings) == (import_level(ESTATE), "")
    assert summary == f"Receivers: Ann and Bo. Resources: house, car and piano. Left out: {left_out}."


def test_the_command_has_the_flags_and_says_what_it_understood(write):
    write("t.csv", "no,Ding,Ann,Bo,price\n1,house,600,500,9\n2,car,250,100,9\n3,piano,150,400,9\n4,cat,1,1,1")
    line = "levels import t.csv -o valuations.toml --names Ding --transpose --skip price --skip cat"
    said = CliRunner().invoke(app, line.split(), catch_exceptions=False).stderr
    assert evenhand.load_level("valuations.toml") == import_level(ESTATE)
    assert "Receivers: Ann and Bo.\nResources: house, car and piano.\nLeft out: the row 'cat'," in said


@pytest.mark.parametrize(
    ("text", "options", "warning"),
    [
        (TURNED, {}, "add --transpose"),
        (TURNED.replace("item", "").replace("600", "601"), {}, "add --transpose"),
        (TURNED.replace("item", "Was").title(), {}, "add --transpose"),
        (PLAIN, {"transpose": True}, "leave out --transpose"),
        (WITH_MORE, {"skip": "capacity"}, "--skip 'weight'"),
        (WITH_MORE, {"skip": "weight"}, "--skip 'capacity'"),
        (with_columns("Timestamp", "2024-03-01 9:15", "2024-03-01 9:17"), {}, "--names"),
    ],
)
def test_a_doubt_names_the_flag_that_mends_it(write, text, options, warning):
    assert warning in imported(write("valuations.csv", text), **options)[1]


def test_ids_are_the_names_where_the_only_words_are_remarks(write):
    assert "Receivers: p1 and p2." in imported(write("t.csv", "id,car,Remarks\np1,3,late\np2,1,asked twice"))[2]


def test_a_thing_that_happens_to_equal_the_sum_is_kept(write):
    level, warnings, _ = imported(write("t.csv", "person,desk,lamp,All-in-one printer\nAnn,3,2,5\nBo,1,1,2"))
    assert level.worths[0] == (0.3, 0.2, 0.5) and "--skip 'All-in-one printer'" in warnings


@pytest.mark.parametrize(
    "cells",
    [
        ("$1,250,000", "$15,000.50", "$600"),
        ("1,250,000", "15,000.5", "600"),
        ("1.250.000 €", "15.000,50 €", "600 €"),
        ("1\u202f250\u202f000", "15\u00a0000,5", "600"),
        ("CHF 1'250'000", "CHF 15'000.50", "CHF 600"),
        ("₹12,50,000", "₹15,000.50", "₹600"),
    ],
)
def test_money_is_read(write, cells):
    text = 'person,house,car,piano\nAnn,"{}","{}","{}"\nBo,1,2,3\n'
    level, warnings, _ = imported(write("valuations.csv", text.format(*cells)))
    assert level == import_level(write("valuations.csv", text.format(1250000, 15000.5, 600))) and not warnings


@pytest.mark.parametrize(("ann", "bo"), [("$1,200", "$ -"), ("1.200 €", "0")])
def test_a_currency_decides_that_a_mark_is_between_thousands(write, ann, bo):
    assert import_level(write("t.csv", f'person,a,b\nAnn,"{ann}",800\nBo,{bo},200')).worths == ((0.6, 0.4), (0, 0.1))


@pytest.mark.parametrize(("first", "options"), [("tenant", {}), ("", {}), ("Mieter", {"names": "Mieter"})])
def test_rooms_may_have_numbers_for_names(write, first, options):
    _, warnings, summary = imported(write("t.csv", f"{first},101,102,205\nAnn,5,3,2\nBo,4,4,2"), **options)
    assert "Resources: 101, 102 and 205." in summary and not warnings


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (json.dumps(ESTATE), {}, "JSON, which is no table"),
        (json.dumps([[6, 2], [5, 1]], indent=1), {}, "JSON, which is no table"),
        (PLAIN.replace("600", "$600").replace("500", "500 €"), {}, "line 3: house: .* different currencies"),
        (PLAIN.replace("600", '"1,250,000"').replace("500", '"4,5"'), {}, "line 2: house"),
        (WITH_MORE, {}, "line 3: weight: .* --skip"),
        (PLAIN, {"skip": "pianos"}, "--skip: .* Did you mean 'piano'"),
        (PLAIN, {"names": "persons"}, "--names: .* Did you mean 'person'"),
        (PLAIN, {"skip": ["Ann", "Bo"]}, "2 to 200 receivers"),
        ("Mieter,101,205\nAnn,5,3\nBo,4,4", {}, "add --names 'Mieter'"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_mend(write, text, options, message):
    with pytest.raises(InputError, match=message):
        imported(write("bad.csv", text), **options)


def test_tables_from_python():
    import pandas

    frame, level = pandas.DataFrame(ESTATE).T, import_level(ESTATE)
    lists = [line.split(",") for line in PLAIN.split()]
    with_names = frame.reset_index(names="Name")
    for given in (frame, with_names, with_names.set_index("Name"), with_names.to_dict("records"), lists):
        assert import_level(given, on_warning=pytest.fail) == level
    for given in (frame.T, frame.to_dict()):
        assert import_level(given, transpose=True, on_warning=pytest.fail) == level
    for given, turned in ((frame.to_numpy(), False), (frame.to_numpy().tolist(), False), (frame.to_numpy().T, True)):
        bare = import_level(given, transpose=turned)
        assert bare.worths == level.worths and [one.name for one in bare.receivers] == ["person-1", "person-2"]
    assert import_level(pandas.DataFrame(frame.to_numpy()), on_warning=pytest.fail).worths == level.worths


@pytest.mark.parametrize("given", [7, [], [1, 2], [[1, 2], [3]], np.ones((2, 2, 2)), [[1, None], [3, 4]], b"a,b"])
def test_what_is_no_table_is_refused(given):
    with pytest.raises(InputError):
        import_level(given)
