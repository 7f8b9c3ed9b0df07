"""Finding the logs in what a class hands in: files, folders and zip files."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from evenhand.names.logs import find_log
from evenhand.names.zips import Found, is_zip, logs_in_zip
from levels.userfiles.errors import InputError
from levels.userfiles.paths import PathLike, files_under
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
    """The logs and zip files at any depth. Each folder directly inside may be a student's."""
    files = files_under(folder, ".json", ".zip", *_OTHER_ARCHIVES)
    packed = [path for path in files if path.suffix.lower() in _OTHER_ARCHIVES]
    warnings += [f"{path} is not read, because it is no zip file. Unpack it first." for path in packed]
    handed_in = {"__MACOSX", *(path.relative_to(folder).parts[0] for path in files)}
    empty = [child for child in sorted(folder.glob("[!.]*/")) if child.name not in handed_in]
    warnings += [f"{child} holds no log." for child in empty]
    return [path for path in files if path not in packed]


def _refuse_empty(path: Path) -> Log:
    raise InputError(f"{path}: there is no .json file in this {'zip file' if is_zip(path) else 'folder'}.")
