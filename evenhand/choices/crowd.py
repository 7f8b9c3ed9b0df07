"""What many people chose over all their levels, and how far that can be trusted."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from evenhand.choices.entries import Entry, grouped
from evenhand.choices.tallies import Stance, Tally, Twins, first_runs, stances_of
from evenhand.choices.types import Type, types_of
from evenhand.reports.estimates import Share
from game.allocation import Allocation
from game.metrics import TIE
from game.principles import Nearest, Principle, principles_of
from game.scores import Score
from levels.level import Level, are_twins
from levels.userfiles.errors import InputError
from levels.userfiles.wording import counted, in_words
from recorder.log import HUMAN

FAR = 0.2  # of a level's total value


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
        for number, runs in enumerate(first_runs(self._asked) if self._asked[1:] else ()):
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
        return stances_of(list(shared), Counter(self.types.values()).items())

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
