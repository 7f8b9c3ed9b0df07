"""What the teacher's page says about a level, about twins, and about the whole class. `choices` does the counting."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from evenhand.choices.crowd import Crowd
from evenhand.choices.entries import Entry, grouped
from evenhand.choices.players import Attempt, one_each
from evenhand.choices.tallies import Change, Chosen, Tally, Twins
from evenhand.classroom.room import Room
from evenhand.classroom.view import Naming, View
from evenhand.reports.plans import Mark
from game.allocation import Allocation
from game.bundles import heaps_of
from game.principles import principles_to_show
from game.view.allocations import picture_of
from game.view.kinds import sorts_of
from levels.level import Level, Receiver
from recorder.log import Log

_MOST_NAMED = 10  # runs; more names would hide the plans
_MOST_SPLITS = 9
_MOST_ROWS = 40


class Line(NamedTuple):
    entry: Entry
    log: Log
    stars: int | None


class Shift(NamedTuple):
    """The shares who followed a principle on the first twin, and on the second."""

    principle: str
    before: float
    after: float


class Debrief:
    """Of one level or several. An entry's `path` is the id of its run."""

    def __init__(self, room: Room, view: View, naming: Naming, keys: Sequence[str]) -> None:
        levels = [room.syllabus.levels[key] for key in keys]
        usual: Attempt = "first" if keys[1:] or levels[0].principles else "all"
        attempts: dict[str, Attempt] = {"first": "first", "last": "last", "all": "all"}
        self.attempt = attempts.get(view.attempt, usual)
        finished = [run for run in room.finished() if run.level in room.syllabus.levels]
        self._view, self._runs = view, {str(run.id): run for run in finished if run.level in keys}
        self._places = {str(run.id): place for place, run in enumerate(finished)}
        self._upto = int(view.upto[:9]) if view.upto.isdecimal() else 0
        self.entries = one_each([naming.entry(run) for run in self._runs.values()], self.attempt)
        self.tallies = [
            Tally(level, level.name, [e for e in self.entries if e.level is level], principles_to_show(level))
            for level in levels
        ]
        self.known = None if levels[0].principles else room.syllabus.known.get(keys[0])
        """The plans of the first level. With principles, no run is better than another, so none are shown."""

    @property
    def has_repeats(self) -> bool:
        return len({(run.player, run.level) for run in self._runs.values()}) < len(self._runs)

    @functools.cached_property
    def twins(self) -> Twins:
        return Twins(*self.tallies)

    @functools.cached_property
    def shift(self) -> Shift | None:
        """The principle whose following differs most between the twins."""
        first, second = (Crowd(tally.entries).followed for tally in self.tallies)
        shifts = [Shift(name, first[name].value, second[name].value) for name in first if name in second]
        return max(shifts, key=lambda shift: abs(shift.after - shift.before), default=None)

    @property
    def changes(self) -> list[Change]:
        """The commonest first, as far as the view has counted. For those who stayed, before and after are the same."""
        changes = self.twins.changes
        if self._view.stayed:
            ways = grouped(self.twins.pairs, lambda pair: (pair[0].allocation, pair[1].allocation))
            changes = [Change(before, after, pairs) for (before, after), pairs in ways.items() if before == after]
        liked = [change for change in changes if any(first.path == self._view.like for first, _ in change.pairs)]
        return liked or sorted(changes, key=self._place)

    def _place(self, change: Change) -> tuple[int, int]:
        came = [max(self._places[entry.path or ""] for entry in pair) for pair in change.pairs]
        return -sum(place < self._upto for place in came), min(came)

    @staticmethod
    def telling(change: Change) -> list[tuple[Entry, Entry]]:
        """Each player's two runs. Those who gave the most reasons come first."""
        return sorted(change.pairs, key=lambda pair: -sum(bool(entry.answer) for entry in pair))

    @functools.cached_property
    def crowd(self) -> Crowd:
        return Crowd(self.entries)

    @functools.cached_property
    def allocations(self) -> list[Allocation]:
        """In an order that further runs only add to: those that the level names, and then each as it first came."""
        came = [run.entry.allocation for run in self._runs.values()]
        named = [each.allocation for t in self.tallies for each in Tally(t.level, t.name, [], t.principles).named]
        counts = Counter(run.entry.allocation for key, run in self._runs.items() if self._places[key] < self._upto)
        others = sorted(dict.fromkeys([*named, *came]), key=lambda allocation: -counts[allocation])
        shown = {*named, *(entry.allocation for entry in self.entries)}
        return list(dict.fromkeys([*_splits(self.tallies[0].level), *filter(shown.__contains__, others)]))

    @functools.cached_property
    def rows(self) -> list[list[Chosen]]:
        """An allocation on each level."""
        return [[tally.of(allocation) for tally in self.tallies] for allocation in self.allocations[:_MOST_ROWS]]

    @property
    def can_be_sorted(self) -> bool:
        counts = [sum(len(each.entries) for each in row) for row in self.rows]
        return not _splits(self.tallies[0].level) and counts != sorted(counts, reverse=True)

    @property
    def liked(self) -> Chosen | None:
        run = self._runs.get(self._view.like)
        return self.tallies[0].of(run.entry.allocation) if run else None

    def written(self, entry: Entry) -> str | None:
        """Its reason, with any names in it."""
        return self._runs[entry.path or ""].log.answer

    @functools.cached_property
    def lines(self) -> list[Line]:
        """Every run: the best first where there are stars, and otherwise by name."""
        goal, lines = self.known and self.known.goal, []
        for entry in sorted(self.entries, key=lambda entry: entry.who.casefold()):
            log = self._runs[entry.path or ""].log
            lines.append(Line(entry, log, goal.stars(log) if goal else None))
        return (
            sorted(lines, key=lambda line: (line.stars, min(line.log.final.values())), reverse=True) if goal else lines
        )

    def plot(self) -> Markup | None:
        if not (known := self.known):
            return None
        marks = [Mark(known.reachable.point_of(plan), str(n), is_plan=True) for n, plan in enumerate(known.to_watch, 1)]
        for entry, log, _ in self.lines:
            label = entry.who if len(self.lines) <= _MOST_NAMED else ""
            marks.append(Mark(known.reachable.point_of(log), label, self._view.watch(entry.path)))
        picture = known.picture(marks, 400, 330)
        return picture.svg() if picture else None


def drawn(allocation: Allocation, width: int) -> Markup:
    return picture_of(allocation, width, compact=True).svg()


def worths_of(level: Level, receiver: Receiver) -> dict[str, float]:
    """What each sort of ball adds for them. It is empty if the balls add the same for everybody."""
    if not any(one.worth for one in level.receivers):
        return {}
    return {sorts_of(level)[resource.name].name: receiver.worth_of(resource) for resource in level.resources}


def _splits(level: Level) -> list[Allocation]:
    """Where two share a few equal things, every split has a row from the start. Together they read as one scale."""
    count = len(level.resources)
    if len(level.receivers) > 2 or len(heaps_of(level)) > 1 or count >= _MOST_SPLITS:
        return []
    return [Allocation(level, (0,) * (count - second) + (1,) * second) for second in range(count + 1)]
