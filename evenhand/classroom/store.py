"""What a class must remember across a restart, besides its logs: who is who, and how far each has come."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from levels.userfiles.databases import connect, how_to_restore, is_damaged, migrate, version_of
from levels.userfiles.errors import InputError

DATABASE = ".class.sqlite"  # hidden, so that the folder shows only logs
VERSION = 1
_CODE_LETTERS = "BCDFGHJKMNPQRTVWXZ234679"  # no two look alike, and they spell no word
_SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE players (
    id INTEGER PRIMARY KEY, cookie TEXT NOT NULL UNIQUE, name TEXT NOT NULL, current INTEGER, removed INTEGER NOT NULL
);
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY, player INTEGER NOT NULL, level TEXT NOT NULL, attempt INTEGER NOT NULL,
    experiment TEXT, trial INTEGER, file TEXT NOT NULL, stage TEXT NOT NULL, moves TEXT NOT NULL
);
"""


@dataclass(frozen=True)
class Player:
    id: int
    cookie: str
    name: str
    """No other player in the folder has this name."""
    current: int | None = None
    """The id of the round that their page shows."""
    removed: bool = False

    @property
    def code(self) -> str:
        """With it they carry on in another browser. It follows from the cookie, so it is as secret as that."""
        letters = "".join(
            _CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in sha256(self.cookie.encode()).digest()[:8]
        )
        return f"{letters[:4]}-{letters[4:]}"


@dataclass(frozen=True)
class Round:
    """One attempt at one level."""

    id: int
    player: int
    level: str
    """The level's key, which changes if the level does."""
    attempt: int
    experiment: str | None
    trial: int | None
    file: str
    """The name of its log. That is chosen at the start, so that saving it again after a crash makes no second file."""
    stage: Literal["playing", "asking", "done"] = "playing"
    moves: str = ""


class Store:
    """For one thread at a time. While it is open, no other process can open it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / DATABASE
        with self._explained():
            folder.mkdir(parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(0o600)  # it holds the teacher's secret
            self._db = connect(self._path, "locking_mode = EXCLUSIVE", timeout=1)
        try:
            with self._explained():
                self._prepare()
        except InputError:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def facts(self) -> dict[str, str]:
        return dict(self._rows("facts"))

    def players(self) -> list[Player]:
        return [Player(*row) for row in self._rows("players")]

    def rounds(self) -> list[Round]:
        return [Round(*row) for row in self._rows("rounds")]

    def put_fact(self, name: str, value: str) -> None:
        with self._explained():
            self._db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))

    def put(self, record: Player | Round) -> None:
        table, values = "players" if isinstance(record, Player) else "rounds", astuple(record)
        with self._explained():
            self._db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})", values)

    def _rows(self, table: str) -> list[Any]:
        with self._explained():
            return self._db.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall()

    def _prepare(self) -> None:
        version = version_of(self._db, self._path, VERSION)
        # A move does not wait for the disk. It survives a killed server, and only a power cut can lose the last few.
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; COMMIT")
        if not version:
            migrate(self._db, VERSION, _SCHEMA)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise InputError(
                    f"{self._path.parent}: a class is already running in this folder. Stop it, or name another with -o."
                ) from None
            mend = "See that the disk has room."
            if is_damaged(error):
                mend = (
                    f"It is damaged. {how_to_restore(self._path)} Without a backup, just move them: the logs stay, "
                    "and the players join again."
                )
            raise InputError(f"{self._path}: cannot use the class's file: {error}. {mend}") from None
