"""The log: a run, who played it, and its JSON file."""

import json
import numbers
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from frozendict import frozendict

from game.audit import audit
from game.clock import to_ticks
from game.ledger import satisfaction_at
from game.run import Delivery, Run
from levels.files import built_in_like
from levels.level import Level, about, stated
from levels.schema import ABOUT, VERSION
from levels.userfiles.checking import check
from levels.userfiles.errors import InputError, brief
from levels.userfiles.reading import reading
from levels.userfiles.versions import from_json
from levels.userfiles.writing import writing
from recorder.log_schema import Cueing, LogKeys

HUMAN = "human"
MAX_MEGABYTES = 100
_MOST_MEMORY = 850_000_000  # bytes. The largest real log needs about half: an hour with a new pose at every tick
_BYTES_FOR = {",": 40, '"': 30, ":": 90, "[": 100, "{": 150}
"""For each of these marks in the text, parsing takes at most this much memory."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Log(Run):
    """A finished run. Its attributes are the keys of its JSON file."""

    format: ClassVar[str] = "evenhand-log"

    evenhand: str
    provider: str
    seed: int | None = None
    player: str | None = None
    attempt: int | None = None
    cues: Cueing | None = None
    experiment: str | None = None
    trial: int | None = None
    answer: str | None = None
    choose_first: bool = False
    """The player chose an allocation with no clock, and the rules then played it."""
    thinking_seconds: float | None = None

    def __repr__(self) -> str:
        summary = f"{len(self.deliveries)} deliveries in {self.duration:.2f} s, {self.ended}"
        return f"<Log of {self.provider} on {self.level.name}: {summary}>"

    @property
    def version(self) -> int:
        """The format version of the log is that of its level."""
        return self.level.version

    @property
    def about(self) -> dict[str, Any]:
        """The level's title, goal, afterword, principles and published figures, as far as it has them."""
        return about(self.level)

    @property
    def allocation(self) -> dict[str, list[str]]:
        """The names of the resources that each receiver got, in the level's order."""
        owners = {delivery.resource: delivery.receiver for delivery in self.deliveries}
        bundles: dict[str, list[str]] = {receiver.name: [] for receiver in self.level.receivers}
        for resource in self.level.resources:
            if resource.name in owners:
                bundles[owners[resource.name]].append(resource.name)
        return bundles

    def satisfaction_at(self, seconds: float) -> Mapping[str, float]:
        """Everybody's satisfaction by name, at the nearest tick and after any delivery on it.

        Any second up to the level's time limit will do: decay goes on after the run's end.
        """
        given: object = seconds
        limit = self.level.time_limit
        is_number = isinstance(given, numbers.Real) and not isinstance(given, bool)
        if not (is_number and 0 <= seconds < limit + 1 and to_ticks(seconds) <= to_ticks(limit)):
            raise InputError(f"satisfaction_at takes a second from 0 to the time limit, {limit:g}, not {brief(given)}.")
        return satisfaction_at(self, to_ticks(seconds))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the log as JSON. An existing file is replaced, unless it is a person's log of another run."""
        path, text = Path(path), as_json(self)
        with writing(path) as draft:
            if _is_a_persons(path):
                stored = read_log(path) if self.provider == HUMAN else None
                if stored == self:
                    draft.write_bytes(path.read_bytes())
                    return
                if stored != replace(self, answer=None):  # the same run may gain its player's answer
                    raise _not_replaced(path)
            draft.write_bytes(text.encode())


def check_replaceable(path: Path) -> None:
    """Refuse a path that a script's log must not replace: a person's log, or a file that is not a log."""
    contents = _contents(path)
    if contents and Log.format.encode() not in contents:
        raise InputError(f"{path}: the run's log would replace this file. Choose another name with -o.")
    if _is_a_persons(path):
        raise _not_replaced(path)


def _is_a_persons(path: Path) -> bool:
    return bool(re.search(rb'"provider"\s*:\s*"human"', _contents(path)))


def _not_replaced(path: Path) -> InputError:
    return InputError(f"{path}: this is a person's log, which no run replaces. Choose another name.")


def read_log(path: Path) -> Log:
    with reading(path, kind="log", megabytes=MAX_MEGABYTES) as text:
        return parse_log(text)


def parse_log(text: str) -> Log:
    """The log in a file's text. The caller keeps to MAX_MEGABYTES, and puts the file's name before an InputError."""
    if 2 * sys.getsizeof(text) + sum(size * text.count(mark) for mark, size in _BYTES_FOR.items()) > _MOST_MEMORY:
        raise InputError(
            "the log is damaged, or too large: it has more values than any run makes, and reading them could take "
            "over 1 GB. If you added data of your own, keep it in another file."
        )
    return from_json(text, "log", VERSION, _from_keys)


def _from_keys(given: dict[str, Any]) -> Log:
    keys = check(LogKeys, given)
    parts: dict[str, Any] = {
        "level": _level(keys.level, given.get("about")),
        "deliveries": tuple(
            Delivery(d.time, d.resource, d.value, d.receiver, frozendict(d.satisfaction)) for d in keys.deliveries
        ),
        "final": frozendict(keys.final),
        "track": tuple(keys.track),
        "whys": tuple(keys.whys),
    }
    log = Log(**dict(keys) | parts)
    if given["version"] != log.version:
        raise InputError(
            f"version: it says {given['version']}, but its level is of version {log.version}. "
            "If the log is from a newer Evenhand, upgrade."
        )
    audit(log)
    return log


def _level(keys: dict[str, Any], told: object) -> Level:
    """An `about` of any other form is a researcher's own key, and is passed over."""
    if isinstance(told, dict) and told.keys() & ABOUT:
        return Level(**keys | {key: told[key] for key in ABOUT if key in told})
    level = Level(**keys)
    return built_in_like(level) or level


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def as_json(log: Log) -> str:
    """One line for each key, delivery and pose: easy to read, and to compare."""
    built_in = built_in_like(log.level)
    told = None if built_in and about(built_in) == log.about else log.about
    keys = {
        "format": log.format,
        "version": log.version,
        "evenhand": log.evenhand,
        "level": log.level,
        **_present({"about": told or None}),
        "provider": log.provider,
        **_present({"player": log.player, "attempt": log.attempt, "cues": log.cues}),
        **_present({"experiment": log.experiment, "trial": log.trial, "answer": log.answer}),
        **_present({"choose_first": log.choose_first or None, "thinking_seconds": log.thinking_seconds}),
        "seed": log.seed,
        "duration": log.duration,
        "ended": log.ended,
        "deliveries": list(log.deliveries),
        "final": log.final,
        **_present({"whys": [why._asdict() for why in log.whys] or None}),
        "track": [_present(pose._asdict()) for pose in log.track],
    }
    return "{\n" + ",\n".join(f' "{key}": {_lines(value)}' for key, value in keys.items()) + "\n}\n"


def _present(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}


def _lines(value: object) -> str:
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"  {_lines(entry)}" for entry in value) + "\n ]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=stated)
