"""`host`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.browser.serving import HOST, PORT
from evenhand.classroom import hosting
from evenhand.cli.arguments import LEVEL_HELP
from evenhand.cli.printing import say
from levels.userfiles.wording import counted


def host(
    levels: Annotated[
        list[str] | None, typer.Option("--level", metavar="LEVEL", help=f"{LEVEL_HELP} Default: the paper's four.")
    ] = None,
    experiment: Annotated[Path | None, typer.Option(metavar="E.toml", help="Play this experiment.")] = None,
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="The folder for the logs. Use a new one for each class.")
    ] = Path(hosting.FOLDER),
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets in other machines. The default does not.")
    ] = HOST,
    port: Annotated[int, typer.Option(help="The port to listen on. 0 picks a free one.")] = PORT,
) -> None:
    """Let a class play in their browsers. It prints an address for the players, and a secret one for you.

    Example: evenhand host --level 2-receivers --level minority --host 0.0.0.0
    """
    logs = hosting.host(levels or (), experiment=experiment, out=out, host=host, port=port)
    say(f"The class has {counted(len(logs), 'log')} in {out}. To continue, run the same command again.")
