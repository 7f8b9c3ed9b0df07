"""How often each test finds an effect where there is none, among simulated people who differ and often tie.

An alarm is a p under 0.05, a sentence that claims an effect, or a 95% interval that misses the truth.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from measure import Result

import evenhand
from evenhand.choices.contrasts import between_conditions, differences
from evenhand.choices.crowd import Crowd
from evenhand.choices.entries import Entry, entry_of
from evenhand.preferences.agreement import (
    agreement,
    contests,
    normal_sign_flip_p,
    participants_p,
    reversals,
    sign_of,
    standing,
    verdicts_of,
)
from evenhand.preferences.contrast import Contrast, contrasts, tallied, welch_p
from evenhand.preferences.learning import HELD_OUT_TRIES, learn
from evenhand.preferences.scaling import scale
from evenhand.preferences.selection import Search
from evenhand.preferences.svm import Svm
from evenhand.preferences.votes import Vote, Votes
from evenhand.reports.contests import contests_among
from evenhand.study.results.analysis import Analysis
from evenhand.study.results.cells import clearest
from evenhand.study.results.colours import compared
from evenhand.study.results.consistency import rank_correlation
from evenhand.study.results.people import rating_interval, who_chose
from evenhand.study.results.sections import side_bias_p

STUDIES, MOST = 1_000, 0.07
_SHUFFLES = 999
_ITEMS = {f"v{x}{y}": (x, y) for x, y in itertools.product(range(3), repeat=2)}  # a quarter of the pairs tie
_PAIRS = list(itertools.permutations(_ITEMS, 2))
_SCORES = {
    name: {item: float(np.dot(weights, point)) for item, point in _ITEMS.items()}
    for name, weights in {"x": (1, 0), "y": (0, 1), "sum": (1, 1), "gap": (1, -1)}.items()
}
_CROWDS = {"30 people of 8 votes": (30, 8, 8), "12 people of 1 to 20 votes": (12, 1, 20)}
_SHOWN = "These votes show"
_PAPERS = "the paper's binomial `p`, which no conclusion uses"

Rng = np.random.Generator
Alarms = Mapping[str, bool]
"""For each test of one simulated study, whether it found an effect."""


def false_alarms(folder: Path) -> Iterator[Result]:
    with ProcessPoolExecutor(2) as pool:
        for results in [pool.submit(_rates, *design) for design in _designs()]:
            yield from results.result()


def _designs() -> Iterator[tuple[object, ...]]:
    """Each has its description, the function that simulates one study, and that function's arguments."""
    for crowd, sizes in _CROWDS.items():
        yield f"{crowd}, in two opposite camps", _of_votes, *sizes
    yield "30 people of 8 votes, in two opposite camps", _of_learning
    yield "800 people of 1 to 4 votes, in two opposite camps", _of_a_large_crowd
    yield "three conditions of 10 people, each in two opposite camps", _of_three_conditions
    for design in ((20, 20, 0, 1), (0, 0, 20, 1), (10, 15, 8, 1), (15, 60, 0, 100)):
        who = "{} people in one condition, {} in the other and {} in both".format(*design)
        yield who + (", of whom only the few differ" if design[3] > 1 else ""), _of_conditions, *design
    for people, odd in ((10, 0.1), (30, 0.1), (30, 0.5)):
        yield f"{people} people, of whom {odd:.0%} differ from the rest", _of_people, people, odd
    yield "15 players of each twin level, of whom most choose alike", _of_play
    for count, tied, values in ((5, 0, 30), (10, 0.3, 30), (30, 0.8, 30), (7, 0, 2), (8, 0.2, 2), (13, 0, 2)):
        yield (
            f"{count} seeds or levels, a score of {values} values, and {tied:.0%} ties",
            _of_pairs,
            count,
            tied,
            values,
        )


def _rates(design: str, study: Callable[..., Alarms], *arguments: float) -> list[Result]:
    rng, alarms, results = np.random.default_rng(0), Counter[str](), []
    for _ in range(STUDIES):
        alarms.update({test: int(alarm) for test, alarm in study(rng, *arguments).items()})
    for test, count in alarms.items():
        target = ("", None) if test == _PAPERS else (f"{MOST:.0%} at most", count / STUDIES <= MOST)
        results.append((f"false alarms of {test}: {design}", f"{count / STUDIES:.1%}", *target))
    return results


def _misses(low: float | None, high: float | None, truth: float = 0) -> bool:
    return low is not None and high is not None and not low <= truth <= high


def _votes(rng: Rng, tastes: np.ndarray, least: int = 8, most: int = 8) -> list[Vote]:
    """A taste weighs x, y and the left side. A third of the votes are too close to call."""
    person = np.arange(len(tastes)).repeat(rng.integers(least, most + 1, len(tastes)))
    pairs = [_PAIRS[number] for number in rng.integers(len(_PAIRS), size=len(person))]
    seen = np.array([(*np.subtract(_ITEMS[left], _ITEMS[right]), 1) for left, right in pairs])
    leads = (seen * tastes[person]).sum(1) + rng.normal(size=len(person))
    choices = np.where(abs(leads) < 0.6, "both-fair", np.where(leads > 0, "left", "right"))
    return [Vote(*pair, str(choice), f"p{who}") for pair, choice, who in zip(pairs, choices, person, strict=True)]


def _camps(rng: Rng, people: int, one: tuple[int, ...], other: tuple[int, ...]) -> np.ndarray:
    return np.array([one, other])[rng.integers(2, size=people)]


def _of_votes(rng: Rng, people: int, least: int, most: int) -> Alarms:
    cast = _votes(rng, _camps(rng, people, (1, 0, 0), (-1, 0, 0)), least, most)
    votes = Votes.of(cast)
    analysis = Analysis(SimpleNamespace(votes=votes, scores=_SCORES, metrics=(), features={}), 0)
    x, z = analysis.agreement[0], {"x": analysis.verdicts["x"]}
    totals = np.bincount(votes.participant, np.nan_to_num(z["x"])).astype(int)
    (item,) = (each for each in scale(votes) if each.id == "v21")
    (halved,) = (each for each in scale(votes, halves=True) if each.id == "v21")
    rivals = Votes.of(_votes(rng, _camps(rng, people, (1, 0, 0), (0, 1, 0)), least, most))
    sided = Votes.of(_votes(rng, _camps(rng, people, (1, 0, 1), (1, 0, -1)), least, most))
    return {
        "the report's headline": not analysis.leader().startswith("No metric"),
        "`p_participants`": x.p_participants < 0.05,
        _PAPERS: x.p < 0.05,
        "the interval of c": _misses(x.low, x.high),
        "the test that `study simulate` plans for": normal_sign_flip_p(totals) < 0.05,
        "`votes agree --versus`": contests(rivals, verdicts_of(rivals, {m: _SCORES[m] for m in "xy"}))[0].p < 0.05,
        "“Is one really better?”": standing(analysis.contests, next(iter(analysis.ranking))).startswith(_SHOWN),
        "the hint to negate a column": any(reversals(votes, z)),
        "a scale's interval": _misses(item.low, item.high),
        "that with `--ties half`": _misses(halved.low, halved.high),
        "side bias": side_bias_p(sided) < 0.05,
        "preferring outcomes like one's own": _likeness_p(rng, cast, people) < 0.05,
        **_of_colours(rng, people, least, most),
    }


def _of_colours(rng: Rng, people: int, least: int, most: int) -> Alarms:
    """Some favour one colour and as many the other. Everybody also has their own liking for the group."""
    voters = defaultdict(lambda: (([], []), ([], [])))
    for person, colour in enumerate(rng.choice([-1, 1], people)):
        group = rng.normal(0.5)
        for pair, swapped in rng.integers([6, 2], size=(rng.integers(least, most + 1), 2)):
            voters[pair][swapped][int(group + colour * (1 - 2 * swapped) + rng.logistic() < 0)].append(f"p{person}")
    row, p = compared([pair for pair in voters.values() if all(map(any, pair))])
    ends = [float(end.rstrip("%")) for end in str(row["95% interval"] or "0 to 0").split(" to ")]
    return {"colour": p < 0.05, "the interval for colour": _misses(*ends)}


def _likeness_p(rng: Rng, cast: list[Vote], people: int) -> float:
    """Most play alike, and how somebody plays has nothing to do with their camp."""
    own, clear = rng.choice(3, people, p=[0.8, 0.1, 0.1]), [vote for vote in cast if vote.choice in ("left", "right")]
    who = np.array([int(vote.participant[1:]) for vote in clear])
    left, right = (abs(np.array([_ITEMS[vote[side]][0] for vote in clear]) - own[who]) for side in (0, 1))
    return participants_p(sign_of((right - left) * [1 if vote.choice == "left" else -1 for vote in clear]), who)


def _of_learning(rng: Rng) -> Alarms:
    """Two levels, so that the same people vote on what is learned from and on what is held out."""
    cast = _votes(rng, _camps(rng, 30, (1, 0, 0), (-1, 0, 0)))
    votes = Votes.of(vote._replace(level="ab"[number % 2]) for number, vote in enumerate(cast))
    z = learn(votes, {name: _SCORES[name] for name in "xy"}, Svm(), Search(1)).verdicts
    *_, total = agreement(votes, {"learned": z}, tries=HELD_OUT_TRIES)
    return {"the learned metric": total.p_participants < 0.05, "its interval": _misses(total.low, total.high)}


def _of_a_large_crowd(rng: Rng) -> Alarms:
    """So many people that the normal curve stands in for the sign flips."""
    votes = Votes.of(_votes(rng, _camps(rng, 800, (1, 0, 0), (-1, 0, 0)), 1, 4))
    (x,) = agreement(votes, verdicts_of(votes, {"x": _SCORES["x"]}))
    return {"`p_participants`": x.p_participants < 0.05, "the interval of c": _misses(x.low, x.high)}


def _of_three_conditions(rng: Rng) -> Alarms:
    """Every metric is tested between every two conditions, and the headline names the clearest."""
    votes = Votes.of(_votes(rng, _camps(rng, 30, (1, 0, 0), (-1, 0, 0))))
    verdicts = verdicts_of(votes, {name: _SCORES[name] for name in "xy"})
    found = _contrasts(rng, verdicts, votes.participant, votes.participant % 3)
    return {"the report's headline on the conditions": clearest(found) is not None}


def _of_conditions(rng: Rng, only_a: int, only_b: int, both: int, alike: int) -> Alarms:
    """Both conditions have the same c. A person casts 1 to 11 votes in each, of which a quarter tie."""
    person = np.r_[: only_a + both, only_a : only_a + both + only_b]
    arm = (np.arange(len(person)) >= only_a + both).astype(int)
    taste = rng.beta(0.6 * np.take([1, alike], arm), 0.4 * np.take([1, alike], arm))
    of = np.arange(len(person)).repeat(rng.integers(1, 12, len(person)))
    z = np.where(rng.random(len(of)) < taste[person[of] if both else of], 1.0, -1.0) * (rng.random(len(of)) < 0.75)
    (found,) = _contrasts(rng, {"m": z}, person[of], arm[of])
    tallies = tallied(z, person[of], [np.flatnonzero(arm[of] == number) for number in (0, 1)])
    alarms = {"`votes contrast`": found.p < 0.05, "its interval": _misses(found.low, found.high)}
    if not both:
        alarms["the contrast that `study simulate` plans for"] = welch_p(tallies.kinds, tallies.people[None])[0] < 0.05
    return alarms


def _of_people(rng: Rng, people: int, odd: float) -> Alarms:
    """One answer, one run and one c(z) each. The two conditions are alike."""

    def mostly(usual: int, values: int) -> np.ndarray:
        return np.where(rng.random(people) < odd, (usual + rng.integers(1, values, people)) % values, usual)

    everybody = np.arange(people)
    chosen = dict(who_chose("abc", ["abc"[number] for number in mostly(0, 3)]))
    correlation = rank_correlation(np.column_stack([mostly(8, 9), mostly(5, 6)]) / 1, everybody % 2, 0, _SHUFFLES)
    ratings = mostly(6, 7) + 1.0
    (rated,) = _contrasts(rng, {"rating": ratings}, everybody, everybody % 2)
    return {
        "a rating": rated.p < 0.05,
        "the interval of its difference": _misses(rated.low, rated.high),
        "the interval of its mean": _misses(*rating_interval(ratings, 7), 7 - 3.5 * odd),
        "a closing question with choices": clearest(_contrasts(rng, chosen, everybody, everybody % 2)) is not None,
        "playing as they judge, by metric": correlation is not None and correlation[1] < 0.05,
    }


def _contrasts(rng: Rng, values: Mapping[str, np.ndarray], person: np.ndarray, arm: np.ndarray) -> list[Contrast]:
    arms = {str(number): np.flatnonzero(arm == number) for number in np.unique(arm)}
    return contrasts(values, person, arms, seed=int(rng.integers(2**32)), shuffles=_SHUFFLES)


@cache
def _splits(level: str) -> list[Entry]:
    return [entry_of(log := evenhand.run(level, {"Ann": ann, "Bo": 5 - ann}), evenhand.score(log)) for ann in range(6)]


def _of_play(rng: Rng) -> Alarms:
    """Each condition plays its own twin, and both divide alike. choosing.py has more designs for this test."""
    entries = [
        replace(_splits(level)[ann], person=f"{level} {number}", condition=level)
        for level in ("need-or-luck", "need-or-merit")
        for number, ann in enumerate(rng.choice(6, 15, p=[0.15, 0.03, 0.7, 0.03, 0.06, 0.03]))
    ]
    found = differences(between_conditions(Crowd(entries)), ["gc"], seed=int(rng.integers(2**32)), shuffles=_SHUFFLES)
    tests = [each.test for each in found if not each.moves_with_the_story]
    return {"the report's headline on who got what": clearest(tests) is not None}


def _of_pairs(rng: Rng, count: int, tied: float, values: int) -> Alarms:
    """Two equally good players. Most leads are small, and a few are large."""
    sizes = np.minimum(rng.geometric(0.2, count), values - 1) * (rng.random(count) >= tied)
    (contest,) = contests_among({("a", "b"): rng.choice([-1, 1], count) * sizes / (values - 1)})
    return {"the paired test of `compare` and tournaments": contest.p is not None and contest.p < 0.05}


PARTS = [false_alarms]
