"""How fast videos record, and in how much memory."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import imageio.v2 as imageio
import imageio_ffmpeg
import numpy as np
from measure import ROOT, RUN, Result, command, released

import evenhand
from recorder.film import Film
from recorder.frame import Frame
from recorder.options import Options

FPS = 30


def recording(folder: Path) -> Iterator[Result]:
    for camera, rounds, most in (("follow", 3, 0.6), ("chase", 1, 1.4)):
        ratio = statistics.median(_record(folder, camera) for _ in range(rounds))
        yield f"`record`, {camera} camera", f"{ratio:.2f} times the playing time", f"{most}", ratio <= most
    yield "`record`, overview camera", f"{_record(folder, 'overview'):.2f} times the playing time", "", None


def beside_the_release(folder: Path) -> Iterator[Result]:
    """Both record at once with one job each. In turns, a shared machine's changes of speed would hide 5%."""

    def seconds(code: Path, options: str) -> float:
        line = "record", *RUN, "-o", folder / f"{code.name}.mp4", "--renderer", "software", "--jobs", 1
        return command(*line, *options.split(), code=code).seconds

    for options, rounds in (("--camera follow", 3), ("--camera chase", 1), ("--plain", 3)):
        with ThreadPoolExecutor(2) as threads:
            pairs = [list(threads.map(seconds, (ROOT, released(folder)), [options] * 2)) for _ in range(rounds)]
        slower = statistics.median(ours / theirs for ours, theirs in pairs) - 1
        measured = f"{abs(slower):.1%} {'slower' if slower > 0 else 'faster'}"
        yield f"`record {options}`, beside the release", measured, "no more than 5% slower", slower <= 0.05


def _record(folder: Path, camera: str) -> float:
    """As a multiple of the playing time."""
    video = folder / "run.mp4"
    cost = command("record", *RUN, "-o", video, "--renderer", "software", "--camera", camera)
    return cost.seconds / imageio_ffmpeg.count_frames_and_secs(video)[1]


def study_videos(folder: Path) -> Iterator[Result]:
    seconds = command("study", "create", folder / "study").seconds
    videos = list(folder.glob("study/videos/*.mp4"))
    ratio = seconds / sum(imageio_ffmpeg.count_frames_and_secs(video)[1] for video in videos)
    yield f"`study create`, {len(videos)} videos", f"{seconds:.0f} s, {ratio:.2f} times the playing time", "", None


def draft(folder: Path) -> Iterator[Result]:
    video, rounds, frames = folder / "draft.mp4", [], []
    for _ in range(3):
        seconds = command("record", *RUN, "-o", video, "--draft", "--renderer", "software").seconds
        frames = frames or _drawn_frames(video.with_suffix(".json"))
        rounds.append((len(frames) / seconds, _x264_rate(frames, folder / "alone.mp4")))
    ours, alone = sorted(rounds, key=lambda rates: rates[0] / rates[1])[1]
    measured = f"{ours / alone:.0%} of x264 veryfast alone ({ours:.0f} and {alone:.0f} frames a second)"
    yield "`record --draft`", measured, "85% or more", ours / alone >= 0.85


def memory(folder: Path) -> Iterator[Result]:
    def peak(stretch: int) -> float:
        """The same four deliveries, at a tenth of the speed for the long video, so that no frame is idle."""
        level = evenhand.load_level(RUN[0])
        playing = stretch * (evenhand.run(*RUN).duration + 3) - 3
        speed = level.speed * (evenhand.run(*RUN).duration - 5) / (playing - 5)
        slowed = evenhand.Level(**vars(level) | {"speed": speed, "time_limit": 300})
        evenhand.run(slowed, RUN[1]).save(folder / "long.json")
        line = "record", folder / "long.json", "-o", folder / "long.mp4", "--renderer", "software"
        return command(*line, watch_memory=True, with_workers=True).megabytes

    short, long = peak(1), peak(10)
    yield "memory of `record`, with workers and encoders", f"{short:.0f} MB", "under 600 MB", short < 600
    yield (
        "… for ten times the length",
        f"{long:.0f} MB ({long / short - 1:+.1%})",
        "within 10%",
        long <= 1.1 * short,
    )


def _drawn_frames(log: Path) -> list[np.ndarray]:
    with Film(evenhand.load_log(log), RUN[1], Options(draft=True, renderer="software")) as film:
        frame, frames = Frame(Options.size), []
        for number in range(len(film)):
            film.draw_frame(frame, number)
            frames.append(frame.rgb())
    return frames


def _x264_rate(frames: list[np.ndarray], path: Path) -> float:
    start = time.perf_counter()
    with imageio.get_writer(path, fps=FPS, quality=None, output_params=["-preset", "veryfast"]) as writer:
        for frame in frames:
            writer.append_data(frame)
    return len(frames) / (time.perf_counter() - start)


PARTS = [recording, beside_the_release, draft, memory, study_videos]
