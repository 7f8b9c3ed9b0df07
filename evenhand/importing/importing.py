"""`import_level`: a level from a table of valuations."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from evenhand.importing.valuation_table import valuations_in
from evenhand.preferences.sheets import read_sheet
from levels.files import keys_as_toml
from levels.level import Level
from levels.userfiles.errors import InputError, brief, log_note
from levels.userfiles.paths import PathLike
from levels.userfiles.reading import folded
from levels.userfiles.writing import check_suffix, writing
from levels.valuations import keys_of_valuations


def import_level(
    valuations: PathLike | Mapping[Any, Any],
    *,
    name: str | None = None,
    out: PathLike | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> Level:
    """A level in which tastes differ, from a CSV file or from `{"Ann": {"bread": 11, …}, …}`.

    The table has a row for each receiver, with the name first, and a column for each resource. One factor scales the
    largest row's sum to 1. Everybody starts at 0, with no decay and time for any plan.

    `out` is a .toml file to save it in. The level is named after that file, or else after the table.
    `on_warning` is told of text in the table that was left out, and of a row or column that may be no valuations.
    """
    target = check_suffix(out, ".toml", "a level")
    if isinstance(valuations, Mapping):
        source, keys = Path("valuations"), keys_of_valuations(_of_mapping(valuations))
    elif isinstance(valuations, str | os.PathLike):
        source = Path(valuations)
        rows = valuations_in(read_sheet(source, "valuations"), on_warning or log_note)
        try:
            keys = keys_of_valuations(rows)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
    else:
        kind = type(valuations).__name__
        raise InputError(
            f'valuations are a CSV file, or a dict like {{"Ann": {{"bread": 11}}, …}}, not of type {kind}. '
            'Of a DataFrame with the names as its index, give .to_dict("index").'
        )
    keys = {"name": (target or source).stem if name is None else name} | keys
    level = Level(**keys)
    if target:
        text = keys_as_toml({"version": level.version} | keys)
        with writing(target) as draft:
            draft.write_bytes(text.encode())
    return level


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
