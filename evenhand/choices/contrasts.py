"""Whether two conditions, or two twins, differ in what people chose. The test is that of `votes contrast`."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from evenhand.choices.crowd import Crowd
from evenhand.choices.entries import Entry, share_of
from evenhand.choices.tallies import Chosen, Tally
from evenhand.preferences.contrast import Contrast, contrasts
from evenhand.preferences.votes import Ints
from evenhand.reports.estimates import holm
from game.metrics import TIE, Floats
from levels.userfiles.errors import InputError
from levels.userfiles.wording import in_words

MOST_CONDITIONS = 16
_FEW = 5  # people
_SHUFFLES_PER_TEST = 1_100  # so that Holm's p can be under 0.001
_MOST_SHUFFLES = 200_000
_TOKEN_SHUFFLES = 50  # where only the means and the interval are needed


class Side(NamedTuple):
    name: str
    tally: Tally


@dataclass(frozen=True)
class Difference:
    tallies: tuple[Tally, ...]
    """Of the level on which it was found, or of two twins. None are given if it is over all levels."""
    test: Contrast
    """Its `metric` is the measure: share:RECEIVER, group:GROUP, follows:PRINCIPLE, or a metric's name."""

    @property
    def level(self) -> str:
        return " | ".join(tally.name for tally in self.tallies) or "all levels"

    @property
    def moves_with_the_story(self) -> bool:
        """It is about a principle that asks for other allocations on each twin. So equal choices can differ in it."""
        both = [one for tally in self.tallies for one in tally.principles if self.test.metric == f"follows:{one.name}"]
        return not all(one.is_within(other) for one, other in itertools.permutations(both, 2))


def between_conditions(crowd: Crowd) -> list[tuple[Side, Side]]:
    """Each level that two conditions both played, and twins of which each of the two played only one."""
    named = {name: part.tallies for name, part in crowd.conditions.items() if name}
    pairs = []
    for family in crowd.families:
        levels = [tally.level for tally in family]
        playing = [name for name in named if any(level in named[name] for level in levels)]
        if len(playing) > MOST_CONDITIONS:
            raise InputError(
                f"{family[0].name} was played in {len(playing):,} conditions, and the test takes {MOST_CONDITIONS} at "
                "most. Merge some, or choose another column."
            )
        for a, b in itertools.combinations(playing, 2):
            pairs += [
                (Side(a, named[a][one]), Side(b, named[b][other]))
                for one, other in itertools.product(levels, levels)
                if one in named[a] and other in named[b]
                if one is other or (one not in named[b] and other not in named[a])
            ]
    return pairs


def between_twins(crowd: Crowd) -> list[tuple[Side, Side]]:
    return [(Side(twins.a.name, twins.a), Side(twins.b.name, twins.b)) for twins in crowd.twins]


def differences(
    pairs: Sequence[tuple[Side, Side]],
    metrics: Sequence[str] = (),
    *,
    seed: int = 0,
    shuffles: int = 9_999,
    progress: Callable[[int, int], object] | None = None,
) -> list[Difference]:
    """Holm's p allows for all of them."""
    measures = [_measures(a.tally, b.tally) for a, b in pairs]
    most = min(_SHUFFLES_PER_TEST * sum(len(some) + len(metrics) for some in measures), _MOST_SHUFFLES)
    found = []
    for done, ((a, b), some) in enumerate(zip(pairs, measures, strict=True), 1):
        chosen = a.tally.chosen + b.tally.chosen
        runs, entries = [len(each.entries) for each in chosen], [entry for each in chosen for entry in each.entries]
        values = {name: np.repeat(np.array(list(map(measure, chosen)), float), runs) for name, measure in some.items()}
        values |= _scores(entries, metrics)
        in_b = np.arange(len(entries)) >= len(a.tally.entries)
        places = {a.name: np.flatnonzero(~in_b), b.name: np.flatnonzero(in_b)}
        tallies = (a.tally,) if a.tally.level is b.tally.level else (a.tally, b.tally)
        people, ps = _participants(entries), dict[bytes, float]()
        for name, column in values.items():
            # With two receivers, one's share says all about the other's. They get one p, which is worked out once.
            pattern = _pattern(column)
            least, limit = (_TOKEN_SHUFFLES, 0) if pattern in ps else (shuffles, most)
            for test in contrasts({name: column}, people, places, seed=seed, shuffles=least, most_shuffles=limit):
                found.append(Difference(tallies, replace(test, p=ps.setdefault(pattern, test.p))))
        if progress:
            progress(done, len(pairs))
    raised = cast(list[float], holm([each.test.p for each in found]))
    return [replace(each, test=replace(each.test, p_holm=p)) for each, p in zip(found, raised, strict=True)]


def over_all_levels(crowd: Crowd, metrics: Sequence[str], seed: int) -> list[Difference]:
    """For conditions that have no level in common. Only scores can be compared then."""
    conditions = np.array([entry.condition for entry in crowd.entries])
    places = {name: np.flatnonzero(conditions == name) for name in crowd.conditions if name}
    tests = contrasts(_scores(crowd.entries, metrics), _participants(crowd.entries), places, seed=seed)
    return [Difference((), test) for test in tests]


def _pattern(values: Floats) -> bytes:
    """Equal for values that differ only in their origin, unit and sign."""
    known = np.isfinite(values)
    steps = np.where(known, values - values[known.argmax()], 0)
    unit = steps[(abs(steps) >= TIE).argmax()] or 1
    return (np.round(steps / unit, 6) + 0.0).tobytes() + known.tobytes()  # adding 0.0 turns -0.0 into 0.0


def _scores(entries: Sequence[Entry], metrics: Sequence[str]) -> dict[str, Floats]:
    return {name: np.array([entry.scores.get(name) for entry in entries], float) for name in metrics}


def _participants(entries: Sequence[Entry]) -> Ints:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(entry.participant, len(numbers)) for entry in entries], np.intp)


def caveats_of(crowd: Crowd, found: Sequence[Difference]) -> Iterator[str]:
    if found and "" in crowd.conditions and len(crowd.conditions) > 1:
        yield f"The runs with no condition ({len(crowd.conditions[''].entries):,}) are in no test of the conditions."
    if any(each.test.in_both and len(each.tallies) < 2 for each in found):
        yield (
            "Some participants are in two conditions, and are compared with themselves. They have a type in each. "
            "If they are different people, give each an id of their own."
        )
    if moving := list(dict.fromkeys(each.test.metric for each in found if each.moves_with_the_story)):
        yield (
            f"A difference in {in_words(moving)} does not show that people chose differently on the twins. Such a "
            "principle asks for other allocations on each twin."
        )
    if any(min(each.test.participants_a, each.test.participants_b) < _FEW for each in found):
        yield f"Some tests have fewer than {_FEW} people on one side. They can miss even a large difference."


def _measures(a: Tally, b: Tally) -> Mapping[str, Callable[[Chosen], float]]:
    def share(names: list[str]) -> Callable[[Chosen], float]:
        return lambda each: share_of(each.allocation, names)

    def follows(name: str) -> Callable[[Chosen], float]:
        return lambda each: bool(each.nearest and each.nearest.follows and name in each.nearest.names)

    receivers, offered = a.level.receivers, {principle.name for principle in b.principles}
    return (
        {f"share:{receiver.name}": share([receiver.name]) for receiver in receivers}
        | {f"group:{group}": share([r.name for r in receivers if r.group == group]) for group in a.level.groups}
        | {f"follows:{one.name}": follows(one.name) for one in a.principles if one.name in offered}
    )
