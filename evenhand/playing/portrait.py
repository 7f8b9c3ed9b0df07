"""A player's choices over several levels. It gives no verdict, and names no type."""

import itertools
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from evenhand.playing.answer import share_in_words
from game.allocation import Allocation
from game.principles import nearest_principles, principles_to_show, published_of
from levels.level import Level, are_twins, title_of

LEVELS_NEEDED = 3


class Followed(NamedTuple):
    principle: str
    followed: int
    offered: int
    """The levels that the player has played, and that have this principle."""


class Twins(NamedTuple):
    choices: tuple[Allocation, Allocation]
    """Each holds its level."""
    changed: bool
    words: str


class Company(NamedTuple):
    level: str
    """Its title."""
    shares: tuple[tuple[float, str], ...]
    """For each published sample in which somebody chose the same: the share, and "53% of 333 adults in …"."""


class Portrait(NamedTuple):
    lead: str
    principles: tuple[Followed, ...]
    """Those that were followed most often come first."""
    twins: tuple[Twins, ...]
    company: tuple[Company, ...]
    """The levels on which real people chose as the player did."""
    company_note: str
    sources: str
    """Of the published answers."""


def portrait_of(choices: Iterable[Allocation]) -> Portrait | None:
    """From all of a player's choices, the earliest first. The first on each level with principles counts.

    None until there are `LEVELS_NEEDED` of those.
    """
    first: dict[Level, Allocation] = {}
    for choice in choices:
        if principles_to_show(choice.level):
            first.setdefault(choice.level, choice)
    if len(first) < LEVELS_NEEDED:
        return None
    offered, followed = Counter[str](), Counter[str]()
    for level, choice in first.items():
        offered.update(principle.name for principle in principles_to_show(level))
        if (nearest := nearest_principles(choice, principles_to_show(level))) and nearest.follows:
            followed.update(nearest.names)
    rows = (Followed(name, followed[name], count) for name, count in offered.items())
    company = tuple(found for choice in first.values() if (found := _company(choice)).shares)
    known = sum(bool(level.published) for level in first)
    return Portrait(
        lead=f"Your first tries on {len(first)} levels. One choice can follow several principles, or none.",
        principles=tuple(sorted(rows, key=lambda row: (-row.followed, row.offered))),
        twins=tuple(_twins(first[a], first[b]) for a, b in itertools.combinations(first, 2) if are_twins(a, b)),
        company=company,
        company_note=_company_note(len(company), known),
        sources="; ".join(dict.fromkeys(one.source for level in first for one in published_of(level) if one.source)),
    )


def _twins(one: Allocation, other: Allocation) -> Twins:
    words = "Same numbers, another story: you chose " + ("the same." if one == other else "differently.")
    return Twins((one, other), one != other, words)


def _company(choice: Allocation) -> Company:
    shares = ((sample.shares.get(choice), sample.who) for sample in published_of(choice.level))
    in_words = tuple((share, f"{share_in_words(share)} of {who}") for share, who in shares if share)
    return Company(title_of(choice.level), in_words)


def _company_note(same: int, known: int) -> str:
    if not known:
        return "These levels come with no answers of real people."
    note = f"Real people's answers are known for {known} of these levels."
    return note if same == known else f"{note} On {known - same}, yours is not among them."
