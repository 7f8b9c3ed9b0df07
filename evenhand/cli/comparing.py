"""`best` and `compare`."""

from pathlib import Path
from typing import Annotated, cast

import typer

from evenhand.cli.arguments import (
    FURTHER_METRICS,
    LEVEL_HELP,
    STRATEGY_HELP,
    FiguresOption,
    Format,
    FormatOption,
    JobsOption,
    MetricsOption,
    ReportOption,
    SchedulerOption,
    TimeoutOption,
)
from evenhand.cli.printing import (
    finish,
    print_notes,
    print_rows,
    print_scores_down,
    say,
    users_prints_aside,
    warnings_last,
)
from evenhand.cli.progress import progress_bar
from evenhand.comparison import comparing
from evenhand.comparison.summary import AT_LEAST
from evenhand.names.metrics import find_metric
from evenhand.reports.estimates import with_interval
from evenhand.scripting import running
from evenhand.scripting.running import Plans
from evenhand.tables import Row
from levels.files import THE_FOUR
from levels.userfiles.errors import InputError


def best(
    level: Annotated[str, typer.Argument(metavar="LEVEL", help=LEVEL_HELP)],
    metric: Annotated[str, typer.Option(metavar="METRIC", help=f"A score, leximin, {FURTHER_METRICS}")],
    worst: Annotated[bool, typer.Option("--worst", help="Find the worst plan instead.")] = False,
    plans: Annotated[
        Plans, typer.Option(help="Which plans to try. `any` includes those that stop early.")
    ] = "complete",
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Save the plan to this .csv file.")] = None,
    seed: Annotated[int, typer.Option(help="The seed of the search, if there are too many plans to try all.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Find the best plan for a metric. A plan is an order of deliveries, without waiting.

    Example: evenhand best scarce --metric leximin -o plan.csv
    """
    with warnings_last() as warnings, users_prints_aside(), progress_bar("Searching", after=1) as progress:
        found = find_metric(metric, leximin=True)
        row = running.best(
            level,
            metric,
            worst=worst,
            plans=plans,
            seed=seed,
            out=out,
            progress=progress,
            on_status=progress.status,
            on_warning=warnings.append,
        )
    if out:
        say(f"Wrote {out}")
    assert isinstance(row["plan"], list)
    plan = ", ".join(f"{step['resource']} to {step['receiver']}" for step in row["plan"])
    if form is Format.table:
        how = "exact" if row["exact"] else "not exact: the best that a search found"
        heading = f"{row['provider']} on {row['level']} ({how}): {plan or 'give nothing'}"
        print_scores_down(heading, row, [found])
    else:
        print_rows([row if form is Format.json else row | {"plan": plan}], list(row), form)


def compare(
    levels: Annotated[
        list[str] | None,
        typer.Option("--level", metavar="LEVEL", help=f"{LEVEL_HELP} Or a folder. Default: the paper's four."),
    ] = None,
    strategies: Annotated[
        list[str] | None,
        typer.Option(
            "--strategy", metavar="STRATEGY", help=f"{STRATEGY_HELP} Or a folder. Default: the simple built-ins."
        ),
    ] = None,
    metrics: MetricsOption = None,
    labels: Annotated[
        list[str] | None, typer.Option("--label", metavar="TEXT", help="A name for each strategy, in their order.")
    ] = None,
    repeats: Annotated[
        int, typer.Option(help="How many runs of each strategy on each level. Each has its own seed.")
    ] = 1,
    seed: Annotated[int, typer.Option(help="The first seed.")] = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    timeout: TimeoutOption = None,
    logs: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the log of every run in this folder.")] = None,
    versus: Annotated[
        bool, typer.Option("--versus", help="Instead, print a paired test for each pair of strategies and metric.")
    ] = False,
    out: ReportOption = None,
    figures: FiguresOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Run strategies on levels and rank them. As CSV or JSON, it prints a row for each run.

    Give --level, --strategy and --metric as often as you like. It ranks by the first metric, or else by min.

    Example: evenhand compare --strategy neediest-first --strategy random --repeats 100 -o report.html
    """
    errors: list[InputError] = []
    notes: list[str] = []
    with warnings_last() as warnings:
        with users_prints_aside(), progress_bar("Running") as progress:
            rows = comparing.compare(
                levels or THE_FOUR,
                strategies or comparing.DEFAULT_STRATEGIES,
                metrics=metrics or (),
                labels=labels or (),
                repeats=repeats,
                seed=seed,
                jobs=jobs,
                scheduler=scheduler,
                timeout=timeout,
                summary=form is Format.table and not versus,
                versus=versus,
                out=out,
                figures=figures,
                logs=logs,
                on_error=errors.append,
                on_warning=warnings.append,
                on_summary=notes.append,
                on_status=progress.status,
                progress=progress,
            )
        if rows and form is Format.table:
            if versus:
                print_rows(rows, list(rows[0]), form)
                print()
            else:
                _print_estimates("Means", rows, ("mean", "low", "high"))
                _print_estimates("Gaps to the optimum", rows, ("gap", "gap_low", "gap_high"))
            print_notes(notes, warnings)
        elif rows:
            print_rows(rows, list(rows[0]), form)
    finish(errors, any_rows=bool(rows), wrote=[out, figures, logs])


def _print_estimates(title: str, rows: list[Row], columns: tuple[str, str, str]) -> None:
    """Each interval goes under its mean, so that the table fits a terminal."""
    table: dict[object, Row] = {}
    for row in rows:
        mean, low, high = (cast(float | None, row[column]) for column in columns)
        cell = None if mean is None else with_interval(mean, low, high).replace(" ", "\n")
        if cell and columns[0] == "gap" and not row["exact"]:
            cell = AT_LEAST + cell
        table.setdefault(row["provider"], {"provider": row["provider"]})[str(row["metric"])] = cell
    print(title)
    print_rows(list(table.values()), list(table[rows[0]["provider"]]), Format.table, text_columns=["provider"])
    print()
