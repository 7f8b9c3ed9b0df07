"""Tables as text: the one reader of users' CSV files, and the writer of ours."""

import csv
import difflib
import functools
import io
import itertools
import math
import re
import statistics
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from levels.userfiles.errors import InputError, brief
from levels.userfiles.reading import folded, reading, tidy
from levels.userfiles.wording import in_words
from levels.userfiles.writing import writing

MAX_ROWS = 1_000_000
_MAX_CELLS = 50_000_000  # short rows under a wide header would be filled out beyond all memory
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_JSON = re.compile(r'\s*(\[\s*[\[{]|\{\s*["}]|\[[\d\s,.]*\]\s*$)')
_SEPARATORS = ",;\t|"
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_HEADER_WITHIN = 20  # rows

Row = dict[str, object]
Required = Sequence[str | tuple[str, ...]]
"""The columns that a table must have. Of a tuple of names, any one will do."""


@dataclass(frozen=True)
class Line:
    """A row of a user's table: its line number in the file, and its cells by lower-case column name."""

    number: int
    cells: Mapping[str, str]


@dataclass(frozen=True)
class Columns:
    """A user's table: each column's cells and heading, by lower-case name, and each row's line number."""

    cells: Mapping[str, list[str]]
    headings: Mapping[str, str]
    numbers: Sequence[int]
    separator: str


def read_table(path: Path, *, kind: str, required: Sequence[str], optional: Sequence[str] = ()) -> list[Line]:
    """`read_columns`, row by row."""
    table = read_columns(path, kind=kind, required=required, optional=optional)
    rows = zip(table.numbers, *table.cells.values(), strict=True)
    return [Line(number, dict(zip(table.cells, cells, strict=True))) for number, *cells in rows]


def read_columns(
    path: Path, *, kind: str, required: Required = (), optional: Sequence[str] = (), mend: str = ""
) -> Columns:
    """`columns_in` a file."""
    with reading(path, kind=kind, megabytes=100) as text:
        return columns_in(text, required, optional, mend)


def columns_in(text: str, required: Required, optional: Sequence[str], mend: str) -> Columns:
    """The cells under the header, which is the first row that names the `required` columns. `mend` ends a refusal.

    If none are required, it is the first row that is as wide as the table, and the first column needs no name.
    """
    if _JSON.match(text):
        raise InputError("this is JSON, which is no table. Give a CSV file, with a header and a line for each row.")
    data = text.encode()  # a StringIO would take four bytes a letter
    separator, header_row, headings = _named_header(data, required, mend) if required else _any_header(data)
    header = [folded(heading) for heading in headings]
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise InputError(f"the column {repeated[0]!r} is there twice. Remove one.")
    for name in set(optional) - set(header):  # other columns are passed over, so a misspelt one would be lost
        if near := difflib.get_close_matches(name, header, n=1, cutoff=0.8):
            raise InputError(f"unknown column {near[0]!r}. Did you mean {name!r}? If not, rename it. {mend}".strip())
    if data.count(b"\n") > MAX_ROWS:  # counting the rows is much quicker than keeping them
        with _reader(data, separator) as reader:
            rows = itertools.islice(filter(_filled, reader), header_row, header_row + MAX_ROWS + 1)
            _check_size(sum(1 for _ in rows), len(header))
    numbers, cells = _body(data, separator, header_row, len(header))
    named = {name: place for place, name in enumerate(header) if name or not (place or required)}
    columns = {name: cells[place :: len(header)] for name, place in named.items()}
    return Columns(columns, {name: headings[place] for name, place in named.items()}, numbers, separator)


def as_number(cell: str) -> float | None:
    """The finite number in a cell, written with a decimal point or a decimal comma; else None."""
    if not _NUMBER.fullmatch(cell := cell.replace("\N{MINUS SIGN}", "-")):
        return None
    number = float(cell.replace(",", "."))
    return number if math.isfinite(number) else None


def with_added(row: Row, added: Row) -> Row:
    """Add columns that are newer than users' programs. A user's metric or column that has such a name keeps it."""
    return row | {name: cell for name, cell in added.items() if name not in row}


def name_clashes(theirs: Iterable[str], added: Iterable[str]) -> list[str]:
    """A note for each column that `with_added` leaves out."""
    clashes = sorted(set(theirs).intersection(added))
    return [f"the column {name!r} is yours, so Evenhand's own column of that name is left out." for name in clashes]


def as_csv(rows: Sequence[Row], columns: Sequence[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_as_text, columns))
    writer.writerows([_as_text(row[column]) for column in columns] for row in rows)
    return text.getvalue()


def write_csv(rows: Sequence[Row], columns: Sequence[str], path: Path) -> None:
    with writing(path) as draft:
        draft.write_bytes(csv_file(rows, columns))


def csv_file(rows: Sequence[Row], columns: Sequence[str]) -> bytes:
    """Excel needs a byte-order mark to read anything but ASCII rightly."""
    text = as_csv(rows, columns)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a name such as "=A1" as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA) else cell


def _from_text(cell: str) -> str:
    cell = tidy(cell)
    return cell[1:] if cell.startswith("'") and cell.startswith(_FORMULA, 1) else cell


def _named_header(data: bytes, required: Required, mend: str) -> tuple[str, int, list[str]]:
    """The separator, the header's place among the rows that are not empty (from 1), and its cells."""
    wanted = [(names,) if isinstance(names, str) else names for names in required]
    for separator in _SEPARATORS:
        for place, row in enumerate(_first_rows(data, separator), 1):
            if all(set(map(folded, row)).intersection(names) for names in wanted):
                return separator, place, [_from_text(cell) for cell in row]
    first = brief(data.strip().partition(b"\n")[0].decode())
    columns = f"{'columns' if wanted[1:] else 'column'} {in_words([names[0] for names in wanted])}"
    raise InputError(f"no header names the {columns}. The first line is {first}. {mend}".strip())


def _any_header(data: bytes) -> tuple[str, int, list[str]]:
    """The separator is the one that gives most rows one length. The comma loses a tie: it may be a decimal mark."""
    tops = {separator: list(_first_rows(data, separator)) for separator in reversed(_SEPARATORS)}
    lengths = {separator: Counter(len(row) for row in rows if row[1:]) for separator, rows in tops.items()}
    separator = max(tops, key=lambda each: max(lengths[each].values(), default=0))
    if not lengths[separator]:
        raise InputError("this is no table: no line has two cells. Put commas between the cells.")
    widths = [max(place for place, cell in enumerate(row) if cell.strip()) for row in tops[separator]]
    usual = statistics.median_high(widths)
    place = next(place for place, width in enumerate(widths) if width >= usual)
    return separator, place + 1, [_from_text(cell) for cell in tops[separator][place]]


def _first_rows(data: bytes, separator: str) -> Iterator[list[str]]:
    with _reader(data, separator) as reader:
        yield from itertools.islice(filter(_filled, reader), _HEADER_WITHIN)


def _body(data: bytes, separator: str, header_row: int, width: int) -> tuple[Sequence[int], list[str]]:
    """Each row's line number, and all the cells, row after row."""
    numbers, cells = array("L"), list[str]()
    clean = functools.lru_cache(maxsize=1 << 16)(_from_text)  # most cells are repeats, which then share their memory
    with _reader(data, separator) as reader:
        for row in itertools.islice(filter(_filled, reader), header_row, None):
            if len(row) != width:
                if _filled(row[width:]):
                    raise InputError(
                        f"line {reader.line_num} has more cells than the header. "
                        "Put quotes round a cell that holds a comma."
                    )
                row = row[:width] + [""] * (width - len(row))
            numbers.append(reader.line_num)
            cells += map(clean, row)
            _check_size(len(numbers), width)
        if numbers and numbers[-1] == reader.line_num:
            place = f"after line {numbers[-2]}" if numbers[1:] else "under the header"
            raise InputError(f'the row {place} opens a quote (") and never closes it. Close it, or remove it.')
    return numbers, cells


def _check_size(rows: int, width: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"a table may have {MAX_ROWS:,} rows at most.")
    if rows * width > _MAX_CELLS:
        raise InputError(f"a table may have {_MAX_CELLS:,} cells at most.")


def _filled(row: list[str]) -> bool:
    return bool("".join(row).strip())


@contextmanager
def _reader(data: bytes, separator: str) -> Iterator[Any]:
    """It reads an empty line after the last, which only an open quote takes into a row."""
    csv.field_size_limit(max(csv.field_size_limit(), len(data)))  # a cell may hold a whole conversation, or a picture
    lines = itertools.chain(io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"), ["\n"])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        yield reader
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}.") from None
