"""`levels`, `levels generate`, `levels import`, `strategies` and `doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.arguments import Format, FormatOption
from evenhand.cli.printing import note, print_rows, say
from evenhand.doctor import diagnose
from evenhand.importing.importing import import_level
from evenhand.scripting import listing
from levels.userfiles.wording import counted

levels = typer.Typer(name="levels")


@levels.callback(invoke_without_command=True)
def _list(context: typer.Context, form: FormatOption = Format.table) -> None:
    """List the built-in levels. Its commands generate random ones, or import one from a table.

    Example: evenhand levels --format csv
    """
    if not context.invoked_subcommand:
        rows = listing.list_levels()
        if form is Format.table:  # a classic's story is too long for a line
            for row in rows:
                row["description"] = row.pop("title") or row["description"]
        print_rows(rows, list(rows[0]), form)


@levels.command()
def generate(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The folder to write them to.")],
    count: Annotated[int, typer.Option(help="How many levels.")] = 10,
    receivers: Annotated[int, typer.Option(help="How many receivers in each level.")] = 5,
    groups: Annotated[int, typer.Option(help="How many groups in each level.")] = 2,
    resources: Annotated[int, typer.Option(help="How many resources in each level.")] = 4,
    worths: Annotated[bool, typer.Option("--worths", help="Let the receivers' tastes differ.")] = False,
    arrivals: Annotated[bool, typer.Option("--arrivals", help="Let half of the resources arrive later.")] = False,
    seed: Annotated[int, typer.Option(help="The same seed gives the same levels.")] = 0,
) -> None:
    """Write random levels. `compare --level DIR` takes them all.

    Example: evenhand levels generate -o random --count 50 --receivers 6 --groups 3 --resources 4
    """
    made = listing.generate_levels(
        count=count,
        receivers=receivers,
        groups=groups,
        resources=resources,
        worths=worths,
        arrivals=arrivals,
        seed=seed,
        out=out,
    )
    say(f"{out} now holds the {counted(len(made), 'level')} asked for.")


@levels.command("import")
def _import(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE.csv", help="Rows are receivers (name first). Columns are resources.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="X.toml", help="The level file to write.")],
    names: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column that names the rows. Default: Name, or the first.")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A row or column to leave out. Give it as often as needed.")
    ] = None,
    transpose: Annotated[bool, typer.Option("--transpose", help="Rows are resources, and columns receivers.")] = False,
) -> None:
    """Make a level from a table of valuations. The table says what each resource is worth to each receiver.

    Example: evenhand levels import valuations.csv -o estate.toml
    """
    level = import_level(
        table, names=names, skip=skip or (), transpose=transpose, out=out, on_warning=note, on_summary=say
    )
    say(f"Wrote {out}, with {len(level.receivers)} receivers and {counted(len(level.resources), 'resource')}.")


def strategies(form: FormatOption = Format.table) -> None:
    """List the built-in strategies.

    Example: evenhand strategies
    """
    rows = listing.list_strategies()
    print_rows(rows, list(rows[0]), form)


def doctor(form: FormatOption = Format.table) -> None:
    """Say what this machine can do. It tries the renderers, encoder, display and audio, and says what to fix.

    Example: evenhand doctor
    """
    rows = diagnose()
    if form is Format.table:
        rows = [{"part": row["part"], "description": row["found"] or f"Not found. {row['mend']}"} for row in rows]
    print_rows(rows, list(rows[0]), form)
