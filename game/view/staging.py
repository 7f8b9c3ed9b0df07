"""Where the balls are in the air, and how much of the picture each figure takes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from assets import figures
from assets.mesh import Array
from game.rules import in_front_of
from game.view.acting import acted
from game.view.kinds import looks_of
from game.view.playback import Moment, ease, forward
from game.view.viewpoint import Box, Viewpoint
from levels.layout import Point
from levels.level import Level

FALL_SECONDS = 2.0
"""A ball sinks under a parachute for this long before it arrives. Its landing mark is there from the start."""
_FALL_HEIGHT = 1.9  # metres; from higher up it would pass in front of the hats
MARK_RADIUS = 0.42
_STRIDE = 1.15  # metres for two steps
_HAT = np.array([[0, 0, figures.RECEIVER_HEIGHT - 0.1, 0.16], [0, 0, figures.BRIM_HEIGHT, 0.4]])
_LEANING = np.array([0, 0, -0.15, 0])  # a hat is lower where its receiver leans towards a chase camera
_ROUND = np.arange(8) * (np.pi / 4)
_BRIM = np.array([[0.57 * math.cos(turn), 0.57 * math.sin(turn), figures.BRIM_HEIGHT + 0.03, 0.13] for turn in _ROUND])
_BODY = np.array([[0, 0, 0.66, figures.RECEIVER_RADIUS + 0.08]])
_REACH = np.array([[0, 0, 0.62, 0.84], [0, 0, figures.BRIM_HEIGHT, 0.72], [0, 0, figures.RECEIVER_HEIGHT, 0.34]])
_PROVIDER_REACH = np.array([[0.1, 0, 0.15, 0.72], [0, 0, 0.9, 0.9]])


@dataclass(frozen=True)
class Ball:
    name: str
    centre: tuple[float, float, float]
    radius: float
    held: bool
    parachute: float = 0.0
    """How far it is open, from 0 to 1."""


class Ring(NamedTuple):
    """A mark on the ground round what a player is about to use."""

    position: Point
    radius: float
    strong: bool


class Staging:
    """A moment, seen from a viewpoint."""

    def __init__(self, level: Level, moment: Moment, view: Viewpoint, rings: Sequence[Ring] = ()) -> None:
        moment = acted(level, moment, view)
        self.level, self.moment, self.view, self.rings = level, moment, view, rings
        self.swing = math.sin(2 * math.pi * moment.walked / _STRIDE) * moment.pace
        self.bob = 0.05 * abs(self.swing)
        self._feet = np.array([[(*receiver.position, 0, 0)] for receiver in level.receivers])
        self.looks = looks_of(level)
        self.balls = self._balls()

    def hats(self) -> list[Box]:
        hat = _HAT + self.view.behind * _LEANING
        return self.view.boxes(self._feet + np.concatenate([hat, _BRIM]))

    def bodies(self) -> list[Box]:
        return self.view.boxes(self._feet + _BODY)

    def provider_box(self) -> Box:
        spheres = [(*self.moment.position, height, 0.35) for height in (0.35, figures.PROVIDER_HEIGHT - 0.35)]
        return self.view.boxes(np.array([spheres]))[0]

    def ball_boxes(self) -> list[Box]:
        return self.view.boxes(self._ball_spheres()[:, :1])

    def mark_boxes(self) -> list[Box]:
        """Of the landing marks, in the order of `moment.coming`."""
        return self.view.boxes(np.array([(*r.position, 0, MARK_RADIUS) for r in self.moment.coming]).reshape(-1, 1, 4))

    def reach(self) -> list[Box]:
        """Boxes that hold everything that moves, with its limbs and shadow."""
        hands = [(*ball.centre, ball.radius + 0.22) for ball in self.balls if ball.held]
        provider = np.vstack([_PROVIDER_REACH + np.array([*self.moment.position, 0, 0]), *hands])[None]
        rings = np.array([(*ring.position, 0, ring.radius) for ring in self.rings]).reshape(-1, 1, 4)
        tops = [(*ball.centre[:2], ball.centre[2] + ball.radius + 0.55, 0.8) for ball in self.balls if ball.parachute]
        everything = self._feet + _REACH, provider, self._ball_spheres(), rings, np.array(tops).reshape(-1, 1, 4)
        return [box for spheres in everything for box in self.view.boxes(spheres)] + self.mark_boxes()

    def _ball_spheres(self) -> Array:
        """Round each ball, and round its shadow."""
        spheres = [
            [(*ball.centre, ball.radius), (ball.centre[0] + 0.2 * ball.radius, ball.centre[1], 0, 1.35 * ball.radius)]
            for ball in self.balls
        ]
        return np.array(spheres).reshape(-1, 2, 4)

    def _balls(self) -> list[Ball]:
        moment, placed = self.moment, []
        for resource in self.level.resources:
            radius = self.looks[resource.name].radius
            if resource.name == moment.pose.resource:
                placed.append((resource, *self._in_hand(radius)))
            elif resource.name in moment.ground:
                placed.append((resource, (*self._rolled_aside(moment.ground[resource.name], radius), radius), radius))
        parachutes = {}
        for resource in moment.coming:
            if (left := (resource.arrives - moment.clock) / min(FALL_SECONDS, resource.arrives)) < 1:
                (x, y), radius, grown = resource.position, self.looks[resource.name].radius, ease(left, 1, 0.8)
                parachutes[resource.name] = grown * ease(left, 0, 0.12)
                sway = 0.12 * left * math.sin(7 * left + 3 * x)
                placed.append(
                    (resource, (x + sway, y, radius + _FALL_HEIGHT * max(left, 0)), radius * max(grown, 0.01))
                )
        # Perspective makes a ball look smaller far away, and larger near the picture's edge. Undo both. In a chase the
        # distances differ too much for that: there no ball is enlarged, and a smaller one is lowered to the ground.
        local, behind = self.view.local(np.array([centre for _, centre, _ in placed]).reshape(-1, 3)), self.view.behind
        depth = np.maximum(local[:, 2], 0.05)
        factors = depth / self.view.distance * np.sqrt(depth / np.linalg.norm(local, axis=1))
        factors -= behind * np.maximum(factors - 1, 0)
        return [
            Ball(
                resource.name,
                (x, y, z - behind * radius * (1 - factor)),
                radius * factor,
                resource.name == moment.pose.resource,
                parachutes.get(resource.name, 0.0),
            )
            for (resource, (x, y, z), radius), factor in zip(placed, factors.tolist(), strict=True)
        ]

    def _in_hand(self, radius: float) -> tuple[tuple[float, float, float], float]:
        moment, pose = self.moment, self.moment.pose
        x, y = moment.position
        overhead = figures.PROVIDER_HEIGHT + radius + 0.04 + self.bob
        if pose.action == "hand-over":
            to_x, to_y = next(r.position for r in self.level.receivers if r.name == pose.receiver)
            across = 0.64 * ease(moment.progress, 0, 0.5) + 0.14 * ease(moment.progress, 0.62, 1)
            height = overhead + (0.8 - overhead) * ease(moment.progress, 0.12, 0.78)
            taken = ease(moment.progress, 0.74, 1)
            return (x + (to_x - x) * across, y + (to_y - y) * across, height), radius * max(1 - taken, 0.01)
        if pose.action in ("pick-up", "put-down"):
            lifting = pose.action == "pick-up"
            from_x, from_y = moment.ground.get(pose.resource or "", (x, y)) if lifting else in_front_of(pose)
            progress = moment.progress if lifting else 1 - moment.progress
            across, up = ease(progress, 0.58, 1), ease(progress, 0.35, 0.92)
            return (
                from_x + (x - from_x) * across,
                from_y + (y - from_y) * across,
                radius + (overhead - radius) * up,
            ), radius
        return (x, y, overhead), radius

    def _rolled_aside(self, position: Point, radius: float) -> Point:
        """A ball in the provider's way makes room, and rolls back."""
        dx, dy = position[0] - self.moment.position[0], position[1] - self.moment.position[1]
        ahead_x, ahead_y = forward(self.moment.heading)
        ahead, aside = dx * ahead_x + dy * ahead_y, dx * ahead_y - dy * ahead_x
        room = radius + 0.3
        push = math.copysign(max(room - abs(aside), 0.0), aside) * ease(abs(ahead), 0.75, 0.2)
        return position[0] + ahead_y * push, position[1] - ahead_x * push
