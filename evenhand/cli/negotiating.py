"""`negotiate solve`, `negotiate run` and `negotiate tournament`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.arguments import (
    FiguresOption,
    Format,
    FormatOption,
    JobsOption,
    ReportOption,
    SchedulerOption,
    TimeoutOption,
)
from evenhand.cli.printing import finish, note, print_notes, print_rows, users_prints_aside, warnings_last
from evenhand.cli.progress import progress_bar
from evenhand.negotiation.agents import BUILT_IN
from evenhand.negotiation.rows import with_bids_as_text
from evenhand.tables import Row
from evenhand.tournaments import negotiating
from evenhand.tournaments.negotiating import ALL_BUILT_IN
from evenhand.tournaments.paper_tables import explanation, tables_of, with_utilities_of
from levels.userfiles.errors import InputError

negotiate = typer.Typer(
    name="negotiate",
    help="Let two sides negotiate. Give two GeniusWeb profiles or a level, or else the domain is random.",
    no_args_is_help=True,
)

_AGENT_HELP = f"{', '.join(BUILT_IN)}, mine.py or mine.py:name"
_A = Annotated[Path | None, typer.Argument(metavar="A", help="The first side's GeniusWeb profile (.json).")]
_B = Annotated[Path | None, typer.Argument(metavar="B", help="The second side's profile.")]
_Level = Annotated[
    str | None, typer.Option("--level", metavar="LEVEL", help="In place of profiles: a level with two groups.")
]


@negotiate.command()
def solve(
    a: _A = None,
    b: _B = None,
    level: _Level = None,
    frontier: Annotated[bool, typer.Option("--frontier", help="Add every point of the Pareto frontier.")] = False,
    seed: Annotated[int, typer.Option(help="The seed of the random domain.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Find the bargaining solutions, exactly. They are Nash, Kalai-Smorodinsky, equal-utility and largest-sum.

    Example: evenhand negotiate solve --level scarce --frontier
    """
    with warnings_last() as warnings:
        rows = negotiating.solve_negotiation(
            a, b, level=level, frontier=frontier, seed=seed, on_warning=warnings.append
        )
        _print_with_bids(rows, form)


@negotiate.command()
def run(
    agents: Annotated[tuple[str, str], typer.Option(metavar="X Y", help=f"X offers first. Each is {_AGENT_HELP}.")],
    a: _A = None,
    b: _B = None,
    level: _Level = None,
    seed: Annotated[int, typer.Option(help="The seed of the agents, and of the random domain.")] = 0,
    out: ReportOption = None,
    figures: FiguresOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Hold one negotiation. It prints a row for each offer, and then the outcome.

    Example: evenhand negotiate run --level scarce --agents boulware tit-for-tat -o offers.html
    """
    with users_prints_aside():
        rows = negotiating.negotiate(
            a, b, agents=agents, level=level, seed=seed, out=out, figures=figures, on_warning=note
        )
    if form is Format.table:
        played = {row["side"]: str(row["agent"]) for row in rows}  # side b may never have had a turn
        table = with_utilities_of(rows, [played.get(side, given) for side, given in zip("ab", agents, strict=True)])
        print_rows(table, list(table[0]), form)
    else:
        _print_with_bids(rows, form)
    finish([], any_rows=True, wrote=[out, figures])


@negotiate.command()
def tournament(
    a: _A = None,
    b: _B = None,
    level: _Level = None,
    agents: Annotated[
        list[str] | None,
        typer.Option("--agent", metavar="AGENT", help=f"{_AGENT_HELP}; or {ALL_BUILT_IN} for all seven, the default."),
    ] = None,
    repeats: Annotated[int, typer.Option(help="How many tournaments. Each has its own seed.")] = negotiating.REPEATS,
    seed: Annotated[int, typer.Option(help="The first seed. It also seeds the random domain.")] = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    timeout: TimeoutOption = None,
    out: ReportOption = None,
    figures: FiguresOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Measure how fair each agent is. Every agent meets every agent, itself included, on both sides.

    Example: evenhand negotiate tournament --agent built-in --agent mine.py -o tournament.html
    """
    errors: list[InputError] = []
    with warnings_last() as warnings:
        with users_prints_aside(), progress_bar("Negotiating") as progress:
            rows = negotiating.tournament(
                a,
                b,
                level=level,
                agents=agents or ALL_BUILT_IN,
                repeats=repeats,
                seed=seed,
                jobs=jobs,
                scheduler=scheduler,
                timeout=timeout,
                out=out,
                figures=figures,
                on_error=errors.append,
                on_warning=warnings.append,
                on_status=progress.status,
                progress=progress,
            )
        if rows and form is Format.table:
            for title, table in tables_of(rows).items():
                print(title)
                print_rows(table, list(table[0]), form)
                print()
            print_notes(["* marks the best of a column.", *explanation(rows, repeats)], warnings)
        elif rows:
            print_rows(rows, list(rows[0]), form)
    finish(errors, any_rows=bool(rows), wrote=[out, figures])


def _print_with_bids(rows: list[Row], form: Format) -> None:
    print_rows(rows if form is Format.json else with_bids_as_text(rows), list(rows[0]), form)
