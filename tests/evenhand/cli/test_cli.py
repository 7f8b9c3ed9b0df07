import ast
import csv
import dataclasses
import importlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from made_up import THE_FOUR, played_by_a_person
from typer.testing import CliRunner

import evenhand
from evenhand.cli import app
from levels.userfiles.writing import reserving

TINY = "--size", "160x90", "--fps", 2
KEYS = ["sd", "nh", "gc", "fi", "tgb", "mean", "min", "waste"]


def test_bare_record_writes_into_runs_and_never_replaces(cli):
    results = [cli("record", *TINY) for _ in range(2)]
    stem = "3-receivers-neediest-first"
    assert {path.name for path in Path("runs").iterdir()} == {
        f"{stem}{n}.{s}" for n in ("", "-2") for s in ("mp4", "json")
    }
    assert f"{evenhand.score(f'runs/{stem}.json')['tgb']:.3f}" in results[0].stdout
    assert "100%" in results[0].stderr


def test_recording_a_log_leaves_it_alone(cli):
    played_by_a_person().save("mine.json")
    before = Path("mine.json").read_bytes()
    assert cli("record", "mine.json", "-o", "mine.mp4", *TINY).returncode == 0
    assert Path("mine.json").read_bytes() == before and Path("mine.mp4").exists()


def test_recording_replaces_neither_a_persons_log_nor_another_file(cli, write):
    played_by_a_person().save("mine.json")
    write("data.json", "[1, 2]")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert [cli("record", "-o", name, *TINY).returncode for name in ("mine.mp4", "data.mp4")] == [2, 2]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_results_stay_clean_when_a_strategy_prints(cli, write):
    write("loud.py", "print('loading')\ndef strategy(now):\n    print('thinking')\n")
    result = cli("run", "2-receivers", "loud.py", "--format", "json")
    scores = evenhand.score(evenhand.run("2-receivers", lambda now: None))
    row = {"log": None, "level": "2-receivers", "provider": "loud.py", **scores, "ended": "stopped", "delivered": 0}
    assert json.loads(result.stdout) == [row]
    assert "thinking" in result.stderr


def test_a_bad_log_costs_only_its_row(cli, write):
    for name in THE_FOUR[:2]:
        evenhand.run(name, "random").save(f"class/{name}/run.json")
    write("class/bad.json", "{")
    result = cli("score", "class", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert (result.returncode, [row["level"] for row in rows]) == (1, THE_FOUR[:2])
    assert list(rows[0]) == ["log", "level", "provider", *KEYS, "ended", "delivered"]
    assert float(rows[0]["nh"]) == evenhand.score(rows[0]["log"])["nh"]
    assert "bad.json" in result.stderr
    assert cli("score", "class/bad.json").returncode == 2


def test_a_row_for_each_delivery(cli):
    log = evenhand.run("2-receivers", "favour:red")
    log.save("run.json")
    first, second = json.loads(cli("score", "run.json", "--deliveries", "--format", "json").stdout)
    assert (first["resource"], first["receiver"], first["group"], second["after"]) == ("ball-2", "red-1", "red", 1)
    assert first["before"] == pytest.approx(0.1 - 0.003 * first["time"])


def test_names_stay_text(cli):
    level = dataclasses.replace(evenhand.load_level("2-receivers"), name="=1+1 [/bold] :smile: Ζωή")
    evenhand.run(level, "none").save("run.json")
    assert level.name in cli("score", "run.json").stdout
    assert f",'{level.name}," in cli("score", "run.json", "--format", "csv").stdout


def test_results_and_messages_are_utf8_where_windows_would_choose_its_own_code_page(cli):
    result = cli(
        "run",
        "2-receivers",
        "none",
        "-o",
        "Ζωή.json",
        "--format",
        "csv",
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "Ζωή.json" in result.stdout and "Ζωή.json" in result.stderr


def test_the_listings(cli):
    assert [row["name"] for row in json.loads(cli("levels", "--format", "json").stdout)][:4] == THE_FOUR
    assert all(name in cli("strategies").stdout for name in ("neediest-first", "favour:GROUP"))


@pytest.mark.parametrize(
    "command", ["record", "run", "score", "best", "compare", "levels", "levels generate", "strategies"]
)
def test_each_help_has_an_example(cli, command):
    assert f"Example: evenhand {command}" in cli(*command.split(), "--help").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run absent.toml none", "absent.toml: cannot read"),
        ("run 2-receivers none -o run.mp4", "use `record`"),
        ("run 2-receivers none --seed -1", "seed"),
        ("run 2-receivers none -o file/run.json", "cannot write"),
        ("record 2-receivers", "a level and a strategy"),
        ("record --size big", "1280x720"),
        ("record --at 99", "the run ends at"),
        ("best scarce --metric gini", "Choose from"),
        ("best scarce --metric gc -o plan.txt", "name a .csv"),
        ("compare --strategy nonsense", "not a built-in strategy"),
        ("compare --repeats 100000", "1,000,000"),
        ("compare -o report.pdf", "name a .html"),
        ("levels generate -o new --groups 9", "cannot fill"),
        ("score run.mp4", "run.json"),
        ("score .", "no .json file"),
    ],
)
def test_bad_input_ends_with_status_2_and_leaves_nothing(cli, write, line, message):
    write("file", "")
    result = cli(*line.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr and "Traceback" not in result.stderr
    assert [path.name for path in Path().iterdir()] == ["file"]


def python(script):
    return subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)


def test_running_and_scoring_load_nothing_heavy(write):
    source = "import sys\nfrom evenhand import *\nscore(run('2-receivers', 'random'))\nprint(*sys.modules)"
    loaded = set(python(write("mine.py", source)).stdout.split())
    assert "evenhand" in loaded and not loaded & {
        "panda3d",
        "imageio",
        "typer",
        "PIL",
        "scipy",
        "matplotlib",
        "cloudpickle",
        "gymnasium",
    }


def test_a_users_file_that_hides_a_package_is_named(write):
    write("levels/mine.toml", "")
    assert python(write("mine.py", "import evenhand")).returncode == 0
    hiding = write("game.py", "")
    assert f"{hiding} hides" in python("mine.py").stderr


@pytest.mark.parametrize(
    "line",
    [
        "run 2-receivers mine.py -o file/a.json",
        "record 2-receivers mine.py -o file/a.mp4",
        "best 2-receivers --metric mine.py:strategy -o file/a.csv",
        "compare --strategy mine.py -o file/a.html",
        "compare --strategy mine.py --figures file/a",
        "compare --strategy mine.py --logs file/a",
        "negotiate tournament --agent mine.py:strategy -o file/a.html",
    ],
)
def test_an_output_that_cannot_be_written_is_refused_before_the_work(write, line):
    write("file", "")
    write("mine.py", "def strategy(now):\n    open('worked', 'w').close()")
    with pytest.raises(evenhand.InputError, match="cannot write"):
        CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert not Path("worked").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize("form", ["table", "csv"])
def test_results_on_a_full_disk_end_with_a_message(form):
    with Path("/dev/full").open("w") as full:
        line = [sys.executable, "-m", "evenhand", "strategies", "--format", form]
        result = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, result.stderr) == (2, "Error: cannot write the results: No space left on device.\n")


def test_running_out_of_memory_ends_with_a_message(write):
    source = "import evenhand.cli.listing as c\nc.listing.list_strategies = lambda: bytearray(2**60)\n"
    result = python(
        write("a.py", source + "import sys; sys.argv[1:] = ['strategies']; import evenhand.cli as c; c.main()")
    )
    assert result.returncode == 2 and result.stderr.startswith("Error: the memory ran out")


def test_run_takes_further_metrics(write):
    write("mine.py", "def late(log):\n    'Seconds taken.'\n    return log.duration")
    line = ["run", "2-receivers", "none", "--metric", "mine.py:late", "--metric", "nash-welfare"]
    assert "30.000 Seconds taken" in " ".join(CliRunner().invoke(app, line).stdout.split())
    (row,) = json.loads(CliRunner().invoke(app, [*line, "--format", "json"]).stdout)
    assert list(row)[-4:] == ["late", "nash-welfare", "ended", "delivered"] and row["late"] == 30


def test_a_new_log_waits_until_its_video_has_replaced_the_older_one(monkeypatch):
    def record(strategy):
        return CliRunner().invoke(app, ["record", "2-receivers", strategy, "-o", "a.png", "--size", "64x36"])

    def interrupt(*_):
        raise KeyboardInterrupt

    record("none")
    with monkeypatch.context() as patch:
        patch.setattr("recorder.export.export", interrupt)
        assert "kept as a-2.json" in record("random").stderr
    assert [evenhand.load_log(name).provider for name in ("a.json", "a-2.json")] == ["none", "random"]
    record("all-to-one")
    assert evenhand.load_log("a.json").provider == "all-to-one"
    assert sorted(path.name for path in Path().iterdir()) == ["a-2.json", "a.json", "a.png"]


def test_a_name_that_another_process_has_chosen_is_left_to_it():
    with reserving(Path("runs"), "3-receivers-neediest-first", [".json"]) as taken:
        CliRunner().invoke(app, ["record", "--at", "0", "--size", "64x36"], catch_exceptions=False)
    assert {path.name for path in Path("runs").iterdir()} == {f"{taken.stem}-2.json", f"{taken.stem}-2.png"}


def test_every_public_name_is_there_and_is_the_one_that_type_checkers_see():
    imports = [n for n in ast.walk(ast.parse(Path(evenhand.__file__).read_bytes())) if isinstance(n, ast.ImportFrom)]
    declared = {alias.name: node.module for node in imports for alias in node.names}
    for name in evenhand.__all__:
        assert getattr(evenhand, name) is getattr(importlib.import_module(declared[name]), name)
    assert set(dir(evenhand)) == set(evenhand.__all__) and not hasattr(evenhand, "nothing")
