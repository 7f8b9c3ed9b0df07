"""RUNS: from logs, folders, zip files and tables of choices to the entries that count."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias, get_args

from evenhand.choices import players
from evenhand.choices.anonymity import without_names
from evenhand.choices.entries import Entry, entry_of
from evenhand.choices.hand_ins import logs_among
from evenhand.choices.players import Attempt
from evenhand.choices.table import ChoicesTable, spellings
from evenhand.names.levels import find_level
from evenhand.names.metrics import MetricLike, find_metric, scores_with
from evenhand.names.zips import Found
from evenhand.preferences.sheets import TableLike, unless_na
from evenhand.tables import Row
from game.allocation import Allocation
from game.scores import Score
from game.scores.record import obstacles
from levels.level import Level
from levels.userfiles.errors import InputError, brief, suggest
from levels.userfiles.paths import PathLike, listed
from levels.userfiles.reading import folded, tidy
from levels.userfiles.wording import counted
from recorder.log import Log

Runs: TypeAlias = Log | TableLike | Iterable[Log | TableLike]
Levels: TypeAlias = Level | PathLike | Iterable[Level | PathLike] | None
Principles: TypeAlias = Mapping[str, MetricLike] | str | Iterable[str]

_TABLES = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods")
_KEYS = ("level", "provider", "experiment", "cues")
_WITH_NAMES = "Leave out --anonymous to see which, and why."


@dataclass
class Gathered:
    entries: list[Entry] = field(default_factory=list)
    by: str | None = None
    """The column of the conditions, as its table writes it."""
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def gather(
    runs: Runs,
    *,
    level: Levels,
    by: str | None,
    attempt: Attempt,
    on_error: Callable[[InputError], object] | None,
    further: Sequence[Score] = (),
    details: Callable[[Log], Sequence[Row]] = lambda log: (),
    anonymous: bool = False,
) -> Gathered:
    if attempt not in get_args(Attempt):
        raise InputError(f"attempt should be 'first', 'last' or 'all', not {brief(attempt)}.")
    wanted, found = _wanted(level), Gathered()
    given = {one: one for one in wanted.values() if one and one.principles}
    levels: dict[object, Level] = {}

    def read(source: Found) -> Entry:
        log, path = source.read(), source.path
        try:
            entry = entry_of(log, scores_with(log, further), path=str(path) if path else None)
        except InputError as error:
            raise InputError(f"{path}: {error}" if path else str(error)) from error.__cause__
        shared = given.get(log.level) or levels.setdefault((log.level, log.level.principles), log.level)
        return replace(
            entry,
            allocation=Allocation(shared, entry.allocation.owners),
            folder=path.absolute().parent.parts if path else (),
            zipped=source.zipped,
            details=details(log),
        )

    def fail(error: InputError) -> None:
        # Only the message is kept: an error would hold on to the text of its file.
        found.failures.append(f"a log cannot be read or scored. {_WITH_NAMES}" if anonymous else str(error))
        if on_error is None:
            raise InputError(found.failures[-1]) from (None if anonymous else error.__cause__)
        on_error(InputError(found.failures[-1]))

    logs, rows, notes = list[Entry](), list[Entry](), list[str]()
    for one in _sources(runs):
        if _is_table(one):
            table = ChoicesTable(one, wanted)
            rows += table.entries(read, fail)
            notes += table.warnings
            continue
        for source in logs_among([one], found.warnings.append):
            try:
                logs.append(read(source))
            except InputError as error:
                fail(error)
    entries = _on_levels([*players.told_apart(logs), *rows], wanted)
    if anonymous:
        entries = without_names([_with_only(by, entry) for entry in entries])
        found.failures = [f"{len(found.failures)} of the logs could not be read or scored."] if found.failures else []
        found.warnings = [f"{counted(len(found.warnings), 'hand-in')} gave no log. {_WITH_NAMES}"] * bool(
            found.warnings
        )
    found.warnings += notes
    found.entries = _in_conditions(entries, by, found)
    _keep_attempts(found, attempt)
    found.warnings += obstacles(further, dict.fromkeys(entry.level for entry in found.entries))
    return found


def counting(found: Gathered) -> tuple[list[Entry], list[str]]:
    """For counts and reports, which leave out copies and practice runs. With a note if there are practice runs."""
    entries = players.once_each(found.entries)
    real = [entry for entry in entries if entry.trial != 0] or entries
    practice = len(entries) - len(real)
    return real, [f"{counted(practice, 'practice run')} left out."] if practice else []


def find_principles(given: Principles) -> dict[str, Score]:
    pairs: list[tuple[Any, Any]] = list(given.items()) if isinstance(given, Mapping) else []
    for text in () if isinstance(given, Mapping) else listed(given):
        name, _, metric = str(text).rpartition("=")
        if not name.strip() or not metric.strip():
            raise InputError(f'a principle is NAME=METRIC, such as "Help the worst-off=leximin", not {brief(text)}.')
        pairs.append((name, metric.strip()))
    found: dict[str, Score] = {}
    for name, metric in pairs:
        if not (name := tidy(str(name))) or "|" in name or name in found:
            raise InputError(f"each principle needs a name of its own, without a |. Rename {brief(name)}.")
        found[name] = find_metric(metric, leximin=True)
    return found


def _sources(runs: Runs) -> list[Any]:
    """A DataFrame and a list of dicts are one table each."""
    if hasattr(runs, "columns") or isinstance(runs, Mapping):
        return [runs]
    sources = listed(runs)
    return [sources] if sources and all(isinstance(one, Mapping) for one in sources) else sources


def _is_table(given: object) -> bool:
    if isinstance(given, str | os.PathLike):
        if Path(given).suffix.lower() not in _TABLES or os.path.isdir(given):  # noqa: PTH112 (is_dir raises on a long name)
            return False
        with suppress(OSError), Path(given).open("rb") as file:  # a log may be saved under any name
            return f'"{Log.format}"'.encode() not in file.read(100)
        return True
    return hasattr(given, "columns") or isinstance(given, list | Mapping)


def _wanted(given: Levels) -> dict[str, Level | None]:
    """By name. A log holds its level, so to choose among logs a level's name is enough."""
    wanted: dict[str, Level | None] = {}
    for one in listed(() if given is None else given):
        try:
            level = find_level(one)
            wanted[level.name] = level
        except InputError:
            if not isinstance(one, str) or one.lower().endswith(".toml"):
                raise
            wanted[one] = None
    return wanted


def _on_levels(entries: list[Entry], wanted: Mapping[str, Level | None]) -> list[Entry]:
    if not wanted:
        return entries
    there = {entry.level.name for entry in entries}
    if missing := [name for name in wanted if name not in there]:
        raise InputError(f"no run is of the level {brief(missing[0])}. {suggest(missing[0], sorted(there))}")
    return [entry for entry in entries if entry.level.name in wanted]


def _with_only(by: str | None, entry: Entry) -> Entry:
    """Any other column of a table may name somebody."""
    if entry.columns is None:
        return entry
    kept = {folded(by or "")} - {"participant", "provider", "reason"}
    return replace(entry, columns={name: cell for name, cell in entry.columns.items() if folded(name) in kept})


def _in_conditions(entries: list[Entry], by: str | None, found: Gathered) -> list[Entry]:
    if by is None or not entries:
        return entries
    key = folded(str(by))
    headings = dict.fromkeys(heading for entry in entries for heading in entry.columns or ())
    written = [heading for heading in headings if folded(heading) == key]
    if not written and key not in _KEYS:
        hint = suggest(key, [*headings, *_KEYS[:2]])
        raise InputError(f"--by takes level, provider or a column of a table, and {brief(by)} is none of them. {hint}")
    found.by = written[0] if written else key

    def condition(entry: Entry) -> str:
        for heading in written:
            if entry.columns and heading in entry.columns:
                return unless_na(entry.columns[heading])
        if key == "level":
            return entry.level.name
        return (key in _KEYS and getattr(entry, key)) or ""

    entries = [replace(entry, condition=condition(entry)) for entry in entries]
    found.warnings += spellings(found.by, (entry.condition for entry in entries))
    return entries


def _keep_attempts(found: Gathered, attempt: Attempt) -> None:
    """Hand-ins may hold copies and namesakes. A table names its participants, so its rows need no such care."""
    logs, copies = players.without_zipped_copies([entry for entry in found.entries if entry.columns is None])
    chosen, left_out = players.one_attempt(logs, attempt)
    rows = [entry for entry in found.entries if entry.columns is not None]
    kept = players.one_each(rows, attempt)
    found.entries = chosen + kept
    found.warnings += [*copies, *players.oddities(logs), *left_out]
    if len(kept) < len(rows):
        found.warnings.append(
            f"Some participants have several rows for one level. Only the {attempt} counts, which leaves out "
            f"{counted(len(rows) - len(kept), 'row')}. If they are different people, give each an id of their own. "
            "To count every row, use --attempt all."
        )
