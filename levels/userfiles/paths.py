"""Arguments that may be one thing or many, a file or a folder."""

import os
from collections.abc import Iterable
from pathlib import Path
from types import MethodType
from typing import Any, TypeAlias

from levels.userfiles.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


def listed(given: object) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def is_same(one: object, other: object) -> bool:
    """Objects that users pass are compared by identity, since their `==` may give an array, or fail."""
    if isinstance(one, str | os.PathLike) and isinstance(other, str | os.PathLike):
        return os.fspath(one) == os.fspath(other)
    return one is other or (isinstance(one, MethodType) and one == other)


def files_under(folder: Path, *suffixes: str) -> list[Path]:
    """The files at any depth that have one of these suffixes, sorted. A linked folder is read once.

    It leaves out what nobody means to hand in: hidden files, virtual environments, and what macOS adds to a zip.
    """
    found: list[Path] = []
    seen: set[Path] = set()
    for place, folders, files in os.walk(folder, followlinks=True):
        if Path(place).resolve() in seen or ("pyvenv.cfg" in files and seen):
            folders.clear()
            continue
        seen.add(Path(place).resolve())
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        found += (Path(place, name) for name in files if not name.startswith("."))
    return sorted(path for path in found if path.suffix.lower() in suffixes)


def expanded(given: Iterable[Any], suffix: str) -> list[Any]:
    """Replace each folder by the files under it that have this suffix."""
    things: list[Any] = []
    for thing in given:
        if isinstance(thing, str | os.PathLike) and os.path.isdir(thing):  # noqa: PTH112 (is_dir raises on a long name)
            if not (found := files_under(Path(thing), suffix)):
                raise InputError(f"{Path(thing)}: there is no {suffix} file in this folder.")
            things += found
        else:
            things.append(thing)
    return things
