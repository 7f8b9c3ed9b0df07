"""The island round a level's court. The same court always gets the same island."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from assets import palette, props
from assets.mesh import Array, Mesh, join, smoothstep
from assets.palette import mix
from assets.paving import floor
from assets.rim import Rim
from assets.shading import lit, shade_on
from assets.shapes import block, disc, lathe, polygon, rings
from levels.court import court_of
from levels.level import Level

LAWN = 3.4  # the lawn's width from the kerb to the shore, in the rim's units
TREE_HEIGHT = 3.6
_SEA_LEVEL = -0.62
_LAMPS_REACH = 0.27  # of the way round, to each side. Lamps and trees stay at the back, where they hide nothing


@dataclass(frozen=True)
class Island:
    sea: Mesh | None
    land: Mesh
    lawn: list[Mesh]
    """In several patches. The sea, the land and the lawn are drawn in that order, with no depth test."""
    things: list[Mesh]


@functools.lru_cache(maxsize=4)  # building it takes most of the time of a small picture
def island_of(level: Level) -> Island:
    rim, rng = Rim(court_of(level)), np.random.default_rng(3)
    things = [
        *_kerb(rim, rng),
        *_lamps(rim),
        *_trees(rim, rng),
        *_undergrowth(rim, rng),
        *_offshore(rim, rng),
    ]
    blobs = np.concatenate([thing.blobs for thing in things])
    return Island(_sea(rim, rng), join([_beach(rim), floor(level, rim, rng)]), _patches(_lawn(rim, blobs), rim), things)


def bare_court(level: Level) -> Island:
    """Only the floor and the kerb. With no lawn to cover it, the floor's ragged edge is pulled under the kerb."""
    rim, rng = Rim(court := court_of(level)), np.random.default_rng(3)
    kerb, ground = [*_kerb(rim, rng)], floor(level, rim, rng)
    offsets = ground.points - (*court.centre, 0)
    reach = np.linalg.norm(offsets[:, :2] / np.add((court.half_width, court.half_depth), 0.25 * rim.scale), axis=1)
    return Island(None, replace(ground, points=(*court.centre, 0) + offsets / np.maximum(reach, 1)[:, None]), [], kerb)


def _shore(shares: Array | float) -> Array:
    turn = 2 * np.pi * np.asarray(shares)
    width: Array = LAWN + 0.24 * np.sin(5 * turn + 1) + 0.15 * np.sin(9 * turn) + 0.06 * np.sin(17 * turn + 2)
    return width


def _bands(rim: Rim, steps: list[tuple[float, float]], count: int = 200) -> Mesh:
    """A surface through several loops round the island. Each step is a distance beyond the shore, and a height."""
    shares = np.arange(count) / count
    return rings(np.stack([rim.at(shares, _shore(shares) + beyond, z) for beyond, z in steps]))


def _sea(rim: Rim, rng: Generator) -> Mesh:
    """The backdrop, from mint behind the island to cream in front of it."""
    beyond = np.array([0.3, 1.0, 1.8, 3, 5, 8, 12, 18, 30, 80])
    water = _bands(rim, [(distance, _SEA_LEVEL) for distance in beyond], 100)
    depth = (water.points[:, 1] - rim.court.centre[1]) / (rim.court.half_depth + LAWN * rim.scale)
    colours = mix(
        palette.BACKDROP_NEAR,
        palette.BACKDROP_FAR,
        0.3 * smoothstep(depth, -5, -1.2) + 0.7 * smoothstep(depth, -0.6, 2),
    )
    layers = [
        _sky(rim, beyond[-1]),
        water.painted(mix(palette.SHALLOWS, colours, smoothstep(np.repeat(beyond, 100), 0.6, 3))),
    ]
    for share in np.arange(0, 1, 1 / 64):
        shares = share + np.linspace(0, rng.uniform(0.008, 0.022), 8)
        middle = _shore(shares) + rng.choice([1.35, 1.9, 2.8, 4.2, 5.8, 7.5])
        width = 0.045 * np.sin(np.linspace(0, np.pi, 8)) ** 0.5
        outline = np.concatenate(
            [rim.at(shares, middle + width, _SEA_LEVEL), rim.at(shares, middle - width, _SEA_LEVEL)[::-1]]
        )
        spine = rim.at(shares, middle, _SEA_LEVEL)
        layers.append(
            rings(np.stack([np.concatenate([spine, spine[::-1]]), outline])).painted(
                mix(palette.SHALLOWS, palette.WHITE, 0.6)
            )
        )
    return join(layers)


def _sky(rim: Rim, beyond: float) -> Mesh:
    """A wall with clouds round the sea, which only a low camera sees. Its top has the background's colour."""
    heights = np.array([_SEA_LEVEL - 1, 1.5, 6, 14, 30])
    wall = _bands(rim, [(beyond - 1, z) for z in heights], 60)
    layers = [wall.painted(mix(palette.BACKDROP_NEAR, palette.BACKDROP_FAR, np.repeat([0, 0.05, 0.4, 0.75, 1], 60)))]
    rng, turns = np.random.default_rng(8), np.linspace(0, np.pi, 9)
    for share in (np.arange(15) + rng.uniform(0, 0.6, 15)) / 15:
        size, base = rng.uniform(1.3, 2.3), rng.uniform(5, 15)
        for along, radius in ((-1.5, 0.9), (1.6, 1.0), (0, 1.5)):
            across = (along + 1.25 * radius * np.cos(turns)) * size / rim.length(beyond)
            puff = rim.at(share - across, beyond, base + size * radius * np.sin(turns))
            layers.append(polygon(puff).two_sided().painted(palette.CREAM))
    return join(layers)


def _beach(rim: Rim) -> Mesh:
    foam = _bands(rim, [(0.5, _SEA_LEVEL), (0.85, _SEA_LEVEL)]).painted(mix(palette.SHALLOWS, palette.WHITE, 0.85))
    sand = _bands(rim, [(-0.1, -0.5), (0.35, -0.54), (0.66, _SEA_LEVEL)])
    bank = _bands(rim, [(-0.05, -0.15), (-0.02, -0.35), (0.06, -0.52)])
    turf = _bands(rim, [(-0.25, 0), (-0.06, -0.03), (0.03, -0.11), (0.01, -0.22)])
    sand = sand.painted(palette.SAND * np.repeat([0.86, 1, 0.94], 200)[:, None])
    return join([foam, sand, lit(bank.painted(palette.EARTH)), lit(turf.painted(palette.GRASS))])


def _lawn(rim: Rim, blobs: Array) -> Mesh:
    shares = np.arange(300) / 300
    outside = np.outer(np.linspace(0, 1, 22), _shore(shares) - 0.35) + 0.2
    lawn = rings(rim.at(shares, outside))
    x, y = lawn.points[:, :2].T / rim.scale
    patches = np.sin(0.9 * x + 1.7 * np.sin(0.6 * y)) * np.sin(1.1 * y + 1.3 * np.sin(0.7 * x))
    grass = mix(
        palette.GRASS,
        palette.GRASS_LIGHT,
        0.4 + 0.3 * patches + 0.25 * smoothstep(outside.ravel(), 1.5, LAWN),
    )
    shade = np.maximum(shade_on(lawn.points, blobs), 0.9 * smoothstep(outside.ravel(), 0.95, 0.4))
    return lawn.painted(mix(grass, palette.GRASS_SHADE, 0.6 * shade))


def _patches(mesh: Mesh, rim: Rim, count: int = 16) -> list[Mesh]:
    x, y = (mesh.points[mesh.triangles[:, 0], :2] - rim.court.centre).T
    sectors = np.floor(np.arctan2(y, x) * count / (2 * np.pi)) % count
    return [mesh.part(sectors == sector) for sector in range(count)]


def _placed(mesh: Mesh, rim: Rim, share: float, outside: float, size: float = 1, z: float = 0) -> Mesh:
    return mesh.scaled(size * rim.scale).moved(*rim.at(share, outside, z))


def _kerb(rim: Rim, rng: Generator) -> Iterator[Mesh]:
    count = round(rim.length() / 0.86)
    stone = block(rim.length(0.3) / count - 0.03, 0.52, 0.3, 0.085)
    for share in np.arange(count) / count:
        colour = mix(palette.STONE, palette.PAVING, rng.uniform(0, 0.3))
        shaded = lit(stone.turned(rim.heading(share)).painted(colour))
        shaded = shaded.painted(shaded.colours * (0.8 + 0.2 * smoothstep(shaded.points[:, 2:], 0, 0.2)))
        yield _placed(shaded, rim, share, 0.26)


def _lamps(rim: Rim) -> Iterator[Mesh]:
    count = 2 * round(rim.length() * _LAMPS_REACH / 4.2 + 0.5)
    shares, lamp = np.linspace(-_LAMPS_REACH, _LAMPS_REACH, count) * 0.86, props.lamp()
    hooks = rim.at(shares, 0.78, props.LAMP_HOOK) / rim.scale
    yield from (_placed(lamp, rim, share, 0.78) for share in shares)
    yield from (props.bunting(start, end).scaled(rim.scale) for start, end in pairwise(hooks))


def _trees(rim: Rim, rng: Generator) -> Iterator[Mesh]:
    reach = _LAMPS_REACH - 0.02
    count = round(rim.length(2.4) * 2 * reach / 4.3) * 2 + 1
    for index, share in enumerate(np.linspace(-reach, reach, count)):
        if index % 2:
            yield _placed(props.pine(rng), rim, share, rng.uniform(2.2, 2.5), rng.uniform(0.85, 1.05))
        else:
            tree = props.round_tree(rng)
            yield _placed(tree, rim, share, rng.uniform(1.9, 2.2), rng.uniform(0.8, 0.98))


def _undergrowth(rim: Rim, rng: Generator) -> Iterator[Mesh]:
    benches = (0.31, 0.69)
    for share in benches:
        yield _placed(props.bench(180 + 50 * np.sign(0.5 - share)), rim, share, 1.55)
    count = round(rim.length(1.3) / 2.3)
    for index, share in enumerate((np.arange(count) + rng.uniform(-0.2, 0.2, count)) / count):
        if min(abs(share - bench) for bench in benches) * rim.length(1.2) > 1.4:
            yield _placed(
                props.bush(rng, in_flower=index % 3 != 1),
                rim,
                share,
                rng.uniform(1.25, 1.55),
                rng.uniform(0.8, 1.1),
            )
    daisy, tuft, mushrooms = props.daisy(), props.tuft(), props.mushrooms()
    for index, share in enumerate(np.arange(130) / 130):
        small = mushrooms if index % 22 == 0 else daisy.turned(index * 31) if index % 2 else tuft
        yield _placed(small, rim, share, rng.uniform(0.85, LAWN - 0.75), rng.uniform(0.8, 1.2))
    for share in (0.275, 0.38, 0.62, 0.73):
        yield _placed(props.rocks(rng), rim, share, LAWN - 1.0, rng.uniform(0.7, 1))


def _offshore(rim: Rim, rng: Generator) -> Iterator[Mesh]:
    ripple = disc([0, 0.75], 24).painted(mix(palette.SHALLOWS, palette.WHITE, 0.7))
    for share, beyond in ((0.21, 2.3), (0.3, 1.5), (0.45, 1.3), (0.72, 1.5), (0.79, 2.4)):
        stones = join([ripple.moved(0.15, -0.05), props.rocks(rng).casting()])
        yield _placed(stones, rim, share, LAWN + beyond, rng.uniform(0.8, 1.2), _SEA_LEVEL + 0.02)
    boat = join([ripple.scaled(1.5, 0.75, 1).turned(20), props.sailing_boat(20)])
    yield _placed(boat, rim, 0.875, LAWN + 6.0, 1, _SEA_LEVEL + 0.02)
    sandbank = lathe([(0, 0.42), (0.8, 0.38), (1.15, 0.22), (1.25, 0.1), (1.7, 0)], 28)
    sandbank = sandbank.painted(np.where(sandbank.points[:, 2:] > 0.2, palette.GRASS_LIGHT, palette.SAND))
    islet = join([ripple.scaled(2.6), lit(sandbank), props.lighthouse().moved(z=0.38)])
    yield _placed(islet, rim, 0.135, LAWN + 5.8, 0.8, _SEA_LEVEL + 0.02)
