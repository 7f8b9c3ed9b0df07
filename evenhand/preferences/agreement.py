"""How often a metric prefers what people preferred (section 6 of the allocation paper)."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from evenhand.preferences.votes import BOTH_FAIR, BOTH_UNFAIR, TIED, TOTAL, Ints, Mask, Votes, members
from evenhand.reports.estimates import SIGNIFICANT, holm
from game.metrics import TIE, Floats
from levels.userfiles.wording import in_words

Scores: TypeAlias = Mapping[str, Mapping[str, float | None]]
"""By metric, the value for each item's id."""
Verdicts: TypeAlias = Mapping[str, Floats]
"""By metric, Equation 18's z for each vote: 1, -1, 0 for a tie, and NaN for an unclear vote or a missing score."""

ENOUGH_VOTES = 30  # clear ones; with fewer, even the paper's c(z) of 0.5 is missed more than one time in five
ENOUGH_PEOPLE = 10  # from fewer, the intervals are too narrow
NEAR = 0.01  # in a study, a few seconds of walking make this much difference to a score
_MANY = 0.1  # of the votes that a metric decides
_RESAMPLES = 2000
_EXACT_UP_TO = 500  # participants; from more, the normal curve is as good


@dataclass(frozen=True)
class Agreement:
    metric: str
    level: str
    match: int
    mismatch: int
    ties: int
    c: float | None
    p: float | None
    """The paper's binomial test, which takes the votes as independent."""
    low: float | None
    high: float | None
    both_fair: int
    both_unfair: int
    tie_votes: int
    p_participants: float | None
    """From flipping the signs of whole participants. Conclusions go by this one."""

    @property
    def judged(self) -> int:
        return self.match + self.mismatch + self.ties


@dataclass(frozen=True)
class Contest:
    """`p` is the chance of so large a lead either way, if each participant were as likely to favour either metric."""

    metric: str
    rival: str
    better: int
    worse: int
    lead: float
    p: float
    p_holm: float


def verdicts_of(votes: Votes, scores: Scores, within: float = 0) -> Verdicts:
    """Scores that are `within` this much of each other tie."""
    return {metric: sign_of(leads, within) for metric, leads in _leads(votes, scores)}


def near_ties(votes: Votes, scores: Scores, within: float = 0) -> Iterator[str]:
    """A warning if very small differences decide many votes."""
    found = []
    for metric, leads in _leads(votes, scores):
        sizes = abs(leads[abs(sign_of(leads, within)) == 1])
        if (near := int((sizes < NEAR - TIE).sum())) and near >= _MANY * len(sizes):
            found.append(f"{metric} ({near:,} of {len(sizes):,})")
    if found:
        yield (
            f"Differences under {NEAR} decide many votes for {in_words(found, 20)}. In a study, so small a "
            f"difference may come only from walking time. To count such scores as equal, add --within {NEAR}."
        )


def _leads(votes: Votes, scores: Scores) -> Iterator[tuple[str, Floats]]:
    """For each metric and vote, the winner's score minus the loser's."""
    winner, loser = votes.winner, votes.loser
    for metric, by_id in scores.items():
        values = np.array([by_id[item] for item in votes.ids], dtype=float)
        yield metric, np.where(votes.clear, values[winner] - values[loser], np.nan)


def split(votes: Votes, verdicts: Verdicts) -> Iterator[tuple[str, Votes, Verdicts]]:
    """Each condition, with its votes and their verdicts."""
    for name, which in votes.by_condition().items():
        yield name, votes[which], {metric: z[which] for metric, z in verdicts.items()}


def enough(clear: ArrayLike, people: int) -> Mask:
    """Whether a study's report draws conclusions from this many clear votes and people."""
    sufficient: Mask = np.greater_equal(clear, ENOUGH_VOTES) & (people >= ENOUGH_PEOPLE)
    return sufficient


def sign_of(differences: Floats, within: float = 0) -> Floats:
    signs: Floats = np.sign(differences) * (abs(differences) >= within + TIE)
    return signs


def agreement(votes: Votes, verdicts: Verdicts, *, seed: int = 0, tries: int = 1) -> list[Agreement]:
    """The paper's Table 3. Ties count in the N of c(z), but not in the binomial test.

    `p_participants` and the interval allow for so many `tries` at a false alarm (Bonferroni).
    """
    levels = zip(votes.levels, members(votes.level, len(votes.levels)), strict=True)
    parts = [*((name, which) for name, which in levels if name and len(which)), (TOTAL, np.arange(len(votes)))]
    return [
        _agreement(metric, level, z[which], votes.choice[which], votes.participant[which], seed, tries)
        for (metric, z), (level, which) in itertools.product(verdicts.items(), parts)
    ]


def contests(votes: Votes, verdicts: Verdicts) -> list[Contest]:
    """For each pair of metrics, by how much the better one's c(z) leads on the votes that both can judge."""
    found = []
    for one, other in itertools.combinations(verdicts, 2):
        leads = verdicts[one] - verdicts[other]
        if (both := ~np.isnan(leads)).any():
            names = (one, other) if leads[both].sum() >= 0 else (other, one)
            leads = (verdicts[names[0]] - verdicts[names[1]])[both]
            found.append((names, leads, participants_p(leads, votes.participant[both])))
    return [
        Contest(*names, int((leads > 0).sum()), int((leads < 0).sum()), float(leads.mean()), p, adjusted)
        for (names, leads, p), adjusted in zip(found, cast(list[float], holm([p for *_, p in found])), strict=True)
    ]


def beaten_by(leader: str, held: Sequence[Contest]) -> list[str]:
    return [contest.rival for contest in held if contest.metric == leader and contest.p_holm < SIGNIFICANT]


def standing(held: Sequence[Contest], leader: str = "") -> str:
    """What the contests say about `leader`, by default the metric that leads in most of them."""
    if not held:
        return ""
    leader = leader or Counter(contest.metric for contest in held).most_common(1)[0][0]
    beaten = beaten_by(leader, held)
    names = dict.fromkeys(name for contest in held for name in (contest.metric, contest.rival))
    others = [name for name in names if name != leader and name not in beaten]
    tied = [name for name in others if any({c.metric, c.rival} == {leader, name} and not c.lead for c in held)]
    tie = f" It ties with {in_words(tied)}." if tied else ""
    if not beaten:
        return f"These votes do not show that {leader} is really better than any other.{tie}"
    close = [name for name in others if name not in tied]
    rest = f", but not that it is better than {in_words(close, 20)}" if close else ""
    return f"These votes show that {leader} is better than {in_words(beaten, 20)}{rest}.{tie}"


def reversals(votes: Votes, verdicts: Verdicts) -> Iterator[str]:
    """A hint for each metric that loses its contests only because people prefer its lower values."""
    for metric, z in verdicts.items():
        if np.nansum(z) < 0 and participants_p(np.nan_to_num(z), votes.participant) < SIGNIFICANT:
            yield (
                f"The votes favour a lower {metric} (c = {np.nanmean(z):.2f}), but a contest takes higher as "
                "fairer. To compare how well it predicts them, negate that column."
            )


def interval(values: Floats, participants: Ints, seed: int, tries: int = 1) -> tuple[float, float] | tuple[None, None]:
    """The 95% interval of the mean of `values`, with whole participants drawn again.

    Plain percentiles are too narrow for a few dozen people, so they are widened as Student's t is (Hesterberg 2015).
    """
    from scipy.special import ndtr, stdtrit

    people = np.unique(participants, return_inverse=True)[1]
    sums, counts = np.bincount(people, values), np.bincount(people)
    if len(counts) < 2:
        return None, None
    # People with the same sum and count are interchangeable, so a million of them cost no more than a few.
    kinds, shares = np.unique(sums + 1j * counts, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(len(counts), shares / len(counts), _RESAMPLES)
    tail = ndtr(np.sqrt(len(counts) / (len(counts) - 1)) * stdtrit(len(counts) - 1, 0.025 / tries))
    low, high = np.quantile((drawn * kinds.real).sum(1) / (drawn * kinds.imag).sum(1), [tail, 1 - tail]).tolist()
    return low, high


def binomial_p(match: ArrayLike, mismatch: ArrayLike) -> Floats:
    """Exact and two-sided, against a fair coin."""
    from scipy.special import bdtr

    tail = bdtr(np.minimum(match, mismatch), np.add(match, mismatch), 0.5)
    return np.where(abs(np.subtract(match, mismatch)) < 2, 1.0, 2 * tail)


def _agreement(
    metric: str, level: str, z: Floats, choices: Ints, participants: Ints, seed: int, tries: int
) -> Agreement:
    judged = ~np.isnan(z)
    match, mismatch, ties = (int((z == sign).sum()) for sign in (1, -1, 0))
    count = match + mismatch + ties
    low, high = interval(z[judged], participants[judged], seed, tries)
    c, p = ((match - mismatch) / count, float(binomial_p(match, mismatch))) if count else (None, None)
    fair, unfair, tied = (int((choices == answer).sum()) for answer in (BOTH_FAIR, BOTH_UNFAIR, TIED))
    by_people = min(tries * participants_p(z[judged], participants[judged]), 1.0) if count else None
    return Agreement(metric, level, match, mismatch, ties, c, p, low, high, fair, unfair, tied, by_people)


def participants_p(values: Floats, participants: Ints) -> float:
    """Whether whole numbers lean either way, with the participant as the unit: one person's votes are alike."""
    return sign_flip_p(np.bincount(np.unique(participants, return_inverse=True)[1], values).astype(np.intp))


def sign_flip_p(leads: Ints) -> float:
    """The chance of a sum so far from 0, if each lead were as likely to have the other sign."""
    sizes, observed = abs(leads[leads != 0]), abs(int(leads.sum()))
    if len(sizes) and not np.ptp(sizes):
        return float(binomial_p((leads > 0).sum(), (leads < 0).sum()))
    if len(sizes) > _EXACT_UP_TO:
        return float(normal_sign_flip_p(leads))
    chances = np.zeros((int(sizes.sum()) - observed) // 2 + 1)  # of each small sum of the leads that were flipped
    chances[0] = 1
    for size in sizes:
        chances[size:] += chances[:-size]
        chances /= 2
    return min(2 * float(chances.sum()), 1.0)


def normal_sign_flip_p(leads: Ints) -> Floats:
    """`sign_flip_p` along the last axis, by the normal curve with a continuity correction."""
    from scipy.special import erfc

    excess = np.maximum(abs(leads.sum(-1)) - np.gcd.reduce(leads, -1), 0)
    p: Floats = erfc(excess / np.sqrt(2 * np.maximum((leads**2).sum(-1), 1)))
    return p
