"""Reading anyone's table of items, and the one rule for which ids are the same."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from evenhand.preferences.decimals import numeric_columns
from evenhand.preferences.sheets import Sheet, TableLike, read_sheet, unless_na
from evenhand.preferences.votes import TOTAL
from levels.userfiles.errors import InputError, brief, suggest
from levels.userfiles.wording import in_words

_LABELS = ("id", "level", "simulated")
_DESCRIPTIONS = ("provider", "plan")  # a study's own columns of text


@dataclass(frozen=True)
class Items:
    sheet: Sheet
    rows: Mapping[str, int]
    """By id."""
    levels: Mapping[str, str]
    columns: Mapping[str, Mapping[str, float | None]]
    """Each numeric column's value for each id."""
    ignored: Sequence[str]

    def find(self, cell: str) -> str:
        """The id as written, or else the only one that is `loosely` the same."""
        if cell in self.rows:
            return cell
        near = self._near.get(loosely(cell), [])
        if len(near) == 1:
            return near[0]
        mend = suggest(cell, list(self.rows)[:1000])
        if near:
            mend = f"It has {in_words([brief(item) for item in near])}. Write the one that you mean."
        raise InputError(f"{self.sheet.name} has no item {brief(cell)}. {mend}")

    def require_filled(self, ids: Iterable[str]) -> None:
        for item in ids:
            for name, values in self.columns.items():
                if values[item] is None:
                    raise self.sheet.fault(self.rows[item], f"{name} has no value. Fill it in, or remove the column.")

    @cached_property
    def _near(self) -> dict[str, list[str]]:
        return near_twins(self.rows)


def loosely(name: str) -> str:
    """Without what a spreadsheet or a typist may have changed: the case, and a final .0."""
    return name.casefold().removesuffix(".0")


def near_twins(names: Iterable[str]) -> dict[str, list[str]]:
    """The names, gathered by what they `loosely` are."""
    twins = defaultdict(list)
    for name in names:
        twins[loosely(name)].append(name)
    return twins


def read_items(given: TableLike, renamed: Mapping[str, str], labels: Sequence[str]) -> Items:
    """`renamed` has the table's own names for id and level. `labels` are further columns that hold no metric."""
    id_column = renamed.get("id", "id")
    sheet = read_sheet(given, "items", [id_column], (), "If it has another name, say so with --column id=NAME.")
    level_column = renamed["level"] if renamed.get("level") in sheet.cells else "level"
    ids, rows = sheet.cells[id_column], dict[str, int]()
    for row, item in enumerate(ids):
        if not item:
            raise sheet.fault(row, "the id is empty.")
        if rows.setdefault(item, row) != row:
            raise sheet.fault(row, f"the id {brief(item)} is on {sheet.place(rows[item])} too. Give each item its own.")
    names = [name for name in sheet.cells if name not in (*_LABELS, *labels, id_column, level_column)]
    columns = {name: dict(zip(ids, each, strict=True)) for name, each in numeric_columns(sheet, names).items()}
    if not columns:
        raise InputError(
            f"{sheet.name}: no column beside id and level holds numbers. Add one for each metric or feature."
        )
    levels = dict(zip(ids, levels_in(sheet, level_column), strict=True))
    headings = (sheet.headings[name] for name in names if name not in _DESCRIPTIONS)
    return Items(sheet, rows, levels, columns, [heading for heading in headings if heading not in columns])


def levels_in(sheet: Sheet, column: str) -> list[str]:
    """Names that differ only in case are one level."""
    names = {"", *map(unless_na, set(sheet.cells.get(column, ())))}
    spellings = {name.casefold(): name for name in sorted(names, reverse=True)}

    def level(cell: str) -> str:
        if cell.casefold() == TOTAL:
            raise InputError(f"{cell!r} is the name of the row for all levels. Rename the level.")
        return spellings[unless_na(cell).casefold()]

    return sheet.converted(column, level)
