"""Arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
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
MetricsOption = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="METRIC", help="A score, nash-welfare, or your own: mine.py:name."),
]
ReportOption = Annotated[Path | None, typer.Option("--out", "-o", help="Write a report to this .html file.")]
FiguresOption = Annotated[
    Path | None,
    typer.Option("--figures", metavar="DIR", help="Write the report's plots here: PDF, SVG and their data as CSV."),
]
