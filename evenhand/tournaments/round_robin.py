"""Playing tournaments: agents times agents times seeds."""

import itertools
import math
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from evenhand.names.agents import AgentLike
from evenhand.negotiation.domains import Domain
from evenhand.negotiation.measures import Figures, estimates_of, figures_of
from evenhand.negotiation.protocol import ROUNDS, Agent, bargain
from evenhand.parallel import Lost, Workers
from evenhand.parallel.seeds import Meeting, UsersCode, files_among, play_seeds
from evenhand.tables import MAX_ROWS, Row
from game.metrics import Floats
from levels.userfiles.errors import InputError, log_note, whole_number

_SEEDS_AT_ONCE = 20
_GRAIN = 2.0**-30  # sums of its multiples are exact, so they do not depend on the order in which results come


@dataclass(frozen=True)
class RoundRobin:
    """Tournaments that have been played, one for each seed."""

    domain: Domain
    agents: Sequence[Agent]
    seeds: range
    figures: Floats
    """(first agent, second agent, seed, side, Figures). All NaN where an agent made a mistake."""
    offered: Floats
    """(agent, side, 2, round): how many offers it made, and the sum of their utilities to itself."""
    errors: list[InputError]

    def figures_of(self, agent: int) -> Floats:
        """(seed, negotiation, Figures). Against itself it counts in both seats, as against any other."""
        return np.concatenate([self.figures[agent, :, :, 0], self.figures[:, agent, :, 1]]).swapaxes(0, 1)

    @cached_property
    def rows(self) -> list[Row]:
        """One for each agent that came through any negotiation."""
        rows: list[Row] = []
        for index, agent in enumerate(self.agents):
            estimates = estimates_of(self.figures_of(index))
            cells = {name: value for name, (value, _) in estimates.items()}
            cells |= {f"{name}_margin": margin for name, (_, margin) in estimates.items()}
            cells["mistakes"] = float(np.isnan(self.figures_of(index)[..., 0]).mean())
            if not math.isnan(cells["failed"]):
                rows.append({"agent": agent.name, **{k: None if math.isnan(v) else v for k, v in cells.items()}})
        return rows


def play_round_robin(
    domain: Domain,
    agents: Sequence[Agent],
    repeats: int,
    seed: int,
    workers: Workers,
    progress: Callable[[int, int], object] | None = None,
    given: Sequence[AgentLike] = (),
    on_status: Callable[[str], object] = lambda text: None,
    on_warning: Callable[[str], object] = log_note,
) -> RoundRobin:
    """`given` has what the user typed or passed for each of the agents."""
    seeds, count = range(seed, seed + whole_number(repeats, "repeats", 1, MAX_ROWS)), len(agents)
    if not 0 < (total := count**2 * len(seeds)) <= MAX_ROWS:
        raise InputError(f"agents squared times repeats is {total:,} negotiations; the limit is 1 to {MAX_ROWS:,}.")
    _ = domain.solutions  # found once, and refused at once if they must be
    pairs = list(itertools.product(range(count), repeat=2))
    titles = [f"{agents[a].name} against {agents[b].name}" for a, b in pairs]
    users, typed = UsersCode.among(given), given or [agent.name for agent in agents]
    meetings = []
    for title, (a, b) in zip(titles, pairs, strict=True):
        meet, both = partial(_meet, domain, [agents[a], agents[b]]), [typed[a], typed[b]]
        meetings.append(Meeting(title, meet, files_among(both), [one for one in both if callable(one)]))
    figures = np.full((count, count, len(seeds), 2, len(Figures._fields)), np.nan)
    offered, mistakes, done = np.zeros((count, 2, 2, ROUNDS)), [], 0
    played = play_seeds(
        meetings, seeds, workers, users, at_once=_SEEDS_AT_ONCE, on_status=on_status, on_warning=on_warning
    )
    with closing(played):
        for number, results in played:
            a, b = pairs[number]
            for one, result in results.items():
                if isinstance(result, _Met):
                    figures[a, b, one - seed] = result.figures
                    offered[[a, b], [0, 1]] += result.offered
                else:
                    mistakes.append((number, one, result))
            done += len(results)
            if progress:
                progress(done, total)
    # A crash does not say whose it was. An agent that also crashes against itself is taken to be the cause.
    crashing = {pairs[number][0] for number, _, why in mistakes if isinstance(why, Lost) and len({*pairs[number]}) == 1}
    errors: dict[object, InputError] = {}
    for number, one, why in sorted(mistakes, key=lambda mistake: mistake[:2]):
        if isinstance(why, Lost):
            culprits = " and ".join(agents[index].name for index in sorted(crashing.intersection(pairs[number])))
            why = f"{culprits or 'one of them'}: {why.why}"
        errors.setdefault(why.partition(", in round")[0], InputError(f"{titles[number]} (seed {one}): {why}"))
    return RoundRobin(domain, agents, seeds, figures, offered, list(errors.values()))


class _Met(NamedTuple):
    figures: Floats
    offered: Floats


def _meet(domain: Domain, pair: list[Agent], seed: int) -> _Met | str:
    try:
        negotiation = bargain(domain, pair, seed)
    except InputError as error:
        return str(error)
    offered = np.zeros((2, 2, ROUNDS))
    for side in (0, 1):
        own = domain.utilities(negotiation.offers[side::2])[:, side]
        offered[side, :, : len(own)] = [np.ones_like(own), np.rint(own / _GRAIN) * _GRAIN]
    return _Met(np.array(figures_of(domain, negotiation)), offered)
