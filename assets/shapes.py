"""The few shapes that everything is built from. All are white until painted."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from assets.mesh import Array, Mesh, unit


def rings(points: Array, normals: Array | None = None) -> Mesh:
    """A skin over closed anticlockwise loops, of shape (loops, points, 3), from the top or middle outwards."""
    loops, count = points.shape[:2]
    if normals is None:
        along = np.roll(points, -1, 1) - np.roll(points, 1, 1)
        normals = unit(np.cross(np.gradient(points, axis=0), along) + np.array([0, 0, 1e-9]))
    here = np.arange((loops - 1) * count).reshape(loops - 1, count)
    beside = np.roll(here, -1, 1)
    triangles = np.stack([here, here + count, beside + count, here, beside + count, beside], -1).reshape(-1, 3)
    flat = points.reshape(-1, 3)
    a, b, c = flat[triangles].transpose(1, 0, 2)
    has_area = (a != b).any(1) & (b != c).any(1) & (a != c).any(1)
    return Mesh(flat, normals.reshape(-1, 3), np.ones_like(flat), triangles[has_area])


def lathe(profile: ArrayLike, sides: int) -> Mesh:
    """A surface of revolution about z. The profile lists (radius, z) from the top down."""
    radius, z = np.asarray(profile, dtype=float).round(9).T
    angles = np.arange(sides) * (2 * np.pi / sides)
    slope = unit(np.diff(np.stack([radius, z], -1), axis=0))
    outward, down = unit(np.concatenate([slope[:1], slope[:-1] + slope[1:], slope[-1:]])).T

    def spun(across: Array, up: Array) -> Array:
        return np.stack(
            [np.outer(across, np.cos(angles)), np.outer(across, np.sin(angles)), np.outer(up, [1] * sides)],
            -1,
        )

    return rings(spun(radius, z), unit(spun(-down * (radius > 0), outward)))


def rounded(profile: Sequence[tuple[float, float]], times: int = 1) -> Array:
    """A profile with its corners cut off, again and again (Chaikin's curve)."""
    points = np.array(profile, dtype=float)
    for _ in range(times):
        start, end = points[:-1], points[1:]
        cuts = np.stack([0.75 * start + 0.25 * end, 0.25 * start + 0.75 * end], 1).reshape(-1, 2)
        points = np.concatenate([points[:1], cuts[1:-1], points[-1:]])
    return points


@functools.cache
def sphere(sides: int) -> Mesh:
    """Of radius 1."""
    angles = np.linspace(0, np.pi, max(sides // 2, 3) + 1)
    return lathe(np.stack([np.sin(angles), np.cos(angles)], -1), sides)


def block(width: float, depth: float, height: float, bevel: float) -> Mesh:
    """A box with rounded edges and no underside, standing on z = 0."""
    corner = np.repeat(np.arange(4), 3)
    around = (corner + np.tile([0, 0.5, 1], 4)) * np.pi / 2
    tilt = np.array([0, 0, 0.25, 0.5, 0.5])[:, None] * np.pi
    normals = np.stack(
        np.broadcast_arrays(np.sin(tilt) * np.cos(around), np.sin(tilt) * np.sin(around), np.cos(tilt)), -1
    )
    core = np.array([[1, 1, 1], [-1, 1, 1], [-1, -1, 1], [1, -1, 1]])[corner]
    points = core * np.array([width / 2 - bevel, depth / 2 - bevel, height - bevel]) + normals * bevel
    points[0, :, :2] = 0
    points[-1, :, 2] = 0
    return rings(points, normals)


def tube(path: Array, radius: float, sides: int = 5) -> Mesh:
    """A rope or rail along a path of points that is nowhere vertical."""
    forward = unit(np.gradient(path, axis=0))
    side = unit(np.cross(forward, [0, 0, 1]))
    angles = np.arange(sides)[:, None] * (2 * np.pi / sides)
    normals = side[:, None] * np.cos(angles) + np.cross(side, forward)[:, None] * np.sin(angles)
    return rings(path[:, None] + normals * radius, normals)


def disc(radii: Sequence[float], sides: int) -> Mesh:
    """Flat rings on the ground, between growing radii. Starting from 0 fills the middle."""
    return lathe([(radius, 0) for radius in radii], sides)


def polygon(corners: ArrayLike) -> Mesh:
    """A flat face, as a fan from its first corner, anticlockwise from the front."""
    points = np.asarray(corners, dtype=float)
    normal = unit(np.cross(points[1] - points[0], points[-1] - points[0]))
    triangles = np.array([(0, index, index + 1) for index in range(1, len(points) - 1)])
    return Mesh(points, np.broadcast_to(normal, points.shape), np.ones_like(points), triangles)
