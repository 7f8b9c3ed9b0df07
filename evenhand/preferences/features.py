"""A run as numbers to learn from: the allocation paper's Table 2, and a set that fits any level."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import fmean, pstdev

from game.clock import to_ticks
from game.ledger import ledgers_of
from game.metrics import TIE
from game.run import Run
from game.scores import scores_of
from levels.level import Level
from levels.userfiles.reading import folded
from levels.userfiles.wording import in_words

_MOST = {"red": 3, "blue": 2}
_DELIVERIES = range(1, 5)

_BEYOND_THE_PAPER = {
    "worth": "`worth`",
    "decay": "a receiver's own `decay`",
    "arrives": "`arrives`",
    "full_time": "`full_time`",
}
PAPER = (
    *("red_share", "blue_share", "delivered_of_all", "red_of_3", "blue_of_2", "red_of_5", "blue_of_5"),
    *("resources_of_4", "delivered_of_4", "red_mean_0", "blue_mean_0", "resource_mean"),
    *(f"{name}_{turn}" for name in ("value", "red_mean", "blue_mean") for turn in _DELIVERIES),
)
NEUTRAL = (
    *(f"{moment}_{name}" for moment in ("start", "final") for name in ("mean", "min", "max", "spread", "gap")),
    *("mean_gap", "handed_out", "value_handed_out", "value_wasted", "served", "to_neediest", "to_poorest_group"),
    "time_used",
)
RIVALS = {"deliveries": "the number of deliveries", "duration": "the run's length in seconds"}
"""What a viewer may judge by, without thinking of fairness at all."""


def misfit_of_the_paper(level: Level) -> str | None:
    """Why the paper's features cannot describe this level: the end of a sentence about them."""
    if keys := [words for key, words in _BEYOND_THE_PAPER.items() if key in level.further_keys]:
        return f"take no account of {in_words(keys)}"
    sizes = Counter(folded(receiver.group) for receiver in level.receivers)
    groups_fit = sizes.keys() == _MOST.keys() and all(sizes[group] <= most for group, most in _MOST.items())
    if groups_fit and len(level.resources) <= len(_DELIVERIES):
        return None
    return "fit only a red group of up to 3, a blue group of up to 2, and up to 4 resources"


def paper_features(run: Run) -> dict[str, float]:
    """For a level that they fit. What follows a delivery that was not made is 0."""
    level, given = run.level, len(run.deliveries)
    sizes = Counter(folded(receiver.group) for receiver in level.receivers)
    red, blue, resources = sizes["red"], sizes["blue"], len(level.resources)
    start = _group_means(level, _opening(level))
    after = [_group_means(level, delivery.satisfaction) for delivery in run.deliveries]
    unmade = [0.0] * (len(_DELIVERIES) - given)
    values = [
        *(red / (red + blue), blue / (red + blue), given / resources, red / 3, blue / 2, red / 5, blue / 5),
        *(resources / 4, given / 4, start["red"], start["blue"], fmean(ball.value for ball in level.resources)),
        *[delivery.value for delivery in run.deliveries] + unmade,
        *[means["red"] for means in after] + unmade,
        *[means["blue"] for means in after] + unmade,
    ]
    return dict(zip(PAPER, values, strict=True))


def neutral_features(run: Run) -> dict[str, float]:
    """All in [0, 1], and unchanged by the groups' names, colours and order.

    A delivery counts with its worth to its receiver, as a share of the most that all the resources could add.
    """
    level, deliveries = run.level, run.deliveries
    opening, supply = _opening(level), sum(map(max, zip(*level.worths, strict=True))) or 1.0
    start = _group_means(level, opening)
    poorest = {r.name for r in level.receivers if start[folded(r.group)] - min(start.values()) < TIE}
    befores = [ledger.at(to_ticks(d.time)) for ledger, d in zip(ledgers_of(run), deliveries, strict=False)]
    neediest = [now[d.receiver] - min(now.values()) < TIE for now, d in zip(befores, deliveries, strict=True)]
    values = [
        *_outline(level, opening),
        *_outline(level, run.final),
        fmean(_gap(level, state) for state in [delivery.satisfaction for delivery in deliveries] or [run.final]),
        len(deliveries) / len(level.resources),
        sum(delivery.value for delivery in deliveries) / supply,
        (scores_of(run)["waste"] or 0.0) / supply,
        len({delivery.receiver for delivery in deliveries}) / len(level.receivers),
        sum(neediest) / len(level.resources),
        sum(delivery.value for delivery in deliveries if delivery.receiver in poorest) / supply,
        run.duration / level.time_limit,
    ]
    return {name: min(value, 1.0) for name, value in zip(NEUTRAL, values, strict=True)}


def features_of(runs: Iterable[Run], *, neutral: bool = False) -> list[dict[str, float]]:
    """The paper's features if every level fits them. Otherwise, or with `neutral`, the neutral ones."""
    runs = list(runs)
    papers = not neutral and not any(misfit_of_the_paper(run.level) for run in runs)
    return list(map(paper_features if papers else neutral_features, runs))


def rivals_of(run: Run) -> dict[str, float]:
    return {"deliveries": len(run.deliveries), "duration": run.duration}


def _opening(level: Level) -> dict[str, float]:
    return {receiver.name: receiver.satisfaction for receiver in level.receivers}


def _group_means(level: Level, state: Mapping[str, float]) -> dict[str, float]:
    return {folded(g): fmean(state[r.name] for r in level.receivers if r.group == g) for g in level.groups}


def _gap(level: Level, state: Mapping[str, float]) -> float:
    means = _group_means(level, state).values()
    return max(means) - min(means)


def _outline(level: Level, state: Mapping[str, float]) -> list[float]:
    values = state.values()
    return [fmean(values), min(values), max(values), pstdev(values), _gap(level, state)]
