"""Finding the logs in what a class hands in: files, folders and zip files."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from evenhand.names.logs import find_log
from evenhand.names.zips import Found, is_zip, logs_in_zip
from levels.userfiles.errors import InputError
from levels.userfiles.paths import PathLike
from recorder.log import Log

_OTHER_ARCHIVES = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz")


def logs_among(given: Iterable[Log | PathLike], on_warning: Callable[[str], object]) -> Iterator[Found]:
    """Read each before asking for the next. `on_warning` is told of what may be somebody's hand-in but gave no log."""
    for one in given:
        if not isinstance(one, str | os.PathLike):
            yield Found(None, partial(find_log, one))
            continue
        warnings: list[str] = []
        empty = True
        for found in _under(Path(one), warnings):
            empty = False
            yield found
        if empty:
            yield Found(Path(one), partial(_refuse_empty, Path(one)))
        for warning in warnings:
            on_warning(warning)


def _under(path: Path, warnings: list[str]) -> Iterator[Found]:
    def on_empty(place: Path) -> None:
        if place != path:
            warnings.append(f"{place} holds no log.")

    is_folder = os.path.isdir(path)  # noqa: PTH112 (is_dir raises on a long name)
    for file in _files_in(path, warnings) if is_folder else [path]:
        if is_zip(file):
            yield from logs_in_zip(file, on_empty)
        else:
            yield Found(file, partial(find_log, file))


def _files_in(folder: Path, warnings: list[str]) -> list[Path]:
    """The logs and zip files at any depth. Hidden files are left out, and so is the folder that macOS adds to a zip."""
    files = []
    for child in sorted(folder.iterdir()) if os.access(folder, os.R_OK) else ():
        if child.name.startswith(".") or child.name == "__MACOSX":
            continue
        under = [
            path
            for path in (child, *sorted(child.rglob("*")))
            if not any(part.startswith(".") for part in path.relative_to(folder).parts) and not path.is_dir()
        ]
        wanted = [path for path in under if path.suffix.lower() in (".json", ".zip")]
        packed = [path for path in under if path.suffix.lower() in _OTHER_ARCHIVES]
        warnings += [f"{path} is not read, because it is no zip file. Unpack it first." for path in packed]
        if child.is_dir() and not wanted and not packed:
            warnings.append(f"{child} holds no log.")
        files += wanted
    return files


def _refuse_empty(path: Path) -> Log:
    raise InputError(f"{path}: there is no .json file in this {'zip file' if is_zip(path) else 'folder'}.")
