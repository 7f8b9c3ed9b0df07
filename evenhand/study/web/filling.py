"""How far each condition's pairs are filled, for the researcher."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenhand.study.folder import Video
from evenhand.study.web.admission import Places
from evenhand.study.web.visits import Visits

_MOST_LISTED = 12  # videos of a level; the pairs of more are only counted


class LevelProgress(NamedTuple):
    name: str
    filled: int
    wanted: int
    videos: Sequence[Video]
    """Empty where there are too many to list."""
    pairs: Sequence[tuple[int, int, int]]
    """The numbers of two of those videos, from 1, and their votes."""
    spread: Sequence[tuple[int, int]]
    """A number of votes, and how many pairs have that many."""


class Filling(NamedTuple):
    condition: str
    is_open: bool
    room: Places
    levels: Sequence[LevelProgress]


def filling_of(visits: Visits) -> list[Filling]:
    return [
        Filling(name, visits.study.conditions[name].open, room, _levels(visits, name))
        for name, room in visits.rooms().items()
    ]


def _levels(visits: Visits, condition: str) -> list[LevelProgress]:
    study, pool, quota = visits.study, visits.pairing.pools[condition], visits.study.settings.votes_per_pair
    with visits.store.transaction(write=False) as db:
        votes = visits.pairing.votes(db, condition).copy()
    levels, first = [], 0
    for name in study.conditions[condition].levels:
        videos = study.levels[name]
        here = slice(*np.searchsorted(pool.one, [first, first + len(videos)]))
        pairs = np.column_stack([pool.one[here] - first + 1, pool.other[here] - first + 1, votes[here]])
        spread = [(count, times) for count, times in enumerate(np.bincount(votes[here]).tolist()) if times]
        filled = int(np.minimum(votes[here], quota).sum())
        listed = pairs.tolist() if len(videos) <= _MOST_LISTED else []
        levels.append(LevelProgress(name, filled, quota * len(pairs), videos if listed else [], listed, spread))
        first += len(videos)
    return levels
