import os
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from waiting import eventually

from evenhand import InputError
from evenhand.study import store as stores
from evenhand.study.store import VERSION, Store


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return [*db.iterdump(), db.execute("PRAGMA user_version").fetchone()]


@pytest.fixture
def next_version(monkeypatch):
    """A database of today with one participant, and a function that gives Evenhand one more migration."""
    path = Path("study.sqlite")
    with Store(path) as store, store.transaction() as db:
        db.execute("INSERT INTO participants (cookie, joined, active, stage) VALUES ('forget-me', 0, 0, 'pair')")

    def add(script):
        migrations = Path(shutil.copytree(stores._MIGRATIONS, "migrations"))
        (migrations / f"{VERSION + 1}.sql").write_text(script)
        monkeypatch.setattr(stores, "_MIGRATIONS", migrations)
        monkeypatch.setattr(stores, "VERSION", VERSION + 1)
        return path, Path(f"study.sqlite.version-{VERSION}")

    return add


def test_a_migration_comes_after_a_backup_from_which_people_are_erased_too(next_version):
    path, backup = next_version("ALTER TABLE participants ADD mood TEXT DEFAULT 'fine'")
    before = dump(path)
    with Store(path) as store:
        assert "'fine'" in str(dump(path)) and dump(path)[-1] == (VERSION + 1,) and dump(backup) == before
        store.erase(1)
    assert b"forget-me" not in path.read_bytes() + backup.read_bytes()


def test_a_migration_that_fails_half_way_changes_nothing(next_version):
    path, _ = next_version("DELETE FROM participants; ALTER TABLE nowhere ADD mood TEXT")
    before = dump(path)
    with pytest.raises(InputError, match="no such table"):
        Store(path)
    assert dump(path) == before


def test_reading_migrates_a_copy_in_memory(next_version):
    path, backup = next_version("ALTER TABLE participants ADD mood TEXT DEFAULT 'fine'")
    before = path.read_bytes()
    with Store(path, reading=True) as store, store.transaction(write=False) as db:
        assert db.execute("SELECT mood FROM participants").fetchone()[0] == "fine"
    assert path.read_bytes() == before and not backup.exists()


def test_a_commit_waits_for_the_drive_on_macos_too():
    with Store(Path("study.sqlite")) as store, store.busy(), store.transaction(write=False) as db:
        assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")] == [2, 1]


@pytest.mark.parametrize(
    ("fault", "kept"),
    [
        ("INSERT INTO facts VALUES ('id', 'taken')", ["0", "1", "2", "3"]),
        ("INSERT INTO showings VALUES (1, 't', 99, 'a', 'b', '', '', 0, 0, NULL, '', 0, 0, 0)", []),  # fails to commit
    ],
)
def test_blocks_in_a_queue_share_a_commit_and_each_learns_the_truth(fault, kept):
    path, commits = Path("study.sqlite"), []

    def on_the_disk():
        with closing(sqlite3.connect(path)) as db:
            return [name for (name,) in db.execute("SELECT name FROM facts WHERE value = 'block' ORDER BY name")]

    def write(name):
        with store.transaction() as db:
            db.execute("INSERT INTO facts VALUES (?, 'block')", [name])
            if name == "faulty":
                db.execute("PRAGMA defer_foreign_keys = ON")
                db.execute(fault)
        return name in on_the_disk()

    with Store(path) as store, store.busy(), ThreadPoolExecutor(5) as threads:
        with store.transaction(write=False) as db:
            blocks = {name: threads.submit(write, name) for name in ("0", "1", "faulty", "2", "3")}
            eventually(lambda: len(store._writers) >= len(blocks))
            db.set_trace_callback(lambda statement: commits.append(statement == "COMMIT"))
        assert [name for name, block in blocks.items() if not block.exception() and block.result()] == kept
        assert all(isinstance(block.exception(), InputError) for name, block in blocks.items() if name not in kept)
        assert on_the_disk() == kept and sum(commits) == 2  # the reader's, and one for all five
        assert write("later")


def test_a_copy_made_while_it_was_served_is_read_in_a_read_only_folder(monkeypatch):
    with Store(Path("study.sqlite")) as store, store.busy():
        token, copy = store.fact("token"), Path("cop?y #1/study.sqlite" if os.name == "posix" else "copy/study.sqlite")
        copy.parent.mkdir()
        shutil.copy("study.sqlite", copy)
    monkeypatch.setattr(os, "access", lambda *_: False)  # the tests may run as root, who can write anywhere
    with Store(copy, reading=True) as store:
        assert store.fact("token") == token and list(copy.parent.iterdir()) == [copy]


@pytest.mark.parametrize("deleted_first", [True, False])
def test_the_hidden_copy_that_a_kill_during_the_backup_leaves_is_removed(next_version, deleted_first):
    path = Path("study.sqlite")
    for end in ("", "-journal"):
        shutil.copy(path, f".evenhand-0123456789ab.part{end}")
    if not deleted_first:
        next_version("ALTER TABLE participants ADD mood TEXT")
    with Store(path) as store:
        assert deleted_first or not list(Path().glob(".*"))
        store.erase(1)
    assert not any(b"forget-me" in file.read_bytes() for file in Path().iterdir() if file.is_file())


def test_the_steps_in_the_message_restore_a_backup_after_a_crash_and_keep_the_newest_data():
    def people(path):
        with Store(path) as store, store.transaction(write=False) as db:
            assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
            return db.execute("SELECT count(*) FROM participants").fetchone()[0]

    Path("live").mkdir()
    with Store(Path("live/study.sqlite")) as store, store.busy():
        for first, last in ((0, 100), (100, 700), (700, 720)):
            with store.transaction() as db:
                rows = ([f"{number:0200}"] for number in range(first, last))
                db.executemany("INSERT INTO participants (cookie, joined, active, stage) VALUES (?, 0, 0, '')", rows)
            with closing(sqlite3.connect("live/study.sqlite")) as db, closing(sqlite3.connect("copy.sqlite")) as copy:
                if last == 100:
                    db.backup(copy)
                if last == 700:
                    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        crashed, ruined = (Path(shutil.copytree("live", name)) for name in ("crashed", "ruined"))

    shutil.copy("copy.sqlite", ruined / "study.sqlite")  # beside the old log
    with pytest.raises(InputError, match="Do not copy a backup over this file") as refusal:
        people(ruined / "study.sqlite")

    Path("aside").mkdir()
    for name in set(re.findall(r"study\.sqlite[\w-]*", str(refusal.value))):
        if (crashed / name).exists():
            (crashed / name).rename(Path("aside", name))
    shutil.copy("copy.sqlite", crashed / "study.sqlite")
    assert (people(crashed / "study.sqlite"), people(Path("aside/study.sqlite"))) == (100, 720)
