"""Run the real command, and after each frame write down what is on its screen: spy.py STATE.json ARGUMENT…

Keys and clicks come through the X server. With IN_STEP set, each frame then waits for a line on standard input, and
takes a twentieth of a second from the game's clock, however long it really took.
Once standard input is closed, the game runs freely.
"""

import json
import os
import sys
from pathlib import Path

from evenhand.cli import main
from evenhand.window import app, pictures, ui
from evenhand.window.app import App
from evenhand.window.screens.playing import Playing

STATE = Path(sys.argv.pop(1))
FRAME_TIMES = STATE.with_name("frames.spy").open("w", buffering=1)
seen = {"controls": {}, "texts": [], "run": None}
history = {"frame": 0, "sounds": []}
IN_STEP = "IN_STEP" in os.environ
if IN_STEP:
    app._SHORTEST_FRAME = 0
    pictures.Governor.quality = pictures.Quality(1, 1.0)  # else it follows the machine's load, and paints anew


def after(owner, name):
    def install(watcher):
        original = getattr(owner, name)

        def watched(*arguments, **options):
            result = original(*arguments, **options)
            watcher(*arguments, **options)
            return result

        setattr(owner, name, watched)

    return install


@after(ui.Ui, "control")
def _(self, name, rect, *_, **__):
    seen["controls"][name] = self.in_pixels(rect.x + rect.width / 2, rect.y + rect.height / 2)


@after(ui.Ui, "image")
def _(self, draw, *arguments):
    seen["texts"] += [argument for argument in arguments[:1] if isinstance(argument, str)]


@after(ui.Ui, "__init__")
def _(self, *_):
    if IN_STEP:
        self.seconds = 1 / 20
    seen.update(controls={}, texts=[], run=None)  # also after a frame that led to another screen, and was never shown


@after(App, "sound")
def _(self, name):
    history["sounds"].append(name)


@after(Playing, "_draw")
def _(self, frame):
    game, staging = self._player.game, self._shot(frame.size).staging
    things = [(ball.name, ball.centre) for ball in staging.balls]
    things += [(receiver.name, (*receiver.position, 0.7)) for receiver in game.level.receivers]
    seen["run"] = {
        "tick": game.tick,
        "position": game.position,
        "busy": game.busy,
        "carried": game.carried and game.carried.name,
        "delivered": len(game.deliveries),
        "promised": [[ball.name, receiver.name] for ball, receiver in self._player.promised],
        "offer": self._offer and [self._offer.action, (self._offer.receiver or self._offer.resource).name],
        "pixels": {name: staging.view.project(point).tolist() for name, point in things},
        "heading": self._camera.heading,
    }


@after(App, "_show")
def _(self, frame, title, started):
    history["frame"] += 1
    print(frame.seconds, file=FRAME_TIMES)
    now = {"title": title, "focus": frame.memory.focus, "size": frame.size}
    if governor := getattr(self._pictures[0], "_governor", None):
        now["quality"] = governor.quality
    STATE.with_suffix(".new").write_text(json.dumps(seen | history | now | {"waiting": len(self.display.events)}))
    STATE.with_suffix(".new").replace(STATE)
    if IN_STEP:
        sys.stdin.readline()


if __name__ == "__main__":
    main()
