"""A run: from keys and clicks to the provider's moves, and from the run to the scene."""

import math
from typing import Literal, NamedTuple

from PIL import Image

from evenhand.playing.words import Briefing, say
from evenhand.window import art
from evenhand.window.app import App, Closed
from evenhand.window.pictures import Shot
from evenhand.window.screens import dialogs, hud
from evenhand.window.screens.briefing import briefing
from evenhand.window.screens.promise_cards import PromiseCards
from evenhand.window.ui import Ui
from game.clock import TICKS_PER_SECOND, to_seconds
from game.controls.player import Errand, Offer, Player
from game.controls.pointing import target_at
from game.run import Run
from game.view.board import Board, Label
from game.view.cameras import Crane, Size
from game.view.kinds import looks_of
from game.view.live import Live
from game.view.live_camera import LiveCamera
from game.view.shoulder import LONG_WALK
from game.view.sketch import ALARM
from game.view.staging import Ring, Staging
from levels.level import Level, Receiver, Resource
from recorder.log_schema import Cueing

_STEERING = {"d": (1, 0), "a": (-1, 0), "w": (0, 1), "s": (0, -1)}
_STEERING |= dict(zip(("arrow_right", "arrow_left", "arrow_up", "arrow_down"), _STEERING.values(), strict=True))
_ORBIT = 110  # degrees a second
_LINGER = 1.5  # seconds that the end stays in view
_ENDINGS = {"delivered-all": "delivered_all", "time-up": "time_up", "stopped": "stopped"}
_WAIT = "Wait"
_Turn = Literal["leave", "restart"]


class Terms(NamedTuple):
    """The conditions under which a run is played."""

    briefing: Briefing
    hints: bool
    choose_first: bool = False
    cues: Cueing | None = None
    """None leaves them to the player's settings. An experiment sets them."""
    camera: str = "either"
    may_restart: bool = True


class Playing:
    """A run against the clock."""

    _player_of = Player

    def __init__(self, app: App, level: Level, terms: Terms) -> None:
        self._app, self._level, self._terms = app, level, terms
        camera = app.settings.camera if terms.cues is None else terms.camera  # an experiment starts alike for all
        self._camera = LiveCamera(level, chasing=camera == "chase", calm=app.settings.reduced_motion)
        self._framing: tuple[Size, Crane, Staging] | None = None
        self._begin()

    def _begin(self) -> None:
        self._player = self._player_of(self._level)
        self._camera.restart()
        self._steered = False  # by the keys, since the mouse was last used
        self._live = Live(self._player.game)
        self._hud, self._cards = hud.Hud(self._app), PromiseCards()
        self._start = self._moment = self._live.moment(0)
        self._owed = 0.0
        self._had_cues = self._over = False
        self._offer: Offer | None = None
        self._hovered: Errand | None = None
        self._latest: tuple[Size, Shot] | None = None
        self._labels: list[Label] = []
        self._last_pointer: tuple[int, int] | None = None
        self._app.scene = lambda size: [self._shot(size)]

    @property
    def cues(self) -> Cueing:
        """As the log has them: full if they were on at any time in the run."""
        return "full" if self._had_cues else "plain"

    def brief(self, leave: str | None) -> bool:
        """Whether to start. `leave` labels the way out, if there is one."""
        return briefing(self._app, self._level, self._terms.briefing, leave, choose_first=self._terms.choose_first)

    def play(self) -> Run | None:
        """The finished run, or None if the player left it."""
        for ui in self._app.frames("Playing"):
            self._had_cues = self._shows_cues or (self._had_cues and self._player.started)
            match self._command(ui):
                case "leave":
                    return None
                case "restart":
                    self._begin()
            self._advance(ui)
            self._draw(ui)
            if run := self._result(ui):
                return run
        raise AssertionError

    def linger(self, run: Run) -> None:
        """Show the end for a moment. Keys that were meant for the run must not reach the next screen."""
        self._player.errands.clear()
        self._camera.chasing, self._over = False, True  # the end shows everybody
        game, seconds = self._player.game, 0.0
        ended, too_late = game.tick, run.ended == "time-up" and not self._level.full_time
        if too_late:
            self._app.sound("time-up")
        for ui in self._app.frames("The end"):
            seconds += ui.seconds
            self._advance(ui)
            shot, clock = self._shot(ui.size), to_seconds(ended) + seconds
            hud.announce(ui, shot.staging.hats(), say(_ENDINGS[run.ended]), fill=ALARM if too_late else art.DEEP)
            self._hud.draw(ui, shot, self._face(ui), game.deliveries, clock, cues=self._shows_cues)
            if seconds > _LINGER:
                return

    def _result(self, ui: Ui) -> Run | None:
        """Called once in each frame of play."""
        return self._player.game.result() if self._player.game.ended else None

    @property
    def _shows_cues(self) -> bool:
        return self._terms.cues == "full" if self._terms.cues else self._app.settings.cues

    def _command(self, ui: Ui) -> _Turn | None:
        """Obey a key or a click."""
        app, player, terms = self._app, self._player, self._terms
        ending, *others = self._own_buttons()
        placed = hud.columns(
            ui,
            [(say("pause"), "escape"), (say("story"), "t")] + [("Camera", "c")] * (terms.camera == "either"),
            [ending, *[(say("restart"), "r")] * terms.may_restart, *others],
        )
        chosen = hud.buttons(ui, placed, self._states())
        if chosen == say("pause") or ui.takes("p") or (app.display.lost_focus and player.started):
            return self._pause()
        if chosen == say("story"):
            briefing(app, self._level, terms.briefing, None, choose_first=terms.choose_first, again=True)
        if chosen == say("restart"):
            return self._restart()
        if chosen in dict(self._own_buttons()):
            self._obey(chosen)
        if chosen == "Camera":
            self._camera.switch(self._moment)
            if terms.cues is None:
                app.change(camera="chase" if self._camera.chasing else "follow")
        self._camera.zoom(ui.takes("wheel_up", "z") - ui.takes("wheel_down", "x"))
        over_a_button = any(rect.holds(ui.pointer) for _, _, rect in placed)
        pointing = not (over_a_button or self._cards.cover(ui.pixel)) and (
            ui.key == "mouse1" or app.display.has_pointer
        )
        self._hovered = target_at(self._shot(ui.size).staging, ui.pixel, self._labels) if pointing else None
        if ui.takes("space"):
            if self._offer:
                player.act(self._offer)
            elif not (player.game.busy or player.game.carried):
                self._hud.remind("Walk closer to a ball")
        elif self._hovered and ui.takes("mouse1"):
            self._click(self._hovered)
        return None

    def _own_buttons(self) -> list[tuple[str, str]]:
        """The labels and keys of those that belong to this way of playing. The first ends the run."""
        return [(say("done"), "enter")] + [(_WAIT, "f")] * bool(self._player.game.coming)

    def _states(self) -> dict[str, str]:
        return {} if self._player.started else {say("done"): "off"}  # Enter also left the briefing

    def _obey(self, chosen: str) -> None:
        """One of its own buttons was used."""
        player, game = self._player, self._player.game
        if chosen == _WAIT:
            player.wait()
            return
        queued, handing = len(player.promised), bool(game.busy and game.pose.receiver)
        left = len(self._level.resources) - len(game.deliveries) - handing - queued
        choices = (
            [(say("finish_after"), "enter"), (say("finish_without"), "")] if queued else [(say("finish"), "enter")]
        )
        lines = [say(key, count=count) for key, count in (("queued", queued), ("undelivered", left)) if count]
        words = "\n".join(lines + [say("full_time")] * self._level.full_time)
        answer = dialogs.choose(self._app, say("finish_now"), words, [*choices, (say("resume"), "escape")])
        if answer != say("resume"):
            player.finish(deliver_first=answer == say("finish_after"))

    def _restart(self) -> _Turn | None:
        choices = [(say("restart"), "enter"), (say("resume"), "escape")]
        if self._player.started and dialogs.choose(self._app, say("restart_now"), "", choices) == say("resume"):
            return None
        return "restart"

    def _click(self, target: Errand) -> None:
        if not self._player.send(target):
            self._app.sound("refuse")
            if isinstance(target, Receiver):
                self._hud.remind("Click a ball first")

    def _pause(self) -> _Turn | None:
        in_experiment = self._terms.cues is not None
        choices = [
            ("Resume", "escape"),
            ("Restart", "r"),
            ("Settings", ""),
            ("Choose a level", ""),
            ("Quit the game", ""),
        ]
        if not self._terms.may_restart:
            choices.remove(("Restart", "r"))
        if in_experiment:
            choices.remove(("Choose a level", ""))
        chosen = ""
        while (chosen := dialogs.choose(self._app, "Paused", "", choices, focus=chosen)) == "Settings":
            dialogs.settings(self._app, in_experiment=in_experiment)
        self._camera.calm = self._app.settings.reduced_motion
        if chosen == "Quit the game":
            raise Closed
        return self._restart() if chosen == "Restart" else "leave" if chosen == "Choose a level" else None

    def _advance(self, ui: Ui) -> None:
        """As many ticks as the frame took, so that the frame rate changes nothing."""
        held, camera, game = self._app.display.held, self._camera, self._player.game
        right, ahead = (min(max(sum(way[k] for key, way in _STEERING.items() if key in held), -1), 1) for k in (0, 1))
        if "mouse3" in held and self._last_pointer:
            across, down = ((now - last) / ui.unit for now, last in zip(ui.pixel, self._last_pointer, strict=True))
            camera.orbit(-0.3 * across, 0.15 * down)
        used_the_mouse = "mouse1" in held or self._last_pointer not in (None, ui.pixel)
        self._steered = bool(right or ahead) or (self._steered and not used_the_mouse)
        self._last_pointer = ui.pixel
        ticks, self._owed = divmod(self._owed + ui.seconds * TICKS_PER_SECOND, 1)
        for _ in range(int(ticks)):
            camera.orbit((("q" in held) - ("e" in held)) * _ORBIT / TICKS_PER_SECOND)
            cos, sin = math.cos(math.radians(camera.heading)), math.sin(math.radians(camera.heading))
            self._player.tick((0, 0) if self._over else (right * cos - ahead * sin, right * sin + ahead * cos))
            self._live.note()
            self._hud.listen(self._player)
        self._offer = None if self._player.errands or self._over else self._player.offer()
        self._moment, self._latest = self._live.moment(self._owed), None
        ends = [errand if isinstance(errand, tuple) else errand.position for errand in self._player.errands[:1]]
        far_to_go = any(math.dist(game.position, end) > LONG_WALK * self._level.speed + 1 for end in ends)
        camera.trail(self._moment, ui.seconds, steered=self._steered, far_to_go=far_to_go)
        panning = False if self._over else True if self._steered else None  # what a mouse aims at must not move
        camera.glide(self._moment, ui.seconds, ui.size, panning=panning)

    def _draw(self, ui: Ui) -> None:
        player, cues = self._player, self._shows_cues
        shot, game = self._shot(ui.size), player.game
        self._hud.prompt(ui, player, self._offer, self._hint(ui), shot.staging.hats(), cues=cues)
        if self._camera.chasing and not (game.deliveries or player.promised):
            hud.chase_keys(ui)
        pointed = [self._hovered, self._offer and self._offer.resource, self._offer and self._offer.receiver]
        if not game.pose.resource:
            pointed += self._in_mind()
        clock = to_seconds(game.tick)
        board = self._hud.draw(ui, shot, self._face(ui), game.deliveries, clock, cues=cues, pointed=pointed)
        self._labels = list(board.labels)
        self._show_promises(ui, board)

    def _in_mind(self) -> list[Errand]:
        """What the player is about to use."""
        return self._player.errands[:2]

    def _hint(self, ui: Ui) -> str:
        return hud.hint(ui, self._player) if self._terms.hints else ""

    def _face(self, ui: Ui) -> Image.Image:
        return hud.clock(ui, self._terms.briefing.title, self._player.game)

    def _show_promises(self, ui: Ui, board: Board) -> None:
        staging, promised = self._shot(ui.size).staging, self._player.promised
        used = self._cards.draw(ui, board, staging, promised, self._hovered, cues=self._shows_cues)
        if isinstance(used, Resource):
            self._player.take_back(used)

    def _shot(self, size: Size) -> Shot:
        if not self._framing or self._framing[0] != size:
            crane = Crane(self._level, size)
            self._framing = size, crane, Staging(self._level, self._start, crane.home)
        if not self._latest or self._latest[0] != size:
            _, crane, opening = self._framing
            staging = Staging(self._level, self._moment, self._camera.view(crane, size), self._rings())
            self._latest = size, Shot(staging, opening, crane.pan_limit if self._camera.is_on_the_crane else None)
        return self._latest[1]

    def _rings(self) -> list[Ring]:
        if self._over:
            return []
        targets: dict[Errand, bool] = {self._hovered: False} if isinstance(self._hovered, Resource | Receiver) else {}
        targets |= dict.fromkeys(self._in_mind(), True)
        if self._offer and self._offer.action in ("pick-up", "hand-over"):
            targets[self._offer.receiver or self._offer.resource] = True
        return [_ring(self._level, target, strong) for target, strong in targets.items()]


def _ring(level: Level, target: Errand, strong: bool) -> Ring:
    if isinstance(target, Resource):
        return Ring(target.position, looks_of(level)[target.name].radius + 0.3, strong)
    return Ring(target.position, 0.98, strong) if isinstance(target, Receiver) else Ring(target, 0.3, False)
