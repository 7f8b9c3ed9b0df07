"""Other processes give what this one would, and do not outlive it."""

import importlib
import os
import random
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest
from distributed import LocalCluster
from waiting import eventually

import evenhand
from evenhand import Give, InputError
from evenhand.parallel import Batch, Workers

posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")

FIRST = "import evenhand\nwho = {}\ndef strategy(now):\n    return evenhand.Give(now.resources[0], now.receivers[who])"


def test_workers_use_the_callers_modules_as_they_are_and_its_folder(write, monkeypatch):
    monkeypatch.syspath_prepend(write("edited.py", FIRST.format(0)).parent)
    module = importlib.import_module("edited")

    def here(log):
        return float(Path("number").read_text())

    for who, folder in ((0, "one"), (1, "two")):
        module.who = who  # the file on the disk still says 0
        monkeypatch.chdir(write(f"{folder}/number", str(who)).parent)
        rows = evenhand.compare("2-receivers", module.strategy, metrics=here, repeats=2, jobs=2)
        alone = evenhand.score(evenhand.run("2-receivers", module.strategy))
        assert [(row["min"], row["here"]) for row in rows] == [(alone["min"], who)] * 2
    del sys.modules["edited"]


def test_strategies_that_hold_arrays_can_be_compared():
    @dataclass
    class Weighted:
        weights: np.ndarray

        def __call__(self, now):
            return Give(now.resources[0], now.receivers[self.weights.argmax()])

    one, other = Weighted(np.array([1, 0])), Weighted(np.array([0, 1]))
    rows = evenhand.compare("2-receivers", [one, other, one], jobs=1)
    assert [row["provider"] for row in rows] == ["Weighted 1", "Weighted 2"] and rows[0]["min"] != rows[1]["min"]


def test_a_function_that_holds_a_global_generator_is_seeded_in_a_worker_too():
    from scipy.stats import uniform

    def drawing(draw):
        return lambda now: Give(now.resources[0], now.receivers[int(5 * draw())])

    strategies = [drawing(random.random), drawing(partial(random.uniform, 0, 1)), drawing(np.random.rand)]
    strategies.append(drawing(uniform.rvs))
    here, there = (
        evenhand.compare("5-receivers", strategies, repeats=4, jobs=jobs, on_warning=pytest.fail) for jobs in (1, 2)
    )
    assert here == there and len({row["mean"] for row in here}) > 4


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_function_that_keeps_state_between_runs_is_named(jobs, write, monkeypatch, caplog):
    class Counting:
        turns = 0

        def __call__(self, now):
            self.turns += 1
            return Give(now.resources[0], now.receivers[self.turns % 3])

    def remembering(now):
        now.memory["turns"] = now.memory.get("turns", 0) + 1
        return Give(now.resources[0], now.receivers[now.memory["turns"] % 3])

    def order(log):
        seen.append(log.seed)
        return len(seen)

    source = "calls = 0\ndef with_a_global(now):\n    global calls\n    calls += 1"
    monkeypatch.syspath_prepend(write("stateful.py", source).parent)
    seen, strategies = [], [Counting(), remembering, importlib.import_module("stateful").with_a_global]
    evenhand.compare(["3-receivers", "4-receivers"], strategies, metrics=order, repeats=3, jobs=jobs)
    del sys.modules["stateful"]
    *notes, stops = caplog.messages
    assert "with_a_global in 6 of 6 runs" in stops
    assert sorted(note.split()[1] for note in notes) == ["Counting", "order", "with_a_global"]
    assert "now.memory" in caplog.text


def test_a_module_that_is_imported_on_first_use_is_no_state(monkeypatch):
    def strategy(now):
        return Give(now.resources[0], now.receivers[int(evenhand.metrics.gc([1, 2]))])

    monkeypatch.delitem(sys.modules, "evenhand.metrics", raising=False)
    monkeypatch.delitem(vars(evenhand), "metrics", raising=False)
    assert len(evenhand.compare("2-receivers", strategy, repeats=2, jobs=1, on_warning=pytest.fail)) == 2


def test_what_cannot_be_pickled_is_refused_with_the_mend():
    lock = threading.Lock()
    with pytest.raises(InputError, match="Use jobs=1"):
        evenhand.compare(strategies=lambda now: lock and None, jobs=2)


def test_a_slow_run_is_named_while_it_runs(write, monkeypatch):
    monkeypatch.setattr("evenhand.parallel.workers.SLOW_SECONDS", 0)
    write(
        "mine.py", "import os, time\ndef strategy(now):\n    while not os.path.exists('go'):\n        time.sleep(0.01)"
    )

    def on_status(text):
        if text:
            write("go", text)

    evenhand.compare("2-receivers", "mine.py", seed=7, on_status=on_status, timeout=60)
    assert "mine.py on 2-receivers (seed 7)" in Path("go").read_text()


def test_an_error_of_our_own_in_a_worker_is_raised_here():
    with pytest.raises(ZeroDivisionError):
        list(Workers(1).attempt([Batch(lambda number: 1 / number, [1, 0])], apart=True))


def test_a_crashing_agent_is_named_and_costs_only_its_own_negotiations(write):
    write("bad.py", "import os\ndef agent(now):\n    os._exit(3)")
    errors = []
    rows = evenhand.tournament(agents=["linear", "bad.py"], repeats=1, jobs=1, on_error=errors.append)
    assert [(row["agent"], row["mistakes"]) for row in rows] == [("linear", 0.5)]
    assert len(errors) == 1 and "bad.py: it ended Python (exit status 3)" in str(errors[0])


def test_a_dask_cluster_gives_the_same_rows_from_files_that_its_workers_lack(write, monkeypatch):
    files = [
        write(
            "mine.py",
            "import kit, evenhand\nstrategy = lambda now: evenhand.Give(kit.choose(now.resources), 'red-1')",
        ),
        write("kit/__init__.py", "from .drawing import choose"),
        write("kit/drawing.py", "from random import choice as choose\ndef metric(log):\n    return log.duration"),
        write("bad.py", "import os\ndef strategy(now):\n    if now.rng.random() < 0.6:\n        os._exit(1)"),
    ]
    asked = {"strategies": ["mine.py", "random", "bad.py"], "metrics": "kit/drawing.py", "seed": 1, "repeats": 2}
    errors, attempt = [], Workers.attempt
    expected = evenhand.compare("3-receivers", **asked, on_error=errors.append)

    def keep_drawing():
        """As Dask's own threads do now and then."""

        def draw():
            while True:
                time.sleep(random.random() / 1_000)

        threading.Thread(target=draw, daemon=True).start()

    def once_the_files_are_gone(*arguments, **options):
        for file in files:
            file.unlink()
        return attempt(*arguments, **options)

    monkeypatch.setattr(Workers, "attempt", once_the_files_are_gone)
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        with cluster.get_client() as client:
            client.run(keep_drawing)
        rows = evenhand.compare("3-receivers", **asked, scheduler=cluster.scheduler_address, on_error=errors.append)
    assert rows == expected and len(rows) == 4 and str(errors[0]) == str(errors[1])
    assert not files[0].exists()


def test_on_dask_a_slow_run_is_named_and_ends_with_the_comparison(write, monkeypatch):
    monkeypatch.setattr("evenhand.parallel.workers.SLOW_SECONDS", 0)
    monkeypatch.setattr("evenhand.parallel.cluster._TELL_EVERY", 0)  # the cluster's worker is in this process
    write(
        "endless.py",
        "import os, time\ndef strategy(now):\n    with open('draft', 'w') as file:\n"
        "        print(os.getpid(), file=file)\n    os.rename('draft', 'pid')\n    time.sleep(600)",
    )
    write(
        "quick.py", "import os, time\ndef strategy(now):\n    while not os.path.exists('go'):\n        time.sleep(0.01)"
    )
    named = []

    def on_status(text):
        named.append(text)
        if "endless.py" in text and Path("pid").exists():
            Path("go").touch()

    def give_up(done, total):
        raise KeyboardInterrupt

    places = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **places) as cluster:
        asked = {"scheduler": cluster.scheduler_address, "timeout": 120, "on_status": on_status, "progress": give_up}
        with pytest.raises(KeyboardInterrupt):
            evenhand.compare("2-receivers", ["endless.py", "quick.py"], seed=7, **asked)
        assert any("endless.py on 2-receivers (seed 7)" in text for text in named)
        with suppress(psutil.NoSuchProcess):
            psutil.Process(int(Path("pid").read_text())).wait(60)


def started(write, command, body):
    """The command, once its strategy is in the middle of `body`."""
    write("mine.py", f"import os, re, time\ndef strategy(now):\n    open('started', 'w').close()\n    {body}")
    process = psutil.Popen(
        [sys.executable, "-m", "evenhand", *command.split()],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: [signal.signal(one, signal.SIG_DFL) for one in (signal.SIGINT, signal.SIGHUP)],
    )
    eventually(lambda: Path("started").exists() or process.poll() is not None)
    assert Path("started").exists(), process.stderr.read()
    return process


SWALLOWING = "try: time.sleep(60)\n    except BaseException: pass"
COMPARE = "compare --strategy mine.py --level 2-receivers --format csv"


@posix
@pytest.mark.parametrize(
    ("command", "body", "how"),
    [
        ("run 2-receivers mine.py", "time.sleep(60)", signal.SIGTERM),
        ("run 2-receivers mine.py", SWALLOWING, signal.SIGTERM),
        (COMPARE, "while True: pass", signal.SIGTERM),
        (COMPARE, "while True: pass", signal.SIGINT),
        (COMPARE, "sum(range(10**12))", getattr(signal, "SIGKILL", None)),
    ],
)
def test_a_signal_ends_the_command_and_its_workers(write, command, body, how):
    process = started(write, command, body)
    family = process.children(recursive=True)
    os.killpg(process.pid, how)
    messages = process.communicate(timeout=60)[1]  # a living worker would hold this pipe open
    assert process.returncode == (-how if how == signal.SIGKILL else 128 + how)
    assert "Traceback" not in messages and "Error" not in messages
    assert len(family) == (command == COMPARE)


@posix
def test_sigterm_to_a_worker_ends_the_command(write, cli):
    write("mine.py", "import os, signal\ndef strategy(now):\n    os.kill(os.getpid(), signal.SIGTERM)")
    result = cli(*COMPARE.split(), "--strategy", "none", "--jobs", 1)
    assert (result.returncode, result.stdout) == (143, "") and "Error" not in result.stderr


WITH_A_CHILD = "open('child', 'w').write(str(os.spawnlp(os.P_NOWAIT, 'sleep', 'sleep', '600'))); time.sleep(60)"


@posix
@pytest.mark.parametrize(
    ("command", "how"), [(COMPARE, "SIGHUP"), ("run 2-receivers mine.py", "SIGHUP"), (COMPARE, "SIGKILL")]
)
def test_what_a_strategy_started_ends_with_the_command(write, command, how):
    if how == "SIGKILL" and sys.platform != "linux":
        pytest.skip("only Linux can end a group of processes with their parent")
    write("child", "")
    process = started(write, command, WITH_A_CHILD)
    child = psutil.Process(int(eventually(Path("child").read_text)))
    process.send_signal(getattr(signal, how))
    try:
        process.communicate(timeout=20)  # a living child would hold this pipe open
    finally:
        with suppress(psutil.NoSuchProcess):
            child.kill()
    assert process.returncode == (129 if how == "SIGHUP" else -9)
