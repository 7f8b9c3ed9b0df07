"""The valuations in a table as people save it, without the totals, remarks and footnotes around them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from evenhand.importing import headings
from evenhand.importing.headings import NO_VALUATIONS, PEOPLE, RECORDS, THINGS, Summary, says
from evenhand.importing.money import is_amount, with_plain_numbers
from evenhand.preferences.decimals import numeric_columns
from evenhand.preferences.sheets import Sheet
from evenhand.tables import as_number
from levels.schema import MAX_RECEIVERS, MAX_RESOURCES
from levels.userfiles.errors import InputError, brief, suggest
from levels.userfiles.reading import folded
from levels.userfiles.wording import in_words

Valuations = dict[str, dict[str, float]]
Amount = TypeVar("Amount")

_ROUNDING = 0.02  # a sheet shows rounded numbers, but adds up the exact ones
_OTHER_LINES = 20  # rows or columns, for names, remarks and summaries


@dataclass(frozen=True)
class Reading:
    """What the user said about a table, and what has been left out of it."""

    names: str | None
    skip: Sequence[str]
    transpose: bool
    warn: Callable[[str], object]
    left_out: list[str] = field(default_factory=list)

    def leave_out(self, what: str, name: str) -> None:
        self.left_out.append(f"the {what} {brief(name)}" if name else "the first column")

    def keeps(self, what: str, name: str) -> bool:
        if skipped := folded(name) in map(folded, self.skip):
            self.leave_out(what, name)
        return not skipped

    def check_skipped(self, known: Sequence[str]) -> None:
        for name in self.skip:
            if folded(name) not in map(folded, known):
                raise InputError(f"--skip: no row or column is named {brief(name)}. {suggest(name, known)}")


def valuations_in(table: Sheet, reading: Reading) -> Valuations:
    """By receiver and resource."""
    table = _without_footnotes(table, reading)
    _check_size(table, reading)
    names = _column_of_names(table, reading)
    labels = zip(table.cells[names], next(iter(table.cells.values())), strict=True)  # "Total" is in the first column
    filled = [name or (first if headings.summaries_in(first) else "") for name, first in labels]
    table = replace(table, cells={**table.cells, names: filled})
    reading.check_skipped([*table.headings.values(), *table.cells[names]])
    table = table.only([reading.keeps("row", name) for name in table.cells[names]])
    columns = _columns_of_amounts(table, names, reading)
    _check_header(table, names, columns, reading)
    rows = _rows(with_plain_numbers(table, columns), names, columns, "resource" if reading.transpose else "receiver")
    if any(rows.values()):
        try:
            rows = transposed(_without_summaries(transposed(rows), "column", reading))
            rows = _without_summaries(rows, "row", reading)
        except InputError as error:
            raise InputError(f"{table.name}: {error}") from None
        _doubt(table.headings[names], rows, reading)
    return transposed(rows) if reading.transpose else rows


def transposed(lines: Mapping[str, Mapping[str, Amount]]) -> dict[str, dict[str, Amount]]:
    return {key: {name: line[key] for name, line in lines.items()} for key in next(iter(lines.values()), ())}


def _without_footnotes(table: Sheet, reading: Reading) -> Sheet:
    """Those are the last lines, below an empty one, if each has only one cell."""
    filled = [sum(map(bool, row)) for row in zip(*table.cells.values(), strict=True)]
    last = max((row for row, cells in enumerate(filled) if cells > 1), default=len(filled))
    if last + 1 >= len(filled) or table.numbers[last + 1] == table.numbers[last] + 1:
        return table
    reading.left_out.append(f"the text below the table, from {table.place(last + 1)} on")
    reading.warn(f"Left out {reading.left_out[-1]}.")
    return table.only([row <= last for row in range(len(filled))])


def _check_size(table: Sheet, reading: Reading) -> None:
    """Before the cells are read, which takes long in a huge table."""
    limits = [(MAX_RECEIVERS, "receivers"), (MAX_RESOURCES, "resources")]
    (rows, of_rows), (columns, of_columns) = reversed(limits) if reading.transpose else limits
    spare = _OTHER_LINES + len(reading.skip)
    if len(table.cells) > columns + spare:
        raise InputError(f"{table.name}: a level may have {columns:,} {of_columns} at most. Remove some columns.")
    if len(table.numbers) > rows + spare:
        turn = "" if reading.transpose else " If the rows are resources, add --transpose."
        raise table.fault(rows, f"a level may have {rows:,} {of_rows} at most. Remove some rows.{turn}")


def _column_of_names(table: Sheet, reading: Reading) -> str:
    """The one called Name, or else the first. After an id or a timestamp, it is the next, if that holds words."""
    if reading.names is not None:
        if folded(reading.names) not in table.cells:
            hint = suggest(reading.names, table.headings.values())
            raise InputError(f"{table.name}: --names: there is no column {brief(reading.names)}. {hint}")
        return folded(reading.names)
    first, *others = [name for name in table.cells if name not in map(folded, reading.skip)] or table.cells
    if "name" in others and _are_names(table.cells["name"]):
        return "name"
    if not says(first, RECORDS):
        called_so = (name for name in others if says(name, PEOPLE) and _are_names(table.cells[name]))
        return next(called_so, first) if all(map(is_amount, table.cells[first])) and not says(first, THINGS) else first
    if all(table.cells[first]) and _are_remarks(table.cells[first]):
        return first
    if others and not any(table.cells[first]) and not says(others[0], RECORDS):  # a spreadsheet's margin
        return others[0]
    answers = [name for name in others if not says(name, RECORDS)]
    named = [name for name in answers if "name" in headings.words_of(name) or says(name, PEOPLE)]
    return next((name for name in [*named, *answers[:1]] if _are_names(table.cells[name])), first)


def _columns_of_amounts(table: Sheet, names: str, reading: Reading) -> list[str]:
    columns, before = [], True
    for name, cells in table.cells.items():
        heading, before = table.headings[name], before and name != names
        if name == names or not reading.keeps("column", heading):
            continue
        if says(name, RECORDS) and (before or not any(map(is_amount, cells))):
            if heading or any(cells):
                reading.leave_out("column", heading)
        elif _are_remarks(cells) and (reading.names is not None or not any(map(is_amount, table.cells[names]))):
            reading.leave_out("column", heading)
            reading.warn(f"Left out the column {brief(heading)}, which holds words and no numbers.")
        else:
            columns.append(name)
    return columns


def _check_header(table: Sheet, names: str, columns: Sequence[str], reading: Reading) -> None:
    """A table may lack its header, or its names."""
    heading, others = table.headings[names], [table.headings[name] for name in columns]
    if reading.names is not None or not heading or says(heading, PEOPLE | THINGS):
        return
    if others and all(map(is_amount, others)) and not says(heading, RECORDS):
        fault = (
            "the first row holds numbers. Put a row above it, with a heading for the names and for each resource. "
            f"If these numbers are the headings, add --names {brief(heading)}."
        )
        if _are_amounts(others) and (len(others) < 3 or not _count_up(others)):
            raise InputError(f"{table.name}: {fault}")
        reading.warn("Read the first row as headings, since its numbers count up. If it is not, put headings above it.")
    if _are_amounts(table.cells[names]) or (says(heading, RECORDS) and ":" in "".join(table.cells[names])):
        reading.warn(
            f"The first column, {brief(heading)}, holds numbers, which were read as names. If another column has the "
            "names, give it with --names. If there is none, add one."
        )


def _rows(table: Sheet, names: str, columns: list[str], what: str) -> Valuations:
    mend = "Write 0 for what is worth nothing. Leave out a row or column with --skip, or choose the names with --names."
    try:
        numbers = numeric_columns(table, columns)
    except InputError as error:
        raise InputError(f"{error} To leave out a row or column, name it with --skip.") from None
    rows: Valuations = {}
    seen = set()
    for row, name in enumerate(table.cells[names]):
        if not name:
            cell = "the first cell" if names == next(iter(table.cells)) else f"the cell under {table.headings[names]}"
            raise table.fault(row, f"{cell} is empty. Write a name there.")
        if folded(name) in seen:
            raise table.fault(row, f"the {what} {brief(name)} is there twice. Give each one row, or use --names.")
        seen.add(folded(name))
        rows[name] = {}
        for column in columns:
            heading, cell = table.headings[column], table.cells[column][row]
            amount = numbers[heading][row] if heading in numbers else as_number(cell)
            if amount is None or amount < 0:
                raise table.fault(row, f"{heading}: should be a number, 0 or more, not {brief(cell)}. {mend}")
            rows[name][heading] = amount
    return rows


def _without_summaries(lines: Valuations, what: str, reading: Reading) -> Valuations:
    """Leave out the last rows or columns, if both their names and their numbers say that they are sums or means."""
    names = list(lines)
    end = len(names)
    while end > 1 and headings.summaries_in(names[end - 1]):
        end -= 1
    kept = {name: lines[name] for name in names[:end]}
    for name in names[end:]:
        follows = any(_follows(lines[name], kept, summary, _ROUNDING) for summary in headings.summaries_in(name))
        if follows and headings.is_only_a_summary(name):
            reading.leave_out(what, name)
            continue
        if folded(name) in headings.TOTALS:
            raise InputError(f"the {what} {name} is not the sum of the others. Correct it, or add --skip {name}.")
        if not says(name, NO_VALUATIONS):  # `_doubt` names those
            reading.warn(f"Kept the {what} {brief(name)}. If it holds sums or means, add --skip {brief(name)}.")
        kept[name] = lines[name]
    *others, last = kept
    if end == len(names) > 2 and _follows(kept[last], {name: kept[name] for name in others}, math.fsum, 1e-9):
        reading.warn(
            f"The {what} {brief(last)} is the sum of those before it. If it is a total, add --skip {brief(last)}."
        )
    return kept


def _doubt(heading: str, rows: Valuations, reading: Reading) -> None:
    """Warn where the names or the numbers suggest that the table means something else than was read."""
    columns = transposed(rows)
    roles = ("a resource", "a receiver") if reading.transpose else ("a receiver", "a resource")
    for what, role, lines in zip(("row", "column"), roles, (rows, columns), strict=True):
        for name in (name for name in lines if says(name, NO_VALUATIONS)):
            reading.warn(f"The {what} {brief(name)} was read as {role}. If it is none, add --skip {brief(name)}.")
    receivers, resources = (columns, rows) if reading.transpose else (rows, columns)
    if says(heading, THINGS) or (says(heading, PEOPLE) and folded(heading) != "name"):
        is_turned = says(heading, THINGS) != reading.transpose
    else:  # people have capitals, and each spreads the same number of points
        by_capitals = all(map(str.istitle, resources)) and all(map(str.islower, receivers))
        is_turned = by_capitals or (_have_one_sum(resources) and not _have_one_sum(receivers))
    if is_turned:
        reading.warn(
            f"{in_words(list(receivers), 3)} were read as receivers, and {in_words(list(resources), 3)} as resources. "
            f"If it is the other way round, {'leave out' if reading.transpose else 'add'} --transpose."
        )


def _have_one_sum(lines: Valuations) -> bool:
    return len(lines) > 1 and len({round(math.fsum(line.values()), 6) for line in lines.values()}) == 1


def _follows(line: dict[str, float], others: Valuations, summary: Summary, tolerance: float) -> bool:
    """Whether each of its numbers is that summary of the others', give or take a share of its largest number."""
    slack = tolerance * max(line.values(), default=0)
    return all(
        abs(amount - summary([other[key] for other in others.values()])) <= slack for key, amount in line.items()
    )


def _are_names(cells: list[str]) -> bool:
    """A few may be missing, as in a row of totals."""
    filled = list(filter(None, cells))
    return 2 * len(filled) > len(cells) and all(any(map(str.isalpha, cell)) and not is_amount(cell) for cell in filled)


def _are_remarks(cells: list[str]) -> bool:
    """Words, with no digit that could be meant as a valuation."""
    text = "".join(cells)
    return any(map(str.isalpha, text)) and not any(map(str.isdigit, text))


def _count_up(names: Sequence[str]) -> bool:
    return names[0].isdecimal() and list(names) == [str(int(names[0]) + step) for step in range(len(names))]


def _are_amounts(names: Sequence[str]) -> bool:
    """Whether these names are probably valuations: all are numbers, and they do not simply count 1, 2, 3."""
    return bool(names) and all(map(is_amount, names)) and not (names[0] in ("0", "1") and _count_up(names))
