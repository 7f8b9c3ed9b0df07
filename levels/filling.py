"""From the keys that a user gave to resources and receivers: names, positions, and the checks across keys."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from frozendict import frozendict

from levels.colours import group_colours
from levels.layout import Point, heap, place_receivers, place_resources
from levels.parts import Receiver, Resource
from levels.schema import MAX_RESOURCES, LevelKeys
from levels.userfiles.checking import MAX_COORDINATE, Schema
from levels.userfiles.errors import InputError, brief, suggest
from levels.userfiles.reading import folded

_NEAREST_NEIGHBOUR = 0.8  # metres; any closer and two receivers would stand inside each other
_LONGEST_STEM = 250  # a name has 255 characters at most, and may end in "-1000"


def resources_of(given: LevelKeys) -> tuple[tuple[Resource, ...], Point]:
    """The resources, with each `count` made into that many, and the provider's start."""
    _refuse_late_or_many(given)
    each = [keys for keys in given.resources for _ in range(keys.count)]
    stems = [(keys.count > 1 and keys.name) or keys.kind or "ball" for keys in each]
    names = _numbered(stems, [keys.name if keys.count == 1 else None for keys in each])
    _refuse_repeats("resources", names)
    people = [point for point in (given.start, *(keys.position for keys in given.receivers)) if point]
    taken = [*people, *(keys.position for keys in given.resources if keys.position)]
    wanted: list[Point | None] = []
    for number, keys in enumerate(given.resources, 1):
        around = heap(keys.position, keys.count - 1, taken) if keys.position else []
        if keys.position and len(around) < keys.count - 1:
            raise InputError(
                f"resources #{number}, position: there is no room for {keys.count} resources there. "
                "Move it away from the others, or leave the position out."
            )
        taken += around
        wanted += [keys.position, *around] if keys.position else [None] * keys.count
    positions, start = place_resources(wanted, people, by_kind=any(keys.kind for keys in each))
    parts = zip(names, each, positions, strict=True)
    resources = (Resource(**_keys(keys, name=name, position=place)) for name, keys, place in parts)
    return tuple(resources), given.start or start


def receivers_of(given: LevelKeys, resources: tuple[Resource, ...], start: Point) -> tuple[Receiver, ...]:
    groups = [keys.group for keys in given.receivers]
    if clash := _same_to_a_reader(dict.fromkeys(groups)):
        raise InputError(f"receivers: the groups {clash[0]!r} and {clash[1]!r} differ only in case. Use one.")
    names = _numbered(groups, [keys.name for keys in given.receivers])
    _refuse_repeats("receivers", names)
    _refuse_unknown_worths(given, resources)
    balls = [resource.position for resource in resources]
    positions = place_receivers(groups, [keys.position for keys in given.receivers], balls, start)
    receivers = tuple(
        Receiver(**_keys(keys, name=name, position=place))
        for name, keys, place in zip(names, given.receivers, positions, strict=True)
    )
    _refuse_bad_positions(receivers, start)
    return receivers


def colours_of(given: LevelKeys) -> Mapping[str, str]:
    groups = list(dict.fromkeys(keys.group for keys in given.receivers))
    for group in given.colours:
        if group not in groups:
            raise InputError(f"colours: no receiver is in the group {group!r}. {suggest(group, groups)}")
    return frozendict(group_colours(groups, given.colours))


def _keys(given: Schema, **filled: object) -> dict[str, Any]:
    """All but `count`, so that a key of the schema without a field is an error, and is never dropped."""
    keys = (vars(given) | filled).items()
    return {key: frozendict(one) if isinstance(one, dict) else one for key, one in keys if key != "count"}


def _numbered(stems: list[str], names: list[str | None]) -> list[str]:
    """The given names. A missing name is made from its stem and a number, such as "red-1"."""
    numbers: Counter[str] = Counter()
    filled = []
    for stem, name in zip(stems, names, strict=True):
        stem = stem[:_LONGEST_STEM]
        numbers[stem] += 1
        filled.append(name or f"{stem}-{numbers[stem]}")
    return filled


def _refuse_late_or_many(given: LevelKeys) -> None:
    total = 0
    for number, keys in enumerate(given.resources, 1):
        total += keys.count
        if total > MAX_RESOURCES:
            raise InputError(
                f"resources #{number}, count: this makes {brief(total)} resources; the limit is {MAX_RESOURCES:,}. "
                "Lower a count."
            )
        if keys.arrives > given.time_limit:
            raise InputError(
                f"resources #{number}, arrives: second {keys.arrives:g} is after the time limit of "
                f"{given.time_limit:g}. Let it arrive earlier, or raise time_limit."
            )
    if clash := _same_to_a_reader(dict.fromkeys(keys.kind for keys in given.resources if keys.kind)):
        raise InputError(f"resources: the kinds {clash[0]!r} and {clash[1]!r} differ only in case. Use one.")


def _refuse_unknown_worths(given: LevelKeys, resources: tuple[Resource, ...]) -> None:
    known = dict.fromkeys([*(r.kind for r in resources if r.kind), *(r.name for r in resources)])
    for number, keys in enumerate(given.receivers, 1):
        for word in keys.worth:
            if word not in known:
                mend = suggest(word, known)
                if f"{word}-1" in known:
                    mend = f'To mean all of {word}-1, {word}-2 …, give those resources kind = "{word}".'
                raise InputError(f"receivers #{number}, worth: no resource has the kind or name {word!r}. {mend}")


def _refuse_bad_positions(receivers: tuple[Receiver, ...], start: Point) -> None:
    for receiver in receivers:
        if math.dist(receiver.position, start) < _NEAREST_NEIGHBOUR / 2:
            raise InputError(f"start: the provider would stand inside {receiver.name!r}. Move one of them.")
    if any(max(map(abs, receiver.position)) > MAX_COORDINATE for receiver in receivers):
        raise InputError(
            f"receivers: the automatic layout would reach past {MAX_COORDINATE} m. "
            "Move the resources and the start nearer to [0, 0], or give each receiver a position."
        )
    for one, other in itertools.combinations(receivers, 2):
        if math.dist(one.position, other.position) < _NEAREST_NEIGHBOUR:
            raise InputError(
                f"receivers: {one.name!r} and {other.name!r} stand inside each other. "
                f"Keep their positions at least {_NEAREST_NEIGHBOUR} m apart."
            )


def _refuse_repeats(key: str, names: list[str]) -> None:
    if clash := _same_to_a_reader(names):
        raise InputError(f"{key}: two are named {clash[1]!r}. Give each its own name.")


def _same_to_a_reader(names: Iterable[str]) -> tuple[str, str] | None:
    seen: dict[str, str] = {}
    for name in names:
        if folded(name) in seen:
            return seen[folded(name)], name
        seen[folded(name)] = name
    return None
