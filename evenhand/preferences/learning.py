"""Learning a metric from votes, and how well it predicts: the paper's Table 4, and a held-out test."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from evenhand.preferences.agreement import interval, sign_of
from evenhand.preferences.model import Model
from evenhand.preferences.selection import Search, random_subsets
from evenhand.preferences.svm import TESTING, Pairs, Svm
from evenhand.preferences.votes import Ints, Mask, Votes
from game.metrics import TIE, Floats
from levels.userfiles.errors import InputError

Progress = Callable[[int, int], object]

MOST_ITEMS = 5_000
MOST_FEATURES = 1_000
LEAST_VOTES = 10
HELD_OUT_TRIES = 2
"""Each fold is judged by a model of the others, so luck counts both where the folds agree and where they disagree."""
_FOLDS = _TRIALS = 10
_SETS = ("random", "all", "selected")


@dataclass(frozen=True)
class Accuracy:
    protocol: str
    features: str
    accuracy: float
    low: float | None
    high: float | None
    best: float | None
    match: float
    mismatch: float
    ties: float
    c: float
    held_out: str
    chosen: str = ""


@dataclass(frozen=True)
class Lesson:
    accuracies: list[Accuracy]
    model: Model
    verdicts: Floats
    """Equation 18's z for each vote, from a model whose features and weights were found without that vote's part."""


def learn(
    votes: Votes,
    features: Mapping[str, Mapping[str, float | None]],
    svm: Svm,
    search: Search,
    *,
    seed: int = 0,
    progress: Progress = lambda done, total: None,
) -> Lesson:
    """`features` holds each feature's value for each item's id."""
    clear, rng = votes[votes.clear], np.random.default_rng(seed)
    if len(clear) < LEAST_VOTES:
        raise InputError(f"learning needs {LEAST_VOTES} votes for left or right at the least; there are {len(clear)}.")
    names, low, high, points = _scaled(votes, features)
    learner = _Learner(points, svm, search, rng)
    unit, fold = _parts(clear, rng)
    progress(0, steps := int(fold.max()) + 2)
    selected = learner.select(clear)
    randoms, everything = random_subsets((_TRIALS, len(names)), 0.5, rng), np.ones(len(names), bool)
    trials = np.array([learner.cross_validate(clear, np.array([one, everything, selected])) for one in randoms])
    tests = np.empty((_TRIALS + 2, len(clear)))
    for part in range(steps - 1):
        progress(part + 1, steps)
        training, testing = clear[fold != part], clear[fold == part]
        tests[:, fold == part] = learner.test(training, testing, [*randoms, everything, learner.select(training)])
    progress(steps, steps)

    found = [_accuracy("paper", name, "votes", trials[:, place], len(clear)) for place, name in enumerate(_SETS)]
    for name, z in zip(_SETS, np.split(tests, [-2, -1]), strict=True):
        held_out = _accuracy("held-out", name, unit, np.column_stack([(z > 0).sum(1), (z < 0).sum(1)]), len(clear))
        least, most = interval((z.mean(0) + 1) / 2, clear.participant, seed, HELD_OUT_TRIES)
        found.append(replace(held_out, low=least, high=most))
    chosen = [name for name, kept in zip(names, selected, strict=True) if kept]
    found[2] = replace(found[2], chosen=", ".join(chosen))
    ranker = svm.train(points[:, selected], clear.winner, clear.loser)
    accuracy = float(tests[-1].mean() + 1) / 2
    model = Model(chosen, low[selected], high[selected], ranker, svm.c, len(clear), accuracy, votes.simulated)
    verdicts = np.full(len(votes), np.nan)
    verdicts[votes.clear] = tests[-1]
    return Lesson(found, model, verdicts)


def explanation(lesson: Lesson) -> list[str]:
    """The headline, and why the two protocols differ."""
    paper, headline = (each for each in lesson.accuracies if each.features == "selected")
    unit = headline.held_out
    margin = (
        "" if headline.low is None else f" (95% interval for these items: {headline.low:.1%} to {headline.high:.1%})"
    )
    seen = {"levels": "about levels that it never saw", "participants": "of people whom it never saw"}
    return [
        f"The learned metric predicts {headline.accuracy:.1%} of the clear votes "
        f"{seen.get(unit, 'that it never saw')}{margin}. Guessing gives 50%.",
        f"The paper's protocol gives {paper.accuracy:.1%}. It tends to flatter the metric, because it picks and "
        "tests the features on the same votes, and trains and tests on the same items. The held-out protocol sets "
        f"{'some' if unit == 'votes' else 'whole'} {unit} aside before it picks features or trains.",
    ]


@dataclass(frozen=True)
class _Learner:
    points: Floats
    svm: Svm
    search: Search
    rng: np.random.Generator

    def select(self, votes: Votes) -> Mask:
        pairs = self._folded(votes)
        return self.search.best(self.points.shape[1], lambda s: self.svm.cross_validate(pairs, s) @ [1, -1], self.rng)

    def cross_validate(self, votes: Votes, subsets: Mask) -> Floats:
        distinct, places = np.unique(subsets, axis=0, return_inverse=True)
        return self.svm.cross_validate(self._folded(votes), distinct, rough=False)[places.ravel()]

    def test(self, training: Votes, testing: Votes, subsets: list[Mask]) -> Floats:
        """For each subset, z for each testing vote."""
        distinct, places = np.unique(subsets, axis=0, return_inverse=True)
        items, (winner, loser) = np.unique([testing.winner, testing.loser], return_inverse=True)
        verdicts = []
        for subset in distinct:
            points = self.points[:, subset]
            scores = self.svm.train(points, training.winner, training.loser, TESTING).scores(points[items])
            verdicts.append(sign_of(scores[winner] - scores[loser]))
        return np.array(verdicts)[places.ravel()]

    def _folded(self, votes: Votes) -> Pairs:
        fold = self.rng.permutation(len(votes)) % _FOLDS
        return Pairs.of(self.points, votes.winner, votes.loser, np.eye(_FOLDS)[fold])


def _scaled(
    votes: Votes, features: Mapping[str, Mapping[str, float | None]]
) -> tuple[list[str], Floats, Floats, Floats]:
    """The features that vary, their ranges over all the items, and the voted items' values on a scale of 0 to 1."""
    for what, count, most in (("items", len(votes.ids), MOST_ITEMS), ("features", len(features), MOST_FEATURES)):
        if count > most:
            raise InputError(f"a model can be learned from {most:,} {what} at most, and there are {count:,}.")
    known = {name: [value for value in by_id.values() if value is not None] for name, by_id in features.items()}
    ranges = {name: (min(some), max(some)) for name, some in known.items() if max(some) - min(some) >= TIE}
    if not ranges:
        raise InputError("no feature differs between the items, so there is nothing to learn from.")
    low, high = np.array(list(ranges.values())).T
    values = np.array([[features[name][item] for name in ranges] for item in votes.ids], dtype=float)
    return list(ranges), low, high, (values - low) / (high - low)


def _parts(votes: Votes, rng: np.random.Generator) -> tuple[str, Ints]:
    """What is held out whole, and each vote's fold."""
    units = {"levels": votes.family, "participants": votes.participant, "votes": np.arange(len(votes))}
    if sum(bool(votes.levels[level]) for level in np.unique(votes.level)) < 2:
        del units["levels"]
    if not votes.named:
        del units["participants"]
    unit = next(name for name, groups in units.items() if np.ptp(groups))
    distinct, group = np.unique(units[unit], return_inverse=True)
    return unit, (rng.permutation(len(distinct)) % _FOLDS)[group]


def _accuracy(protocol: str, features: str, unit: str, trials: Floats, votes: int) -> Accuracy:
    """`trials` has each trial's matches and mismatches. A tie is half right."""
    accuracies = (1 + trials @ [1, -1] / votes) / 2
    match, mismatch = trials.mean(0).tolist()
    best = float(accuracies.max()) if len(trials) > 1 else None
    ties, c = float((votes - trials.sum(1)).mean()), (match - mismatch) / votes
    return Accuracy(protocol, features, float(accuracies.mean()), None, None, best, match, mismatch, ties, c, unit)
