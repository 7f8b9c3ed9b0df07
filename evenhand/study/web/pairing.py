"""Which pair a person gets, so that the pairs of their condition fill evenly.

A pair on somebody's screen holds one of its places, until they vote or have been silent for `hold_minutes`.
Excluded people hold nothing, and their votes do not count.
"""

import secrets
from collections.abc import Sequence
from sqlite3 import Connection, Row

import numpy as np
from numpy.typing import NDArray

from evenhand.study.folder import Study, Video

Numbers = NDArray[np.intp]

_SHOWINGS = "showings CROSS JOIN participants ON participants.id = participant"


class Pairs:
    """A condition's pairs, by number. A thousand videos can make half a million, so they are kept in arrays."""

    def __init__(self, levels: Sequence[Sequence[Video]]) -> None:
        self.videos = [video for videos in levels for video in videos]
        self._places = {video.id: place for place, video in enumerate(self.videos)}
        level = np.repeat(np.arange(len(levels)), np.array([len(videos) for videos in levels], dtype=int))
        self.one, self.other = np.nonzero(np.triu(level[:, None] == level, 1))
        self._numbers = np.full((len(level) + 1, len(level) + 1), -1, dtype=np.int32)  # the last: any other video
        self._numbers[self.one, self.other] = self._numbers[self.other, self.one] = np.arange(len(self))
        self.scenario = np.unique([video.scenario for video in self.videos], return_inverse=True)[1][self.one]

    def __len__(self) -> int:
        return len(self.one)

    def number(self, left: str, right: str) -> int:
        """The pair's number, or -1 if it is not in this pool."""
        return int(self._numbers[self._places.get(left, -1), self._places.get(right, -1)])

    def numbers(self, db: Connection, which: str, *values: object) -> Numbers:
        """The numbers of the showings that `which` picks. Those that are not pairs of this pool are left out."""
        # One text is quicker than many rows, since SQLite lets the other threads run after each. An id has no spaces.
        query = f"SELECT group_concat(left_video || ' ' || right_video, ' ') FROM {_SHOWINGS} WHERE {which}"
        places = [self._places.get(video, -1) for video in (db.execute(query, values).fetchone()[0] or "").split()]
        found = self._numbers[tuple(np.array(places, dtype=np.intp).reshape(-1, 2).T)]
        return np.array(found[found >= 0], dtype=np.intp)


class Pairing:
    """Its methods are called within a transaction. The votes are counted once, and then one by one as they come."""

    def __init__(self, study: Study) -> None:
        self._settings = study.settings
        conditions = {"": study.unconditioned, **study.conditions}
        pools = {each.levels: Pairs([study.levels[name] for name in each.levels]) for each in conditions.values()}
        self.pools = {name: pools[condition.levels] for name, condition in conditions.items()}
        self._counted: tuple[int, dict[str, Numbers]] | None = None

    def votes(self, db: Connection, condition: str) -> Numbers:
        (version,) = db.execute("PRAGMA data_version").fetchone()  # it changes when another program writes
        counted = self._counted
        if not counted or counted[0] != version:
            counted = self._counted = version, {}
        if condition not in counted[1]:
            counted[1][condition] = self._count(db, condition, "choice IS NOT NULL")
        return counted[1][condition]

    def add_vote(self, db: Connection, condition: str, showing: Row) -> None:
        """Call this before the vote is written."""
        if (pair := self.pools[condition].number(showing["left_video"], showing["right_video"])) >= 0:
            self.votes(db, condition)[pair] += 1

    def recount(self) -> None:
        """Call this after any other change to the votes that count."""
        self._counted = None

    def taken(self, db: Connection, condition: str, now: float) -> Numbers:
        """For each pair, its votes and holds together."""
        return self.votes(db, condition) + self._count(db, condition, "choice IS NULL AND held_until > ?", now)

    def next_pair(self, db: Connection, person: Row, now: float) -> int | None:
        """The emptiest pair that they have not judged. Ties go to the level they have seen least, then by chance.

        In paid work that may be a full one, since everybody must be able to finish.
        """
        condition = person["condition"]
        pool, taken = self.pools[condition], self.taken(db, condition, now)
        judged = pool.numbers(db, "participant = ? AND choice IS NOT NULL", person["id"])
        may_have = taken < (np.inf if self._settings.pairs_per_person else self._settings.votes_per_pair)
        may_have[judged] = False
        if not may_have.any():
            return None
        best = _least(np.flatnonzero(may_have), taken)
        best = _least(best, self.votes(db, condition))
        best = _least(best, np.bincount(pool.scenario[judged], minlength=len(pool.videos))[pool.scenario])
        return int(best[secrets.randbelow(len(best))])

    def showing_for(self, db: Connection, person: Row, now: float) -> Row | None:
        """The pair that this person has yet to judge, or else a new one. Either way, it is held for them."""
        pool = self.pools[person["condition"]]
        rows = db.execute(
            "SELECT * FROM showings WHERE participant = ? AND choice IS NULL ORDER BY held_until", [person["id"]]
        )
        waiting = {pair: row for row in rows if (pair := pool.number(row["left_video"], row["right_video"])) >= 0}
        number = next(reversed(waiting), None)
        if number is None or self._is_given_away(db, person, number, waiting[number], now):
            number = self.next_pair(db, person, now)
        if number is None:
            return None
        left, right = pool.videos[pool.one[number]], pool.videos[pool.other[number]]
        if earlier := waiting.get(number):
            ticket = earlier["ticket"]
            if earlier["left_video"] == right.id:
                left, right = right, left
        else:
            ticket = secrets.token_hex(16)
            if secrets.randbelow(2):
                left, right = right, left
            db.execute(
                "INSERT INTO showings (ticket, participant, left_video, right_video, shown, held_until) "
                "VALUES (?, ?, ?, ?, ?, 0)",
                [ticket, person["id"], left.id, right.id, now],
            )
        db.execute(
            "UPDATE showings SET held_until = ?, left_fingerprint = ?, right_fingerprint = ? WHERE ticket = ?",
            [now + 60 * self._settings.hold_minutes, left.fingerprint(), right.fingerprint(), ticket],
        )
        showing: Row = db.execute("SELECT * FROM showings WHERE ticket = ?", [ticket]).fetchone()
        return showing

    def _is_given_away(self, db: Connection, person: Row, pair: int, showing: Row, now: float) -> bool:
        if showing["held_until"] > now:
            return False
        return bool(self.taken(db, person["condition"], now)[pair] >= self._settings.votes_per_pair)

    def _count(self, db: Connection, condition: str, which: str, *values: float) -> Numbers:
        pool = self.pools[condition]
        pairs = pool.numbers(db, f"condition = ? AND NOT excluded AND {which}", condition, *values)
        return np.bincount(pairs, minlength=len(pool))


def _least(among: Numbers, values: Numbers) -> Numbers:
    theirs = values[among]
    least: Numbers = among[theirs == theirs.min()]
    return least
