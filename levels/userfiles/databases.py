"""The SQLite databases of a class and a study: opening them, their versions, and restoring a copy."""

import secrets
import sqlite3
from pathlib import Path

from levels.userfiles.errors import InputError


def connect(target: Path | str, *pragmas: str, timeout: float, uri: bool = False) -> sqlite3.Connection:
    """Any thread may use the connection, one at a time. It begins no transaction by itself."""
    db = sqlite3.connect(target, timeout=timeout, isolation_level=None, check_same_thread=False, uri=uri)
    try:
        # On macOS, only fullfsync makes the drive write out its own cache.
        for pragma in (*pragmas, "fullfsync = ON"):
            db.execute(f"PRAGMA {pragma}")
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db


def version_of(db: sqlite3.Connection, path: Path | None, newest: int) -> int:
    """An empty database has version 0. One that is newer than `newest` is refused."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > newest:
        raise InputError(f"{path}: this has schema version {version}. Upgrade Evenhand to read it.")
    return version


def is_damaged(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def how_to_restore(path: Path) -> str:
    """SQLite would apply the old file's log to a copy that is simply put in its place, and so ruin both."""
    name = path.name
    return (
        f"Do not copy a backup over this file. Stop Evenhand. Move {name} into a new folder, together with {name}-wal, "
        f"{name}-shm and {name}-journal if they are there. Keep them: they hold the newest data. Only then copy your "
        f"backup to {name}."
    )


def migrate(db: sqlite3.Connection, version: int, script: str) -> None:
    """Run the script that leads to this version, in one transaction.

    The first script must make the table `facts`. It gets a `token` for the secret page, and an `id` to name cookies.
    """
    with db:
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {version}")
        if version == 1:
            facts = {"token": secrets.token_hex(16), "id": secrets.token_hex(4)}
            db.executemany("INSERT INTO facts VALUES (?, ?)", facts.items())
