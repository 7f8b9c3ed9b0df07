"""`run` and `score`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from evenhand.choices.entries import DELIVERY_COLUMNS, entry_of, rows_of
from evenhand.choices.players import Attempt
from evenhand.cli.arguments import (
    ATTEMPT_HELP,
    LEVEL_HELP,
    RUNS_HELP,
    STRATEGY_HELP,
    ByOption,
    ChosenLevelsOption,
    FiguresOption,
    Format,
    FormatOption,
    MetricsOption,
    PrinciplesOption,
    ReportOption,
    SeedOption,
)
from evenhand.cli.printing import finish, note, print_rows, print_scores_down, say, users_prints_aside
from evenhand.names.metrics import find_metrics, scores_with
from evenhand.provider import ENDING
from evenhand.scripting import running
from evenhand.tables import name_clashes
from game.scores import Score
from game.scores.record import obstacles
from levels.userfiles.errors import InputError
from levels.userfiles.writing import check_output
from recorder.log import Log

_ENDINGS = {"delivered-all": "all delivered", "time-up": "time ran out", "stopped": "the provider stopped"}


def run(
    level: Annotated[str, typer.Argument(metavar="LEVEL", help=LEVEL_HELP)],
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY", help=STRATEGY_HELP)],
    metrics: MetricsOption = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Save the log to this .json file.")] = None,
    seed: SeedOption = 0,
    form: FormatOption = Format.table,
) -> None:
    """Play a strategy without pictures, and print its scores.

    Example: evenhand run 5-receivers favour:red -o red.json
    """
    if out and out.suffix.lower() != ".json":
        raise InputError(f"{out}: `run` writes a log, so name a .json file. For a video, use `record`.")
    if out:
        check_output(out)
    with users_prints_aside():
        further = find_metrics(metrics or ())
        log = running.run(level, strategy, seed=seed)
    if out:
        log.save(out)
        say(f"Wrote {out}")
    print_runs([log], [out], form, further)
    for obstacle in obstacles(further, [log.level]):
        say(obstacle)


def score(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help=RUNS_HELP)],
    metrics: MetricsOption = None,
    deliveries: Annotated[bool, typer.Option("--deliveries", help="Print a row for each delivery instead.")] = False,
    receivers: Annotated[bool, typer.Option("--receivers", help="Print a row for each receiver instead.")] = False,
    level: ChosenLevelsOption = None,
    by: ByOption = None,
    principles: PrinciplesOption = None,
    attempt: Annotated[Attempt, typer.Option(help=ATTEMPT_HELP)] = "all",
    anonymous: Annotated[
        bool,
        typer.Option("--anonymous", help="Show numbers in place of the names of players and logs, also in errors."),
    ] = False,
    out: ReportOption = None,
    figures: FiguresOption = None,
    seed: Annotated[int, typer.Option(help="The seed of the report's tests.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Print the scores of saved logs, a row for each. With -o, it also writes a report of who got what.

    Example: evenhand score runs --attempt first --anonymous -o class.html
    """
    from evenhand.choices.scoring import score_logs  # `run` starts sooner without it

    errors: list[InputError] = []
    with users_prints_aside():
        rows = score_logs(
            logs,
            metrics=metrics or (),
            deliveries=deliveries,
            receivers=receivers,
            level=level,
            by=by,
            principles=principles or (),
            seed=seed,
            attempt=attempt,
            anonymous=anonymous,
            out=out,
            figures=figures,
            on_error=errors.append,
            on_warning=lambda warning: say(f"Warning: {warning}"),
        )
    if any_rows := bool(rows) or not errors:
        print_rows(rows, list(rows[0] if rows else ("log", "level", "provider", *DELIVERY_COLUMNS)), form)
    finish(errors, any_rows=any_rows, wrote=[out, figures])


def print_runs(
    logs: list[Log], paths: list[Path] | list[Path | None], form: Format, further: Sequence[Score] = ()
) -> None:
    with users_prints_aside():
        entries = [entry_of(log, scores_with(log, further)) for log in logs]
    rows = [row | {"log": path and str(path)} for row, path in zip(rows_of(entries), paths, strict=True)]
    for clash in name_clashes((metric.name for metric in further), ENDING):
        note(clash)
    if len(logs) == 1 and logs[0].duration == 0 and ".py" in logs[0].provider:
        note("the strategy's first answer was None, which stops the run. Is a `return` missing?")
    if form is Format.table and len(logs) == 1:
        (log,) = logs
        summary = f"{len(log.deliveries)} of {len(log.level.resources)} resources in {log.duration:.2f} s"
        print_scores_down(
            f"{log.player or log.provider} on {log.level.name}: {summary} ({_ENDINGS[log.ended]})", rows[0], further
        )
    else:
        print_rows(rows, list(rows[0]), form)
