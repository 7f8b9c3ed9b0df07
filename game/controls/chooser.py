"""Choosing first: a person promises balls to receivers with no clock, and can take any back."""

import sys
from collections.abc import Mapping

from game.allocation import Allocation
from game.controls.player import Errand, Player, Promise
from game.rules import Game
from game.view.kinds import sorts_of
from levels.level import Level, Receiver, Resource


class _Rehearsal(Game):
    """The provider can walk and carry, but time never runs out, and a hand-over is only a promise."""

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.limit = sys.maxsize
        self.promised: dict[str, Promise] = {}
        self.handed: dict[str, str] = {}
        """The promises that the provider carried there itself, by name. Only they show on the hats."""

    @property
    def satisfaction(self) -> Mapping[str, float]:
        return Allocation.of_pairs(self.level, self.handed.items()).final

    def _deliver(self, resource: Resource, receiver: Receiver) -> None:
        self.carried = None
        self.promised[resource.name], self.handed[resource.name] = Promise(resource, receiver), receiver.name


class Chooser(Player):
    """One ball is always chosen, so that a heap takes one click for each ball. The keys work as in any run."""

    game: _Rehearsal

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.game = _Rehearsal(level)
        self._wanted = level.resources[0]

    @property
    def promised(self) -> list[Promise]:
        """A ball that the provider is taking to somebody, or is handing over, counts too."""
        game, pose = self.game, self.game.pose
        handing = [Promise(game.carried, game.receivers[pose.receiver])] if game.carried and pose.receiver else []
        return [*game.promised.values(), *handing, *super().promised]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The promises by name, in the order in which they were made."""
        return [(resource.name, receiver.name) for resource, receiver in self.promised]

    @property
    def free(self) -> list[Resource]:
        return [ball for ball in self.game.ground.values() if ball.name != self.game.pose.resource]

    @property
    def chosen(self) -> Resource | None:
        """The ball that was last clicked or taken back. If that is promised, the next alike, or else any."""
        sorts, wanted = sorts_of(self.game.level), self._wanted.name
        return min(self.free, key=lambda ball: (ball.name != wanted, sorts[ball.name] != sorts[wanted]), default=None)

    def send(self, target: Errand) -> bool:
        """Choose a ball, or promise the chosen one. A ball that the provider holds is carried there instead."""
        if self._holds_a_free_ball():
            return isinstance(target, Receiver) and super().send(target)
        if isinstance(target, Resource):
            self._wanted = target
        elif isinstance(target, Receiver) and (ball := self.chosen):
            self._promise(ball, target)
        else:
            return False
        return True

    def promise_the_rest(self, receiver: Receiver) -> None:
        if self._holds_a_free_ball():
            self.send(receiver)
        for ball in self.free:
            self._promise(ball, receiver)

    def take_back(self, resource: Resource) -> None:
        """It goes back to its first place, and is chosen. If the provider still holds it, it keeps it."""
        game = self.game
        if resource.name not in game.promised:
            super().take_back(resource)
            return
        del game.promised[resource.name]
        game.handed.pop(resource.name, None)
        lying = game.ground | {ball.name: ball for ball in game.level.resources if ball.name == resource.name}
        game.ground = {ball.name: lying[ball.name] for ball in game.level.resources if ball.name in lying}
        self._wanted = resource

    def _holds_a_free_ball(self) -> bool:
        return self._will_carry() and not self.errands

    def _promise(self, ball: Resource, receiver: Receiver) -> None:
        self.game.promised[ball.name] = Promise(self.game.ground.pop(ball.name), receiver)
        self._wanted, self.started = ball, True

    def _is_through(self) -> bool:
        return False
