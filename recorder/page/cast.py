"""What a page needs to know of a level and a run, beside the poses. Times are in ticks."""

import bisect

from assets.patterns import pattern
from game.clock import to_ticks
from game.ledger import Ledger, ledgers_of
from game.run import Run
from game.view.kinds import looks_of, sorts_of, worths_need_showing
from game.view.picture import ink_of
from game.view.sketch import symbol_corners
from levels.level import Level
from recorder.page.tables import Json


def cast_of(level: Level) -> Json:
    """Balls that are alike share a look. A look has worths only on a level where a ball's size does not tell them."""
    groups, looks = level.groups, looks_of(level)
    numbers = {look: index for index, look in enumerate(dict.fromkeys(looks.values()))}
    largest, most = max(look.radius for look in numbers), max(max(look.worths) for look in numbers) or 1
    differ, sorts = worths_need_showing(level), sorts_of(level)
    letters = {looks[name]: sort.letter for name, sort in sorts.items()}
    return {
        "receivers": [
            {
                "name": receiver.name,
                "group": receiver.group,
                "colour": level.colours[receiver.group],
                "symbol": _outline(groups.index(receiver.group)),
                "note": receiver.note or "",
            }
            for receiver in level.receivers
        ],
        "balls": [
            {
                "name": ball.name,
                "look": numbers[looks[ball.name]],
                "sort": sorts[ball.name].place,
                "arrives": to_ticks(ball.arrives),
            }
            for ball in level.resources
        ],
        "sorts": [
            {"name": sort.name, "letter": sort.letter, "size": sort.size, "pattern": _pattern(sort.pattern)}
            for sort in sorted(set(sorts.values()))
        ],
        "looks": [
            {
                "label": look.label,
                "letter": letters[look] if look.pattern else "",
                "size": look.radius / largest,
                "pattern": _pattern(look.pattern),
                "worths": [{"gain": _gain(worth), "share": worth / most} for worth in look.worths] if differ else [],
            }
            for look in numbers
        ],
        "limit": to_ticks(level.time_limit),
    }


def course_of(run: Run) -> Json:
    """The deliveries, and each receiver's satisfaction up to the time limit as points with straight lines between."""
    receivers = {receiver.name: index for index, receiver in enumerate(run.level.receivers)}
    balls = {resource.name: index for index, resource in enumerate(run.level.resources)}
    opening, *later = ledgers_of(run)
    ledgers, deliveries = {name: [opening] for name in receivers}, []
    for delivery, ledger in zip(run.deliveries, later, strict=True):
        ledgers[delivery.receiver].append(ledger)
        deliveries.append(
            {
                "tick": to_ticks(delivery.time),
                "ball": balls[delivery.resource],
                "receiver": receivers[delivery.receiver],
                "gain": _gain(delivery.value),
            }
        )
    limit = to_ticks(run.level.time_limit)
    return {"deliveries": deliveries, "satisfaction": [_points(name, ledgers[name], limit) for name in receivers]}


def _points(name: str, ledgers: list[Ledger], limit: int) -> list[tuple[int, float]]:
    """`ledgers` are those of the start and of this receiver's deliveries. At a delivery, two points share a tick."""
    starts, points = [ledger.entries[name][1] for ledger in ledgers], []
    for ledger, start, end in zip(ledgers, starts, [*starts[1:], limit], strict=True):
        empty = bisect.bisect_left(range(end), True, start, key=lambda tick: not ledger.of(name, tick))
        points += [(tick, ledger.of(name, tick)) for tick in sorted({start, max(empty - 1, start), empty, end})]
    return points


def _gain(worth: float) -> str:
    return f"+{worth:.3g}"


def _pattern(number: int) -> Json | None:
    """As an SVG path within a circle of radius 1."""
    if not number:
        return None
    outlines, ink = pattern(number)
    path = "".join(f"M{' '.join(f'{x:.2f},{-y:.2f}' for x, y in outline.tolist())}z" for outline in outlines)
    return {"path": path, "ink": ink_of(ink)}


def _outline(group: int) -> str:
    """The group's symbol, as a CSS shape."""
    return f"polygon({','.join(f'{50 + 46 * x:.0f}% {50 + 46 * y:.0f}%' for x, y in symbol_corners(group))})"
