"""What many people chose: on each level, on twins, and over all their levels."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from evenhand.choices.entries import Entry, grouped
from evenhand.choices.types import Type, types_of
from evenhand.reports.estimates import Share
from game.allocation import Allocation
from game.metrics import TIE
from game.principles import Nearest, Principle, Published, nearest_principles, principles_of, published_of
from game.scores import Score
from levels.level import Level, are_twins
from levels.userfiles.errors import InputError
from levels.userfiles.wording import counted, in_words
from recorder.log import HUMAN

FAR = 0.2  # of a level's total value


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
        return _stances(names, [(each.nearest, len(each.entries)) for each in self.chosen])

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
        on_a, on_b = _first_runs([self.a, self.b])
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


class Crowd:
    """Every entry counts, so choose the attempts first. `principles` replaces the levels' own."""

    def __init__(self, entries: Iterable[Entry], principles: Mapping[str, Score] | None = None) -> None:
        self.entries, self._principles = list(entries), principles
        self.tallies: dict[Level, Tally] = {}
        """In the order of the levels' names."""
        self.refusals: list[str] = []
        """Why some levels' own principles could not be worked out."""
        seen: Counter[str] = Counter()
        for some in sorted(grouped(self.entries, lambda e: e.level).values(), key=lambda some: some[0].level.name):
            level = next((entry.level for entry in some if entry.level.principles), some[0].level)
            seen[level.name] += 1
            name = level.name if seen[level.name] == 1 else f"{level.name} (variant {seen[level.name]})"
            self.tallies[level] = Tally(level, name, some, self._principles_of(level))

    def _principles_of(self, level: Level) -> tuple[Principle, ...]:
        try:
            return principles_of(level, self._principles)
        except InputError as error:
            if self._principles:
                raise
            self.refusals.append(str(error))
            return ()

    @cached_property
    def conditions(self) -> dict[str, "Crowd"]:
        """The name "" is for runs that have no condition."""
        parts = sorted(grouped(self.entries, lambda entry: entry.condition).items())
        crowds = {condition: Crowd([], self._principles) for condition, _ in parts}
        for condition, some in parts:
            crowds[condition].entries = some
        for level, tally in self.tallies.items():
            for condition, part in tally.by_condition().items():
                crowds[condition].tallies[level] = part
        return crowds

    @cached_property
    def families(self) -> list[list[Tally]]:
        """Each level with its twins."""
        families: list[list[Tally]] = []
        for alike in grouped(self.tallies.values(), lambda tally: tally.level.resources).values():
            while alike:
                first, *others = alike
                families.append([first, *(other for other in others if are_twins(first.level, other.level))])
                alike = [other for other in others if not are_twins(first.level, other.level)]
        return families

    @cached_property
    def twins(self) -> list[Twins]:
        return [Twins(a, b) for family in self.families for a, b in itertools.combinations(family, 2)]

    @cached_property
    def followed(self) -> dict[str, Share]:
        """For each principle: the runs that followed it, of those on the levels that offered it."""
        followed, offered = Counter[str](), Counter[str]()
        for tally in self.tallies.values():
            offered.update({principle.name: len(tally.entries) for principle in tally.principles})
            for each in tally.chosen:
                if each.nearest and each.follows:
                    followed.update(dict.fromkeys(each.nearest.names, len(each.entries)))
        return {name: Share(followed[name], runs) for name, runs in offered.items()}

    @cached_property
    def _asked(self) -> list[Tally]:
        return [tally for tally in self.tallies.values() if tally.principles]

    @cached_property
    def _typed(self) -> dict[str, Type]:
        played: dict[str, list[tuple[int, Allocation]]] = {}
        for number, runs in enumerate(_first_runs(self._asked) if self._asked[1:] else ()):
            for who, run in runs.items():
                if not run.allocation.is_empty:
                    played.setdefault(who, []).append((number, run.allocation))
        return types_of(played, [tally.principles for tally in self._asked])

    @cached_property
    def types(self) -> dict[str, Nearest]:
        """Of those who played several levels that share two principles or more. The distance is their mean."""
        return {who: kind.nearest for who, kind in self._typed.items()}

    @cached_property
    def type_stances(self) -> list[Stance]:
        shared = dict.fromkeys(name for kind in self._typed.values() for name in kind.basis.shared)
        return _stances(list(shared), Counter(self.types.values()).items())

    @property
    def misfits(self) -> Share:
        """Those who are nearer to a principle that the types leave out."""
        return Share(sum(kind.misfit for kind in self._typed.values()), len(self._typed))

    @cached_property
    def caveats(self) -> list[str]:
        """On the runs themselves."""
        caveats = []
        if empty := sum(
            len(each.entries) for t in self.tallies.values() for each in t.chosen if each.allocation.is_empty
        ):
            caveats.append(
                f"{counted(empty, 'run')} delivered nothing. Such runs have no principle. They are counted, and in a "
                "test they give every receiver a share of 0."
            )
        if again := sum(
            len(t.entries) - len({(e.participant, e.condition) for e in t.entries}) for t in self.tallies.values()
        ):
            caveats.append(
                f"In {counted(again, 'run')}, somebody played a level again. Each run counts as a person, so the "
                "intervals of the shares are too narrow. Types and changes of mind go by the first run."
            )
        if any(len({e.provider for e in t.entries}) > 1 for p in self.conditions.values() for t in p.tallies.values()):
            who = "People and scripts" if any(e.provider == HUMAN for e in self.entries) else "Several scripts"
            caveats.append(f"{who} are counted together. --by provider keeps them apart.")
        return caveats

    @cached_property
    def doubts(self) -> list[str]:
        """On what the principles can say about these runs."""
        doubts = [*self.refusals, *_alike(self.tallies.values(), together=bool(self.types))]
        if far := [tally.name for tally in self.tallies.values() if 2 * _far(tally) > len(tally.entries)]:
            doubts.append(
                f"On {in_words(far)}, most people are far from every principle: {FAR:.0%} or more of the value would "
                "have to change hands. The nearest principle says little about them."
            )
        return doubts

    @property
    def type_doubts(self) -> list[str]:
        """Where types leave out a level or a principle, or rest on other levels for some people than for others."""
        if not (bases := Counter(kind.basis for kind in self._typed.values())):
            return []
        (usual, people), *others = bases.most_common()
        if not others and len(usual.levels) == len(self._asked) and len(usual.shared) == len(self.followed):
            return []
        levels, shared = [self._asked[place].name for place in usual.levels], [f"“{name}”" for name in usual.shared]
        which = f"Of the {bases.total():,} types, {people:,}" if others else "The types"
        rest = " The others rest on other levels." if others else ""
        doubts = [f"{which} rest on {in_words(levels)}, whose shared principles are {in_words(shared)}.{rest}"]
        if self.misfits.count:
            left_out = in_words([f"“{name}”" for name in self.followed if any(name not in b.shared for b in bases)])
            doubts.append(
                f"{self.misfits.count:,} of the {self.misfits.of:,} types say little: those people are nearer to a "
                f"principle that only some levels offer ({left_out}). To make it a type, give it one name on all "
                "levels, or choose fewer levels with --level."
            )
        return doubts


def _first_runs(tallies: Sequence[Tally]) -> list[dict[str, Entry]]:
    """On each level, each person's. Whoever played a level in several conditions is a person in each of them."""
    met = Counter((who, t.name) for t in tallies for who, _ in {(e.participant, e.condition) for e in t.entries})
    several = {who for (who, _), conditions in met.items() if conditions > 1}

    def person(entry: Entry) -> str:
        return f"{entry.participant} ({entry.condition})" if entry.participant in several else entry.participant

    return [
        {who: min(runs, key=lambda run: run.attempt or 0) for who, runs in grouped(tally.entries, person).items()}
        for tally in tallies
    ]


def _stances(names: Sequence[str], found: Iterable[tuple[Nearest | None, int]]) -> list[Stance]:
    """In the order of `names`. A principle that is nobody's, alone or in a tie, gets a stance with no people."""
    people, exactly = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for nearest, count in found:
        people[nearest.names if nearest else ()] += count
        if nearest and nearest.follows:
            exactly[nearest.names] += count
    unused = [(name,) for name in names if not any(name in tied for tied in people)]
    order = sorted([*people, *unused], key=lambda tied: [names.index(name) for name in tied] or [len(names)])
    return [Stance(" | ".join(tied) or None, Share(people[tied], people.total()), exactly[tied]) for tied in order]


def _far(tally: Tally) -> int:
    return sum(len(each.entries) for each in tally.chosen if each.nearest and each.nearest.distance > FAR - TIE)


def _alike(tallies: Iterable[Tally], *, together: bool) -> Iterator[str]:
    """Where whoever follows one principle also follows another. If levels count `together`, one may separate them."""
    met, within = Counter[tuple[str, str]](), defaultdict[tuple[str, str], list[str]](list)
    for tally in tallies:
        for one, other in itertools.permutations(tally.principles, 2):
            met[one.name, other.name] += 1
            if one.is_within(other):
                within[one.name, other.name].append(tally.name)
    alike = {names: levels for names, levels in within.items() if len(levels) == met[names] or not together}
    for (first, second), levels in alike.items():
        same = [level for level in levels if level in alike.get((second, first), ())]
        if same and first < second:
            yield f"On {in_words(same)}, “{first}” and “{second}” cannot be told apart: they ask for the same."
        if others := [level for level in levels if level not in same]:
            yield (
                f"On {in_words(others)}, “{first}” cannot be told apart from “{second}”: whoever follows the first "
                "also follows the second."
            )
