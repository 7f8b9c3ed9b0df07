"""A page's moves, played through the rules. The moves are all that is stored: the game follows from them."""

import json
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from game.clock import to_ticks
from game.moves import walk_to
from game.routes import Routes, routes_of
from game.rules import Game
from levels.level import Level

Kind = Literal["fetch", "give", "put-down", "stop", "time-up", "wait", "restart"]
MOST_MOVES = 2_000
_STANDING = ("wait", "time-up")  # these only say how far the page's clock has come


class IllegalMoveError(ValueError):
    """The rules do not allow this move now."""


class Move(NamedTuple):
    kind: Kind
    name: str
    """The ball to fetch, or the receiver to give to."""
    tick: int


class Played(NamedTuple):
    game: Game
    before: Game
    """The state when the last move began."""
    end: int
    """The tick at which the last move was complete. With `full_time`, the game's clock may have run on."""


@dataclass(frozen=True)
class History:
    moves: tuple[Move, ...] = ()
    began: float | None = None
    """The time of day of the first move, which starts the clock."""
    count: int = 0
    """The number of messages so far. It shows whether a message is new or is being sent again."""
    latest: Move | None = None
    """The last message, as it was sent."""

    @classmethod
    def from_text(cls, text: str) -> Self:
        if not text:
            return cls()
        keys = json.loads(text)
        return cls(tuple(Move(*move) for move in keys["moves"]), keys["began"], keys["count"], Move(*keys["latest"]))

    @property
    def has_walked(self) -> bool:
        return any(move.kind not in _STANDING for move in self.moves)

    def as_text(self) -> str:
        return json.dumps(vars(self), separators=(",", ":"))

    def after(self, move: Move, now: float) -> "History":
        """A page cannot skip ahead: a move's tick is at most the time that has really passed."""
        if move.kind == "restart":
            return History(count=self.count + 1, latest=move)
        began = now if self.began is None else self.began
        moves, tick = self.moves, min(move.tick, max(to_ticks(now - began), 0))
        if moves and moves[-1].kind in _STANDING:
            moves, tick = moves[:-1], max(tick, moves[-1].tick)
        if len(moves) >= MOST_MOVES and move.kind not in ("stop", *_STANDING):
            raise IllegalMoveError(f"A run has {MOST_MOVES:,} moves at most.")
        return replace(self, moves=(*moves, move._replace(tick=tick)), began=began, count=self.count + 1, latest=move)

    def play(self, level: Level) -> Played:
        game, routes = Game(level), routes_of(level)
        before, end = game, 0
        for move in self.moves:
            if game.ended:
                raise IllegalMoveError("The run is over.")
            arrival = next((ball.arrives for ball in game.coming if move[:2] == ("fetch", ball.name)), 0)
            game.advance(max(move.tick - game.tick, to_ticks(arrival) - game.tick, 0))
            before = game.fork()
            if not game.ended:
                _carry_out(move, game, routes)
            end = game.tick
            if move.kind == "stop" or not (game.ground or game.coming or game.carried):
                game.stop()
        return Played(game, before, end)


def _carry_out(move: Move, game: Game, routes: Routes) -> None:
    """The provider walks as a script's does, so a ball that is put down lies where it lay before."""
    if move.kind == "fetch":
        if move.name not in game.ground:
            raise IllegalMoveError("There is no such ball on the ground.")
        if game.carried:
            game.put_down()
            game.advance(game.busy)
        if walk_to(routes.at_resource[move.name], game, routes):
            game.pick_up(game.ground[move.name])
    elif move.kind in ("give", "put-down") and not game.carried:
        raise IllegalMoveError("The provider's hands are empty.")
    elif move.kind == "put-down":
        game.put_down()
    elif move.kind == "give":
        if move.name not in game.receivers:
            raise IllegalMoveError("There is no such receiver.")
        if walk_to(routes.at_receiver[move.name], game, routes):
            game.hand_over(game.receivers[move.name])
    game.advance(game.busy)
