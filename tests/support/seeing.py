"""Decoding videos, and measuring colours."""

import subprocess

import imageio_ffmpeg
import numpy as np

from game.view.cameras import CAMERAS
from game.view.playback import Playback
from game.view.staging import Staging


def decode(path):
    """All frames as RGB, and the file's metadata."""
    reader = imageio_ffmpeg.read_frames(str(path), output_params=["-fps_mode", "passthrough"])
    meta = next(reader)
    width, height = meta["size"]
    return np.array([np.frombuffer(frame, np.uint8).reshape(height, width, 3) for frame in reader]), meta


def describe(path):
    return subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-i", path], capture_output=True, text=True).stderr


def staged(log, time, size, camera="follow"):
    return staged_at(log, [time], size, camera)[0]


def staged_at(log, times, size, camera="follow"):
    playback = Playback(log)
    camera = CAMERAS[camera](playback, size)
    return [Staging(log.level, playback.at(time), camera.at(time)) for time in times]


def inside(frame, box, left=0.0, top=0.0, right=1.0, bottom=1.0):
    """The pixels of a part of a box, given in shares of it."""
    width, height = box.right - box.left, box.bottom - box.top
    rows = slice(round(box.top + top * height), round(box.top + bottom * height))
    return frame[rows, round(box.left + left * width) : round(box.left + right * width)].astype(float)


def hat_colour(frame, box):
    return inside(frame, box, 0.38, 0.42, 0.62, 0.8).mean((0, 1))


def changed(one, other):
    """How many pixels differ plainly."""
    differs = np.abs(np.asarray(one, np.int16) - np.asarray(other, np.int16)) > 60
    return np.logical_or.reduce(list(np.moveaxis(differs, -1, 0))).sum()  # far quicker than along the last axis


def purple(frame):
    red, green, blue = frame.astype(int).transpose(2, 0, 1)
    return (red - green > 22) & (blue - green > 45) & (blue > red)


def lab(rgb, vision=None):
    """CIELAB, optionally through a matrix that simulates a colour vision deficiency in linear light."""
    rgb = np.asarray(rgb) / 255
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    if vision is not None:
        linear = np.clip(linear @ np.transpose(vision), 0, 1)
    to_xyz = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    xyz = linear @ np.transpose(to_xyz) / [0.9505, 1, 1.089]
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], -1)
