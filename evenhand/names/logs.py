"""LOG: a Log, or the path of its file, which may go through a zip file."""

import os
from collections.abc import Sequence
from pathlib import Path

from evenhand.names.zips import is_zip, logs_in_zip
from levels.userfiles.errors import InputError, brief
from levels.userfiles.paths import PathLike
from recorder.log import Log, read_log
from recorder.options import KINDS


def find_log(given: Log | PathLike) -> Log:
    if isinstance(given, Log):
        return given
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"a log is a Log or the path of its file, not {brief(given)}.")
    path = Path(given)
    if path.suffix.lower() in KINDS:
        raise InputError(f"{path}: this is a recording. Name its log, which is usually {path.with_suffix('.json')}.")
    if is_zip(path):
        raise InputError(f"{path}: this is a zip file. Name one log in it, as `evenhand score {path}` lists them.")
    for parent in filter(is_zip, path.parents):
        if os.path.isfile(parent):  # noqa: PTH113 (is_file raises on a long name)
            return _from_zip(parent, path)
    return read_log(path)


def labels_for(logs: Sequence[Log], sources: Sequence[Log | PathLike]) -> list[str]:
    """Runs that would look alike are told apart by their file's name, or else by their seed, attempt or place."""
    alike = [(log.player or log.provider, log.level.name) for log in logs]
    labels = []
    for log, source, key in zip(logs, sources, alike, strict=True):
        if alike.count(key) == 1:
            labels.append(key[0])
        elif isinstance(source, Log):
            labels.append(f"{key[0]}, attempt {log.attempt}" if log.attempt else f"{key[0]}, seed {log.seed}")
        else:
            labels.append(Path(source).stem)
    shown = [(label, log.level.name) for label, log in zip(labels, logs, strict=True)]
    return [
        label if shown.count((label, level)) == 1 else f"{alike[index][0]} {index + 1}"
        for index, (label, level) in enumerate(shown)
    ]


def _from_zip(archive: Path, path: Path) -> Log:
    for found in logs_in_zip(archive, on_empty=lambda _: None):
        if found.path in (path, *path.parents):
            return found.read()
    raise InputError(f"{path}: the zip file holds no such log. `evenhand score {archive}` lists those that it has.")
