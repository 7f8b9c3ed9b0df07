"""Results go to standard output; messages and progress go to standard error."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from pathlib import Path

import typer
from rich import box
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from evenhand.cli.arguments import Format
from evenhand.reports.page import meaning_of
from evenhand.tables import Row, as_csv
from game.scores import Score, standard_scores

_DIGITS = {"time": ".2f", "value": "g", "time_limit": "g", "decay": "g", "p": ".2g", "p_holm": ".2g"}
_MOST_ERRORS = 50
_MOST_RICH_ROWS = 500  # Rich lays out only some hundreds of rows a second


def say(message: str) -> None:
    print(message, file=sys.stderr)


def note(message: str) -> None:
    say(f"Note: {message}")


def print_notes(lines: Sequence[str], warnings: Sequence[str]) -> None:
    """Under a table. A table that goes to a file keeps its warnings, but a terminal shows them only once."""
    for line in lines:
        if not (line in warnings and sys.stdout.isatty()):
            print(line)


@contextmanager
def warnings_last() -> Iterator[list[str]]:
    """What is added to the list is printed after the rows, which would push it off the screen."""
    warnings: list[str] = []
    try:
        yield warnings
    finally:
        sys.stdout.flush()
        for warning in warnings:
            note(warning)


def complain(error: Exception) -> None:
    say(f"Error: {error}")


def finish(errors: Sequence[Exception], *, any_rows: bool, wrote: Sequence[Path | None]) -> None:
    """End a command in which some of many things may have failed."""
    for path in filter(None, wrote if any_rows else ()):
        say(f"Wrote {path}")
    shown = _MOST_ERRORS if any_rows else 3  # where everything failed, it is mostly for one reason
    for error in errors[:shown]:
        complain(error)
    if len(errors) > shown:
        say(f"… and {len(errors) - shown:,} more.")
    if errors:
        raise typer.Exit(1 if any_rows else 2)


def users_prints_aside() -> AbstractContextManager[object]:
    """What a user's strategy or metric prints must not land among the results."""
    return redirect_stdout(sys.stderr)


def print_rows(rows: Sequence[Row], columns: Sequence[str], form: Format, text_columns: Sequence[str] = ()) -> None:
    if form is Format.json:
        json.dump(rows, sys.stdout, indent=1, ensure_ascii=False)
        print()
    elif form is Format.csv:
        sys.stdout.write(as_csv(rows, columns))
    else:
        text_columns = text_columns or [c for c in columns if any(isinstance(row[c], str) for row in rows)]
        cells = [[_cell(column, row[column]) for row in rows] for column in columns]
        if len(rows) > _MOST_RICH_ROWS:
            _print_plainly(columns, cells, text_columns)
            return
        table = _table()
        for column in columns:
            justify: JustifyMethod = "left" if column in text_columns else "right"
            table.add_column(Text(column), justify=justify, no_wrap=column != "description")
        for line in zip(*cells, strict=True):
            table.add_row(*map(Text, line))
        _print_whole(table, wrap="description" in columns)


def _print_plainly(columns: Sequence[str], cells: list[list[str]], text_columns: Sequence[str]) -> None:
    widths = [max(map(len, [name, *column])) for name, column in zip(columns, cells, strict=True)]
    forms = (f"{{:{'<' if name in text_columns else '>'}{width}}}" for name, width in zip(columns, widths, strict=True))
    line = "  ".join(forms) + "\n"
    sys.stdout.writelines(line.format(*row) for row in [columns, *zip(*cells, strict=True)])


def print_scores_down(heading: str, row: Row, further: Sequence[Score] = ()) -> None:
    """One row's scores down the page, with what each means."""
    print(heading)
    table = _table("score", "value", "meaning")
    for key, score in (standard_scores() | {score.name: score for score in further}).items():
        if key in row:
            table.add_row(Text(key), Text(_cell(key, row[key])), Text(meaning_of(score)), end_section=key == "tgb")
    _print_whole(table)


def _table(*columns: str) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)


def _cell(column: str, value: object) -> str:
    if isinstance(value, float):
        return format(value, _DIGITS.get(column, ".3f"))
    return "-" if value is None else str(value)


def _print_whole(table: Table, wrap: bool = False) -> None:
    """Rich would cut numbers short to fit a narrow terminal, so let the lines run over instead."""
    console = Console(highlight=False)
    if not (wrap and console.is_terminal):
        console.width = 100_000
    console.print(table)
