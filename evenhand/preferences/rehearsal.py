"""Simulated voters, and the chance that a study of a given size finds what they really judge by."""

import bisect
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.preferences.agreement import ENOUGH_PEOPLE, enough, normal_sign_flip_p
from evenhand.preferences.contrast import tallied, welch_p
from evenhand.reports.estimates import SIGNIFICANT
from game.metrics import Floats

_REHEARSALS = 1_000
_MOST_DRAWS = 2_000_000
_LEAST_NOISE = 1e-6
_CROWD = 200_000  # votes, from whose voters the participants of a contrast are drawn
POWER = 0.8
MOST_PEOPLE = 10_000


@dataclass(frozen=True)
class Forecast:
    """What many rehearsals give. One with too few votes for a conclusion shows nothing."""

    c: float
    low: float
    high: float
    enough: float
    """The share of the rehearsals that have enough votes."""
    beats: Mapping[str, float]
    """The share in which the test by participant finds the metric better than chance, and than each rival."""


def chances_of(leads: Floats, noise: float, unclear: float) -> Floats:
    """For each pair, the chances of a vote for the first, of one for the second, and of an unclear one.

    A voter sees the first's lead, in units of the leads' root mean square, plus normal noise. What looks too close to
    call is unclear, with the threshold set so that this is the share `unclear` of all votes.
    """
    from scipy.optimize import brentq
    from scipy.special import ndtr

    leads, noise = leads / np.sqrt((leads**2).mean()), max(noise, _LEAST_NOISE)

    def clear(threshold: float) -> Floats:
        chances: Floats = ndtr((np.outer(leads, [1, -1]) - threshold) / noise)
        return chances

    def excess(threshold: float) -> float:
        return float(1 - clear(threshold).sum(1).mean() - unclear)

    chances = clear(brentq(excess, 0, abs(leads).max() + 10 * noise) if excess(0) < 0 else 0)
    return np.column_stack([chances, (1 - chances.sum(1)).clip(0)])


def forecast(
    chances: Floats, votes_per_pair: int, each: int, own: Floats, rivals: Mapping[str, Floats], seed: int
) -> Forecast:
    """A person casts `each` votes. `own` and `rivals` are each metric's z for a vote for each pair's first."""
    rng, votes = np.random.default_rng(seed), votes_per_pair * len(chances)
    people = math.ceil(votes / each)
    first, second, _ = rng.multinomial(votes_per_pair, chances, (_rehearsals(len(chances)), len(chances))).T
    clear = (first + second).sum(0)
    c = own @ (first - second) / np.maximum(clear, 1)
    low, high = np.quantile(c, [0.025, 0.975]).tolist()

    # The tests need to know who cast each vote. People take their pairs in turn from one shuffled round.
    pairs = np.resize(rng.permutation(len(chances)), (people, each))
    luck = rng.random((_rehearsals(votes), people, each))
    answers = (luck < chances[pairs, 0]).astype(np.int8) - (luck >= 1 - chances[pairs, 1])
    answers.reshape(len(answers), -1)[:, votes:] = 0  # the last person may have fewer
    sufficient = enough(abs(answers).sum((1, 2)), people)

    def shown(z: Floats) -> float:
        leads = np.einsum("rpv,pv->rp", answers, np.nan_to_num(z).astype(np.intp)[pairs])
        return float((sufficient & (leads.sum(1) > 0) & (normal_sign_flip_p(leads) < SIGNIFICANT)).mean())

    beats = {"chance": shown(own)} | {name: shown(own - z) for name, z in rivals.items()}
    return Forecast(float(c.mean()), low, high, float(sufficient.mean()), beats)


def _rehearsals(draws: int) -> int:
    return max(min(_REHEARSALS, _MOST_DRAWS // draws), 1)


@dataclass(frozen=True)
class Crowd:
    """The simulated people of one condition."""

    chances: Floats
    z: Floats
    """That of the metric to contrast, for a vote for each pair's first."""
    votes_per_person: int


class ContrastForecast:
    """How often a contrast shows that two crowds differ. Welch's test alone stands in for its many shuffles."""

    def __init__(self, crowds: Sequence[Crowd], seed: int) -> None:
        rng, self._seed = np.random.default_rng(seed), seed
        (kinds_a, shares_a), (kinds_b, shares_b) = (_kinds_in(crowd, rng) for crowd in crowds)
        self._kinds, self._shares = np.vstack([kinds_a, np.roll(kinds_b, 2, axis=1)]), (shares_a, shares_b)

    def power(self, people: Sequence[int], threshold: float = SIGNIFICANT) -> float:
        """The chance with this many `people` in each of the two crowds."""
        rng = np.random.default_rng(self._seed)
        drawn = np.hstack([rng.multinomial(n, of, _REHEARSALS) for n, of in zip(people, self._shares, strict=True)])
        drawn = drawn[enough((drawn @ self._kinds[:, 1::2]).min(1), min(people))]
        return int((welch_p(self._kinds, drawn) < threshold).sum()) / _REHEARSALS

    def people_needed(self, threshold: float = SIGNIFICANT) -> int | None:
        """How many people each crowd needs to reach POWER. None if that is more than MOST_PEOPLE."""
        sizes = range(ENOUGH_PEOPLE, MOST_PEOPLE + 1)
        place = bisect.bisect(sizes, False, key=lambda n: self.power([n, n], threshold) >= POWER)
        return sizes[place] if place < len(sizes) else None


def _kinds_in(crowd: Crowd, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The tallies that its people have, as if in the first condition, and the share of the people with each."""
    each, pairs = crowd.votes_per_person, len(crowd.z)
    people = max(_CROWD // each, 20)
    rounds = people * each // pairs + 1
    # Each pair gets its answers in just their expected shares, so that the crowd's own luck hides no small difference.
    luck = (rng.permuted(np.indices((rounds, pairs))[0], axis=0) + rng.random(pairs)) / rounds
    answers = (luck[..., None] > crowd.chances.cumsum(1)[:, :2]).sum(2)
    z = rng.permuted(crowd.z * np.take([1, -1, np.nan], answers), axis=1).ravel()[: people * each]
    judged = np.flatnonzero(~np.isnan(z))
    tallies = tallied(z, np.arange(len(z)) // each, [judged, judged[:0]])
    undecided = people - tallies.people.sum()
    return np.vstack([tallies.kinds, np.zeros(4)]), np.append(tallies.people, undecided) / people
