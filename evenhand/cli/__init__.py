"""The `evenhand` command. Each subcommand parses its arguments, calls the library and prints."""

import gc
import importlib
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from evenhand.cli.ending import ending_plainly
from evenhand.version import __version__

_MODULES = {
    "play": "playing",
    "watch": "playing",
    "host": "hosting",
    "record": "recording",
    "run": "scoring",
    "score": "scoring",
    "choices": "choosing",
    "best": "comparing",
    "compare": "comparing",
    "strategies": "listing",
    "doctor": "listing",
    "levels": "listing",
    "study": "studying",
    "votes": "voting",
    "negotiate": "negotiating",
}
"""Each command is the function, or the group, of that name in its module."""


def app_with(commands: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        name="evenhand",
        add_completion=False,
        rich_markup_mode=None,  # the boxed help shows a flag as if it took a value
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    app.callback(invoke_without_command=True)(_options)
    for name in commands:
        command = getattr(importlib.import_module(f"evenhand.cli.{_MODULES[name]}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command)
        else:
            app.command()(command)
    return app


def __getattr__(name: str) -> typer.Typer:
    """`app` has all the commands."""
    if name != "app":
        raise AttributeError(name)
    return app_with(_MODULES)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"evenhand {__version__}")
        raise typer.Exit


def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A provider carries resources to receivers. Play it, record it in 3D, and score how fair it was.

    Without a command, it opens the game. Example: evenhand record 3-receivers neediest-first -o run.mp4
    """
    if not context.invoked_subcommand:
        from evenhand.cli.playing import play

        play()


def main() -> None:
    app = app_with(_MODULES.keys() & sys.argv[1:2] or _MODULES)  # one command starts sooner than all
    gc.freeze()  # the collector need not walk through all that was imported, least of all at exit
    with ending_plainly():
        app(prog_name="evenhand")
