"""When two levels count as the same. Stars, classes and studies store these keys, so none of them may change.

A level's title, goal, afterword, principles and published figures are in no key.
"""

import hashlib
import zlib

from levels.level import Level, stated

_LOOKS = ("version", "description", "colours")
_ABOUT_A_RECEIVER = ("note", "traits")


def key_of(level: Level) -> str:
    """The level's name and rules. The key stays when words or colours are edited, and changes with any number."""
    receivers = [_without(receiver, *_ABOUT_A_RECEIVER) for receiver in level.receivers]
    return _digest(_without(level, *_LOOKS) | {"receivers": receivers})


def story_key_of(level: Level) -> str:
    """The level with its words, for an experiment, where another story is another level.

    Before release 0.3, every class and study used this key.
    """
    return _digest(level)


def is_key_of(key: str, level: Level) -> bool:
    """Whether a stored key, of any release, stands for this level."""
    return key[:12] in (key_of(level), story_key_of(level))


def scenario_of(level: Level) -> str:
    """Equal for levels that show the same people and balls, under another name, in other colours or at another pace."""
    return _digest(_without(level, *_LOOKS, "name", "speed", "start"))


def star_keys_of(level: Level) -> tuple[str, str]:
    """The key of a player's stars, which also depend on the goal. Then the key that was used before release 0.3."""
    receivers = [(receiver.group, receiver.satisfaction) for receiver in level.receivers]
    facts: list[object] = [receivers, [resource.value for resource in level.resources], level.time_limit, level.decay]
    if level.further_keys or level.goal:
        arrivals = [resource.arrives for resource in level.resources]
        facts += [level.worths, level.decays, arrivals, level.full_time, level.goal]
    earlier = f"{level.name} {zlib.crc32(repr(tuple(facts)).encode()):08x}"
    return f"{level.name} {key_of(level)} {level.goal or ''}".strip(), earlier


def _without(part: object, *names: str) -> dict[str, object]:
    return {name: value for name, value in stated(part).items() if name not in names}


def _digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]
