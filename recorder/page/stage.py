"""A level's scene for a page, and clips: where its parts are over time.

A clip has a track for each thing that it moves: `camera`, `part 7`, and the boxes that `hat 0`, `body 0` and `ball 0`
take in the picture. A track's last number is 0 while its thing is hidden. Boxes are in pixels from the view's centre.
"""

import math
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assets.mesh import Array
from game.view.scene import Scene
from game.view.staging import Staging
from levels.level import Level
from levels.userfiles.errors import InputError
from recorder.graphics import SKY, collect_states
from recorder.page.parts import Meshes, parts_of
from recorder.page.tables import Json, table_of

MOST_POSES = 3_000_000  # parts times frames
_TICKS_A_FRAME = 3
_FINENESS = 4096
_PANDA = threading.Lock()  # a server poses scenes from several threads

Tracks = dict[str, NDArray[np.floating[Any]]]


class PageScene:
    def __init__(self, level: Level, sides: int) -> None:
        self.level = level
        with _PANDA:
            self._scene = Scene(level, sides)
            self._parts = parts_of(self._scene.figures)
        self.balls = {f"ball {index}": resource.name for index, resource in enumerate(level.resources)}
        """The tracks that belong to a ball, with its name."""
        for index, part in enumerate(self._parts):
            if name := part.path.get_net_tag("ball"):
                self.balls[f"part {index}"] = name

    def meshes(self) -> Json:
        meshes, hats = Meshes(), {receiver.name: index for index, receiver in enumerate(self.level.receivers)}
        with _PANDA:
            scenery = [meshes.describe(part) | {"pose": part.pose()} for part in parts_of(self._scene.scenery)]
            parts = [meshes.describe(part) | {"hat": hats.get(part.path.get_net_tag("hat"))} for part in self._parts]
        return {"sky": SKY, "meshes": meshes.meshes, "textures": meshes.textures, "scenery": scenery, "parts": parts}

    def step_for(self, ticks: int, poses: int) -> int:
        """The ticks from frame to frame with which a clip has about so many poses at most."""
        return max(_TICKS_A_FRAME, math.ceil(len(self._parts) * ticks / poses))

    def check_length(self, ticks: int) -> None:
        if (poses := len(self._parts) * ticks // _TICKS_A_FRAME) > MOST_POSES:
            raise InputError(
                f"{self.level.name}: this is too long for a page, which holds {MOST_POSES:,} poses of moving parts at "
                f"most. It would need {poses:,}. Use a video or the window, or a smaller or shorter level."
            )

    def film(self, staging_at: Callable[[float], Staging], ticks: int, step: int = _TICKS_A_FRAME) -> Tracks:
        """Frames spread evenly from 0 to `ticks`, at most `step` apart. `staging_at` is given each one's tick."""
        self.check_length(ticks * _TICKS_A_FRAME // step)
        times = np.linspace(0, ticks, math.ceil(ticks / step) + 1).tolist()
        poses = np.empty((len(times), len(self._parts), 13), np.float32)
        figures: list[Array] = []
        cameras, balls = [], []
        for frame, tick in enumerate(times):
            staging = staging_at(tick)
            with _PANDA:
                self._scene.pose(staging)
                poses[frame] = [part.pose() for part in self._parts]
                collect_states()
            view = staging.view
            axes = (view.axes.T * view.focal_length).ravel()
            cameras.append([*axes, *view.position, *view.centre, view.focal_length, view.distance])
            has_moved = not frame or cameras[-1][:12] != cameras[-2][:12]
            figures.append(_from_centre(staging.hats() + staging.bodies(), staging) if has_moved else figures[-1])
            balls.append(self._ball_boxes(staging))
        # The page makes a hat as opaque as the satisfaction, also while no clip plays.
        poses[:, [part.path.has_net_tag("hat") for part in self._parts], 12] = 1
        boxes = [f"{what} {index}" for what in ("hat", "body") for index in range(len(self.level.receivers))]
        tracks: Tracks = {"camera": np.array(cameras)} | dict(zip(boxes, np.swapaxes(figures, 0, 1), strict=True))
        tracks |= {f"ball {index}": track for index, track in enumerate(np.swapaxes(balls, 0, 1))}
        return tracks | {f"part {index}": track for index, track in enumerate(poses.swapaxes(0, 1))}

    def _ball_boxes(self, staging: Staging) -> list[Array]:
        """The last number is 2 for a ball in hand. One that is yet to come has the box of its landing mark."""
        boxes = dict(zip(staging.balls, _from_centre(staging.ball_boxes(), staging), strict=True))
        by_name = {ball.name: box * [1, 1, 1, 1, 1 + ball.held] for ball, box in boxes.items()}
        marks = _from_centre(staging.mark_boxes(), staging)
        by_name |= {resource.name: box for resource, box in zip(staging.moment.coming, marks, strict=True)}
        return [by_name.get(resource.name, np.zeros(5)) for resource in self.level.resources]


def tables_of(tracks: Tracks) -> dict[str, Json]:
    return {name: table_of(track, _FINENESS) for name, track in tracks.items()}


def _from_centre(boxes: Sequence[Sequence[float]], staging: Staging) -> Array:
    edges = np.reshape(boxes, (-1, 4)) - np.tile(staging.view.centre, 2)
    return np.column_stack([edges, np.ones(len(edges))])
