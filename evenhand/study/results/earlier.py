"""Bringing an earlier export up to date: what the researcher added stays, and what left the study goes."""

from collections import UserString
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.tables import Columns, Row, as_number, name_clashes, read_columns
from levels.userfiles.errors import InputError
from levels.userfiles.reading import folded, tidy
from levels.userfiles.wording import counted, in_words


@dataclass(frozen=True)
class Exported:
    """One table of an export."""

    rows: list[Row]
    columns: list[str]
    key: Sequence[str]
    """The columns that tell its rows apart."""
    marks: Sequence[str]
    """Further columns, by which a file is known to be this table."""
    outdated: Sequence[str] = ()
    """Columns that the export has at other times, and nobody added."""
    newer: Sequence[str] = ()
    """Columns that earlier releases lacked, so that a researcher may have added one of that name."""

    def earlier_at(self, path: Path) -> Columns | None:
        try:
            return read_columns(path, kind="table", required=(*self.key, *self.marks))
        except InputError:
            return None


def with_added_columns(
    table: Exported, earlier: Columns, path: Path, tell: Callable[[str], object]
) -> tuple[list[Row], list[str]]:
    """The rows and columns to write. A column that the study leaves empty may have been filled by hand, too."""
    ours = {folded(name): name for name in table.columns}
    theirs = _named_like_ours(table, earlier)
    for note in name_clashes(theirs, theirs):
        tell(f"{path}: {note}")
    ours = {name: column for name, column in ours.items() if name not in theirs}
    added = {
        ours.get(name, earlier.headings[name]): cells
        for name, cells in earlier.cells.items()
        if name not in table.outdated
        and (
            name not in ours or (name == "condition" and any(cells) and not any(row[ours[name]] for row in table.rows))
        )
    }
    keys = zip(*(earlier.cells[name] for name in table.key), strict=True)
    places = {key: place for place, key in enumerate(keys)}
    rows = []
    for row in table.rows:
        place = places.pop(tuple(tidy(str(row[name])) for name in table.key), None)
        rows.append(row | {name: None if place is None else _cell(cells[place]) for name, cells in added.items()})
    if added:
        kept = f"{path}: kept from the earlier file: {in_words(list(added))}."
        if gone := sum(any(cells[place] for cells in added.values()) for place in places.values()):
            kept += f" Not kept: the values in {counted(gone, 'row')} that the export no longer has."
        tell(kept)
    return rows, list(dict.fromkeys([*ours.values(), *added]))


def _named_like_ours(table: Exported, earlier: Columns) -> list[str]:
    """An export writes all the newer columns, and never as its last. The researcher's own come after those."""
    order = list(earlier.cells)
    newer = [name for name in table.newer if name in order]
    if len(newer) < len(table.newer):
        return newer
    last = max(order.index(name) for name in map(folded, table.columns) if name in order and name not in newer)
    return [name for name in newer if order.index(name) > last]


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{path}: cannot remove this outdated file: {error.strerror}.") from None


def _cell(text: str) -> object:
    """A negative number is no formula, so it needs no apostrophe."""
    return text if as_number(text) is None else UserString(text)
