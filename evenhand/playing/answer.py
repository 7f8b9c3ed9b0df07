"""What a player chose, in the words that they came for: which principle is that, and who else chose so?"""

from collections.abc import Sequence
from typing import NamedTuple

from evenhand.provider import log_of_plan
from game.allocation import Allocation
from game.principles import Published, nearest_principles, principles_to_show, published_of
from levels.level import Resource
from levels.userfiles.wording import counted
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
        name: _amount(balls, larger=len(balls) <= as_few and not (found and name in found.names))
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
    """Rounding never makes a few into nobody, or most into all."""
    if 0 < share < 0.01:
        return "Under 1%"
    if 0.99 < share < 1:
        return "Over 99%"
    return f"{share:.0%}" if share else "None"


def _who_else(samples: Sequence[Published], chosen: Allocation) -> tuple[str, ...]:
    listed = [sample for sample in samples if chosen in sample.shares]
    lines = [f"{share_in_words(sample.shares[chosen])} of {sample.who} chose as you did." for sample in listed]
    if silent := [sample.who for sample in samples if chosen not in sample.shares]:
        lines.append(f"Your choice is not among the published answers of {' or '.join(silent)}.")
    return tuple(lines)


def _amount(resources: Sequence[Resource], *, larger: bool) -> str:
    kinds = {resource.kind or "ball" for resource in resources}
    noun = kinds.pop() if len(kinds) == 1 else "ball"
    if noun[-1] in "sxzhy" or not noun.isascii():  # its plural may need more than an s, or it may not be English
        noun = "ball"
    if larger:
        noun = f"larger {noun}"
    return f"one {noun}" if len(resources) == 1 else counted(len(resources), noun)
