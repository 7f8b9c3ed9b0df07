"""`study`, with `study create` and `study serve`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.browser.serving import HOST, PORT
from evenhand.cli.arguments import LEVEL_HELP, STRATEGY_HELP, Format, FormatOption, JobsOption, SeedOption, pixels_of
from evenhand.cli.printing import note, print_rows, say, users_prints_aside
from evenhand.cli.progress import progress_bar
from evenhand.cli.study_results import FolderArgument, export, report, simulate
from evenhand.study.folder import CONTACT_SHEET, SETTINGS
from evenhand.study.making.creating import create_study
from evenhand.study.making.selection import Selection
from evenhand.study.web.serving import serve_study
from recorder.options import CameraName

study = typer.Typer(name="study", help="Ask people which run is fairer.", no_args_is_help=True)

_IN_THE_TABLE = ("id", "level", "gc", "tgb", "mean", "plan")


@study.command()
def create(
    folder: FolderArgument,
    levels: Annotated[
        list[str] | None,
        typer.Option("--level", metavar="LEVEL", help=f"{LEVEL_HELP} Default: the logs' levels, or the paper's four."),
    ] = None,
    strategies: Annotated[list[str] | None, typer.Option("--strategy", metavar="STRATEGY", help=STRATEGY_HELP)] = None,
    logs: Annotated[list[Path] | None, typer.Option("--log", metavar="LOG", help="A saved run, or a folder.")] = None,
    play: Annotated[
        list[str] | None,
        typer.Option("--play", metavar="LEVEL", help="A level that participants play. Alone, it makes no videos."),
    ] = None,
    select: Annotated[
        Selection | None, typer.Option(help="Pick runs that differ most (default), or on which metrics disagree.")
    ] = None,
    count: Annotated[int | None, typer.Option(help="How many runs to select for each level. Default: 6.")] = None,
    restage: Annotated[
        bool, typer.Option("--restage", help="Have the scripted provider repeat a person's deliveries.")
    ] = False,
    swap_colours: Annotated[
        bool, typer.Option("--swap-colours", help="Add each level with its colours exchanged.")
    ] = False,
    seed: SeedOption = 0,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="In pixels. Default: 1280x720.")] = None,
    fps: Annotated[int | None, typer.Option(help="Frames a second. Default: 30.")] = None,
    camera: Annotated[CameraName | None, typer.Option(help="The point of view. Default: follow.")] = None,
    draft: Annotated[bool, typer.Option("--draft", help="Draw faster, with jagged edges.")] = False,
    jobs: JobsOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Make a study's folder. It holds plain videos, their logs, a contact sheet and study.toml.

    It picks six runs of each level, unless you give your own with --strategy and --log. You can repeat both options.
    If you run it again, it makes only what is missing.

    Example: evenhand study create my-study
    """
    warnings: list[str] = []
    with users_prints_aside(), progress_bar("Recording") as progress:
        rows = create_study(
            folder,
            levels=levels or (),
            strategies=strategies or (),
            logs=logs or (),
            play=play or (),
            select=select,
            count=count,
            restage=restage,
            swap_colours=swap_colours,
            seed=seed,
            size=None if size is None else pixels_of(size),
            fps=fps,
            camera=camera,
            draft=draft or None,
            jobs=jobs,
            progress=progress,
            on_warning=warnings.append,
        )
    if rows or form is not Format.table:
        print_rows(rows, list(rows[0]) if rows and form is not Format.table else _IN_THE_TABLE, form)
    for warning in warnings:
        say(f"Note: {warning}")
    first = f"Look at {folder / CONTACT_SHEET}, edit" if rows else "Edit"
    say(f"The study is ready. {first} {folder / SETTINGS}, and then `study serve` it.")


@study.command()
def serve(
    folder: FolderArgument,
    host: Annotated[str, typer.Option(help="The address to listen on. The default is this machine alone.")] = HOST,
    port: Annotated[int, typer.Option(help="The port to listen on. 0 picks a free one.")] = PORT,
) -> None:
    """Run the web survey. It prints an address for participants, and a secret one for you.

    Example: evenhand study serve my-study
    """
    serve_study(folder, host=host, port=port, on_warning=note)


for _command in (simulate, export, report):
    study.command()(_command)
