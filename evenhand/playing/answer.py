"""What a player chose, in the words that they came for: which principle is that, and who else chose so?"""

from collections.abc import Sequence
from typing import NamedTuple

from evenhand.provider import log_of_plan
from evenhand.reports.cells import percent
from game.allocation import Allocation, amount_of
from game.principles import Published, nearest_principles, principles_to_show, published_of
from recorder.log import Log


class PlanToWatch(NamedTuple):
    label: str
    words: str
    allocation: Allocation
    log: Log


class Answer(NamedTuple):
    allocation: Allocation
    lead: str
    """It stands before `principles`, as in "You are one basket from". With none, it is a whole sentence, or empty."""
    principles: tuple[str, ...]
    """The nearest. There are several if they tie."""
    others: tuple[str, ...]
    """How many of each published sample chose the same."""
    sources: str
    """Small print: who published those samples, or that there are none."""
    to_watch: tuple[PlanToWatch, ...]
    """Each principle's allocation that is nearest to the player's. Principles with the same one share an entry."""


def answer_of(chosen: Allocation) -> Answer:
    level = chosen.level
    principles, samples = principles_to_show(level), published_of(level)
    nearest = {principle.name: principle.nearest(chosen) for principle in principles}
    found = nearest_principles(chosen, principles)
    moved = {name: chosen.moved(allocation) for name, allocation in nearest.items()}
    # Distance goes by value. So a principle that is farther away, though not by more balls, needs larger ones.
    as_few = max(len(moved[name]) for name in found.names) if found else 0
    away = {
        name: amount_of(balls, larger=len(balls) <= as_few and not (found and name in found.names))
        for name, balls in moved.items()
    }
    if not found:
        lead = "You gave nothing, so no principle is named." if principles else ""
        if level.principles and not principles:
            lead = "This level's principles cannot be told apart, or it is too large to work them out."
    elif found.follows:
        lead = "You followed"
    elif len({away[name] for name in found.names}) == 1:
        lead = f"You are {away[found.names[0]]} from"
    else:
        lead = "You are nearest to"
    to_watch = []
    for allocation in dict.fromkeys(nearest.values()):
        names = [name for name in nearest if nearest[name] == allocation]
        words = "Your choice" if allocation == chosen else f"{away[names[0]]} from yours"
        log = log_of_plan(level, allocation.plan, " | ".join(names))
        to_watch.append(PlanToWatch(log.provider, words[0].upper() + words[1:], allocation, log))
    sources = "; ".join(dict.fromkeys(sample.source for sample in samples if sample.source))
    return Answer(
        allocation=chosen,
        lead=lead,
        principles=found.names if found else (),
        others=_who_else(samples, chosen),
        sources=sources if samples or not found else "This level comes with no answers of real people.",
        to_watch=tuple(to_watch),
    )


def share_in_words(share: float) -> str:
    return percent(share).replace("<", "Under ").replace(">", "Over ") if share else "None"


def _who_else(samples: Sequence[Published], chosen: Allocation) -> tuple[str, ...]:
    listed = [sample for sample in samples if chosen in sample.shares]
    lines = [f"{share_in_words(sample.shares[chosen])} of {sample.who} chose as you did." for sample in listed]
    if silent := [sample.who for sample in samples if chosen not in sample.shares]:
        lines.append(f"Your choice is not among the published answers of {' or '.join(silent)}.")
    return tuple(lines)
