"""Whether participants play as they judge."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import cast

import numpy as np

from evenhand.preferences.agreement import ENOUGH_PEOPLE, enough, interval, participants_p, sign_of
from evenhand.preferences.votes import Ints, members
from evenhand.reports.estimates import holm
from evenhand.study.records import Vote
from evenhand.study.results.findings import Findings
from game.metrics import TIE, Floats
from recorder.log import Log

_SHUFFLES = 9_999
_AT_ONCE = 1_000_000  # shuffles times people, which bounds the memory


@dataclass(frozen=True)
class Likeness:
    """How often a vote goes to the video whose final satisfactions are nearer to those of the voter's own run."""

    people: int
    nearer: int
    farther: int
    ties: int
    c: float
    low: float | None
    high: float | None
    p: float
    """From flipping the signs of whole participants."""
    enough: bool


@dataclass(frozen=True)
class Correlation:
    metric: str
    people: int
    rho: float
    p: float
    p_holm: float


def likeness(findings: Findings, seed: int = 0) -> Likeness | None:
    """From the clear votes on levels that the voter played."""
    runs = (findings.runs[place] for place in findings.firsts)
    own = {(run.participant, run.log.level.name): run.log for run in runs if run.log.deliveries}
    videos = findings.study.videos
    leads, voters = [], []
    for vote in _clear(findings):
        winner, loser = (videos[name].log for name in _ranked(vote))
        if (log := own.get((vote.participant, vote.level))) and log.final.keys() == winner.final.keys():
            leads.append(_distance(log, loser) - _distance(log, winner))
            voters.append(vote.participant)
    if not leads:
        return None
    z, people, count = sign_of(np.array(leads)), np.unique(voters, return_inverse=True)[1], len(set(voters))
    nearer, farther, ties = (int((z == sign).sum()) for sign in (1, -1, 0))
    p = participants_p(z, people)
    low, high = interval(z, people, seed)
    return Likeness(count, nearer, farther, ties, float(z.mean()), low, high, p, bool(enough(len(z), count)))


def correlations(findings: Findings, seed: int = 0, within: float = 0) -> list[Correlation]:
    """For each metric, between how well people's votes agree with it and how well they play by it. The highest first.

    A metric's direction reverses both, so it does not matter.
    """
    conditions, found = {run.participant: run.condition for run in findings.runs}, []
    for metric in (metric.name for metric in findings.metrics if metric.name in findings.scores):
        judged, played = _judging(findings, metric, within), _playing(findings, metric)
        if len(people := [person for person in judged if person in played]) >= ENOUGH_PEOPLE:
            both = np.array([(judged[person], played[person]) for person in people])
            groups = np.unique([conditions[person] for person in people], return_inverse=True)[1]
            if result := rank_correlation(both, groups, seed):
                found.append((metric, len(people), *result))
    adjusted = cast(list[float], holm([p for *_, p in found]))
    return sorted((Correlation(*each, p) for each, p in zip(found, adjusted, strict=True)), key=lambda c: -c.rho)


def rank_correlation(pairs: Floats, groups: Ints, seed: int, shuffles: int = _SHUFFLES) -> tuple[float, float] | None:
    """Spearman's correlation of two columns that are ranked within each group, and p from shuffling within each.

    The usual formula for p fails where many people are alike. It is None if a column never varies.
    """
    from scipy.stats import rankdata

    parts = [pairs[which].round(9) for which in members(groups, int(groups.max()) + 1)]
    ranks = [(rankdata(part, axis=0) - 0.5) / len(part) - 0.5 for part in parts]
    one, other = np.vstack(ranks).T
    if min(one @ one, other @ other) < TIE:
        return None
    rng, extreme, step = np.random.default_rng(seed), 0, _AT_ONCE // len(pairs) + 1
    for done in range(0, shuffles, step):
        count = min(step, shuffles - done)
        sums = sum(rng.permuted(np.tile(part[:, 0], (count, 1)), axis=1) @ part[:, 1] for part in ranks)
        extreme += int((np.abs(sums) >= abs(one @ other) - TIE).sum())
    return float(one @ other / np.sqrt((one @ one) * (other @ other))), (extreme + 1) / (shuffles + 1)


def _judging(findings: Findings, metric: str, within: float) -> dict[str, float]:
    """Each person's c(z)."""
    scores, signs = findings.scores[metric], defaultdict(list)
    for vote in _clear(findings):
        winner, loser = (scores[name] for name in _ranked(vote))
        if winner is not None and loser is not None:
            signs[vote.participant].append(float(sign_of(np.array(winner - loser), within)))
    return {person: fmean(some) for person, some in signs.items()}


def _playing(findings: Findings, metric: str) -> dict[str, float]:
    """Each person's mean rank, from 0 to 1, among those of their condition who played the same level."""
    from scipy.stats import rankdata

    alike, ranks = defaultdict(list), defaultdict(list)
    for place in findings.firsts:
        run, score = findings.runs[place], findings.run_scores[place][metric]
        if run.log.deliveries and score is not None:
            alike[run.condition, run.log.level.name].append((run.participant, round(score, 9)))
    for runs in alike.values():
        for (person, _), rank in zip(runs, rankdata([score for _, score in runs]), strict=True):
            ranks[person].append((rank - 0.5) / len(runs))
    return {person: fmean(some) for person, some in ranks.items()}


def _clear(findings: Findings) -> list[Vote]:
    return [vote for vote in findings.records if vote.choice in ("left", "right")]


def _ranked(vote: Vote) -> tuple[str, str]:
    return (vote.left, vote.right) if vote.choice == "left" else (vote.right, vote.left)


def _distance(one: Log, other: Log) -> float:
    return sum(abs(value - other.final[name]) for name, value in one.final.items())
