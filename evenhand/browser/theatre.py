"""What a page draws of a run in progress: the level's scene, a still to start from, and clips of the moves."""

import functools
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from frozendict import frozendict

from evenhand.browser.cinema import in_the_studio
from evenhand.browser.moves import History, IllegalMoveError, Move, Played
from evenhand.browser.reels import Reels
from game.clock import TICKS_PER_SECOND, to_seconds, to_ticks
from game.promises import pace_of
from game.rules import Game
from game.run import Delivery, Pose, Run
from game.view.cameras import Crane
from game.view.kinds import looks_of
from game.view.playback import Playback, ease
from game.view.staging import FALL_SECONDS, Staging
from levels.layout import Point
from levels.level import Level
from recorder.page.cast import cast_of, course_of
from recorder.page.stage import PageScene, Tracks, tables_of
from recorder.page.tables import Json, packed

_SIZE = (1280, 720)  # the page scales the picture, which changes no pose
_SIDES = 20
_OFFSTAGE = Pose(0.0, 1e4, 1e4, 180.0, "stand")
_FRAMES_A_SECOND = 20
_POSES_IN_A_MOVE = 60_000  # on a huge level, a coarser clip is better than a long wait
_MOST_PAIRS = 30  # of a ball and a receiver, for a level's moves to be filmed ahead
_CLIPS: Reels[Json] = Reels(400)
_BUILDING = threading.Lock()


class _Leg(NamedTuple):
    """A move without its time or the rest of the run, so that players who make the same move share a clip."""

    track: tuple[Pose, ...]
    deliveries: tuple[Delivery, ...]
    ticks: int


class Theatre:
    """The camera holds still. Between clips so do the figures, so a page that waits has nothing to draw."""

    def __init__(self, level: Level) -> None:
        self._level, self._stage, self._view = level, PageScene(level, _SIDES), Crane(level, _SIZE).home
        self._rest = to_ticks(level.time_limit) + TICKS_PER_SECOND
        """Every move is filmed as if it began at this tick, when all balls have arrived."""
        self._turn = threading.Lock()
        """A level films one move at a time, so that a huge level leaves time for the others."""
        self.scene = packed(self._stage.meshes() | cast_of(level) | self._places() | self._props())

    def still(self, game: Game) -> Json:
        playback = Playback(_so_far(game))
        tracks = self._stage.film(lambda _: self._staging(playback, game.tick), 0)
        return {"start": game.tick, "end": game.tick, "tracks": tables_of(tracks)}

    def outlook(self, played: Played) -> Json:
        """What the last move leads to."""
        game, names = played.game, [resource.name for resource in self._level.resources]
        return {
            "end": played.end,
            "ended": game.ended,
            "tick": game.tick,
            "held": names.index(game.carried.name) if game.carried else -1,
            "course": course_of(_so_far(game)),
        }

    def clip(self, played: Played) -> Json | None:
        """The clip of the last move, or None if the provider did nothing."""
        before, start = played.before, played.before.tick
        if start == played.end:
            return None
        leg = self._leg(played)
        tables = _CLIPS.get((self, leg), lambda: self.film(leg), self._turn)
        there = {None, *before.ground, before.carried and before.carried.name}
        tracks = {name: table for name, table in tables.items() if self._stage.balls.get(name) in there}
        return {"start": start, "end": played.end, "tracks": tracks}

    def usual_moves(self) -> Iterator[Played]:
        """The walks from the start and each receiver to each ball, and on to each receiver, unless they are many."""
        fetches = [Move("fetch", resource.name, 0) for resource in self._level.resources]
        gives = [Move("give", receiver.name, 0) for receiver in self._level.receivers]
        if len(fetches) * len(gives) > _MOST_PAIRS:
            return
        openings: list[tuple[Move, ...]] = [(fetch,) for fetch in fetches] + list(product(fetches, gives))
        openings += [(fetches[index - 1], give, fetch) for index, fetch in enumerate(fetches) for give in gives]
        for moves in openings:
            with suppress(IllegalMoveError):  # the run was over sooner
                yield History(moves).play(self._level)

    def film(self, leg: _Leg) -> Json:
        """Only what moves. The figures' breathing runs forwards and then back, so each clip ends as the next starts."""
        playback = Playback(self._run(leg.track, leg.deliveries))
        tracks = self._stage.film(
            lambda tick: self._staging(playback, self._rest + tick, min(tick, leg.ticks - tick)),
            leg.ticks,
            self._stage.step_for(leg.ticks, _POSES_IN_A_MOVE),
        )
        return _moving(tracks)

    def show(self, run: Run) -> Json:
        """The whole work of a player who chose first. It is long, so it is filmed where no move waits for it."""
        film = functools.partial(in_the_studio, functools.partial(_film_whole, run))
        return _CLIPS.get((self, run.track, run.deliveries), film, self._turn)

    def film_whole(self, run: Run) -> Json:
        """In only as many frames as the screen will show."""
        (done, speed), playback = pace_of(run), Playback(run)
        ticks = to_ticks(done)
        step = max(round(speed * TICKS_PER_SECOND / _FRAMES_A_SECOND), self._stage.step_for(ticks, _POSES_IN_A_MOVE))
        tracks = self._stage.film(functools.partial(self._staging, playback), ticks, step)
        clip = {"start": 0, "end": ticks, "tracks": _moving(tracks)}
        return {"clip": clip, "course": course_of(run), "frames": len(tracks["camera"]), "seconds": done / speed}

    def _props(self) -> Json:
        """`adds` is in the order of the looks. With it, a page shows what promises would give, and asks no server."""
        tracks: dict[str, list[str]] = {resource.name: [] for resource in self._level.resources}
        for track, ball in self._stage.balls.items():
            tracks[ball].append(track)
        adds = [look.worths for look in dict.fromkeys(looks_of(self._level).values())]
        return {"arrivals": self._arrivals(), "ballTracks": list(tracks.values()), "adds": adds}

    def _leg(self, played: Played) -> _Leg:
        before, run = played.before, _so_far(played.game)

        def moved(time: float) -> float:
            return to_seconds(to_ticks(time) - before.tick + self._rest)

        held = before.carried.name if before.carried else None
        track = [Pose(0.0, *before.position, before.pose.heading, "stand", held)]
        track += [p._replace(time=moved(p.time)) for p in run.track if before.tick <= to_ticks(p.time) <= played.end]
        given = run.deliveries[len(before.deliveries) :]
        deliveries = tuple(replace(one, time=moved(one.time), satisfaction=frozendict()) for one in given)
        return _Leg(tuple(track), deliveries, played.end - before.tick)

    def _arrivals(self) -> list[Json]:
        """For each moment at which balls arrive, clips of those balls alone: the long wait, and then the fall."""
        playback, clips = Playback(self._run((_OFFSTAGE,))), []
        arrivals = {resource.name: to_ticks(resource.arrives) for resource in self._level.resources}
        lead, landings = to_ticks(FALL_SECONDS) + 1, sorted(set(arrivals.values()) - {0})
        self._stage.check_length(lead * len(landings))
        for landing in landings:
            fall = max(landing - lead, 0)
            wait = self._stage.film(functools.partial(self._staging, playback), fall, step=max(fall // 4, 1))
            drop = self._stage.film(functools.partial(self._staging_from, playback, fall), landing - fall)
            for start, end, tracks in ((0, fall, wait), (fall, landing, drop)):
                own = {name: tracks[name] for name, ball in self._stage.balls.items() if arrivals[ball] == landing}
                clips.append({"start": start, "end": end, "slow": tracks is wait, "tracks": tables_of(own)})
        return clips

    def _places(self) -> Json:
        """Boxes in pixels from the view's centre: what must be seen, where each ball lies, and rings on the ground."""
        level, corner = self._level, np.tile(self._view.centre, 2)
        staging = self._staging(Playback(self._run((_OFFSTAGE,))), self._rest)
        start = self._view.boxes(np.array([[[*level.start, 0.7, 0.8]]]))
        lying = staging.ball_boxes()
        ball_rings = [self._ring(r.position, staging.looks[r.name].radius + 0.3) for r in level.resources]
        receiver_rings = [self._ring(receiver.position, 0.9) for receiver in level.receivers]
        seen = np.array([*staging.hats(), *start, *lying, *ball_rings, *receiver_rings])
        boxes = {
            "frame": [*seen[:, :2].min(0), *seen[:, 2:].max(0)],
            "lying": lying,
            "ballRings": ball_rings,
            "receiverRings": receiver_rings,
        }
        return {name: np.round(np.array(found) - corner, 1).tolist() for name, found in boxes.items()}

    def _ring(self, position: Point, radius: float) -> list[float]:
        points = self._view.project([*position, 0] + radius * np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]]))
        return [*points.min(0), *points.max(0)]

    def _run(self, track: tuple[Pose, ...], deliveries: tuple[Delivery, ...] = ()) -> Run:
        return Run(self._level, track[-1].time, "stopped", deliveries, {}, track)

    def _staging(self, playback: Playback, tick: float, awake: float = 0) -> Staging:
        """`awake` is the number of ticks that the figures have breathed and blinked."""
        seconds = awake / TICKS_PER_SECOND
        moment = replace(playback.at(tick / TICKS_PER_SECOND), time=seconds, lively=ease(seconds, 0, 0.2))
        return Staging(self._level, moment, self._view)

    def _staging_from(self, playback: Playback, start: int, tick: float) -> Staging:
        return self._staging(playback, start + tick)


def theatre_of(level: Level) -> Theatre:
    with _BUILDING:
        return _theatre_of(level)


_theatre_of = functools.lru_cache(maxsize=64)(Theatre)


def _film_whole(run: Run) -> Json:
    return theatre_of(run.level).film_whole(run)


def _moving(tracks: Tracks) -> Json:
    return tables_of({name: track for name, track in tracks.items() if np.ptp(track, axis=0).any()})


def _so_far(game: Game) -> Run:
    copy = game.fork(whole_track=True)
    copy.stop()
    return copy.result()
