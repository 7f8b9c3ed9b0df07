"""What the teacher's page shows."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from evenhand.choices.anonymity import name_hider
from evenhand.classroom.room import Finished, Room
from evenhand.classroom.store import Player
from evenhand.playing.judging import Possibilities
from evenhand.playing.stars import Goal
from evenhand.scripting.spots import sharing_spots
from game.scores import SCORES
from levels.level import Level, title_of
from recorder.log import Log

_COMMONEST = 5
_DOT = 0.06  # of the plot's width or height
_AWAY = 20  # seconds without a message; during a run, a page sends one every few seconds


@dataclass(frozen=True)
class View:
    """What one screen has chosen. It is kept in the address, so a phone can show names while the projector does not."""

    level: str = ""
    """A level's key, or "join". Left empty, it is the level with the most runs, once there is one."""
    attempt: str = "all"
    names: str = "shown"
    first: str = ""
    """The run that waits for a second to be put beside it."""


class Tab(NamedTuple):
    key: str
    title: str
    players: int
    """How many have finished it."""
    is_open: bool


class Seat(NamedTuple):
    id: int
    name: str
    doing: str
    """Empty for somebody who is not in a level."""
    runs: int


class Line(NamedTuple):
    id: int
    name: str
    log: Log
    allocation: str
    reason: str
    stars: int | None

    @property
    def mean(self) -> float:
        return fmean(self.log.final.values())

    @property
    def least(self) -> float:
        return min(self.log.final.values())


class Board(NamedTuple):
    tabs: list[Tab]
    seats: list[Seat]
    runs: int
    tab: Tab | None
    """None while the page shows only how to join. The rest is about this level."""
    level: Level | None
    known: Possibilities | None
    lines: list[Line]
    """The best first."""
    commonest: list[list[Line]]
    reasons: list[Line]
    """The latest first."""


def name_of(player: Player, view: View) -> str:
    return player.name if view.names == "shown" else f"Player {player.id}"


def board_of(room: Room, view: View) -> Board:
    players, finished = {player.id: player for player in room.players()}, room.finished()
    finished = [run for run in finished if run.player in players and run.level in room.syllabus.levels]
    tabs = [
        Tab(key, title_of(level), len({run.player for run in finished if run.level == key}), room.is_on(key))
        for key, level in room.syllabus.levels.items()
    ]
    counts = Counter(run.player for run in finished)
    seats = [Seat(one.id, name_of(one, view), _doing(room, one), counts[one.id]) for one in players.values()]
    tab = next((tab for tab in tabs if tab.key == view.level), None)
    if finished and not view.level:
        tab = max(tabs, key=lambda each: each.players)
    if not tab:
        return Board(tabs, seats, len(finished), None, None, None, [], [], [])

    known = room.syllabus.known.get(tab.key)
    goal = known.goal if known else None
    hide: Callable[[str], str] = str if view.names == "shown" else name_hider(p.name for p in players.values())
    lines = [
        Line(
            run.id,
            name_of(players[run.player], view),
            run.log,
            run.allocation,
            hide(run.log.answer or ""),
            _stars(goal, run.log) if goal else None,
        )
        for run in _chosen([run for run in finished if run.level == tab.key], view.attempt)
    ]
    alike: defaultdict[str, list[Line]] = defaultdict(list)
    for line in lines:
        alike[line.allocation].append(line)
    return Board(
        tabs,
        seats,
        len(finished),
        tab,
        room.syllabus.levels[tab.key],
        known,
        sorted(lines, key=lambda line: (line.stars or 0, line.least, line.mean), reverse=True),
        sorted(alike.values(), key=len, reverse=True)[:_COMMONEST],
        [line for line in reversed(lines) if line.reason],
    )


def spots_of(lines: list[Line], known: Possibilities) -> list[list[Line]]:
    dot = _DOT * np.maximum(np.ptp(known.plans, axis=0), 0.05)
    return sharing_spots(((line, line.mean, _score(known.fairness, line.log)) for line in lines), dot)


def _chosen(runs: list[Finished], attempt: str) -> list[Finished]:
    if attempt not in ("first", "last"):
        return runs
    by_player = {run.player: run for run in (runs if attempt == "last" else reversed(runs))}
    return sorted(by_player.values(), key=lambda run: run.id)


def _doing(room: Room, player: Player) -> str:
    now = room.current(player)
    if now and now.stage == "asking":
        return "writing a reason"
    if now and now.stage == "playing" and room.seconds_since_a_move(player) < _AWAY:
        return f"playing {title_of(room.syllabus.playable[now.level])}"
    return ""


# These two are cached, because the page asks again every few seconds, and some scores are slow to work out.
@functools.lru_cache(maxsize=4096)
def _stars(goal: Goal, log: Log) -> int:
    return goal.stars(log)


@functools.lru_cache(maxsize=4096)
def _score(key: str, log: Log) -> float:
    return SCORES[key].of(log) or 0.0
