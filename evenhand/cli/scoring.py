"""`run` and `score`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from evenhand import api
from evenhand.cli.arguments import LEVEL_HELP, STRATEGY_HELP, Format, FormatOption, SeedOption
from evenhand.cli.printing import complain, print_rows, print_run, say
from levels.errors import InputError
from recorder.log import Log


def run(
    level: Annotated[str, typer.Argument(metavar="LEVEL", help=LEVEL_HELP)],
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help=STRATEGY_HELP)],
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Save the log to this .json file.")] = None,
    seed: SeedOption = 0,
    form: FormatOption = Format.table,
) -> None:
    """Play a strategy without pictures, and print its scores.

    Example: evenhand run 5-receivers favour:red -o red.json
    """
    if out and out.suffix.lower() != ".json":
        raise InputError(f"{out}: `run` writes a log, so name a .json file. For a video, use `record`.")
    log = play(level, strategy, seed)
    if out:
        log.save(out)
        say(f"Wrote {out}")
    print_scores(log, out, form)


def score(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Logs, or folders of logs.")],
    deliveries: Annotated[bool, typer.Option("--deliveries", help="A row for each delivery instead.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Print the scores of saved logs, a row for each.

    Example: evenhand score runs --format csv
    """
    errors: list[InputError] = []
    rows = api.score_logs(logs, deliveries=deliveries, on_error=errors.append)
    if rows or not errors:
        print_rows(rows, api.DELIVERY_COLUMNS if deliveries else api.LOG_COLUMNS, form)
    for error in errors:
        complain(error)
    if errors:
        raise typer.Exit(1 if rows else 2)


def play(level: str, strategy: str, seed: int) -> Log:
    with redirect_stdout(sys.stderr):  # what a strategy prints must not land among the results
        return api.run(level, strategy, seed=seed)


def print_scores(log: Log, path: Path | None, form: Format) -> None:
    (row,) = api.score_logs(log)
    print_run(log, row | {"log": str(path) if path else None}, form)
