"""Arguments that several commands share."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from evenhand.names.metrics import built_in_scores
from levels.userfiles.errors import InputError, brief
from recorder.options import RendererName


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


_ON_REQUEST = [name for name, score in built_in_scores().items() if not score.standard]
LEVEL_HELP = "A built-in level (see `evenhand levels`) or a .toml file."
STRATEGY_HELP = "A built-in strategy (see `evenhand strategies`), a plan (.csv), mine.py or mine.py:name."
FURTHER_METRICS = f"{', '.join(_ON_REQUEST)}, a learned model (.json) or mine.py:name."

FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
SeedOption = Annotated[int, typer.Option(help="The seed of the strategy's random numbers.")]
MetricsOption = Annotated[
    list[str] | None,
    typer.Option("--metric", metavar="METRIC", help=f"A score, {FURTHER_METRICS}"),
]
JobsOption = Annotated[int | None, typer.Option(help="How many processes to use. Default: one for each core.")]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
TimeoutOption = Annotated[float | None, typer.Option(metavar="S", help="End a run that takes more seconds than this.")]
RendererOption = Annotated[RendererName, typer.Option(help="What draws the scene. auto uses OpenGL if there is a GPU.")]
ReportOption = Annotated[Path | None, typer.Option("--out", "-o", help="Write a report to this .html file.")]
FiguresOption = Annotated[
    Path | None,
    typer.Option("--figures", metavar="DIR", help="Write the report's plots here: PDF, SVG and their data as CSV."),
]

RUNS_HELP = "Logs, folders or zip files of logs, or tables of choices (.csv)."
ATTEMPT_HELP = "Which runs count, if somebody played a level several times."
ChosenLevelsOption = Annotated[
    list[str] | None,
    typer.Option("--level", metavar="LEVEL", help="Keep only this level's runs. It fills a table's missing column."),
]
ByOption = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Split the results by level, provider or a table's column.")
]
PrinciplesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--principle", metavar="NAME=METRIC", help="A principle in place of the levels' own. Repeat for more."
    ),
]


def pixels_of(size: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", size)):
        raise InputError(f"--size should be a width and a height, such as 1280x720, not {brief(size)}.")
    return int(match[1]), int(match[2])
