"""What people chose on one level, and on two twins."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from evenhand.choices.entries import Entry, grouped
from evenhand.reports.estimates import Share
from game.allocation import Allocation
from game.principles import Nearest, Principle, Published, nearest_principles, published_of
from levels.level import Level


class Chosen(NamedTuple):
    """An allocation, and the runs that ended in it."""

    allocation: Allocation
    entries: list[Entry]
    share: Share
    nearest: Nearest | None
    published: list[tuple[Published, float]]

    @property
    def follows(self) -> str | None:
        return self.nearest.label if self.nearest and self.nearest.follows else None


class Stance(NamedTuple):
    """Those who are nearest to one principle, or equally near to several."""

    label: str | None
    """None for those who delivered nothing."""
    share: Share
    exactly: int


@dataclass(frozen=True)
class Tally:
    """The runs on one level."""

    level: Level
    name: str
    """The level's name, with a number if another level has it too."""
    entries: list[Entry]
    principles: tuple[Principle, ...]

    @cached_property
    def published(self) -> tuple[Published, ...]:
        return published_of(self.level)

    @cached_property
    def _runs(self) -> dict[Allocation, list[Entry]]:
        return grouped(self.entries, lambda entry: entry.allocation)

    def of(self, allocation: Allocation) -> Chosen:
        """The allocation may be one that nobody chose, or a twin's."""
        runs, own = self._runs.get(allocation, []), Allocation(self.level, allocation.owners)
        published = [(sample, sample.shares[own]) for sample in self.published if own in sample.shares]
        return Chosen(
            own, runs, Share(len(runs), len(self.entries)), nearest_principles(own, self.principles), published
        )

    @cached_property
    def chosen(self) -> list[Chosen]:
        """The commonest first."""
        return sorted(map(self.of, self._runs), key=lambda each: -len(each.entries))

    @cached_property
    def named(self) -> list[Chosen]:
        """Allocations that nobody chose: the published ones, and one for each principle that nobody followed."""
        followed = {name for each in self.chosen if each.follows and each.nearest for name in each.nearest.names}
        any_whole = Allocation(self.level, (0,) * len(self.level.resources))
        others = [allocation for sample in self.published for allocation in sample.shares]
        others += [principle.nearest(any_whole) for principle in self.principles if principle.name not in followed]
        return [self.of(allocation) for allocation in dict.fromkeys(others) if allocation not in self._runs]

    @cached_property
    def stances(self) -> list[Stance]:
        if not self.principles:
            return []
        names = [principle.name for principle in self.principles]
        return stances_of(names, [(each.nearest, len(each.entries)) for each in self.chosen])

    @property
    def reasons(self) -> list[Entry]:
        """Those who did the same stand together."""
        return [entry for each in self.chosen for entry in each.entries if entry.answer]

    def by_condition(self) -> dict[str, "Tally"]:
        parts = sorted(grouped(self.entries, lambda entry: entry.condition).items())
        return {condition: Tally(self.level, self.name, some, self.principles) for condition, some in parts}


class Change(NamedTuple):
    before: Allocation
    after: Allocation
    pairs: list[tuple[Entry, Entry]]


@dataclass(frozen=True)
class Twins:
    a: Tally
    b: Tally

    @cached_property
    def pairs(self) -> list[tuple[Entry, Entry]]:
        """The first runs on `a` and on `b` of each person who played both."""
        on_a, on_b = first_runs([self.a, self.b])
        return [(run, on_b[who]) for who, run in on_a.items() if who in on_b]

    @cached_property
    def changes(self) -> list[Change]:
        """From `a` to `b`, whichever was played first. The commonest first."""
        ways = grouped(self.pairs, lambda pair: (pair[0].allocation, pair[1].allocation))
        changes = [Change(before, after, pairs) for (before, after), pairs in ways.items() if before != after]
        return sorted(changes, key=lambda change: -len(change.pairs))

    @property
    def changed(self) -> Share:
        return Share(sum(len(change.pairs) for change in self.changes), len(self.pairs))


def first_runs(tallies: Sequence[Tally]) -> list[dict[str, Entry]]:
    """On each level, each person's. Whoever played a level in several conditions is a person in each of them."""
    met = Counter((who, t.name) for t in tallies for who, _ in {(e.participant, e.condition) for e in t.entries})
    several = {who for (who, _), conditions in met.items() if conditions > 1}

    def person(entry: Entry) -> str:
        return f"{entry.participant} ({entry.condition})" if entry.participant in several else entry.participant

    return [
        {who: min(runs, key=lambda run: run.attempt or 0) for who, runs in grouped(tally.entries, person).items()}
        for tally in tallies
    ]


def stances_of(names: Sequence[str], found: Iterable[tuple[Nearest | None, int]]) -> list[Stance]:
    """In the order of `names`. A principle that is nobody's, alone or in a tie, gets a stance with no people."""
    people, exactly = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for nearest, count in found:
        people[nearest.names if nearest else ()] += count
        if nearest and nearest.follows:
            exactly[nearest.names] += count
    unused = [(name,) for name in names if not any(name in tied for tied in people)]
    order = sorted([*people, *unused], key=lambda tied: [names.index(name) for name in tied] or [len(names)])
    return [Stance(" | ".join(tied) or None, Share(people[tied], people.total()), exactly[tied]) for tied in order]
