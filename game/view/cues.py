"""The tags, clock, captions and scores that are laid over a recorded run. A plain run has only the receivers' cards."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
from PIL import Image

from assets.mesh import Array
from game.run import Run
from game.view import badges
from game.view.board import Board, Label, Spot
from game.view.cameras import Size
from game.view.captions import CAPTION, WHY, Style, text_card
from game.view.kinds import has_cards
from game.view.last_card import last_cards
from game.view.markers import place_markers
from game.view.playback import ease
from game.view.staging import Staging
from game.view.tags import Tags
from game.view.tallies import place_tallies
from game.view.viewpoint import Box
from levels.level import title_of

_STILL_READABLE = 0.35  # of the area that a caption has at its usual size
_USUAL_PAN = (0.07, 0.02)  # of the picture, to the sides and downwards
_BESIDE_THE_TITLE = 780  # units that the clock, the scores and the margins take in one row


class Cues:
    def __init__(
        self, run: Run, title: str, size: Size, opening: Staging, *, plain: bool = False, panel_unit: float = 0
    ) -> None:
        """A panel among others has a `panel_unit`, which sizes its tags. Its title, words and scores are outside it."""
        self._plain, self._with_cards = plain, not (plain or panel_unit)
        self._run, self._title, self._size, self._home = run, title, size, opening.view
        in_one_row = size[0] > 1.15 * size[1]  # in a tall picture the scores go to the bottom, and both cards grow
        self._unit = max(min(size[0] / (1060 if in_one_row else 650), max(size[1] / 720, 0.55)), 0.1)
        self._edge = round(16 * self._unit)
        self._title_room = size[0] / self._unit - (_BESIDE_THE_TITLE if in_one_row else 160)
        self._title_share = 1.0
        if self._with_cards:
            self._last_card = self._fit_the_last_card(opening)
            self._fit_the_title(opening)
            self._where_balls_can_be = _where_balls_can_be(opening, size)
        self._tally_unit = panel_unit or self._unit
        self._tags = Tags(size, opening, lambda board: self._cards(board, opening, 1), plain=plain, unit=panel_unit)

    def labels(
        self, staging: Staging, closing: float = 0.0, caption: str = "", *, tallies: bool = False
    ) -> list[Label]:
        """`closing` is the number of seconds since the picture stood still. `tallies` adds those to a plain picture."""
        board, run, time = Board(self._size, staging.hats()), self._run, staging.moment.time
        self._cards(board, staging, closing if time >= run.duration else 0)
        if self._with_cards:
            if caption:
                self._words(board, staging, "caption", caption, CAPTION)
            if not closing and (why := run.why_at(time)):
                self._words(board, staging, "why", why, WHY)
        if not self._plain:
            place_markers(board, staging, 0.9 * self._unit, values=True)
        deliveries = [delivery for delivery in run.deliveries if delivery.time <= time + 1e-9]
        self._tags.place(board, staging, deliveries, time + closing)
        if tallies and self._plain:
            place_tallies(board, staging, deliveries, 0.9 * self._tally_unit, plain=True)
        return board.labels

    def _title_card(self, seconds: int) -> Image.Image:
        level, share = self._run.level, self._title_share
        words = self._title, title_of(level)
        return badges.title_card(*words, seconds, level.time_limit, self._unit * share, room=self._title_room / share)

    def _fit_the_title(self, opening: Staging) -> None:
        """A title of several lines gets narrower, and then smaller, until it is clear of the hats and their tags."""
        if self._title_card(0).height <= 63 * self._unit + 1:
            return
        side, above = 30 * self._unit, 70 * self._unit
        board = Board(self._size, [Box(h.left - side, h.top - above, h.right + side, h.bottom) for h in opening.hats()])
        widest = self._title_room
        for self._title_share, self._title_room in product((1, 0.85, 0.7, 0.55, 0.4), (widest, 0.55 * widest)):
            card = self._title_card(0)
            if card.height < 0.25 * self._size[1] and board.find(card.size, [Spot(self._edge, self._edge)]):
                return
        self._title_room = widest

    def _fit_the_last_card(self, opening: Staging) -> Image.Image:
        """It goes below the receivers and their tallies. If they leave too little room, it goes beside the clock."""
        (width, height), edge, unit = self._size, self._edge, self._unit
        feet = max(body.bottom for body in opening.bodies()) + _USUAL_PAN[1] * height + 45 * unit
        below = 0.24 * height if opening.view.behind else min(height - edge - feet, 0.3 * height)
        self._card_on_top = below < 75 * unit
        if self._card_on_top:
            return last_cards([self._run], (width / 2, 84 * unit), unit, allocation=False)[0]
        return last_cards([self._run], (width - 2 * edge, below), unit)[0]

    def _cards(self, board: Board, staging: Staging, closing: float) -> None:
        if not self._with_cards:
            return
        (width, height), edge = self._size, self._edge
        card = self._title_card(int(staging.moment.time + 1e-9))
        if staging.view.position != self._home.position:  # the clock fades when a hat passes, and does not jump about
            right, bottom = edge + card.width, edge + card.height
            gap = min(max(h.left - right, h.top - bottom, edge - h.right, edge - h.bottom) for h in board.hats)
            card = badges.faded(card, ease(gap, 0, 2 * edge))
        board.place("clock", card, [Spot(edge, edge)])
        if closing:
            card = badges.faded(self._last_card, ease(closing, 0, 0.3))
            left, top = width - edge - card.width, height - edge - card.height
            spots = [Spot((left + edge) / 2, top), Spot(left, top), Spot(left, edge)]
            board.place("scores", card, spots[::-1] if self._card_on_top else spots)

    def _words(self, board: Board, staging: Staging, about: str, text: str, style: Style) -> None:
        """They are never left out, and cover a ball or a hat only if the picture has no other room."""
        balls = np.array(staging.ball_boxes()).reshape(-1, 4)
        for card, spots, clear_of in self._places_for_words(board, text, style, balls):
            if spot := board.find(card.size, spots, clear_of):
                board.claim(about, card, spot)
                return
        board.claim(about, card, spots[0])

    def _places_for_words(
        self, board: Board, text: str, style: Style, balls: Array
    ) -> Iterator[tuple[Image.Image, list[Spot], Array]]:
        """A card, its spots and what it must not cover. The best come first: the bottom, and then beside the clock."""
        (width, height), edge, gap = self._size, self._edge, self._edge // 2

        def upwards(card: Image.Image) -> list[Spot]:
            tops = range(height - gap - card.height, 0, -max(gap // 2, 1)) or [0]
            return [Spot((width - card.width) / 2, top) for top in tops]

        card = text_card(text, style, (width - 2 * edge, height // 5), self._unit)
        all_balls = np.concatenate([balls, self._where_balls_can_be])
        yield card, upwards(card)[:1], all_balls
        under_the_balls = int(height - gap - self._where_balls_can_be[:, 3].max())
        if has_cards(self._run.level) and under_the_balls > 0:  # the cards need the top, so rather be smaller
            small = text_card(text, style, (width - 2 * edge, under_the_balls), self._unit)
            if math.prod(small.size) > _STILL_READABLE * math.prod(card.size):
                yield small, upwards(small)[:1], all_balls
        if (beside := width - self._title_card(0).width - 3 * edge) > width / 3:
            high = text_card(text, style, (beside, round(76 * self._unit)), self._unit)
            tops = [edge, *(label.box.bottom + gap for label in board.labels if label.about == "caption")]
            yield high, [Spot(width - edge - high.width, top) for top in tops if top < height / 4], balls
        yield card, upwards(card), balls
        yield card, upwards(card), balls[:0]


def _where_balls_can_be(opening: Staging, size: Size) -> Array:
    """Boxes for the whole run, so that a caption does not jump about as the camera moves."""
    if opening.view.behind:
        return np.array([Box(0, 0, *size)])
    radii = {name: look.radius for name, look in opening.looks.items()}
    spheres = np.array([[(*ball.position, radii[ball.name], radii[ball.name])] for ball in opening.level.resources])
    across, down = np.multiply(size, _USUAL_PAN)
    return np.asarray(np.add(opening.view.boxes(spheres), (-across, -down, across, down)))
