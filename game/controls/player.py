"""The provider as a person steers it, or sends it on errands."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from game.clock import TICKS_PER_SECOND, to_ticks
from game.controls.walking import Ground
from game.routes import Routes
from game.rules import BALL_REACH, HAND_OVER_REACH, STRIDE_DIGITS, Game, heading_to, in_front_of
from game.view.kinds import sorts_of
from levels.layout import Point
from levels.level import Level, Receiver, Resource

Errand = Resource | Receiver | Point

_BALL_REACH = BALL_REACH + 0.35  # a person need not stand as exactly as a script
_RECEIVER_REACH = HAND_OVER_REACH + 0.2
_NEAR_MISS = _RECEIVER_REACH + 0.7  # this near to a receiver, the key was meant to give, not to put down
_WAITING_TICKS = 90  # a wait of any length is over in this many calls of `tick`


class Offer(NamedTuple):
    """What the action key would do now. With "step-closer" it does nothing."""

    action: Literal["pick-up", "hand-over", "put-down", "step-closer"]
    resource: Resource
    receiver: Receiver | None = None


class Promise(NamedTuple):
    resource: Resource
    receiver: Receiver


class Player:
    """Call `tick` sixty times for each second. The clock does not run until the first move."""

    def __init__(self, level: Level) -> None:
        self.game = Game(level)
        self.started = False
        self.errands: list[Errand] = []
        """Balls to fetch, receivers to give to and places to go, in order."""
        self._ground, self._routes = Ground(level), Routes(level)
        self._route: list[Point] | None = None
        self._finishing = self._finishing_later = False
        self._hurry: tuple[int, int] | None = None  # until which tick, and by how many at a time

    @property
    def promised(self) -> list[Promise]:
        """The deliveries that wait among the errands, in order."""
        held = next((ball for ball in self.game.level.resources if ball.name == self.game.pose.resource), None)
        pairs = pairwise([held, *self.errands])
        return [Promise(ball, to) for ball, to in pairs if isinstance(ball, Resource) and isinstance(to, Receiver)]

    def take_back(self, resource: Resource) -> None:
        """Cancel a promised delivery. If the provider already holds that ball, it keeps it."""
        names = [errand.name if isinstance(errand, Resource) else None for errand in self.errands]
        place = names.index(resource.name) if resource.name in names else -1
        self._set_errands([errand for index, errand in enumerate(self.errands) if index not in (place, place + 1)])

    def offer(self) -> Offer | None:
        game = self.game
        if game.busy or game.ended or self._finishing:
            return None
        if not game.carried:
            balls = [ball for ball in game.ground.values() if self._distance(ball) <= _BALL_REACH]
            return Offer("pick-up", min(balls, key=self._awkwardness)) if balls else None
        if near := [receiver for receiver in game.level.receivers if self._distance(receiver) <= _NEAR_MISS]:
            in_reach = [receiver for receiver in near if self._distance(receiver) <= _RECEIVER_REACH]
            receiver = min(in_reach or near, key=self._awkwardness)
            return Offer("hand-over" if in_reach else "step-closer", game.carried, receiver)
        return Offer("put-down", game.carried) if self._has_room() else None

    def act(self, offer: Offer) -> None:
        """Do what was on offer when the player chose it, if it still can be done."""
        game = self.game
        if game.busy or game.ended or (game.carried is None) != (offer.action == "pick-up"):
            return
        if offer.action == "pick-up":
            game.pick_up(offer.resource)
        elif offer.action == "put-down":
            game.put_down()
        elif offer.action == "hand-over" and offer.receiver:
            game.hand_over(offer.receiver)
        else:
            return
        self._set_errands([])
        self._take_over()

    def send(self, target: Errand) -> bool:
        """Add an errand, or change the last one if it is of the same kind. False if it makes no sense now."""
        if self._finishing:
            return False
        errands = [errand for errand in self.errands if not isinstance(errand, tuple)]
        if isinstance(target, tuple):
            errands, target = [], self._ground.nearest_free(target)
            if not self._ground.is_free(target):
                return False
        elif errands and type(errands[-1]) is type(target):
            errands.pop()
        if isinstance(target, Resource):
            if not (ball := self._one_like(target, errands)):
                return False
            target = ball
        if isinstance(target, Receiver) and not errands and not self._will_carry():
            return False
        self._set_errands([*errands, target])
        self._take_over()
        return True

    def finish(self, *, deliver_first: bool = False) -> None:
        """Declare the run done, once the gesture under way is complete.

        With `deliver_first`, the promised deliveries are made before that. A new move meanwhile lets the run go on.
        """
        self._finishing, self._finishing_later, self.started = not deliver_first, deliver_first, True

    @property
    def is_waiting(self) -> bool:
        """Whether the clock runs fast."""
        return self._hurry is not None

    def wait(self) -> None:
        """Let the clock run fast until the next ball arrives, or until the player does something else."""
        if self.game.coming:
            self._hurry_until(to_ticks(self.game.coming[0].arrives))
            self.started = True

    def tick(self, direction: Point = (0, 0)) -> None:
        """`direction` is where the keys point, on the ground. Steering cancels the errands."""
        game = self.game
        if any(direction) and not self._finishing:
            self._set_errands([])
            self._take_over()
        if not game.busy and not game.ended:
            self._finishing |= self._is_through()
            if self._finishing and game.level.full_time:
                self._hurry_until(game.limit)
            elif self._finishing:
                game.stop()
            elif any(direction):
                if any(step := self._ground.step(game.position, self._pace(direction, math.inf))):
                    game.stride(step)
            elif self.errands:
                self._run_errand(self.errands[0])
        if self.started:
            until, ticks = self._hurry if self._hurry and not game.busy else (game.limit, 1)
            game.advance(min(ticks, until - game.tick))
        if self._hurry and game.tick >= self._hurry[0]:
            self._hurry = None

    def _is_through(self) -> bool:
        game = self.game
        return (self._finishing_later and not self.promised) or not (game.ground or game.coming or game.carried)

    def _take_over(self) -> None:
        self.started, self._hurry, self._finishing_later = True, None, False

    def _one_like(self, wanted: Resource, errands: Sequence[Errand]) -> Resource | None:
        """That ball, or if it is already spoken for, another of its heap."""
        game, sorts = self.game, sorts_of(self.game.level)
        taken = {game.pose.resource, *(errand.name for errand in errands if isinstance(errand, Resource))}
        balls = (ball for ball in (wanted, *game.ground.values()) if ball.name not in taken)
        return next((ball for ball in balls if sorts[ball.name] == sorts[wanted.name]), None)

    def _hurry_until(self, tick: int) -> None:
        if not self._hurry or self._hurry[0] != tick:
            self._hurry = tick, max(math.ceil((tick - self.game.tick) / _WAITING_TICKS), 2)

    def _run_errand(self, errand: Errand) -> None:
        game, here = self.game, self.game.position
        if self._route is None:
            self._route = list(self._routes.between(here, self._place_for(errand)))
        if isinstance(errand, Resource) and game.carried and (self._has_room() or not self._route):
            game.put_down()
        elif self._route and not (isinstance(errand, Resource) and self._distance(errand) <= BALL_REACH):
            way = self._route[0][0] - here[0], self._route[0][1] - here[1]
            if math.hypot(*way) <= game.level.speed / TICKS_PER_SECOND:
                self._route.pop(0)
            game.stride(self._pace(way, math.hypot(*way)))
        elif errand not in game.coming:
            if isinstance(errand, Resource):
                game.pick_up(errand)
            elif isinstance(errand, Receiver):
                game.hand_over(errand)
            self._set_errands(self.errands[1:])

    def _place_for(self, errand: Errand) -> Point:
        """Where a script would stand for that errand. For a ball that was moved, it is the ball's own place."""
        if isinstance(errand, Receiver):
            return self._routes.at_receiver[errand.name]
        if isinstance(errand, Resource):
            return self._routes.at_resource[errand.name] if errand in self.game.level.resources else errand.position
        return errand

    def _pace(self, way: Point, at_most: float) -> Point:
        """One tick's step that way. Its angle is rounded, so that the steps along one line are equal."""
        angle, length = round(math.atan2(way[1], way[0]), 2), min(self.game.level.speed / TICKS_PER_SECOND, at_most)
        return round(length * math.cos(angle), STRIDE_DIGITS), round(length * math.sin(angle), STRIDE_DIGITS)

    def _set_errands(self, errands: list[Errand]) -> None:
        if errands[:1] != self.errands[:1]:
            self._route = None
        self.errands = errands

    def _will_carry(self) -> bool:
        return self.game.pose.action == "pick-up" if self.game.busy else self.game.carried is not None

    def _has_room(self) -> bool:
        """Whether there is room to put a ball down."""
        x, y = self.game.position
        place = in_front_of(self.game.pose._replace(x=x, y=y))
        balls = self.game.ground.values()
        return self._ground.is_free(place) and all(math.dist(place, ball.position) > 0.55 for ball in balls)

    def _distance(self, thing: Resource | Receiver) -> float:
        return math.dist(self.game.position, thing.position)

    def _awkwardness(self, thing: Resource | Receiver) -> float:
        """Of two in reach, the one that the provider faces wins, unless the other is much nearer."""
        turn = math.radians(heading_to(self.game.position, thing.position) - self.game.pose.heading)
        return self._distance(thing) - 0.5 * math.cos(turn)
