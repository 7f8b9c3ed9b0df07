"""Choosing a level."""

from evenhand.playing.portrait import Portrait
from evenhand.playing.words import briefing_of, say
from evenhand.window import art
from evenhand.window.app import App
from evenhand.window.catalogue import ABOUT, RANDOM, SECTIONS, Catalogue, Entry
from evenhand.window.scorebook import Record, Scorebook
from evenhand.window.screens.portrait import PORTRAIT, portrait
from evenhand.window.ui import Rect, Ui
from game.timeless import is_timeless
from game.view import icons
from game.view.kinds import looks_of
from game.view.lettering import text_width
from game.view.sketch import ALARM, LIGHT, MUTED, TEAL
from levels.level import Level, title_of

_ROWS = 7


def choose_level(
    app: App, catalogue: Catalogue, progress: Scorebook, last: Level | None, own: Portrait | None
) -> Level | None:
    """The player's choice, or None to go back. `own` is their portrait, if they have one."""
    catalogue.look_for_own()
    journey = (entry.level for name in SECTIONS for entry in catalogue.sections[name] if entry.level)
    new = next((level for level in journey if not progress.of(app.settings.player, level).attempts), None)
    section, shown = catalogue.place_of(last or new) or (SECTIONS[0], 0)
    for ui in app.frames("Choose a level", f"row {shown}"):
        panel = ui.panel(1000, 660)
        if (wanted := _tabs(ui, panel, section)) != section:
            section, shown, ui.memory.focus = wanted, 0, "row 0"
        entries, first = catalogue.sections[section], shown - shown % _ROWS
        ui.text(ABOUT[section], panel.x + 36, panel.y + 86, 18, MUTED)
        row = Rect(panel.x + 36, panel.y + 128, 330, 48)
        for index, entry in enumerate(entries[first : first + _ROWS], first):
            record = progress.of(app.settings.player, entry.level) if entry.level and section != RANDOM else None
            lit, used = _row(ui, f"row {index}", row, entry, record)
            shown, row = index if lit else shown, row._replace(y=row.y + 54)
            if used and entry.level:
                return entry.level
        if section == RANDOM and ui.button("Make new ones", row._replace(y=row.y + 8, height=46)):
            catalogue.roll()
        if len(entries) > _ROWS:
            label = f"More ({first // _ROWS + 1} of {-(-len(entries) // _ROWS)})"
            if ui.button(label, row._replace(y=panel.y + 512, height=46), name="More"):
                shown = first + _ROWS if first + _ROWS < len(entries) else 0
        if ui.button("Back", Rect(panel.x + 36, panel.bottom - 80, 130, 52), "escape"):
            return None
        if own and ui.button(PORTRAIT, Rect(panel.x + 176, panel.bottom - 80, 190, 52), "o"):
            portrait(app, own, "Back")
        picture = Rect(panel.x + 396, panel.y + 128, 568, 330)
        if not entries:
            _empty(ui, picture)
        elif _details(ui, picture, entries[shown], catalogue):
            return entries[shown].level
        for entry in entries[first : first + _ROWS]:  # ready for when the player gets there
            if entry.level:
                catalogue.picture(entry.level, _pixels(ui, picture))
    raise AssertionError


def _tabs(ui: Ui, panel: Rect, section: str) -> str:
    step = ui.takes("arrow_right") - ui.takes("arrow_left")
    wanted = SECTIONS[(SECTIONS.index(section) + step) % len(SECTIONS)]
    widths, x = [text_width(name, 19, ui.unit, bold=True) for name in SECTIONS], panel.x + 70
    padding = (panel.width - 134 - sum(widths)) / len(widths)
    for name, width in zip(SECTIONS, widths, strict=True):
        rect, state = Rect(x, panel.y + 28, width + padding - 6, 44), "chosen" if name == section else "plain"
        wanted, x = name if ui.button(name, rect, state=state, focusable=False) else wanted, rect.right + 6
    for key, x in (("arrow_left", 36), ("arrow_right", 938)):
        ui.put(ui.image(art.caps, (ui.cap_of(key),)), panel.x + x, panel.y + 36)
    return wanted


def _row(ui: Ui, name: str, rect: Rect, entry: Entry, record: Record | None) -> tuple[bool, bool]:
    """A level with principles has no stars. It says whether it was played."""
    lit, used = ui.control(name, rect)
    ui.put(ui.image(art.button, "", "", *rect[2:], "focused" if lit else "plain"), *rect[:2])
    ui.text(entry.label, rect.x + 16, rect.y + 10, 19, LIGHT if lit else art.DEEP, bold=True, width=226)
    if record and entry.level and not entry.level.principles:
        ui.put(ui.image(icons.stars, record.stars, 22, LIGHT if lit else TEAL), rect.right - 14, rect.y + 12, (1, 0))
    elif record and (record.attempts or record.stars):
        ui.text("played", rect.right - 14, rect.y + 12, 16, LIGHT if lit else TEAL, bold=True, align=1)
    return lit, used


def _details(ui: Ui, rect: Rect, entry: Entry, catalogue: Catalogue) -> bool:
    """Whether it is to be played."""
    if not (level := entry.level):
        ui.text("This level cannot be played", rect.x, rect.y, 24, ALARM, bold=True)
        ui.text(entry.fault, rect.x, rect.y + 42, 18, width=rect.width, lines=14)
        return False
    if picture := catalogue.picture(level, _pixels(ui, rect)):
        ui.put(picture, *rect[:2])
    else:
        ui.put(ui.image(art.plate, *rect[2:], art.PALE, art.PALE, 16), *rect[:2])
        _line_up(ui, rect, level)
    ui.text(title_of(level), rect.x, rect.bottom + 12, 26, art.DEEP, bold=True, width=rect.width)
    told = briefing_of(level, choose_first=is_timeless(level))
    ui.text(told.facts or say("choose_first"), rect.x, rect.bottom + 50, 18, MUTED, width=rect.width)
    size, lines = (19, 4) if len(level.description) < 140 else (16, 5)
    ui.text(told.story, rect.x, rect.bottom + 82, size, width=rect.width - 184, lines=lines)
    return ui.button("Play", Rect(rect.right - 170, rect.bottom + 122, 170, 52), focusable=False)


def _line_up(ui: Ui, rect: Rect, level: Level) -> None:
    """What stands in until the level's picture is painted."""
    receivers, resources = sorted(level.receivers, key=lambda r: r.position)[:7], [*looks_of(level).values()][:7]
    middle = rect.x + rect.width / 2
    for index, receiver in enumerate(receivers):
        image = ui.image(icons.receiver, level.colours[receiver.group], receiver.satisfaction, 70, None)
        ui.put(image, middle + 76 * (index - (len(receivers) - 1) / 2), rect.y + 120, (0.5, 0.5))
    for index, look in enumerate(resources):
        image = ui.image(icons.ball, 4 + 110 * look.radius, look.pattern)
        ui.put(image, middle + 60 * (index - (len(resources) - 1) / 2), rect.y + 226, (0.5, 0.5))


def _empty(ui: Ui, rect: Rect) -> None:
    words = "You have no level yet. Save these lines there as mine.toml, change them as you like, and come back."
    example = (
        'receivers = [\n    { group = "red", satisfaction = 0.2 },\n    { group = "blue", satisfaction = 0.6 },\n]\n'
        "resources = [{ value = 0.3 }, { value = 0.5 }]"
    )
    ui.text(words, 520, rect.y + 50, 21, width=600, lines=2, align=0.5)
    box = ui.put(ui.image(art.plate, 460, 170, LIGHT, art.EDGE, 14), 520, rect.y + 130, (0.5, 0))
    ui.text(example, box.x + 28, box.y + 22, lines=5)


def _pixels(ui: Ui, rect: Rect) -> tuple[int, int]:
    return round(rect.width * ui.unit), round(rect.height * ui.unit)
