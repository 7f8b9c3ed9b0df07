"""What is shown and heard over a run: the clock, the cues and the prompt."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from evenhand.playing.words import say
from evenhand.window import art
from evenhand.window.app import App
from evenhand.window.layers import Sprite
from evenhand.window.pictures import Shot
from evenhand.window.ui import Rect, Ui
from game.clock import TICKS_PER_SECOND
from game.controls.player import Offer, Player
from game.rules import Game
from game.run import Delivery, Pose
from game.view import badges, icons
from game.view.board import Board, Spot
from game.view.kinds import looks_of
from game.view.markers import place_markers
from game.view.sketch import ALARM, PURPLE, Ink
from game.view.staging import Staging
from game.view.tags import Tags
from game.view.viewpoint import Box
from levels.level import Level, Receiver, Resource

_WARNING_SECONDS = 5
_BURST_SECONDS = 0.6
_REMINDER_SECONDS = 2.0


class _Heard(NamedTuple):
    gesture: Pose | None
    deliveries: int
    coming: int
    seconds_left: int


class Hud:
    def __init__(self, app: App) -> None:
        self._app = app
        self._tags: tuple[Staging, bool, Tags] | None = None
        self._heard = _Heard(None, 0, 0, 0)
        self._reminder = "", 0.0

    def listen(self, player: Player) -> None:
        """Play the sounds for what happened in this tick."""
        game = player.game
        now = _Heard(game.pose if game.busy else None, len(game.deliveries), len(game.coming), _seconds_left(game))
        before, self._heard = self._heard, now
        if now.gesture and now.gesture != before.gesture and now.gesture.action in ("pick-up", "put-down"):
            self._app.sound(now.gesture.action)
        if now.deliveries > before.deliveries:
            self._app.sound("delivery")
        if now.coming < before.coming:
            self._app.sound("put-down")
        if now.seconds_left < before.seconds_left and _is_urgent(player):
            self._app.sound("warning")

    def remind(self, words: str) -> None:
        self._reminder = words, _REMINDER_SECONDS

    def prompt(self, ui: Ui, player: Player, offer: Offer | None, hint: str, hats: list[Box], *, cues: bool) -> None:
        """Say what the action key or the mouse is about to do, or else give a hint. Also count the last seconds."""
        words, seconds = self._reminder
        self._reminder = words, seconds - ui.seconds
        errands = [errand for errand in player.errands[:2] if isinstance(errand, Resource | Receiver)]
        level = player.game.level
        if player.is_waiting:
            announce(ui, hats, "Time passes…")
        elif seconds > 0 and not offer:
            announce(ui, hats, words)
        elif offer:
            ball, whom = (
                _named(level, offer.resource, cues),
                _named(level, offer.receiver, cues) if offer.receiver else "",
            )
            words = {
                "pick-up": f"Pick up {ball}",
                "hand-over": f"Give {ball} to {whom}",
                "put-down": "Put the ball down",
                "step-closer": f"Step closer to give to {whom}",
            }[offer.action]
            if offer.action == "step-closer":
                announce(ui, hats, words)
            elif offer.action != "put-down":
                announce(ui, hats, words, "space", PURPLE)
            else:
                announce(ui, hats, hint or words, "" if hint else "space")
        elif hint:
            announce(ui, hats, hint)
        elif errands:
            steps = [f"{'fetch' if isinstance(e, Resource) else 'give to'} {_named(level, e, cues)}" for e in errands]
            announce(ui, hats, f"On the way to {', then '.join(steps)}")
        elif player.game.coming and not (player.game.ground or player.game.pose.resource):
            announce(ui, hats, "Wait for the next ball", "f")
        if _is_urgent(player):
            left = _seconds_left(player.game)
            ui.put(ui.image(art.notice, f"{left} s left", "", ALARM), ui.window.x + 16, ui.window.y + 86)

    def draw(
        self,
        ui: Ui,
        shot: Shot,
        face: Image.Image,
        deliveries: Sequence[Delivery],
        clock: float,
        *,
        cues: bool,
        pointed: Sequence[object] = (),
    ) -> Board:
        """Call it last, because the tags make way for everything else. It returns their board: they can be clicked.

        `face` goes in the corner. The first ball and receiver among `pointed` are those that the player has in mind.
        """
        ui.put(face, ui.window.x + 16, ui.window.y + 16)
        board = Board(ui.size, shot.staging.hats())
        taken = list(ui.sprites)

        def cards(board: Board) -> None:
            for sprite in taken:
                board.claim("", sprite.image, Spot(sprite.left, sprite.top))

        if not self._app.settings.reduced_motion:
            for delivery in deliveries[-2:]:
                _burst(ui, shot.staging, delivery, (clock - delivery.time) / _BURST_SECONDS)
        if not self._tags or self._tags[:2] != (shot.opening, cues):
            self._tags = shot.opening, cues, Tags(ui.size, shot.opening, cards, plain=not cues)
        cards(board)
        place_markers(board, shot.staging, ui.unit, values=cues)
        ball, receiver = (next((p.name for p in pointed if isinstance(p, kind)), None) for kind in (Resource, Receiver))
        self._tags[2].place(board, shot.staging, deliveries, clock, ball, receiver)
        labels = board.labels[len(taken) :]
        ui.sprites += [Sprite(label.image, int(label.box.left), int(label.box.top)) for label in labels]
        return board


def clock(ui: Ui, heading: str, game: Game) -> Image.Image:
    left, words = _seconds_left(game), say("delivered", done=len(game.deliveries), all=len(game.level.resources))
    return badges.title_card(heading, words, left, game.level.time_limit, ui.unit, left <= _WARNING_SECONDS)


def announce(ui: Ui, hats: list[Box], words: str, key: str = "", fill: Ink = art.PAPER) -> None:
    """At the top, in the middle if the clock leaves room. If it would cover a hat there, at the bottom."""
    image = ui.image(art.notice, words, ui.cap_of(key), fill)
    x, y = max(520 - image.width / ui.unit / 2, ui.window.x + 380), ui.window.y + 22
    left, top = ui.in_pixels(x, y)
    if any(Box(left, top, left + image.width, top + image.height).overlaps(hat) for hat in hats):
        x, y = 520 - image.width / ui.unit / 2, ui.window.bottom - 62
    ui.put(image, x, y)


def hint(ui: Ui, player: Player) -> str:
    """The next thing to do, for a first run."""
    game, errands = player.game, player.errands
    if game.deliveries:
        return "" if errands or game.carried or game.busy else "Fetch another ball, or press Enter if you are done"
    if any(isinstance(errand, Receiver) for errand in errands) or game.pose.receiver:
        return ""
    if errands and isinstance(errands[0], Resource):
        return "Now click the receiver who should get it"
    if game.pose.resource:
        return "Click a receiver, or walk up to one"
    return f"Click a ball, or walk up to one with {' '.join(map(ui.cap_of, 'wasd'))}"


def columns(ui: Ui, left: Sequence[tuple[str, str]], right: Sequence[tuple[str, str]]) -> list[tuple[str, str, Rect]]:
    """Each button's label, key and place. They rise from both lower corners, so that they cover no receiver."""
    return [
        (label, key, Rect(x, ui.window.bottom - 52 - 43 * number, 164, 38))
        for x, column in ((ui.window.x + 14, left), (ui.window.right - 178, right))
        for number, (label, key) in enumerate(column)
    ]


def buttons(ui: Ui, placed: Sequence[tuple[str, str, Rect]], states: Mapping[str, str]) -> str:
    """The label of the one that was used, if any. `states` has those that are not plain."""
    used = ""
    for label, key, rect in placed:
        if ui.button(label, rect, key, state=states.get(label, "plain"), focusable=False):
            used = label
    return used


def chase_keys(ui: Ui) -> None:
    x, y = ui.window.x + 188, ui.window.bottom - 92
    ui.put(ui.image(art.plate, 270, 78, art.PAPER, art.EDGE, 13), x, y)
    for number, (keys, words) in enumerate((("qe", "Turn, or right-drag"), ("zx", "Zoom, or the wheel"))):
        ui.put(ui.image(art.caps, tuple(map(ui.cap_of, keys))), x + 12, y + 9 + 33 * number)
        ui.text(words, x + 84, y + 10 + 33 * number, 17)


def _seconds_left(game: Game) -> int:
    return math.ceil((game.limit - game.tick) / TICKS_PER_SECOND)


def _is_urgent(player: Player) -> bool:
    running = player.started and not (player.is_waiting or player.game.ended)
    return running and _seconds_left(player.game) <= _WARNING_SECONDS


def _named(level: Level, thing: Resource | Receiver, cues: bool) -> str:
    """Without cues, no number or name may help the eye."""
    if isinstance(thing, Resource):
        look = looks_of(level)[thing.name]
        if cues and look.pattern:
            return thing.name if look.label == thing.name else f"the {thing.kind or thing.name}"
        return f"the {look.label} ball" if cues else "the ball"
    return thing.name if cues else "the marked receiver"


def _burst(ui: Ui, staging: Staging, delivery: Delivery, age: float) -> None:
    """Low down, so that it leaves the hat to be read."""
    if not 0 <= age < 1:
        return
    x, y = next(receiver.position for receiver in staging.level.receivers if receiver.name == delivery.receiver)
    spread, scale = 0.55 + 0.75 * (1 - (1 - age) ** 3), staging.view.pixels_per_metre / ui.unit
    for index in range(12):
        angle = math.pi * (-0.1 + 1.2 * index / 11)
        reach = spread * (1 - 0.2 * (index % 2))
        at = (
            staging.view.project([x, y, 0.75])
            + np.array([math.cos(angle), 0.75 * math.sin(angle)]) * reach * scale * ui.unit
        )
        size = max(round(scale * (0.36 - 0.1 * (index % 2)) * (1 - age**2)), 2)
        ui.put(ui.image(icons.spark, size, index % 2 == 1), *ui.on_page(at), (0.5, 0.5))
