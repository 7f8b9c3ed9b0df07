"""What a class hands in: folders, zip files as people make them, namesakes, and names that must not show."""

import dataclasses
import gc
import io
import json
import weakref
import zipfile
from pathlib import Path

import pytest
from pages import Page
from typer.testing import CliRunner

import evenhand
from evenhand import InputError
from evenhand.cli import app
from evenhand.names import zips
from recorder.log import as_json

SMALL = evenhand.Level(receivers=[{"group": "red", "satisfaction": 0.2}] * 2, resources=[{"value": 0.5, "count": 2}])
"""Its report has no plot, and so is written at once."""


def run_of(player, seed, attempt=1, level="3-receivers", strategy="random", **keys):
    log = evenhand.run(level, strategy, seed=seed)
    return dataclasses.replace(log, provider="human", player=player, attempt=attempt, seed=None, **keys)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, contents in members.items():
            archive.writestr(name, as_json(contents) if isinstance(contents, evenhand.Log) else contents)
    return file.getvalue()


def scored(what="class", **options):
    warnings, errors = [], []
    rows = evenhand.score_logs(what, on_warning=warnings.append, on_error=errors.append, **options)
    return rows, warnings, [str(error) for error in errors]


def test_25_folders_5_zip_files_and_two_annas_are_30_first_runs(write):
    for number in range(25):
        for attempt in (1, 2):
            name = "Anna" if number < 2 else f"Pupil {number}"
            run_of(name, 2 * number + attempt, attempt).save(f"class/s{number:02}/runs/{attempt}.json")
    write("class/mac.zip", zipped({"runs/": "", "runs/a.json": run_of("Mac", 1), "__MACOSX/runs/._a.json": b"\0\5"}))
    write("class/powershell.ZIP", zipped({"runs\\a.JSON": run_of("Win", 2), "runs\\a.mp4": "video"}))
    write("class/stored.zip", zipped({"a.json": "\ufeff" + as_json(run_of("Flat", 3))}, zipfile.ZIP_STORED))
    write("class/nested.zip", zipped({"all/inner.zip": zipped({"a/b/c/Зоя.json": run_of("Зоя", 4)})}))
    write("class/late/x.zip", zipped({"../../a.json": run_of("Late", 5), "b.json": run_of("Late", 6, 2)}))
    rows, warnings, errors = scored(attempt="first", out="class.html")
    assert (len(rows), len({row["person"] for row in rows}), {row["attempt"] for row in rows}) == (30, 30, {1})
    assert errors == [] and warnings == ["2 players have the same name. They are shown as Anna (s00) and Anna (s01)."]
    assert "30 runs of 1 level, by 30 players" in Page("class.html").text
    assert len({row["player"] for row in scored(attempt="last", anonymous=True)[0]}) == 30
    for row in rows:  # so `record` and `watch` take the paths that `score` prints
        assert evenhand.load_log(row["log"]).player == row["player"]


def test_one_person_may_hand_in_twice_zipped_and_loose_or_week_by_week(write):
    first, second = run_of("Anna", 1), run_of("Anna", 2, 2)
    write("class/a.zip", zipped({"runs/1.json": first}))
    first.save("class/anna/1.json"), second.save("class/anna/2.json"), run_of("anna", 3).save("class/other/1.json")
    run_of("Bo", 4).save("class/week1/bo.json"), run_of("Bo", 5, 2).save("class/week2/bo.json")
    rows, warnings, _ = scored()
    assert [Path(row["log"]).parent.name for row in rows] == ["anna", "anna", "other", "week1", "week2"]
    assert len({row["person"] for row in rows}) == 3 and "repeats 1 log" in warnings[0]
    rows, warnings, _ = scored(attempt="last")
    assert [(row["player"], row["attempt"]) for row in rows] == [("Anna", 2), ("anna", 1), ("Bo", 2)]
    assert any("No run of Bo" in warning and "week1" in warning for warning in warnings)


def test_namesakes_in_one_folder_lose_no_run_that_may_be_their_last():
    for seed, attempt in enumerate([1, 1, 2, 3]):
        run_of("Anna", seed, attempt).save(f"class/{seed}.json")
    assert [row["attempt"] for row in scored(attempt="first")[0]] == [1, 1]
    assert [row["attempt"] for row in scored(attempt="last")[0]] == [1, 1, 3]


def test_every_hand_in_that_gives_no_run_is_named(write):
    run_of("Good", 0).save("class/good/a.json")
    whole = zipped({"a.json": run_of("X", 1)})
    locked = bytearray(whole)
    locked[whole.rindex(b"PK\1\2") + 8] |= 1
    faults = {
        "cut.zip": (whole[:200], "cut short"),
        "flipped.zip": (whole[:90] + bytes(40) + whole[130:], "damaged"),
        "locked.zip": (bytes(locked), "password"),
        "lzma.zip": (zipped({"a.json": run_of("X", 1)}, zipfile.ZIP_LZMA), "unusual method"),
        "no-log.zip": (zipped({"a.json": "{}"}), "not an Evenhand log"),
        "latin.zip": (zipped({"a.json": b"\xe9"}), "UTF-8"),
        "deep.zip": (zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": whole})})}), "3 deep"),
        "pictures.zip": (zipped({"a.png": ""}), "holds no log"),
        "runs.rar": ("", "Unpack it"),
    }
    for name, (contents, _) in faults.items():
        write(f"class/{name}", contents)
    write("class/screenshot/a.png", "")
    rows, warnings, errors = scored()
    assert len(rows) == 1 and len(warnings + errors) == len(faults) + 1
    for name, (_, cause) in (faults | {"screenshot": ("", "holds no log")}).items():
        assert any(name in message and cause in message for message in warnings + errors), name
    with pytest.raises(InputError, match=r"no \.json file in this zip file"):
        evenhand.score_logs("class/pictures.zip")


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [("MAX_MEGABYTES", 1, "1 MB at most"), ("_MOST_MEGABYTES", 3, "3 MB of them"), ("_MOST_FILES", 2, "hold 2 logs")],
)
def test_limits_count_what_is_unpacked_also_in_inner_zip_files(write, monkeypatch, limit, value, message):
    monkeypatch.setattr(zips, limit, value)
    padded = as_json(run_of("X", 1)) + " " * 1_600_000
    write("class/a.zip", zipped({"a.json": padded, "b.zip": zipped({"b.json": padded})}))
    assert message in scored()[2][-1]


def test_the_page_has_the_reasons_as_text_and_says_who_did_best():
    run_of("Ann", 0, level=SMALL, strategy="neediest-first", answer="<b>Need</b> first").save("class/a.json")
    run_of("Bo", 0, level=SMALL, strategy="none").save("class/b.json")
    run_of("Cy", 0, level=SMALL, strategy="neediest-first").save("class/c.json")
    rows, *_ = scored(out="class.html")
    text = " ".join(Page("class.html").text.split())
    assert f"worst-off {rows[0]['min']:.3f} Ann and Cy" in text and "Ann <b>Need</b> first" in text
    assert [row["answer"] for row in rows] == ["<b>Need</b> first", None, None]


def test_anonymous_shows_no_name_anywhere(write):
    own = evenhand.Level(
        **vars(evenhand.load_level("2-receivers")) | {"name": "quirin_level", "description": "Quirin's"}
    )
    run_of("Quirin Ximenes", 0, answer="I, Ximenes, copied YOLANDA.", experiment="quirin ximenes").save(
        "class/q/1.json"
    )
    run_of("Yolanda", 1).save("class/yolanda/1.json"), run_of("Yolanda", 1).save("class/yolanda/copy.json")
    run_of("Yolanda", 2).save("class/yolanda2/1.json"), run_of("quirin", 3, level=own).save("class/q/2.json")
    for name, provider in {"r": "restaged: Zebedee, attempt 1", "s": "wilhelmina.py", "t": "best:xaver.py:f"}.items():
        dataclasses.replace(evenhand.run("3-receivers", "none"), provider=provider).save(f"class/{name}.json")
    write("class/ursula/broken.json", "{"), write("class/vasco.rar", ""), write("class/vasco/a.png", "")
    write("class/yolanda.zip", zipped({"yolanda/1.json": run_of("Yolanda", 1)}))
    run_of("Ottokar", 4).save("class/o.json")
    write("mine.py", "def picky(log):\n    assert log.player != 'Ottokar', log.player\n    return 1")
    options = "--anonymous", "--metric", "mine.py:picky", "-o", "a.html", "--format", "json"
    result = CliRunner().invoke(app, ["score", *map(str, sorted(Path("class").iterdir())), *options])
    rows = json.loads(result.stdout)
    assert (result.exit_code, len(rows)) == (1, 8) and "I, [name], copied [name]." in result.stdout
    shown = (result.stdout + result.stderr + Page("a.html").text).casefold()
    names = "quirin ximenes yolanda zebedee wilhelmina xaver ursula vasco ottokar"
    assert [name for name in names.split() if name in shown] == []
    with pytest.raises(InputError) as raised:
        evenhand.score_logs("class", anonymous=True)
    assert "ursula" not in str(raised.value) and raised.value.__cause__ is None


def test_no_log_is_held_once_it_is_scored():
    for seed in range(4):
        run_of("Ann", seed, seed + 1).save(f"class/{seed}.json")
    seen = []

    def held(log):
        gc.collect()
        seen.append(weakref.ref(log))
        return sum(each() is not None for each in seen)

    assert [row["held"] for row in evenhand.score_logs("class", metrics=held)] == [1, 1, 1, 1]
