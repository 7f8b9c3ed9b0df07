"""From what a user types to a level or a strategy."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, cast

from evenhand.plans import read_plan
from evenhand.usercode import load_function
from game import strategies
from game.situation import Strategy
from levels.errors import InputError, brief, suggest
from levels.files import BUILT_IN, built_in_level, read_level
from levels.level import Level
from levels.reading import folded, tidy
from recorder.log import HUMAN

PathLike: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Provider:
    """A strategy, and the name that its logs carry."""

    name: str
    strategy: Strategy
    is_users_code: bool = False


@dataclass(frozen=True)
class BuiltIn:
    function: Callable[..., object]
    argument: str = ""
    """What stands after the colon, as help shows it. Such a function makes the strategy from its argument."""


STRATEGIES = {
    "neediest-first": BuiltIn(strategies.neediest_first),
    "random": BuiltIn(strategies.random),
    "favour": BuiltIn(strategies.favour, "GROUP"),
    "none": BuiltIn(strategies.none),
}


def find_level(given: Level | PathLike) -> Level:
    if isinstance(given, Level):
        return given
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"a level is a built-in name, a path or a Level, not {brief(given)}.")
    if given in BUILT_IN:
        return built_in_level(str(given))
    path = Path(given)
    if not path.suffix and not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
        hint = suggest(str(given), [*BUILT_IN, *(file.name for file in Path().glob("*.toml"))])
        raise InputError(f"{brief(str(given))} is neither a built-in level nor a file. {hint}")
    return read_level(path)


def find_provider(given: Strategy | PathLike, level: Level) -> Provider:
    if callable(given):
        name = tidy(getattr(given, "__name__", type(given).__name__))
        return Provider(f"{name}()" if name == HUMAN else name, given, is_users_code=True)
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"a strategy is a built-in name, a path or a function, not {brief(given)}.")
    text = os.fspath(given)
    name, colon, argument = text.partition(":")
    if name in STRATEGIES:
        return _built_in(name, argument if colon else None, level)
    if python := re.fullmatch(r"(.*\.py)(?::(.*))?", text, re.IGNORECASE):
        function = load_function(Path(python[1]), python[2] or "strategy")
        return Provider(tidy(Path(text).name), function, is_users_code=True)
    if text.lower().endswith((".csv", ".tsv")):
        return Provider(tidy(Path(text).name), strategies.follow(read_plan(Path(text), level)))
    raise InputError(
        f"{brief(text)} is not a built-in strategy, a plan (.csv) or a Python file (.py). {suggest(name, STRATEGIES)}"
    )


def _built_in(name: str, argument: str | None, level: Level) -> Provider:
    function, expected = STRATEGIES[name].function, STRATEGIES[name].argument
    if not expected:
        if argument is not None:
            raise InputError(f"the strategy {name} takes no argument. Write just {name}.")
        return Provider(name, cast(Strategy, function))
    if not argument:
        raise InputError(f"the strategy {name} needs an argument, as in {name}:{level.groups[0]}.")
    for group in level.groups:
        if folded(group) == folded(argument):
            return Provider(f"{name}:{group}", cast(Strategy, function(group)))
    raise InputError(f"{level.name} has no group {brief(argument)}. {suggest(argument, level.groups)}")
