"""Where a person's runs are kept."""

import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import platformdirs

from evenhand.playing.sameness import key_of
from levels.level import Level
from levels.userfiles.errors import InputError
from levels.userfiles.reading import folded
from levels.userfiles.writing import check_writable, stem_of
from recorder.log import Log, read_log


class Shelf:
    def __init__(self, folder: Path, on_saved: Callable[[Path], object]) -> None:
        check_writable(folder)
        self.folder, self._on_saved = folder, on_saved
        self.saved: list[Path] = []
        self._fallback = _data_folder() / "rescued" / stem_of(folder.absolute().parts[-3:])

    def keep(self, log: Log, path: Path | None = None) -> Path:
        """Under a new name, or that of `path`.

        If the folder has failed since the start, as when a stick is pulled out, it goes to the user's data folder.
        """
        name = log_name(log.player or "", log.level.name)
        try:
            save_for_good(log, path := path or self.folder / name)
        except InputError:
            save_for_good(log, path := self._fallback / name)
        if path not in self.saved:
            self.saved.append(path)
            self._on_saved(path)
        return path

    def attempts(self, player: str, level: Level) -> int:
        """The highest attempt number in the folder. It may be from another machine."""
        own = (log for _, log in self.runs_of(player, level.name) if key_of(log.level) == key_of(level))
        return max((log.attempt or 0 for log in own), default=0)

    def runs_of(self, player: str, level: str = "") -> Iterator[tuple[Path, Log]]:
        """The logs that still have the names that `keep` gave them. A damaged one counts as not played."""
        return _runs_in([self.folder, self._fallback], player, level)


class FirstChoices:
    """Each player's first run on each level with principles, for their portrait.

    A copy of it is kept in the user's data folder, so it is found wherever the game is started.
    """

    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._folder = shelf, _data_folder() / "first-choices"
        self._known: dict[str, dict[str, Log]] = {}

    def of(self, player: str) -> list[Log]:
        return list(self._of(player).values())

    def note(self, log: Log) -> bool:
        """Whether this run is a first choice. Call it before the run is put on the shelf."""
        firsts, key = self._of(log.player or ""), key_of(log.level)
        if not log.level.principles or key in firsts:
            return False
        firsts[key] = log
        with suppress(InputError):  # the run is also saved on the shelf
            log.save(self._folder / log_name(log.player or "", log.level.name))
        return True

    def _of(self, player: str) -> dict[str, Log]:
        """The shelf may have runs from another machine or an earlier release."""
        if folded(player) not in self._known:
            firsts = self._known[folded(player)] = {}
            runs = [*_runs_in([self._folder], player), *self._shelf.runs_of(player)]
            for _, log in sorted(runs, key=lambda run: run[1].attempt or 0):
                if log.level.principles and log.experiment is None:
                    firsts.setdefault(key_of(log.level), log)
        return self._known[folded(player)]


def log_name(player: str, level: str) -> str:
    """A name that no other machine will choose."""
    return f"{_stem(player, level)}-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}.json"


def save_for_good(log: Log, path: Path) -> None:
    """A person's run cannot be made again, so this waits until the disk has it."""
    log.save(path)
    with suppress(OSError), path.open("r+b") as file:  # not every file system can be asked to
        os.fsync(file.fileno())


def _runs_in(folders: Sequence[Path], player: str, level: str = "") -> Iterator[tuple[Path, Log]]:
    start = folded(_stem(player, level) if level else stem_of([player]))
    for path in sorted(path for folder in folders for path in folder.glob("*.json")):
        with suppress(InputError):
            log = read_log(path) if folded(path.name).startswith(start) else None
            if log and folded(log.player or "") == folded(player):
                yield path, log


def _data_folder() -> Path:
    return platformdirs.user_data_path("evenhand", appauthor=False)


def _stem(player: str, level: str) -> str:
    return f"{stem_of([player])}-{stem_of([level])}"
