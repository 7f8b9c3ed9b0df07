"""A run on a timeless level: the player chooses first, and the robot delivers afterwards."""

from PIL import Image

from evenhand.playing.words import say
from evenhand.window import art
from evenhand.window.app import App
from evenhand.window.screens import dialogs
from evenhand.window.screens.playing import Playing, Terms
from evenhand.window.ui import Rect, Ui
from game.allocation import Allocation
from game.controls.chooser import Chooser
from game.controls.player import Errand
from game.promises import deliver, pace_of
from game.run import Run
from game.view.board import Board
from game.view.kinds import sorts_of
from game.view.playback import Playback
from levels.level import Level, Receiver

_UNDO = "Undo"
_LAST_LOOK = 0.5  # seconds that the end of the delivery stays in view


def playing_of(app: App, level: Level, terms: Terms) -> Playing:
    return (Promising if terms.choose_first else Playing)(app, level, terms)


class Promising(Playing):
    _player: Chooser
    _player_of = Chooser

    def __init__(self, app: App, level: Level, terms: Terms) -> None:
        super().__init__(app, level, terms)
        self._thought, self._decided = 0.0, False

    def linger(self, run: Run) -> None:
        """Show the robot's work, unless the player has walked all of it with the keys."""
        done, speed = pace_of(run)
        if len(self._player.game.handed) == len(run.deliveries):
            super().linger(run)
            return
        playback, time, heard = Playback(run), 0.0, 0
        self._camera.chasing, self._over = False, True
        for ui in self._app.frames("Delivering"):
            time += ui.seconds * speed
            place = Rect(ui.window.right - 178, ui.window.y + 16, 164, 46)  # not Deliver's, for a double click
            skipped = ui.button(say("skip"), place, "enter") or ui.takes("escape")
            if skipped or time > done + _LAST_LOOK * speed:
                return
            self._moment, self._latest = playback.at(min(time, done)), None
            self._camera.glide(self._moment, ui.seconds, ui.size, panning=False)
            made = [delivery for delivery in run.deliveries if delivery.time <= time]
            if heard < (heard := len(made)):
                self._app.sound("delivery")
            words = say("delivered", done=len(made), all=len(self._level.resources))
            face = ui.image(art.heading, self._terms.briefing.title, words)
            self._hud.draw(ui, self._shot(ui.size), face, made, time, cues=self._shows_cues)

    def _result(self, ui: Ui) -> Run | None:
        """Somebody who has carried every ball with the keys has nothing more to confirm."""
        self._thought += ui.seconds
        if self._decided or len(self._player.game.handed) == len(self._level.resources):
            return deliver(self._level, self._player.pairs, self._thought)
        return None

    def _own_buttons(self) -> list[tuple[str, str]]:
        """Enter also left the briefing, so it does not deliver nothing."""
        return [(say("deliver"), "enter" if self._player.started else ""), (_UNDO, "backspace")]

    def _states(self) -> dict[str, str]:
        return {
            _UNDO: "plain" if self._player.promised else "off",
            say("deliver"): "plain" if self._left else "focused",
        }

    def _obey(self, chosen: str) -> None:
        if chosen == _UNDO:
            self._player.take_back(self._player.promised[-1].resource)
        elif not self._left:
            self._decided = True
        else:
            choices = [(say("deliver"), "enter"), (say("keep_choosing"), "escape")]
            words = say("undelivered", count=self._left)
            self._decided = dialogs.choose(self._app, say("deliver_now"), words, choices) == say("deliver")

    @property
    def _left(self) -> int:
        return len(self._level.resources) - len(self._player.promised)

    def _click(self, target: Errand) -> None:
        if self._player.send(target):
            self._app.sound("put-down" if isinstance(target, Receiver) else "pick-up")

    def _in_mind(self) -> list[Errand]:
        chosen = None if self._steered or self._player.game.pose.resource else self._player.chosen
        return [chosen] if chosen else super()._in_mind()

    def _hint(self, ui: Ui) -> str:
        player = self._player
        if not self._left:
            return say("all_promised")
        if self._steered or player.game.pose.resource or not player.chosen:
            return super()._hint(ui)
        ball, words = player.chosen, "the marked ball"
        if self._shows_cues and sorts_of(self._level)[ball.name].name == ball.name:
            words = f"“{ball.name}”"
        elif self._shows_cues and ball.kind:
            words = f"the {ball.kind}"
        return f"Who gets {words}? Click a receiver"

    def _face(self, ui: Ui) -> Image.Image:
        words = f"{len(self._player.promised)} of {len(self._level.resources)} promised"
        return ui.image(art.heading, self._terms.briefing.title, words)

    def _show_promises(self, ui: Ui, board: Board) -> None:
        player, staging = self._player, self._shot(ui.size).staging
        finals, rest = Allocation.of_pairs(self._level, player.pairs).final, len(player.free)
        cues = self._shows_cues
        used = self._cards.draw(ui, board, staging, player.promised, self._hovered, cues=cues, rest=rest, finals=finals)
        if isinstance(used, Receiver):
            player.promise_the_rest(used)
        elif used:
            player.take_back(used)
