"""`choices`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.choices.analysing import choices_contrast, choices_count, choices_principles
from evenhand.choices.players import Attempt
from evenhand.cli.arguments import (
    ATTEMPT_HELP,
    RUNS_HELP,
    ByOption,
    ChosenLevelsOption,
    Format,
    FormatOption,
    MetricsOption,
    PrinciplesOption,
)
from evenhand.cli.printing import finish, print_rows, users_prints_aside, warnings_last
from evenhand.cli.progress import progress_bar
from evenhand.tables import Row
from levels.userfiles.errors import InputError

choices = typer.Typer(name="choices", help="Say what many people chose, and by which principle.", no_args_is_help=True)

RunsArgument = Annotated[list[Path], typer.Argument(metavar="RUNS...", help=RUNS_HELP)]
AttemptOption = Annotated[Attempt, typer.Option(help=ATTEMPT_HELP)]

_INTERVAL = "low and high are the share's 95% interval."


@choices.command()
def count(
    runs: RunsArgument,
    level: ChosenLevelsOption = None,
    by: ByOption = None,
    principles: PrinciplesOption = None,
    attempt: AttemptOption = "first",
    form: FormatOption = Format.table,
) -> None:
    """Count how often each allocation was chosen.

    Example: evenhand choices count splits.csv --level bonus-by-luck --by country
    """
    _show(choices_count, runs, form, _INTERVAL, level=level, by=by, principles=principles or (), attempt=attempt)


@choices.command()
def principles(
    runs: RunsArgument,
    people: Annotated[bool, typer.Option("--people", help="Print a row for each participant instead.")] = False,
    level: ChosenLevelsOption = None,
    by: ByOption = None,
    principles: PrinciplesOption = None,
    attempt: AttemptOption = "first",
    form: FormatOption = Format.table,
) -> None:
    """Say which principle people are nearest to on each level, and over all their levels (total).

    Example: evenhand choices principles class
    """
    how = f"people counts those who are nearest to the principle, and exactly those who follow it. {_INTERVAL}"
    if people:
        how = "distance is the share of the level's value that must change hands to follow the principle."
    options = {"level": level, "by": by, "principles": principles or (), "attempt": attempt}
    _show(choices_principles, runs, form, how, people=people, **options)


@choices.command()
def contrast(
    runs: RunsArgument,
    by: Annotated[
        str, typer.Option(metavar="COLUMN", help="What names the conditions: level, provider or a table's column.")
    ] = "condition",
    metrics: MetricsOption = None,
    level: ChosenLevelsOption = None,
    principles: PrinciplesOption = None,
    attempt: AttemptOption = "first",
    seed: Annotated[int, typer.Option(help="The seed of the shuffles.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Test whether people chose differently in two conditions, or on two twin levels.

    Example: evenhand choices contrast splits.csv --by condition
    """
    how = "difference is mean_a minus mean_b. Quote p_holm, unless you chose the measure before you saw the data."
    options = {"level": level, "by": by, "principles": principles or (), "attempt": attempt, "seed": seed}

    def shuffled(runs: list[Path], **options: Any) -> list[Row]:
        with progress_bar("Shuffling", after=1) as progress:
            return choices_contrast(runs, progress=progress, **options)

    _show(shuffled, runs, form, how, metrics=metrics or (), **options)


def _show(analyse: Callable[..., list[Row]], runs: list[Path], form: Format, how: str, **options: Any) -> None:
    """`how` goes under the table form."""
    errors: list[InputError] = []
    with warnings_last() as warnings:
        try:
            with users_prints_aside():
                rows = analyse(runs, on_error=errors.append, on_warning=warnings.append, **options)
        except InputError as error:
            rows, errors = [], [error, *errors]  # the logs that failed may be its cause
        if rows:
            hidden = ("participants_a", "participants_b", "in_both") if form is Format.table else ()
            print_rows(rows, [column for column in rows[0] if column not in hidden], form)
            if form is Format.table:
                print(how)
    finish(errors, any_rows=bool(rows), wrote=[])
