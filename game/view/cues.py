"""The help that a plain picture leaves out, placed so that no label overlaps another or hides a hat."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image

from game.run import Run
from game.scores import scores_of
from game.view import badges
from game.view.cameras import Size
from game.view.playback import ease
from game.view.staging import Staging
from game.view.viewpoint import Box, Viewpoint

_GAIN_SECONDS = 1.5
_METRICS = 5
_Spot = tuple[float, float]


@dataclass(frozen=True)
class Label:
    about: str
    image: Image.Image
    box: Box


class Cues:
    def __init__(self, run: Run, title: str, size: Size, home: Viewpoint) -> None:
        self._run, self._title, self._size, self._home = run, title, size, home
        self._scores = tuple(scores_of(run).items())
        self._group = {group: index for index, group in enumerate(run.level.groups)}
        self._card_unit = max(min(size[0] / 1060, max(size[1] / 720, 0.55)), 0.1)
        self._unit = self._tag_unit = max(min(size[0] / 1280, size[1] / 720), 0.62)
        # Tags shrink with the figures, down to a size that can still be read; then they say less.
        room = home.pixels_per_metre / 62
        self._tag: Callable[[str, int, str, int, float], Image.Image] = badges.name_tag
        self._named = room >= 0.3
        if room < self._unit * 0.85 or room < 0.62:
            self._tag = badges.small_tag
            self._tag_unit = min(max(1.5 * room, 0.66 if self._named else 0.5), self._unit)

    def labels(self, staging: Staging, closing: float = 0.0) -> list[Label]:
        """`closing` is the number of seconds since the run ended."""
        board = _Board(self._size, staging.hats())
        self._cards(board, staging, closing)
        self._name_tags(board, staging)
        self._gains(board, staging, staging.moment.time + closing)
        self._values(board, staging)
        return board.labels

    def _cards(self, board: "_Board", staging: Staging, closing: float) -> None:
        level, (width, height), edge = self._run.level, self._size, round(16 * self._card_unit)
        seconds = int(staging.moment.time + 1e-9)
        card = badges.title_card(self._title, level.name, seconds, level.time_limit, self._card_unit)
        if staging.view.position != self._home.position:  # hats sweep past: fade for them, rather than jump about
            right, bottom = edge + card.width, edge + card.height
            gap = min(max(h.left - right, h.top - bottom, edge - h.right, edge - h.bottom) for h in board.hats)
            card = _faded(card, ease(gap, 0, 2 * edge))
        board.place("clock", card, [(edge, edge)])
        if closing:
            card = _faded(badges.score_card(self._scores, _METRICS, self._card_unit), ease(closing, 0, 0.3))
            left = width - edge - card.width
            board.place("scores", card, [(left, edge), (left, height - edge - card.height)])

    def _name_tags(self, board: "_Board", staging: Staging) -> None:
        bodies = staging.bodies()
        for receiver, hat, body in zip(staging.level.receivers, board.hats, bodies, strict=True):
            if not board.shows(hat):
                continue
            percent = round(100 * staging.moment.satisfaction[receiver.name])
            look = self._group[receiver.group], staging.level.colours[receiver.group], percent, self._tag_unit
            figure = Box(hat.left, hat.top, hat.right, body.bottom)
            tags = [partial(self._tag, receiver.name, *look)] * self._named + [partial(badges.small_tag, "", *look)]
            for tag in tags:
                if board.place(receiver.name, tag(), board.round(figure, tag(), "NWES"), rather_not=bodies):
                    board.tags[receiver.name] = board.labels[-1].box
                    break

    def _gains(self, board: "_Board", staging: Staging, clock: float) -> None:
        """Straight above the receiver's tag, or else on its body: to the side it would seem to be a neighbour's."""
        for delivery in reversed(self._run.deliveries):
            if not 0 < (age := (clock - delivery.time) / _GAIN_SECONDS) < 1:
                continue
            index = [receiver.name for receiver in staging.level.receivers].index(delivery.receiver)
            hat, tag = board.hats[index], board.tags.get(delivery.receiver)
            gain, rise = badges.gain_tag(f"+{delivery.value:.3g}", self._tag_unit), round(10 * self._tag_unit)
            rising = Image.new("RGBA", (gain.width, gain.height + rise))
            rising.paste(_faded(gain, ease(age, 0, 0.07) * ease(age, 1, 0.75)), (0, round(rise * (1 - age) ** 3)))
            x = (hat.left + hat.right - gain.width) / 2
            above = [(x, tag.top - rising.height - 1)] if tag and tag.bottom <= hat.top else []
            board.place("gain", rising, [*above, *((x, hat.bottom + 1 + k * rise) for k in range(12))])

    def _values(self, board: "_Board", staging: Staging) -> None:
        handing_over = staging.moment.pose.action == "hand-over" and staging.moment.progress > 0.15
        provider, balls = [staging.provider()], staging.ball_boxes()
        for ball, box in zip(staging.balls, balls, strict=True):
            if board.shows(box) and not (ball.held and handing_over):
                tag = badges.value_tag(f"{ball.value:.3g}", self._tag_unit)
                spots = board.round(box, tag, "NEW" if ball.held else "SWEN")
                board.place(ball.name, tag, spots, rather_not=provider if ball.held else balls[:50])


class _Board:
    """The picture's area, and what has claimed which part of it."""

    def __init__(self, size: Size, hats: list[Box]) -> None:
        self._size, self.hats = size, hats
        self.labels: list[Label] = []
        self.tags: dict[str, Box] = {}
        self._claimed = np.array(hats)

    def shows(self, box: Box) -> bool:
        return 0 < (box.left + box.right) / 2 < self._size[0] and 0 < (box.top + box.bottom) / 2 < self._size[1]

    def round(self, box: Box, image: Image.Image, sides: str) -> Iterator[_Spot]:
        """Places for `image` next to `box`, by compass side: first square on, then slid along."""
        width, height, gap = image.width, image.height, 3
        x, y = (box.left + box.right - width) / 2, (box.top + box.bottom - height) / 2
        for slides in ((0.0,), (-0.2, 0.2), (-0.4, 0.4)):
            for side in sides:
                for slide in slides:
                    yield {
                        "N": (x + slide * width, box.top - height - gap),
                        "S": (x + slide * width, box.bottom + gap),
                        "W": (box.left - width - gap, y + slide * height),
                        "E": (box.right + gap, y + slide * height),
                    }[side]

    def place(self, about: str, image: Image.Image, spots: Iterable[_Spot], rather_not: Iterable[Box] = ()) -> bool:
        """Take the first free spot, if possible one that covers none of `rather_not`. If none is free, do without."""
        second_best = None
        for x, y in spots:
            box = Box(round(x), round(y), round(x) + image.width, round(y) + image.height)
            if self._is_free(box):
                if not any(box.overlaps(other) for other in rather_not):
                    break
                second_best = second_best or box
        else:
            if not second_best:
                return False
            box = second_best
        self.labels.append(Label(about, image, box))
        self._claimed = np.vstack([self._claimed, box])
        return True

    def _is_free(self, box: Box) -> bool:
        if box.left < 0 or box.top < 0 or box.right > self._size[0] or box.bottom > self._size[1]:
            return False
        left, top, right, bottom = self._claimed.T
        return not ((left < box.right) & (box.left < right) & (top < box.bottom) & (box.top < bottom)).any()


def _faded(image: Image.Image, opacity: float) -> Image.Image:
    if opacity >= 1:
        return image
    faded = image.copy()
    faded.putalpha(image.getchannel("A").point(lambda alpha: round(alpha * opacity)))
    return faded
