"""The levels that a participant plays: which is due, and their moves, logs and reasons."""

import secrets
from collections.abc import Callable
from sqlite3 import Connection, Row
from urllib.parse import urlencode

from evenhand.browser.attempts import Attempt, Link
from evenhand.playing.experiment import practice_level
from evenhand.playing.rounds import attempt_at, next_round
from evenhand.playing.sameness import is_key_of, key_of, story_key_of
from evenhand.provider import log_of
from evenhand.study.folder import Study
from evenhand.study.store import Store
from game.run import Run
from levels.level import Level
from recorder.log import HUMAN, as_json, parse_log


class Rounds:
    """A round is a row of `plays`. Its ticket is in the game's address, and is the key of its attempt."""

    def __init__(self, study: Study, store: Store, now: Callable[[], float], *, preview: bool) -> None:
        self._study, self._store, self._now, self._preview = study, store, now, preview
        playing = [each for each in (study.unconditioned, *study.conditions.values()) if each.played]
        self._practices = {
            each.name: practice_level(each.practice, each.played if each.play.choose_first else ()) for each in playing
        }
        levels = [*self._practices.values(), *(level for each in playing for level in each.played)]
        self.levels = {story_key_of(level): level for level in levels}

    def due(self, db: Connection, person: Row) -> Row | None:
        """The round to play now."""
        rounds = _rounds(db, person["id"])
        last = rounds[-1] if rounds else None
        if last and last["log"] and last["reason"] is None:
            return last
        condition = self._study.condition(person["condition"])
        if not condition.played:
            return None
        due = next_round([self._practices[condition.name], *condition.played], _ended(rounds))
        if not due:
            return None
        if last and not last["log"] and is_key_of(last["layout"], due.level):
            return last
        ticket = secrets.token_hex(16)
        db.execute(
            "REPLACE INTO plays (ticket, participant, trial, level, layout) VALUES (?, ?, ?, ?, ?)",
            [ticket, person["id"], due.trial, due.level.name, key_of(due.level)],
        )
        return _round(db, ticket)

    def round(self, ticket: str) -> Row | None:
        """The round's row, joined with its participant's."""
        with self._store.transaction(write=False) as db:
            return _round(db, ticket)

    def attempt(self, ticket: str) -> Attempt | None:
        if not (row := self.round(ticket)):
            return None
        log = parse_log(row["log"]) if row["log"] else None
        if not (level := log.level if log else self._level_of(row)):
            return None
        settings, condition = self._study.settings, self._study.condition(row["condition"])
        words, rounds = settings.words, max(len(condition.played), row["trial"])
        is_asked = row["reason"] is None and (log or (row["trial"] and condition.play.ask_why))
        again = Link("Start again", f"../../../again?{urlencode({'condition': condition.name})}")
        return Attempt(
            key=ticket,
            level=level,
            moves=row["moves"],
            log=log,
            heading=f"{words['round']} {row['trial']} {words['of']} {rounds}" if row["trial"] else words["practice"],
            story=condition.stories.get(level.name, "") if row["trial"] else condition.texts["practice"],
            task=condition.texts["task"],
            cues=condition.play.cues,
            choose_first=condition.play.choose_first,
            may_restart=not row["trial"],
            question=condition.texts["why"] if is_asked else None,
            words=settings.play_words,
            language=settings.language,
            rtl=settings.direction == "rtl",
            banner="Preview: nothing is stored." if self._preview else "",
            banner_links=(again, Link("Researcher\N{RIGHT SINGLE QUOTATION MARK}s page", "../../../../")),
        )

    def keep(self, attempt: Attempt, moves: str) -> None:
        self._write(attempt, moves=moves)

    def finish(self, attempt: Attempt, run: Run) -> None:
        if row := self.round(attempt.key):
            with self._store.transaction(write=False) as db:
                number = attempt_at(row["level"], row["trial"], _ended(_rounds(db, row["participant"])))
            player = f"p{row['participant']}"
            log = log_of(run, HUMAN, player=player, attempt=number, cues=attempt.cues, trial=row["trial"])
            self._write(attempt, log=as_json(log), ended=self._now(), reason=None if attempt.question else "")

    def answer(self, attempt: Attempt, text: str) -> None:
        self._write(attempt, reason=text)

    def _level_of(self, row: Row) -> Level | None:
        """The level for which the round's moves were made. None if its rules have changed, or it has left the study."""
        condition = self._study.condition(row["condition"])
        own = [*condition.played, self._practices[condition.name]] if condition.played else []
        levels = (level for level in (*own, *self.levels.values()) if level.name == row["level"])
        return next((level for level in levels if is_key_of(row["layout"], level)), None)

    def _write(self, attempt: Attempt, **columns: str | float | None) -> None:
        """This also marks the person as active, so that they keep their places."""
        with self._store.transaction() as db:
            changes = ", ".join(f"{name} = ?" for name in columns)
            db.execute(f"UPDATE plays SET {changes} WHERE ticket = ?", [*columns.values(), attempt.key])
            db.execute(
                "UPDATE participants SET active = ? WHERE id = (SELECT participant FROM plays WHERE ticket = ?)",
                [self._now(), attempt.key],
            )


def _round(db: Connection, ticket: str) -> Row | None:
    query = "SELECT * FROM plays JOIN participants ON participants.id = participant WHERE ticket = ?"
    row: Row | None = db.execute(query, [ticket]).fetchone()
    return row


def _ended(rounds: list[Row]) -> dict[int, str]:
    return {row["trial"]: row["level"] for row in rounds if row["log"]}


def _rounds(db: Connection, participant: int) -> list[Row]:
    return db.execute("SELECT * FROM plays WHERE participant = ? ORDER BY trial", [participant]).fetchall()
