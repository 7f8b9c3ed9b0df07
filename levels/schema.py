"""The keys of a level file, with their defaults and limits."""

import numbers
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, cast

from pydantic import AfterValidator, Field, PlainValidator

from levels.userfiles.checking import Coordinate, Name, Number, Schema, Text, printable
from levels.userfiles.errors import InputError, brief, suggest

VERSION = 2
MAX_RECEIVERS = 200
MAX_RESOURCES = 1_000
MAX_SECONDS = 3_600
GOALS = (
    *("sd", "nh", "gc", "fi", "tgb", "mean", "min", "waste", "nash-welfare"),
    *("envy", "ef1", "efx", "proportional", "mms", "pareto", "mean-over-time", "min-over-time"),
)
"""The keys of the built-in scores. `levels` cannot import the scores from `game`, so a test keeps the two in step."""
PRINCIPLES = (*(key for key in GOALS if key != "tgb" and not key.endswith("-over-time")), "leximin")
ABOUT = ("title", "goal", "afterword", "principles", "published")
"""The keys that take no part in the rules, or in equality."""


def _hex_colour(text: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", text):
        raise ValueError('should be a colour written as "#rrggbb"')
    return text.lower()


def _goal(key: str) -> str:
    if key not in GOALS:
        raise InputError(f"there is no built-in score {brief(key)}. {suggest(key, GOALS)}")
    return key


def _principle(given: object) -> object:
    """The bundles are checked later, against the level's resources."""
    if isinstance(given, str):
        if (key := given.strip()) not in PRINCIPLES:
            raise InputError(
                f"{brief(given)} is not a built-in score of the end state. {suggest(key, PRINCIPLES)} "
                "To name an allocation, write it as { Ann = 4, Bo = 1 }."
            )
        return key
    listed = [given] if isinstance(given, Mapping) else given
    if not (isinstance(listed, list | tuple) and listed and all(isinstance(one, Mapping) for one in listed)):
        raise ValueError("should be a score's key, an allocation such as { Ann = 4, Bo = 1 }, or a list of allocations")
    return listed


def _principles_name(name: str) -> str:
    if "|" in name:
        raise ValueError('should hold no "|", which joins tied principles')
    return name


def _trait(given: object) -> float | str:
    if isinstance(given, str):
        return printable(given)
    if isinstance(given, bool):
        return given
    if isinstance(given, numbers.Real) and -1e308 < cast(float, given) < 1e308:
        return int(given) if isinstance(given, numbers.Integral) else float(given)
    raise ValueError("should be a finite number or a text")


_Share = Annotated[Number, Field(ge=0, le=1)]
_Decay = Annotated[Number, Field(ge=0, le=60)]
_Line = Annotated[Text, Field(max_length=255)]


class ReceiverKeys(Schema):
    group: Name
    satisfaction: _Share
    name: Name | None = None
    position: tuple[Coordinate, Coordinate] | None = None
    worth: dict[Name, _Share] = Field(default_factory=dict)
    decay: _Decay | None = None
    note: _Line = ""
    traits: dict[Name, Annotated[float | str, PlainValidator(_trait)]] = Field(default_factory=dict)


class ResourceKeys(Schema):
    value: Annotated[Number, Field(gt=0, le=1)]
    name: Name | None = None
    position: tuple[Coordinate, Coordinate] | None = None
    kind: Name | None = None
    count: Annotated[int, Field(strict=True, ge=1)] = 1
    arrives: Annotated[Number, Field(ge=0)] = 0.0


class ChoiceKeys(Schema):
    gives: dict[Name, Any]
    share: _Share


class PublishedKeys(Schema):
    who: Name
    source: Text = ""
    choices: Annotated[list[ChoiceKeys], Field(min_length=1)]


class LevelKeys(Schema):
    version: Literal[1, 2] = 1
    name: Name = "level"
    description: Text = ""
    time_limit: Annotated[Number, Field(gt=0, le=MAX_SECONDS)] = 30.0
    decay: _Decay = 0.003
    speed: Annotated[Number, Field(ge=0.1, le=100)] = 2.0
    start: tuple[Coordinate, Coordinate] | None = None
    colours: dict[Name, Annotated[Text, AfterValidator(_hex_colour)]] = Field(default_factory=dict)
    receivers: Annotated[list[ReceiverKeys], Field(min_length=2, max_length=MAX_RECEIVERS)]
    resources: Annotated[list[ResourceKeys], Field(min_length=1, max_length=MAX_RESOURCES)]
    full_time: Annotated[bool, Field(strict=True)] = False
    title: _Line = ""
    goal: Annotated[Text, AfterValidator(_goal)] | None = None
    afterword: Text = ""
    principles: dict[Annotated[Name, AfterValidator(_principles_name)], Annotated[Any, PlainValidator(_principle)]] = (
        Field(default_factory=dict)
    )
    published: list[PublishedKeys] = Field(default_factory=list)
