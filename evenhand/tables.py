"""Tables as text: the one reader of users' CSV files, and the writer of ours."""

import csv
import difflib
import io
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from levels.errors import InputError, brief
from levels.reading import folded, reading, tidy
from recorder.output import writing

MAX_ROWS = 1_000_000
_SEPARATORS = ",;\t|"
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_HEADER_WITHIN = 20  # rows

Row = dict[str, object]


@dataclass(frozen=True)
class Line:
    """A row of a user's table: its line number in the file, and its cells by lower-case column name."""

    number: int
    cells: Mapping[str, str]


def read_table(path: Path, *, kind: str, required: Sequence[str], optional: Sequence[str] = ()) -> list[Line]:
    """The rows under the header, which is the first row that names all the `required` columns."""
    with reading(path, kind=kind, megabytes=100) as text:
        header, rows = _find_header(text, required)
        if repeated := [name for name in header if name and header.count(name) > 1]:
            raise InputError(f"the column {repeated[0]!r} is there twice. Remove one.")
        for name in set(optional) - set(header):  # other columns are passed over, so a misspelt one would be lost
            if near := difflib.get_close_matches(name, header, n=1, cutoff=0.8):
                raise InputError(f"unknown column {near[0]!r}. Did you mean {name!r}? If not, rename it.")
        lines = []
        for number, cells in rows:
            if any(cells[len(header) :]):
                raise InputError(
                    f"line {number} has more cells than the header. Put quotes round a cell that holds a comma."
                )
            lines.append(Line(number, dict(itertools.zip_longest(header, cells[: len(header)], fillvalue=""))))
            if len(lines) > MAX_ROWS:
                raise InputError(f"a table may have {MAX_ROWS:,} rows at most.")
        return lines


def as_number(cell: str) -> float | None:
    """The finite number in a cell, written with a decimal point or a decimal comma; else None."""
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", cell):
        return None
    number = float(cell.replace(",", "."))
    return number if math.isfinite(number) else None


def as_csv(rows: Sequence[Row], columns: Sequence[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_as_text, columns))
    writer.writerows([_as_text(row[column]) for column in columns] for row in rows)
    return text.getvalue()


def write_csv(rows: Sequence[Row], columns: Sequence[str], path: Path) -> None:
    """Excel needs a byte-order mark to read anything but ASCII rightly."""
    text = as_csv(rows, columns)
    with writing(path) as draft:
        draft.write_bytes(text.encode("utf-8" if text.isascii() else "utf-8-sig"))


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a name such as "=A1" as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA) else cell


def _from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell.startswith(_FORMULA, 1) else cell


def _find_header(text: str, required: Sequence[str]) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        for _, cells in itertools.islice(rows, _HEADER_WITHIN):
            header = [folded(cell) for cell in cells]
            if set(required) <= set(header):
                return header, rows
    first = brief(text.strip().partition("\n")[0])
    raise InputError(f"no header names the columns {' and '.join(required)}. The first line is {first}.")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [_from_text(tidy(cell)) for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}.") from None
