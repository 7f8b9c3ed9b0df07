"""The valuations in a table as people save it, without the totals, remarks and footnotes around them."""

import math
import re
from collections.abc import Callable, Sequence
from statistics import fmean

from evenhand.preferences.decimals import numeric_columns
from evenhand.preferences.sheets import Sheet
from evenhand.tables import as_number
from levels.schema import MAX_RECEIVERS, MAX_RESOURCES
from levels.userfiles.errors import InputError, brief
from levels.userfiles.reading import folded

Valuations = dict[str, dict[str, float]]
Summary = Callable[[list[float]], float]
Warn = Callable[[str], object]

_TOTALS = ("total", "totals", "sum")
_SUMMARIES: dict[str, Summary] = {
    **dict.fromkeys((*_TOTALS, "all", "summe", "gesamt", "somme", "suma", "totale", "totaal"), math.fsum),
    **dict.fromkeys(("average", "avg", "mean"), fmean),
}
_ROUNDING = 0.02  # a sheet shows rounded numbers, but adds up the exact ones
_SUMMARY_ROWS = 3
_OTHER_COLUMNS = 20  # for names, remarks and summaries


def valuations_in(table: Sheet, warn: Warn) -> Valuations:
    """By receiver and resource. `warn` is told of each text that is left out, and of what may be misread."""
    if len(table.cells) > MAX_RESOURCES + _OTHER_COLUMNS:
        raise InputError(f"{table.name}: a level may have {MAX_RESOURCES:,} resources at most. Remove some columns.")
    table = _without_footnotes(table, warn)
    if len(table.numbers) > MAX_RECEIVERS + _SUMMARY_ROWS:
        raise table.fault(MAX_RECEIVERS, f"a level may have {MAX_RECEIVERS} receivers at most. Remove some rows.")
    rows = _rows(table, *_names_and_resources(table, warn))
    if not any(rows.values()):
        return rows
    try:
        columns = _without_summaries(_transposed(rows), "column", warn)
        return _without_summaries(_transposed(columns), "row", warn)
    except InputError as error:
        raise InputError(f"{table.name}: {error}") from None


def _without_footnotes(table: Sheet, warn: Warn) -> Sheet:
    """Those are the last lines, below an empty one, if each has only one cell."""
    filled = [sum(map(bool, row)) for row in zip(*table.cells.values(), strict=True)]
    last = max((row for row, cells in enumerate(filled) if cells > 1), default=len(filled))
    if last + 1 >= len(filled) or table.numbers[last + 1] == table.numbers[last] + 1:
        return table
    warn(f"Left out the text below the table, from {table.place(last + 1)} on.")
    return table.only([row <= last for row in range(len(filled))])


def _names_and_resources(table: Sheet, warn: Warn) -> tuple[str, list[str]]:
    """The column of the receivers' names, and those of the resources."""
    first, *others = table.cells
    if not first and others and (not any(table.cells[first]) or all(map(_is_text, table.cells[others[0]]))):
        first, *others = others  # a spreadsheet's margin, or the row numbers that pandas and R write
    if others and _are_amounts([table.headings[name] for name in others]):
        raise InputError(
            f"{table.name}: the first row holds numbers. Put a row above it, with a heading for the names and for "
            "each resource."
        )
    if _are_amounts(table.cells[first]):
        warn(
            f"The first column, {brief(table.headings[first])}, holds numbers, which were read as the receivers' "
            "names. If it is a resource, put a column of names before it."
        )
    if not all(map(_is_text, table.cells[first])):
        return first, others
    remarks = [name for name in others if _are_remarks(table.cells[name])]
    for name in remarks:
        warn(f"Left out the column {brief(table.headings[name])}, which holds words and no numbers.")
    return first, [name for name in others if name not in remarks]


def _rows(table: Sheet, names: str, resources: list[str]) -> Valuations:
    numbers = numeric_columns(table, resources)
    rows: Valuations = {}
    for row, receiver in enumerate(table.cells[names]):
        if not receiver:
            raise table.fault(row, "the first cell is empty. Write the receiver's name there.")
        if folded(receiver) in map(folded, rows):
            raise table.fault(row, f"the receiver {brief(receiver)} is there twice. Give each receiver one row.")
        rows[receiver] = {}
        for name in resources:
            resource, cell = table.headings[name], table.cells[name][row]
            amount = numbers[resource][row] if resource in numbers else as_number(cell)
            if amount is None or amount < 0:
                raise table.fault(
                    row,
                    f"{resource}: should be a number, 0 or more, not {brief(cell)}. "
                    "Write 0 for what is worth nothing, and keep only resources after the first column.",
                )
            rows[receiver][resource] = amount
    return rows


def _without_summaries(lines: Valuations, what: str, warn: Warn) -> Valuations:
    """Leave out the last rows or columns, if both their names and their numbers say that they are sums or means."""
    names = list(lines)
    end = len(names)
    while end > 1 and _summaries_named(names[end - 1]):
        end -= 1
    kept = {name: lines[name] for name in names[:end]}
    for name in names[end:]:
        if any(_follows(lines[name], kept, summary, _ROUNDING) for summary in _summaries_named(name)):
            continue
        if folded(name) in _TOTALS:
            raise InputError(f"the {what} {name} is not the sum of the others. Correct it, remove it or rename it.")
        warn(f"Kept the {what} {brief(name)}, as its numbers are no sums or means. If they should be, remove it.")
        kept[name] = lines[name]
    if len(kept) > 2:
        *others, last = kept
        if _follows(kept[last], {name: kept[name] for name in others}, math.fsum, 1e-9):
            warn(f"The {what} {brief(last)} is the sum of those before it. If it is a total, remove it.")
    return kept


def _summaries_named(name: str) -> list[Summary]:
    return [_SUMMARIES[word] for word in re.findall(r"\w+", folded(name)) if word in _SUMMARIES]


def _follows(line: dict[str, float], others: Valuations, summary: Summary, tolerance: float) -> bool:
    """Whether each of its numbers is that summary of the others', give or take a share of its largest number."""
    slack = tolerance * max(line.values(), default=0)
    return all(
        abs(amount - summary([other[key] for other in others.values()])) <= slack for key, amount in line.items()
    )


def _transposed(lines: Valuations) -> Valuations:
    return {key: {name: line[key] for name, line in lines.items()} for key in next(iter(lines.values()))}


def _is_text(cell: str) -> bool:
    return as_number(cell) is None


def _are_remarks(cells: list[str]) -> bool:
    """Words, with no digit that could be meant as a valuation."""
    text = "".join(cells)
    return any(map(str.isalpha, text)) and not any(map(str.isdigit, text))


def _are_amounts(names: Sequence[str]) -> bool:
    """Whether these names are probably valuations: all are numbers, and they do not simply count 1, 2, 3."""
    in_order = [[str(number) for number in range(start, start + len(names))] for start in (0, 1)]
    return list(names) not in in_order and not any(map(_is_text, names))
