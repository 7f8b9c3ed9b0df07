"""The study's SQLite database: bringing it up to date, and transactions on it."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from levels.userfiles.databases import connect, how_to_restore, is_damaged, migrate, version_of
from levels.userfiles.errors import InputError
from levels.userfiles.writing import writing

VERSION = 3
_APPLICATION = int.from_bytes(b"EvHd")
_MIGRATIONS = Path(__file__).with_name("migrations")
"""N.sql takes a database from version N - 1 to version N. A released one never changes."""


class Store:
    """Threads take turns on one connection. With one each, SQLite would serve them out of order."""

    def __init__(self, path: Path | None, *, reading: bool = False) -> None:
        """Without a path, the store is in memory. For `reading`, an older file is left as it is."""
        self._path, self._turn = path, threading.Lock()
        self._writers: set[int] = set()
        """The threads that wait for their turn to write."""
        self._commit: Future[None] | None = None
        """The outcome of the transaction that is open."""
        with self._explained():
            self._db = _connect(path, frozen=reading and _is_frozen(path))
        try:
            with self._explained():
                self._bring_up_to_date(reading=reading)
        except InputError:
            self._db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._turn:
            self._settle()
            self._db.close()

    @contextmanager
    def busy(self) -> Iterator[None]:
        """While a server runs, a write-ahead log makes commits cheaper, and lets others read meanwhile.

        Afterwards the database is one plain file again, which can be copied alone, and read in a read-only folder.
        """
        self._pragma("journal_mode = WAL")
        try:
            yield
        finally:
            with suppress(InputError):  # somebody else has it open
                self._pragma("journal_mode = DELETE")

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """When the block ends, what it wrote is on the disk. If it fails, nothing is.

        Waiting for the disk is the slow part. So blocks that queue up share one commit, and all of them wait for it.
        """
        if write:
            self._writers.add(threading.get_ident())
        with self._explained():
            with self._turn:
                self._writers.discard(threading.get_ident())
                is_shared = write or self._commit is not None
                if not self._commit:
                    self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                commit = self._commit = self._commit or Future()
                try:
                    self._db.execute("SAVEPOINT block")
                    yield self._db
                except BaseException:
                    self._undo_block()
                    raise
                finally:
                    if not (is_shared and self._writers and self._db.in_transaction):
                        self._settle()
            commit.result()

    def fact(self, name: str) -> str | None:
        with self.transaction(write=False) as db:
            row = db.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row["value"] if row else None

    def erase(self, participant: int) -> None:
        """They are also erased from the migrations' backups and from the write-ahead log, which keeps deleted rows."""
        self._remove_drafts()
        deletion = "DELETE FROM participants WHERE id = ?"
        with self.transaction() as db:
            for version in range(1, VERSION):
                if (backup := self._backup(version)) and backup.exists():
                    with closing(_connect(backup)) as copy:
                        copy.execute(deletion, [participant])
            db.execute(deletion, [participant])
        self._pragma("wal_checkpoint(TRUNCATE)")

    def _undo_block(self) -> None:
        try:
            self._db.execute("ROLLBACK TO block")
        except sqlite3.DatabaseError:  # such as a full disk, which undoes the other blocks too
            self._db.rollback()

    def _settle(self) -> None:
        """Commit the open transaction, and give the outcome to all the threads that wait for it."""
        commit, self._commit = self._commit, None
        if commit:
            try:
                self._db.execute("COMMIT")
                commit.set_result(None)
            except sqlite3.DatabaseError as error:
                commit.set_exception(error)
                self._db.rollback()

    def _pragma(self, command: str) -> None:
        with self._turn, self._explained():
            self._settle()
            self._db.execute(f"PRAGMA {command}").fetchall()

    def _bring_up_to_date(self, *, reading: bool) -> None:
        marks = "SELECT * FROM pragma_application_id, (SELECT count(*) FROM sqlite_master)"
        application, tables = self._db.execute(marks).fetchone()
        if tables and application != _APPLICATION:
            raise InputError(f"{self._path}: this database is not a study's. Move it out of the folder.")
        version = version_of(self._db, self._path, VERSION)
        if reading and version < VERSION:
            with closing(self._db) as stored:
                self._db = _connect(None)
                stored.backup(self._db)
        elif 0 < version < VERSION and (backup := self._backup(version)):
            self._remove_drafts()
            with writing(backup) as draft, closing(_connect(draft)) as copy:
                self._db.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
        for number in range(version + 1, VERSION + 1):
            script = (_MIGRATIONS / f"{number}.sql").read_text(encoding="utf-8")
            migrate(self._db, number, f"PRAGMA application_id = {_APPLICATION}; {script}")

    def _remove_drafts(self) -> None:
        """A kill during a migration's backup leaves a hidden copy, perhaps with a log of its own."""
        for draft in self._path.parent.glob(".evenhand-*.part*") if self._path else ():
            try:
                draft.unlink(missing_ok=True)
            except OSError as error:
                raise InputError(f"{draft}: cannot remove this unfinished copy: {error.strerror}.") from None

    def _backup(self, version: int) -> Path | None:
        return self._path.with_name(f"{self._path.name}.version-{version}") if self._path else None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            mend = "See that its folder can be written and the disk has room."
            if self._path and is_damaged(error):
                mend = f"It is damaged. {how_to_restore(self._path)}"
            raise InputError(f"{self._path}: cannot use the study's database: {error}. {mend}") from error


def _is_frozen(path: Path | None) -> bool:
    """Whether the file lies alone in a read-only folder. SQLite might fail to make its log there."""
    if path is None or os.access(path.parent, os.W_OK):
        return False
    return not any(path.with_name(path.name + end).exists() for end in ("-wal", "-journal"))


def _connect(path: Path | None, *, frozen: bool = False) -> sqlite3.Connection:
    target = f"{path.absolute().as_uri()}?immutable=1" if path and frozen else path or ":memory:"
    db = connect(target, "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON", timeout=20, uri=frozen)
    db.row_factory = sqlite3.Row
    return db
