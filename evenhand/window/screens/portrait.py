"""The player's portrait: their first choices, over the levels with principles."""

from collections.abc import Sequence
from functools import partial

from PIL import Image

from evenhand.playing.portrait import Company, Followed, Portrait, Twins
from evenhand.window import art
from evenhand.window.app import App
from evenhand.window.ui import Rect, Ui
from game.view.allocations import picture_of
from game.view.sketch import CLEAR, LIGHT, MUTED, PURPLE, Sketch
from levels.level import title_of

PORTRAIT = "Your portrait"
_MOST_DOTS = 10
_MOST_SHARES = 7  # that fit under five levels


def portrait(app: App, own: Portrait, onward: str) -> None:
    """Until the player presses the button labelled `onward`."""
    for ui in app.frames(PORTRAIT, onward):
        panel = ui.panel(1010, 696)
        x, y = panel.x + 30, panel.y
        ui.text(PORTRAIT, x, y + 16, 30, art.DEEP, bold=True)
        ui.text(own.lead, x, y + 57, 17, MUTED)
        _principles(ui, own.principles, Rect(x, y + 96, 460, 330))
        _company(ui, own.company, own.company_note, Rect(x + 490, y + 96, 460, 330))
        if own.twins:
            _twins(ui, own.twins, Rect(x, y + 446, 950, 170))
        ui.text(own.sources, x, panel.bottom - 58, 13, MUTED, width=700, lines=2)
        if ui.button(onward, Rect(panel.right - 250, panel.bottom - 66, 220, 50), "enter") or ui.takes("escape", "n"):
            return


def _principles(ui: Ui, principles: Sequence[Followed], room: Rect) -> None:
    ui.heading("The principles that you followed", *room[:2])
    ui.text("A dot is a level that offered the principle.", room.x, room.y + 28, 16, MUTED)
    for number, row in enumerate(ui.paged("principles", principles, 8, room)):
        y = room.y + 62 + 34 * number
        ui.text(row.principle, room.x, y, 18, bold=bool(row.followed), width=214)
        ui.put(ui.image(_dots, row.followed, row.offered), room.x + 296, y + 13, (0, 0.5))
        ui.text(f"{row.followed} of {row.offered}", room.x + 286, y + 1, 17, align=1)


def _dots(followed: int, offered: int, unit: float) -> Image.Image:
    """With too many levels for a dot each, it is a bar."""
    sketch = Sketch(16 * _MOST_DOTS, 16, unit, CLEAR, 0)
    if offered > _MOST_DOTS:
        sketch.gauge(0, 3, 16 * _MOST_DOTS, 13, followed / offered, PURPLE, art.EDGE)
    else:
        for index in range(offered):
            sketch.dot(8 + 16 * index, 8, 7, PURPLE if index < followed else art.EDGE)
    return sketch.image()


def _company(ui: Ui, company: Sequence[Company], note: str, room: Rect) -> None:
    ui.heading("Who chose as you did", *room[:2])
    y = ui.text(note, room.x, room.y + 28, 16, MUTED, width=room.width).bottom + 10
    most = 5 if sum(len(row.shares) for row in company) <= _MOST_SHARES else 4
    for row in ui.paged("levels", company, most, room):
        y = ui.text(row.level, room.x, y, 17, bold=True, width=room.width).bottom
        for share, words in row.shares[:2]:
            ui.put(ui.image(_share, share), room.x, y + 10, (0, 0.5))
            y = ui.text(words, room.x + 110, y, 15, width=room.width - 110).bottom
        y += 4


def _share(share: float, unit: float) -> Image.Image:
    sketch = Sketch(100, 10, unit, CLEAR, 0)
    sketch.gauge(0, 0, 100, 10, share, PURPLE, art.EDGE)
    return sketch.image()


def _twins(ui: Ui, twins: Sequence[Twins], room: Rect) -> None:
    for number, pair in enumerate(ui.paged("twins", twins, 2, room._replace(y=room.y - 32))):
        card = Rect(room.x + 490 * number, room.y, 460, room.height)
        ui.put(ui.image(art.plate, *card[2:], LIGHT, art.EDGE, 14), *card[:2])
        ui.text(pair.words, card.x + 16, card.y + 12, 17, art.DEEP, bold=True, width=card.width - 32)
        for side, choice in enumerate(pair.choices):
            y = card.y + 46 + 60 * side
            ui.text(title_of(choice.level), card.x + 16, y + 2, 16, width=130, lines=2)
            draw = partial(picture_of, choice, 290, compact=True, height=54)
            ui.put(ui.picture(choice.level, draw), card.x + 154, y)
