"""Levels from valuations."""

import dataclasses

import numpy as np
import pytest

import evenhand
from evenhand import Give, InputError, import_level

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
    ],
    ids=["a column of sums", "a row of sums", "no names"],
)
def test_the_command_warns_of_what_it_may_have_misread(cli, write, text, warning):
    assert warning in cli("levels", "import", write("table.csv", text), "-o", "level.toml").stderr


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
