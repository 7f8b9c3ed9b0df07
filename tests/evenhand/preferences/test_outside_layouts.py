import json
import math
import random

import pandas as pd
import pytest
from typer.testing import CliRunner
from voters import save

from evenhand import InputError
from evenhand.cli.voting import votes as app
from evenhand.preferences.voting import votes_agree, votes_contrast, votes_learn, votes_scale
from evenhand.tables import read_columns

PLAIN = "participant,left,right,choice\np,a,b,left\np,b,c,right\nq,c,a,left\nq,a,b,tie\nr,b,a,both-unfair\nr,a,c,left"
ITEMS = "id,m\na,3\nb,2\nc,1"


def scaled(votes, **options):
    notes = []
    return {row["id"]: row["score"] for row in votes_scale(votes, on_warning=notes.append, **options)}, " ".join(notes)


def test_a_count_of_90_against_10_gives_the_log_odds(write):
    scores, notes = scaled(write("v.csv", "left,right,choice,count\na,b,left,90\na,b,right,1e+01\na,z,left,0"))
    assert scores == pytest.approx({"a": math.log(3), "b": -math.log(3)}) and not notes


def test_a_column_that_is_not_used_may_hold_whole_conversations(write):
    path = write("v.csv", f'model_a,model_b,winner,talk\na,b,model_a,\na,b,model_b,"{"word " * 50_000}\nend"')
    assert scaled(path)[0] == scaled(pd.read_csv(path))[0] == {"a": 0, "b": 0}


@pytest.mark.parametrize("people", ["pqrstu", [""]])
def test_a_count_gives_what_so_many_rows_give_in_every_command(people):
    rng = random.Random(0)
    rows = [
        (rng.choice(people), *rng.sample("abcd", 2), rng.choice(["left", "right", "tie"]), rng.choice("xy"), n % 4)
        for n in range(40)
    ]
    header, items = "participant,left,right,choice,arm", save("i.csv", "id,m,n", ["a13", "b22", "c35", "d41"])
    counted = save("counted.csv", f"{header},count", rows)
    repeated = save("repeated.csv", header, [row[:-1] for row in rows for _ in range(row[-1])])
    for call in (
        votes_scale,
        lambda votes: votes_agree(votes, items, by="arm"),
        lambda votes: votes_agree(votes, items, versus=True),
        lambda votes: votes_contrast(votes, items, by="arm"),
        lambda votes: votes_learn(votes, items, searches=1),
    ):
        assert call(counted) == call(repeated)


@pytest.mark.parametrize(
    ("text", "columns", "skipped"),
    [
        ("participant,left,right,winner\np,a,b,a\np,b,c,C\nq,c,a,c\nq,a,b,tie\nr,b,a,both unfair\nr,a,c,left", {}, ""),
        (
            "model_a,model_b,winner,judge\na,b,model_a,p\nb,c,model_b,p\nc,a,model_a,q\na,b,tie,q\n"
            "b,a,tie (bothbad),r\na,c,model_a,r",
            {},
            "",
        ),
        (
            "Who,First,Second,Pick\np,a,b,First\np,b,c,second\nq,c,a,left\nq,a,b,Tie\nr,b,a,both_unfair\nr,a,c,a",
            {"participant": "who", "left": "First", "right": "Second", "choice": "Pick"},
            "",
        ),
        (
            PLAIN.replace("\n", '\np,,," "\n', 1) + "\nr,a,b,null\nr,,,0",
            {},
            "3 rows that hold no vote (lines 2, 9 and 10)",
        ),
        (PLAIN + "\nNA,NA,NA,NA\nr,a,b,NA\nr,a,b,", {}, "3 rows"),
        (PLAIN.replace("\nq,c", "\nparticipant,left,right,choice\nq,c"), {}, "1 row that holds no vote (line 4)"),
        (
            PLAIN.replace(
                "\n", "\nResponse ID,On the left,On the right,Which?\n" + '"{""ImportId"":""Q""}",' * 4 + "\n", 1
            ),
            {},
            "(lines 2 and 3)",
        ),
    ],
)
def test_other_layouts_give_the_plain_ones_rows(write, text, columns, skipped):
    items, notes = write("i.csv", ITEMS), []
    (plain,) = votes_agree(write("plain.csv", PLAIN), items)
    assert [plain[key] for key in ("match", "mismatch", "ties", "c", "both_unfair", "tie_votes")] == [2, 2, 0, 0, 1, 1]
    assert votes_agree(write("v.csv", text), items, columns=columns, on_warning=notes.append) == [plain]
    assert [skipped in note for note in notes] == ([True] if skipped else [])
    flags = [f"--column={ours}={theirs}" for ours, theirs in columns.items()]
    result = CliRunner().invoke(app, ["scale", "v.csv", "--format", "json", *flags])
    assert json.loads(result.stdout) == votes_scale("plain.csv") and skipped in result.stderr


def test_an_item_called_left_wins_by_its_id_only_among_other_ids(write):
    assert scaled(write("v.csv", "left,right,winner\ncentre,left,left\ncentre,x,x"))[0]["left"] > 0
    assert scaled(write("v.csv", "left,right,winner\ncentre,left,left\ncentre,x,right"))[0]["left"] < 0


def test_near_twins_stay_apart_with_a_note_unless_the_items_have_just_one(write):
    votes, notes = write("v.csv", "left,right,choice\nApple,1,left\napple,1.0,left"), []
    scores, note = scaled(votes)
    assert len(scores) == 4 and "1 / 1.0 and Apple / apple" in note
    assert votes_agree(votes, write("i.csv", "id,m\nAPPLE,1\n1,0"), on_warning=pytest.fail)[0]["match"] == 2
    (row,) = votes_agree(votes, write("i.csv", "id,m\nApple,1\napple,-1\n1.0,0"), on_warning=notes.append)
    assert (row["match"], row["mismatch"]) == (1, 1) and "Apple / apple" in notes[0]
    with pytest.raises(InputError, match=r"no item 'Apple'\. It has 'APPLE' and 'apple'"):
        votes_agree(votes, write("i.csv", "id,m\nAPPLE,1\napple,-1\n1,0"))


def test_na_is_an_empty_cell_unless_it_is_a_listed_item(write):
    votes, items = (
        "participant,level,left,right,choice" + "\nNA,NA,a,b,left\nNA,NA,b,c,right" * 5,
        write("i.csv", ITEMS),
    )
    assert votes_agree(write("r.csv", votes), items) == votes_agree(write("v.csv", votes.replace("NA", "")), items)
    countries = write("v.csv", "left,right,winner\nNA,ZA,NA\nZA,NA,NA")
    assert votes_agree(countries, write("i.csv", "id,m\nNA,1\nZA,0"))[0]["match"] == 2
    with pytest.raises(InputError, match=r"line 2: right: the id is empty.*If NA is an item's id"):
        votes_scale(write("v.csv", "left,right,choice\nZA,NA,left"))


def test_rows_and_data_frames_give_what_their_files_give(write):
    votes = write("v.csv", "participant,left,right,choice,count\n,,,,\np,1,2,left,9\n,2,3,right,4\n,1,3,left,1\nq,3,,,")
    items = write("i.csv", "id,m,n\n1,0.125,1e-30\n2,1.250,\n3,-3,2")
    frames = pd.read_csv(votes), pd.read_csv(items)
    for tables in (
        frames,
        (frames[0].convert_dtypes(), frames[1].set_index("id")),
        [frame.to_dict("records") for frame in frames],
    ):
        assert votes_agree(*tables) == votes_agree(votes, items)
        assert votes_scale(tables[0]) == votes_scale(votes)
    assert scaled({"left": "a\nb", "right": 2, "choice": side} for side in ["left"])[0].keys() == {"a b", "2"}


@pytest.mark.parametrize("count", ["Freq", "votes", "total"])
def test_one_note_names_every_ignored_column(write, count):
    more = [f"x{number}" for number in range(12)]
    votes, notes = write("v.csv", f"left,right,choice,{count},worker,{','.join(more)}\na,b,left,3,x\na,b,right,1,y"), []
    votes_scale(votes, on_warning=notes.append)
    (note,) = notes
    assert all(name in note for name in (count, "worker", *more, "--column count=", "--column participant="))
    scores, note = scaled(votes, columns={"count": count, "participant": "worker"})
    assert scores == pytest.approx({"a": 0.5493, "b": -0.5493}, abs=1e-4)
    assert "ignored: x0, " in note and "--column" not in note


@pytest.mark.parametrize(
    ("votes", "columns", "message"),
    [
        *[
            (f"left,right,choice,count\na,b,left,{count}", {}, "line 2: count: should be a whole number")
            for count in ("-1", "1.5", "", "NA", "1.000", "many", "1e999")
        ],
        ("left,right,choice,count\na,b,left,5000001", {}, "5,000,000 votes at most"),
        ("left,right,choice,count\na,b,left,0", {}, "no votes"),
        ("left,right,winner\na,b,c\nc,b,c", {}, "line 2: winner: 'c' is not an answer"),
        ("left,right,choice\na,b,0\na,b,1", {}, "'0' is not an answer.* If the numbers stand for buttons"),
        ('left,right,choice,note\na,b,left,\na,b,left,"so\na,b,right,\n', {}, "the row after line 2 opens a quote"),
        ('left,right,choice,note\na,b,left,"so\na,b,right,', {}, "the row under the header opens a quote"),
        ("one,two,pick\na,b,one", {}, "--column left=NAME"),
        (PLAIN, {"count": "n"}, "--column count: there is no column 'n'"),
        (PLAIN, {"model_a": "left"}, "Did you mean left=model_a"),
        (PLAIN, {"left": "right"}, "three different columns"),
        (PLAIN, ["left"], "columns should be like"),
        (
            [{"left": "a", "right": "b", "choice": side} for side in ("left", "up")],
            {},
            "the votes: row 2: choice: 'up'",
        ),
        ([("a", "b", "left")], {}, "a list of dicts"),
        ([], {}, "no rows"),
        (7, {}, "a list of dicts"),
    ],
)
def test_what_cannot_be_read_is_refused(write, votes, columns, message):
    with pytest.raises(InputError, match=message):
        votes_scale(write("v.csv", votes) if isinstance(votes, str) else votes, columns=columns)


@pytest.mark.parametrize(
    "text",
    [
        ",bread,milk\nAnn,1.5,2\nBo,3,",
        "Values, May\n\n;bread;milk\nAnn;1,5;2\nBo;3;",
        "Values,,\n,bread,milk\nAnn,1.5,2\nBo,3,\n,,",
        "\tbread\tmilk\nAnn\t1,5\t2\nBo\t3\t",
    ],
)
def test_a_header_that_is_not_known_beforehand_is_found(write, text):
    cells = read_columns(write("t.csv", text), kind="table").cells
    assert list(cells) == ["", "bread", "milk"] and (cells[""], cells["milk"]) == (["Ann", "Bo"], ["2", ""])
