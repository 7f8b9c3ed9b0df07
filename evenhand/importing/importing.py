"""`import_level`: a level from a table of valuations."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.importing.valuation_table import Reading, transposed, valuations_in
from evenhand.preferences.sheets import TableLike, read_sheet
from levels.files import keys_as_toml
from levels.level import Level
from levels.userfiles.errors import InputError, brief, log_note
from levels.userfiles.paths import PathLike, listed
from levels.userfiles.reading import folded
from levels.userfiles.wording import counted, in_words
from levels.userfiles.writing import check_suffix, writing
from levels.valuations import keys_of_valuations

_MOST_NAMED = 60


def import_level(
    valuations: TableLike | Mapping[Any, Any] | Iterable[Iterable[object]],
    *,
    names: str | None = None,
    skip: str | Iterable[str] = (),
    transpose: bool = False,
    name: str | None = None,
    out: PathLike | None = None,
    on_warning: Callable[[str], object] | None = None,
    on_summary: Callable[[str], object] | None = None,
) -> Level:
    """A level in which tastes differ, from a CSV file, a DataFrame, rows, an array or `{"Ann": {"bread": 11, …}, …}`.

    The table has a row for each receiver and a column for each resource, or with `transpose` the other way round.
    `names` is the column that names the rows, and `skip` has rows and columns to leave out. One factor scales the
    largest receiver's sum to 1. Everybody starts at 0, with no decay and time for any plan.

    `out` is a .toml file to save it in. The level is named after that file, or else after the table. `on_summary` is
    told who the receivers and resources are, and what was left out. `on_warning` is told of what may be misread.
    """
    target = check_suffix(out, ".toml", "a level")
    reading = Reading(
        None if names is None else str(names), list(map(str, listed(skip))), transpose, on_warning or log_note
    )
    is_file = isinstance(valuations, str | os.PathLike)
    source = Path(os.fspath(valuations) if isinstance(valuations, str | os.PathLike) else "valuations")
    rows = valuations_in(read_sheet(source, "valuations"), reading) if is_file else _in_python(valuations, reading)
    try:
        keys = keys_of_valuations(rows)
    except InputError as error:
        raise InputError(f"{source}: {error}" if is_file else str(error)) from None
    keys = {"name": (target or source).stem if name is None else name} | keys
    level = Level(**keys)
    if target:
        text = keys_as_toml({"version": level.version} | keys)
        with writing(target) as draft:
            draft.write_bytes(text.encode())
    if on_summary:
        on_summary(f"Receivers: {in_words([receiver.name for receiver in level.receivers], _MOST_NAMED)}.")
        on_summary(f"Resources: {in_words([resource.name for resource in level.resources], _MOST_NAMED)}.")
        on_summary(f"Left out: {in_words(reading.left_out or ['nothing'], _MOST_NAMED)}.")
    return level


def _in_python(given: Any, reading: Reading) -> Mapping[str, Mapping[str, object]]:
    """What has headings is read by the same rules as a file."""
    rows: list[Any]
    if isinstance(given, Mapping):
        return _chosen(_of_mapping(given), reading)
    if hasattr(given, "columns") and hasattr(given, "index"):  # a DataFrame, whose index may hold the names
        rows = [[given.index.name or "", *given.columns], *given.itertuples(name=None)]
    else:
        rows = listed(given.tolist() if hasattr(given, "tolist") else given)
    if not (rows and all(isinstance(row, Mapping) for row in rows)):
        if not rows or any(isinstance(row, str) or not isinstance(row, Iterable) for row in rows):
            raise InputError(
                'valuations are a CSV file, a DataFrame, a list of rows or a dict like {"Ann": {"bread": 11}, …}, '
                f"not {brief(given)}."
            )
        header, *body = rows = list(map(list, rows))
        for number, row in enumerate(rows, 1):
            if len(row) != len(header):
                raise InputError(
                    f"the valuations: row {number} has {counted(len(row), 'cell')}, but the first has {len(header)}."
                )
        if not any(isinstance(cell, str) for row in rows for cell in row):
            numbered = enumerate(zip(*rows, strict=True) if reading.transpose else rows, 1)
            return _chosen(_of_mapping({f"person-{n}": row for n, row in numbered}), replace(reading, transpose=False))
        _refuse_repeats(map(str, header), "column")
        rows = [dict(zip(header, row, strict=True)) for row in body]
    return valuations_in(read_sheet(rows, "valuations"), reading)


def _chosen(rows: dict[str, dict[str, object]], reading: Reading) -> Mapping[str, Mapping[str, object]]:
    """Where rows and columns come with their names, nothing needs guessing."""
    if reading.names is not None:
        raise InputError("`names` is for a table with headings, and these valuations have none. Leave it out.")
    columns = list(dict.fromkeys(name for row in rows.values() for name in row))
    reading.check_skipped([*rows, *columns])
    columns = [name for name in columns if reading.keeps("column", name)]
    rows = {name: {key: row.get(key, 0) for key in columns} for name, row in rows.items() if reading.keeps("row", name)}
    return transposed(rows) if reading.transpose else rows


def _of_mapping(given: Mapping[Any, Any]) -> dict[str, dict[str, object]]:
    """Names may be numbers, and a row may be a list, whose resources are then numbered from 1."""
    _refuse_repeats(map(str, given), "receiver")
    rows = {}
    for receiver, row in given.items():
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise InputError(f'{brief(receiver)}: the valuations should be like {{"bread": 11, …}}, not {brief(row)}.')
        if hasattr(row, "items"):  # a dict, or a pandas Series
            amounts = [(str(resource), amount) for resource, amount in row.items()]
        else:
            amounts = [(f"ball-{number}", amount) for number, amount in enumerate(row, 1)]
        _refuse_repeats((resource for resource, _ in amounts), "resource")
        rows[str(receiver)] = dict(amounts)
    return rows


def _refuse_repeats(names: Iterable[str], what: str) -> None:
    seen = set()
    for name in names:
        if folded(name) in seen:
            raise InputError(f"the {what} {brief(name)} is there twice. Give each its own name.")
        seen.add(folded(name))
