"""What the player needs to know before a run."""

from evenhand.playing.words import Briefing
from evenhand.window import art
from evenhand.window.app import App
from evenhand.window.ui import Rect, Ui
from game.view import icons
from game.view.kinds import looks_of
from game.view.sketch import DARK, MUTED
from levels.level import Level


def briefing(app: App, level: Level, words: Briefing, leave: str | None) -> bool:
    """Whether to start. `leave` labels the way out, if there is one."""
    for ui in app.frames("Briefing", "Start"):
        story = ui.image(art.text, words.story, 20, DARK, False, 820, 4, True)
        task = ui.image(art.text, words.task, 20, art.DEEP, True, 820, 2, True)
        told = story.height / ui.unit + 8 if words.story else 0
        cards = 126 + told + task.height / ui.unit
        panel = ui.panel(900, cards + 416)
        ui.text(words.title, 520, panel.y + 24, 34, art.DEEP, bold=True, width=820, align=0.5)
        ui.text(words.facts, 520, panel.y + 72, 18, MUTED, align=0.5)
        ui.put(story, 520, panel.y + 108, (0.5, 0))
        ui.put(task, 520, panel.y + 108 + told, (0.5, 0))
        _legend(ui, Rect(panel.x + 36, panel.y + cards, 408, 316), level, words.rules)
        _controls(ui, Rect(panel.x + 456, panel.y + cards, 408, 316))
        if leave and ui.button(leave, Rect(panel.x + 36, panel.bottom - 80, 160, 52), "escape"):
            return False
        if ui.button("Start", Rect(panel.right - 256, panel.bottom - 82, 220, 56), "enter"):
            return True
    raise AssertionError


def _card(ui: Ui, rect: Rect, title: str) -> None:
    ui.put(ui.image(art.plate, *rect[2:], art.PALE, art.PALE, 16), *rect[:2])
    ui.text(title, rect.x + 20, rect.y + 14, 21, art.DEEP, bold=True)


def _legend(ui: Ui, rect: Rect, level: Level, rules: tuple[str, ...]) -> None:
    _card(ui, rect, "What you see")
    colours, x, step = list(level.colours.values()), rect.x + 154, 78 - 7 * len(rules)
    for number, (satisfaction, words) in enumerate(
        ((0.15, "A faint hat means low satisfaction."), (1.0, "A solid hat means high satisfaction."))
    ):
        y = rect.y + 48 + step * (number + 0.5)
        for side, colour in enumerate((colours[0], colours[-1])):
            ui.put(
                ui.image(icons.receiver, colour, satisfaction, min(step - 4, 60), None),
                rect.x + 48 + 64 * side,
                y,
                (0.5, 0.5),
            )
        ui.text(words, x, y - 25, width=200, lines=2)
    y, looks = rect.y + 48 + step * 2.5, list(looks_of(level).values())
    balls, words = ((26, 0), (46, 0)), "A larger ball gives more."
    if looks[0].pattern != looks[-1].pattern:
        balls, words = ((40, looks[0].pattern), (40, looks[-1].pattern)), "Each kind has its pattern."
    for side, ball in enumerate(balls):
        ui.put(ui.image(icons.ball, *ball), rect.x + 48 + 64 * side, y, (0.5, 0.5))
    ui.text(words, x, y - 13)
    lines = "\n".join([*rules, "Colours are groups."])
    ui.put(ui.image(art.text, lines, 16, MUTED, False, 380, 7, False), rect.x + 20, rect.bottom - 10, (0, 1))


def _controls(ui: Ui, rect: Rect) -> None:
    _card(ui, rect, "What you do")
    ui.text("Click a ball, then click a receiver.", rect.x + 20, rect.y + 52, bold=True)
    ui.text("Or use the keys:", rect.x + 20, rect.y + 82, 17, MUTED)
    lines = [
        (("w", "a", "s", "d"), "Walk"),
        (("arrow_up", "arrow_left", "arrow_down", "arrow_right"), "Walk, too"),
        (("space",), "Pick up, give or put down"),
        (("enter",), "I am done"),
        (("escape",), "Pause"),
    ]
    for number, (keys, words) in enumerate(lines):
        y = rect.y + 118 + 38 * number
        ui.put(ui.image(art.caps, tuple(map(ui.cap_of, keys))), rect.x + 20, y)
        ui.text(words, rect.x + 164, y)
