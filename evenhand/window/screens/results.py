"""The results of a run: what the player gave, which principle that is and who else chose so. The scores come second."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import cast

from evenhand.playing.answer import Answer, PlanToWatch
from evenhand.playing.judging import Possibilities
from evenhand.playing.results import Results, Verdict, results_of, verdict_on
from evenhand.playing.words import say
from evenhand.window import art
from evenhand.window.app import App
from evenhand.window.screens.portrait import PORTRAIT
from evenhand.window.ui import Rect, Ui
from game.view import icons
from game.view.allocations import picture_of
from game.view.picture import Picture
from game.view.sketch import ALARM, DARK, LIGHT, MUTED, PURPLE, TEAL
from recorder.log import Log

NEXT, RETRY, REPLAY, VIDEO, LEVELS = "Next level", "Retry", "Replay", "Save video", "Levels"
_CHOICE, _SCORES = "Your choice", "Scores"
_LOWEST_CARD, _HIGHEST_CARD = 92, 170


@dataclass
class Finished:
    log: Log
    path: Path | None
    """None if it could not be saved."""
    search: Future[Possibilities]
    video: Future[Path] | None = None
    is_first: bool = False
    """Whether it counts for the portrait."""
    rescued: bool = False
    """Whether its folder failed, so that it was saved in another."""
    stars_heard: int = 0
    _verdict: Verdict | None = None

    @cached_property
    def results(self) -> Results:
        return results_of(self.log.level, self.log)

    @property
    def verdict(self) -> Verdict | None:
        """None until the search is done, and if it failed."""
        if not self._verdict and self.search.done() and not self.search.exception():
            self._verdict = verdict_on(self.log, self.search.result())
        return self._verdict

    @property
    def to_watch(self) -> Sequence[PlanToWatch]:
        """The principles need no search."""
        return self.verdict.to_watch if self.verdict else self.results.answer.to_watch


def results(app: App, finished: Finished, focus: str, *, has_next: bool, has_portrait: bool) -> str:
    """The label of the button or the plan that the player chose."""
    shown, waited, tab = finished.results, 0.0, _CHOICE
    tabs = [(_CHOICE, "y"), (_SCORES, "s")] + [(PORTRAIT, "o")] * has_portrait
    for ui in app.frames("Results", focus):
        panel = ui.panel(1010, 696)
        left, y = panel.x + 30, panel.y
        ui.text(shown.title, left, y + 16, 30, art.DEEP, bold=True, width=400)
        ui.text(shown.summary, left, y + 57, 17, MUTED)
        if finished.verdict:
            waited += ui.seconds
        top = y + 26  # of the tabs
        if not finished.log.level.principles:
            _stars(app, ui, finished, Rect(panel.x + 440, y + 16, 540, 60), waited)
            top += 58
        for number, (label, key) in enumerate(reversed(tabs), 1):
            rect = Rect(left + 956 - 168 * number, top, 162, 38)
            if ui.button(label, rect, key, state="chosen" if label == tab else "plain", focusable=False):
                tab = label
        if tab == PORTRAIT:
            return tab
        room, chosen = Rect(left, max(top + 50, y + 92), 950, 0), ""
        if tab == _CHOICE:
            room = room._replace(height=_afterword(ui, shown.afterword, Rect(left, y + 440, 950, 132)) - 10 - room.y)
            _choice(ui, finished.log, shown.answer, room._replace(width=430))
            chosen = _plans(ui, finished, room._replace(x=left + 460, width=490))
        else:
            _scores(ui, shown, room._replace(width=490, height=y + 572 - room.y))
            _plot(ui, finished, room._replace(x=left + 520, width=430, height=y + 572 - room.y))
        if chosen := chosen or _actions(ui, finished, Rect(left, y + 582, 950, 50), has_next):
            return chosen
        _where(ui, finished, left, y + 642)
    raise AssertionError


def _choice(ui: Ui, log: Log, answer: Answer, room: Rect) -> None:
    """The words get the room that they need, and the picture has the rest."""
    said = [
        (answer.lead, 19, DARK, False, 2, 0),
        ("\n".join(answer.principles), 25, PURPLE, True, 3, 10),
        ("\n".join(answer.others), 17, DARK, False, 4, 2),
        (answer.sources, 13, MUTED, False, 2, 0),
    ]
    lines = [
        (ui.image(art.text, words, size, ink, bold, room.width, most, False), gap)
        for words, size, ink, bold, most, gap in said
        if words
    ]
    tall = room.height - 50 - sum(image.height / ui.unit + gap for image, gap in lines)
    ui.heading("What you gave", room.x, room.y, say("bars"))
    picture = ui.picture("mine", partial(picture_of, log, room.width, height=max(tall, 40)))
    y = ui.put(picture, room.x, room.y + 36).bottom + 14
    for image, gap in lines:
        y = ui.put(image, room.x, y).bottom + gap


def _plans(ui: Ui, finished: Finished, room: Rect) -> str:
    """The label of the plan that the player wants to watch, if any."""
    ui.heading("What each principle gives" if finished.log.level.principles else "Other plans", room.x, room.y)
    if not finished.to_watch:
        _waiting(ui, finished, room)
        return ""
    most = min(int((room.height - 30) / _LOWEST_CARD), len(finished.to_watch))
    step, chosen = min((room.height - 30) / most, _HIGHEST_CARD), ""
    for number, plan in enumerate(ui.paged("plans", finished.to_watch, most, room)):
        card = Rect(room.x, room.y + 36 + step * number, room.width, step - 6)
        key = str(1 + [one.label for one in finished.to_watch].index(plan.label))
        own = plan.allocation == finished.results.answer.allocation
        ui.put(ui.image(art.plate, *card[2:], LIGHT, PURPLE if own else art.EDGE, 14), *card[:2])
        label = ui.text(plan.label, card.x + 14, card.y + 5, 17, bold=True, width=card.width - 144, lines=2)
        words = plan.words.replace("\n", ", ")
        y = ui.text(words, card.x + 14, label.bottom - 3, 14, MUTED, width=card.width - 144).bottom + 2
        draw = partial(picture_of, plan.log, card.width - 28, compact=True, height=max(card.bottom - y - 6, 20))
        ui.put(ui.picture(plan.label, draw), card.x + 14, (y + card.bottom - 6) / 2, (0, 0.5))
        if ui.button("Watch", Rect(card.right - 122, card.y + 8, 112, 34), key, name=plan.label):
            chosen = plan.label
    return chosen


def _waiting(ui: Ui, finished: Finished, room: Rect) -> None:
    if not finished.verdict:
        words = "The search for the plans failed." if finished.search.done() else "Looking for the best plans…"
        ui.text(words, room.x + room.width / 2, room.y + 160, 19, MUTED, align=0.5)


def _stars(app: App, ui: Ui, finished: Finished, rect: Rect, waited: float) -> None:
    verdict = finished.verdict
    earned, words = (verdict.stars or 0, verdict.words) if verdict else (0, "")
    if finished.stars_heard < min(earned, waited // 0.25):
        finished.stars_heard += 1
        app.sound("star")
    shown = earned if app.settings.reduced_motion else finished.stars_heard
    stars = ui.put(ui.image(icons.stars, shown, 50, TEAL), rect.right, rect.y, (1, 0))
    words = words.replace(". The best", ".\nThe best") if len(words) < 90 else words
    ui.text(words, stars.x - 16, rect.y + 2 - 8 * (len(words) > 90), 17, width=360, lines=3, align=1)


def _afterword(ui: Ui, words: str, room: Rect) -> float:
    """At the bottom of `room`. It returns where the free room above it ends."""
    if not words:
        return room.bottom
    size, lines = (17, 4) if len(words) < 440 else (15, 6)
    text = ui.image(art.text, words, size, DARK, False, room.width - 32, lines, False)
    plate = ui.image(art.plate, room.width, text.height / ui.unit + 14, art.PALE, art.PALE, 12)
    top = ui.put(plate, room.x, room.bottom, (0, 1)).y
    ui.put(text, room.x + 16, top + 6)
    return top


def _scores(ui: Ui, shown: Results, room: Rect) -> None:
    x, y = room[:2]
    ui.heading("Scores", x, y, shown.scores_note)
    for score in shown.scores:
        y += 46
        ui.text("\u2013" if score.value is None else f"{score.value:.2f}", x, y - 6, 24, TEAL, bold=True)
        ui.text(score.name, x + 64, y - 12, 17, bold=True)
        ui.text(score.meaning, x + 64, y + 9, 16, width=room.width - 64)
    y = ui.text(shown.remark, x, y + 44, 16, MUTED, width=room.width, lines=2).bottom + 14
    most = max(int((room.bottom - y) / 26), 1)
    for receiver in ui.paged("receivers", shown.receivers, most, room._replace(y=y - 30)):
        ui.text(receiver.name, x, y, 16, bold=True, width=96)
        ui.text(receiver.opinion, x + 104, y, 16, width=room.width - 104)
        y += 26


def _plot(ui: Ui, finished: Finished, room: Rect) -> None:
    verdict = finished.verdict
    if verdict and not verdict.known.reachable.worth_showing:
        draw_mine = partial(picture_of, finished.log, room.width, height=room.height - 40)
        ui.put(ui.picture("beside the scores", draw_mine), room.x, room.y + 36)
        return
    ui.heading("Your run among the plans", room.x, room.y, verdict.plans_note if verdict else "")
    _waiting(ui, finished, room)
    if verdict:
        draw = cast(Callable[[], Picture], partial(verdict.picture, room.width, room.height - 84))
        ui.put(ui.picture("plot", draw), room.x, room.y + 34)
        legend = ". ".join(f"{number}:\u00a0{plan.label}" for number, plan in enumerate(verdict.to_watch, 1))
        ui.text(legend, room.x, room.bottom - 46, 15, MUTED, width=room.width, lines=2)


def _actions(ui: Ui, finished: Finished, rect: Rect, has_next: bool) -> str:
    video = finished.video
    filming = bool(video and not (video.done() and video.exception()))
    actions = [
        (NEXT, "n", has_next),
        (RETRY, "r", True),
        (REPLAY, "p", True),
        (VIDEO, "v", not filming),
        (LEVELS, "escape", True),
    ]
    width = (rect.width - 40) / len(actions)
    chosen = ""
    for number, (label, key, on) in enumerate(actions):
        place = rect._replace(x=rect.x + (width + 10) * number, width=width)
        if ui.button(label, place, key, state="plain" if on else "off"):
            chosen = label
    return chosen


def _where(ui: Ui, finished: Finished, x: float, y: float) -> None:
    path, video = finished.path, finished.video
    if not path:
        ui.text("This run could not be saved.", x, y, 15, ALARM)
        return
    folder = path.parent.absolute()
    if os.name == "posix" and folder.is_relative_to(Path.home()):
        folder = "~" / folder.relative_to(Path.home())
    where = f"Saved as {path.name} in {folder}"
    if finished.rescued:
        where = f"Cannot write to your folder. {where}"
    ui.text(where, x, y, 15, ALARM if finished.rescued else MUTED, width=950, lines=1 if video else 2)
    if video and not video.done():
        ui.text("Recording the video. You can go on playing.", x, y + 21, 15, TEAL)
    elif video and (error := video.exception()):
        ui.text(f"The video failed: {error}", x, y + 21, 15, ALARM, width=950)
    elif video:
        ui.text(f"Video saved in the same folder: {video.result().name}", x, y + 21, 15, TEAL, width=950)
