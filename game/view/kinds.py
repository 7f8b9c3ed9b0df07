"""How a level's balls look: the pattern, size and name of each."""

import functools
import math
import re
from collections import Counter
from typing import NamedTuple

from assets.patterns import PATTERNS
from levels.level import Level, Resource

LARGEST_BALL = 0.42  # metres of radius at value 1; area goes with value
_PATTERN_SHOWS = 0.38  # the largest ball has at least this radius, where patterns must be told apart


class Look(NamedTuple):
    """Balls with equal looks are worth the same as each other, to everybody."""

    pattern: int
    """For `assets.patterns.pattern`."""
    radius: float
    label: str
    """Its kind, or its name if somebody's `worth` names it. Its value follows, if it adds that for everybody."""
    worths: tuple[float, ...]
    """Its worth to each receiver."""


@functools.lru_cache(maxsize=16)
def looks_of(level: Level) -> dict[str, Look]:
    """By the resources' names. A kind has one pattern, but a ball that has a worth of its own gets its own."""
    named = {name for receiver in level.receivers for name in receiver.worth}

    def sort_of(resource: Resource) -> str | None:
        return resource.name if resource.name in named else resource.kind

    sorts = dict.fromkeys(filter(None, map(sort_of, level.resources)))
    patterns = {sort: 1 + index % PATTERNS for index, sort in enumerate(sorts)}
    largest = LARGEST_BALL
    if patterns:
        largest = max(largest, _PATTERN_SHOWS / math.sqrt(max(resource.value for resource in level.resources)))
    looks = {}
    for resource in level.resources:
        sort, worths = sort_of(resource) or "", tuple(receiver.worth_of(resource) for receiver in level.receivers)
        value = f"{resource.value:.3g}"
        label = sort if set(worths) != {resource.value} else f"{sort} +{value}" if sort else value
        looks[resource.name] = Look(patterns.get(sort, 0), largest * math.sqrt(resource.value), label, worths)
    return looks


class Sort(NamedTuple):
    """Balls that are alike, as a picture of who got what shows them."""

    place: int
    """Among the level's sorts."""
    pattern: int
    size: float
    """Its radius, as a share of the level's largest."""
    name: str
    """Its own name or its kind, with its value where that is needed to tell it from the others."""
    needs_its_name: bool
    """Not if it is the level's only sort, or if its size is all that sets it apart."""

    @property
    def letter(self) -> str:
        """A name that is short enough to stand on the ball."""
        return self.name if len(self.name) <= 2 and self.name[:1].isalpha() else ""


@functools.lru_cache(maxsize=16)
def sorts_of(level: Level) -> dict[str, Sort]:
    """By the resources' names."""
    looks, valued = looks_of(level), {name for receiver in level.receivers for name in receiver.worth}

    def word_for(resource: Resource) -> str:
        if resource.name in valued or not (resource.kind or re.fullmatch(r"ball-\d+", resource.name)):
            return resource.name
        return resource.kind or ""

    keys = {resource.name: (word_for(resource), resource.value) for resource in level.resources}
    places = {key: place for place, key in enumerate(dict.fromkeys(keys.values()))}
    sizes, largest = Counter(word for word, _ in places), max(look.radius for look in looks.values())
    return {
        name: Sort(
            places[word, value],
            looks[name].pattern,
            looks[name].radius / largest,
            word if word and sizes[word] == 1 else f"{word} {value:.3g}".strip(),
            bool(word) and len(places) > 1,
        )
        for name, (word, value) in keys.items()
    }


def worths_need_showing(level: Level) -> bool:
    """Whether some ball's worth differs from its value. Its size then does not show what it adds."""
    looks = looks_of(level)
    return any(set(looks[resource.name].worths) != {resource.value} for resource in level.resources)


def room_for_notes(level: Level) -> float:
    """0 with no notes, 1 with short ones, and up to about 4 with the longest."""
    longest = max(len(receiver.note) for receiver in level.receivers)
    return max(longest / 60, 1) if longest else 0


def has_cards(level: Level) -> bool:
    """Whether any receiver has a note or worths to show."""
    return any(receiver.note for receiver in level.receivers) or worths_need_showing(level)
