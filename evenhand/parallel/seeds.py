"""Playing every meeting with every seed. A meeting is a strategy on a level, or two agents."""

import math
import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

from evenhand.parallel.packing import fingerprint
from evenhand.parallel.pool import Batch, Busy, Lost
from evenhand.parallel.workers import SLOW_SECONDS, Workers
from evenhand.usercode.blame import name_of
from evenhand.usercode.notes import each_note_once, notes_to
from levels.userfiles.errors import log_note
from levels.userfiles.wording import in_words

_BATCHES_FOR_A_WORKER = 4  # so that none is left alone with the end of the work


class Meeting(NamedTuple):
    title: str
    play: Callable[[int], Any]
    """It takes the seed."""
    files: frozenset[str]
    """The users' files that `play` runs."""
    functions: Sequence[Callable[..., Any]] = ()
    """The functions and objects, passed from Python, that `play` calls."""


class Played(NamedTuple):
    meeting: int
    results: dict[int, Any]
    """By seed: what `play` returned, or `Lost`."""


class UsersCode(NamedTuple):
    """Whether the user gave any Python files, and any functions, as strategies, agents or metrics."""

    files: bool = False
    functions: bool = False

    @classmethod
    def among(cls, given: Sequence[Any]) -> "UsersCode":
        return cls(bool(files_among(given)), any(map(callable, given)))

    @property
    def apart(self) -> bool:
        """Whether even a single job needs another process. A file needs one, so that a crash cannot end this one.

        A passed function stays in this process, where its caller can see what it does.
        """
        return self.files and not self.functions


def files_among(given: Sequence[Any]) -> frozenset[str]:
    """The Python files among the given strategies, agents or metrics."""
    texts = [os.fspath(one) for one in given if isinstance(one, str | os.PathLike)]
    return frozenset(text for text in texts if ".py" in text.lower())


def play_seeds(
    meetings: Sequence[Meeting],
    seeds: range,
    workers: Workers,
    users: UsersCode,
    *,
    at_once: int,
    on_status: Callable[[str], object],
    on_warning: Callable[[str], object] = log_note,
    singly: bool = False,
) -> Generator[Played]:
    """Yield the results as they come. A worker gets up to `at_once` seeds at a time.

    With `singly`, it sends back each seed's result at once, so a crash or a timeout loses only that one. That is always
    so for users' code. `on_warning` is told of a passed function that changed its own variables in its first batch, and
    once of each warning from inside a user's code.
    """
    singly = singly or any(users) or workers.timeout is not None
    if users.apart or (users.functions and workers.jobs):  # it may be slow, so give every worker some
        at_once = min(at_once, math.ceil(len(meetings) * len(seeds) / (_BATCHES_FOR_A_WORKER * workers.count)))
    owners, batches, watched = [], [], set[int]()
    for number, meeting in enumerate(meetings):
        for start in range(0, len(seeds), at_once):
            some = seeds[start : start + at_once]
            owners.append(number)
            items = [range(seed, seed + 1) for seed in some] if singly else [some]
            to_watch = {id(function): function for function in meeting.functions if id(function) not in watched}
            watched.update(to_watch)
            batches.append(Batch(_Playing(meeting.play, [*to_watch.values()], some[-1]), items, meeting.files))

    def name_the_slow(slow: list[Busy]) -> None:
        names = [f"{meetings[owners[b]].title} (seed {batches[b].items[item][0]})" for b, item, _ in slow if singly]
        on_status(f"Over {SLOW_SECONDS} s so far: {in_words(names, 3)}" if names else "")

    warn = each_note_once(on_warning)
    with closing(workers.attempt(batches, apart=users.apart, on_slow=name_the_slow)) as finished:
        for batch, item, result in finished:
            if isinstance(result, Lost):
                yield Played(owners[batch], dict.fromkeys(batches[batch].items[item], result))
                continue
            by_seed, notes = result
            for note in notes:
                warn(note)
            yield Played(owners[batch], by_seed)


@dataclass
class _Playing:
    """The work of one batch. Each call gives the results by seed, and the warnings."""

    play: Callable[[int], Any]
    watched: list[Callable[..., Any]]
    last_seed: int
    before: list[bytes] | None = None

    def __call__(self, seeds: range) -> tuple[dict[int, Any], list[str]]:
        if self.before is None:
            self.before = list(map(fingerprint, self.watched))
        notes: list[str] = []
        with notes_to(notes.append):
            by_seed = {seed: self.play(seed) for seed in seeds}
        if self.last_seed in seeds:
            notes += (
                f"{name_of(function)} keeps variables of its own from one run to the next. If they affect its answers, "
                "the results depend on the order of the runs and on `jobs`. Use now.memory and now.rng instead."
                for function, before in zip(self.watched, self.before, strict=True)
                if fingerprint(function) != before
            )
        return by_seed, notes
