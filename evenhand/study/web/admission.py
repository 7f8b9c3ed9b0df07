"""Whether there is room for a newcomer, and in which condition."""

import secrets
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from evenhand.study.folder import Study
from evenhand.study.stages import Stage
from evenhand.study.web.pairing import Pairing

_UNDER_WAY = f"stage NOT IN ('{Stage.FINISHED}', '{Stage.FAILED_CHECK}') AND active > :since"  # as the index has it
_VOTES = "(SELECT count(choice) FROM showings WHERE participant = participants.id)"


class Places(NamedTuple):
    """A condition's places: one for each vote that it wants, or for each player if it has no pairs."""

    wanted: int | None
    """None if there is no limit."""
    filled: int
    held: int

    @property
    def is_free(self) -> bool:
        return self.wanted is None or self.filled + self.held < self.wanted

    @property
    def is_on_hold(self) -> bool:
        """Whether no place is free, but some would be if people who are under way gave up."""
        return not self.is_free and self.filled < (self.wanted or 0)


@dataclass(frozen=True)
class Admission:
    study: Study
    pairing: Pairing

    def room(self, db: Connection, condition: str, now: float) -> Places:
        """In paid work, people who are under way keep room for all their pairs."""
        settings, votes = self.study.settings, self.pairing.votes(db, condition)
        each = settings.pairs_per_person
        known = {"condition": condition, "since": self._since(now), "each": each, "finished": Stage.FINISHED}
        people = "FROM participants WHERE condition = :condition AND NOT excluded"
        if not len(votes):
            filled, held = db.execute(
                f"SELECT total(stage = :finished), total({_UNDER_WAY}) {people}", known
            ).fetchone()
            return Places(self.study.condition(condition).play.players or None, int(filled), int(held))
        wanted, filled = settings.votes_per_pair * len(votes), int(np.minimum(votes, settings.votes_per_pair).sum())
        if each:
            (held,) = db.execute(f"SELECT total(max(:each - {_VOTES}, 0)) {people} AND {_UNDER_WAY}", known).fetchone()
        else:
            held = np.minimum(self.pairing.taken(db, condition, now), settings.votes_per_pair).sum() - filled
        return Places(wanted, filled, min(int(held), wanted - filled))

    def free_conditions(self, db: Connection, now: float) -> list[str]:
        return [name for name, each in self.study.conditions.items() if each.open and self.room(db, name, now).is_free]

    def condition_for_newcomer(self, db: Connection, now: float) -> str | None:
        """A random one of the conditions that have room and the fewest people. Those who gave up are not counted.

        A volunteer may leave after any vote, so one who has voted has not given up.
        """
        free = self.free_conditions(db, now)
        if len(free) < 2:
            return free[0] if free else None
        rows = db.execute(
            "SELECT condition, count(*) FROM participants WHERE NOT excluded AND stage != :full "
            f"AND (stage = :finished OR {_UNDER_WAY} OR NOT :each AND {_VOTES}) GROUP BY condition",
            {"since": self._since(now), "each": self.study.settings.pairs_per_person}
            | {"finished": Stage.FINISHED, "full": Stage.FULL},
        )
        people = dict.fromkeys(free, 0) | {name: count for name, count in rows if name in free}
        return secrets.choice([name for name in free if people[name] == min(people.values())])

    def _since(self, now: float) -> float:
        return now - 60 * self.study.settings.hold_minutes
