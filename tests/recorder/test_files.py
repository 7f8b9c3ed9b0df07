"""The files that a recording leaves, when all goes well and when it does not."""

import gc
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image
from seeing import changed, decode, describe

import evenhand
from evenhand import InputError
from recorder.film import Film

SHORT = evenhand.run("2-receivers", lambda now: None if now.time else evenhand.Wait(1))
SMALL = {"size": (320, 180), "fps": 10}
posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("draft", [False, True])
def test_an_mp4_is_one_that_browsers_and_quicktime_play(draft):
    log = evenhand.run("2-receivers", "favour:red")
    path = evenhand.record(log, "vidéo 100% – 1/-a.mp4", size=(640, 360), fps=2, end=1, plain=True, draft=draft)
    contents, description = path.read_bytes(), describe(path)
    assert "h264" in description and "yuv420p(tv, bt709" in description and "640x360" in description
    assert contents.index(b"moov") < contents.index(b"mdat")
    assert b"favour" not in contents and b"receivers" not in contents


@pytest.mark.parametrize(("name", "codec"), [("a.webm", "vp9"), ("a.gif", "gif"), ("a.MP4", "h264")])
def test_each_kind_of_video_has_all_its_frames(name, codec):
    reports = []
    frames, meta = decode(evenhand.record(SHORT, name, **SMALL, progress=lambda *report: reports.append(report)))
    assert (frames.shape, meta["codec"].strip(","), meta["duration"]) == ((40, 180, 320, 3), codec, 4)
    assert reports == [(done, 40) for done in range(1, 41)]
    assert files() == [name]
    drawn = Image.open(evenhand.record(SHORT, "a.png", size=(320, 180), at=0))
    assert abs(frames[0].astype(int) - drawn).mean() < 9


def test_a_picture_may_have_any_size():
    for size in ((333, 201), (32, 32), (3840, 60)):
        assert Image.open(evenhand.record(SHORT, "a.png", size=size)).size == size


def test_many_recordings_in_one_process_are_alike_and_do_not_pile_up():
    pictures, memory = [], []
    for _ in range(12):
        pictures[1:] = [np.asarray(Image.open(evenhand.record(SHORT, "a.png", size=(640, 360))))]
        gc.collect()
        memory.append(psutil.Process().memory_info().rss)
    assert changed(*pictures) < 10
    assert min(memory[-3:]) - max(memory[:3]) < 10e6  # a new buffer each time would add 30 MB


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.avi", {}, r"\.mp4, \.webm"),
        ("a.mp4", {"size": (641, 360)}, "Use 642x360"),
        ("a.mp4", {"size": (3842, 2160)}, "3840x2160"),
        ("a.mp4", {"size": "640x360"}, r"\(width, height\)"),
        ("a.mp4", {"fps": 61}, "1 to 60"),
        ("a.gif", {"fps": 60}, "1 to 50"),
        ("a.mp4", {"camera": "folow"}, "Did you mean 'follow'"),
        ("a.mp4", {"at": 1}, "picks the moment of a .png"),
        ("a.png", {"at": 1.5}, "ends at 1.00 s"),
        ("a.png", {"at": float("nan")}, "number of seconds"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(name, options, message):
    with pytest.raises(InputError, match=message):
        evenhand.record(SHORT, name, **options)
    assert files() == []


def recording_in_progress(jobs):
    """The command, and its encoder once that has written something."""
    Path("run.mp4").write_bytes(b"an earlier video")
    line = [sys.executable, "-m", "evenhand", "record", "-o", "run.mp4", "--size", "640x360", "--jobs", str(jobs)]
    process = psutil.Popen(line, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
    for _ in range(1200):
        if any(path.stat().st_size for path in Path().glob(".*.mp4")):
            for child in process.children(recursive=True):
                with suppress(psutil.Error):
                    if "rawvideo" in child.cmdline():  # of all the processes, only an encoder has that argument
                        return process, child
        time.sleep(0.05)
    process.kill()
    pytest.fail("the recording did not start")


def assert_only_the_log_is_new(messages):
    assert "Traceback" not in messages
    assert files() == ["run.json", "run.mp4"]
    assert Path("run.mp4").read_bytes() == b"an earlier video"
    assert evenhand.load_log("run.json").ended == "delivered-all"


@posix
@pytest.mark.parametrize(("how", "jobs"), [(signal.SIGINT, 2), (signal.SIGTERM, 1)])
def test_an_interruption_leaves_the_log_and_no_broken_video(how, jobs):
    process, encoder = recording_in_progress(jobs)
    process.send_signal(how)
    assert_only_the_log_is_new(process.communicate(timeout=60)[1])
    assert process.returncode == 128 + how
    assert not encoder.is_running() or encoder.status() == "zombie"


def test_a_dead_encoder_is_reported():
    process, encoder = recording_in_progress(2)
    encoder.kill()
    messages = process.communicate(timeout=60)[1]
    assert_only_the_log_is_new(messages)
    assert process.returncode == 2 and "encoder (ffmpeg) stopped" in messages


@posix
@pytest.mark.parametrize("missing", [0.5, 0.002], ids=["midway", "at-the-very-end"])
def test_a_disk_that_takes_no_more_is_reported(cli, missing):
    import resource

    line = "record", "2-receivers", "random", "-o", "run.mp4", "--size", "320x180", "--fps", 5
    whole = evenhand.record(evenhand.run("2-receivers", "random"), "run.mp4", size=(320, 180), fps=5)
    room = int(whole.stat().st_size * (1 - missing))
    Path("run.mp4").write_bytes(b"an earlier video")
    result = cli(*line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert_only_the_log_is_new(result.stderr)
    assert result.returncode == 2 and "run.mp4: cannot write the file: File too large" in result.stderr


def test_a_missing_encoder_is_reported(monkeypatch):
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(Path("nothing").absolute()))
    with pytest.raises(InputError, match="does not start"):
        evenhand.record(SHORT, "a.mp4", **SMALL)
    assert files() == []


def test_ctrl_c_while_a_frame_is_drawn_ends_the_encoder_before_its_file_is_removed(monkeypatch):
    """Windows does not remove a file that a program has open."""
    draw_frame = Film.draw_frame

    def interrupted(film, frame, number):
        if number == 39:
            raise KeyboardInterrupt
        draw_frame(film, frame, number)

    monkeypatch.setattr(Film, "draw_frame", interrupted)
    others = set(psutil.Process().children())
    with pytest.raises(KeyboardInterrupt) as _:  # while it is held, nothing that it passed through is collected
        evenhand.record(SHORT, "a.mp4", **SMALL, jobs=1)
    assert set(psutil.Process().children()) <= others and files() == []
