"""Bradley-Terry scores: the odds that one item beats another are the exponential of their scores' difference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.preferences.votes import Ints, Votes, members
from game.metrics import Floats
from levels.userfiles.errors import InputError
from levels.userfiles.wording import counted

MOST_LINKED = 5_000
_PRIOR = 1 / 2.5**2  # the precision of a normal prior under which odds past 100 to 1 against the average are rare
_Z = 1.959964
_MOST_STEPS = 200
_BLOCK = 64  # columns of the covariance at a time: they stay in the processor's cache


@dataclass(frozen=True)
class Placing:
    id: str
    level: str
    """Empty if its votes are on several levels."""
    score: float
    low: float | None
    high: float | None
    wins: int
    losses: int
    set: int
    shrunk: bool
    unclear: int


def scale(
    votes: Votes, progress: Callable[[int, int], object] = lambda done, total: None, *, halves: bool = False
) -> list[Placing]:
    """Each item, the best first within each set of items that the votes link. `progress` counts items.

    With `halves`, an unclear vote is half a win for each of its items. Otherwise it is dropped.
    """
    count = len(votes.ids)
    clear, unclear = (votes[kind & (votes.left != votes.right)] for kind in (votes.clear, ~votes.clear))
    parts = [(clear.winner, clear.loser, clear.participant)]
    if halves:
        parts += [
            (unclear.left, unclear.right, unclear.participant),
            (unclear.right, unclear.left, unclear.participant),
        ]
    winner, loser, people = map(np.concatenate, zip(*parts, strict=True))
    weights = np.where(np.arange(len(winner)) < len(clear), 1, 0.5)
    sets, set_of = _components(winner, loser, count, "weak")
    circle_of = _components(winner, loser, count, "strong")[1]
    if (largest := np.bincount(set_of).max()) > MOST_LINKED:
        raise InputError(f"a scale may link {MOST_LINKED:,} items at most, and these votes link {largest:,}.")
    wins, losses = np.bincount(clear.winner, minlength=count), np.bincount(clear.loser, minlength=count)
    draws = np.bincount(np.append(unclear.left, unclear.right), minlength=count)
    level_of = np.empty(count, np.intp)
    level_of[votes.right], level_of[votes.left] = votes.level, votes.level
    on_several = {item for side in (votes.left, votes.right) for item in np.unique(side[level_of[side] != votes.level])}
    found: list[Placing] = []
    progress(0, count)
    linked = zip(members(set_of, sets), members(set_of[winner], sets), strict=True)
    for number, (items, among) in enumerate(sorted(linked, key=lambda each: level_of[each[0][0]]), 1):
        # The likelihood has a maximum only if every item beat every other, at least by way of others.
        prior = _PRIOR if np.ptp(circle_of[items]) else 0.0
        ends = items.searchsorted(winner[among]), items.searchsorted(loser[among]), weights[among]
        scores, margins = np.zeros(1), None
        if len(among):
            scores, information = _fit(*ends, len(items), prior)
            slopes = _slopes(scores, *ends, people[among])
            margins = _margins(information, prior, slopes, lambda done: progress(len(found) + done, count))
        for place in np.argsort(-scores.round(9), kind="stable"):
            item, score = items[place], float(scores[place])
            low, high = (None, None) if margins is None else (score + margins[place] * np.array([-1, 1])).tolist()
            level = "" if item in on_several else votes.levels[level_of[item]]
            record = int(wins[item]), int(losses[item])
            found.append(
                Placing(votes.ids[item], level, score, low, high, *record, number, bool(prior), int(draws[item]))
            )
    progress(count, count)
    return found


def cautions(placings: Sequence[Placing]) -> Iterator[str]:
    """What a reader of these scores must know."""
    if len({each.set for each in placings}) > 1:
        yield "No vote links the sets, so compare scores only within one."
    if shrunk := sum(each.shrunk for each in placings):
        yield f"Some items never lost to the rest, so a weak prior keeps {counted(shrunk, 'score')} finite (shrunk)."


def _components(winner: Ints, loser: Ints, count: int, connection: str) -> tuple[int, Ints]:
    from scipy.sparse.csgraph import connected_components

    number, labels = connected_components(_summed(np.ones(len(winner)), winner, loser, count, count), True, connection)
    return number, labels


def _fit(winner: Ints, loser: Ints, weights: Floats, count: int, prior: float) -> tuple[Floats, Any]:
    """Centred scores by Newton's method, and the sparse matrix of their information."""
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import LinearOperator, cg

    wins = _summed(weights, winner, loser, count, count).tocoo()

    def loss(scores: Floats) -> float:
        return float(wins.data @ np.logaddexp(0, scores[wins.col] - scores[wins.row]) + prior * scores @ scores / 2)

    def pinned(scores: Floats) -> Any:
        """The votes say nothing of the mean. The last term holds it at 0."""
        return information @ scores + scores.mean()

    scores = np.zeros(count)
    for _ in range(_MOST_STEPS):
        upset = _upset(scores[wins.row] - scores[wins.col])
        slope = np.bincount(wins.row, wins.data * upset, count) - np.bincount(wins.col, wins.data * upset, count)
        links = _summed(wins.data * upset * (1 - upset), wins.row, wins.col, count, count)
        links = links + links.T
        diagonal = links.sum(1) + prior
        information = diags_array(diagonal) - links
        system = LinearOperator((count, count), pinned, dtype=float)
        step, _ = cg(system, slope - prior * scores, rtol=1e-8, M=diags_array(1 / (diagonal + 1 / count)))
        if abs(step).max() < 1e-9:
            break
        while loss(scores + step) > loss(scores) * (1 + 1e-12):
            step /= 2
        scores += step
    return scores - scores.mean(), information


def _slopes(scores: Floats, winner: Ints, loser: Ints, weights: Floats, people: Ints) -> Any:
    """How hard each person's votes pull on each score: (people, items), sparse."""
    distinct, person = np.unique(people, return_inverse=True)
    upset, shape = weights * _upset(scores[winner] - scores[loser]), (len(distinct), len(scores))
    return _summed(upset, person, winner, *shape) - _summed(upset, person, loser, *shape)


def _margins(information: Any, prior: float, slopes: Any, progress: Callable[[int], object]) -> Floats:
    """Half of each 95% interval: the larger of the model's own and the sandwich's.

    The sandwich allows for a person's votes being alike. If people judged several pairs, it goes with Student's t.

    The covariance is the only dense matrix. It is inverted in place, and only its lower triangle is filled.
    """
    from scipy.linalg.lapack import dpotrf, dpotri
    from scipy.special import stdtrit

    people, count = slopes.shape
    lower = information.toarray(order="F")
    lower += 1 / count
    lower, _ = dpotrf(lower, lower=True, overwrite_a=True)
    progress(count // 4)
    lower, _ = dpotri(lower, lower=True, overwrite_c=True)
    own, sandwich = lower.diagonal() - 1 / (count * (1 + prior)), np.zeros(count)
    # Those who judged one pair may be millions, so they are summed first. For the others that would fill a matrix.
    single = np.diff(slopes.indptr) <= 2
    summed, others = (slopes[single].T @ slopes[single]).tocsr(), slopes[~single]
    for start in range(0, count if people > 1 else 0, _BLOCK):
        progress((count + start) // 2)
        block = np.arange(start, min(start + _BLOCK, count))
        columns = np.add(lower[:, block], lower[block].T, order="C")
        columns[block, block - start] /= 2
        pulls = others @ columns
        squares = np.einsum("ij,ij->j", summed @ columns, columns) + np.einsum("ij,ij->j", pulls, pulls)
        sandwich[block] = squares * people / (people - 1)
    t = _Z if single.all() or people < 2 else stdtrit(people - 1, 0.975)
    margins: Floats = np.sqrt(np.maximum(_Z**2 * own, t**2 * sandwich))
    return margins


def _upset(leads: Floats) -> Floats:
    """The chance that the vote would have gone the other way."""
    chances: Floats = np.exp(-np.logaddexp(0, leads))
    return chances


def _summed(values: Floats, rows: Ints, columns: Ints, *shape: int) -> Any:
    from scipy.sparse import csr_array

    return csr_array((values, (rows, columns)), shape=shape)
