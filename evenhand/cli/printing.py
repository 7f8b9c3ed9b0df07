"""Results go to standard output; messages go to standard error."""

import json
import sys
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from evenhand.cli.arguments import Format
from evenhand.tables import Row, as_csv
from game.scores import SCORES
from recorder.log import Log

_ENDINGS = {"delivered-all": "all delivered", "time-up": "time ran out", "stopped": "the provider stopped"}


def say(message: str) -> None:
    print(message, file=sys.stderr)


def complain(error: Exception) -> None:
    say(f"Error: {error}")


def print_rows(rows: Sequence[Row], columns: Sequence[str], form: Format) -> None:
    if form is Format.json:
        print(json.dumps(rows, indent=1, ensure_ascii=False))
    elif form is Format.csv:
        sys.stdout.write(as_csv(rows, columns))
    else:
        table = _table()
        for column in columns:
            numeric = not any(isinstance(row[column], str) for row in rows)
            table.add_column(column, justify="right" if numeric else "left", no_wrap=column != "description")
        for row in rows:
            table.add_row(*(_cell(column, row[column]) for column in columns))
        _print_whole(table)


def print_run(log: Log, row: Row, form: Format) -> None:
    """One run's row. As a table it runs down the page, with what each score means."""
    if form is not Format.table:
        print_rows([row], list(row), form)
        return
    summary = f"{len(log.deliveries)} of {len(log.level.resources)} resources in {log.duration:.2f} s"
    print(f"{log.provider} on {log.level.name}: {summary} ({_ENDINGS[log.ended]})")
    table = _table("score", "value", "meaning")
    for key, meaning in SCORES.items():
        table.add_row(key, _cell(key, row[key]), meaning, end_section=key == "tgb")
    _print_whole(table)


def _table(*columns: str) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)


def _cell(column: str, value: object) -> Text:
    if isinstance(value, float):
        digits = ".3f" if column in (*SCORES, "before", "after") else ".2f" if column == "time" else "g"
        return Text(format(value, digits))
    return Text("-" if value is None else str(value))


def _print_whole(table: Table) -> None:
    """Rich would cut numbers short to fit a narrow terminal, so let the lines run over instead."""
    console = Console(highlight=False)
    if table.columns[-1].header != "description" or not console.is_terminal:
        console.width = 100_000
    console.print(table)
