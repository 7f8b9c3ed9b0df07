"""Logs as a PNG."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from recorder.frame import WHITE, Colour, Frame
from recorder.log import Log
from recorder.options import Options
from recorder.reel import reel_of
from recorder.storyboard import storyboard


def image_of(logs: Sequence[Log], labels: Sequence[str], options: Options) -> Image.Image:
    on_white = _drawn(logs, labels, options, WHITE)
    return _cut_out(on_white, _drawn(logs, labels, options, (0, 0, 0))) if options.bare else on_white


def _drawn(logs: Sequence[Log], labels: Sequence[str], options: Options, paper: Colour) -> Image.Image:
    if options.is_storyboard:
        return storyboard(logs, labels, options, paper).convert("RGB")
    frame = Frame(options.size)
    if options.moments:  # "end" is the end of the run, whatever part of it a video would show
        options = replace(options, start=0, end=None)
    with reel_of(logs, labels, options, paper) as reel:
        if options.moments and not isinstance(options.moments[0], str):
            reel.draw_moment(frame, options.moments[0])
        else:
            reel.draw_frame(frame, len(reel) - 1)
    return frame.image.convert("RGB")


def _cut_out(on_white: Image.Image, on_black: Image.Image) -> Image.Image:
    """The more a pixel differs between the two papers, the more transparent it is. A clear one is white."""
    dark = np.asarray(on_black)
    alpha = 255 - np.clip(np.asarray(on_white)[..., 1].astype(np.int16) - dark[..., 1], 0, 255).astype(np.uint8)
    pixels = np.array(Image.frombytes("RGBa", on_black.size, np.dstack([dark, alpha]).tobytes()).convert("RGBA"))
    pixels[alpha == 0, :3] = 255
    return Image.fromarray(pixels)
