"""Several moments of a run as numbered panels in one picture. Further runs follow below."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from game.allocation import Allocation
from game.view.captions import Style, number_disc, stacked, text_card
from game.view.closeup import Closeup
from game.view.kinds import sorts_of
from game.view.last_card import last_cards
from game.view.lettering import lettered_in
from game.view.sketch import DARK, MUTED
from levels.level import title_of
from levels.userfiles.errors import InputError
from recorder.film import Film
from recorder.frame import Colour, Frame
from recorder.log import Log
from recorder.options import SMALLEST, Options
from recorder.timing import Still, stills_of

_PANEL, _GAP = 624, 12  # units across
_GAIN_SHOWS, _ALL_IS_QUIET = 0.5, 2.0  # seconds into a still
_MOST_PIXELS = 80e6


class _Part(NamedTuple):
    """The part of the sheet that shows one run."""

    court: tuple[int, int]
    courts: list[tuple[Still, int, int]]
    words: list[tuple[Image.Image, float, float]]
    bottom: int


def storyboard(logs: Sequence[Log], labels: Sequence[str], options: Options, paper: Colour) -> Image.Image:
    """It has the size of the options if that was chosen. Otherwise it grows with the number of panels."""
    with lettered_in(options.font):
        unit, (width, height), parts = _best_layout(logs, labels, options)
        sheet = Frame(options.size if options.sized else (width, height))
        sheet.image.paste(paper, (0, 0, *sheet.image.size))
        left, top = (sheet.image.width - width) // 2, (sheet.image.height - height) // 2
        for log, part in zip(logs, parts, strict=True):
            court = Frame(part.court)
            with Film(log, "", options, part.court, panel_unit=1.1 * unit, paper=paper) as film:
                for still, x, y in part.courts:
                    last = still is part.courts[-1][0]
                    closing = _GAIN_SHOWS if still.delivery else _ALL_IS_QUIET if last else 0
                    film.draw_moment(court, still.time, closing, tallies=last)
                    sheet.image.paste(court.image, (left + x, top + y))
            for image, across, down in part.words:
                sheet.lay(image, left + across, top + down)
    return sheet.image


def _best_layout(
    logs: Sequence[Log], labels: Sequence[str], options: Options
) -> tuple[float, tuple[int, int], list[_Part]]:
    def laid_out(columns: int, unit: float) -> tuple[float, tuple[int, int], list[_Part]]:
        parts: list[_Part] = []
        for log, label in zip(logs, labels, strict=True):
            parts.append(_part(log, label, options, columns, unit, parts[-1].bottom if parts else round(_GAP * unit)))
        return unit, (math.floor((columns * (_PANEL + _GAP) + _GAP) * unit), parts[-1].bottom), parts

    count = max(len(stills_of(log, options)) for log in logs)
    if not options.sized:
        columns = count if count <= 3 else 2 if count == 4 else max(3, math.ceil(math.sqrt(count)))
        layout = laid_out(columns, 1)
        if math.prod(layout[1]) > _MOST_PIXELS:
            return laid_out(columns, math.sqrt(_MOST_PIXELS / math.prod(layout[1])))
        return layout
    units = {
        c: min(o / n for o, n in zip(options.size, laid_out(c, 1)[1], strict=True))
        for c in range(1, min(count, 12) + 1)
    }
    columns = max(units, key=units.__getitem__)
    unit = units[columns]
    while _PANEL * unit >= 2 * SMALLEST[0]:  # text does not scale exactly
        if (layout := laid_out(columns, unit))[1][1] <= options.size[1]:
            return layout
        unit *= 0.98
    raise InputError("the size is too small for so many panels. Choose a larger size, or leave it out.")


def _part(log: Log, label: str, options: Options, columns: int, unit: float, top: int) -> _Part:
    stills, gap, width = stills_of(log, options), round(_GAP * unit), math.floor(_PANEL * unit)
    court = width, max(round(width / max(Closeup(log.level, plain=options.plain, bare=options.bare).shape, 1)), 2)
    courts, words = [], list[tuple[Image.Image, float, float]]()

    def text(line: str, style: Style, room: float) -> Image.Image:
        return text_card(line, style._replace(centred=False), (round(room), round(600 * unit)), unit)

    if not options.plain:
        whole = columns * (width + gap) - gap
        scores = Image.new("RGBA", (0, 0))
        if stills[-1].time == log.duration:
            (scores,) = last_cards([log], (width, 200 * unit), unit)
        room = whole - scores.width - gap if columns > 1 else whole
        level = text(title_of(log.level), Style(21, MUTED), room)
        title = stacked([text(label, Style(32, DARK, bold=True), room), level])
        below = 0 if columns > 1 else title.height
        words += [(title, gap, top), (scores, gap + whole - scores.width, top + below)]
        top += max(title.height, below + scores.height) + gap
    for first in range(0, len(stills), columns):
        row = [
            (number, stills[number], gap + math.floor((number - first) * (_PANEL + _GAP) * unit))
            for number in range(first, min(first + columns, len(stills)))
        ]
        above, below = 0, 0
        for number, still, x in row if not options.plain else ():
            heading = text(_heading(log, still), Style(25, DARK, bold=True), width - 42 * unit)
            words += [(number_disc(number + 1, unit), x, top), (heading, x + 42 * unit, top)]
            above = max(above, heading.height + gap // 2)
        for _, still, x in row:
            courts.append((still, x, top + above))
            if lines := [] if options.plain else _lines(log, still, options, last=still is stills[-1]):
                footer = text("\n".join(lines), Style(22, DARK), width)
                words.append((footer, x, top + above + court[1] + gap // 3))
                below = max(below, footer.height + gap // 3)
        top += above + court[1] + below + gap
    return _Part(court, courts, words, top)


def _heading(log: Log, still: Still) -> str:
    if delivery := still.delivery:
        return f"{still.time:.1f} s: {sorts_of(log.level)[delivery.resource].name} to {delivery.receiver}"
    if still.time == log.duration:
        return f"{still.time:.1f} s: the end"
    return f"{still.time:g} s" if still.time else "The start"


def _lines(log: Log, still: Still, options: Options, *, last: bool) -> list[str]:
    over = still.time == log.duration and not still.delivery
    lines = [options.caption_at(still.time), "" if over else log.why_at(still.time) or ""]
    if last and still.time < log.duration:  # else the last card says it
        pairs = ((d.resource, d.receiver) for d in log.deliveries if d.time <= still.time + 1e-9)
        lines.append(f"So far: {Allocation.of_pairs(log.level, pairs)}.")
    return [line for line in lines if line]
