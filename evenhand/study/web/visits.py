"""A participant's way through the survey. The store knows where each one is, so any request can be repeated."""

import json
import time
from collections.abc import Mapping
from enum import Enum, auto
from sqlite3 import Connection, Row
from typing import NamedTuple

from evenhand.browser.site import new_cookie
from evenhand.study.conditions import Condition
from evenhand.study.folder import Study
from evenhand.study.stages import Stage
from evenhand.study.store import Store
from evenhand.study.web.admission import Admission, Places
from evenhand.study.web.pairing import Pairing
from evenhand.study.web.recruits import Recruit
from evenhand.study.web.rounds import Rounds
from levels.userfiles.errors import InputError

_TRIES = 2  # at the hat check
_JUDGING = (Stage.PAIR, Stage.BETWEEN, Stage.FULL)


class Who(NamedTuple):
    """What a request says of its sender. If it has an ID, that identifies them, whatever the cookie says."""

    cookie: str | None
    recruit: Recruit


class Place(NamedTuple):
    """Where somebody is. Before consent, nothing is stored, and there is no `person`."""

    stage: Stage
    condition: Condition
    person: Row | None = None
    votes: int = 0
    task: Row | None = None
    """The showing of a pair, or the round to play."""
    may_go_on: bool = False
    """Whether there is another pair for a volunteer who has finished."""
    on_hold: bool = False
    """Whether the study is full only until somebody who is under way gives up."""


class Receipt(Enum):
    """What became of a vote, or of a page of answers."""

    SAVED = auto()
    FIRST_STANDS = auto()
    TOO_EARLY = auto()
    UNKNOWN = auto()


class Visits:
    def __init__(self, study: Study, store: Store, *, preview: bool = False) -> None:
        """A preview is never full, and does not wait for the videos."""
        self.study, self.store, self.preview = study, store, preview
        self.pairing, self.rounds = Pairing(study), Rounds(study, store, _now, preview=preview)
        self._admission = Admission(study, self.pairing)
        self.rooms()  # counts the votes, so that the first visitor does not wait for that

    def place(self, who: Who) -> Place:
        """Where this person is. If a pair or a level is due, they are given one."""
        with self.store.transaction() as db:
            if not (person := _find(db, who)):
                if self.preview or self._admission.free_conditions(db, _now()):
                    return Place(Stage.CONSENT, self.study.unconditioned)
                rooms = (self._admission.room(db, name, _now()) for name, c in self.study.conditions.items() if c.open)
                return Place(Stage.FULL, self.study.unconditioned, on_hold=any(room.is_on_hold for room in rooms))
            place = self._place_of(db, person)
            if place.task or place.stage != person["stage"]:
                self._move(db, person, place.stage)
            return place

    def known(self, who: Who) -> Row | None:
        with self.store.transaction(write=False) as db:
            return _find(db, who)

    def join(self, who: Who, condition: str | None = None) -> None:
        """Store somebody who has consented, if there is room. Only the preview names a `condition`."""
        with self.store.transaction() as db:
            if _find(db, who):
                return
            if condition is None:
                condition = self._admission.condition_for_newcomer(db, _now())
            if condition is not None:
                cookie, now = who.cookie, _now()
                if not cookie or _find(db, Who(cookie, Recruit())):  # somebody else has used this browser
                    cookie = new_cookie()
                db.execute(
                    "INSERT INTO participants (cookie, outside_id, parameters, joined, active, stage, condition) "
                    "VALUES (?, ?, ?, ?, ?, ?, ?)",
                    [cookie, who.recruit.id, json.dumps(who.recruit.parameters), now, now, Stage.QUESTIONS, condition],
                )

    def answer(self, who: Who, stage: Stage, answers: Mapping[str, str | int]) -> Receipt:
        """Questions are answered once. A page that was still open in another tab or browser changes nothing."""
        with self.store.transaction() as db:
            if not (person := _find(db, who)):
                return Receipt.UNKNOWN
            stored = json.loads(person["answers"])
            if not self._at(db, who, stage):
                return Receipt.SAVED if answers.items() <= stored.items() else Receipt.FIRST_STANDS
            db.execute(
                "UPDATE participants SET answers = ?, draft = NULL, closed = ? WHERE id = ?",
                [json.dumps(stored | dict(answers)), stage == Stage.CLOSING, person["id"]],
            )
            self._move(db, person, stage.next())
            return Receipt.SAVED

    def keep_draft(self, who: Who, stage: Stage, written: Mapping[str, str]) -> bool:
        """Whether the person is still at these questions."""
        with self.store.transaction() as db:
            if person := self._at(db, who, stage):
                db.execute("UPDATE participants SET draft = ? WHERE id = ?", [json.dumps(written), person["id"]])
            return bool(person)

    def go(self, who: Who, start: Stage, end: Stage) -> None:
        """A step that stores no answer. If the person is not at `start`, their page is old, and nothing changes."""
        with self.store.transaction() as db:
            if person := self._at(db, who, start):
                self._move(db, person, end)

    def go_on(self, who: Who) -> None:
        """A volunteer asks for another pair, perhaps after they had finished."""
        with self.store.transaction() as db:
            person = _find(db, who)
            if person and (person["stage"] == Stage.BETWEEN or self._may_go_on(db, person, person["stage"])):
                self._move(db, person, Stage.PAIR)

    def check(self, who: Who, failed_before: int | None, *, right: bool) -> None:
        """A try at the hat check. `failed_before` comes from the page, so that a double click counts once."""
        with self.store.transaction() as db:
            if (person := self._at(db, who, Stage.CHECK)) and person["failed_checks"] == failed_before:
                if right:
                    self._move(db, person, Stage.CHECK.next())
                else:
                    failed = person["failed_checks"] + 1
                    db.execute("UPDATE participants SET failed_checks = ? WHERE id = ?", [failed, person["id"]])
                    self._move(db, person, Stage.CHECK if failed < _TRIES else Stage.FAILED_CHECK)

    def vote(self, ticket: str, choice: str, comment: str, plays: tuple[int, int], *, again: bool) -> Receipt:
        """A vote counts even after its hold has run out. Only a page that got no reply may change it, with `again`."""
        try:
            with self.store.transaction() as db:
                if not (showing := db.execute("SELECT * FROM showings WHERE ticket = ?", [ticket]).fetchone()):
                    return Receipt.UNKNOWN
                if not showing["choice"]:
                    if not self._was_watched(showing, plays):
                        return Receipt.TOO_EARLY
                    self._take_vote(db, showing)
                elif (showing["choice"], showing["comment"]) == (choice, comment):
                    return Receipt.SAVED
                elif not again:
                    return Receipt.FIRST_STANDS
                db.execute(
                    "UPDATE showings SET choice = ?, comment = ?, left_plays = ?, right_plays = ?, voted = ? "
                    "WHERE id = ?",
                    [choice, comment, *plays, _now(), showing["id"]],
                )
                return Receipt.SAVED
        except InputError:
            self.pairing.recount()
            raise

    def rooms(self) -> dict[str, Places]:
        with self.store.transaction(write=False) as db:
            return {name: self._admission.room(db, name, _now()) for name in self.study.conditions}

    def exclude(self, participant: int, *, excluded: bool) -> None:
        with self.store.transaction() as db:
            db.execute("UPDATE participants SET excluded = ? WHERE id = ?", [excluded, participant])
            self.pairing.recount()

    def delete(self, participant: int) -> None:
        self.store.erase(participant)
        self.pairing.recount()

    def _place_of(self, db: Connection, person: Row) -> Place:
        """Their stage, or the first after it at which something is left for them to do."""
        condition, stage, task = self.study.condition(person["condition"]), Stage(person["stage"]), None
        (votes,) = db.execute("SELECT count(choice) FROM showings WHERE participant = ?", [person["id"]]).fetchone()
        while not task:
            stage = self._offered(person, stage)
            if stage in (Stage.PLAY_BEFORE, Stage.PLAY_AFTER):
                if not (task := self.rounds.due(db, person)):
                    stage = stage.next()
            elif stage in _JUDGING and 0 < self.study.settings.pairs_per_person <= votes:
                stage = Stage.PLAY_AFTER
            elif stage in (Stage.PAIR, Stage.FULL):
                if task := self.pairing.showing_for(db, person, _now()):
                    stage = Stage.PAIR
                elif votes or condition.played:
                    stage = Stage.PLAY_AFTER
                else:
                    room = self._admission.room(db, condition.name, _now())
                    return Place(Stage.FULL, condition, person, on_hold=room.is_on_hold)
            elif stage == Stage.BETWEEN and self.pairing.next_pair(db, person, _now()) is None:
                stage = Stage.PLAY_AFTER
            else:
                break
        return Place(stage, condition, person, votes, task, self._may_go_on(db, person, stage))

    def _offered(self, person: Row, stage: Stage) -> Stage:
        """That stage, or the first after it that the study has for them."""
        settings, condition = self.study.settings, self.study.condition(person["condition"])
        offered = {
            Stage.QUESTIONS: settings.asked("before"),
            Stage.CHECK: settings.hat_check,
            Stage.PLAY_BEFORE: condition.played and condition.play.when == "before",
            Stage.PLAY_AFTER: condition.played,
            Stage.CLOSING: settings.asked("after") and not person["closed"],
        }
        while not offered.get(stage, True):
            stage = stage.next()
        return stage

    def _may_go_on(self, db: Connection, person: Row, stage: Stage) -> bool:
        if stage != Stage.FINISHED or self.study.settings.pairs_per_person:
            return False
        return self.pairing.next_pair(db, person, _now()) is not None

    def _was_watched(self, showing: Row, plays: tuple[int, int]) -> bool:
        videos = [self.study.videos.get(showing[side]) for side in ("left_video", "right_video")]
        seconds = max((video.log.duration for video in videos if video), default=0)
        return self.preview or (min(plays) > 0 and _now() - showing["shown"] >= seconds)

    def _take_vote(self, db: Connection, showing: Row) -> None:
        person = db.execute("SELECT * FROM participants WHERE id = ?", [showing["participant"]]).fetchone()
        if not person["excluded"]:
            self.pairing.add_vote(db, person["condition"], showing)
        if person["stage"] in _JUDGING:
            self._move(db, person, Stage.PAIR if self.study.settings.pairs_per_person else Stage.BETWEEN)

    def _at(self, db: Connection, who: Who, stage: Stage) -> Row | None:
        person = _find(db, who)
        return person if person and self._offered(person, Stage(person["stage"])) == stage else None

    def _move(self, db: Connection, person: Row, stage: Stage) -> None:
        values = [self._offered(person, stage), _now(), person["id"]]
        db.execute("UPDATE participants SET stage = ?, active = ? WHERE id = ?", values)


def _find(db: Connection, who: Who) -> Row | None:
    column, value = ("outside_id", who.recruit.id) if who.recruit.id else ("cookie", who.cookie)
    person: Row | None = db.execute(f"SELECT * FROM participants WHERE {column} = ?", [value]).fetchone()
    return person


def _now() -> float:
    return time.time()
