"""A level, with every default and position filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from frozendict import frozendict

from levels.answers import Gives, answers_of
from levels.filling import colours_of, receivers_of, resources_of
from levels.layout import Point
from levels.parts import Receiver, Resource, Stated, stated
from levels.schema import ABOUT, VERSION, LevelKeys
from levels.userfiles.checking import check
from levels.userfiles.errors import InputError, brief, suggest
from levels.userfiles.reading import tidy
from levels.userfiles.versions import refuse_newer

__all__ = ["Level", "Receiver", "Resource", "stated"]

PRACTICE = "practice"
"""The name of every practice level."""

Part = TypeVar("Part", Receiver, Resource)


@dataclass(frozen=True, init=False, repr=False)
class Level(Stated):
    """A scenario. It takes the keys of a level file, checks them, and fills in what they leave out:

    Level(receivers=[{"group": "red", "satisfaction": 0.1}, …], resources=[{"value": 0.5}], decay=0)
    """

    version: int
    """It is 2 if the level has any `further_keys`, and 1 otherwise. A version that the user gives is ignored."""
    name: str
    description: str
    time_limit: float
    decay: float
    speed: float
    start: Point
    colours: Mapping[str, str]
    receivers: tuple[Receiver, ...]
    resources: tuple[Resource, ...]
    full_time: bool = False
    """The run lasts until the time limit, whatever the provider does."""
    title: str = field(default="", compare=False)
    goal: str | None = field(default=None, compare=False)
    """The key of the score that the stars depend on."""
    afterword: str = field(default="", compare=False)
    principles: Mapping[str, str | tuple[Gives, ...]] = field(default=frozendict(), compare=False)
    """Named answers to the level: a score's key, or allocations."""
    published: tuple[Mapping[str, Any], ...] = field(default=(), compare=False)
    """What real people chose. Each entry has `who`, `source` and `choices`."""

    def __init__(self, /, **keys: Any) -> None:
        refuse_newer(keys, "level", VERSION)
        _refuse_swallowed_keys(keys)
        given = check(LevelKeys, keys)
        resources, start = resources_of(given)
        receivers = receivers_of(given, resources, start)
        filled = {"start": start, "colours": colours_of(given), "receivers": receivers, "resources": resources}
        vars(self).update(dict(given) | filled | answers_of(given, keys, receivers, resources))
        vars(self)["version"] = 2 if self.further_keys else 1
        if self.goal == "tgb" and len(self.groups) < 2:
            raise InputError("goal: tgb compares groups, and this level has only one. Choose another goal.")

    def __hash__(self) -> int:
        """It uses only the keys in which levels mostly differ. Every run looks its level up, so this must be quick."""
        numbers = [r.satisfaction for r in self.receivers] + [r.value for r in self.resources]
        return hash((self.name, self.time_limit, self.decay, *numbers))

    @property
    def groups(self) -> tuple[str, ...]:
        """The groups' names, in the order of their first receivers."""
        return tuple(self.colours)

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds' names, in the order of their first resources."""
        return tuple(dict.fromkeys(resource.kind for resource in self.resources if resource.kind))

    @property
    def further_keys(self) -> tuple[str, ...]:
        """The keys that this level uses, and that make it version 2."""
        used = {
            "worth": any(receiver.worth for receiver in self.receivers),
            "decay": any(receiver.decay is not None for receiver in self.receivers),
            "note": any(receiver.note for receiver in self.receivers),
            "traits": any(receiver.traits for receiver in self.receivers),
            "kind": bool(self.kinds),
            "arrives": any(resource.arrives for resource in self.resources),
            "full_time": self.full_time,
        }
        return tuple(key for key in used if used[key])

    @property
    def tastes_differ(self) -> bool:
        """Whether some resource is worth more to one receiver than to another."""
        return any(receiver.worth for receiver in self.receivers) and len(set(self.worths)) > 1

    @property
    def worths(self) -> tuple[tuple[float, ...], ...]:
        """A row for each receiver, with the worth of each resource to them."""
        return tuple(tuple(map(receiver.worth_of, self.resources)) for receiver in self.receivers)

    @property
    def decays(self) -> dict[str, float]:
        """What each receiver loses in a second, by name."""
        return {r.name: self.decay if r.decay is None else r.decay for r in self.receivers}

    def worth(self, resource: Resource | str, receiver: Receiver | str) -> float:
        """What a resource adds for a receiver, before the cap at 1. Each is an object or a name."""
        return _found(receiver, Receiver, self.receivers).worth_of(_found(resource, Resource, self.resources))


def _refuse_swallowed_keys(keys: Mapping[str, Any]) -> None:
    for name in ("colours", "principles", "published"):
        tables = table if isinstance(table := keys.get(name), list) else [table]
        if "receivers" not in keys and any(isinstance(one, dict) and "receivers" in one for one in tables):
            what = "a colour" if name == "colours" else "a part of it"
            raise InputError(f"every key below [{name}] is read as {what}. Move that table to the end of the file.")


def _found(given: object, kind: type[Part], parts: Sequence[Part]) -> Part:
    if isinstance(given, kind):
        return given
    what = kind.__name__.lower()
    if not isinstance(given, str):
        raise InputError(f"worth(resource, receiver) needs a {what} or its name here, not {brief(given)}.")
    name = tidy(given)
    for part in parts:
        if part.name == name:
            return part
    raise InputError(f"there is no {what} {brief(name)}. {suggest(name, [part.name for part in parts])}")


def title_of(level: Level) -> str:
    return level.title or level.name


def about(level: Level) -> dict[str, Any]:
    """Those of the level's keys that take no part in the rules or in equality."""
    return {key: getattr(level, key) for key in ABOUT if getattr(level, key)}


def are_twins(one: Level, other: Level) -> bool:
    """Whether two levels differ, but only in words and traits. A practice is nobody's twin."""
    return one != other and PRACTICE not in (one.name, other.name) and _numbers(one) == _numbers(other)


def _numbers(level: Level) -> object:
    receivers = [(r.name, r.group, r.satisfaction, r.position) for r in level.receivers]
    rules = level.time_limit, level.speed, level.start, level.full_time
    return receivers, level.resources, level.worths, level.decays, rules
