"""How fast videos record, and in how much memory."""

import statistics
import time
from collections.abc import Iterator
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
    """Today's code and the release's take turns. Of several rounds, each has its median."""
    for camera, rounds, most in (("follow", 3, 0.6), ("chase", 3, 1.4)):
        turns = [[_record(folder, camera, code) for code in (ROOT, released(folder))] for _ in range(rounds)]
        ours, theirs = map(statistics.median, zip(*turns, strict=True))
        yield f"`record`, {camera} camera", f"{ours:.2f} times the playing time", f"{most}", ours <= most
        yield _beside_the_release(ours, theirs)
    yield "`record`, overview camera", f"{_record(folder, 'overview', ROOT):.2f} times the playing time", "", None


def _beside_the_release(ours: float, theirs: float) -> Result:
    slower = ours / theirs - 1
    measured = f"{abs(slower):.1%} {'slower' if slower > 0 else 'faster'}"
    return "… beside the release", measured, "no more than 5% slower", slower <= 0.05


def _record(folder: Path, camera: str, code: Path) -> float:
    """As a multiple of the playing time."""
    video = folder / "run.mp4"
    cost = command("record", *RUN, "-o", video, "--renderer", "software", "--camera", camera, code=code)
    return cost.seconds / imageio_ffmpeg.count_frames_and_secs(video)[1]


def study_videos(folder: Path) -> Iterator[Result]:
    ours, theirs = (
        command("study", "create", folder / name, code=code).seconds
        for name, code in (("study", ROOT), ("released-study", released(folder)))
    )
    videos = list(folder.glob("study/videos/*.mp4"))
    ratio = ours / sum(imageio_ffmpeg.count_frames_and_secs(video)[1] for video in videos)
    yield f"`study create`, {len(videos)} videos", f"{ours:.0f} s, {ratio:.2f} times the playing time", "", None
    yield _beside_the_release(ours, theirs)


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


PARTS = [recording, draft, memory, study_videos]
