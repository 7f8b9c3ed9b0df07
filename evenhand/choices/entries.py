"""What a table or a class's page needs of a log. It is small, so that any number of them fit in memory."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from evenhand.tables import Row
from game.metrics import TIE
from game.scores import Score
from levels.level import Level
from recorder.log import Log


@dataclass(frozen=True, kw_only=True)
class Entry:
    level: Level
    provider: str
    player: str | None
    attempt: int | None
    experiment: str | None
    trial: int | None
    cues: str | None
    answer: str | None
    scores: Mapping[str, float | None]
    allocation: str
    """Who got what, whatever the order of delivery."""
    given: Mapping[str, float]
    """The value that each group was given."""
    run: bytes
    """Equal for copies of one run, also where only one of them has its answer."""
    person: str | None
    """The player's name, with more after it where another player has the same."""
    path: str | None = None
    folder: tuple[str, ...] = ()
    zipped: bool = False
    deliveries: Sequence[Row] = ()

    @property
    def who(self) -> str:
        return self.person or self.provider


def entry_of(log: Log, scores: Mapping[str, float | None]) -> Entry:
    group_of = {receiver.name: receiver.group for receiver in log.level.receivers}
    played = log.track, log.duration, [(d.time, d.resource, d.receiver) for d in log.deliveries]
    about = log.level, log.provider, log.seed, log.player, log.attempt, log.experiment, log.trial
    return Entry(
        **{
            key: getattr(log, key) for key in ("provider", "player", "attempt", "experiment", "trial", "cues", "answer")
        },
        level=log.level,
        scores=scores,
        allocation=allocation_of(log),
        given={g: math.fsum(d.value for d in log.deliveries if group_of[d.receiver] == g) for g in log.level.groups},
        run=hashlib.sha256(repr((played, about)).encode()).digest(),
        person=log.player,
    )


def by_allocation(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The commonest first."""
    alike: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        alike[entry.allocation].append(entry)
    return sorted(alike.values(), key=len, reverse=True)


def average(entries: Iterable[Entry], key: str) -> float | None:
    values = [value for entry in entries if (value := entry.scores[key]) is not None]
    return fmean(values) if values else None


def best_by(score: Score, entries: Iterable[Entry]) -> list[Entry]:
    """All that tie for the first place."""
    scored = [(score.sign * value, entry) for entry in entries if (value := entry.scores[score.name]) is not None]
    best = max((value for value, _ in scored), default=0.0)
    return [entry for value, entry in scored if value > best - TIE]


def allocation_of(log: Log) -> str:
    """A resource is named by its kind. Without one, by its value, unless its worth depends on who gets it."""
    by_name = any(receiver.worth for receiver in log.level.receivers)
    resources = {resource.name: resource for resource in log.level.resources}
    bundles: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
    for delivery in log.deliveries:
        resource = resources[delivery.resource]
        label = resource.kind or (resource.name if by_name else f"{resource.value:g}")
        bundles[delivery.receiver].append((-resource.value, label))
    parts = []
    for receiver in log.level.receivers:
        if counts := Counter(label for _, label in sorted(bundles[receiver.name])):
            things = (label if count == 1 else f"{count} \u00d7 {label}" for label, count in counts.items())
            parts.append(f"{receiver.name}: {' + '.join(things)}")
    return ";  ".join(parts) or "nothing to anybody"
