"""Level files, and the built-in ones."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from levels.level import Level, about, stated
from levels.schema import VERSION
from levels.userfiles.errors import InputError
from levels.userfiles.reading import reading
from levels.userfiles.versions import toml_keys

THE_FOUR = ("2-receivers", "3-receivers", "4-receivers", "5-receivers")
DILEMMAS = ("scarce", "short-of-time", "fast-decay", "three-groups", "minority", "crowd")
CLASSICS = (
    *("flute", "leaky-bucket", "need-or-merit", "need-or-luck", "harvests", "grapefruit-and-avocado"),
    *("herreiner-puppe-2", "herreiner-puppe-5", "herreiner-puppe-6", "bonus-by-luck", "bonus-by-merit"),
)
BUILT_IN = (*THE_FOUR, *DILEMMAS, *CLASSICS)


class Shelf(NamedTuple):
    title: str
    about: str
    names: tuple[str, ...]


SHELVES = (
    Shelf(
        "Who deserves it?",
        "No clock and no right answer. Choose, and see who chose as you did.",
        ("flute", "bonus-by-luck", "bonus-by-merit", "need-or-merit", "need-or-luck"),
    ),
    Shelf(
        "Different tastes",
        "The same thing is worth more to one than to another.",
        ("leaky-bucket", "grapefruit-and-avocado", "herreiner-puppe-2", "herreiner-puppe-6", "herreiner-puppe-5"),
    ),
    Shelf("Against the clock", "Satisfaction falls while you walk. Earn stars.", THE_FOUR),
    Shelf("Dilemmas", "What is fair in one way is unfair in another.", (*DILEMMAS, "harvests")),
)
"""Every built-in level, in the order in which a newcomer should meet them."""
_MEGABYTES = 1


def read_level(path: Path) -> Level:
    with reading(path, kind="level", megabytes=_MEGABYTES) as text:
        return Level(**{"name": path.stem} | toml_keys(text, "level", VERSION))


def as_toml(level: Level) -> str:
    """A file that gives this level again, with every position, and with all that is `about` it."""
    keys = stated(level) | about(level)
    return keys_as_toml(keys | {key: list(map(stated, keys[key])) for key in ("receivers", "resources")})


def keys_as_toml(keys: Mapping[str, Any]) -> str:
    import tomli_w  # few commands write a level

    text = tomli_w.dumps(keys)
    if len(text.encode()) > _MEGABYTES * 1_000_000:
        raise InputError(
            f"the file of {keys['name']} would be too large: a level may have {_MEGABYTES} MB at most. "
            "Use fewer receivers or resources."
        )
    return text


@functools.cache
def built_in_level(name: str) -> Level:
    return read_level(Path(__file__).with_name("scenarios") / f"{name}.toml")


def built_in_like(level: Level) -> Level | None:
    """The built-in level that has this one's name, and is equal to it."""
    return built_in if level.name in BUILT_IN and (built_in := built_in_level(level.name)) == level else None
