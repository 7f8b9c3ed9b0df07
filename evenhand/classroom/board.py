"""The frame of the teacher's page: its tabs, and who is in the class."""

import itertools
from collections import Counter
from typing import NamedTuple

from evenhand.classroom.room import Room
from evenhand.classroom.store import Player
from evenhand.classroom.view import Naming, View
from game.timeless import is_timeless
from levels.level import are_twins, title_of

JOIN, PORTRAIT = "join", "portrait"
_AWAY = 20  # seconds without a message; during a run against the clock, a page sends one every few seconds
_THINKING = 300  # a player who chooses first sends none


class Tab(NamedTuple):
    key: str
    title: str
    levels: tuple[str, ...] = ()
    """One key, two for twins, or those of the portrait."""
    players: int | None = None
    """How many have finished its level."""


class Seat(NamedTuple):
    id: int
    name: str
    doing: str
    """Empty for somebody who is not in a level."""
    code: str


class Board(NamedTuple):
    tabs: list[Tab]
    tab: Tab
    seats: list[Seat]
    runs: int


def board_of(room: Room, view: View, naming: Naming) -> Board:
    levels = room.syllabus.levels
    finished = [run for run in room.finished() if run.level in levels]
    players = Counter(level for level, _ in {(run.level, run.player) for run in finished})
    tabs = [Tab(JOIN, "Join")]
    for number, (key, level) in enumerate(levels.items()):
        tabs.append(Tab(key, title_of(level), (key,), players[key]))
        twins = [other for other in itertools.islice(levels, number) if are_twins(levels[other], level)]
        for other in twins:
            title = "Both" if twins == [tabs[-2].key] else f"{title_of(levels[other])} and {title_of(level)}"
            tabs.append(Tab(f"{other}-{key}", title, (other, key)))
    if len(questions := tuple(key for key, level in levels.items() if level.principles)) > 1:
        tabs.append(Tab(PORTRAIT, "Portrait", questions))
    usual = tabs[0] if view.level else max(tabs, key=lambda tab: tab.players or 0)
    seats = [Seat(one.id, naming.names[one.id], _doing(room, one), one.code) for one in room.players()]
    if naming.is_hiding:
        seats.sort(key=lambda seat: seat.name)
    return Board(tabs, next((tab for tab in tabs if tab.key == view.level), usual), seats, len(finished))


def _doing(room: Room, player: Player) -> str:
    now = room.current(player)
    if now and now.stage == "asking":
        return "writing a reason"
    if now and now.stage == "playing":
        level = room.syllabus.playable[now.level]
        if room.seconds_since_a_move(player) < (_THINKING if is_timeless(level) else _AWAY):
            return f"playing {title_of(level)}"
    return ""
