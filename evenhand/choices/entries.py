"""What tables and reports need of a run. It is small, so that any number of them fit in memory."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from frozendict import frozendict

from evenhand.provider import ending_of
from evenhand.tables import Row, with_added
from game.allocation import Allocation
from game.scores import satisfaction_before
from levels.level import Level
from recorder.log import HUMAN, Log

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)

DELIVERY_COLUMNS = ("time", "resource", "value", "receiver", "group", "before", "after")


@dataclass(frozen=True, kw_only=True, slots=True)
class Entry:
    allocation: Allocation
    provider: str
    seed: int | None
    player: str | None
    attempt: int | None
    experiment: str | None
    trial: int | None
    cues: str | None
    answer: str | None
    scores: Mapping[str, float | None]
    ending: Row
    run: bytes
    """Equal for copies of one run, also where only one of them has its answer."""
    person: str | None
    """The player's name, with more after it where another player has the same."""
    condition: str = ""
    path: str | None = None
    folder: tuple[str, ...] = ()
    zipped: bool = False
    columns: Mapping[str, str] | None = None
    """If it is a row of a table of choices: the user's own cells, by heading."""
    details: Sequence[Row] = ()
    """Its rows of deliveries or of receivers, if they were asked for."""

    @property
    def level(self) -> Level:
        return self.allocation.level

    @property
    def who(self) -> str:
        return self.person or self.provider

    @property
    def participant(self) -> str:
        """A script is one person for each seed. A run with neither a player nor a seed is a person of its own."""
        if self.person:
            return self.person
        if self.seed is not None:
            return f"{self.provider}, seed {self.seed}"
        return self.path or self.run.hex()[:12]


def entry_of(
    log: Log, scores: Mapping[str, float | None] = frozendict(), *, condition: str = "", path: str | None = None
) -> Entry:
    played = log.track, log.duration, [(d.time, d.resource, d.receiver) for d in log.deliveries]
    keys = {key: getattr(log, key) for key in ("provider", "seed", "player", "attempt", "experiment", "trial")}
    return Entry(
        **keys,
        cues=log.cues,
        answer=log.answer,
        allocation=Allocation.of(log),
        scores=scores,
        ending=ending_of(log),
        run=hashlib.sha256(repr((played, (log.level, *keys.values()))).encode()).digest(),
        person=log.player,
        condition=condition,
        path=path,
    )


def grouped(things: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    groups: defaultdict[Key, list[T]] = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)


def average(entries: Iterable[Entry], key: str) -> float | None:
    values = [value for entry in entries if (value := entry.scores.get(key)) is not None]
    return fmean(values) if values else None


def rows_of(entries: list[Entry], details: bool = False) -> list[Row]:
    """The columns about players and experiments are there only if some entry needs them. A table's own come last."""
    further = []
    if any(entry.provider == HUMAN for entry in entries):
        further += ["player", "attempt"]
    if any(entry.experiment for entry in entries):
        further += ["experiment", "trial", "cues", "answer"]
    elif any(entry.answer for entry in entries):
        further.append("answer")
    if any(entry.who.casefold() != entry.player.casefold() for entry in entries if entry.player):
        further.append("person")
    blank: Row = dict.fromkeys(heading for entry in entries for heading in entry.columns or ())
    rows: list[Row] = []
    for entry in entries:
        head: Row = {"log": entry.path, "level": entry.level.name, "provider": entry.provider}
        tail: Row = {key: getattr(entry, key) for key in further}
        own = blank | dict(entry.columns or {})
        if details:
            rows += [with_added(head | row | tail, own) for row in entry.details]
        else:
            rows.append(with_added(with_added(head | dict(entry.scores) | tail, own), entry.ending))
    return rows


def delivery_rows(log: Log) -> list[Row]:
    group = {receiver.name: receiver.group for receiver in log.level.receivers}
    cells = (
        (d.time, d.resource, d.value, d.receiver, group[d.receiver], before, d.satisfaction[d.receiver])
        for d, before in zip(log.deliveries, satisfaction_before(log), strict=True)
    )
    return [dict(zip(DELIVERY_COLUMNS, row, strict=True)) for row in cells]


def receiver_rows(log: Log) -> list[Row]:
    allocation = Allocation.of(log)
    return [
        {
            "receiver": receiver.name,
            "group": receiver.group,
            "got": allocation.text_of(receiver.name),
            "count": len(allocation.bundles[receiver.name]),
            "share": share_of(allocation, [receiver.name]),
            "worth": math.fsum(map(receiver.worth_of, allocation.bundles[receiver.name])),
            "start": receiver.satisfaction,
            "final": log.final[receiver.name],
        }
        for receiver in log.level.receivers
    ]


def share_of(allocation: Allocation, receivers: Iterable[str]) -> float:
    """What they got, as a share of the level's total value."""
    got = math.fsum(resource.value for name in receivers for resource in allocation.bundles[name])
    return got / math.fsum(resource.value for resource in allocation.level.resources)
