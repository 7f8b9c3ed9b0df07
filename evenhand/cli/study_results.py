"""`study simulate`, `study export` and `study report`."""

from pathlib import Path
from typing import Annotated, cast

import typer

from evenhand.cli.arguments import FiguresOption, Format, FormatOption, MetricsOption, ReportOption
from evenhand.cli.printing import finish, print_rows, say, users_prints_aside
from evenhand.cli.progress import progress_bar
from evenhand.cli.voting import WithinOption
from evenhand.study.results.export import RECEIVERS, export_study
from evenhand.study.results.report import report_study
from evenhand.study.results.simulation import simulate_study
from evenhand.tables import Row
from levels.userfiles.wording import counted

FolderArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The study's folder.")]
NeutralOption = Annotated[bool, typer.Option("--neutral", help="Use the group-neutral features, not the paper's.")]
SimulatedOption = Annotated[bool, typer.Option("--simulated", help="Use the simulated votes, not the real ones.")]


def simulate(
    folder: FolderArgument,
    metrics: Annotated[
        list[str],
        typer.Option(
            "--metric",
            metavar="METRIC",
            help="What the simulated people judge by. For one condition: CONDITION=METRIC.",
        ),
    ],
    noise: Annotated[float, typer.Option(help="Their error, as a multiple of the typical difference in a pair.")] = 1.0,
    unclear: Annotated[float, typer.Option(help="The share of both-fair and both-unfair answers.")] = 0.39,
    votes_per_pair: Annotated[
        int | None, typer.Option(help="How many votes each pair gets. Default: as in study.toml.")
    ] = None,
    within: WithinOption = 0,
    seed: Annotated[int, typer.Option(help="The seed of the votes.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Rehearse with simulated votes. It shows how many votes the study needs, and never touches real ones.

    Example: evenhand study simulate my-study --metric gc
    """
    summary, warnings = list[str](), list[str]()
    with users_prints_aside():
        rows = simulate_study(
            folder,
            metrics,
            noise=noise,
            unclear=unclear,
            votes_per_pair=votes_per_pair,
            within=within,
            seed=seed,
            on_summary=summary.append,
            on_warning=warnings.append,
        )
    if form is Format.table:
        for condition in dict.fromkeys(row["condition"] for row in rows):
            _print_power([row for row in rows if row["condition"] == condition])
        print(
            "A percentage is the share of rehearsals with p under 0.05. Aim for 80% in the lines that you care about."
        )
    else:
        print_rows(rows, list(rows[0]), form)
    for line in summary:
        (print if form is Format.table and line not in warnings else say)(line)
    kept = sum(cast(int, row["votes"]) for row in rows if row["kept"])
    say(
        f"Kept {counted(kept, 'simulated vote')} for `study report` and `study export`. "
        "Once a real participant has consented, those commands need --simulated to use simulated votes."
    )


def export(
    folder: FolderArgument,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="OUT", help="The folder for the CSV files and the logs.")],
    metrics: MetricsOption = None,
    simulated: SimulatedOption = False,
    neutral: NeutralOption = False,
) -> None:
    """Write a study's data as CSV files. They hold the votes, videos, participants and runs.

    Example: evenhand study export my-study -o out
    """
    with users_prints_aside():
        paths = export_study(folder, out, metrics=metrics or (), simulated=simulated, neutral=neutral, on_warning=say)
    finish([], any_rows=True, wrote=[*paths, out / RECEIVERS if out / "runs.csv" in paths else None])


def report(
    folder: FolderArgument,
    out: ReportOption = None,
    figures: FiguresOption = None,
    metrics: MetricsOption = None,
    simulated: SimulatedOption = False,
    neutral: NeutralOption = False,
    within: WithinOption = 0,
    seed: Annotated[int, typer.Option(help="The seed of the intervals and the learning.")] = 0,
) -> None:
    """Write the whole analysis as one page. It shows which metrics agree with people, and learns a new one.

    Example: evenhand study report my-study -o report.html
    """
    warnings: list[str] = []
    with users_prints_aside(), progress_bar("Drawing") as bar:
        report_study(
            folder,
            out,
            figures=figures,
            metrics=metrics or (),
            simulated=simulated,
            neutral=neutral,
            within=within,
            seed=seed,
            on_warning=warnings.append,
            progress=bar,
        )
    for warning in warnings:
        say(warning)
    finish([], any_rows=True, wrote=[out, figures])


def _print_power(rows: list[Row]) -> None:
    """One condition's rows, turned on their side so that they fit a terminal."""
    lines = {"votes": ("votes", ","), "participants": ("participants", ","), "enough": ("enough for a report", ".0%")}
    lines |= {"c": ("c(z) to expect", ".2f"), "low": ("  95% from", ".2f"), "high": ("  to", ".2f")}
    lines |= {key: (key.replace("_", " ", 1), ".0%") for key in rows[0] if key.startswith("beats_")}
    lines |= {"contrast": ("differs from the other conditions", ".0%")}
    turned: list[Row] = [
        {"votes per pair": label} | {str(row["votes_per_pair"]): format(row[key], form) for row in rows}
        for key, (label, form) in lines.items()
        if rows[0][key] is not None
    ]
    people = f"people in {rows[0]['condition']}" if rows[0]["condition"] else "people"
    print(f"SIMULATED VOTES: if {people} judged by {rows[0]['metric']}, how often would a study show it?")
    print_rows(turned, list(turned[0]), Format.table, text_columns=["votes per pair"])
    print()
