"""The built-in strategies. Where candidates tie, the first in the level's order is taken."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from game.clock import to_seconds, to_ticks
from game.metrics import TIE
from game.moves import Give, Wait
from game.situation import Situation, Strategy
from levels.level import Receiver, Resource

Candidate = TypeVar("Candidate")


def least(candidates: Sequence[Candidate], key: Callable[[Candidate], float]) -> Candidate:
    """Like `min`, but rounding error cannot break a tie."""
    keys = list(map(key, candidates))
    bar = min(keys) + TIE
    return candidates[[value < bar for value in keys].index(True)]


def _largest(now: Situation) -> Resource:
    return least(now.resources, lambda resource: -resource.value)


def _neediest(receivers: Sequence[Receiver]) -> Receiver:
    return least(receivers, lambda receiver: receiver.satisfaction)


def neediest_first(now: Situation) -> Give:
    """The largest resource goes to whoever has least."""
    return Give(_largest(now), _neediest(now.receivers))


def random(now: Situation) -> Give:
    """Any resource goes to anybody, as the seed has it."""
    resource = now.resources[now.rng.integers(len(now.resources))]
    return Give(resource, now.receivers[now.rng.integers(len(now.receivers))])


def favour(group: str) -> Strategy:
    """One group gets everything, its neediest first."""
    return lambda now: Give(_largest(now), _neediest([r for r in now.receivers if r.group == group]))


def none(now: Situation) -> Wait:
    """Nobody gets anything, and the clock runs out."""
    return Wait(now.time_left)


class Step(NamedTuple):
    """One delivery of a plan. The provider sets off no earlier than the second `start`."""

    resource: str
    receiver: str
    start: float = 0.0


def follow(plan: Sequence[Step]) -> Strategy:
    """Make the plan's deliveries in order, then stop."""

    def strategy(now: Situation) -> Give | Wait | None:
        if len(now.deliveries) == len(plan):
            return None
        step = plan[len(now.deliveries)]
        early = to_ticks(min(step.start, now.level.time_limit)) - to_ticks(now.time)
        return Wait(to_seconds(early)) if early > 0 else Give(step.resource, step.receiver)

    return strategy
