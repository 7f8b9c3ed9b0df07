"""The strategies of a comparison: those that are named, and those in folders."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from evenhand.names.entrants import each_once, names_apart
from evenhand.names.strategies import StrategyLike, find_provider
from evenhand.provider import Provider
from evenhand.usercode.source import read_source
from game.strategies import SIMPLE
from levels.userfiles.errors import InputError, brief
from levels.userfiles.paths import files_under
from levels.userfiles.reading import tidy
from recorder.log import HUMAN

_LONGEST_LABEL = 200
_HEADER_WITHIN = 10_000  # bytes


class _Entry(NamedTuple):
    given: StrategyLike
    name: str
    found: Provider | InputError


@dataclass
class Field:
    given: list[StrategyLike] = field(default_factory=list)
    """What was typed or passed for each provider, with a folder's files in its place."""
    providers: list[Provider] = field(default_factory=list)
    unloaded: dict[str, str] = field(default_factory=dict)
    """By name, why a file in a folder does not load."""
    skipped: list[str] = field(default_factory=list)
    """Files in folders that hold no strategy."""
    unentered: list[str] = field(default_factory=list)
    """The folders, directly inside a given one, that hold only skipped files. Each may be a student's."""


def field_of(strategies: Sequence[StrategyLike], labels: Sequence[str]) -> Field:
    """Each strategy has a name of its own. A folder's label stands before the names of its files."""
    labels = _checked(labels, len(strategies))
    whole, entries = Field(), list[_Entry]()
    named = {Path(one).resolve() for one in strategies if isinstance(one, str | os.PathLike) and os.path.isfile(one)}  # noqa: PTH113
    for number, given in enumerate(strategies if labels else each_once(strategies)):
        if folder := _folder(given):
            for entry in _entries_in(folder, whole):
                if labels:
                    entries.append(entry._replace(name=f"{labels[number]}/{entry.name}"))
                elif (path := Path(str(entry.given)).resolve()) not in named:
                    named.add(path)
                    entries.append(entry)
        else:
            provider = find_provider(given, seeded=True)
            entries.append(_Entry(given, labels[number] if labels else provider.name, provider))
    names = names_apart([entry.given for entry in entries], [entry.name for entry in entries])
    for (given, _, found), name in zip(entries, names, strict=True):
        if isinstance(found, InputError):
            whole.unloaded[name] = str(found)
        else:
            whole.given.append(given)
            whole.providers.append(replace(found, name=name))
    return whole


def _checked(labels: Sequence[str], count: int) -> list[str]:
    if labels and len(labels) != count:
        raise InputError(f"there are {len(labels)} labels for {count} strategies. Give one for each, in their order.")
    for label in labels:
        if not (isinstance(label, str) and 0 < len(tidy(label)) <= _LONGEST_LABEL and tidy(label).isprintable()):
            raise InputError(f"a label is text of 1 to {_LONGEST_LABEL} printable characters, not {brief(label)}.")
        if tidy(label) == HUMAN:
            raise InputError(f"the label {HUMAN!r} marks a person's run. Choose another.")
    if twice := [label for label, times in Counter(map(tidy, labels)).items() if times > 1]:
        raise InputError(f"two strategies have the label {twice[0]!r}. Give each its own.")
    return list(map(tidy, labels))


def _folder(given: object) -> Path | None:
    """A built-in name wins over a folder of that name, which is then written ./random."""
    if not isinstance(given, str | os.PathLike) or given in SIMPLE:
        return None
    return Path(given) if os.path.isdir(given) else None  # noqa: PTH112 (is_dir raises on a long name)


def _entries_in(folder: Path, whole: Field) -> list[_Entry]:
    entries, skipped = [], []
    files = files_under(folder, ".py", ".csv", ".tsv", ".ipynb", ".zip")
    for path in sorted(files, key=lambda path: path.parent):  # a folder's own files come before those below it
        name = tidy(path.relative_to(folder).as_posix()).encode(errors="replace").decode()
        try:
            if _holds_a_strategy(path):
                entries.append(_Entry(str(path), name, find_provider(path)))
            else:
                skipped.append(path)
        except InputError as error:
            entries.append(_Entry(str(path), name, error))
    if not entries:
        raise InputError(f"{folder}: this folder has no Python file with a function `strategy`, and no plan (.csv).")
    entered = {Path(str(entry.given)).relative_to(folder).parts[0] for entry in entries}
    places = [path.relative_to(folder).parts for path in skipped]
    whole.skipped += map(str, skipped)
    whole.unentered += dict.fromkeys(str(folder / top) for top, *below in places if below and top not in entered)
    return entries


def _holds_a_strategy(path: Path) -> bool:
    """A file is not run to find out, since it may be a script that trains a model for hours."""
    if path.suffix.lower() == ".py":
        return read_source(path).defines("strategy")
    if path.suffix.lower() not in (".csv", ".tsv"):
        return False
    try:
        find_provider(path)
    except InputError:  # a plan that is damaged, or some other table
        with path.open("rb") as file:
            start = file.read(_HEADER_WITHIN).replace(b"\0", b"").lower()
        words = [set(re.findall(rb"\w+", line)) for line in start.splitlines()]
        return any({b"resource", b"receiver"} <= line for line in words)
    return True
