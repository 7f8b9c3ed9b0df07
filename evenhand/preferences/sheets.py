"""A table of votes or items, whether it came as a file, as rows or as a DataFrame."""

import csv
import io
import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, Self, TypeAlias, TypeVar

from evenhand.tables import MAX_ROWS, Columns, Required, columns_in, read_columns
from levels.userfiles.errors import InputError, brief
from levels.userfiles.paths import PathLike

T = TypeVar("T")


class DataFrame(Protocol):
    def to_dict(self) -> Any: ...


TableLike: TypeAlias = PathLike | Iterable[Mapping[str, object]] | DataFrame

NA = "NA"
"""What R writes for an empty cell."""


@dataclass(frozen=True)
class Sheet(Columns):
    name: str
    unit: str
    """What `numbers` count: a file's lines, or rows."""

    def place(self, row: int) -> str:
        return f"{self.unit} {self.numbers[row]}"

    def fault(self, row: int, text: str) -> InputError:
        return InputError(f"{self.name}: {self.place(row)}: {text}")

    def fault_in(self, column: str, cell: str, text: str) -> InputError:
        """At the first row that has this cell."""
        return self.fault(self.cells[column].index(cell), f"{self.headings[column]}: {text}")

    def converted(self, column: str, convert: Callable[[str], T]) -> list[T]:
        """Each distinct cell is converted once. A column that is not there counts as empty."""
        cells, converted = self.cells.get(column) or [""] * len(self.numbers), {}
        for cell in dict.fromkeys(cells):
            try:
                converted[cell] = convert(cell)
            except InputError as error:
                raise self.fault_in(column, cell, str(error)) from None
        return list(map(converted.__getitem__, cells))

    def only(self, kept: Sequence[object]) -> Self:
        """The rows for which `kept` is true."""
        if all(kept):
            return self
        cells = {name: list(itertools.compress(column, kept)) for name, column in self.cells.items()}
        return replace(self, cells=cells, numbers=list(itertools.compress(self.numbers, kept)))


def read_sheet(
    given: TableLike, what: str, required: Required = (), optional: Sequence[str] = (), mend: str = ""
) -> Sheet:
    if isinstance(given, str | os.PathLike):
        table = read_columns(Path(given), kind=f"table of {what}", required=required, optional=optional, mend=mend)
        return Sheet(**vars(table), name=str(Path(given)), unit="line")
    try:
        table = columns_in(_as_text(_records(given)), required, optional, mend)
    except InputError as error:
        raise InputError(f"the {what}: {error}") from None
    return Sheet(table.cells, table.headings, [line - 1 for line in table.numbers], ",", f"the {what}", "row")


def unless_na(cell: str) -> str:
    return "" if cell == NA else cell


def _records(given: Any) -> list[Mapping[object, object]]:
    """A DataFrame's index is a column too, if it has a name."""
    rows = given
    if hasattr(given, "reset_index") and hasattr(given, "columns"):
        named = [name for name in given.index.names if name is not None and name not in given.columns]
        frame = given.reset_index(named) if named else given
        if frame.columns.has_duplicates:
            raise InputError("a column is there twice. Remove one.")
        rows = frame.head(MAX_ROWS + 1).to_dict("records")
    if isinstance(rows, Iterable):
        rows = list(itertools.islice(rows, MAX_ROWS + 1))
        if not rows:
            raise InputError("there are no rows.")
        if all(isinstance(row, Mapping) for row in rows):
            return rows
    raise InputError(f"give the path of a CSV file, a list of dicts or a pandas DataFrame, not {brief(given)}.")


def _as_text(rows: Sequence[Mapping[object, object]]) -> str:
    """So that rows are read by the same rules as a file. Each takes one line."""
    text, columns = io.StringIO(), dict.fromkeys(itertools.chain.from_iterable(rows))
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    """In a column with a gap, pandas turns the id 1 into 1.0. As numbers they are the same."""
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, list | tuple):  # a bundle, in a table of choices
        return " + ".join(map(_cell, value))
    text = " ".join(str(value).split())
    return "" if text in ("None", "nan", "<NA>", "NaT") else text.removesuffix(".0")
