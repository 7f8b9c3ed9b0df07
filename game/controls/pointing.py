"""What a click on the picture means."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from game.controls.player import Errand
from game.view.board import Label
from game.view.staging import Staging
from game.view.viewpoint import Box
from levels.layout import Point

_SLACK = 0.22  # metres round a ball that still count as the ball: the small ones are hard to hit


def target_at(staging: Staging, pixel: Point, labels: Sequence[Label]) -> Errand | None:
    """The ball or receiver at a pixel, or whose label is there. Else the place on the ground, or None in the sky."""
    slack = _SLACK * staging.view.pixels_per_metre
    areas: list[tuple[Errand, Box]] = []
    moment, resources = staging.moment, {resource.name: resource for resource in staging.level.resources}
    balls = [(ball.name, box) for ball, box in zip(staging.balls, staging.ball_boxes(), strict=True) if not ball.held]
    balls += [(resource.name, box) for resource, box in zip(moment.coming, staging.mark_boxes(), strict=True)]
    for name, box in balls:
        resource = replace(resources[name], position=moment.ground.get(name, resources[name].position))
        areas.append((resource, Box(box.left - slack, box.top - slack, box.right + slack, box.bottom + slack)))
        areas += [(resource, label.box) for label in labels if label.about == name]
    for receiver, hat, body in zip(staging.level.receivers, staging.hats(), staging.bodies(), strict=True):
        about = receiver.name, f"tally of {receiver.name}"
        sides = min(hat.left, body.left), max(hat.right, body.right)
        areas.append((receiver, Box(sides[0], hat.top, sides[1], body.bottom + 2 * slack)))  # with its pad
        areas += [(receiver, label.box) for label in labels if label.about in about]
    if hits := [(target, box) for target, box in areas if box.holds(pixel)]:
        return min(hits, key=lambda hit: math.dist(hit[1].middle, pixel))[0]
    view = staging.view
    ray = view.axes @ np.append(np.subtract(pixel, view.centre) / view.focal_length, 1)
    if ray[2] >= 0:
        return None
    x, y, _ = (view.position - ray * view.position[2] / ray[2]).tolist()
    return x, y
