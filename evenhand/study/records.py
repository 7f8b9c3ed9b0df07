"""What a study has gathered, for the analysis. Reading it is safe while the survey runs."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal

from evenhand.study.folder import DATABASE, Study
from evenhand.study.origins import read_origins
from evenhand.study.stages import EXITS
from evenhand.study.store import Store
from recorder.log import Log, parse_log

Choice = Literal["left", "right", "both-fair", "both-unfair"]


@dataclass(frozen=True)
class Vote:
    """`left` and `right` are the videos' ids as they were shown. A simulated vote has no comment and no times."""

    participant: str
    level: str
    left: str
    right: str
    choice: Choice
    comment: str = ""
    time: str | None = None
    """When it was cast: ISO 8601, in UTC."""
    seconds: float | None = None
    """From first showing the pair to the vote."""
    left_plays: int | None = None
    """How often that video was played to its end."""
    right_plays: int | None = None
    excluded: bool = False
    replaced: tuple[str, ...] = ()
    """Those of its two videos that have changed since."""
    condition: str = ""
    """Empty if the study had no conditions when this person came."""


@dataclass(frozen=True)
class Participant:
    id: str
    status: Literal["started", "finished", "failed-check", "full"]
    excluded: bool
    votes: int
    joined: str
    parameters: Mapping[str, str]
    """What was kept from their link, by its name in lower case."""
    answers: Mapping[str, str | int]
    """By the question's name, the closing ones too. A rating is a number. A skipped question has no entry."""
    condition: str = ""
    runs: int = 0
    """The levels played to their end, without the practice."""
    empty_runs: int = 0
    """Those in which they delivered nothing."""
    outside_id: str | None = None
    """The value of the first of `id_parameters`, if their link had it."""


@dataclass(frozen=True)
class PlayedRun:
    participant: str
    condition: str
    trial: int
    """From 1."""
    log: Log
    """Its `player` is the participant, and its `answer` their reason, if they gave one."""
    time: str
    """When it ended: ISO 8601, in UTC."""


@dataclass(frozen=True)
class Reason:
    participant: str
    level: str
    text: str


@dataclass(frozen=True)
class Simulation:
    about: Mapping[str, Any]
    """How the votes were made, as anything that JSON holds."""
    votes: Sequence[Vote]


def read_votes(study: Study, *, excluded: bool = False) -> list[Vote]:
    """The real votes on the videos that study.toml lists, oldest first. `excluded` adds those of excluded people."""
    with _store_of(study) as store, store.transaction(write=False) as db:
        rows = db.execute(
            "SELECT showings.*, excluded, condition FROM showings JOIN participants ON participants.id = participant "
            "WHERE choice IS NOT NULL AND excluded <= ? ORDER BY voted, showings.id",
            [excluded],
        ).fetchall()
    now = {video.id: video.fingerprint() for video in study.videos.values()}
    origins = read_origins(study.folder)

    def changed(video: str, then: str) -> bool:
        return (seen := now[video]) is not None and origins.get(seen, seen) != origins.get(then, then)

    return [
        Vote(
            participant=f"p{row['participant']}",
            level=study.videos[row["left_video"]].level,
            left=row["left_video"],
            right=row["right_video"],
            choice=row["choice"],
            comment=row["comment"],
            time=_moment(row["voted"]),
            seconds=round(row["voted"] - row["shown"], 3),
            left_plays=row["left_plays"],
            right_plays=row["right_plays"],
            excluded=bool(row["excluded"]),
            replaced=tuple(
                row[f"{side}_video"]
                for side in ("left", "right")
                if changed(row[f"{side}_video"], row[f"{side}_fingerprint"])
            ),
            condition=row["condition"],
        )
        for row in rows
        if row["left_video"] in now and row["right_video"] in now
    ]


def read_participants(study: Study) -> list[Participant]:
    """Everybody who consented and was not deleted, in order of arrival. Excluded people are there, and marked."""
    with _store_of(study) as store, store.transaction(write=False) as db:
        rows = db.execute(
            "SELECT *, (SELECT count(choice) FROM showings WHERE participant = participants.id) AS votes, "
            "(SELECT count(log) FROM plays WHERE participant = participants.id AND trial > 0) AS runs, "
            "(SELECT count(log) FROM plays WHERE participant = participants.id AND trial > 0 "
            "AND NOT json_array_length(log, '$.deliveries')) AS empty_runs "
            "FROM participants ORDER BY id"
        ).fetchall()
    return [
        Participant(
            id=f"p{row['id']}",
            status=row["stage"] if row["stage"] in EXITS else "started",
            excluded=bool(row["excluded"]),
            votes=row["votes"],
            joined=_moment(row["joined"]),
            parameters={name.lower(): value for name, value in json.loads(row["parameters"]).items()},
            answers=json.loads(row["answers"]),
            condition=row["condition"],
            runs=row["runs"],
            empty_runs=row["empty_runs"],
            outside_id=row["outside_id"],
        )
        for row in rows
    ]


def read_runs(study: Study) -> list[PlayedRun]:
    """The runs that participants played to their end, person after person. Without practice and excluded people."""
    with _store_of(study) as store, store.transaction(write=False) as db:
        rows = db.execute(
            "SELECT participant, condition, trial, log, reason, ended "
            "FROM plays JOIN participants ON participants.id = participant "
            "WHERE log IS NOT NULL AND NOT excluded AND trial > 0 ORDER BY participant, trial"
        ).fetchall()
    # An equal level may have been given a title or principles since.
    levels = {level: level for each in (study.unconditioned, *study.conditions.values()) for level in each.played}
    logs = (parse_log(row["log"]) for row in rows)
    return [
        PlayedRun(
            participant=f"p{row['participant']}",
            condition=row["condition"],
            trial=row["trial"],
            log=replace(log, level=levels.get(log.level, log.level), answer=row["reason"] or None),
            time=_moment(row["ended"]),
        )
        for row, log in zip(rows, logs, strict=True)
    ]


def read_reasons(study: Study, most: int) -> list[Reason]:
    """The latest that players gave, without reading their logs."""
    with _store_of(study) as store, store.transaction(write=False) as db:
        rows = db.execute(
            "SELECT 'p' || participant, level, reason FROM plays JOIN participants ON participants.id = participant "
            "WHERE reason != '' AND NOT excluded ORDER BY ended DESC LIMIT ?",
            [most],
        )
        return [Reason(*row) for row in rows]


def replaced_videos(votes: Iterable[Vote]) -> dict[str, int]:
    """The videos whose file or log has changed since votes were cast on them, each with the number of those votes."""
    return dict(Counter(video for vote in votes for video in vote.replaced))


def save_simulation(study: Study, simulation: Simulation) -> None:
    """It takes the place of an earlier simulation. Real votes are in another table, and are not touched."""
    rows = [(vote.participant, vote.left, vote.right, vote.choice, vote.condition) for vote in simulation.votes]
    with Store(study.folder / DATABASE) as store, store.transaction() as db:
        db.execute("DELETE FROM simulated_votes")
        db.executemany("INSERT INTO simulated_votes VALUES (?, ?, ?, ?, ?)", rows)
        db.execute("REPLACE INTO facts VALUES ('simulation', ?)", [json.dumps(dict(simulation.about))])


def read_simulation(study: Study) -> Simulation | None:
    with _store_of(study) as store, store.transaction(write=False) as db:
        about = db.execute("SELECT value FROM facts WHERE name = 'simulation'").fetchone()
        rows = db.execute("SELECT * FROM simulated_votes ORDER BY rowid").fetchall()
    votes = [
        Vote(participant, study.videos[left].level, left, right, choice, condition=condition)
        for participant, left, right, choice, condition in rows
        if left in study.videos and right in study.videos
    ]
    return Simulation(json.loads(about["value"]), votes) if about else None


def _store_of(study: Study) -> Store:
    """A study that was never served has no database, and reading it makes none."""
    path = study.folder / DATABASE
    return Store(path if path.exists() else None, reading=True)


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
