"""What the player needs to know before a run."""

import textwrap

from evenhand.playing.words import Briefing, say
from evenhand.window import art
from evenhand.window.app import App
from evenhand.window.ui import Rect, Ui
from game.view import icons
from game.view.kinds import looks_of
from game.view.sketch import DARK, MUTED
from levels.level import Level

_PAGE = 600  # letters of a story that are shown at once
_CARDS = 202  # their height


def briefing(
    app: App, level: Level, words: Briefing, leave: str | None, *, choose_first: bool = False, again: bool = False
) -> bool:
    """Whether to start, or to go on if it is read `again`. `leave` labels the way out, if there is one."""
    onward = say("resume" if again else "start")
    pages = textwrap.wrap(words.story, _PAGE, replace_whitespace=False) or [""]
    for ui in app.frames("Briefing", onward):
        story = ui.image(art.text, pages[ui.memory.pages.get("story", 0)], 25, DARK, False, 880, 6, True)
        task = ui.image(art.text, words.task, 19, art.DEEP, True, 880, 2, True)
        rules = ui.image(art.text, " ".join(words.rules), 17, MUTED, False, 880, 2, True)
        facts = ui.image(art.text, words.facts, 17, MUTED, False, 880, 1, True)
        parts = [(story, 18)] * bool(words.story) + [(task, 4), (rules, 2)] + [(facts, 2)] * bool(words.facts)
        panel = ui.panel(960, sum(image.height / ui.unit + gap for image, gap in parts) + _CARDS + 178)
        ui.text(words.title, 520, panel.y + 20, 32, art.DEEP, bold=True, width=700, align=0.5)
        ui.paged("story", pages, 1, Rect(panel.x + 36, panel.y + 32, 888, 0))
        y = panel.y + 76
        for image, gap in parts:
            y = ui.put(image, 520, y, (0.5, 0)).bottom + gap
        _legend(ui, Rect(panel.x + 36, y + 12, 388, _CARDS), level, words.balls)
        _controls(ui, Rect(panel.x + 436, y + 12, 488, _CARDS), words.how, say("deliver" if choose_first else "done"))
        if leave and ui.button(leave, Rect(panel.x + 36, panel.bottom - 74, 160, 52), "escape"):
            return False
        if ui.button(onward, Rect(panel.right - 296, panel.bottom - 76, 260, 56), "enter"):
            return True
        if again and ui.takes("escape", "t"):
            return True
    raise AssertionError


def _card(ui: Ui, rect: Rect, title: str) -> None:
    ui.put(ui.image(art.plate, *rect[2:], art.PALE, art.PALE, 16), *rect[:2])
    ui.text(title, rect.x + 18, rect.y + 10, 17, art.DEEP, bold=True)


def _legend(ui: Ui, rect: Rect, level: Level, about_balls: str) -> None:
    _card(ui, rect, say("see"))
    colours, patterns = (
        list(level.colours.values()),
        [*dict.fromkeys(look.pattern for look in looks_of(level).values())],
    )
    balls = [(18, 0), (32, 0)] if about_balls == say("larger_ball") else [(30, design) for design in patterns[:2]]
    rows = {
        say("faint_hat"): [ui.image(icons.receiver, colours[0], 0.15, 36, None)],
        say("solid_hat"): [ui.image(icons.receiver, colours[0], 1.0, 36, None)],
        say("groups"): [ui.image(icons.receiver, colour, 0.6, 36, None) for colour in colours[:2]],
        about_balls: [ui.image(icons.ball, *ball) for ball in balls],
    }
    for number, (words, pictures) in enumerate(rows.items()):
        y = rect.y + 56 + 39 * number
        for side, picture in enumerate(pictures):
            ui.put(picture, rect.x + 54 + 38 * (side - (len(pictures) - 1) / 2), y, (0.5, 0.5))
        ui.text(words, rect.x + 102, y - 11, 16, width=276)


def _controls(ui: Ui, rect: Rect, how: tuple[str, ...], ending: str) -> None:
    _card(ui, rect, say("do"))
    ui.text("\n".join(how), rect.x + 18, rect.y + 40, 16, width=rect.width - 36, lines=4)
    keys = [
        (("w", "a", "s", "d"), "Walk", 18, 0),
        (("space",), "Pick up, give or put down", 216, 0),
        (("enter",), ending, 18, 1),
        (("escape",), say("pause"), 216, 1),
    ]
    for caps, words, x, row in keys:
        y = rect.bottom - 76 + 35 * row
        ui.text(words, ui.put(ui.image(art.caps, tuple(map(ui.cap_of, caps))), rect.x + x, y).right + 4, y + 2, 16)
