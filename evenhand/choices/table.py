"""A table of choices: a row for each run, and a column for each receiver."""

import hashlib
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from evenhand.choices.crowd import Crowd
from evenhand.choices.entries import Entry, grouped
from evenhand.names.levels import find_level
from evenhand.names.logs import find_log
from evenhand.names.zips import Found
from evenhand.preferences.sheets import NA, TableLike, read_sheet, unless_na
from evenhand.provider import log_of
from evenhand.tables import Row, as_number, with_added
from game.allocation import Allocation
from levels.files import BUILT_IN
from levels.level import Level
from levels.userfiles.errors import InputError, brief
from levels.userfiles.reading import folded
from levels.userfiles.wording import counted, in_words
from recorder.log import HUMAN

_MOST_FAULTS = 5
_SHAPE = "A table of choices has a row for each run, and a column for each receiver."


class ChoicesTable:
    """`levels` are those of --level, by name. One that is only a name, and neither built in nor a file, is None."""

    def __init__(self, given: TableLike, levels: Mapping[str, Level | None]) -> None:
        self._wanted = levels
        self._folder = Path(given).parent if isinstance(given, str | os.PathLike) else Path()
        receivers = [receiver.name for level in levels.values() if level for receiver in level.receivers]
        mend = _SHAPE if receivers else "Add the column level, or name the level with --level."
        required = [(*map(folded, receivers), "level", "log")]
        try:
            self._sheet = read_sheet(given, "choices", required, ["participant", "level"], mend)
        except InputError:
            for name in levels.keys() - {level.name for level in levels.values() if level}:
                find_level(name)  # a misspelt level is the likelier cause
            raise
        if not self._sheet.numbers:
            raise InputError(f"{self._sheet.name}: there is no row under the header. {_SHAPE}")
        self.warnings: list[str] = []

    def entries(self, read: Callable[[Found], Entry], on_error: Callable[[InputError], object]) -> Iterator[Entry]:
        """`read` scores a log. A wrong bundle refuses the whole table, but a log that fails only goes to `on_error`."""
        sheet, receivers = self._sheet, set[str]()
        runs = self._logs(read, on_error) if self._lists_logs() else self._allocations(read, receivers)
        ours = {"level", "log", *receivers}
        own = {sheet.headings[name]: cells for name, cells in sheet.cells.items() if name not in ours}
        people, providers, attempts, reasons = (
            sheet.cells.get(name) if name not in ours else None
            for name in ("participant", "provider", "attempt", "reason")
        )
        self.warnings += spellings("participant", people or ())
        for row, entry in runs:
            player = (people and unless_na(people[row])) or entry.player
            attempt = as_number(attempts[row]) if attempts else None
            path = entry.path or f"{sheet.name}, {sheet.place(row)}"
            yield replace(
                entry,
                provider=(providers and providers[row]) or entry.provider,
                player=player,
                person=player,
                attempt=entry.attempt if attempt is None else int(attempt),
                answer=(reasons and unless_na(reasons[row])) or entry.answer,
                path=path,
                run=hashlib.sha256(entry.run + path.encode(errors="replace")).digest(),
                columns={heading: cells[row] for heading, cells in own.items()},
            )

    def _lists_logs(self) -> bool:
        return any(cell.lower().endswith(".json") for cell in self._sheet.cells.get("log", ()))

    def _logs(
        self, read: Callable[[Found], Entry], on_error: Callable[[InputError], object]
    ) -> list[tuple[int, Entry]]:
        runs = []
        for row, cell in enumerate(self._sheet.cells["log"]):
            path = self._folder / cell.replace("\\", "/")
            try:
                if not cell:
                    raise InputError("the column log is empty. Name a log, or remove the row.")
                runs.append((row, read(Found(path, partial(find_log, path)))))
            except InputError as error:
                on_error(self._sheet.fault(row, str(error)))
        return runs

    def _allocations(self, read: Callable[[Found], Entry], receivers: set[str]) -> list[tuple[int, Entry]]:
        """It adds the receivers' columns to `receivers`. Rows that say the same are played and scored once."""
        sheet = self._sheet
        levels = self._levels()
        receivers |= {folded(r.name) for level in {id(one): one for one in levels}.values() for r in level.receivers}
        columns = [name for name in sheet.cells if name in receivers]

        @cache
        def played(level: Level, allocation: Allocation) -> Entry:
            return read(Found(None, lambda: log_of(allocation.delivered(), HUMAN)))

        known: dict[tuple[object, ...], tuple[Entry, bool]] = {}
        runs, faults, gaps = [], [], []
        for row, (level, *cells) in enumerate(zip(levels, *map(sheet.cells.__getitem__, columns), strict=True)):
            if self._wanted and level.name not in self._wanted:
                continue
            if (key := (id(level), *cells)) not in known:
                self._check_columns(level)
                try:
                    bundles = self._bundles(level, dict(zip(columns, cells, strict=True)))
                    allocation = Allocation.read(level, bundles)
                    known[key] = played(level, allocation), _may_lack_a_bundle(allocation, bundles)
                except InputError as error:
                    faults.append(str(sheet.fault(row, str(error))))
                    if len(faults) == _MOST_FAULTS:
                        break
                    continue
            entry, has_gap = known[key]
            runs.append((row, entry))
            if has_gap:
                gaps.append(sheet.place(row))
        if faults:
            raise InputError("\n".join(faults))
        if gaps:
            self.warnings.append(
                f"{sheet.name}: an empty cell counts as nothing, so resources stay on the ground in "
                f"{counted(len(gaps), 'row')} ({in_words(gaps, 3)}). If answers are missing, remove those rows."
            )
        return runs

    def _levels(self) -> list[Level]:
        """Of each row."""
        found: dict[Level, Level] = {}

        def find(cell: str) -> Level:
            if not cell and len(self._wanted) != 1:
                raise InputError("this names no level. Fill in the column level, or give one --level.")
            name = cell or next(iter(self._wanted))
            if level := self._wanted.get(name):
                return level
            if folded(name) in BUILT_IN:
                level = find_level(folded(name))
            else:
                paths = [self._folder / f"{name}{end}".replace("\\", "/") for end in ("", ".toml")]
                level = find_level(next(filter(os.path.isfile, paths), paths[0] if paths[0].suffix else name))
            return found.setdefault(level, level)

        if "level" not in self._sheet.cells:
            if len(self._wanted) != 1:
                raise InputError(f"{self._sheet.name}: there is no column level. Add it, or give one --level.")
            return [find("")] * len(self._sheet.numbers)
        return self._sheet.converted("level", find)

    def _check_columns(self, level: Level) -> None:
        if missing := [receiver.name for receiver in level.receivers if folded(receiver.name) not in self._sheet.cells]:
            raise InputError(
                f"{self._sheet.name}: there is no column for {in_words(missing)}. Head a column with the name of each "
                f"receiver of {level.name}. The header has {brief(', '.join(self._sheet.headings.values()))}."
            )

    def _bundles(self, level: Level, cells: Mapping[str, str]) -> dict[str, str]:
        if not any(NA in (resource.name, resource.kind) for resource in level.resources):
            cells = {name: unless_na(cell) for name, cell in cells.items()}
        own = {folded(receiver.name) for receiver in level.receivers}
        for name, cell in cells.items():
            if name not in own and cell not in ("", "0"):
                raise InputError(f"{self._sheet.headings[name]} is no receiver of {level.name}. Leave that cell empty.")
        return {name: _without_exponent(cell) for name, cell in cells.items() if name in own}


def _without_exponent(cell: str) -> str:
    number = as_number(cell) if "e+" in cell.lower() else None
    return cell if number is None else f"{number:g}"


def _may_lack_a_bundle(allocation: Allocation, bundles: Mapping[str, str]) -> bool:
    """Where bundles are numbers, people write 0 for nothing."""
    are_numbers = len(allocation.counts) == 1
    return bool(allocation.left) and not all(bundles.values()) and (are_numbers or not any(bundles.values()))


def spellings(heading: str, cells: Iterable[str]) -> list[str]:
    """A note for each value that is written in two ways."""

    def plain(cell: str) -> str:
        return unicodedata.normalize("NFKC", cell).casefold().removesuffix(".0").rstrip(".")

    return [
        f"{heading}: {in_words([repr(cell) for cell in alike])} count as different. If they are one, write it one way."
        for alike in grouped(dict.fromkeys(cells), plain).values()
        if alike[1:]
    ][:_MOST_FAULTS]


def choices_table(entries: Iterable[Entry]) -> list[Row]:
    """Rows that `ChoicesTable` reads back. All have the same columns."""
    tallies = list(Crowd(entries).tallies.values())
    nothing: Row = {receiver.name: "" for tally in tallies for receiver in tally.level.receivers}
    rows = []
    for tally in tallies:
        chosen = {each.allocation: each for each in tally.chosen}
        for entry in tally.entries:
            allocation, nearest = entry.allocation, chosen[entry.allocation].nearest
            row: Row = {"participant": entry.participant, "level": tally.level.name, "attempt": entry.attempt}
            row |= nothing | {name: allocation.text_of(name) or "nothing" for name in allocation.bundles}
            said: Row = {"principle": nearest and nearest.label, "distance": nearest and nearest.distance}
            rows.append(with_added(row, said | {"reason": entry.answer}))
    return rows
