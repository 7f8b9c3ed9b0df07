"""A run: from keys and clicks to the provider's moves, and from the run to the scene."""

import math
from typing import Literal, NamedTuple

from evenhand.window import art
from evenhand.window.app import App, Closed
from evenhand.window.pictures import Shot
from evenhand.window.screens import dialogs, hud
from evenhand.window.ui import Ui
from game.clock import TICKS_PER_SECOND
from game.controls.player import Errand, Offer, Player
from game.controls.pointing import target_at
from game.run import Run
from game.view.board import Label
from game.view.cameras import Crane, Size
from game.view.kinds import looks_of
from game.view.live import Live
from game.view.live_camera import LiveCamera
from game.view.shoulder import LONG_WALK
from game.view.sketch import ALARM
from game.view.staging import Ring, Staging
from levels.level import Level, Receiver, Resource
from levels.userfiles.wording import counted
from recorder.log_schema import Cueing

_STEERING = {"d": (1, 0), "a": (-1, 0), "w": (0, 1), "s": (0, -1)}
_STEERING |= dict(zip(("arrow_right", "arrow_left", "arrow_up", "arrow_down"), _STEERING.values(), strict=True))
_ORBIT = 110  # degrees a second
_LINGER = 1.5  # seconds that the end stays in view
_ENDINGS = {"delivered-all": "All delivered", "time-up": "Time is up", "stopped": "Done"}


class Terms(NamedTuple):
    """The conditions under which a run is played."""

    heading: str
    hints: bool
    cues: Cueing | None = None
    """None leaves them to the player's settings. An experiment sets them."""
    camera: str = "either"
    may_restart: bool = True


class Playing:
    def __init__(self, app: App, level: Level, terms: Terms) -> None:
        self._app, self._level, self._terms = app, level, terms
        camera = app.settings.camera if terms.cues is None else terms.camera  # an experiment starts alike for all
        self._camera = LiveCamera(level, chasing=camera == "chase", calm=app.settings.reduced_motion)
        self._framing: tuple[Size, Crane, Staging] | None = None
        self._begin()

    def _begin(self) -> None:
        self._player = Player(self._level)
        self._camera.restart()
        self._steered = False  # by the keys, since the mouse was last used
        self._live = Live(self._player.game)
        self._hud = hud.Hud(self._terms.heading, self._app)
        self._start = self._moment = self._live.moment(0)
        self._owed = self._since_the_end = 0.0
        self._had_cues = False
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

    def play(self) -> Run | None:
        """The finished run, or None if the player left it."""
        for ui in self._app.frames("Playing"):
            self._had_cues = self._shows_cues or (self._had_cues and self._player.started)
            match self._command(ui):
                case "leave":
                    return None
                case "restart":
                    self._begin()
                case "resume":
                    continue
            self._advance(ui)
            self._draw(ui)
            if self._player.game.ended:
                return self._player.game.result()
        raise AssertionError

    def linger(self) -> None:
        """Show the end for a moment. Keys that were meant for the run must not reach the next screen."""
        ended, self._offer = self._player.game.ended, None
        assert ended
        self._player.errands.clear()
        self._camera.chasing = False  # the end shows everybody
        too_late = ended == "time-up" and not self._level.full_time
        if too_late:
            self._app.sound("time-up")
        for ui in self._app.frames("The end"):
            self._since_the_end += ui.seconds
            self._advance(ui)
            hud.announce(ui, self._shot(ui.size).staging.hats(), _ENDINGS[ended], fill=ALARM if too_late else art.DEEP)
            self._hud.draw(ui, self._shot(ui.size), self._player.game, self._since_the_end, cues=self._shows_cues)
            if self._since_the_end > _LINGER:
                return

    @property
    def _shows_cues(self) -> bool:
        return self._terms.cues == "full" if self._terms.cues else self._app.settings.cues

    def _command(self, ui: Ui) -> Literal["leave", "restart", "resume"] | None:
        """Obey a key or a click."""
        app, player, terms = self._app, self._player, self._terms
        offered = [("Pause", "escape"), ("I am done", "enter")]
        if terms.camera == "either":
            offered.append(("Camera", "c"))
        if terms.may_restart:
            offered.append(("Restart", "r"))
        if player.game.coming:
            offered.append(("Wait", "f"))
        chosen = hud.buttons(ui, offered, off=() if player.started else ("I am done",))  # Enter also left the briefing
        if chosen == "Wait":
            player.wait()
        if chosen == "Pause" or ui.takes("p") or (app.display.lost_focus and player.started):
            return self._pause()
        if chosen == "I am done":
            left = counted(len(self._level.resources) - len(player.game.deliveries), "ball")
            choices = [("Finish", "enter"), ("Keep playing", "escape")]
            words = f"{left} will stay undelivered."
            if self._level.full_time:
                words += " The clock will run to its end."
            if dialogs.choose(app, "Finish now?", words, choices) == "Finish":
                player.finish()
            return "resume"
        if chosen == "Camera":
            self._camera.switch(self._moment)
            if terms.cues is None:
                app.change(camera="chase" if self._camera.chasing else "follow")
        self._camera.zoom(ui.takes("wheel_up", "z") - ui.takes("wheel_down", "x"))
        over_a_button = any(rect.holds(ui.pointer) for rect in hud.button_places(ui, len(offered)))
        pointing = not over_a_button and (ui.key == "mouse1" or app.display.has_pointer)
        self._hovered = target_at(self._shot(ui.size).staging, ui.pixel, self._labels) if pointing else None
        if ui.takes("space"):
            if self._offer:
                player.act(self._offer)
            elif not (player.game.busy or player.game.carried):
                self._hud.remind("Walk closer to a ball")
        elif ui.takes("mouse1") and self._hovered:
            self._click(self._hovered)
        return "restart" if chosen == "Restart" else None

    def _click(self, target: Errand) -> None:
        if not self._player.send(target):
            self._app.sound("refuse")
            if isinstance(target, Receiver):
                self._hud.remind("Click a ball first")

    def _pause(self) -> Literal["leave", "restart", "resume"]:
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
        return "restart" if chosen == "Restart" else "leave" if chosen == "Choose a level" else "resume"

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
            self._player.tick((right * cos - ahead * sin, right * sin + ahead * cos))
            self._live.note()
            self._hud.listen(self._player)
        self._offer = None if self._player.errands else self._player.offer()
        self._moment, self._latest = self._live.moment(self._owed), None
        ends = [errand if isinstance(errand, tuple) else errand.position for errand in self._player.errands[:1]]
        far_to_go = any(math.dist(game.position, end) > LONG_WALK * self._level.speed + 1 for end in ends)
        camera.trail(self._moment, ui.seconds, steered=self._steered, far_to_go=far_to_go)
        panning = False if game.ended else True if self._steered else None  # what a mouse aims at must not move
        camera.glide(self._moment, ui.seconds, ui.size, panning=panning)

    def _draw(self, ui: Ui) -> None:
        player, cues = self._player, self._shows_cues
        hint = hud.hint(ui, player) if self._terms.hints else ""
        self._hud.prompt(ui, player, self._offer, hint, self._shot(ui.size).staging.hats(), cues=cues)
        if self._camera.chasing and not player.game.deliveries:
            hud.chase_keys(ui)
        pointed = [self._hovered, self._offer and self._offer.resource, self._offer and self._offer.receiver]
        if not player.game.pose.resource:
            pointed += player.errands[:2]
        self._labels = self._hud.draw(ui, self._shot(ui.size), player.game, 0.0, cues=cues, pointed=pointed)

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
        if self._player.game.ended:
            return []
        targets: dict[Errand, bool] = {self._hovered: False} if isinstance(self._hovered, Resource | Receiver) else {}
        targets |= dict.fromkeys(self._player.errands[:2], True)
        if self._offer and self._offer.action in ("pick-up", "hand-over"):
            targets[self._offer.receiver or self._offer.resource] = True
        return [_ring(self._level, target, strong) for target, strong in targets.items()]


def _ring(level: Level, target: Errand, strong: bool) -> Ring:
    if isinstance(target, Resource):
        return Ring(target.position, looks_of(level)[target.name].radius + 0.3, strong)
    return Ring(target.position, 0.98, strong) if isinstance(target, Receiver) else Ring(target, 0.3, False)
