"""Arguments that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


LEVEL_HELP = "A built-in level (see `evenhand levels`) or a .toml file."
STRATEGY_HELP = "A built-in strategy (see `evenhand strategies`), a plan (.csv), mine.py or mine.py:name."

FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
SeedOption = Annotated[int, typer.Option(help="Seeds the strategy's random numbers.")]
