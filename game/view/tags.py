"""The labels that go with things in the scene: a receiver's tag, card, tally and gain, and a ball's value."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product

import numpy as np
from PIL import Image

from assets.mesh import Array
from game.run import Delivery
from game.view import badges
from game.view.badges import TagStyle
from game.view.board import Board, Spot, spots_round
from game.view.cameras import Size
from game.view.kinds import Look, has_cards, sorts_of
from game.view.lettering import fitted, text_width, words_of
from game.view.playback import ease
from game.view.staging import Staging
from game.view.stories import Stories
from game.view.tallies import place_tallies
from game.view.viewpoint import Box

_GAIN_SECONDS = 1.5
_MOST_VALUES = 100  # more would only bury the balls
_SMALLEST_TEXT = 0.62  # as a unit
_WITH_A_NUMBER = ("full", "narrow")


class Tags:
    def __init__(
        self, size: Size, opening: Staging, cards: Callable[[Board], None], *, plain: bool = False, unit: float = 0
    ) -> None:
        """`cards` puts on a board whatever else will need room. A `plain` picture has only the receivers' stories.

        `unit` is the largest that tags may have, if that does not follow from the picture's size.
        """
        self._size, self._home = size, opening.view
        self._group = {group: index for index, group in enumerate(opening.level.groups)}
        self._unit = max(unit or min(size[0] / 1280, size[1] / 720), _SMALLEST_TEXT)
        self._cramped = has_cards(opening.level) and not unit  # the cards need the height of a narrow tag
        self._style = None if plain else self._roomiest_style(opening, cards)

        def others(board: Board) -> None:
            cards(board)
            if self._style:
                self._tags(board, opening, np.array(opening.bodies()), self._style)

        self._stories = Stories(size, opening, others, plain=plain, unit=0.8 * unit)

    def place(
        self,
        board: Board,
        staging: Staging,
        deliveries: Sequence[Delivery],
        clock: float,
        ball: str | None = None,
        receiver: str | None = None,
    ) -> None:
        """`clock` is the run's time, which goes on after its end so that the last gain can fade.

        `ball` and `receiver` are those that a player points at. Else they are those of the provider's gesture.
        """
        bodies, pose = np.array(staging.bodies()), staging.moment.pose
        if self._style:
            self._tags(board, staging, bodies, self._style)
        self._stories.place(board, staging, ball or pose.resource, receiver or pose.receiver)
        if self._style:
            place_tallies(board, staging, deliveries, self._style.unit)
            self._gains(board, staging, bodies, deliveries, clock, self._style.unit)
            self._values(
                board, staging, self._style.unit if staging.view.position == self._home.position else self._unit
            )

    def _roomiest_style(self, opening: Staging, cards: Callable[[Board], None]) -> TagStyle:
        """All tags get one style, so that gauges can be compared. It is the fullest in which everybody gets a tag."""
        bodies, counts = np.array(opening.bodies()), {}
        for style in self._styles(tuple(receiver.name for receiver in opening.level.receivers)):
            if style in counts or (style.kind == "narrow" and self._cramped):
                continue
            board = Board(self._size, opening.hats())
            cards(board)
            others = len(board.labels)
            self._tags(board, opening, bodies, style, above_only=style.kind in _WITH_A_NUMBER)
            counts[style] = len(board.labels) - others
            if counts[style] == len(bodies):
                break
        return max(counts, key=counts.__getitem__)

    def _styles(self, names: tuple[str, ...]) -> Iterator[TagStyle]:
        largest = min(max(self._home.pixels_per_metre / 42, _SMALLEST_TEXT), self._unit)  # not to dwarf the figures
        units = dict.fromkeys(max(largest * share, _SMALLEST_TEXT) for share in (1, 0.88, 0.76, 0.64))
        longest_word = max(text_width(word, 17, 1) for name in names for word in words_of(name))
        for unit in units:
            if max(text_width(name, 17, unit) for name in names) <= 150:
                yield TagStyle.fitting(names, "full", unit)
            yield from (TagStyle.fitting(names, "narrow", unit, room) for room in (150, 110, 80) if room > longest_word)
        yield from (TagStyle.fitting(names, "narrow", unit, room) for unit in units for room in (150, 90))
        yield from (TagStyle.fitting(names, "named", unit, 90) for unit in (*units, 0.55))
        yield from (TagStyle.fitting(names, "bare", unit) for unit in (largest, 0.5))

    def _tags(self, board: Board, staging: Staging, bodies: Array, style: TagStyle, above_only: bool = False) -> None:
        """A tag points at its receiver and covers nobody else, or it would seem to be theirs."""
        size = width, _ = style.size
        for index, (receiver, hat) in enumerate(zip(staging.level.receivers, board.hats, strict=True)):
            if not board.holds(hat):
                continue
            figure = Box(hat.left, hat.top, hat.right, bodies[index, 3])
            above, anywhere = [*spots_round(figure, size, "N")], spots_round(figure, size, "NWES")
            if above_only:
                spot = board.find(size, above[:1], bodies)
            else:
                spot = board.find(size, chain(above[:3] if style.kind in _WITH_A_NUMBER else [], anywhere), bodies)
            if not spot and staging.view.position != self._home.position:
                on_it = Spot((hat.left + hat.right - width) / 2, hat.bottom + 1, "S")
                spot = board.find(size, [on_it], np.delete(bodies, index, 0))
            if spot:
                percent = round(100 * staging.moment.satisfaction[receiver.name])
                look = self._group[receiver.group], staging.level.colours[receiver.group], percent
                board.claim(receiver.name, badges.tag(style, receiver.name, *look, spot.side, spot.slide), spot)

    def _gains(
        self, board: Board, staging: Staging, bodies: Array, deliveries: Sequence[Delivery], clock: float, unit: float
    ) -> None:
        """It names the ball. It stands above the receiver's labels if it can, and never covers the provider."""
        for delivery in reversed(deliveries):
            if not -1e-9 <= (age := (clock - delivery.time) / _GAIN_SECONDS) < 1:
                continue
            index = [receiver.name for receiver in staging.level.receivers].index(delivery.receiver)
            hat, feet, sort = board.hats[index], bodies[index, 3], sorts_of(staging.level)[delivery.resource]
            words = f"{fitted(sort.name, 26, unit, 200)}  " if sort.name != f"{delivery.value:.3g}" else ""
            gain = badges.gain_tag(f"{words}+{delivery.value:.3g}", min(unit, board.size[0] / 600))
            rise = round(10 * unit)
            rising = Image.new("RGBA", (gain.width, gain.height + rise))
            rising.paste(badges.faded(gain, ease(age, 1, 0.75)), (0, round(rise * (1 - age) ** 3)))
            own = [label.box for label in board.labels if label.about == delivery.receiver]
            spots = [*_spots_for_a_gain(rising.size, hat, own, feet, rise)]
            provider = np.array([staging.provider_box()])
            others = np.concatenate([provider, np.delete(bodies, index, 0)])
            if spot := board.find(rising.size, spots, others) or board.find(rising.size, spots, provider):
                board.claim("gain", rising, spot)

    def _values(self, board: Board, staging: Staging, unit: float) -> None:
        """A value covers no ball but its own. Equal balls of one kind share one, at whichever of them has room."""
        moment = staging.moment
        boxes = {resource.name: box for resource, box in zip(moment.coming, staging.mark_boxes(), strict=True)}
        boxes |= {ball.name: box for ball, box in zip(staging.balls, staging.ball_boxes(), strict=True)}
        held = boxes.pop(moment.pose.resource or "", None)
        waits = {resource.name: math.ceil(resource.arrives - moment.clock) for resource in moment.coming}
        heaps: dict[tuple[Look, int, str], list[str]] = defaultdict(list)
        for name in boxes:
            look = staging.looks[name]
            heaps[look, waits.get(name, 0), "" if look.pattern else name].append(name)
        lying, order = np.array([*boxes.values()]).reshape(-1, 4), {name: index for index, name in enumerate(boxes)}
        for (look, wait, _), names in heaps.items() if len(heaps) + bool(held) <= _MOST_VALUES else ():
            tag = badges.value_tag(_words(look, len(names), wait), unit)
            shown = sorted((name for name in names if board.shows(boxes[name])), key=lambda name: -boxes[name].bottom)
            places = [(name, spots_round(boxes[name], tag.size, "SWEN", gap=2)) for name in shown[:6]]
            for name, spots in [*places, *((name, iter([_on(boxes[name], tag)])) for name in shown[:1])]:
                if spot := board.find(tag.size, spots, np.delete(lying, order[name], 0)):
                    board.claim(name, tag, spot)
                    break
        if held:
            self._held_value(board, staging, held, lying, unit)

    def _held_value(self, board: Board, staging: Staging, box: Box, lying: Array, unit: float) -> None:
        """Where the ball's worth differs, the receivers' cards show that, and its label is its name."""
        moment, name = staging.moment, staging.moment.pose.resource or ""
        if board.shows(box) and not (moment.pose.action == "hand-over" and moment.progress > 0.15):
            tag = badges.value_tag(staging.looks[name].label or sorts_of(staging.level)[name].name, unit)
            board.place(name, tag, [*spots_round(box, tag.size, "NEW", gap=2), _on(box, tag)], lying)


def _spots_for_a_gain(size: Size, hat: Box, labels: Sequence[Box], feet: float, step: int) -> Iterator[Spot]:
    """Above the receiver's labels, beside their hat, and then below their feet."""
    left = hat.middle[0] - size[0] / 2
    yield from (Spot(left, label.top - size[1]) for label in labels if label.top < hat.top)
    yield from spots_round(hat, size, "WEN")
    for down, slide in product(range(-1, 16), (0, -0.4, 0.4)):
        yield Spot(left + slide * size[0], feet + down * step)
    for label in labels:
        yield from spots_round(label, size, "NSWE")


def _words(look: Look, count: int, wait: int) -> str:
    words = look.label
    if count > 1:
        words = f"{count} \u00d7 {words}"
    if wait:
        words += f" in {wait} s"
    return words


def _on(box: Box, tag: Image.Image) -> Spot:
    return Spot((box.left + box.right - tag.width) / 2, (box.top + box.bottom - tag.height) / 2)
