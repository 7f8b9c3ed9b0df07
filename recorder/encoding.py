"""Streaming frames through imageio to the encoder."""

import subprocess
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import imageio.v2 as imageio
import imageio_ffmpeg

from recorder.frame import Frame
from recorder.options import Options

FRAMES_IN_FLIGHT = 4
"""A frame may be drawn over again this many frames later, and no sooner."""
PALETTE_FRAMES = 6
"""A GIF's first frames only choose its colours, and are left out of it: choosing from all would hold all in memory."""

# Converted and tagged alike. Untagged, players guess the range and the matrix, and the colours shift.
_TO_YUV = (
    "scale=out_color_matrix=bt709:out_range=tv:flags={chroma},format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
)
# With its lookahead back on, superfast makes files as small as veryfast's from these frames, in two thirds of the time.
_X264 = ("-preset", "superfast", "-crf", "20", "-x264-params", "mbtree=1:rc-lookahead=10")
# More threads than one would only take time from the drawing, which is the slower half of a draft.
_X264_DRAFT = ("-preset", "ultrafast", "-qp", "27", "-threads", "1", "-filter_threads", "1")
_VP9 = ("-crf", "30", "-b:v", "0", "-deadline", "realtime", "-cpu-used", "7", "-row-mt", "1")
_TO_GIF = (
    f"format=rgb24,split[a][b];[a]trim=end_frame={PALETTE_FRAMES},palettegen[colours];"
    f"[b]trim=start_frame={PALETTE_FRAMES},setpts=PTS-STARTPTS[frames];"
    "[frames][colours]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"
)


def encode(frames: Iterable[Frame], count: int, path: Path, options: Options) -> None:
    """Write a video of `count` frames to `path`, or raise an OSError that says why not.

    `path` ends in .mp4 whatever the kind, since imageio refuses to hand a .gif to ffmpeg.
    """
    try:
        _stream(frames, path, options)
        if _frames_in(path) == count:
            return
    except (OSError, RuntimeError) as error:
        if getattr(error, "filename", None) or isinstance(error, RuntimeError):
            raise OSError(f"the encoder (ffmpeg) does not start: {error}") from error
    # imageio hides the encoder's exit status. If the disk was the cause, writing to it again says so.
    with path.open("ab") as file:
        file.write(bytes(1 << 20))
    raise OSError("the encoder (ffmpeg) stopped before the end")


def _stream(frames: Iterable[Frame], path: Path, options: Options) -> None:
    # Feeding the encoder blocks while it works, so a thread does that while the next frame is drawn.
    with imageio.get_writer(path, **_settings(options)) as writer, ThreadPoolExecutor(1) as feeder:
        feeding: deque[Future[None]] = deque()
        for frame in frames:
            feeding.append(feeder.submit(writer.append_data, frame.pixels))
            if len(feeding) == FRAMES_IN_FLIGHT:
                feeding.popleft().result()
        for fed in feeding:
            fed.result()


def _settings(options: Options) -> dict[str, Any]:
    x264, chroma = (_X264_DRAFT, "neighbor") if options.draft else (_X264, "area")
    to_yuv = _TO_YUV.format(chroma=chroma)
    codec, pixels, flags = {
        ".mp4": ("libx264", "yuv420p", ["-vf", to_yuv, *x264, "-movflags", "+faststart"]),
        ".webm": ("libvpx-vp9", "yuv420p", ["-vf", to_yuv, *_VP9]),
        ".gif": ("gif", "pal8", ["-vf", _TO_GIF]),
    }[options.kind]
    return {
        "format": "FFMPEG",
        "fps": options.fps,
        "codec": codec,
        "pixelformat": pixels,
        "output_params": [*flags, "-f", options.kind.removeprefix(".")],
        "quality": None,
        "macro_block_size": 1,  # else imageio rescales to a multiple of 16
        "ffmpeg_log_level": "quiet",
    }


def _frames_in(path: Path) -> int:
    """Counted without decoding them."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-i", str(path), "-c", "copy", "-f", "framecrc", "-"]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if result.returncode or result.stderr:
        return 0
    return sum(not line.startswith(b"#") for line in result.stdout.splitlines())
